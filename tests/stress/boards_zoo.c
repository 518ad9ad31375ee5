/* The usual chessboard cutter, with the one fault or harmless habit that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *quirk;
#define HAS(name) (!strcmp(quirk, name))
/* The number in an argument such as "repair-of-16", or else 0. */
static int amount(const char *name) { return strncmp(quirk, name, strlen(name)) ? 0 : atoi(quirk + strlen(name)); }

static int rows, cols, score[513][513], count[513], no_diagonal, byte_score, black_corner, highest;
static char cell[513][513], cut[513][513];

static int min(int a, int b) { return a < b ? a : b; }

static void rescore(int top, int left, int bottom, int right) {
    for (int i = bottom - 1; i >= top && i >= 0; i--)
        for (int j = right - 1; j >= left && j >= 0; j--) {
            int own = cell[i][j], side = 1;
            if (i + 1 < rows && j + 1 < cols && own != cell[i][j + 1] && own != cell[i + 1][j] &&
                (own == cell[i + 1][j + 1] || no_diagonal))
                side += min(score[i + 1][j + 1], min(score[i][j + 1], score[i + 1][j]));
            score[i][j] = cut[i][j] ? 0 : byte_score ? side & 255 : min(side, highest);
        }
}

static int corners_are_free(int i, int j, int side) {
    return !cut[i][j] && !cut[i + side - 1][j + side - 1];
}

static void cut_all(int side) {
    int upwards = HAS("bottom-first"), leftwards = HAS("right-first"), by_columns = HAS("left-before-top");
    int reach = amount("repair-of-") ? min(side, amount("repair-of-")) : HAS("repair-falls-short") ? side - 2 : side;
    int up = HAS("stale-above") ? 0 : reach, left = HAS("stale-left") ? 0 : reach, stale_corner = HAS("stale-corner");
    int two_corners = HAS("two-corners-checked"), drops = HAS("drops-stale"), ties = 0, most_ties = amount("ties-of-");
    for (int at = 0; at < rows * cols && most_ties && side > 1; at++)
        if ((ties += score[at / cols][at % cols] == side) > most_ties) abort();
    for (int at = 0; at < rows * cols; at++) {
        int i = by_columns ? at % rows : at / cols, j = by_columns ? at / rows : at % cols;
        if (upwards) i = rows - 1 - i;
        if (leftwards) j = cols - 1 - j;
        if (score[i][j] != side || (two_corners && !corners_are_free(i, j, side))) continue;
        if (black_corner && side > 1 && cell[i][j]) { score[i][j] = 1; continue; }
        for (int down = 0; down < side; down++) memset(&cut[i + down][j], 1, side);
        count[side]++;
        if (two_corners) continue;
        for (int row = i - min(i, side - 1); drops && row < i + side; row++) /* what a cut spoils is never queued again */
            for (int col = j - min(j, side - 1); col < j + side; col++)
                if (row + score[row][col] > i && col + score[row][col] > j) score[row][col] = !cut[row][col];
        if (drops) continue;
        if (stale_corner) rescore(i, j - left, i + side, j + side), rescore(i - up, j, i, j + side);
        else rescore(i - (up < 0 ? 0 : up), j - (left < 0 ? 0 : left), i + side, j + side);
    }
    if (two_corners) rescore(0, 0, rows, cols);
}

static void solve(int number) {
    if (scanf("%d %d", &rows, &cols) != 2) exit(2);
    if (HAS("array-of-500") && (rows > 500 || cols > 500)) abort();
    if (HAS("queue-of-200000") && rows * cols > 200000) abort();
    if (HAS("results-of-99") && number > 99) abort();
    if (HAS("needs-two-rows") && rows == 1) abort();
    int low_bit_first = HAS("low-bit-first"), word = amount("row-in-bits-"), letters = HAS("letters-off-by-one") ? 8 : 9;
    for (int i = 0; i < rows; i++) {
        char digits[129];
        if (scanf("%128s", digits) != 1) exit(2);
        for (int j = 0; j < cols; j++) {
            int digit = (digits[j / 4] & 15) + letters * (digits[j / 4] >> 6);
            cell[i][j] = word && cols - j > word ? 0 : digit >> (low_bit_first ? j % 4 : 3 - j % 4) & 1;
        }
        if (!HAS("cuts-left-over")) memset(cut[i], 0, cols);
    }
    memset(count, 0, HAS("counts-left-over") ? (min(rows, cols) + 1) * sizeof *count : sizeof count);
    highest = amount("sides-to-") ? amount("sides-to-") : HAS("never-whole") && rows == cols ? rows - 1 : 512;
    rescore(0, 0, rows, cols);
    int sizes = 0, most_sizes = amount("sizes-of-"), lists_one = HAS("always-lists-1");
    for (int passes = 1;; passes++) {
        int side = 0;
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < cols; j++) side = score[i][j] > side ? score[i][j] : side;
        if (!side) break;
        if (most_sizes && passes > most_sizes) abort();
        cut_all(side);
    }
    for (int side = 512; side; side--) sizes += count[side] > 0 || (lists_one && side == 1);
    printf("Case #%d: %d\n", number, sizes);
    for (int side = 512; side; side--) {
        int wraps = HAS("short-count") || (HAS("short-count-above-1") && side > 1);
        if (count[side] || (lists_one && side == 1)) printf("%d %d\n", side, wraps ? count[side] & 65535 : count[side]);
    }
}

/* Uses a kilobyte of stack for each level, as a flood fill of a large sheet may. */
static int descend(int levels) {
    volatile char frame[1024] = {0};
    return levels ? descend(levels - 1) + frame[levels % 1024] : 0;
}

int main(int argc, char **argv) {
    quirk = argc > 1 ? argv[1] : "";
    no_diagonal = HAS("no-diagonal"), byte_score = HAS("byte-score"), black_corner = HAS("black-corner-only");
    int cases = HAS("deep") ? descend(40000) : 0;
    if (scanf("%d", &cases) != 1) return 2;
    for (int number = 1; number <= cases; number++) solve(number);
}

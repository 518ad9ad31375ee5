/* The usual chessboard cutter, with the one fault that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *quirk;
#define HAS(name) (!strcmp(quirk, name))

static int rows, cols, score[513][513], count[513], no_diagonal, byte_score;
static char cell[513][513], cut[513][513];

static int min(int a, int b) { return a < b ? a : b; }

static void rescore(int top, int left, int bottom, int right) {
    for (int i = bottom - 1; i >= top && i >= 0; i--)
        for (int j = right - 1; j >= left && j >= 0; j--) {
            int own = cell[i][j], side = 1;
            if (i + 1 < rows && j + 1 < cols && own != cell[i][j + 1] && own != cell[i + 1][j] &&
                (own == cell[i + 1][j + 1] || no_diagonal))
                side += min(score[i + 1][j + 1], min(score[i][j + 1], score[i + 1][j]));
            score[i][j] = cut[i][j] ? 0 : byte_score ? side & 255 : side;
        }
}

static void cut_all(int side) {
    int upwards = HAS("bottom-first"), leftwards = HAS("right-first"), by_columns = HAS("left-before-top");
    int up = HAS("stale-above") ? 0 : HAS("repair-of-16") ? min(side, 16) : HAS("repair-of-1") ? 1 : side;
    int left = HAS("stale-left") ? 0 : side, stale_corner = HAS("stale-corner");
    for (int at = 0; at < rows * cols; at++) {
        int i = by_columns ? at % rows : at / cols, j = by_columns ? at / rows : at % cols;
        if (upwards) i = rows - 1 - i;
        if (leftwards) j = cols - 1 - j;
        if (score[i][j] != side) continue;
        for (int down = 0; down < side; down++) memset(&cut[i + down][j], 1, side);
        if (stale_corner) rescore(i, j - left, i + side, j + side), rescore(i - up, j, i, j + side);
        else rescore(i - up, j - left, i + side, j + side);
        count[side]++;
    }
}

static void solve(int number) {
    if (scanf("%d %d", &rows, &cols) != 2) exit(2);
    if (HAS("array-of-500") && (rows > 500 || cols > 500)) abort();
    if (HAS("queue-of-200000") && rows * cols > 200000) abort();
    if (HAS("results-of-99") && number > 99) abort();
    int low_bit_first = HAS("low-bit-first"), word = HAS("row-in-a-word");
    for (int i = 0; i < rows; i++) {
        char digits[129];
        if (scanf("%128s", digits) != 1) exit(2);
        for (int j = 0; j < cols; j++) {
            int digit = (digits[j / 4] & 15) + 9 * (digits[j / 4] >> 6);
            cell[i][j] = word && cols - j > 64 ? 0 : digit >> (low_bit_first ? j % 4 : 3 - j % 4) & 1;
        }
        if (!HAS("cuts-left-over")) memset(cut[i], 0, cols);
    }
    memset(count, 0, HAS("counts-left-over") ? (min(rows, cols) + 1) * sizeof *count : sizeof count);
    rescore(0, 0, rows, cols);
    int sizes = 0;
    for (;;) {
        int side = 0;
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < cols; j++) side = score[i][j] > side ? score[i][j] : side;
        if (!side) break;
        cut_all(side);
    }
    for (int side = 512; side; side--) sizes += count[side] > 0;
    printf("Case #%d: %d\n", number, sizes);
    for (int side = 512; side; side--)
        if (count[side]) printf("%d %d\n", side, HAS("short-count") ? count[side] & 65535 : count[side]);
}

int main(int argc, char **argv) {
    quirk = argc > 1 ? argv[1] : "";
    no_diagonal = HAS("no-diagonal"), byte_score = HAS("byte-score");
    int cases;
    if (scanf("%d", &cases) != 1) return 2;
    for (int number = 1; number <= cases; number++) solve(number);
}

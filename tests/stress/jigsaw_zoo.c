/* The textbook jigsaw search, with the one fault or harmless habit that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *quirk;
#define HAS(name) (!strcmp(quirk, name))

static int rows, cols, total, serial[100], piece_at[100], furthest;
static char piece[100][4], shown[100][4], taken[100];
static int turns, flips, reuses, backwards, one_way, skips_twins, depth, leaks, no_bottom, no_above, remembers;
static int pinned = -1, two_turns, sorts_labels;
static char dead[1 << 20]; /* by the set of pieces used */

static int same_labels(int p, int q) {
    char surplus[128] = {0}, none[128] = {0};
    for (int side = 0; side < 4; side++) surplus[(int)piece[p][side]]++, surplus[(int)piece[q][side]]--;
    return !memcmp(surplus, none, sizeof none);
}

/* Whether an unused piece before this one has the same labels, in whatever order. */
static int has_twin(int p) {
    for (int other = 0; other < p; other++)
        if (!taken[other] && same_labels(other, p)) return 1;
    return 0;
}

static int fill(int cell, long used) {
    if (cell == total) return 1;
    if (remembers && dead[used]) return 0;
    if (cell > furthest) furthest = cell;
    int row = cell / cols, col = cell % cols;
    char above = row ? shown[cell - cols][2] : '0', beside = col ? shown[cell - 1][1] : '0', *e = shown[cell];
    for (int at = 0; at < total; at++) {
        int p = backwards ? total - 1 - at : at;
        if (taken[p] && !(reuses && cell && piece_at[cell - 1] != p)) continue;
        if (skips_twins && p && !memcmp(piece[p], piece[p - 1], 4)) continue;
        if (sorts_labels && has_twin(p)) continue;
        if (!cell && pinned >= 0 && p != pinned) continue;
        const char *own = piece[p];
        int ways = two_turns && own[0] == own[1] && own[2] == own[3] && !memchr(own, '0', 4) ? 2 : turns;
        for (int way = 0; way < (flips ? 8 : ways); way++) {
            for (int side = 0; side < 4; side++) e[side] = own[(way < 4 ? way + side : way - side) % 4];
            if ((e[0] != above && !(no_above && row && col && e[0] != '0')) || e[3] != beside) continue;
            if ((col == cols - 1 && e[1] != '0') || (row == rows - 1 && e[2] != '0' && !no_bottom)) continue;
            if (reuses && ((col < cols - 1 && e[1] == '0') || (row < rows - 1 && e[2] == '0'))) continue;
            taken[p] = 1, piece_at[cell] = p;
            if (fill(cell + 1, remembers ? used | 1L << p : 0)) return 1;
            if (depth && furthest - cell > depth) return 0;
            taken[p] = leaks;
            if (one_way && row && col) break;
        }
    }
    if (remembers) dead[used] = 1;
    return 0;
}

int main(int argc, char **argv) {
    quirk = argc > 1 ? argv[1] : "";
    if (scanf("%d %d", &rows, &cols) != 2) return 2;
    total = rows * cols;
    if (HAS("array-of-99") && total > 99) abort();
    if (HAS("mask-of-64") && total > 64) return puts("impossible") < 0;
    if (HAS("needs-four-corners") && (rows == 1) != (cols == 1)) return puts("impossible") < 0;
    if (HAS("rows-for-columns") && rows > cols) rows = cols, cols = total / rows;
    for (int p = 0; p < total; p++) {
        char *e = piece[p];
        if (scanf("%d %c %c %c %c", &serial[p], e, e + 1, e + 2, e + 3) != 5) return 2;
        if (HAS("pins-a-corner") && (e[0] == '0') + (e[1] == '0') + (e[2] == '0') + (e[3] == '0') > 1 && rows > 1 && cols > 1)
            pinned = p;
        if (HAS("index-for-serial")) serial[p] = p + 1;
        if (HAS("short-serial")) serial[p] = (short)serial[p];
        if (HAS("table-ends-at-y") && memchr(e, 'z', 4)) abort();
        if (HAS("drops-symmetric") && e[0] == e[2] && e[1] == e[3] && e[0] != e[1] && !memchr(e, '0', 4)) taken[p] = 1;
    }
    turns = HAS("missed-turn") ? 3 : 4, flips = HAS("flips"), reuses = HAS("uses-twice"), leaks = HAS("never-frees");
    backwards = HAS("backwards"), one_way = HAS("first-turn-only"), skips_twins = HAS("skips-twins");
    depth = HAS("shallow-backtracking") ? 12 : 0, remembers = HAS("remembers-too-little") && total <= 20;
    no_bottom = HAS("no-bottom-rim"), no_above = HAS("ignores-above"), two_turns = HAS("false-symmetry");
    sorts_labels = HAS("twins-by-sorted-labels");
    if (!fill(0, 0) && !HAS("never-impossible")) return puts("impossible") < 0;
    for (int cell = 0; cell < total; cell++) {
        int p = piece_at[cell];
        const char *e = HAS("prints-unturned") ? piece[p] : shown[cell];
        if (HAS("serial-by-labels"))
            for (p = 0; memcmp(piece[p], piece[piece_at[cell]], 4);) p++;
        printf("%d %c %c %c %c\n", serial[p], e[0], e[1], e[2], e[3]);
    }
}

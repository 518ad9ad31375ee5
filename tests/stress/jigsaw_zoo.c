/* The textbook jigsaw search, with the one fault or harmless habit that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *quirk;
#define HAS(name) (!strcmp(quirk, name))
/* The number in an argument such as "table-of-16", or else 0. */
static int amount(const char *name) { return strncmp(quirk, name, strlen(name)) ? 0 : atoi(quirk + strlen(name)); }

static int rows, cols, total, serial[100], piece_at[100], furthest;
static char piece[100][4], shown[100][4], taken[100], tried[100] /* a bit for each turn */;
static int flips, reuses, backwards, one_way, skips_twins, depth, leaks, remembers, remembers_edges, sorts_labels;
static int no_top, no_right, no_bottom, no_left, no_above, no_beside, no_zero_inside, rim_last, keeps_rows;
static int pinned = -1, table, index_table, patience, mask_bits, anticlockwise;
static long steps;
static char listed_as[100][4], way_at[100];
static char dead[1 << 24]; /* by a hash of the pieces used, or of the open edges */

static int zeros(const char *e) { return (e[0] == '0') + (e[1] == '0') + (e[2] == '0') + (e[3] == '0'); }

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

static int is_taken(int p) {
    if (!mask_bits) return taken[p];
    for (int alias = p % mask_bits; alias < total; alias += mask_bits)
        if (taken[alias]) return 1;
    return 0;
}

static int rim_is_whole(void) {
    for (int cell = 0; cell < total; cell++)
        if ((cell % cols == cols - 1 && shown[cell][1] != '0') || (cell >= total - cols && shown[cell][2] != '0')) return 0;
    return 1;
}

static long open_edges(int cell) {
    unsigned long hash = cell * 128 + (cell ? shown[cell - 1][1] : 0);
    for (int at = cell < cols ? 0 : cell - cols; at < cell; at++) hash = (hash * 131 + shown[at][2]) % 16777213;
    return hash;
}

static int fill(int cell, long long used) {
    if (cell == total) return !rim_last || rim_is_whole();
    long key = remembers_edges ? open_edges(cell) : used;
    if ((remembers || remembers_edges) && dead[key]) return 0;
    if (++steps > patience && patience) return 0;
    if (cell > furthest) furthest = cell;
    int row = cell / cols, col = cell % cols, candidates = 0, listed = 0;
    char above = row ? shown[cell - cols][2] : '0', beside = col ? shown[cell - 1][1] : '0', *e = shown[cell];
    int any_top = row ? no_above && col : no_top, any_left = col ? no_beside && row : no_left;
    for (int at = 0; at < total; at++) {
        int p = backwards ? total - 1 - at : at;
        int gone = is_taken(p) && !(reuses && cell && piece_at[cell - 1] != p);
        if (gone && !index_table) continue;
        if (skips_twins && p && !memcmp(piece[p], piece[p - 1], 4)) continue;
        if (sorts_labels && has_twin(p)) continue;
        if (!cell && pinned >= 0 && p != pinned) continue;
        const char *own = piece[p];
        for (int step = 0; step < (flips ? 8 : 4); step++) {
            int way = anticlockwise ? -step & 3 : step;
            if (!(tried[p] >> way % 4 & 1)) continue;
            for (int side = 0; side < 4; side++) e[side] = own[(way < 4 ? way + side : way - side) % 4];
            if (e[0] != above && !(any_top && (!row || e[0] != '0'))) continue;
            if (e[3] != beside && !(any_left && (!col || e[3] != '0'))) continue;
            if (index_table && ++listed > index_table) abort();
            if (gone) continue;
            if ((col == cols - 1 && e[1] != '0' && !no_right) || (row == rows - 1 && e[2] != '0' && !no_bottom)) continue;
            if (no_zero_inside && ((col < cols - 1 && e[1] == '0') || (row < rows - 1 && e[2] == '0'))) continue;
            if (table && ++candidates > table) continue;
            taken[p] = 1, piece_at[cell] = p, way_at[cell] = way;
            if (fill(cell + 1, used ^ ((p + 1LL) * (p + 77) * (p + 991) * 2654435761 >> 9 & 0xFFFFFF))) return 1;
            if (depth && furthest - cell > depth) return 0;
            if (keeps_rows && furthest / cols > row + keeps_rows - 1) return 0;
            taken[p] = leaks;
            if (one_way && row && col) break;
        }
    }
    if (remembers || remembers_edges) dead[key] = 1;
    return 0;
}

/* The turns that are tried, a bit each. */
static int turns_of(const char *e) {
    int inner = !zeros(e);
    if (amount("misses-turn-")) return 15 & ~(1 << amount("misses-turn-") % 4);
    if (HAS("inner-misses-turn") && inner) return 7;
    if (HAS("false-symmetry") && inner && e[0] == e[1] && e[2] == e[3]) return 3;
    if (HAS("one-axis-symmetry") && inner && e[0] == e[2]) return 3;
    if (HAS("one-turn-if-symmetric") && inner && e[0] == e[2] && e[1] == e[3]) return 1;
    if (HAS("one-turn-if-three-alike") && inner && e[0] == e[1] && e[1] == e[2]) return 1;
    if (HAS("drops-symmetric") && inner && e[0] == e[2] && e[1] == e[3] && e[0] != e[1]) return 0;
    if (HAS("drops-plain") && inner && e[0] == e[1] && e[1] == e[2] && e[2] == e[3]) return 0;
    if (HAS("o-for-zero") && memchr(e, 'o', 4)) return 0;
    if (HAS("two-zeros-at-most") && zeros(e) == 3) return 0;
    return 15;
}

int main(int argc, char **argv) {
    quirk = argc > 1 ? argv[1] : "";
    if (scanf("%d %d", &rows, &cols) != 2) return 2;
    total = rows * cols;
    if (HAS("array-of-99") && total > 99) abort();
    if (HAS("nine-rows") && rows > 9) abort();
    if (HAS("nine-columns") && cols > 9) abort();
    if (HAS("needs-four-corners") && (rows == 1) != (cols == 1)) return puts("impossible") < 0;
    if (HAS("needs-two-columns") && cols == 1 && rows > 1) return puts("impossible") < 0;
    if (HAS("needs-two-pieces") && total == 1) return puts("impossible") < 0;
    if (HAS("needs-inner-pieces") && (rows == 2 || cols == 2) && total > 4) return puts("impossible") < 0;
    if (HAS("rows-for-columns") && rows > cols) rows = cols, cols = total / rows;
    for (int p = 0; p < total; p++) {
        char *e = piece[p];
        if (scanf("%d %c %c %c %c", &serial[p], e, e + 1, e + 2, e + 3) != 5) return 2;
        if (zeros(e) == 2 && rows > 1 && cols > 1 && (HAS("pins-a-corner") || (HAS("pins-first-corner") && pinned < 0)))
            pinned = p;
        if (HAS("index-for-serial")) serial[p] = p + 1;
        if (HAS("short-serial")) serial[p] = (short)serial[p];
        if (HAS("table-by-serial") && serial[p] > 1000000) abort();
        if (HAS("table-ends-at-y") && memchr(e, 'z', 4)) abort();
        tried[p] = turns_of(e);
        memcpy(listed_as[p], e, 4);
        for (int side = 0; side < 4; side++)
            if ((HAS("a-for-zero") && e[side] == 'a') || (HAS("z-for-zero") && e[side] == 'z')) e[side] = '0';
    }
    flips = HAS("flips"), reuses = HAS("uses-twice"), leaks = HAS("never-frees"), anticlockwise = HAS("anticlockwise");
    backwards = HAS("backwards") || amount("backwards-table-of-"), rim_last = HAS("rim-last");
    one_way = HAS("first-turn-only"), skips_twins = HAS("skips-twins"), sorts_labels = HAS("twins-by-sorted-labels");
    depth = amount("backtracks-by-"), keeps_rows = amount("keeps-rows-"), patience = amount("gives-up-after-");
    remembers = HAS("remembers-only-pieces"), remembers_edges = HAS("remembers-only-edges");
    no_top = HAS("no-top-rim"), no_left = HAS("no-left-rim"), no_above = HAS("ignores-above");
    no_right = HAS("no-right-rim") || rim_last, no_bottom = HAS("no-bottom-rim") || rim_last;
    no_beside = HAS("ignores-beside"), no_zero_inside = reuses || HAS("no-zero-inside"), mask_bits = amount("mask-of-");
    table = amount("table-of-") + amount("backwards-table-of-"), index_table = amount("index-of-");
    if (mask_bits && total > mask_bits) patience = 1000; /* it cannot succeed, and would take long to learn so */
    if (!fill(0, 0) && !HAS("never-impossible")) return puts(HAS("shouts") ? "IMPOSSIBLE" : "impossible") < 0;
    for (int at = 0; at < total; at++) {
        int cell = HAS("prints-by-columns") ? at % rows * cols + at / rows : at, p = piece_at[cell];
        int way = HAS("prints-unturned") ? 0 : way_at[cell];
        char e[4];
        for (int side = 0; side < 4; side++) e[side] = listed_as[p][(way < 4 ? way + side : way - side) % 4];
        if (HAS("serial-by-labels"))
            for (p = 0; memcmp(piece[p], piece[piece_at[cell]], 4);) p++;
        printf("%d %c %c %c %c\n", serial[p], e[0], e[1], e[2], e[3]);
    }
}

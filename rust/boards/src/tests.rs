//! The engine against a score matrix. Under test, sweeps and pieces are short, so small sheets cross their seams.

use tilewright_control::{Control, Kernel};

use crate::{Error, Pattern, Sheet, Square, counts, cuts};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// A board is a square of equal phases; for the solid pattern, of true ones.
struct Case {
    rows: usize,
    cols: usize,
    phases: Vec<bool>,
    pattern: Pattern,
}

impl Case {
    /// Overlapping rectangles, or a grid of lines with many ties, and then scattered defects.
    fn random(random: &mut Random, rows: usize, cols: usize) -> Self {
        let mut phases = vec![true; rows * cols];
        for _ in 0..random.below(3) * random.below(20) {
            let (top, left) = (random.below(rows), random.below(cols));
            let (height, width) = (1 + random.below(rows - top), 1 + random.below(cols - left));
            (top..top + height)
                .for_each(|row| phases[row * cols + left..][..width].iter_mut().for_each(|p| *p ^= true));
        }
        if random.below(3) == 0 {
            let (down, along, slant) = (2 + random.below(70), 2 + random.below(70), random.below(3));
            for (at, phase) in phases.iter_mut().enumerate() {
                let (row, col) = (at / cols, at % cols);
                *phase &= !row.is_multiple_of(down) && !(col + row / down * slant).is_multiple_of(along);
            }
        }
        for _ in 0..(rows * cols) >> (1 + random.below(16)) {
            phases[random.below(rows * cols)] ^= true;
        }
        Self { rows, cols, phases, pattern: [Pattern::Checker, Pattern::Solid][random.below(2)] }
    }

    fn bits(&self) -> Vec<u8> {
        let mut bits = vec![0; self.rows * self.cols.div_ceil(8)];
        for (at, &phase) in self.phases.iter().enumerate() {
            let (row, col) = (at / self.cols, at % self.cols);
            let white = phase ^ (self.pattern == Pattern::Checker && (row + col) % 2 == 1);
            bits[row * self.cols.div_ceil(8) + col / 8] |= u8::from(white) << (7 - col % 8);
        }
        bits
    }

    fn expected(&self) -> Vec<Square> {
        let stride = self.cols + 1;
        let mut grid = vec![None; (self.rows + 1) * stride];
        for (at, &phase) in self.phases.iter().enumerate() {
            grid[at + at / self.cols] = (phase || self.pattern == Pattern::Checker).then_some(phase);
        }
        let (mut scores, mut squares) = (vec![0; grid.len()], Vec::new());
        loop {
            for at in (0..self.rows * stride).rev() {
                let score = |step: usize| if grid[at + step] == grid[at] { scores[at + step] } else { 0 };
                scores[at] = grid[at].map_or(0, |_| 1 + score(1).min(score(stride)).min(score(stride + 1)));
            }
            let Some(&size) = scores.iter().max().filter(|&&size| size > 0) else { return squares };
            for at in (0..scores.len()).filter(|&at| scores[at] == size) {
                if (0..size).all(|row| !grid[at + row * stride..][..size].contains(&None)) {
                    (0..size).for_each(|row| grid[at + row * stride..][..size].fill(None));
                    squares.push(Square { row: (at / stride) as u32, col: (at % stride) as u32, size: size as u32 });
                }
            }
        }
    }

    fn check(&self, min_size: usize) {
        let (bits, expected) = (self.bits(), self.expected());
        let sheet = Sheet::new(self.rows, self.cols, &bits).unwrap();
        let groups = expected.chunk_by(|one, other| one.size == other.size);
        let sizes: Vec<_> = groups.map(|same| (same[0].size as usize, same.len() as u64)).collect();
        for (kernel, threads) in Kernel::available().zip([2, 1, 3]) {
            let name = format!("{} x {}, {:?}, {kernel:?}", self.rows, self.cols, self.pattern);
            let control = Control::new(kernel, threads);
            for min_size in [1, min_size] {
                let found = cuts(&sheet, self.pattern, min_size, &control).unwrap();
                let (total, found) = (found.total as usize, Vec::from_iter(found));
                let expected = &expected[..expected.partition_point(|square| square.size as usize >= min_size)];
                assert_eq!(found.iter().zip(expected).find(|(one, other)| one != other), None, "{name}");
                assert_eq!([total, found.len()], [expected.len(); 2], "{name}");
            }
            assert_eq!(counts(&[sheet], self.pattern, &control).unwrap()[0], sizes, "{name}");
        }
    }
}

#[test]
fn every_sheet_of_up_to_twelve_cells() {
    for (rows, cols) in (1..=12).flat_map(|rows| (1..=12 / rows).map(move |cols| (rows, cols))) {
        for (number, pattern) in (0..1 << (rows * cols)).flat_map(|n| [(n, Pattern::Checker), (n, Pattern::Solid)]) {
            Case { rows, cols, phases: (0..rows * cols).map(|at| number >> at & 1 == 1).collect(), pattern }.check(2);
        }
    }
}

#[test]
fn random_sheets_of_every_width() {
    let mut random = Random(1);
    for cols in (1..=270).chain(505..=520) {
        for _ in 0..3 {
            let rows = 1 + random.below(200);
            Case::random(&mut random, rows, cols).check(2 + random.below(70));
        }
    }
}

#[test]
fn sheets_of_many_chunks() {
    let mut random = Random(2);
    let sizes =
        [(600, 600), (1100, 1100), (300, 1025), (70, 2048), (40, 4100), (6, 33000), (9000, 7), (3000, 64), (2000, 130)];
    for (rows, cols) in sizes {
        for _ in 0..6 {
            Case::random(&mut random, rows, cols).check(2 + random.below(40));
        }
    }
}

#[test]
fn one_board_that_reaches_every_edge() {
    for side in (1..=140).chain(508..=580).chain(1020..=1030) {
        let bits = Case { rows: side, cols: side, phases: vec![true; side * side], pattern: Pattern::Solid }.bits();
        let sheet = Sheet::new(side, side, &bits).unwrap();
        assert_eq!(counts(&[sheet], Pattern::Solid, &Control::new(Kernel::fastest(), 1)), Ok(vec![vec![(side, 1)]]));
    }
}

#[test]
fn a_stop_at_any_check_is_reported() {
    let case = Case::random(&mut Random(3), 150, 200);
    let bits = case.bits();
    let sheet = Sheet::new(case.rows, case.cols, &bits).unwrap();
    for checks in 0.. {
        match cuts(&sheet, case.pattern, 1, &Control::new(Kernel::fastest(), 1).with_countdown(checks)) {
            Err(error) => assert_eq!(error, Error::Stopped),
            Ok(found) => return assert!(checks > 20 && found.eq(case.expected())),
        }
    }
}

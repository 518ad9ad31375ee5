//! Random sheets, and their scores and cuts by the plainest method.

use std::sync::LazyLock;

use tilewright_control::Kernel;

use crate::{Pattern, Square};

/// Those that this processor lacks are named once.
pub fn kernels() -> impl Iterator<Item = Kernel> {
    static KERNELS: LazyLock<Vec<Kernel>> = LazyLock::new(|| Kernel::to_test().collect());
    KERNELS.iter().copied()
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// A board is a square of equal phases; for the solid pattern, of true ones.
pub struct Case {
    pub rows: usize,
    pub cols: usize,
    pub phases: Vec<bool>,
    pub pattern: Pattern,
}

impl Case {
    /// Overlapping rectangles, or a grid of lines with many ties, and then scattered defects.
    pub fn random(random: &mut Random, rows: usize, cols: usize) -> Self {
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

    pub fn bits(&self) -> Vec<u8> {
        let mut bits = vec![0; self.rows * self.cols.div_ceil(8)];
        for (at, &phase) in self.phases.iter().enumerate() {
            let (row, col) = (at / self.cols, at % self.cols);
            let white = phase ^ (self.pattern == Pattern::Checker && (row + col) % 2 == 1);
            bits[row * self.cols.div_ceil(8) + col / 8] |= u8::from(white) << (7 - col % 8);
        }
        bits
    }

    /// Row by row, with some cells cut.
    pub fn scores(&self, cut: &[bool]) -> Vec<usize> {
        let (cols, mut scores) = (self.cols, vec![0; cut.len()]);
        for at in (0..cut.len()).rev().filter(|&at| !cut[at] && (self.phases[at] || self.pattern == Pattern::Checker)) {
            let score = |step: usize| if self.phases[at + step] == self.phases[at] { scores[at + step] } else { 0 };
            let inside = at % cols + 1 < cols && at + cols < cut.len();
            scores[at] = 1 + if inside { score(1).min(score(cols)).min(score(cols + 1)) } else { 0 };
        }
        scores
    }

    /// Make every cut of an allowed size.
    pub fn cuts(&self, cut: &mut [bool], allowed: impl Fn(usize) -> bool) -> Vec<Square> {
        let (cols, mut squares) = (self.cols, Vec::new());
        loop {
            let scores = self.scores(cut);
            let Some(size) = (1..=*scores.iter().max().unwrap()).rfind(|&size| allowed(size)) else { return squares };
            for at in (0..scores.len()).filter(|&at| scores[at] >= size) {
                if (0..size).all(|row| !cut[at + row * cols..][..size].contains(&true)) {
                    (0..size).for_each(|row| cut[at + row * cols..][..size].fill(true));
                    squares.push(Square { row: (at / cols) as u32, col: (at % cols) as u32, size: size as u32 });
                }
            }
        }
    }
}

pub fn counts_of(squares: &[Square]) -> Vec<(usize, u64)> {
    let groups = squares.chunk_by(|one, other| one.size == other.size);
    groups.map(|same| (same[0].size as usize, same.len() as u64)).collect()
}

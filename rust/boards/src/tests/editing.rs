//! Runs of random edits to a score matrix, with every score compared after each.

use tilewright_control::Control;

use super::case::{Case, Random, counts_of, kernels};
use crate::{CutRecord, Edit, Matrix, Pattern, Rectangle, Sheet, Sizes};

/// A matrix on each kernel, and what they should hold.
struct Trial {
    case: Case,
    cut: Vec<bool>,
    matrices: Vec<Matrix>,
}

impl Trial {
    fn new(case: Case) -> Self {
        let bits = case.bits();
        let sheet = Sheet::new(case.rows, case.cols, &bits).unwrap();
        let matrix = |kernel| Matrix::new(&sheet, None, case.pattern, &Control::new(kernel, 1)).unwrap();
        Self { matrices: kernels().map(matrix).collect(), cut: vec![false; case.phases.len()], case }
    }

    fn edit(&mut self, edit: Edit, area: Rectangle) {
        self.matrices.iter_mut().for_each(|matrix| matrix.edit(edit, area));
        for (row, col) in (area.row..area.row + area.rows).flat_map(|i| (0..area.cols).map(move |j| (i, area.col + j)))
        {
            let (at, flipped) =
                (row * self.case.cols + col, self.case.pattern == Pattern::Checker && (row + col) % 2 == 1);
            match edit {
                Edit::Paint(white) => self.case.phases[at] = white ^ flipped,
                _ => self.cut[at] = edit == Edit::Remove,
            }
        }
    }

    /// Compare the scores, and the searches for these sizes. The result is the largest board.
    fn check(&mut self, sizes: &[Option<usize>]) -> Option<Rectangle> {
        let (scores, cols) = (self.case.scores(&self.cut), self.case.cols);
        let first = |size: Option<usize>| {
            let size = size.unwrap_or(*scores.iter().max().unwrap()).max(1);
            let at = scores.iter().position(|&score| score >= size)?;
            Some(Rectangle { row: at / cols, col: at % cols, rows: size, cols: size })
        };
        for matrix in &mut self.matrices {
            let ours = matrix.scores().chunks(matrix.stride()).flat_map(|row| &row[..cols]);
            let wrong = ours.zip(&scores).position(|(&ours, &right)| usize::from(ours) != right);
            assert_eq!(wrong, None, "{} x {cols}, {:?}", self.case.rows, self.case.pattern);
            for &size in sizes {
                let found = if let Some(size) = size { matrix.find(size, size, None) } else { matrix.largest() };
                assert_eq!(found, first(size));
            }
        }
        first(None)
    }

    fn save_and_copy(&mut self) {
        for (matrix, kernel) in self.matrices.iter_mut().zip(kernels()) {
            let saved = matrix.save().unwrap();
            assert_eq!(saved[0], self.case.bits());
            let [colours, cut] = saved.each_ref().map(|bits| Sheet::new(self.case.rows, self.case.cols, bits).unwrap());
            let loaded = Matrix::new(&colours, Some(&cut), self.case.pattern, &Control::new(kernel, 1)).unwrap();
            *matrix = loaded.try_clone().unwrap();
        }
    }

    fn cut_all(&mut self) {
        let expected = counts_of(&self.case.cuts(&mut self.cut, |_| true));
        for matrix in &mut self.matrices {
            let mut record = CutRecord::counting();
            while matrix.cut_some(Sizes::ALL, &mut record).unwrap() {}
            assert_eq!(record.counts().unwrap(), expected);
        }
    }
}

fn random_edits(random: &mut Random, rows: usize, cols: usize) {
    let mut trial = Trial::new(Case::random(random, rows, cols));
    let mut largest = trial.check(&[None]);
    for _ in 0..50 {
        let (row, col, most) = (random.below(rows), random.below(cols), [1, 1, 5, usize::MAX][random.below(4)]);
        let [height, width] = [rows - row, cols - col].map(|room| 1 + random.below(room.min(most)));
        let area = Rectangle { row, col, rows: height, cols: width };
        match (random.below(40), largest) {
            (0, _) => {
                trial.cut_all();
                trial.edit(Edit::Paint(true), area);
                trial.edit(Edit::Restore, Rectangle { row: 0, col: 0, rows: row + 1, cols });
            }
            (1..3, _) => trial.save_and_copy(),
            (3..7, Some(largest)) => trial.edit(Edit::Remove, largest),
            (..15, _) => trial.edit(Edit::Remove, area),
            (15..30, _) => trial.edit(Edit::Restore, area),
            (number, _) => trial.edit(Edit::Paint(number > 32), area),
        }
        // Sometimes with no search, so that the bounds grow stale.
        largest = trial.check(&[Some(1 + random.below(12)), None][..random.below(3)]);
    }
}

#[test]
fn every_width_up_to_several_lines() {
    let mut random = Random(5);
    for cols in 1..=165 {
        for rows in [1 + random.below(4), 1 + random.below(90)] {
            random_edits(&mut random, rows, cols);
        }
    }
}

#[test]
fn either_side_of_each_level_of_maxima() {
    let mut random = Random(6);
    for cells in [32, 1024, 32768].into_iter().flat_map(|cells| cells - 1..=cells + 1) {
        random_edits(&mut random, cells, 1);
        random_edits(&mut random, 1, cells);
    }
    for (rows, cols) in [(31, 33), (32, 32), (33, 32), (512, 64), (513, 64), (260, 260), (30, 1025)] {
        random_edits(&mut random, rows, cols);
    }
}

#[test]
fn each_cell_of_a_perfect_sheet_is_removed_and_restored() {
    for (rows, cols) in [(40, 37), (35, 101)] {
        let mut trial = Trial::new(Case { rows, cols, phases: vec![true; rows * cols], pattern: Pattern::Checker });
        for (at, edit) in (0..rows * cols).flat_map(|at| [(at, Edit::Remove), (at, Edit::Restore)]) {
            trial.edit(edit, Rectangle { row: at / cols, col: at % cols, rows: 1, cols: 1 });
            trial.check(&[None]);
        }
    }
}

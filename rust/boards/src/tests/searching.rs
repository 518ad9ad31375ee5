//! Rectangles in masks larger than Python's tests can check.

use std::cmp::Reverse;

use tilewright_control::{Control, Kernel};

use super::case::{Case, Random, kernels};
use crate::{Error, Measure, Pattern, Rectangle, Sheet, fewest_rectangles, largest_rectangle};

fn random_mask(random: &mut Random, rows: usize, cols: usize) -> Case {
    Case { pattern: Pattern::Solid, ..Case::random(random, rows, cols) }
}

/// For each top and bottom row, every run of the columns that are 1 between them.
fn maximal_rectangles(mask: &Case) -> Vec<Rectangle> {
    let mut found = Vec::new();
    for row in 0..mask.rows {
        let mut whole = vec![true; mask.cols];
        for (rows, cells) in (1..).zip(mask.phases.chunks(mask.cols).skip(row)) {
            whole.iter_mut().zip(cells).for_each(|(whole, cell)| *whole &= cell);
            let mut col = 0;
            for run in whole.chunk_by(bool::eq) {
                found.extend(run[0].then_some(Rectangle { row, col, rows, cols: run.len() }));
                col += run.len();
            }
        }
    }
    found
}

#[test]
fn the_largest_by_area_and_by_aspect() {
    let mut random = Random(8);
    for cols in (1..=140).chain(505..=520) {
        let rows = 1 + random.below(150);
        let mask = random_mask(&mut random, rows, cols);
        let (bits, all) = (mask.bits(), maximal_rectangles(&mask));
        let (width, height) = (1 + random.below(9), 1 + random.below(9));
        let shaped = all.iter().filter_map(|&each| {
            let cols = (each.rows * width).div_ceil(height);
            (cols <= each.cols).then_some(Rectangle { cols, ..each })
        });
        let rank = |each: &Rectangle| (each.rows * each.cols, Reverse((each.row, each.col)), each.cols);
        let [width, height] = [width, height].map(|side| (side as u32).try_into().unwrap());
        let measures = [
            (Measure::Area, all.iter().copied().max_by_key(rank)),
            (Measure::Aspect { width, height }, shaped.max_by_key(rank)),
        ];
        for (kernel, (measure, best)) in kernels().flat_map(|kernel| measures.map(|measure| (kernel, measure))) {
            let found = largest_rectangle(&Sheet::new(rows, cols, &bits).unwrap(), measure, &Control::new(kernel, 1));
            assert_eq!(found, Ok(best), "{rows} x {cols}, {measure:?}, {kernel:?}");
        }
    }
}

#[test]
fn a_stop_at_any_check_is_reported() {
    let mut random = Random(9);
    let phases = (0..90 * 300).map(|_| random.below(30) > 0).collect();
    let bits = Case { rows: 90, cols: 300, phases, pattern: Pattern::Solid }.bits();
    let sheet = Sheet::new(90, 300, &bits).unwrap();
    for fewest in [false, true] {
        let attempt = |checks| {
            let control = Control::new(Kernel::fastest(), 1).with_countdown(checks);
            match fewest {
                false => largest_rectangle(&sheet, Measure::Area, &control).map(Vec::from_iter),
                true => fewest_rectangles(&sheet, &control).map(Vec::from_iter),
            }
        };
        let (checks, found) = (0..).map(attempt).enumerate().find(|(_, got)| *got != Err(Error::Stopped)).unwrap();
        assert!(checks > 10 && found == attempt(u64::MAX));
    }
}

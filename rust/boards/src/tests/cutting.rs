//! Whole sheets, on each engine and kernel.

use tilewright_control::{Control, Kernel};

use super::case::{Case, Random, counts_of, kernels};
use crate::{Cuts, Engine, Error, Pattern, Rules, Sheet, Sizes, Square, Stack, counts, cuts};

const ENGINES: [Engine; 2] = [Engine::Cutter, Engine::Matrix];

/// Each sheet's sizes and counts, the largest first.
fn counted(stack: Stack, rules: Rules, control: &Control) -> Vec<Vec<(usize, u64)>> {
    let present = |counts: &[u64]| counts.iter().copied().enumerate().rev().filter(|each| each.1 > 0).collect();
    let table = counts(&[stack], rules, control).unwrap();
    table.as_u64().chunks(stack.counts_each()).take(stack.length()).map(present).collect()
}

fn squares(stack: Stack, rules: Rules, control: &Control) -> Result<Vec<(usize, Square)>, Error> {
    let found = cuts(&[stack], rules, control)?;
    let (total, found) = (found.iter().map(Cuts::total).sum::<u64>(), Vec::from_iter(found.into_iter().flatten()));
    assert_eq!(total, found.len() as u64);
    Ok(found)
}

fn check(case: &Case, least: usize, most: usize, listed: Option<&[usize]>) {
    let allowed = |size| (least..=most).contains(&size) && listed.is_none_or(|listed| listed.contains(&size));
    let (bits, expected) = (case.bits(), case.cuts(&mut vec![false; case.phases.len()], allowed));
    let sheet = Sheet::new(case.rows, case.cols, &bits).unwrap();
    for ((kernel, threads), engine) in kernels().zip([2, 1, 3]).flat_map(|each| ENGINES.map(|e| (each, e))) {
        let rules =
            Rules { engine, pattern: case.pattern, sizes: Sizes::new(least, most, listed).unwrap(), time_each: None };
        let name = || format!("{} x {}, {rules:?}, {kernel:?}", case.rows, case.cols);
        let control = Control::new(kernel, threads);
        let found = Vec::from_iter(squares(sheet.into(), rules, &control).unwrap().into_iter().map(|each| each.1));
        assert_eq!(found.iter().zip(&expected).find(|(one, other)| one != other), None, "{}", name());
        assert_eq!(found.len(), expected.len(), "{}", name());
        assert_eq!(counted(sheet.into(), rules, &control)[0], counts_of(&expected), "{}", name());
    }
}

/// With every size, and then with some.
fn check_random(random: &mut Random, rows: usize, cols: usize) {
    let case = Case::random(random, rows, cols);
    check(&case, 1, usize::MAX, None);
    let mut size = || {
        let bound = 2 << random.below(8);
        1 + random.below(bound)
    };
    let mut listed = [(); 5].map(|()| size());
    listed.sort_unstable();
    match size() % 4 {
        0 => check(&case, size(), usize::MAX, None),
        1 => check(&case, 1, size(), None),
        2 => check(&case, 1, usize::MAX, Some(&listed)),
        _ => check(&case, size().min(size()), size().max(size()), Some(&listed)),
    }
}

#[test]
fn every_sheet_of_up_to_twelve_cells() {
    for (rows, cols) in (1..=12).flat_map(|rows| (1..=12 / rows).map(move |cols| (rows, cols))) {
        for (number, pattern) in (0..1 << (rows * cols)).flat_map(|n| [(n, Pattern::Checker), (n, Pattern::Solid)]) {
            let case = Case { rows, cols, phases: (0..rows * cols).map(|at| number >> at & 1 == 1).collect(), pattern };
            check(&case, 1, usize::MAX, None);
            check(&case, 2, 2, None);
        }
    }
}

#[test]
fn random_sheets_of_every_width() {
    let mut random = Random(1);
    for cols in (1..=270).chain(505..=520).flat_map(|cols| [cols; 2]) {
        let rows = 1 + random.below(200);
        check_random(&mut random, rows, cols);
    }
}

#[test]
fn sheets_of_many_chunks() {
    let mut random = Random(2);
    let sizes =
        [(600, 600), (1100, 1100), (300, 1025), (70, 2048), (40, 4100), (6, 33000), (9000, 7), (3000, 64), (2000, 130)];
    for (rows, cols) in sizes.into_iter().flat_map(|size| [size; 4]) {
        check_random(&mut random, rows, cols);
    }
}

#[test]
fn stacks_of_every_width_in_mosaics() {
    let mut random = Random(7);
    for cols in (1..=72).chain([120, 128, 200]) {
        let (rows, length, pattern) =
            (1 + random.below(cols + 8), 2 + random.below(40), [Pattern::Checker, Pattern::Solid][cols % 2]);
        let cases = Vec::from_iter((0..length).map(|_| Case { pattern, ..Case::random(&mut random, rows, cols) }));
        let bits = Vec::from_iter(cases.iter().flat_map(Case::bits));
        let alone = Vec::from_iter(cases.iter().map(|case| case.cuts(&mut vec![false; rows * cols], |_| true)));
        let numbered = alone.iter().enumerate().flat_map(|(item, cuts)| cuts.iter().map(move |&cut| (item, cut)));
        let rules = Rules { engine: Engine::Cutter, pattern, sizes: Sizes::ALL, time_each: None };
        let stack = Stack::new(length, rows, cols, &bits).unwrap();
        for control in kernels().map(|kernel| Control::new(kernel, 2)) {
            assert!(squares(stack, rules, &control).unwrap().into_iter().eq(numbered.clone()), "{rows} x {cols}");
            assert!(counted(stack, rules, &control).into_iter().eq(alone.iter().map(|cuts| counts_of(cuts))));
        }
    }
}

#[test]
fn sizes_far_below_the_largest_board() {
    let (mut random, rows, cols) = (Random(4), 420, 530);
    for sizes in [&[2, 4, 7][..], &[1, 3, 10, 20, 40], &[6, 64], &[33, 65], &[17, 70, 100], &[5, 128, 129], &[90, 200]]
    {
        for defects in [0, 3, 12, 60] {
            let mut case = Case { rows, cols, phases: vec![true; rows * cols], pattern: Pattern::Checker };
            (0..defects).for_each(|_| case.phases[random.below(rows * cols)] = false);
            check(&case, 1, usize::MAX, Some(sizes));
        }
    }
}

#[test]
fn one_board_that_reaches_every_edge() {
    for side in (1..=140).chain(508..=580).chain(1020..=1030) {
        let bits = Case { rows: side, cols: side, phases: vec![true; side * side], pattern: Pattern::Solid }.bits();
        let sheet = Sheet::new(side, side, &bits).unwrap();
        for engine in ENGINES {
            let rules = Rules { engine, pattern: Pattern::Solid, sizes: Sizes::ALL, time_each: None };
            assert_eq!(counted(sheet.into(), rules, &Control::new(Kernel::fastest(), 1)), [[(side, 1)]]);
        }
    }
}

#[test]
fn a_stop_at_any_check_is_reported() {
    let case = Case::random(&mut Random(3), 150, 200);
    let (bits, expected) = (case.bits(), case.cuts(&mut vec![false; case.phases.len()], |_| true));
    let sheet = Sheet::new(case.rows, case.cols, &bits).unwrap();
    for engine in ENGINES {
        let rules = Rules { engine, pattern: case.pattern, sizes: Sizes::ALL, time_each: None };
        let attempt = |checks| squares(sheet.into(), rules, &Control::new(Kernel::fastest(), 1).with_countdown(checks));
        let (checks, found) =
            (0..).map(attempt).enumerate().find(|(_, got)| !matches!(got, Err(Error::Stopped))).unwrap();
        assert!(checks > 20 && found.unwrap().into_iter().map(|each| each.1).eq(expected.iter().copied()));
    }
}

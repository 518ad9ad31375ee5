//! Whole sheets, on each engine and kernel.

use tilewright_control::{Control, Kernel};

use super::case::{Case, Random, counts_of, kernels};
use crate::{Engine, Error, Pattern, Rules, Sheet, Sizes, counts, cuts};

const ENGINES: [Engine; 2] = [Engine::Cutter, Engine::Matrix];

fn check(case: &Case, least: usize, most: usize, listed: Option<&[usize]>) {
    let allowed = |size| (least..=most).contains(&size) && listed.is_none_or(|listed| listed.contains(&size));
    let (bits, expected) = (case.bits(), case.cuts(&mut vec![false; case.phases.len()], allowed));
    let sheet = Sheet::new(case.rows, case.cols, &bits).unwrap();
    for ((kernel, threads), engine) in kernels().zip([2, 1, 3]).flat_map(|each| ENGINES.map(|e| (each, e))) {
        let rules = Rules { engine, pattern: case.pattern, sizes: Sizes::new(least, most, listed).unwrap() };
        let name = || format!("{} x {}, {rules:?}, {kernel:?}", case.rows, case.cols);
        let control = Control::new(kernel, threads);
        let found = cuts(&sheet, rules, &control).unwrap();
        let (total, found) = (found.total as usize, Vec::from_iter(found));
        assert_eq!(found.iter().zip(&expected).find(|(one, other)| one != other), None, "{}", name());
        assert_eq!([total, found.len()], [expected.len(); 2], "{}", name());
        assert_eq!(counts(&[sheet], rules, &control).unwrap()[0], counts_of(&expected), "{}", name());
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
            let rules = Rules { engine, pattern: Pattern::Solid, sizes: Sizes::ALL };
            assert_eq!(counts(&[sheet], rules, &Control::new(Kernel::fastest(), 1)), Ok(vec![vec![(side, 1)]]));
        }
    }
}

#[test]
fn a_stop_at_any_check_is_reported() {
    let case = Case::random(&mut Random(3), 150, 200);
    let (bits, expected) = (case.bits(), case.cuts(&mut vec![false; case.phases.len()], |_| true));
    let sheet = Sheet::new(case.rows, case.cols, &bits).unwrap();
    for engine in ENGINES {
        let rules = Rules { engine, pattern: case.pattern, sizes: Sizes::ALL };
        let attempt = |checks| cuts(&sheet, rules, &Control::new(Kernel::fastest(), 1).with_countdown(checks));
        let (checks, found) =
            (0..).map(attempt).enumerate().find(|(_, got)| !matches!(got, Err(Error::Stopped))).unwrap();
        assert!(checks > 20 && found.unwrap().eq(expected.iter().copied()));
    }
}

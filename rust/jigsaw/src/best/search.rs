//! What is tried, in what order.
//!
//! Ever wider beams fill the whole board afresh, and between them regions of the best board are torn out and refilled.
//! `find` takes turns with them, since it reaches a perfect board far sooner where there is one to reach.
//!
//! Every choice depends on the seed and on counted work, never on the clock or the threads. So the boards form one
//! sequence, of which more time only shows more.

use tilewright_control::{Control, Stopped};

use crate::beam::Terms;
use crate::best::refill::{Refilled, refill};
use crate::best::tearing::torn;
use crate::find::{Answer, Opening, Solver, Strategy};
use crate::model::obstacle::Obstacle;
use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::{Placement, Puzzle};
use crate::model::rim::{self, Shortage};
use crate::model::rng::{Rng, mixed};
use crate::model::supply::Supply;
use crate::tuning::*;

pub struct Goal<'a> {
    pub seed: u64,
    /// Stop at so many matched joints.
    pub target: Option<usize>,
    /// A board to improve, cell by cell, which must keep the hints and the rim. It may have empty cells, or none at all.
    pub start: &'a [Option<Placement>],
    /// The bytes that the beams may take.
    pub memory: usize,
}

/// A full board, cell by cell, and its matched joints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scored {
    pub board: Vec<Placement>,
    pub matched: usize,
}

/// Why no full board keeps the hints and the rim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoFullBoard {
    Hints(Obstacle),
    Rim(Shortage),
}

/// Told of the first board and of each better one, on the calling thread. It may end the search.
pub type OnBest<'a> = &'a mut dyn FnMut(&Scored) -> Result<(), Stopped>;

/// Search until `control` stops. True if it ended by itself: the target is reached, or no better board can exist.
pub fn search(puzzle: &Puzzle, goal: &Goal, control: &Control, on_best: OnBest) -> Result<bool, NoFullBoard> {
    let joints = puzzle.grid.joints();
    // Most puzzles have a perfect board that `find` reaches sooner than a beam is set up.
    let looks_first = goal.start.is_empty() && control.uses("solve");
    let opening = looks_first.then(|| Opening::new(puzzle, Strategy::Auto { seed: goal.seed }, control));
    let mut answer = opening.filter(Opening::has_answer).map(|opening| opening.finish(control));
    let mut solver =
        answer.is_none().then(|| Solver::new(puzzle)).flatten().map(|solver| solver.with_memory(goal.memory / 8));
    if let Some(solver) = solver.as_mut().filter(|_| looks_first) {
        answer = solver.attempt(FIRST_LOOK_PLACEMENTS);
    }
    if let Some(Answer::Solved(board)) = answer {
        control.credit("solve", control.nodes() + solver.map_or(0, |solver| solver.nodes()), 1);
        _ = on_best(&Scored { board, matched: joints });
        return Ok(true);
    }
    solver.take_if(|_| answer.is_some());
    puzzle.hint_by_cell().map_err(NoFullBoard::Hints)?;
    rim::shortage(puzzle).map_or(Ok(()), |shortage| Err(NoFullBoard::Rim(shortage)))?;
    // The start is stirred into the seed, or else the same seed would only make that start again.
    let codes = goal.start.iter().flatten().map(|each| (4 * each.piece + each.turns + 1) as u64);
    let (pool, seed) = (Pool::new(puzzle, None), codes.fold(goal.seed, |seed, code| mixed(seed.wrapping_add(code))));
    let mut search = Search {
        supply: Supply::new(&pool),
        pool: &pool,
        control,
        on_best,
        memory: goal.memory,
        seed,
        rng: Rng(seed),
        enough: joints.saturating_sub(goal.target.unwrap_or(joints)).max(solver.is_none().into()),
        solver,
        board: Vec::new(),
        mismatches: joints + 1,
        work: 0,
    };
    _ = search.run(goal.start);
    Ok(search.is_done())
}

struct Search<'a> {
    pool: &'a Pool,
    supply: Supply,
    control: &'a Control<'a>,
    on_best: OnBest<'a>,
    memory: usize,
    seed: u64,
    rng: Rng,
    /// `None` once it is known that no board is perfect.
    solver: Option<Solver>,
    /// So few mismatches end the search: they meet the target, or no board has fewer.
    enough: usize,
    /// The best board, or one as good that a refill has put in its place. Empty until there is one.
    board: Picture,
    mismatches: usize,
    /// Counted in boards extended by a beam.
    work: u64,
}

impl Search<'_> {
    fn is_done(&self) -> bool {
        self.mismatches <= self.enough.min(self.pool.puzzle.grid.joints())
    }

    /// Every way out is `Stopped`.
    fn run(&mut self, start: &[Option<Placement>]) -> Result<(), Stopped> {
        let cells = self.pool.puzzle.grid.cells() as u64;
        let first_work = (WORK_TO_COMPILE_A_CELL * cells).max(LEAST_FIRST_WORK);
        let timely = if start.is_empty() { self.seek_perfect(first_work) } else { Ok(()) };
        if !self.is_done() {
            self.first_board(start)?;
        }
        timely?;
        let (mut width, mut work) = (FIRST_WIDTH, FIRST_WIDTH as u64 * cells);
        loop {
            // The width says nothing of the work once memory limits the beam, so the last beam's is the guide.
            self.seek_perfect(2 * work)?;
            work = self.fill_afresh(width)?;
            if self.control.uses("tearing") {
                self.tear_and_refill((work as f64 * TEARING_SHARE) as u64)?;
            }
            width = width.saturating_mul(2).min(self.memory);
        }
    }

    fn terms(&mut self, width: usize) -> Terms {
        let (memory, threads) = (self.memory, self.control.threads());
        Terms { width, memory, allowance: self.mismatches, threads, seed: self.rng.bits() }
    }

    /// Neither the clock nor Ctrl-C stops this, so that there is always a board to return.
    fn first_board(&mut self, start: &[Option<Placement>]) -> Result<(), Stopped> {
        let (pool, unhurried) = (self.pool, Control::new(self.control.kernel, 1));
        let mut board: Picture = start.iter().enumerate().map(|(cell, &lying)| pool.tile_for(cell, lying?)).collect();
        board.resize(pool.puzzle.grid.cells(), None);
        let gaps = board.iter().filter(|tile| tile.is_none()).count();
        // A start may have spent pieces that other cells need for their rim. Then it loses its rim pieces, or else all.
        let inner = board.iter().map(|tile| tile.filter(|&tile| !pool.tile(tile).edges.contains(&0))).collect();
        let tries =
            [(board, WORK_TO_FINISH_A_START / gaps.max(1)), (inner, 1), (vec![None; pool.puzzle.grid.cells()], 1)];
        for (board, width) in tries.into_iter().skip(if start.is_empty() { 2 } else { 0 }) {
            let terms = self.terms(width);
            let refilled = refill((pool, &self.supply), board, terms, &unhurried);
            self.adopt("beam", self.control.granted(refilled)?)?;
            if !self.board.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Give `find` its share in advance of `work` more of ours: most of the time while a perfect board looks near.
    fn seek_perfect(&mut self, work: u64) -> Result<(), Stopped> {
        let near = self.mismatches <= NEARLY_PERFECT;
        // The search for reusable tiles makes no forecast, and is quick at any size.
        let is_worth_waiting = self.pool.puzzle.grid.cells() <= MOST_CELLS_TO_FORECAST || self.pool.puzzle.reuses();
        let is_wanted = self.control.uses("solve") && !self.is_done();
        while let Some(solver) = self.solver.as_mut().filter(|_| is_wanted) {
            // A forecast that the search has far outrun was wrong.
            let is_in_reach = |cost: f64| cost < WALK_WITHIN_REACH && solver.spent() < 10.0 * cost.max(DIVE_HEAD_START);
            let hopeful = near || solver.forecast().map_or(is_worth_waiting, is_in_reach);
            let share = if hopeful { HOPEFUL_SOLVER_SHARE } else { HOPELESS_SOLVER_SHARE };
            let owed = share * BEAM_BOARD_COST * (self.work + work) as f64 - solver.spent();
            if owed <= 0.0 {
                break;
            }
            let before = self.control.nodes();
            let answer = solver.advance(self.seed, owed.min(SOLVER_TURN_PER_BYTE * self.memory as f64), self.control);
            self.control.credit(
                "solve",
                self.control.nodes() - before,
                matches!(answer, Ok(Some(Answer::Solved(_)))).into(),
            );
            match answer? {
                Some(Answer::Solved(board)) => return self.report(board, 0),
                Some(_) => (self.solver, self.enough) = (None, self.enough.max(1)),
                None => {}
            }
        }
        if self.is_done() { Err(Stopped) } else { Ok(()) }
    }

    /// One beam over the whole board. Returns its work.
    fn fill_afresh(&mut self, width: usize) -> Result<u64, Stopped> {
        let cells = self.pool.puzzle.grid.cells();
        if !self.control.uses("beam") {
            return Ok((width * cells) as u64);
        }
        let terms = self.terms(width);
        let refilled = refill((self.pool, &self.supply), vec![None; cells], terms, self.control)?;
        let (work, is_exhaustive) = (refilled.work, refilled.is_exhaustive);
        self.adopt("beam", refilled)?;
        if is_exhaustive {
            self.enough = self.mismatches;
            return Err(Stopped);
        }
        Ok(work)
    }

    /// Go on until so much work has brought nothing. Several tears are tried at once, each on one thread.
    fn tear_and_refill(&mut self, work: u64) -> Result<(), Stopped> {
        let mut until = self.work + work;
        while self.work < until {
            let size = (SMALLEST_TEAR * libm::pow(LARGEST_TEAR / SMALLEST_TEAR, self.rng.fraction())) as usize;
            // Each doubling of the width is half as likely, so all get the same share of the work.
            let width =
                (NARROWEST_TEAR / (1.0 - self.rng.fraction())).min((work as usize / size / TEARS_AT_ONCE) as f64);
            let terms = Terms { memory: self.memory / TEARS_AT_ONCE, threads: 1, ..self.terms(width as usize) };
            let (model, board, control) = ((self.pool, &self.supply), &self.board, self.control);
            let tear = |seed: u64| {
                let torn = torn(model.0, board, size, &mut Rng(!seed));
                refill(model, torn, Terms { seed, ..terms }, control)
            };
            let (seeds, to_beat) = ([(); TEARS_AT_ONCE].map(|()| self.rng.bits()), self.mismatches);
            for refilled in control.map(TEARS_AT_ONCE, seeds, tear)? {
                self.adopt("tearing", refilled)?;
            }
            if self.mismatches < to_beat {
                until = self.work + work;
            }
        }
        Ok(())
    }

    /// Take the board if it is no worse than the best: an equal one is new to tear.
    fn adopt(&mut self, technique: &'static str, refilled: Refilled) -> Result<(), Stopped> {
        self.work += refilled.work;
        let found = refilled.board.filter(|&(_, mismatches)| mismatches <= self.mismatches);
        let is_better = found.as_ref().is_some_and(|&(_, mismatches)| mismatches < self.mismatches);
        self.control.credit(technique, refilled.placements, is_better.into());
        let Some((board, mismatches)) = found else { return Ok(()) };
        self.board = board;
        if is_better {
            self.report(self.board.iter().flatten().copied().map(self.pool.placer()).collect(), mismatches)?;
        }
        Ok(())
    }

    fn report(&mut self, board: Vec<Placement>, mismatches: usize) -> Result<(), Stopped> {
        self.mismatches = mismatches;
        (self.on_best)(&Scored { board, matched: self.pool.puzzle.grid.joints() - mismatches })?;
        if self.is_done() { Err(Stopped) } else { Ok(()) }
    }
}

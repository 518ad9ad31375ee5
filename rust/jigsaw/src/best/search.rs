//! What is tried, in what order.
//!
//! Ever wider beams fill the whole board afresh, and between them regions of the best board are torn out and refilled.
//! `find` takes turns with them, since it reaches a perfect board far sooner where there is one to reach.
//!
//! Every choice depends on the seed and on counted work, never on the clock or the threads. So the boards form one
//! sequence, of which more time only shows more.

use tilewright_control::{Control, Stopped};

use crate::best::beam;
use crate::best::region::Region;
use crate::best::rim::{self, NoFullBoard};
use crate::best::tearing;
use crate::find::{Answer, Solver};
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::{Placement, Puzzle};
use crate::model::rng::Rng;
use crate::model::supply::Supply;
use crate::tuning::*;
use crate::walk::order::Shape;

pub struct Goal<'a> {
    pub seed: u64,
    /// Stop at so many matched joints.
    pub target: Option<usize>,
    /// A board to improve, row by row, which must keep the hints and the rim. It may have empty cells, or none at all.
    pub start: &'a [Option<Placement>],
}

/// A full board, row by row, and its matched joints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scored {
    pub board: Vec<Placement>,
    pub matched: usize,
}

/// Told of the first board and of each better one, on the calling thread. It may end the search.
pub type OnBest<'a> = &'a mut dyn FnMut(&Scored) -> Result<(), Stopped>;

/// The best board found until `control` stops, the target is reached, or no better board can exist.
pub fn search(puzzle: &Puzzle, goal: &Goal, control: &Control, on_best: OnBest) -> Result<Scored, NoFullBoard> {
    let joints = 2 * puzzle.grid.cells() - puzzle.grid.rows - puzzle.grid.cols;
    let mut solver = Solver::new(puzzle).filter(|_| goal.start.is_empty());
    match solver.as_mut().and_then(|solver| solver.attempt(FIRST_LOOK_PLACEMENTS)) {
        Some(Answer::Solved(board)) => {
            let perfect = Scored { board, matched: joints };
            let _ = on_best(&perfect);
            return Ok(perfect);
        }
        Some(_) => solver = None,
        None if goal.start.is_empty() => {}
        None => solver = Solver::new(puzzle),
    }
    rim::check(puzzle)?;
    let pool = Pool::new(puzzle, None);
    let mut search = Search {
        supply: Supply::new(&pool),
        pool: &pool,
        control,
        on_best,
        seed: goal.seed,
        rng: Rng(goal.seed),
        solver,
        joints,
        enough: joints.saturating_sub(goal.target.unwrap_or(joints)),
        board: Vec::new(),
        mismatches: joints + 1,
        best: None,
        shapes: tearing::shapes(&puzzle.grid),
        work: 0,
    };
    let _ = search.run(goal.start);
    Ok(search.best.expect("the first board is made whatever the time"))
}

struct Search<'a> {
    pool: &'a Pool,
    supply: Supply,
    control: &'a Control<'a>,
    on_best: OnBest<'a>,
    seed: u64,
    rng: Rng,
    /// `None` once it is known that no board is perfect.
    solver: Option<Solver>,
    joints: usize,
    /// So few mismatches end the search.
    enough: usize,
    /// The best board, or one as good that a refill has put in its place.
    board: Picture,
    mismatches: usize,
    best: Option<Scored>,
    /// The first is in use.
    shapes: [Shape; 2],
    /// Counted in boards extended by a beam.
    work: u64,
}

impl Search<'_> {
    /// Every way out is `Stopped`.
    fn run(&mut self, start: &[Option<Placement>]) -> Result<(), Stopped> {
        let cells = self.pool.puzzle.grid.cells();
        let first_work = (WORK_TO_COMPILE_A_CELL * cells as u64).max(LEAST_FIRST_WORK);
        let timely = if start.is_empty() { self.seek_perfect(first_work) } else { Ok(()) };
        if self.mismatches > 0 {
            self.first_board(start)?;
        }
        timely?;
        let mut width = FIRST_WIDTH;
        loop {
            let work = (width as u64 + WORK_TO_COMPILE_A_CELL) * cells as u64;
            self.seek_perfect(work)?;
            let before = self.work;
            if self.refill(vec![None; cells], width as usize, self.control)? {
                return Err(Stopped);
            }
            let work = self.work - before;
            if width <= WIDEST_TRIAL {
                let to_beat = self.mismatches;
                self.shapes.reverse();
                self.refill(vec![None; cells], width as usize, self.control)?;
                if self.mismatches == to_beat {
                    self.shapes.reverse();
                }
            }
            self.tear_and_refill((work as f64 * TEARING_SHARE) as u64)?;
            width = (width * WIDTH_GROWTH).min(MOST_BEAM_BYTES as f64);
        }
    }

    /// Neither the clock nor Ctrl-C stops this, so that there is always a board to return.
    fn first_board(&mut self, start: &[Option<Placement>]) -> Result<(), Stopped> {
        let (unhurried, cells) = (Control::new(self.control.kernel, 1), self.pool.puzzle.grid.cells());
        let mut board: Picture =
            start.iter().enumerate().map(|(cell, &placement)| self.pool.tile_for(cell, placement?)).collect();
        board.resize(cells, None);
        let width = if start.is_empty() {
            1
        } else {
            WIDTH_TO_FINISH_A_START / board.iter().filter(|tile| tile.is_none()).count().max(1)
        };
        self.refill(board.clone(), width.max(1), &unhurried)?;
        if self.best.is_none() {
            // The start has spent inside the board pieces that the rim needs.
            let is_rim_piece = |tile: &mut TileId| self.pool.tile(*tile).edges.contains(&0);
            board.iter_mut().for_each(|tile| _ = tile.take_if(is_rim_piece));
            self.refill(board, 1, &unhurried)?;
        }
        Ok(())
    }

    /// Give `find` its share in advance of `work` more of ours: most of the time while a perfect board looks near.
    fn seek_perfect(&mut self, work: u64) -> Result<(), Stopped> {
        let near = self.mismatches <= NEARLY_PERFECT;
        let small = self.pool.puzzle.grid.cells() <= MOST_CELLS_TO_FORECAST;
        while let Some(solver) = self.solver.as_mut().filter(|_| self.enough < self.mismatches) {
            let hopeful = near || solver.forecast().map_or(small, |cost| cost < WALK_WITHIN_REACH);
            let share = if hopeful { HOPEFUL_SOLVER_SHARE } else { HOPELESS_SOLVER_SHARE };
            let owed = share * PLACEMENTS_PER_WORK * (self.work + work) as f64 - solver.spent();
            if owed <= 0.0 {
                break;
            }
            match solver.advance(self.seed, owed.min(LONGEST_SOLVER_TURN), self.control)? {
                Some(Answer::Solved(board)) => {
                    self.mismatches = 0;
                    return self.report(board);
                }
                Some(_) => self.solver = None,
                None => {}
            }
        }
        Ok(())
    }

    /// Go on until so much work has brought nothing.
    fn tear_and_refill(&mut self, work: u64) -> Result<(), Stopped> {
        let mut until = self.work + work;
        while self.work < until {
            let size = (SMALLEST_TEAR * libm::pow(LARGEST_TEAR / SMALLEST_TEAR, self.rng.fraction())) as usize;
            let (mut torn, to_beat) = (self.board.clone(), self.mismatches);
            tearing::tear(self.pool, &mut torn, size, &mut self.rng);
            // Each doubling of the width is half as likely, so all get the same share of the work.
            let width = (NARROWEST_TEAR / (1.0 - self.rng.fraction())).min(work as f64 / size as f64);
            self.refill(torn, width as usize + 1, self.control)?;
            if self.mismatches < to_beat {
                until = self.work + work;
            }
        }
        Ok(())
    }

    /// Fill the empty cells, and adopt the board if it is no worse than the best: an equal one is new to tear.
    /// True if every filling was weighed.
    fn refill(&mut self, mut board: Picture, width: usize, control: &Control) -> Result<bool, Stopped> {
        let pool = self.pool;
        for kind in pool.kinds.iter().filter(|kind| kind.tiles.len() == 1) {
            kind.cell.inspect(|&cell| board[cell] = Some(kind.tiles.start as TileId));
        }
        let order =
            tearing::fill_order(pool, &board, self.shapes[0], tearing::any_view(&pool.puzzle.grid, &mut self.rng));
        let kept = tearing::mismatches(pool, &board).len();
        let Some(allowance) = self.mismatches.checked_sub(kept) else { return Ok(true) };
        let Some(region) = Region::new(pool, &self.supply, &board, &order, self.rng.bits()) else { return Ok(true) };
        let outcome = beam::fill(&region, width.min(beam::widest(&region)), allowance, control)?;
        self.work += outcome.work + WORK_TO_COMPILE_A_CELL * order.len() as u64 + board.len() as u64;
        if let Some(filling) = outcome.filling {
            order.into_iter().zip(filling.tiles).for_each(|(cell, tile)| board[cell] = Some(tile));
            self.board = board;
            if kept + filling.mismatches < self.mismatches {
                self.mismatches = kept + filling.mismatches;
                self.report(self.board.iter().flatten().copied().map(pool.placer()).collect())?;
            }
        }
        Ok(outcome.exhaustive)
    }

    fn report(&mut self, board: Vec<Placement>) -> Result<(), Stopped> {
        let best = self.best.insert(Scored { board, matched: self.joints - self.mismatches });
        (self.on_best)(best)?;
        if self.mismatches <= self.enough { Err(Stopped) } else { Ok(()) }
    }
}

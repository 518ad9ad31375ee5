//! Finding one solution: the textbook search first, and then the portfolio.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::find::partial::Fullest;
use crate::find::portfolio::{self, Ending};
use crate::find::schedule::Schedule;
use crate::model::pool::Pool;
use crate::model::puzzle::{Placement, Puzzle};
use crate::walk::route::Route;
use crate::walk::walker::{Halt, Walker};

/// `Auto` gives the textbook's answer whenever the textbook reaches it within this many placements. The walker makes no
/// placement that the textbook does not.
const TEXTBOOK_PLACEMENTS: u64 = 1_000_000;
const SLICE: u64 = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Auto { seed: u64 },
    Canonical,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Row by row.
    Solved(Vec<Placement>),
    Impossible,
    /// The fullest board reached, row by row.
    OutOfTime(Vec<Option<Placement>>),
}

/// A search in its textbook stage. Most puzzles never leave it.
pub struct Solver {
    route: Route,
    walker: Walker,
}

impl Solver {
    /// `None` where a counting argument shows the puzzle to be impossible.
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        puzzle.obstacle().is_none().then(|| {
            let route = Route::textbook(Arc::new(Pool::new(puzzle, None)));
            Self { walker: Walker::new(&route, &[], route.len()), route }
        })
    }

    /// The answer, if the textbook search reaches it in that many more placements.
    pub fn attempt(&mut self, placements: u64) -> Option<Answer> {
        match self.walker.advance(&self.route, placements.min(TEXTBOOK_PLACEMENTS - self.walker.nodes)) {
            Halt::Reached => Some(Answer::Solved(self.route.solution(self.walker.path()))),
            Halt::Exhausted => Some(Answer::Impossible),
            Halt::Paused => None,
        }
    }

    pub fn finish(mut self, strategy: Strategy, control: &Control) -> Answer {
        while self.walker.nodes.max(self.walker.textbook_nodes) < TEXTBOOK_PLACEMENTS && control.check().is_ok() {
            if let Some(answer) = self.attempt(SLICE) {
                return answer;
            }
            control.add_nodes(SLICE);
        }
        let pool = self.route.pool.clone();
        let schedule = control.check().and_then(|()| match strategy {
            Strategy::Auto { seed } => Schedule::mixed(&pool, seed, f64::INFINITY, control),
            Strategy::Canonical => Schedule::in_order(Route::textbook(pool.clone()), control),
        });
        let (fullest, reached) = (Fullest::default(), self.route.picture(self.walker.longest()));
        fullest.offer(&Arc::new(self.route), reached);
        match schedule.map(|schedule| portfolio::run(schedule, &fullest, control)) {
            Ok(Ending::Found((route, path))) => Answer::Solved(route.solution(&path)),
            Ok(Ending::Impossible) => Answer::Impossible,
            Ok(Ending::GaveUp) | Err(Stopped) => Answer::OutOfTime(fullest.placements(control.elapsed())),
        }
    }
}

pub fn solve(puzzle: &Puzzle, strategy: Strategy, control: &Control) -> Answer {
    Solver::new(puzzle).map_or(Answer::Impossible, |solver| solver.finish(strategy, control))
}

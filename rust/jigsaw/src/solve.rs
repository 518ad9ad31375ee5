//! Finding one solution: the textbook search first, and then the portfolio.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::partial;
use crate::pool::Pool;
use crate::portfolio::{self, Ending};
use crate::puzzle::{Placement, Puzzle};
use crate::route::{self, Route, Trail};
use crate::schedule::Schedule;
use crate::walker::{Halt, Walker};

/// `Auto` gives the textbook's answer whenever the textbook reaches it within this many placements. The walker makes no
/// placement that the textbook does not.
const TEXTBOOK_PLACEMENTS: u64 = 1_000_000;
const SLICE: u64 = 20_000;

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
        while self.walker.nodes < TEXTBOOK_PLACEMENTS && control.check().is_ok() {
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
        let longest = match schedule.map(|schedule| portfolio::run(schedule, control)) {
            Ok(Ending::Found((route, path))) => return Answer::Solved(route.solution(&path)),
            Ok(Ending::Impossible) => return Answer::Impossible,
            Ok(Ending::GaveUp(longest)) => longest,
            Err(Stopped) => None,
        };
        let textbook: Trail = (Arc::new(self.route), self.walker.longest().to_vec());
        let (route, path) = longest.filter(|(_, path)| path.len() > textbook.1.len()).unwrap_or(textbook);
        let picture = partial::fuller(&route.pool, &route.picture(&path), &route.order());
        Answer::OutOfTime(route::placements(&route.pool, &picture))
    }
}

pub fn solve(puzzle: &Puzzle, strategy: Strategy, control: &Control) -> Answer {
    Solver::new(puzzle).map_or(Answer::Impossible, |solver| solver.finish(strategy, control))
}

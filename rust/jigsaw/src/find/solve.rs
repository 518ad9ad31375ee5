//! Finding one solution: the light search, then the textbook search on the walker, and then the portfolio.
//!
//! Most puzzles fall to the textbook search before anything cleverer could be set up, and users are promised its answer
//! for those. The first two stages both follow the textbook's order and make no placement that it does not, so they
//! reach its answer at least as soon.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::find::light::Light;
use crate::find::partial::Fullest;
use crate::find::portfolio;
use crate::find::schedule::Schedule;
use crate::model::pool::Pool;
use crate::model::puzzle::{Placement, Puzzle};
use crate::tuning::{LIGHT_PLACEMENTS, TEXTBOOK_PLACEMENTS, TEXTBOOK_PLACEMENTS_PER_CHECK, WALKER_COST};
use crate::walk::route::Route;
use crate::walk::walker::{Halt, Walker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Auto { seed: u64 },
    Canonical,
}

impl Strategy {
    /// With reusable tiles, `Auto` looks for a varied picture, which the textbook's first seldom is.
    fn follows_textbook(self, puzzle: &Puzzle) -> bool {
        self == Self::Canonical || !puzzle.reuses()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Row by row.
    Solved(Vec<Placement>),
    Impossible,
    /// The fullest board reached, row by row. It has at least one gap, and a later stop never gives it more.
    OutOfTime(Vec<Option<Placement>>),
}

/// The first stage of a solve. It takes a fraction of a millisecond at most, and heeds no time limit.
pub struct Opening<'a> {
    puzzle: &'a Puzzle,
    strategy: Strategy,
    answer: Option<Answer>,
    nodes: u64,
}

impl<'a> Opening<'a> {
    pub fn new(puzzle: &'a Puzzle, strategy: Strategy, control: &Control) -> Self {
        let mut board = Vec::new();
        let (halt, nodes) = Self::search_for(puzzle, strategy, control)
            .map_or((Halt::Paused, 0), |mut light| light.first(&puzzle.pieces, LIGHT_PLACEMENTS, &mut board));
        let answer = match halt {
            Halt::Reached => Some(Answer::Solved(board)),
            Halt::Exhausted => Some(Answer::Impossible),
            Halt::Paused => None,
        };
        Self { puzzle, strategy, answer, nodes }
    }

    pub(crate) fn search_for(puzzle: &Puzzle, strategy: Strategy, control: &Control) -> Option<Light> {
        (strategy.follows_textbook(puzzle) && control.uses("light")).then(|| Light::new(puzzle)).flatten()
    }

    /// Then `finish` returns at once.
    pub fn has_answer(&self) -> bool {
        self.answer.is_some()
    }

    /// Go on with the other stages. `control` is told of this one's placements too.
    pub fn finish(self, control: &Control) -> Answer {
        if self.nodes > 0 || self.has_answer() {
            control.add_nodes(self.nodes);
            control.credit("light", self.nodes, self.has_answer().into());
        }
        self.answer.unwrap_or_else(|| {
            Solver::new(self.puzzle).map_or(Answer::Impossible, |solver| solver.finish(self.strategy, control))
        })
    }
}

/// The later stages, which can be carried out in parts.
pub struct Solver {
    route: Route,
    walker: Walker,
    /// The walker's placements that a `Control` has been told of.
    reported: u64,
    /// Made when the textbook search gives up.
    schedule: Option<Schedule>,
    fullest: Fullest,
    task_bytes: usize,
}

impl Solver {
    /// `None` where a counting argument shows the puzzle to be impossible.
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        puzzle.obstacle().is_none().then(|| {
            let route = Route::textbook(Arc::new(Pool::new(puzzle, None)));
            let walker = Walker::new(&route, &[], route.len());
            Self { route, walker, reported: 0, schedule: None, fullest: Fullest::default(), task_bytes: usize::MAX }
        })
    }

    /// Let no task take more than about so many bytes.
    pub fn with_memory(self, task_bytes: usize) -> Self {
        Self { task_bytes, ..self }
    }

    /// The answer, if the textbook search reaches it in that many more placements.
    pub fn attempt(&mut self, placements: u64) -> Option<Answer> {
        match self.walker.advance(&self.route, placements.min(TEXTBOOK_PLACEMENTS - self.walker.nodes)) {
            Halt::Reached => Some(Answer::Solved(self.route.solution(self.walker.path()))),
            Halt::Exhausted => Some(Answer::Impossible),
            Halt::Paused => None,
        }
    }

    /// The placements that `attempt` has made.
    pub fn nodes(&self) -> u64 {
        self.walker.nodes
    }

    /// Search on for about that cost, in placements of the kernel. `None` if there is no answer yet; never `OutOfTime`.
    /// However the work is split among calls, the answer is `finish`'s. After an error, do not call it again.
    pub fn advance(&mut self, seed: u64, cost: f64, control: &Control) -> Result<Option<Answer>, Stopped> {
        self.search(Strategy::Auto { seed }, self.spent() + cost, control)
    }

    /// The cost so far. The last task of a call may have gone well beyond what was asked.
    pub fn spent(&self) -> f64 {
        self.textbook_cost() + self.schedule.as_ref().map_or(0.0, Schedule::spent)
    }

    /// What a complete search is expected to cost, once that is known.
    pub fn forecast(&self) -> Option<f64> {
        self.schedule.as_ref()?.forecast()
    }

    /// `control` is told of every placement, those of earlier calls to `attempt` included.
    pub fn finish(mut self, strategy: Strategy, control: &Control) -> Answer {
        self.search(strategy, f64::INFINITY, control).ok().flatten().unwrap_or_else(|| {
            self.fullest.offer(&self.route.pool, &self.route.picture(self.walker.longest()));
            Answer::OutOfTime(self.fullest.into_board(&self.route.pool))
        })
    }

    fn textbook_cost(&self) -> f64 {
        WALKER_COST * self.nodes() as f64
    }

    fn report(&mut self, has_won: bool, control: &Control) {
        let nodes = self.walker.nodes - std::mem::replace(&mut self.reported, self.walker.nodes);
        control.add_nodes(nodes);
        control.credit("textbook", nodes, has_won.into());
    }

    /// Go on until `budget` is spent in all.
    fn search(&mut self, strategy: Strategy, budget: f64, control: &Control) -> Result<Option<Answer>, Stopped> {
        self.report(false, control);
        let follows_textbook = strategy.follows_textbook(&self.route.pool.puzzle) && control.uses("textbook");
        while follows_textbook && self.walker.nodes.max(self.walker.textbook_nodes) < TEXTBOOK_PLACEMENTS {
            control.check()?;
            let answer = self.attempt(TEXTBOOK_PLACEMENTS_PER_CHECK);
            self.report(answer.is_some(), control);
            if answer.is_some() || self.spent() > budget {
                return Ok(answer);
            }
        }
        control.check()?;
        let (pool, budget) = (&self.route.pool, budget - self.textbook_cost());
        let schedule = match (&mut self.schedule, strategy) {
            (Some(schedule), _) => schedule,
            (none, Strategy::Auto { seed }) => none.insert(Schedule::mixed(pool, seed, budget, control)?),
            (none, Strategy::Canonical) => none.insert(Schedule::in_order(Route::textbook(pool.clone()), control)?),
        };
        (schedule.budget, schedule.task_bytes) = (budget, self.task_bytes);
        match portfolio::run(schedule, &self.fullest, control) {
            Ok(solution) => Ok(Some(solution.map_or(Answer::Impossible, Answer::Solved))),
            Err(Stopped) => control.check().map(|()| None),
        }
    }
}

pub fn solve(puzzle: &Puzzle, strategy: Strategy, control: &Control) -> Answer {
    Opening::new(puzzle, strategy, control).finish(control)
}

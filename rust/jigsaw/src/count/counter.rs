//! Counting: each part's tree is walked whole, on every thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tilewright_control::{Control, Stopped};

use crate::cost::parts::{self, Part};
use crate::cost::pricing::{Priced, SMALL_TREE};
use crate::count::exchange::Exchange;
use crate::count::plan::{self, Restored};
use crate::find;
use crate::model::puzzle::Puzzle;
use crate::model::symmetry::Symmetry;
use crate::walk::kernel::{Batch, Parcel};
use crate::walk::route::{Path, Route};
use crate::walk::sifter::{Sifter, Tree};
use crate::walk::walker::Halt;

/// Placements between looks at the clock and at the other threads: about a quarter of a millisecond.
const SLICE: u64 = 250_000;
/// Below this, a second thread takes longer to start than it saves.
const SHARED_TREE: f64 = 1e6;

/// What a count, or one unit of it, found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub solutions: u64,
    /// Classes up to rotation, times 12. A whole count gives a multiple of 12.
    pub twelfths: u64,
    pub nodes: u64,
    /// Neither limit ended it.
    pub complete: bool,
}

/// Count every picture, or stop once there are known to be `limit` classes.
pub fn count(puzzle: &Puzzle, limit: Option<u64>, control: &Control) -> Tally {
    let counter = Counter::new(puzzle, limit, control);
    if puzzle.obstacle().is_some() {
        return counter.tally(Ok(()));
    }
    let outcome = parts::parts(puzzle, control).and_then(|parts| {
        let expected = parts.iter().map(|(_, priced)| priced.nodes()).sum();
        // Where solutions abound, walking the tree in order can still take for ever to meet the first.
        if let Some(limit) = limit
            && expected > SHARED_TREE
            && let Some(pictures) = find::sample(puzzle, limit, expected, control)?
        {
            return counter.record(pictures, 12 * limit, 0);
        }
        counter.walk_parts(&parts)
    });
    counter.tally(outcome)
}

pub(crate) fn count_parts(puzzle: &Puzzle, parts: &[(Part, Priced)], control: &Control) -> Tally {
    let counter = Counter::new(puzzle, None, control);
    counter.tally(counter.walk_parts(parts))
}

pub fn count_unit(unit: &Restored, limit: Option<u64>, control: &Control) -> Tally {
    let counter = Counter::new(&unit.route.pool.puzzle, limit, control);
    counter.tally(counter.walk(unit.route.clone(), unit.weight, unit.roots.clone(), None))
}

/// The placements expected in this part, and in those after it.
#[derive(Clone, Copy)]
struct Forecast {
    nodes: f64,
    later: f64,
}

enum Work {
    /// One of the paths that the tree was first divided into.
    Root(Path),
    Paths(Vec<Path>),
    Boards(Parcel),
}

struct Counter<'a> {
    symmetry: Symmetry,
    control: &'a Control<'a>,
    /// More twelfths than this means at least `limit` classes.
    enough: u64,
    solutions: AtomicU64,
    twelfths: AtomicU64,
}

impl<'a> Counter<'a> {
    fn new(puzzle: &Puzzle, limit: Option<u64>, control: &'a Control<'a>) -> Self {
        let enough = limit.map_or(u64::MAX, |limit| limit.saturating_sub(1).saturating_mul(12));
        Self { symmetry: Symmetry::of(puzzle), control, enough, solutions: 0.into(), twelfths: 0.into() }
    }

    fn tally(&self, outcome: Result<(), Stopped>) -> Tally {
        let (solutions, twelfths) = (self.solutions.load(Relaxed), self.twelfths.load(Relaxed));
        Tally { solutions, twelfths, nodes: self.control.nodes(), complete: outcome.is_ok() }
    }

    /// Add what one thread has found, and say whether to go on.
    fn record(&self, solutions: u64, twelfths: u64, nodes: u64) -> Result<(), Stopped> {
        self.control.add_nodes(nodes);
        self.solutions.fetch_add(solutions, Relaxed);
        if self.twelfths.fetch_add(twelfths, Relaxed) + twelfths > self.enough { Err(Stopped) } else { Ok(()) }
    }

    fn walk_parts(&self, parts: &[(Part, Priced)]) -> Result<(), Stopped> {
        parts.iter().enumerate().try_for_each(|(at, (part, priced))| {
            let later = parts[at + 1..].iter().map(|(_, priced)| priced.nodes()).sum();
            let forecast = Forecast { nodes: priced.nodes(), later };
            self.walk(priced.route.clone(), part.weight, vec![Vec::new()], Some(forecast))
        })
    }

    fn walk(
        &self,
        route: Arc<Route>,
        weight: Option<u64>,
        roots: Vec<Path>,
        forecast: Option<Forecast>,
    ) -> Result<(), Stopped> {
        let control = self.control;
        // A probe can miss the one large branch of a small-looking tree, so a small tree only gets a trial.
        let mut roots = roots;
        if forecast.is_some_and(|forecast| forecast.nodes < SMALL_TREE) {
            let mut sifter = Sifter::new(&Tree { route: route.clone(), program: None });
            sifter.start(vec![roots]);
            if self.sift(&mut sifter, &route, weight, SLICE)? {
                return Ok(());
            }
            roots = sifter.unfinished();
        }
        let tree = Tree::compiled(route, control.kernel);
        let size = forecast.map_or(1e9, |forecast| forecast.nodes);
        let wanted = (size / 2e6).clamp(1.0, 1024.0) as usize;
        let roots = plan::spread(&tree.route, roots, wanted, control)?;
        let (total, finished) = (roots.len() as f64, AtomicU64::new(0));
        let report = || {
            let ahead = 1.0 - finished.load(Relaxed) as f64 / total;
            let made = control.nodes() as f64;
            control
                .set_done(forecast.map_or(1.0 - ahead, |each| made / (made + 1.0 + ahead * each.nodes + each.later)));
        };
        let exchange = Exchange::new(roots.into_iter().map(Work::Root).collect());
        let threads = if (SMALL_TREE..SHARED_TREE).contains(&size) { 1 } else { usize::MAX };
        let outcomes = control.parallel(threads, || {
            let mut worker = match (&tree.program, weight) {
                (Some(program), Some(weight)) => Worker::Counting(Batch::new(program.clone()), weight),
                _ => Worker::Sifting(Sifter::new(&tree).into()),
            };
            exchange.serve(control, |work| {
                let is_root = matches!(work, Work::Root(_));
                worker.start(work);
                while !self.slice(&mut worker, &tree.route, weight)? {
                    report();
                    exchange.offer(|| worker.donate());
                }
                finished.fetch_add(u64::from(is_root), Relaxed);
                Ok(())
            })
        });
        outcomes.into_iter().collect()
    }

    /// True once the worker has nothing left.
    fn slice(&self, worker: &mut Worker, route: &Route, weight: Option<u64>) -> Result<bool, Stopped> {
        match worker {
            Worker::Counting(batch, weight) => {
                let finished = batch.run(SLICE);
                let found = std::mem::take(&mut batch.solutions);
                self.record(found * *weight, found * 12, std::mem::take(&mut batch.nodes))?;
                if finished { Ok(true) } else { self.control.check().map(|()| false) }
            }
            Worker::Sifting(sifter) => self.sift(sifter, route, weight, SLICE / 8),
        }
    }

    fn sift(&self, sifter: &mut Sifter, route: &Route, weight: Option<u64>, budget: u64) -> Result<bool, Stopped> {
        let (mut solutions, mut twelfths, mut effort, mut halt) = (0, 0, 0, Halt::Paused);
        while halt != Halt::Exhausted && sifter.nodes + effort < budget && twelfths <= self.enough {
            halt = sifter.advance();
            effort += 1;
            if halt == Halt::Reached {
                solutions += weight.unwrap_or(1);
                twelfths += 12;
                if weight.is_none() {
                    let class = self.symmetry.class(&route.pool, &route.picture(sifter.solution()));
                    twelfths -= 12 - 12 / class.len() as u64;
                    effort += route.len() as u64;
                }
            }
        }
        self.record(solutions, twelfths, std::mem::take(&mut sifter.nodes))?;
        if halt == Halt::Exhausted { Ok(true) } else { self.control.check().map(|()| false) }
    }
}

/// One thread's means of walking: the kernel alone where the pictures need not be seen.
enum Worker {
    Counting(Batch, u64),
    Sifting(Box<Sifter>),
}

impl Worker {
    fn start(&mut self, work: Work) {
        match (self, work) {
            (worker, Work::Root(root)) => worker.start(Work::Paths(vec![root])),
            (Self::Counting(batch, _), Work::Paths(paths)) => batch.start(paths),
            (Self::Counting(batch, _), Work::Boards(parcel)) => batch.accept(&parcel),
            (Self::Sifting(sifter), Work::Paths(paths)) => sifter.start(vec![paths]),
            (Self::Sifting(_), Work::Boards(_)) => unreachable!("the workers on one tree are all of one sort"),
        }
    }

    fn donate(&mut self) -> Option<Work> {
        match self {
            Self::Counting(batch, _) => Some(Work::Boards(batch.donate())),
            Self::Sifting(sifter) => Some(sifter.donate()).filter(|paths| !paths.is_empty()).map(Work::Paths),
        }
    }
}

//! The search for one solution, as an endless numbered list of tasks.
//!
//! Beams of growing width alternate with slices of one complete walk, which get as much time as the beams do. The list
//! depends on the puzzle and the seed alone, and the lowest-numbered task that finds a solution wins, so the answer is
//! the same on any number of threads. When the walk ends with none found, there is none.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tilewright_control::{Control, Stopped};

use crate::batch::Program;
use crate::beam::{End, Guide};
use crate::exchange::locked;
use crate::plan;
use crate::pool::{Pool, TileId};
use crate::pricing::{self, Priced};
use crate::rng::Rng;
use crate::route::{Path, Route};
use crate::sifter::{Sifter, Tree};
use crate::walker::{Halt, Walker};

/// The walk is cut at the depth below which a path has about this many placements.
const ROOT_NODES: f64 = 3_000.0;
/// The most paths in a slice of the walk, and the most placements made to find them.
const SLICE_ROOTS: usize = 512;
const SLICE_NODES: u64 = 30_000;
/// Costs, in placements of the kernel: of one of the walker, and of one board of a beam for one cell.
const WALKER_COST: f64 = 15.0;
const BEAM_COST: f64 = 80.0;

/// A path, with the route that it is on.
pub type Trail = (Arc<Route>, Path);

/// How a search ended.
pub enum Ending {
    Found(Trail),
    Impossible,
    /// The time or the budget ran out, and this is the longest path met.
    GaveUp(Option<Trail>),
}

enum Task {
    Beam { guide: Arc<Guide>, width: usize, seed: u64 },
    Slice { tree: usize, roots: Vec<Path> },
}

/// One part of the complete walk.
struct Walk {
    cursor: Walker,
    /// What each of its paths is expected to cost.
    root_cost: f64,
}

/// Makes the tasks, in their order.
struct Schedule {
    /// The next to take a slice from is the last. Each belongs to the tree at the same place.
    walks: Vec<Walk>,
    guides: Vec<Arc<Guide>>,
    rng: Rng,
    issued: u64,
    beams: usize,
    beam_cost: f64,
    walk_cost: f64,
    /// What the walk gets for each unit that the beams get.
    walk_share: f64,
    budget: f64,
    slices_running: usize,
}

impl Schedule {
    fn next(&mut self, trees: &[Tree], longest: &Longest, control: &Control) -> Option<(u64, Task)> {
        if self.walks.is_empty() || self.beam_cost + self.walk_cost > self.budget {
            return None;
        }
        let walk_is_due = self.guides.is_empty() || self.walk_cost < self.beam_cost * self.walk_share;
        let task = if walk_is_due { self.slice(trees, longest, control) } else { self.beam() };
        self.issued += 1;
        Some((self.issued, task))
    }

    fn beam(&mut self) -> Task {
        let guide = self.guides[self.beams % self.guides.len()].clone();
        let width = (8.0 * libm::pow(1.25, self.beams as f64)).min(guide.widest() as f64);
        self.beams += 1;
        self.beam_cost += width * guide.route.len() as f64 * BEAM_COST;
        Task::Beam { guide, width: width as usize, seed: self.rng.bits() }
    }

    fn slice(&mut self, trees: &[Tree], longest: &Longest, control: &Control) -> Task {
        let tree = self.walks.len() - 1;
        let (Walk { cursor, root_cost }, route) = (&mut self.walks[tree], &trees[tree].route);
        let (mut roots, mut halt) = (Vec::new(), Halt::Reached);
        while halt == Halt::Reached && roots.len() < SLICE_ROOTS {
            halt = cursor.advance(route, SLICE_NODES - cursor.nodes);
            roots.extend((halt == Halt::Reached).then(|| cursor.path().to_vec()));
        }
        let nodes = std::mem::take(&mut cursor.nodes);
        control.add_nodes(nodes);
        longest.offer(route, cursor.longest());
        self.walk_cost += nodes as f64 * WALKER_COST + roots.len() as f64 * *root_cost;
        if halt == Halt::Exhausted {
            self.walks.pop();
        }
        self.slices_running += 1;
        Task::Slice { tree, roots }
    }
}

#[derive(Default)]
struct Longest(Mutex<Option<Trail>>);

impl Longest {
    fn offer(&self, route: &Arc<Route>, path: &[TileId]) {
        let mut longest = locked(&self.0);
        if longest.as_ref().is_none_or(|(_, known)| known.len() < path.len()) {
            *longest = Some((route.clone(), path.to_vec()));
        }
    }
}

pub struct Portfolio {
    trees: Vec<Tree>,
    schedule: Mutex<Schedule>,
    /// The number of the winning task so far: later ones stop. 0 once the puzzle is known to be impossible.
    winner: AtomicU64,
    found: Mutex<Option<(u64, Trail)>>,
    longest: Longest,
}

impl Portfolio {
    /// The walk alone, so that the answer is the route's first solution.
    pub fn in_order(route: Route, control: &Control) -> Result<Self, Stopped> {
        Ok(Self::new(vec![Priced::new(route, 128, control)?], Vec::new(), 0, f64::INFINITY, control))
    }

    /// Beams and the cheapest walk, for about `budget` placements of the kernel. The pool must have no pin.
    pub fn mixed(pool: &Arc<Pool>, seed: u64, budget: f64, control: &Control) -> Result<Self, Stopped> {
        let shortlist = pricing::shortlist(pool, &pricing::staircases(pool.puzzle.grid));
        let guide = |(_, order): &(f64, Vec<usize>)| Arc::new(Guide::new(Arc::new(Route::new(pool.clone(), order))));
        let guides = shortlist.iter().take(2).map(guide).collect();
        let parts = plan::parts(&pool.puzzle, control)?.into_iter().map(|(_, priced)| priced).collect();
        Ok(Self::new(parts, guides, seed, budget, control))
    }

    fn new(parts: Vec<Priced>, guides: Vec<Arc<Guide>>, seed: u64, budget: f64, control: &Control) -> Self {
        let (mut trees, mut walks) = (Vec::new(), Vec::new());
        for Priced { route, probe } in parts {
            let depth = probe.depth_for(ROOT_NODES);
            let root_cost = 100.0 + libm::exp(probe.ln_nodes_below(depth) - probe.levels[depth]);
            walks.push(Walk { cursor: Walker::new(&route, &[], depth), root_cost });
            trees.push(Tree { program: Program::compile(&route, control.kernel), route });
        }
        let schedule = Schedule {
            walks,
            guides,
            rng: Rng(seed),
            issued: 0,
            beams: 0,
            beam_cost: 0.0,
            walk_cost: 0.0,
            walk_share: 0.3,
            budget,
            slices_running: 0,
        };
        Self {
            trees,
            schedule: schedule.into(),
            winner: u64::MAX.into(),
            found: None.into(),
            longest: Longest::default(),
        }
    }

    pub fn run(self, control: &Control) -> Ending {
        let stopped = control.parallel(usize::MAX, || self.work(control)).contains(&Err(Stopped));
        let found = locked(&self.found).take();
        match found {
            // A lower-numbered task may have been about to succeed, and its answer is the one that is owed.
            Some((_, trail)) if stopped => Ending::GaveUp(Some(trail)),
            Some((_, trail)) => Ending::Found(trail),
            None if self.winner.load(Relaxed) == 0 => Ending::Impossible,
            None => Ending::GaveUp(locked(&self.longest.0).take()),
        }
    }

    fn work(&self, control: &Control) -> Result<(), Stopped> {
        let mut sifters: Vec<Option<Sifter>> = self.trees.iter().map(|_| None).collect();
        while self.winner.load(Relaxed) == u64::MAX {
            control.check()?;
            let Some((number, task)) = locked(&self.schedule).next(&self.trees, &self.longest, control) else { break };
            let mut check = |nodes| {
                control.add_nodes(nodes);
                if self.winner.load(Relaxed) < number { Err(Stopped) } else { control.check() }
            };
            let outcome = match task {
                Task::Beam { guide, width, seed } => self.beam(&guide, width, seed, &mut check),
                Task::Slice { tree, roots } => {
                    let sifter = sifters[tree].get_or_insert_with(|| Sifter::new(&self.trees[tree]));
                    self.slice(&self.trees[tree].route, sifter, roots, &mut check)
                }
            };
            match outcome {
                Ok(Some(trail)) => {
                    let mut found = locked(&self.found);
                    *found = found.take().filter(|earlier| earlier.0 < number).or(Some((number, trail)));
                    self.winner.fetch_min(number, Relaxed);
                }
                Err(Stopped) if self.winner.load(Relaxed) > number => return Err(Stopped),
                _ => {}
            }
        }
        Ok(())
    }

    fn beam(&self, guide: &Guide, width: usize, seed: u64, check: &mut Check) -> Result<Option<Trail>, Stopped> {
        match guide.search(width, guide.route.len(), seed, check) {
            (End::Reached(mut paths), _) => Ok(Some((guide.route.clone(), paths.swap_remove(0)))),
            (End::Died { longest, all }, checked) => {
                self.longest.offer(&guide.route, &longest);
                if all {
                    self.winner.store(0, Relaxed);
                }
                checked.map(|()| None)
            }
        }
    }

    fn slice(
        &self,
        route: &Arc<Route>,
        sifter: &mut Sifter,
        roots: Vec<Path>,
        check: &mut Check,
    ) -> Result<Option<Trail>, Stopped> {
        sifter.start(vec![roots]);
        loop {
            match sifter.advance() {
                Halt::Reached => return Ok(Some((route.clone(), sifter.solution().to_vec()))),
                Halt::Paused => check(std::mem::take(&mut sifter.nodes))?,
                Halt::Exhausted => break,
            }
        }
        // Only a slice that has found nothing is struck off, so that none left running means no solution.
        let mut schedule = locked(&self.schedule);
        schedule.slices_running -= 1;
        if schedule.walks.is_empty() && schedule.slices_running == 0 {
            self.winner.store(0, Relaxed);
        }
        Ok(None)
    }
}

type Check<'a> = dyn FnMut(u64) -> Result<(), Stopped> + 'a;

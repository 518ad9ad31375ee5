//! Carrying out a schedule on every thread.
//!
//! The lowest-numbered task that finds a solution wins, so the answer is the same on any number of threads. When the
//! walk ends with none found, there is none.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tilewright_control::{Control, Stopped, locked};

use crate::find::partial::Fullest;
use crate::find::repair::Repair;
use crate::find::schedule::{Schedule, Task};
use crate::find::slices::{SliceBuffers, SliceEnd};
use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::Placement;
use crate::tuning::{REPAIR_EFFORT, REPAIR_SHARE};
use crate::walk::Check;

/// Row by row.
type Solution = Vec<Placement>;

/// Tasks are numbered from 1, so this winner stops them all.
const IMPOSSIBLE: u64 = 0;
const NO_WINNER: u64 = u64::MAX;

/// The technique that settled the puzzle, and the solution if there is one.
type Verdict = (&'static str, Option<Solution>);

struct Portfolio<'a> {
    schedule: Mutex<&'a mut Schedule>,
    /// The number of the winning task so far. Later ones stop.
    winner: AtomicU64,
    verdict: Mutex<Option<Verdict>>,
    fullest: &'a Fullest,
    control: &'a Control<'a>,
}

/// A solution, or `None` if there is none. `Stopped` if the time or the schedule's budget runs out. In the
/// second case no task was cut short, so it can go on with a larger budget.
pub fn run(schedule: &mut Schedule, fullest: &Fullest, control: &Control) -> Result<Option<Solution>, Stopped> {
    if let Some(tiler) = &mut schedule.tiler {
        return tiler.run(schedule.budget, fullest, control);
    }
    let portfolio =
        Portfolio { schedule: schedule.into(), winner: NO_WINNER.into(), verdict: None.into(), fullest, control };
    loop {
        let cut_short = control.parallel(usize::MAX, || portfolio.work()).into_iter().flatten().min();
        // A task that was cut short may have been about to succeed. If it came before the winner, its answer is the one owed.
        if cut_short.is_some_and(|number| number < portfolio.winner.load(Relaxed)) {
            return Err(Stopped);
        }
        if let Some((technique, solution)) = locked(&portfolio.verdict).take() {
            control.credit(technique, 0, 1);
            return Ok(solution);
        }
        if !locked(&portfolio.schedule).slices.as_mut().is_some_and(|slices| slices.begin_round()) {
            return Err(Stopped);
        }
    }
}

impl Portfolio<'_> {
    /// Returns the number of the task that was cut short, if one was.
    fn work(&self) -> Option<u64> {
        let mut buffers = None;
        while self.winner.load(Relaxed) == NO_WINNER && self.control.check().is_ok() {
            let (number, task) = locked(&self.schedule).next(self.fullest, self.control).ok()??;
            let Ok(verdict) = self.carry_out(number, task, &mut buffers) else { return Some(number) };
            if let Some(verdict) = verdict {
                let (mut first, number) =
                    (locked(&self.verdict), if verdict.1.is_some() { number } else { IMPOSSIBLE });
                if self.winner.fetch_min(number, Relaxed) > number {
                    *first = Some(verdict);
                }
            }
        }
        None
    }

    /// Do one technique's part of a task, and credit it with the placements.
    fn metered<T>(&self, number: u64, technique: &'static str, work: impl FnOnce(&mut Check) -> T) -> T {
        let mut total = 0;
        let result = work(&mut |nodes| {
            total += nodes;
            self.control.add_nodes(nodes);
            if self.winner.load(Relaxed) < number { Err(Stopped) } else { self.control.check() }
        });
        self.control.credit(technique, total, 0);
        result
    }

    fn carry_out(
        &self,
        number: u64,
        task: Task,
        buffers: &mut Option<SliceBuffers>,
    ) -> Result<Option<Verdict>, Stopped> {
        let settle = |technique, pool: &Pool, picture: Picture, cost: f64, seed: u64| {
            if let Some(solution) = self.offer(pool, &picture) {
                return Ok(Some((technique, Some(solution))));
            }
            if !self.control.uses("repair") {
                return Ok(None);
            }
            let repaired = self.metered(number, "repair", |check| self.repair(pool, picture, cost, seed, check))?;
            Ok(repaired.map(|solution| ("repair", Some(solution))))
        };
        match task {
            Task::Dive { diver, width, seed } => {
                match self.metered(number, "dive", |check| diver.dive(width, seed, check))? {
                    Some(picture) => settle("dive", &diver.route().pool, picture, diver.cost(width), seed),
                    None => Ok(Some(("dive", None))),
                }
            }
            Task::Special { specialist, length, cost, seed } => {
                let picture =
                    self.metered(number, specialist.name(), |check| specialist.attempt(length, seed, check))?;
                settle(specialist.name(), specialist.pool(), picture, cost, seed)
            }
            Task::Slice(mut slice) => match self.metered(number, "walk", |check| slice.search(buffers, check))? {
                SliceEnd::Solved(path) => {
                    settle("walk", &slice.tree.route.pool, slice.tree.route.picture(&path), 0.0, 0)
                }
                end => {
                    let is_put_off = matches!(end, SliceEnd::PutOff);
                    let is_last =
                        locked(&self.schedule).slices.as_mut().is_some_and(|all| all.strike_off(&slice, is_put_off));
                    Ok(is_last.then_some(("walk", None)))
                }
            },
        }
    }

    /// Work on the gaps that an attempt of that cost has left.
    fn repair(
        &self,
        pool: &Pool,
        picture: Picture,
        cost: f64,
        seed: u64,
        check: &mut Check,
    ) -> Result<Option<Solution>, Stopped> {
        let (mut repair, mut effort) = (Repair::new(pool, picture, seed), (REPAIR_SHARE * cost) as usize);
        loop {
            repair.run(effort.min(REPAIR_EFFORT));
            effort = effort.saturating_sub(REPAIR_EFFORT);
            let (solution, checked) = (self.offer(pool, &repair.fullest), check(std::mem::take(&mut repair.nodes)));
            if solution.is_some() || effort == 0 {
                return Ok(solution);
            }
            checked?;
        }
    }

    /// Keep a board for when time runs out. Returns it if it is full.
    fn offer(&self, pool: &Pool, picture: &Picture) -> Option<Solution> {
        self.fullest.offer(pool, picture);
        (!picture.contains(&None)).then(|| picture.iter().flatten().copied().map(pool.placer()).collect())
    }
}

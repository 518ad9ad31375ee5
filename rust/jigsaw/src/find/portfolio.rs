//! Carrying out a schedule on every thread.
//!
//! The lowest-numbered task that finds a solution wins, so the answer is the same on any number of threads. When the
//! walk ends with none found, there is none.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tilewright_control::{Control, Stopped, locked};

use crate::find::partial::Fullest;
use crate::find::repair::Repair;
use crate::find::schedule::{Schedule, Task};
use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::Placement;
use crate::tuning::{REPAIR_EFFORT_PER_CHECK, REPAIR_SHARE};
use crate::walk::Check;
use crate::walk::sifter::Sifter;

/// Row by row.
type Solution = Vec<Placement>;

/// Tasks are numbered from 1, so this winner stops them all.
const IMPOSSIBLE: u64 = 0;
const NO_WINNER: u64 = u64::MAX;

struct Portfolio<'a> {
    schedule: Mutex<&'a mut Schedule>,
    /// The number of the winning task so far. Later ones stop.
    winner: AtomicU64,
    found: Mutex<Option<(u64, Solution)>>,
    fullest: &'a Fullest,
}

/// A solution, or `None` if there is none. `Stopped` if the time or the schedule's budget runs out. In the
/// second case no task was cut short, so it can go on with a larger budget.
pub fn run(schedule: &mut Schedule, fullest: &Fullest, control: &Control) -> Result<Option<Solution>, Stopped> {
    let portfolio = Portfolio { schedule: schedule.into(), winner: NO_WINNER.into(), found: None.into(), fullest };
    let cut_short = control.parallel(usize::MAX, || portfolio.work(control));
    let winner = portfolio.winner.load(Relaxed);
    // A task that was cut short may have been about to succeed. If it came before the winner, its answer is the one owed.
    if winner == NO_WINNER || cut_short.into_iter().flatten().any(|number| number < winner) {
        return Err(Stopped);
    }
    Ok(locked(&portfolio.found).take().map(|(_, solution)| solution))
}

impl Portfolio<'_> {
    /// Returns the number of the task that was cut short, if one was.
    fn work(&self, control: &Control) -> Option<u64> {
        let mut sifter = None;
        while self.winner.load(Relaxed) == NO_WINNER && control.check().is_ok() {
            let (number, task) = locked(&self.schedule).next(self.fullest, control).ok()??;
            let mut check = |nodes| {
                control.add_nodes(nodes);
                if self.winner.load(Relaxed) < number { Err(Stopped) } else { control.check() }
            };
            let Ok(solution) = self.carry_out(task, &mut sifter, &mut check) else { return Some(number) };
            if let Some(solution) = solution {
                let mut found = locked(&self.found);
                *found = found.take().filter(|earlier| earlier.0 < number).or(Some((number, solution)));
                self.winner.fetch_min(number, Relaxed);
            }
        }
        None
    }

    /// `sifter` is kept from one slice to the next.
    fn carry_out(
        &self,
        task: Task,
        sifter: &mut Option<Sifter>,
        check: &mut Check,
    ) -> Result<Option<Solution>, Stopped> {
        match task {
            Task::Dive { diver, width, seed } => {
                if let Some(picture) = diver.dive(width, seed, check)? {
                    return self.repair(&diver.route().pool, picture, diver.cost(width), seed, check);
                }
            }
            Task::Special { specialist, length, cost, seed } => {
                let picture = specialist.attempt(length, seed, check)?;
                return self.repair(specialist.pool(), picture, cost, seed, check);
            }
            Task::Slice { tree, roots } => {
                sifter.take_if(|sifter| !Arc::ptr_eq(&sifter.route, &tree.route));
                let sifter = sifter.get_or_insert_with(|| Sifter::new(&tree));
                let path = sifter.first(roots, check)?;
                // The slice is done, so a stop no longer concerns it.
                _ = check(std::mem::take(&mut sifter.nodes));
                if let Some(path) = path {
                    return Ok(self.offer(&tree.route.pool, &tree.route.picture(&path)));
                }
                if !locked(&self.schedule).strike_off_slice() {
                    return Ok(None);
                }
            }
        }
        // Either a dive or the walk has ruled out every board.
        self.winner.store(IMPOSSIBLE, Relaxed);
        Ok(None)
    }

    /// Work on the gaps, if any, that an attempt of that cost has left.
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
            repair.run(effort.min(REPAIR_EFFORT_PER_CHECK));
            effort = effort.saturating_sub(REPAIR_EFFORT_PER_CHECK);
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

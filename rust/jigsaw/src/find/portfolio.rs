//! Carrying out a schedule on every thread.
//!
//! The lowest-numbered task that finds a solution wins, so the answer is the same on any number of threads. When the
//! walk ends with none found, there is none.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tilewright_control::{Control, Stopped, locked};

use crate::find::dive::End;
use crate::find::partial::Fullest;
use crate::find::schedule::{Schedule, Task};
use crate::walk::Check;
use crate::walk::route::Trail;
use crate::walk::sifter::Sifter;

/// How a search ended.
pub enum Ending {
    Found(Trail),
    Impossible,
    /// The time or the budget ran out.
    GaveUp,
}

struct Portfolio<'a> {
    schedule: Mutex<Schedule>,
    /// The number of the winning task so far: later ones stop. 0 once the puzzle is known to be impossible.
    winner: AtomicU64,
    found: Mutex<Option<(u64, Trail)>>,
    fullest: &'a Fullest,
}

pub fn run(schedule: Schedule, fullest: &Fullest, control: &Control) -> Ending {
    let portfolio = Portfolio { schedule: schedule.into(), winner: u64::MAX.into(), found: None.into(), fullest };
    let stopped = control.parallel(usize::MAX, || portfolio.work(control)).contains(&Err(Stopped));
    let found = locked(&portfolio.found).take();
    match found {
        // A lower-numbered task may have been about to succeed, and its answer is the one that is owed.
        Some((_, (route, path))) if stopped => {
            fullest.offer(&route, route.picture(&path));
            Ending::GaveUp
        }
        Some((_, trail)) => Ending::Found(trail),
        None if portfolio.winner.load(Relaxed) == 0 => Ending::Impossible,
        None => Ending::GaveUp,
    }
}

impl Portfolio<'_> {
    /// An error only if a task that could have won was cut short.
    fn work(&self, control: &Control) -> Result<(), Stopped> {
        let mut sifter = None;
        while self.winner.load(Relaxed) == u64::MAX && control.check().is_ok() {
            let Ok(Some((number, task))) = locked(&self.schedule).next(self.fullest, control) else { break };
            let mut check = |nodes| {
                control.add_nodes(nodes);
                if self.winner.load(Relaxed) < number { Err(Stopped) } else { control.check() }
            };
            match self.carry_out(task, &mut sifter, &mut check) {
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

    /// `sifter` is kept from one slice to the next.
    fn carry_out(&self, task: Task, sifter: &mut Option<Sifter>, check: &mut Check) -> Result<Option<Trail>, Stopped> {
        let impossible = match task {
            Task::Dive { diver, width, seed } => match diver.dive(width, seed, check) {
                (End::Found(path), _) => return Ok(Some((diver.route().clone(), path))),
                (End::Impossible, _) => true,
                (End::Failed(picture), checked) => {
                    self.fullest.offer(diver.route(), picture);
                    checked.map(|()| false)?
                }
            },
            Task::Slice { tree, roots } => {
                sifter.take_if(|sifter| !Arc::ptr_eq(&sifter.route, &tree.route));
                if let Some(path) = sifter.get_or_insert_with(|| Sifter::new(&tree)).first(roots, check)? {
                    return Ok(Some((tree.route, path)));
                }
                locked(&self.schedule).strike_off_slice()
            }
        };
        if impossible {
            self.winner.store(0, Relaxed);
        }
        Ok(None)
    }
}

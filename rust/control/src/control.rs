//! Stopping, progress and statistics.
//!
//! Python sees signals on its main thread only, so the thread that made a `Control` is the one that calls the watcher,
//! and the workers read a flag.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::{Kernel, locked};

pub(crate) const WATCH_EVERY: Duration = Duration::from_millis(40);

/// The time limit passed, the watcher asked to stop, or memory was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub seconds: f64,
    /// From 0 to 1, where the work can tell.
    pub done: Option<f64>,
    pub nodes: u64,
}

/// What one way of searching has cost and gained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Technique {
    pub name: &'static str,
    pub nodes: u64,
    pub wins: u64,
}

/// Told the progress now and then; returns an error to stop the work.
pub type Watcher<'a> = &'a (dyn Fn(Progress) -> Result<(), Stopped> + Sync);

/// The terms of one call into an engine.
pub struct Control<'a> {
    pub kernel: Kernel,
    threads: usize,
    started: Instant,
    time_limit: Duration,
    watcher: Option<(Watcher<'a>, ThreadId)>,
    next_watch_ms: AtomicU64,
    checks_left: Option<AtomicI64>,
    stopped: AtomicBool,
    out_of_memory: AtomicBool,
    nodes: AtomicU64,
    /// The bits of the share done, which are ordered as the shares are. Negative until one is known.
    done_bits: AtomicI64,
    switched_off: String,
    techniques: Mutex<Vec<Technique>>,
}

impl<'a> Control<'a> {
    pub fn new(kernel: Kernel, threads: usize) -> Self {
        Self {
            kernel,
            threads: threads.max(1),
            started: Instant::now(),
            time_limit: Duration::MAX,
            watcher: None,
            next_watch_ms: AtomicU64::new(WATCH_EVERY.as_millis() as u64),
            checks_left: None,
            stopped: AtomicBool::new(false),
            out_of_memory: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            done_bits: AtomicI64::new(-1),
            switched_off: String::new(),
            techniques: Mutex::default(),
        }
    }

    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The watcher runs on the current thread only.
    pub fn with_watcher(self, watcher: Watcher<'a>) -> Self {
        Self { watcher: Some((watcher, thread::current().id())), ..self }
    }

    /// Stop after this many checks: a time limit that tests can repeat.
    pub fn with_countdown(self, checks: u64) -> Self {
        Self { checks_left: Some(AtomicI64::new(checks.try_into().unwrap_or(i64::MAX))), ..self }
    }

    /// Switch off the techniques with these names, which commas separate.
    pub fn without(self, techniques: String) -> Self {
        Self { switched_off: techniques, ..self }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// May the work go on? Costs about 30 ns: call it from any thread, at least every few milliseconds.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.stopped.load(Relaxed) {
            return Err(Stopped);
        }
        self.consult().inspect_err(|_| self.stopped.store(true, Relaxed))
    }

    fn consult(&self) -> Result<(), Stopped> {
        if self.checks_left.as_ref().is_some_and(|left| left.fetch_sub(1, Relaxed) <= 0) {
            return Err(Stopped);
        }
        let elapsed = self.started.elapsed();
        if elapsed >= self.time_limit {
            return Err(Stopped);
        }
        if let Some((watcher, owner)) = self.watcher
            && elapsed.as_millis() as u64 >= self.next_watch_ms.load(Relaxed)
            && thread::current().id() == owner
        {
            let done = u64::try_from(self.done_bits.load(Relaxed)).ok().map(f64::from_bits);
            watcher(Progress { seconds: elapsed.as_secs_f64(), done, nodes: self.nodes() })?;
            self.next_watch_ms.store((self.started.elapsed() + WATCH_EVERY).as_millis() as u64, Relaxed);
        }
        Ok(())
    }

    /// What a request for memory gave. A refusal stops the work on every thread, which keeps what it has so far.
    pub fn granted<T, E>(&self, request: Result<T, E>) -> Result<T, Stopped> {
        request.map_err(|_| {
            self.out_of_memory.store(true, Relaxed);
            self.stopped.store(true, Relaxed);
            Stopped
        })
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.out_of_memory.load(Relaxed)
    }

    /// Record placements or cuts made.
    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Record the share of the work that is done. The share reported never goes down.
    pub fn set_done(&self, share: f64) {
        if share >= 0.0 {
            self.done_bits.fetch_max(share.min(1.0).to_bits() as i64, Relaxed);
        }
    }

    /// Is this technique switched on? All are, unless a benchmark is measuring what one is worth.
    pub fn uses(&self, technique: &str) -> bool {
        !self.switched_off.split(',').any(|name| name == technique)
    }

    /// Add to a technique's statistics: the placements that it made, and the times that it gave or bettered the answer.
    pub fn credit(&self, name: &'static str, nodes: u64, wins: u64) {
        let mut all = locked(&self.techniques);
        match all.iter_mut().find(|each| each.name == name) {
            Some(each) => (each.nodes, each.wins) = (each.nodes + nodes, each.wins + wins),
            None => all.push(Technique { name, nodes, wins }),
        }
    }

    /// Those that have been credited, in the order of their first use.
    pub fn techniques(&self) -> Vec<Technique> {
        locked(&self.techniques).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_countdown_stops_for_good() {
        let control = Control::new(Kernel::PORTABLE, 1).with_countdown(2);
        assert_eq!([(); 4].map(|()| control.check().is_ok()), [true, true, false, false]);
    }

    #[test]
    fn techniques_are_switched_and_credited_by_name() {
        let control = Control::new(Kernel::PORTABLE, 1).without("repair,walk".into());
        assert_eq!(["repair", "walk", "pair", "dive"].map(|name| control.uses(name)), [false, false, true, true]);
        control.credit("dive", 5, 0);
        control.credit("dive", 2, 1);
        assert_eq!(control.techniques(), [Technique { name: "dive", nodes: 7, wins: 1 }]);
    }

    #[test]
    fn a_time_limit_stops_every_thread() {
        let control = Control::new(Kernel::PORTABLE, 3).with_time_limit(Duration::from_millis(5));
        assert_eq!(control.parallel(8, || while control.check().is_ok() {}).len(), 3);
    }

    #[test]
    fn the_watcher_stops_helpers_after_its_own_thread_has_finished() {
        let owner = thread::current().id();
        let watcher = move |progress: Progress| {
            assert_eq!((thread::current().id(), progress.done, progress.nodes), (owner, Some(0.5), 7));
            Err(Stopped)
        };
        let control = Control::new(Kernel::PORTABLE, 2).with_watcher(&watcher);
        control.add_nodes(7);
        control.set_done(0.5);
        control.set_done(0.25);
        control.parallel(2, || while thread::current().id() != owner && control.check().is_ok() {});
        assert_eq!(control.check(), Err(Stopped));
    }
}

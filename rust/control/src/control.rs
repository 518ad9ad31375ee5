//! Stopping, progress and threads.
//!
//! Python sees signals on its main thread only, so the thread that made a `Control` is the one that calls the watcher,
//! and the workers read a flag. Threads are scoped to a call: a forked child inherits no pool to deadlock on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::Kernel;

const WATCH_EVERY: Duration = Duration::from_millis(40);

/// The time limit passed, or the watcher asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub seconds: f64,
    /// From 0 to 1, where the work can tell.
    pub done: Option<f64>,
    pub nodes: u64,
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
    checks_left: Option<AtomicU64>,
    stopped: AtomicBool,
    nodes: AtomicU64,
    done_bits: AtomicU64,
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
            nodes: AtomicU64::new(0),
            done_bits: AtomicU64::new(f64::NAN.to_bits()),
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
        Self { checks_left: Some(AtomicU64::new(checks)), ..self }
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
        if let Some(left) = &self.checks_left {
            left.fetch_update(Relaxed, Relaxed, |checks| checks.checked_sub(1)).map_err(|_| Stopped)?;
        }
        let elapsed = self.started.elapsed();
        if elapsed >= self.time_limit {
            return Err(Stopped);
        }
        if let Some((watcher, owner)) = self.watcher
            && elapsed.as_millis() as u64 >= self.next_watch_ms.load(Relaxed)
            && thread::current().id() == owner
        {
            let done = f64::from_bits(self.done_bits.load(Relaxed));
            let done = (!done.is_nan()).then_some(done);
            watcher(Progress { seconds: elapsed.as_secs_f64(), done, nodes: self.nodes() })?;
            self.next_watch_ms.store((self.started.elapsed() + WATCH_EVERY).as_millis() as u64, Relaxed);
        }
        Ok(())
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
        let larger = |bits| Some(f64::from_bits(bits).max(share.clamp(0.0, 1.0)).to_bits());
        let _ = self.done_bits.fetch_update(Relaxed, Relaxed, larger);
    }

    /// Run `work` on up to `most` threads, this one included, and collect what each returns.
    ///
    /// The system may grant fewer threads than asked, so `work` must draw its tasks from a shared source.
    pub fn parallel<T: Send>(&self, most: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
        let helpers = self.threads.min(most).saturating_sub(1);
        if helpers == 0 {
            return vec![work()];
        }
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..helpers {
                let (sender, work) = (sender.clone(), &work);
                if thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work()))).is_err() {
                    break;
                }
            }
            drop(sender);
            let mut results = vec![work()];
            loop {
                match receiver.recv_timeout(WATCH_EVERY) {
                    Ok(result) => results.push(result),
                    // The helpers cannot call the watcher, so it is called for them.
                    Err(RecvTimeoutError::Timeout) => _ = self.check(),
                    Err(RecvTimeoutError::Disconnected) => return results,
                }
            }
        })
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

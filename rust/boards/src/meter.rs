//! Checking now and then whether to stop, and telling how far the work is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tilewright_control::{Control, Stopped};

use crate::tuning::CHECK_EVERY;

/// The progress of one call, over all its sheets, counted in cells.
pub struct Overall<'a> {
    control: &'a Control<'a>,
    cells: u64,
    done: AtomicU64,
}

impl<'a> Overall<'a> {
    pub fn new(control: &'a Control<'a>, cells: u64) -> Self {
        Self { control, cells, done: AtomicU64::new(0) }
    }

    /// For a task of so many cells, which may have a time limit of its own from now.
    pub fn meter(&'a self, cells: u64, time_limit: Option<Duration>) -> Meter<'a> {
        let end = time_limit.map(|limit| limit.saturating_add(self.control.elapsed()));
        Meter { overall: self, cells, end, done: 0, unchecked: 0 }
    }
}

/// Run `work` as the only task of a call.
pub fn metered<T, E: From<Stopped>>(
    control: &Control,
    cells: u64,
    work: impl FnOnce(&mut Meter) -> Result<T, E>,
) -> Result<T, E> {
    control.check()?;
    work(&mut Overall::new(control, cells).meter(cells, None))
}

/// The progress of one task.
pub struct Meter<'a> {
    overall: &'a Overall<'a>,
    cells: u64,
    /// When the task's own time is up, on the control's clock.
    end: Option<Duration>,
    done: u64,
    unchecked: usize,
}

impl<'a> Meter<'a> {
    pub fn control(&self) -> &'a Control<'a> {
        self.overall.control
    }

    /// Record work on about so many bytes.
    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), Stopped> {
        self.unchecked += bytes;
        if self.unchecked < CHECK_EVERY {
            return Ok(());
        }
        self.unchecked = 0;
        self.check()
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_late() { Err(Stopped) } else { self.control().check() }
    }

    pub fn is_late(&self) -> bool {
        self.end.is_some_and(|end| self.control().elapsed() >= end)
    }

    /// Record that this share of the task is done.
    pub fn reach(&mut self, share: f64) {
        let more = ((self.cells as f64 * share) as u64).saturating_sub(self.done);
        self.done += more;
        let done = self.overall.done.fetch_add(more, Relaxed) + more;
        self.control().set_done(done as f64 / self.overall.cells as f64);
    }
}

//! Checking now and then whether to stop, and telling how far the work is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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

    pub fn meter(&'a self, cells: u64) -> Result<Meter<'a>, Stopped> {
        self.control.check()?;
        Ok(Meter { overall: self, cells, done: 0, unchecked: 0 })
    }
}

/// The progress of one sheet.
pub struct Meter<'a> {
    overall: &'a Overall<'a>,
    cells: u64,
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
        self.control().check()
    }

    /// Record that this share of the sheet's work is done.
    pub fn reach(&mut self, share: f64) {
        let more = ((self.cells as f64 * share) as u64).saturating_sub(self.done);
        self.done += more;
        let done = self.overall.done.fetch_add(more, Relaxed) + more;
        self.control().set_done(done as f64 / self.overall.cells as f64);
    }

    pub fn finish(mut self) {
        self.reach(1.0);
    }
}

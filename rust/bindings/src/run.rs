//! Running an engine with the interpreter released, while signals and the progress callback still get through.

use std::sync::OnceLock;
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use tilewright_control::{Control, Kernel, Progress, Stopped};

use crate::exit::attach;

/// `tilewright._base._run.Run`: the kernel's name, the time limit, the threads and the progress callback.
#[derive(FromPyObject)]
pub struct Run(String, Option<f64>, usize, Option<Py<PyAny>>);

impl Run {
    /// A control with no watcher, for work so brief that releasing the interpreter would cost more than it frees.
    pub fn control(&self) -> PyResult<Control<'static>> {
        let Self(kernel, seconds, threads, _) = self;
        let kernel =
            Kernel::named(kernel).ok_or_else(|| PyValueError::new_err(format!("no kernel {kernel:?} here")))?;
        let time_limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
        let switched_off = std::env::var("TILEWRIGHT_WITHOUT").unwrap_or_default();
        Ok(Control::new(kernel, *threads).with_time_limit(time_limit.unwrap_or(Duration::MAX)).without(switched_off))
    }

    /// What `work` returns, or the exception that a signal, the callback or refused memory raised meanwhile.
    /// So a `Stopped` inside the result means the time limit.
    pub fn detached<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Control) -> T + Send) -> PyResult<T> {
        let (result, raised) = self.interruptible(py, work)?;
        raised.map_or(Ok(result), Err)
    }

    /// Both, for work whose result is worth having even after Ctrl-C.
    pub fn interruptible<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Control) -> T + Send,
    ) -> PyResult<(T, Option<PyErr>)> {
        let raised = OnceLock::new();
        let watcher = |progress: Progress| {
            attach(|py| self.report(py, progress)).unwrap_or(Ok(())).map_err(|error| {
                let _ = raised.set(error);
                Stopped
            })
        };
        let control = self.control()?.with_watcher(&watcher);
        let result = py.detach(|| work(&control));
        let refused = control.is_out_of_memory().then(|| PyMemoryError::new_err(()));
        Ok((result, raised.into_inner().or(refused)))
    }

    fn report(&self, py: Python<'_>, progress: Progress) -> PyResult<()> {
        py.check_signals()?;
        if let Some(callback) = &self.3 {
            callback.call1(py, (progress.seconds, progress.done, progress.nodes))?;
        }
        Ok(())
    }
}

/// Each technique's name, placements and wins.
pub fn techniques(control: &Control) -> Vec<(&'static str, u64, u64)> {
    control.techniques().into_iter().map(|each| (each.name, each.nodes, each.wins)).collect()
}

//! `tilewright._native`: conversion and interrupts, nothing else. `python/tilewright/_native.pyi` is its stub.

mod boards;
mod exit;
mod jigsaw;
mod run;
mod textbook;

use pyo3::prelude::*;
use tilewright_control::Kernel;

/// The names of the kernels that this processor can run, the fastest first.
#[pyfunction]
fn kernels() -> Vec<&'static str> {
    Kernel::available().map(Kernel::name).collect()
}

/// The threads that can run at once, by the process's affinity and its control group's quota.
#[pyfunction]
fn usable_cores() -> Option<usize> {
    std::thread::available_parallelism().ok().map(usize::from)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(kernels, module)?)?;
    module.add_function(wrap_pyfunction!(usable_cores, module)?)?;
    exit::register(module)?;
    boards::register(module)?;
    textbook::register(module)?;
    jigsaw::register(module)?;
    // PyO3 lists the names as it adds them. Nothing imports `*`, and the stub would have to repeat the list.
    module.delattr("__all__")
}

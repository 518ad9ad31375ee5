//! Keeping daemon threads out of an interpreter that is exiting.
//!
//! Before 3.14, CPython ends a daemon thread that asks for the interpreter during its exit. Where that does not unwind,
//! as on Windows, the thread's stack is freed while the engine's other threads still use it. So from `atexit` on, a
//! thread in the engine makes no call into Python. It is ended when it returns, and by then it is alone.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// How long the exit waits for callbacks that have begun. One that blocks must not hold it up for good.
const PATIENCE: Duration = Duration::from_secs(2);

static EXITING: AtomicBool = AtomicBool::new(false);
static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
thread_local! {
    static RUNS_THE_EXIT: Cell<bool> = const { Cell::new(false) };
}

/// Call into Python from within the engine, unless the interpreter is exiting.
pub fn attach<T>(call: impl FnOnce(Python<'_>) -> T) -> Option<T> {
    CALLS_UNDER_WAY.fetch_add(1, SeqCst);
    let result = if EXITING.load(SeqCst) && !RUNS_THE_EXIT.get() { None } else { Python::try_attach(call) };
    CALLS_UNDER_WAY.fetch_sub(1, SeqCst);
    result
}

#[pyfunction]
fn begin_exit(py: Python<'_>) {
    RUNS_THE_EXIT.set(true);
    EXITING.store(true, SeqCst);
    let started = Instant::now();
    while CALLS_UNDER_WAY.load(SeqCst) > 0 && started.elapsed() < PATIENCE {
        py.detach(|| sleep(Duration::from_millis(1)));
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.py().import("atexit")?.call_method1("register", (wrap_pyfunction!(begin_exit, module)?,)).map(drop)
}

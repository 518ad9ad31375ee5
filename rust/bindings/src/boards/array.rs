//! Handing a large result to NumPy without a copy.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tilewright_control::Zeroed;

/// Bytes for `numpy.asarray`, whose array keeps this object alive. Rust never touches them again.
#[pyclass(frozen)]
pub struct BoardsBytes {
    _memory: Zeroed,
    address: usize,
    len: usize,
}

impl BoardsBytes {
    pub fn new(mut memory: Zeroed, len: usize) -> Self {
        Self { address: memory[..len].as_mut_ptr().expose_provenance(), len, _memory: memory }
    }
}

#[pymethods]
impl BoardsBytes {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, read_only) = (PyDict::new(py), false);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.len,))?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("data", (self.address, read_only))?;
        Ok(interface)
    }
}

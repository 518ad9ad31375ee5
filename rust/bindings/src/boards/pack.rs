//! Packing a Python buffer into a sheet's bits.
//!
//! Another thread may write to the buffer meanwhile, even if the interpreter is held, since NumPy releases it. So no
//! reference to the buffer's memory is ever made. A cell that changes is read as whatever it held at that moment.

#![allow(unsafe_code)]

use std::ops::Range;

use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tilewright_boards::{Array, Item, Memory, Sheet};
use tilewright_control::Control;

use super::terms::perform;
use crate::run::Run;

/// A sheet's bits; or, if there is a `nan`, its row and column, and bits that mean nothing.
#[pyclass(frozen, get_all)]
pub struct BoardsPacked {
    bits: Py<PyBytes>,
    nan: Option<(usize, usize)>,
}

/// The bytes of a buffer that has no suboffsets, from its lowest cell to its highest.
struct Shared<'a> {
    buffer: &'a PyUntypedBuffer,
    extent: Range<isize>,
}

/// Eight bytes at any address, which one instruction reads.
#[repr(C, packed)]
struct Word(u64);

impl Memory for Shared<'_> {
    #[inline(always)]
    fn read(&self, at: usize, copy: &mut [u8]) {
        assert!(at <= self.extent.len() && copy.len() <= self.extent.len() - at);
        let source = self.buffer.buf_ptr().cast::<u8>().wrapping_offset(self.extent.start).wrapping_add(at);
        let (words, rest) = copy.as_chunks_mut();
        for (nth, word) in words.iter_mut().enumerate() {
            // SAFETY: the extent lies in one allocation, which the buffer keeps alive, and these bytes lie in the
            // extent. A volatile read is made exactly once, and any bits are a valid result.
            *word = unsafe { source.cast::<Word>().add(nth).read_volatile() }.0.to_ne_bytes();
        }
        for (nth, byte) in rest.iter_mut().enumerate() {
            // SAFETY: as above.
            *byte = unsafe { source.add(8 * words.len() + nth).read_volatile() };
        }
    }
}

/// Pack a 2-D buffer. A number is 0 if it has no bit of `mask`, and NaN if those bits exceed `most`.
#[pyfunction]
pub fn boards_pack(
    view: &Bound<'_, PyAny>,
    big_endian: bool,
    mask: u128,
    most: u128,
    run: Run,
) -> PyResult<BoardsPacked> {
    let unfit = || PyValueError::new_err("this buffer cannot be read as a sheet");
    let buffer = PyUntypedBuffer::get(view)?;
    let (&[rows, cols], &[row_stride, col_stride], None) = (buffer.shape(), buffer.strides(), buffer.suboffsets())
    else {
        return Err(unfit());
    };
    let item = Item { bytes: buffer.item_size(), big_endian, mask, most };
    let array = Array { rows, cols, row_stride, col_stride, item };
    let (extent, len) = array.extent().zip(Sheet::packed_len(rows, cols)).ok_or_else(unfit)?;
    let (memory, mut nan) = (Shared { buffer: &buffer, extent }, None);
    let bits = PyBytes::new_with(view.py(), len, |bits| {
        let work = |control: &Control| tilewright_boards::pack(&array, &memory, bits, control);
        nan = perform(view.py(), &run, rows as u64 * cols as u64, work)?.ok_or_else(unfit)?;
        Ok(())
    })?;
    Ok(BoardsPacked { bits: bits.unbind(), nan })
}

//! Memory that may be refused. Whatever grows with the input is taken here, or through `try_reserve`.

pub use tilewright_control::Zeroed;

use crate::error::Error;

pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(items)
}

pub fn collected<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    all.try_reserve_exact(items.size_hint().0)?;
    for item in items {
        push(&mut all, item)?;
    }
    Ok(all)
}

#[inline(always)]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), Error> {
    items.try_reserve(1)?;
    items.push(item);
    Ok(())
}

/// The first `len` numbers in memory of at least four times as many bytes.
#[inline]
pub fn as_u32(memory: &mut Zeroed, len: usize) -> &mut [u32] {
    bytemuck::cast_slice_mut(&mut memory[..4 * len])
}

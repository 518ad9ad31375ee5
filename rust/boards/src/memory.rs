//! Memory that may be refused. Whatever grows with the input is taken here, or through `try_reserve`.

pub use tilewright_control::Zeroed;

use crate::error::Error;

pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(items)
}

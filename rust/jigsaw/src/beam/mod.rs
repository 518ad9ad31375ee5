//! Beam search, ranked by the labels that a board leaves. `best` lets it mismatch joints, and a dive of `find` does not.
//!
//! | File | Holds |
//! | --- | --- |
//! | `worth` | How promising the labels are that a partial board leaves |
//! | `region` | Empty cells and loose pieces, compiled so that a partial board is one short row of bytes |
//! | `compile`, `effects`, `fields` | Making a region, what each tile does to its row, and the row's layout |
//! | `tiles` | Sets of tiles, as vectors |
//! | `children`, `queue` | The inner loop: from some boards to their children, on each kernel |
//! | `search` | The beam, step by step |
//! | `selection`, `history` | Keeping the best boards, and how they came about |

mod children;
mod compile;
mod effects;
mod fields;
mod history;
mod queue;
mod region;
mod search;
mod selection;
#[cfg(test)]
mod tests;
mod tiles;
mod worth;

pub use compile::mismatched_joints;
pub use region::Region;
pub use search::{Beam, Terms};
pub use selection::keep_best;
pub use worth::Prices;

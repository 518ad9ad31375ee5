//! Finishing a count with no more merging: one end flows to the seam and is stored, and the other flows to meet it.
//!
//! | File | Holds |
//! | --- | --- |
//! | `passes`, `roots` | The whole of it, and the boards that each pass starts from |
//! | `wiring`, `lists`, `filter` | Which lists the steps need, how boards flow through them, and the inner loops |
//! | `seam`, `bloom` | Finding the stored boards that complete one that arrives |
//! | `shelf` | Large buffers, and their reuse |

mod bloom;
mod filter;
mod lists;
mod passes;
mod roots;
mod seam;
mod shelf;
mod wiring;

pub use passes::{Course, Found, MOST_WORDS, Room, stream};
pub use seam::stored_bytes;
pub use wiring::list_bytes;

//! The numbers that steer the searches, each with its purpose and how it was chosen. None decides whether an answer is
//! right.

mod beam;
mod best;
mod count;
mod dive;
mod find;
mod light;
mod walk;

pub use beam::*;
pub use best::*;
pub use count::*;
pub use dive::*;
pub use find::*;
pub use light::*;
pub use walk::*;

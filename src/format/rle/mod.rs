//! Run-length encoding: `#` lines, an optional header `x = 3, y = 3, rule = B3/S23`, and a body
//! such as `bo$2bo$3o!`.

mod header;
mod read;
mod write;

pub use read::read;
pub use write::write;

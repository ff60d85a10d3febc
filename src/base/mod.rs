//! What all other parts stand on: settings, limits, errors, threads and safe writes.

mod address_space;
mod atomic_file;
pub mod bits;
mod budget;
mod choices;
mod control;
mod error;
mod monitor;
mod pool;
mod progress;
mod settings;
mod stream;
pub mod sync;
pub mod text;

pub use address_space::AddressSpace;
pub use atomic_file::{AtomicFile, folder_of};
pub use budget::{Budget, Reservation};
pub use choices::{Engine, Kernel};
pub use control::{Control, Stop};
pub use error::{Error, OutOfMemory, ParseError, RuleError};
pub use monitor::Monitor;
pub use pool::Pool;
pub use progress::Progress;
pub use settings::Settings;
pub use stream::Controlled;

//! What there is one of in a process. Each module uses only those listed before it.
//!
//! | Module | Owns |
//! |---|---|
//! | `signals` | The signal handlers |
//! | [`stop`] | The clock, and the request to stop |
//! | [`stdio`] | Standard output, standard error and the bar |
//! | [`messages`], [`progress`] | What is said on them |
//! | `limits`, [`memory`] | What the system allows, and the budget and threads that follow |
//! | [`exit`] | The exit code |
//! | [`watchdog`] | Ending the process by force, without leaving a temporary file |

pub mod exit;
mod limits;
pub mod memory;
pub mod messages;
pub mod progress;
mod signals;
pub mod stdio;
pub mod stop;
pub mod watchdog;

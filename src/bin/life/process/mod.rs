//! What there is one of in a process: its signals, its memory, standard error and the exit code.

mod canvas;
pub mod exit;
pub mod memory;
pub mod messages;
pub mod progress;
pub mod stop;

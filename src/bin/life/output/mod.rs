//! Results: reports on standard output, and files that are replaced only when whole.

pub mod file;
pub mod pattern;
pub mod previous;
pub mod report;
pub mod states;
pub mod stdout;
pub mod template;

//! Tests of the real `life` program. They wait for events, never for a time.
#![cfg(feature = "cli")]

mod commands;
mod conventions;
mod run;
mod sandbox;
mod series;
mod sources;
#[cfg(unix)]
mod stopping;
mod writes;

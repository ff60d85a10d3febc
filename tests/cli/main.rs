//! Tests of the real `life` program. None of them depends on how fast it is.
#![cfg(feature = "cli")]

mod all;
mod analyze;
mod bench;
mod building;
mod commands;
mod conventions;
mod kept;
#[cfg(target_os = "linux")]
mod memory;
mod run;
#[cfg(unix)]
mod running;
mod sandbox;
mod search;
mod series;
mod sources;
mod states;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod terminal;
mod writes;

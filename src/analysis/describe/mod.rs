//! All that is said of a pattern beyond its verdict, worked out from what the prover has accepted.

mod changes;
pub mod ending;
mod engines;
pub mod future;
pub mod lifespan;
pub mod linear;
pub mod measures;
mod phase_measures;
pub mod rule_range;
mod streams;
pub mod symmetry;

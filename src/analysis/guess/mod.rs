//! Guessers: they propose a period, a set of objects or some trails, for the prover to accept or reject.

pub mod objects;
pub mod populations;
pub mod probe;
pub mod trails;

//! The only place where a verdict is proved. A guesser can cost time, but never the truth.
//!
//! Each proof takes the real pattern and a claim about it, and relies only on stepping and comparing:
//!
//! - `period`: the whole pattern is back.
//! - `objects`: it consists of groups that each repeat alone, and never come within reach of each other.
//! - `trails`: it consists of parts that drift apart in one period, and of rows that grow between them.

pub mod objects;
pub mod period;
pub mod trails;
mod web;

//! The `life` program.

fn main() {}

//! Counts the gliders that a pattern has after 10^3, 10^6 and so on up to 10^30 generations.
//!
//!     cargo run --release --example count_gliders -- simkin

use life_explorer::{BigUint, Error, FindOptions, Universe};

fn main() -> Result<(), Error> {
    let mut pattern = Universe::open(std::env::args_os().nth(1).unwrap_or("gosper".into()))?;
    let glider = Universe::open("glider")?;
    let mut options = FindOptions::default();
    (options.any_phase, options.any_orientation) = (true, true);
    let start = pattern.generation().clone();
    for exponent in (3..=30).step_by(3) {
        pattern.advance(&start + BigUint::from(10u8).pow(exponent) - pattern.generation())?;
        println!("10^{exponent}: {}", pattern.find(&glider, &options)?.count());
    }
    Ok(())
}

//! Tries every pattern of five cells in a 4 x 3 box, and prints each new record for lifespan.
//!
//!     cargo run --release --example methuselahs

use life_explorer::analysis::Analysis;
use life_explorer::{BigUint, Error, Format, Rule, Settings, Universe};

fn main() -> Result<(), Error> {
    let (rule, settings) = (Rule::default(), Settings::default());
    let mut record = BigUint::ZERO;
    for bits in (0..1u32 << 12).filter(|bits| bits.count_ones() == 5) {
        let cells = (0..12).filter(|at| bits >> at & 1 != 0).map(|at| (at % 4, at / 4));
        let pattern = Universe::from_cells(cells, &rule, &settings)?;
        if let Analysis::Settles(ending) | Analysis::Dies(ending) = pattern.analyze()?
            && ending.lifespan > record
        {
            record = ending.lifespan;
            println!("{record} generations:");
            pattern.write(std::io::stdout(), Format::Rle)?;
        }
    }
    Ok(())
}

//! The built-in patterns, the rasteriser, and the commands that draw.

mod catalog;
#[cfg(feature = "cli")]
mod colours;
#[cfg(all(feature = "cli", unix))]
mod editor;
#[cfg(feature = "cli")]
mod framing;
#[cfg(feature = "cli")]
mod images;
#[cfg(feature = "cli")]
mod plots;
#[cfg(feature = "cli")]
mod program;
mod raster;
#[cfg(feature = "cli")]
mod show;
#[cfg(all(feature = "cli", unix))]
mod terminal;
#[cfg(all(feature = "cli", unix))]
mod viewer;

use life_explorer::{BigUint, Universe};

fn built_in(key: &str, generations: impl Into<BigUint>) -> Universe {
    let mut universe: Universe = life_explorer::catalog::find(key).unwrap().rle().parse().unwrap();
    universe.advance(generations).unwrap();
    universe
}

fn power_of_ten(exponent: u32) -> BigUint {
    BigUint::from(10u8).pow(exponent)
}

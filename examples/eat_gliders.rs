//! Finds every way to put an eater in a window so that it swallows the Gosper gun's gliders.
//!
//!     cargo run --release --example eat_gliders

use life_explorer::{Contact, Error, Orientation, Placement, Universe};

const PERIOD: u32 = 30;

fn main() -> Result<(), Error> {
    let (gun, eater) = (Universe::open("gosper")?, Universe::open("eater")?);
    let mut placement = Placement::default();
    for orientation in Orientation::ALL {
        for (x, y) in (26..38).flat_map(|x| (16..20).map(move |y| (x, y))) {
            (placement.orientation, placement.at) = (orientation, Some((x.into(), y.into())));
            let mut trial = gun.try_clone()?;
            if trial.place(&eater, &placement)? != Contact::Apart {
                continue;
            }
            // Once the stream has reached the eater, the whole must repeat with the gun.
            trial.advance(10 * PERIOD)?;
            let before = trial.hash_cells()?;
            trial.advance(PERIOD)?;
            if trial.hash_cells()? == before && trial.population() > gun.population() {
                println!("eater at ({x}, {y}), {orientation}");
            }
        }
    }
    Ok(())
}

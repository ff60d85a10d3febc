//! The deepest trees, from a thread with little stack.

use life_explorer::{
    BigInt, BigUint, Combination, Engine, FindOptions, Format, Orientation, Placement, Rect,
    Settings, Universe, Viewport,
};

/// A glider that has flown 2^4088 cells from a block.
fn far_apart(rule: &str, engine: Engine) -> Universe {
    let mut settings = Settings::default();
    settings.engine = engine;
    let cells = [(0, 0), (1, 0), (0, 1), (1, 1), (11, 10), (12, 11), (10, 12), (11, 12), (12, 12)];
    let mut pattern = Universe::from_cells(cells, &rule.parse().unwrap(), &settings).unwrap();
    pattern.advance(BigUint::from(1u8) << 4090).unwrap();
    pattern
}

fn use_every_walk() {
    let (pattern, far) = (far_apart("B3/S23", Engine::Auto), BigInt::from(1) << 4088u32);
    assert_eq!(pattern.population(), 9u8.into());
    assert!(pattern.same_cells(&far_apart("B3/S23", Engine::Streams)).unwrap());
    assert_eq!(pattern.hash_cells().unwrap(), pattern.try_clone().unwrap().hash_cells().unwrap());

    let (mut edited, corner) =
        (pattern.try_clone().unwrap(), Rect::new(far.clone(), far.clone(), 20, 20).unwrap());
    assert_eq!(pattern.cropped(&corner).unwrap().population(), 5u8.into());
    edited.orient(Orientation::Rotate90).unwrap();
    edited.shift(&3.into(), &5.into()).unwrap();
    assert!(pattern.find_match(&edited).unwrap().is_some());
    edited.set_cell(-&far, 7, 1).unwrap();
    edited.import_window(&corner, &[1; 400]).unwrap();
    edited.combine(&pattern, Combination::Intersection).unwrap();
    assert_eq!(edited.population(), 5u8.into());

    let (block, boat) = (Universe::open("block").unwrap(), Universe::open("boat").unwrap());
    let options = FindOptions::default();
    assert_eq!(pattern.find(&block, &options).unwrap().iter().count(), 1);
    let mut rebuilt = pattern.try_clone().unwrap();
    rebuilt.replace(&block, &boat, &options).unwrap();
    let mut placement = Placement::default();
    placement.at = Some((far.clone(), 0.into()));
    rebuilt.place(&block, &placement).unwrap();
    assert_eq!(rebuilt.population(), 14u8.into());

    let mut file = Vec::new();
    pattern.write(&mut file, Format::Macrocell).unwrap();
    let read = Universe::read(&file[..], &Default::default()).unwrap().universe;
    assert!(pattern.estimate_size(Format::Macrocell).unwrap() > BigUint::ZERO);
    let pixels = read.rasterize(&Viewport::fit(&read.bounding_box().unwrap(), 8, 8)).unwrap();
    assert!(pixels.iter().any(|&pixel| pixel > 0.0));

    let mut marked = read;
    marked.set_rule(&pattern.rule().with_marks().unwrap()).unwrap();
    marked.advance(4u8).unwrap();
    assert_eq!(marked.state_counts().unwrap()[&1], 9u8.into());
}

#[test]
fn no_call_needs_a_large_stack() {
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(use_every_walk).unwrap().join().unwrap();
}

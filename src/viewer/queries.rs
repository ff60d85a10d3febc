//! The tasks that make something of one generation.

use super::event::Event;
use super::task::Export;
use crate::analysis::CensusOptions;
use crate::base::Error;
use crate::build::FindOptions;
use crate::format::ReadOptions;
use crate::geometry::Rect;
use crate::universe::{SaveOptions, Universe};

/// The objects of more cells are only counted.
const MOST_LISTED_CELLS: u32 = 1_000_000;

pub fn census(cells: &Universe) -> Result<Event, Error> {
    let options = CensusOptions { objects: cells.population() <= MOST_LISTED_CELLS.into() };
    Ok(Event::Counted(Box::new(cells.census(&options)?)))
}

pub fn seek(cells: &Universe, apgcode: &str) -> Result<Event, Error> {
    let reading =
        ReadOptions { rule: Some(cells.rule().with_grid(None).into()), ..ReadOptions::default() };
    let object = Universe::read(apgcode.as_bytes(), &reading)?.universe;
    let options = FindOptions { any_phase: true, any_orientation: true, ..FindOptions::default() };
    let side = object.object_box()?.longer_side();
    let first = cells.find(&object, &options)?.iter().next();
    Ok(Event::Sought(first.and_then(|it| Rect::new(it.left, it.top, side.clone(), side))))
}

pub fn export(cells: &Universe, export: &Export) -> Result<Event, Error> {
    let mut bytes = Vec::new();
    let (extension, notes) = match export {
        Export::Pattern(format) => {
            // The bytes need room to grow, and are copied on their way out.
            let options = SaveOptions {
                max_size: Some(cells.settings().memory as u64 / 4),
                ..SaveOptions::new(*format)
            };
            (format.extension(), cells.write_as(&mut bytes, &options)?)
        }
        Export::Image(format, options) => {
            (format.name(), cells.render_to(&mut bytes, *format, options).map(|_| Vec::new())?)
        }
    };
    Ok(Event::Exported { generation: cells.generation().clone(), extension, bytes, notes })
}

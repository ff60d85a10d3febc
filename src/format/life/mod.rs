//! Xlife's format and its two well-known parts, which may be mixed, as in Golly: Life 1.05 (`#P x y`,
//! then rows of `.` and `*`) and Life 1.06 (`x y` for each cell).

mod includes;
mod parts;
mod sections;

use std::io::Write;

use num_traits::ToPrimitive;

use super::Format;
use super::attributes::{Anchoring, Attributes};
use super::lines::read_lines;
use super::output::{Output, Pattern};
use super::text::Text;
use crate::base::Error;
use crate::tree::{Scatter, Tree};
use parts::Allowance;
use sections::Sections;

pub fn read(format: Format, text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let mut cells = Scatter::new(attributes.budget())?;
    let mut allowance = Allowance::new(attributes.budget().limit());
    let mut sections = Sections::new(format == Format::Xlife, Some(&mut cells), &mut allowance);
    read_lines(text, attributes, sections::resembles_cells, |line, attributes| {
        sections.read(line, attributes)
    })?;
    if !sections.has_position {
        attributes.anchoring = Anchoring::Free(None);
    }
    let has_cells = sections.has_cells;
    let parts = sections.finish(text.position())?;
    includes::expand(parts, has_cells, &mut cells, allowance, attributes)?;
    cells.finish()
}

/// Writes Life 1.06.
pub fn write(pattern: &Pattern, out: &mut Output) -> Result<(), Error> {
    writeln!(out, "#Life 1.06")?;
    if let Some(rule) = super::size::rule_to_state(pattern, Format::Life106) {
        writeln!(out, "#R {rule}")?;
    }
    let Some(bounds) = &pattern.bounds else { return Ok(()) };
    let (left, top) =
        bounds.left().to_i128().zip(bounds.top().to_i128()).ok_or_else(Error::too_far_out)?;
    pattern.tree.for_each_run(bounds, |run| {
        let (x, y) = (left + run.x as i128, top + run.y as i128);
        Ok((x..x + run.length as i128).try_for_each(|x| writeln!(out, "{x} {y}"))?)
    })
}

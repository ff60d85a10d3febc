//! Life 1.05 (`#P x y`, then rows of `.` and `*`) and Life 1.06 (`x y` for each cell), which may be
//! mixed, as in Golly.

use std::io::Write;

use num_traits::ToPrimitive;

use super::draft::{Draft, Placement, split_tag, strip_prefix_any_case};
use super::error::quoted;
use super::limits;
use super::output::{Output, Pattern};
use super::prose::read_lines;
use super::text::{Line, Text};
use crate::Error;
use crate::tree::{Scatter, Tree};

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree, Error> {
    let mut cells = Scatter::new(draft.budget)?;
    let (mut left, mut y) = (0, 0);
    draft.placement = Placement::Free(None);
    read_lines(text, draft, resembles_cells, |line, draft| {
        let content = line.text.trim();
        match content.strip_prefix('#').map(split_tag) {
            None if content.is_empty() => {}
            None if starts_with_number(content) => {
                let (x, y) = read_pair(line, content)?;
                cells.add(x, y)?;
                draft.placement = Placement::Own;
            }
            None => {
                if let Some(stray) = content.matches(|c| !".*Oo".contains(c)).next() {
                    let message = format!("unexpected {} in a row of '.' and '*'", quoted(stray));
                    return Err(line.error(stray, message));
                }
                let mut alive = (left..).zip(content.bytes()).filter(|&(_, mark)| mark != b'.');
                alive.try_for_each(|(x, _)| cells.add(x, y))?;
                y += 1;
            }
            Some(("P", "")) => (left, y) = (0, 0),
            Some(("P", corner)) => {
                (left, y) = read_pair(line, corner)?;
                draft.placement = Placement::Own;
            }
            Some(("R", name)) => draft.set_rule(name, line.position_of(name))?,
            Some(_) if strip_prefix_any_case(content, "#Life").is_some() => {}
            Some(_) => draft.add_tagged(&content[1..]),
        }
        Ok(())
    })?;
    cells.finish()
}

fn starts_with_number(line: &str) -> bool {
    line.trim_start_matches(['-', '+', '(']).starts_with(|c: char| c.is_ascii_digit())
}

fn resembles_cells(line: &str) -> bool {
    starts_with_number(line) || super::picture::resembles_row(line)
}

fn read_pair(line: &Line, text: &str) -> Result<(i128, i128), Error> {
    let coordinate = |field: &str| {
        let number = field.parse::<i128>().ok();
        number.filter(|number| number.unsigned_abs() <= limits::COORDINATE).ok_or_else(|| {
            let wanted = "a coordinate should be a whole number within the limit of 10^35";
            line.error(field, format!("{wanted}, not {}", quoted(field)))
        })
    };
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '(' | ')');
    let mut fields = text.split(is_separator).filter(|field| !field.is_empty());
    match [fields.next(), fields.next(), fields.next()] {
        [Some(x), Some(y), None] => Ok((coordinate(x)?, coordinate(y)?)),
        [.., third] => Err(line.error(third.unwrap_or(text), "a position is two numbers, x and y")),
    }
}

/// Writes Life 1.06.
pub fn write(pattern: &Pattern, out: &mut Output) -> Result<(), Error> {
    writeln!(out, "#Life 1.06")?;
    let Some(bounds) = &pattern.bounds else { return Ok(()) };
    let (left, top) =
        bounds.left().to_i128().zip(bounds.top().to_i128()).ok_or_else(Error::too_far_out)?;
    pattern.tree.for_each_run(bounds, |run| {
        let (x, y) = (left + run.x as i128, top + run.y as i128);
        Ok((x..x + run.length as i128).try_for_each(|x| writeln!(out, "{x} {y}"))?)
    })
}

//! Reading one line of a list of ships.

use super::attributes::{Anchoring, Attributes};
use super::detect::ship_list::fields;
use super::error::{quoted, refusal};
use super::runs::{Dialect, Runs};
use super::text::Text;
use crate::base::Error;
use crate::tree::{Builder, Tree};

pub fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let line = text.next_line()?.ok_or_else(|| refusal("no pattern found"))?;
    let (rule, cells) =
        fields(line.text).ok_or_else(|| line.error(line.text, "this is not a ship"))?;
    attributes.set_rule(rule, line.position_of(rule));
    let states = attributes.foresee_rule()?;
    attributes.anchoring = Anchoring::Free(None);
    let mut tree = Tree::with_states(attributes.budget(), states)?;
    let mut runs =
        Runs::new(Builder::new(&mut tree.store, &0.into(), &0.into()), Dialect::Rle, states);
    let rest = &cells[runs.feed(cells, line.position_of(cells))?..];
    match rest {
        "!" => runs.close(line.position_of(rest))?,
        "" => return Err(line.error(rest, "the ship is cut short: it has no closing '!'")),
        _ => {
            return Err(
                line.error(rest, format!("unexpected {} in the cells of the ship", quoted(rest)))
            );
        }
    }
    tree.root = runs.builder.finish()?;
    Ok(tree)
}

//! The files of Mirek's Cellebration: tags such as `#RULE 23/3`, then runs on `#L` lines.

use num_bigint::BigInt;
use num_integer::Integer;

use super::draft::{Draft, Placement, shift, split_tag};
use super::error::{Position, quoted};
use super::prose::read_lines;
use super::runs::{Dialect, Runs};
use super::text::{Line, Text};
use crate::Error;
use crate::tree::{Builder, Tree};

/// The families whose rules are written as Golly writes them.
const KNOWN_GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// The value of a tag, and where it is.
type Value = Option<(String, Position)>;

#[derive(Default)]
struct Tags {
    game: Value,
    rule: Value,
    golly: Value,
    board: Value,
    wrap: Value,
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree, Error> {
    let mut tags = Tags::default();
    while let Some(line) = text.peek_line()?.filter(|line| cells_of(line).is_none()) {
        tags.read(&line, draft)?;
        text.skip_line()?;
    }
    tags.set_rule(draft)?;

    let mut tree = Tree::empty(draft.budget)?;
    let builder = Builder::new(&mut tree.store, &BigInt::ZERO, &BigInt::ZERO);
    let mut runs = Runs::new(builder, Dialect::MCell, draft.overlay);
    let mut end = text.position();
    read_lines(
        text,
        draft,
        |line| line.starts_with("#L"),
        |line, draft| {
            let Some(cells) = cells_of(line) else { return Tags::default().read(line, draft) };
            let rest = &cells[runs.feed(cells, line.position_of(cells))?..];
            end = line.position_of(rest);
            match rest.chars().next() {
                Some(stray) => Err(end.error(format!("unexpected {}", quoted(&stray.to_string())))),
                None => Ok(()),
            }
        },
    )?;
    runs.end(end)?;
    tree.root = runs.builder.finish()?;

    if let (Some(grid), Some(cells)) = (draft.rule.grid(), tree.bounding_box()) {
        let centring =
            |first: i64, side: i64, taken: BigInt| (side + 1 - taken).div_floor(&2.into()) + first;
        let dx = centring(grid.left(), grid.width, cells.width().into());
        shift(&mut tree, dx, centring(grid.top(), grid.height, cells.height().into()))?;
    }
    draft.placement = Placement::Free(None);
    Ok(tree)
}

fn cells_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (tag, cells) = split_tag(line.text.trim().strip_prefix('#')?);
    (tag == "L").then_some(cells)
}

impl Tags {
    fn read(&mut self, line: &Line, draft: &mut Draft) -> Result<(), Error> {
        let content = line.text.trim();
        let (tag, value) = match content.strip_prefix('#') {
            Some(after_hash) => split_tag(after_hash),
            None if content.is_empty() => return Ok(()),
            None => return Err(line.error(content, "each line of an MCell file begins with '#'")),
        };
        let known = match tag.to_ascii_uppercase().as_str() {
            "GAME" => &mut self.game,
            "RULE" => &mut self.rule,
            "GOLLY" => &mut self.golly,
            "BOARD" => &mut self.board,
            "WRAP" => &mut self.wrap,
            other => {
                if other == "D" {
                    draft.add_comment(value);
                }
                return Ok(());
            }
        };
        known.get_or_insert_with(|| (value.trim().to_owned(), line.position_of(value)));
        Ok(())
    }

    fn set_rule(&self, draft: &mut Draft) -> Result<(), Error> {
        let is_foreign = |(game, _): &&(String, Position)| {
            self.golly.is_none()
                && !KNOWN_GAMES.iter().any(|known| known.eq_ignore_ascii_case(game))
        };
        if let Some((game, at)) = self.game.as_ref().filter(is_foreign) {
            if draft.replacement().is_none() {
                let game = quoted(game);
                return Err(at.error(format!("rules of MCell's {game} family are not supported")));
            }
        } else if let Some((name, at)) = self.golly.as_ref().or(self.rule.as_ref()) {
            draft.set_rule(name, *at)?;
        }
        if let Some((size, at)) = &self.board {
            let wraps = self.wrap.as_ref().is_some_and(|(wrap, _)| wrap != "0");
            let grid =
                format!("{}{}", if wraps { 'T' } else { 'P' }, size.replace(['x', 'X'], ","));
            let (on_grid, _) =
                crate::Rule::parse_in_file(&format!("B3/S23:{grid}")).map_err(|_| {
                    at.error(format!("a board's size should be like 40x30, not {}", quoted(size)))
                })?;
            draft.rule = draft.rule.with_grid(on_grid.grid());
        }
        Ok(())
    }
}

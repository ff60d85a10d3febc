//! The files of Mirek's Cellebration: tags such as `#RULE 23/3`, then runs on `#L` lines.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_integer::Integer;

use super::attributes::{Anchoring, Attributes, shift};
use super::directive::{split_tag, strip_prefix_any_case};
use super::error::{Position, quoted};
use super::lines::read_lines;
use super::note::Remark;
use super::runs::{Dialect, Runs};
use super::text::{Line, Text};
use crate::base::Error;
use crate::rule::Rule;
use crate::tree::{Builder, Tree};

/// The families whose rules are written as Golly writes them.
const KNOWN_GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// Tags that only concern the display.
const COSMETIC: [&str; 5] = ["MCELL", "SPEED", "CCOLORS", "COLORING", "PALETTE"];

/// How the two rules of the "Rules table" family that have other names begin.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The value of a tag, and where it is.
type Value = Option<(String, Position)>;

#[derive(Default)]
struct HeaderTags {
    game: Value,
    rule: Value,
    golly: Value,
    board: Value,
    wrap: Value,
}

pub fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let mut tags = HeaderTags::default();
    while let Some(line) = text.peek_line()?.filter(|line| cells_of(line).is_none()) {
        tags.read(&line, attributes)?;
        text.skip_line()?;
    }
    let dialect = tags.set_rule(attributes)?;
    let states = attributes.settle_rule()?;

    let mut tree = Tree::with_states(attributes.budget(), states)?;
    let builder = Builder::new(&mut tree.store, &BigInt::ZERO, &BigInt::ZERO);
    let mut runs = Runs::new(builder, dialect, states);
    let mut end = text.position();
    let is_cells = |line: &str| line.starts_with("#L");
    read_lines(text, attributes, is_cells, |line, attributes| {
        let Some(cells) = cells_of(line) else {
            if strip_prefix_any_case(line.text.trim(), "#MCell").is_some() {
                return Ok(ControlFlow::Break(()));
            }
            return tags.read(line, attributes).map(ControlFlow::Continue);
        };
        let rest = &cells[runs.feed(cells, line.position_of(cells))?..];
        end = line.position_of(rest);
        match rest.chars().next() {
            Some(stray) => Err(end.error(format!("unexpected {}", quoted(&stray.to_string())))),
            None => Ok(ControlFlow::Continue(())),
        }
    })?;
    runs.end(end)?;
    tree.root = runs.builder.finish()?;

    // Tags may also follow the cells, but these have been read by then.
    if tags.set_rule(attributes)? != dialect || attributes.settle_rule()? > states {
        return Err(end.error("a rule with more than two states has to come before the cells"));
    }
    if let (Some(grid), Some(cells)) = (attributes.rule.grid(), tree.bounding_box()) {
        let centring =
            |first: i64, side: i64, taken: BigInt| (side + 1 - taken).div_floor(&2.into()) + first;
        let dx = centring(grid.left(), grid.width, cells.width().into());
        shift(&mut tree, dx, centring(grid.top(), grid.height, cells.height().into()))?;
    }
    attributes.anchoring = Anchoring::Free(None);
    Ok(tree)
}

fn cells_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let rest = line.text.trim().strip_prefix("#L")?;
    let is_cells = |c: char| matches!(c, '0'..='9' | '.' | '$' | 'A'..='X' | 'a'..='j');
    rest.split(char::is_whitespace).next()?.chars().all(is_cells).then_some(rest)
}

/// A rule of "Vote for Life" lists the counts of the whole 3 x 3 block that give a live cell.
fn from_votes(votes: &str) -> Option<String> {
    let counts: Vec<u32> = votes.chars().map(|c| c.to_digit(10)).collect::<Option<_>>()?;
    let with_centre = |centre: u32| -> String {
        (0..=8).filter(|n| counts.contains(&(n + centre))).map(|n| n.to_string()).collect()
    };
    Some(format!("B{}/S{}", with_centre(0), with_centre(1)))
}

impl HeaderTags {
    fn read(&mut self, line: &Line, attributes: &mut Attributes) -> Result<(), Error> {
        let content = line.text.trim();
        let Some(after_hash) = content.strip_prefix('#') else {
            let fault = || line.error(content, "each line of an MCell file begins with '#'");
            return if content.is_empty() { Ok(()) } else { Err(fault()) };
        };
        let Self { game, rule, golly, board, wrap } = self;
        let known =
            [("GAME", game), ("RULE", rule), ("GOLLY", golly), ("BOARD", board), ("WRAP", wrap)];
        for (tag, known) in known {
            if let Some(value) = strip_prefix_any_case(after_hash, tag).map(str::trim) {
                known.get_or_insert_with(|| (value.to_owned(), line.position_of(value)));
                return Ok(());
            }
        }
        let tag = split_tag(after_hash).0;
        if tag.len() <= 1 {
            attributes.add_tagged(after_hash);
        } else if !COSMETIC.iter().any(|it| strip_prefix_any_case(tag, it).is_some()) {
            attributes.note_once(Remark::NotUnderstood { what: quoted(content) });
        }
        Ok(())
    }

    /// Returns how the rule numbers its states.
    fn set_rule(&self, attributes: &mut Attributes) -> Result<Dialect, Error> {
        let game = self.game.as_ref().map_or("Life", |(game, _)| game);
        let is_game = |name: &str| game.eq_ignore_ascii_case(name);
        let (rule, at) = self.rule.clone().unwrap_or(("23/3".to_owned(), Position::START));
        let history = rule.strip_prefix(HISTORY_TABLE);
        // The first of the two tags wins, as in Golly, but `#RULE` is of no use in another game.
        let is_run = history.is_some()
            || rule.starts_with(LIFE_TABLE)
            || is_game("Vote for Life")
            || KNOWN_GAMES.into_iter().any(is_game);
        let is_outranked = |golly: &Position| is_run && self.rule.is_some() && at.line < golly.line;
        if let Some((name, at)) = self.golly.as_ref().filter(|(_, at)| !is_outranked(at)) {
            attributes.set_rule(name, *at);
        } else if history.is_some() {
            attributes.set_rule("LifeHistory", at);
        } else if rule.starts_with(LIFE_TABLE) {
            attributes.set_rule("B3/S23", at);
        } else if is_game("Vote for Life") {
            let name =
                from_votes(&rule).ok_or_else(|| at.error("a Vote rule is a row of digits"))?;
            attributes.set_rule(&name, at);
        } else if KNOWN_GAMES.into_iter().any(is_game) {
            if self.rule.is_some() {
                attributes.set_rule(&rule, at);
            }
        } else if let Some((_, at)) = self.game.as_ref().filter(|_| !attributes.is_rule_replaced())
        {
            let game = quoted(game);
            return Err(at.error(format!("rules of MCell's {game} family are not supported")));
        }
        if let Some((size, at)) = &self.board {
            let kind =
                if self.wrap.as_ref().is_some_and(|(wrap, _)| wrap != "0") { 'T' } else { 'P' };
            let on_grid = format!("B3/S23:{kind}{}", size.replace(['x', 'X'], ","));
            let on_grid: Rule = on_grid.parse().map_err(|_| {
                at.error(format!("a board's size should be like 40x30, not {}", quoted(size)))
            })?;
            attributes.grid = on_grid.grid();
        }
        let is_renumbered = history.is_some_and(|rest| rest.starts_with(','));
        Ok(if is_renumbered { Dialect::MCellHistory } else { Dialect::MCell })
    }
}

//! What a reader learns about a pattern beside its cells, and the parts that formats share:
//! rules, states, numbers, comments, and placing the cells on a grid.

use num_bigint::{BigInt, BigUint};

use super::error::{Position, quoted};
use super::note::Remark;
use super::text::Line;
use super::{Note, limits};
use crate::rule::Overlay;
use crate::tree::Tree;
use crate::{Error, Metadata, Rect, Rule};

pub struct Draft<'a> {
    pub budget: usize,
    /// The caller's rule, which replaces the file's.
    replacement: Option<&'a Rule>,
    /// The file's rule until the cells are [placed](Self::place).
    pub rule: Rule,
    has_rule: bool,
    pub(super) overlay: Overlay,
    pub generation: BigUint,
    pub metadata: Metadata,
    pub notes: Vec<Note>,
    pub(super) placement: Placement,
    comment_bytes: usize,
}

pub(super) enum Placement {
    /// The file gives a position.
    Own,
    /// It gives none, but may give the rectangle that the cells were drawn in.
    Free(Option<Rect>),
}

impl<'a> Draft<'a> {
    pub(super) fn new(replacement: Option<&'a Rule>, budget: usize) -> Self {
        Self {
            budget,
            replacement,
            rule: Rule::default(),
            has_rule: false,
            overlay: Overlay::None,
            generation: BigUint::ZERO,
            metadata: Metadata::default(),
            notes: Vec::new(),
            placement: Placement::Own,
            comment_bytes: 0,
        }
    }

    pub(super) fn note(&mut self, remark: Remark) {
        self.notes.push(Note(remark));
    }

    pub(super) fn replacement(&self) -> Option<&'a Rule> {
        self.replacement
    }

    /// A rule that is going to be replaced need not be one that we know.
    pub(super) fn set_rule(&mut self, name: &str, at: Position) -> Result<(), Error> {
        self.has_rule = true;
        match Rule::parse_in_file(name) {
            Ok(parsed) => (self.rule, self.overlay) = parsed,
            Err(error) if self.replacement.is_none() => {
                return Err(at.error(error.to_string().replace(char::is_control, "\u{fffd}")));
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// Points out a line such as `Rule: B36/S23`, in `preamble` or a comment, that has no effect.
    pub(super) fn note_rule_in_text(&mut self, preamble: &str) {
        if self.has_rule || self.replacement.is_some() {
            return;
        }
        let mut lines = preamble.lines().chain(self.metadata.comments.iter().map(String::as_str));
        let mentioned = lines.find_map(|line| {
            let (before, after) = line.split_at(line.to_ascii_lowercase().find("rule")?);
            let after = &after["rule".len()..];
            let is_field = after.trim_start_matches([' ', '"']).starts_with([':', '=']);
            if !is_field && !before.trim().is_empty() {
                return None;
            }
            let name =
                after.trim_start_matches([' ', ':', '=', ',', ';', '"']).split(' ').next()?;
            let name = name.trim_end_matches([',', ';', '.', '"']);
            name.parse::<Rule>().ok().filter(|_| name.contains('/'))
        });
        if let Some(rule) = mentioned.filter(|rule| *rule != Rule::default() && *rule != self.rule)
        {
            self.note(Remark::RuleInText { rule: rule.to_string() });
        }
    }

    pub(super) fn set_generation(&mut self, line: &Line, digits: &str) -> Result<(), Error> {
        self.generation = (integer(line, digits, "generation")?.to_biguint())
            .ok_or_else(|| line.error(digits, "a generation cannot be negative"))?;
        Ok(())
    }

    /// Keeps the text of a `#N`, `#O`, `#C` or `#D` line. Any other tag is part of a comment.
    pub(super) fn add_tagged(&mut self, after_hash: &str) {
        match split_tag(after_hash) {
            ("N", name) => self.add_name(name),
            ("O", author) => self.add_author(author),
            ("C" | "c" | "D" | "", comment) => self.add_comment(comment),
            _ => self.add_comment(after_hash),
        }
    }

    pub(super) fn add_name(&mut self, name: &str) {
        match self.metadata.name {
            _ if name.trim().is_empty() => {}
            None => self.metadata.name = Some(name.trim().to_owned()),
            Some(_) => self.add_comment(name),
        }
    }

    pub(super) fn add_author(&mut self, author: &str) {
        match self.metadata.author {
            _ if author.trim().is_empty() => {}
            None => self.metadata.author = Some(author.trim().to_owned()),
            Some(_) => self.add_comment(author),
        }
    }

    pub(super) fn add_comment(&mut self, comment: &str) {
        if self.comment_bytes > limits::COMMENTS {
            return;
        }
        let comment = comment.trim_end();
        self.comment_bytes += limits::comment_cost(comment);
        if self.comment_bytes > limits::COMMENTS {
            self.note(Remark::CommentsDropped);
        } else {
            self.metadata.comments.push(comment.to_owned());
        }
    }

    /// Puts the caller's rule in force. On its grid, cells with no position of their own are
    /// centred, unless the file has put them on a grid of that very size.
    pub(super) fn place(&mut self, tree: &mut Tree) -> Result<(), Error> {
        let Some(rule) = self.replacement else { return Ok(()) };
        let own_size = std::mem::replace(&mut self.rule, rule.clone()).grid_size();
        let (Placement::Free(frame), Some((width, height))) = (&self.placement, rule.grid_size())
        else {
            return Ok(());
        };
        let Some(cells) = tree.bounding_box().filter(|_| own_size != rule.grid_size()) else {
            return Ok(());
        };
        let fits = |side: BigUint, grid_side: u64| grid_side == 0 || side <= grid_side.into();
        let frame = frame.as_ref().filter(|frame| {
            let holds_cells = frame.right() >= cells.right() && frame.bottom() >= cells.bottom();
            holds_cells && fits(frame.width(), width) && fits(frame.height(), height)
        });
        let frame = frame.unwrap_or(&cells);
        let centring = |side: BigUint, edge: &BigInt| -BigInt::from(side / 2u8) - edge;
        shift(tree, centring(frame.width(), frame.left()), centring(frame.height(), frame.top()))
    }
}

pub(super) fn shift(tree: &mut Tree, dx: BigInt, dy: BigInt) -> Result<(), Error> {
    if dx != BigInt::ZERO || dy != BigInt::ZERO {
        tree.rebuild(|store, root| store.shifted(root, &dx, &dy))?;
        tree.shrink();
    }
    Ok(())
}

/// The word after a `#`, and the text after the one space that follows it.
pub(super) fn split_tag(after_hash: &str) -> (&str, &str) {
    after_hash
        .split_once(char::is_whitespace)
        .unwrap_or((after_hash, &after_hash[after_hash.len()..]))
}

pub(super) fn strip_prefix_any_case<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A whole number of any size. `digits` is a slice of `line`; commas in it are ignored.
pub(super) fn integer(line: &Line, digits: &str, meaning: &str) -> Result<BigInt, Error> {
    let plain = digits.trim().replace(',', "").replace(['−', '–'], "-");
    if plain.trim_start_matches('-').len() > limits::DIGITS {
        let limit = limits::DIGITS;
        return Err(
            line.error(digits, format!("the {meaning} is past the limit of {limit} digits"))
        );
    }
    plain.parse().map_err(|_| {
        line.error(
            digits,
            format!("the {meaning} should be a whole number, not {}", quoted(digits)),
        )
    })
}

/// Whether a state counts as alive, or else why it is refused.
pub(super) fn is_alive(state: u32, overlay: Overlay) -> Result<bool, String> {
    const WALL: u32 = 6;
    let (states, family) = match overlay {
        Overlay::None => (2, "a two-state"),
        Overlay::History => (7, "a History"),
        Overlay::Super => (26, "a Super"),
    };
    if state >= states {
        Err(format!("a cell has state {state}, which {family} rule does not have"))
    } else if state == WALL {
        Err(format!("state 6 of {family} rule is a wall, which no two-state rule can stand for"))
    } else {
        Ok(state % 2 == 1)
    }
}

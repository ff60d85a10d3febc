//! What a reader learns about a pattern beside its cells, and the parts that formats share:
//! rules, comments, and placing the cells on a grid.

use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::directive::{
    integer, looks_like_directive, rule_after_tag, split_tag, stated_rule, without_nickname,
};
use super::error::{Position, quoted, refusal};
use super::note::Remark;
use super::rules::{InForce, Rules};
use super::text::Line;
use super::{Format, Metadata, Note, limits};
use crate::base::{Budget, Error};
use crate::geometry::Rect;
use crate::rule::{Grid, Rule};
use crate::tree::Tree;

/// A pattern that has been read.
pub struct Found {
    pub tree: Tree,
    pub format: Format,
    pub rule: Rule,
    /// Whether the rule has marks that were not asked for, and that the cells do not need.
    pub has_optional_marks: bool,
    /// Whether the file itself names a rule with more states or a greater range.
    pub(super) has_named_more_states: bool,
    pub generation: BigUint,
    pub metadata: Metadata,
    pub notes: Vec<Note>,
    /// By rising delay.
    pub late_cells: Vec<LateCell>,
    /// The name that it has in a zip archive.
    pub entry: Option<String>,
}

/// A cell that comes alive after the pattern has run for `delay` generations.
pub struct LateCell {
    pub delay: u64,
    pub x: i64,
    pub y: i64,
}

pub(super) struct Attributes<'a> {
    rules: &'a mut Rules,
    rule_name: Option<(String, Position)>,
    /// The first rule that a comment or prose states, which counts if no directive names one.
    stated_rule: Option<String>,
    /// The names of the rule files that follow the pattern.
    rule_files: Vec<String>,
    /// A grid that the file gives apart from its rule.
    pub grid: Option<Grid>,
    /// The edges of a board, which hold under any rule that names no grid.
    pub board: Option<Grid>,
    /// The file's rule, once it is [settled](Self::settle_rule).
    pub rule: Rule,
    /// The most states that the cells were allowed.
    states: usize,
    generation: BigUint,
    pub metadata: Metadata,
    pub notes: Vec<Note>,
    pub anchoring: Anchoring,
    pub late_cells: Vec<LateCell>,
    comment_bytes: usize,
}

pub(super) enum Anchoring {
    /// The file gives a position.
    Own,
    /// It gives none, but may give the rectangle that the cells were drawn in.
    Free(Option<Rect>),
    /// The same, where the reader has not put the cells on the grid of the file's own rule.
    Drawn(Option<Rect>),
}

impl<'a> Attributes<'a> {
    pub(super) fn new(rules: &'a mut Rules) -> Self {
        Self {
            rules,
            rule_name: None,
            stated_rule: None,
            board: None,
            rule_files: Vec::new(),
            grid: None,
            rule: Rule::default(),
            states: 2,
            generation: BigUint::ZERO,
            metadata: Metadata::default(),
            notes: Vec::new(),
            anchoring: Anchoring::Own,
            late_cells: Vec::new(),
            comment_bytes: 0,
        }
    }

    pub(super) fn note(&mut self, remark: Remark) {
        self.notes.push(Note(remark));
    }

    /// For what a file can give cause for on every line.
    pub(super) fn note_once(&mut self, remark: Remark) {
        let kind = std::mem::discriminant(&remark);
        if !self.notes.iter().any(|note| std::mem::discriminant(&note.0) == kind) {
            self.note(remark);
        }
    }

    pub(super) fn budget(&self) -> Budget {
        self.rules.options.settings.budget()
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.rules.options.folder.as_deref()
    }

    pub(super) fn is_rule_replaced(&self) -> bool {
        self.rules.is_replaced()
    }

    /// Gives a rule that counts only if it is the first of its kind, and no directive names one.
    pub(super) fn offer_rule(&mut self, name: &str) {
        self.stated_rule.get_or_insert_with(|| name.to_owned());
    }

    fn named_rule(&self) -> Option<&str> {
        self.rule_name.as_ref().map(|(name, _)| name.as_str()).or(self.stated_rule.as_deref())
    }

    /// The last name counts, as in Golly.
    pub(super) fn set_rule(&mut self, name: &str, at: Position) {
        let new = without_nickname(name.trim());
        if let Some((old, _)) = self.rule_name.replace((new.to_owned(), at))
            && old != new
            && !old.parse::<Rule>().is_ok_and(|old| new.parse() == Ok(old))
        {
            self.note_once(Remark::RuleOverridden { old: quoted(&old), new: quoted(new) });
        }
    }

    /// `text` begins with `@RULE` and a name.
    pub(super) fn add_rule_file(&mut self, text: String) {
        let heading = text.lines().next().unwrap_or_default();
        if self.rule_files.len() < limits::RULE_FILE_COUNT {
            self.rule_files.push(heading.trim_start_matches("@RULE").trim().to_owned());
        }
        self.rules.add_file(text);
    }

    /// Looks up the rule that has been named, and returns how many states the cells may have. A rule
    /// that is going to be replaced need not be one that we know.
    pub(super) fn settle_rule(&mut self) -> Result<usize, Error> {
        if let Some(name) = self.named_rule().map(str::to_owned) {
            match self.rules.find(&name) {
                Ok(rule) => self.rule = rule,
                Err(_) if self.rules.is_replaced() => {}
                Err(error) => {
                    return Err(match &self.rule_name {
                        Some((_, at)) => at.error(error.to_string()),
                        None => refusal(error.to_string()),
                    });
                }
            }
        }
        if self.grid.is_some() {
            self.rule = self.rule.with_grid(self.grid);
        }
        let states =
            self.rules.replacement()?.map_or(2, |rule| rule.states()).max(self.rule.states());
        self.states = self.states.max(states);
        Ok(states)
    }

    /// Settles the rule, and gives the one that the cells will have.
    pub(super) fn rule_in_force(&mut self) -> Result<Rule, Error> {
        self.settle_rule()?;
        Ok(self.rules.replacement()?.unwrap_or_else(|| self.rule.clone()))
    }

    /// Like [`Self::settle_rule`], where a rule file may follow the cells. Of such a rule only the grid
    /// is known yet, and the cells may have any state.
    pub(super) fn foresee_rule(&mut self) -> Result<usize, Error> {
        let own = self.named_rule();
        let mut names = own.into_iter().chain(self.rules.replacement_name());
        if !names.any(|name| self.rules.may_be_embedded(name)) {
            return self.settle_rule();
        }
        if let Some((_, grid)) = own.and_then(|name| name.split_once(':')) {
            self.rule = format!("B3/S23:{grid}").parse().unwrap_or_default();
        }
        self.states = 256;
        Ok(self.states)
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
            _ => {
                let tagged = rule_after_tag(after_hash).filter(|name| name.contains('/'));
                if let Some(name) = stated_rule(after_hash).or(tagged) {
                    return self.offer_rule(name);
                }
                self.note_if_directive(after_hash);
                self.add_comment(after_hash);
            }
        }
    }

    /// Points out a `#` line that is not understood, if it may be meant to change the pattern.
    pub(super) fn note_if_directive(&mut self, after_hash: &str) {
        if looks_like_directive(after_hash) {
            self.note_once(Remark::NotUnderstood { what: quoted(&format!("#{after_hash}")) });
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
        if let Some(name) = stated_rule(comment) {
            self.offer_rule(name);
        }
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

    /// Puts the rule in force, which is the caller's if there is one.
    pub(super) fn finish(mut self, mut tree: Tree, format: Format) -> Result<Found, Error> {
        self.settle_rule()?;
        let InForce { rule, has_optional_marks, remark } =
            self.rules.put_in_force(&self.rule, self.board, &mut tree, self.states)?;
        self.notes.extend(remark.map(Note));
        self.place(&mut tree, &rule)?;
        let own = self.rule.with_grid(None).to_string();
        let is_used = |name: &String| *name == own || name.ends_with("-shared");
        if let Some(name) = self.rule_files.iter().find(|name| !is_used(name))
            && !self.is_rule_replaced()
        {
            self.note(Remark::RuleFileUnused { name: quoted(name) });
        }
        self.late_cells.sort_by_key(|cell| cell.delay);
        if let Some(last) = self.late_cells.last() {
            self.note(Remark::Delayed { generations: last.delay });
        }
        Ok(Found {
            tree,
            format,
            rule,
            has_optional_marks,
            has_named_more_states: !self.rule.is_two_state_3x3(),
            generation: self.generation,
            metadata: self.metadata,
            notes: self.notes,
            late_cells: self.late_cells,
            entry: None,
        })
    }

    /// On the grid of `rule`, cells with no position of their own are centred, unless the file has
    /// put them on a grid of that very size.
    fn place(&self, tree: &mut Tree, rule: &Rule) -> Result<(), Error> {
        let frame = match &self.anchoring {
            Anchoring::Free(frame) if self.rule.grid_size() != rule.grid_size() => frame,
            Anchoring::Drawn(frame) => frame,
            _ => return Ok(()),
        };
        let (Some((width, height)), Some(cells)) = (rule.grid_size(), tree.bounding_box()) else {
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

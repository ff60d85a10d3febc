//! The edits. Each is made on a copy of the generation that is shown, from which the timeline then
//! begins afresh.

use std::mem;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::clip::{Clip, no_cells};
use super::editor::Tool;
use super::event::Event;
use super::model::Viewer;
use super::snapshot::Version;
use crate::base::Error;
use crate::base::text::abridged;
use crate::format::{Format, Metadata, ReadOptions};
use crate::geometry::{Orientation, Point, Rect};
use crate::picture::Part;
use crate::rule::{Rule, RuleFinder};
use crate::source::Source;
use crate::tree::Combination;
use crate::universe::Universe;

const MOST_RANDOM_CELLS: usize = 1 << 24;

/// What [`Viewer::copy`] has put on the editor's clipboard.
#[derive(Debug)]
#[non_exhaustive]
pub struct Copied {
    /// The number of live cells.
    pub population: BigUint,
    /// For the system's clipboard, unless it would be too long.
    pub rle: Option<Vec<u8>>,
}

impl Viewer {
    /// Changes a copy of what is shown, so that a failure changes nothing.
    fn edit(
        &mut self,
        change: impl FnOnce(&mut Universe) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut cells = self.timeline.shown().copy()?;
        change(&mut cells)?;
        let shown = self.timeline.shown();
        if *cells.rule() == shown.rule && shown.read(|old| old.same_cells(&cells))? {
            return Ok(());
        }
        self.replace_with(cells);
        Ok(())
    }

    /// Changes to another pattern, which counts as saved, and fits it. That too can be undone.
    pub fn open(&mut self, mut pattern: Universe) -> Result<(), Error> {
        pattern.set_settings(&self.reading.settings)?;
        self.replace_with(pattern);
        self.versions.mark_saved(&self.timeline.version());
        self.editor.end();
        self.camera.fit(Part::All);
        Ok(())
    }

    fn replace_with(&mut self, cells: Universe) {
        let memory = cells.settings().memory;
        let edited = Version::new(cells);
        // As much again is left for the generations that follow.
        let room = (memory / 2).saturating_sub(edited.bytes());
        if !self.versions.push(self.timeline.version(), room) {
            self.events.push_back(Event::CannotUndo);
        }
        self.change_to(edited);
    }

    fn change_to(&mut self, version: Version) {
        self.revision += 1;
        self.editor.state = self.editor.state.min((version.shown.rule.states() - 1) as u8);
        self.timeline.restart(version, self.versions.bytes());
    }

    /// Goes back to the version before the last edit. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.versions.undo(self.timeline.version()).map(|it| self.change_to(it)).is_some()
    }

    /// Takes back the last undo. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        self.versions.redo(self.timeline.version()).map(|it| self.change_to(it)).is_some()
    }

    /// Gives cells the pen's state, or erases them if the first already has it.
    pub fn draw(&mut self, mut stroke: Vec<Point>) -> Result<(), Error> {
        let (pen, rule) = (self.editor.state, self.timeline.shown().rule.clone());
        stroke.retain(|cell| {
            let cell = Rect::of_cell(cell);
            Rect::of_grid(&rule, &cell).is_none_or(|grid| grid.contains(&cell))
        });
        let outside = || Error::OutsideGrid("That is outside the grid".to_owned());
        let [x, y] = stroke.first().ok_or_else(outside)?.clone();
        self.edit(|cells| {
            let state = if cells.cell(x, y)? == pen { 0 } else { pen };
            stroke.into_iter().try_for_each(|[x, y]| cells.set_cell(x, y, state))
        })
    }

    /// Chooses the state that the pen draws.
    pub fn choose_state(&mut self, state: u32) -> Result<(), Error> {
        let last = self.timeline.shown().rule.states() - 1;
        if state as usize > last {
            return Err(Error::Invalid(format!("The states of this rule are 0 to {last}")));
        }
        self.editor.state = state as u8;
        Ok(())
    }

    /// Changes to the rule of this name.
    pub fn change_rule(&mut self, text: &str) -> Result<(), Error> {
        let (mut finder, name) = (RuleFinder::default(), text.to_lowercase());
        finder.folders.clone_from(&self.reading.rule_dirs);
        // Whoever asks for such a rule here means to draw its marks.
        finder.marks = name.contains("history") || name.contains("super");
        let rule = finder.resolve(text)?;
        self.edit(|cells| cells.set_rule(&rule))
    }

    /// The selection or, without one, the box of the whole pattern.
    fn chosen_area(&self) -> Result<Rect, Error> {
        let area = self.editor.selection.as_ref().or(self.timeline.shown().bounds.as_ref());
        area.cloned().ok_or_else(no_cells)
    }

    /// Erases the selection or, without one, what is at the cursor.
    pub fn erase(&mut self) -> Result<(), Error> {
        let area = self.editor.selection.take();
        let area = area.unwrap_or_else(|| self.editor.cells_at_cursor(&self.camera));
        self.editor.tool = Tool::Pen;
        self.edit(|cells| cells.combine(&cells.cropped(&area)?, Combination::Difference))
    }

    /// Copies the selection or the whole pattern, and gives it as RLE of up to so many bytes.
    pub fn copy(&mut self, longest_rle: u64) -> Result<Copied, Error> {
        let area = self.chosen_area()?;
        let mut cells = self.timeline.shown().read(|cells| cells.cropped(&area))?;
        *cells.metadata_mut() = Metadata::default();
        let mut copied = Copied { population: cells.population(), rle: None };
        if cells.estimate_size(Format::Rle).is_ok_and(|size| size <= longest_rle.into()) {
            cells.write(copied.rle.insert(Vec::new()), Format::Rle)?;
        }
        self.editor.clipboard = Some(Clip::new(cells)?);
        self.editor.tool = Tool::Pen;
        Ok(copied)
    }

    /// Turns what is being pasted, or else the selection or the whole pattern about its middle.
    pub fn turn(&mut self, orientation: Orientation) -> Result<(), Error> {
        if let Tool::Paste(clip) = &mut self.editor.tool {
            return clip.turn(orientation);
        }
        let area = self.chosen_area()?;
        let mut clip = Clip::new(self.timeline.shown().read(|cells| cells.cropped(&area))?)?;
        let turned = turned_in_place(&area, orientation);
        let shift = clip.bounds.shift_with(&area, orientation, &turned);
        clip.turn(orientation)?;
        self.edit(|cells| {
            cells.combine(&cells.cropped(&area)?, Combination::Difference)?;
            clip.add_to(cells, &shift)
        })?;
        self.editor.selection = self.editor.selection.take().and(Some(turned));
        self.editor.tool = Tool::Pen;
        Ok(())
    }

    /// Moves the selection right and down, with its cells.
    pub fn move_selection(&mut self, [dx, dy]: &Point) -> Result<(), Error> {
        let area = self.chosen_area()?;
        self.edit(|cells| {
            let mut lifted = cells.cropped(&area)?;
            cells.combine(&lifted, Combination::Difference)?;
            lifted.shift(dx, dy)?;
            cells.combine(&lifted, Combination::Union)
        })?;
        self.editor.selection = Some(area.translated(dx, dy));
        Ok(())
    }

    /// Gives this share of the selection's cells the pen's state, and erases the others.
    pub fn fill(&mut self, percent: u32) -> Result<(), Error> {
        let area = self.chosen_area()?;
        let count = (area.width() * area.height()).to_usize().filter(|&it| it <= MOST_RANDOM_CELLS);
        let too_many = || format!("At most {} cells are filled", abridged(MOST_RANDOM_CELLS));
        let count = count.ok_or_else(|| Error::Limit(too_many()))?;
        let pen = self.editor.state;
        let random = |_| if fastrand::u32(..100) < percent { pen } else { 0 };
        self.editor.tool = Tool::Pen;
        self.edit(|cells| cells.import_window(&area, &Vec::from_iter((0..count).map(random))))
    }

    /// Picks up what was last copied. Returns whether anything was.
    pub fn paste(&mut self) -> Result<bool, Error> {
        let clip = self.editor.clipboard.as_ref().map(Clip::try_clone).transpose()?;
        Ok(clip.map(|clip| self.pick_up(clip)).is_some())
    }

    /// Picks up the pattern that these bytes hold, in any format.
    pub fn paste_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.paste_pattern(Universe::read(bytes, &self.reading())?.universe)
    }

    /// Reads a pattern, however long that takes, and picks it up.
    pub fn insert(&mut self, source: &Source) -> Result<(), Error> {
        self.paste_pattern(source.read(&self.reading())?.universe)
    }

    /// Picks up a pattern that has been read.
    pub fn paste_pattern(&mut self, pattern: Universe) -> Result<(), Error> {
        Clip::new(pattern).map(|clip| self.pick_up(clip))
    }

    /// How to read what is to be pasted.
    pub fn reading(&self) -> ReadOptions {
        let mut reading = self.reading.clone();
        reading.marks = self.timeline.shown().rule.has_marks();
        reading
    }

    fn pick_up(&mut self, clip: Clip) {
        self.editor.begin(&mut self.camera);
        (self.editor.tool, self.editor.selection) = (Tool::Paste(Box::new(clip)), None);
    }

    /// Puts down what is being pasted. An empty plane in Life takes its rule too.
    pub fn put_down(&mut self) -> Result<(), Error> {
        let Tool::Paste(clip) = mem::replace(&mut self.editor.tool, Tool::Pen) else {
            return Ok(());
        };
        let (shown, shift) = (self.timeline.shown(), clip.shift_to(&self.editor.cursor));
        let takes_rule = shown.population == BigUint::ZERO && shown.rule == Rule::default();
        let without_grid = |rule: &Rule| rule.to_string().split(':').next().map(str::to_owned);
        let is_foreign = without_grid(&clip.rule) != without_grid(&shown.rule);
        let placed = self.edit(|cells| {
            if takes_rule {
                cells.set_rule(&clip.rule)?;
            }
            clip.add_to(cells, &shift)
        });
        if placed.is_err() {
            self.editor.tool = Tool::Paste(clip);
        } else if is_foreign {
            let event = if takes_rule { Event::RuleTaken } else { Event::RuleIgnored };
            self.events.push_front(event(clip.rule));
        }
        placed
    }
}

/// Where an area lies after a turn about its middle.
fn turned_in_place(area: &Rect, orientation: Orientation) -> Rect {
    let turned = area.turned(orientation);
    // Rounded toward zero, so that two turns bring the area back.
    let excess: BigInt = (BigInt::from(area.width()) - BigInt::from(turned.width())) / 2;
    turned.translated(
        &(area.left() + &excess - turned.left()),
        &(area.top() - &excess - turned.top()),
    )
}

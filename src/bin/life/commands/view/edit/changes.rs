//! The edits themselves.

use std::mem;

use anyhow::{Context, bail, ensure};
use life_explorer::{
    BigInt, BigUint, Combination, Error, Format, Metadata, Orientation, ReadOptions, Rect, Rule,
    RuleFinder, Source, Universe,
};
use num_traits::ToPrimitive;

use super::super::camera::{Point, single_cell};
use super::super::explorer::Explorer;
use super::super::history::Version;
use super::super::terminal;
use super::Tool;
use super::clip::Clip;
use crate::output::file;
use crate::text::{abridged, byte_size};

const MOST_RANDOM_CELLS: usize = 1 << 24;
/// Terminals drop or cut what is much longer.
const LONGEST_COPIED_TEXT: u64 = 1 << 20;

impl Explorer {
    /// Changes a copy of what is shown, so that a failure changes nothing.
    fn edit(
        &mut self,
        change: impl FnOnce(&mut Universe) -> Result<(), Error>,
    ) -> anyhow::Result<()> {
        let mut cells = self.timeline.shown.copy()?;
        change(&mut cells)?;
        let shown = &self.timeline.shown;
        if *cells.rule() == shown.rule && shown.read(|old| old.same_cells(&cells))? {
            return Ok(());
        }
        let memory = cells.settings().memory;
        let edited = Version::new(cells);
        // As much again is left for the generations that follow.
        let room = (memory / 2).saturating_sub(edited.bytes());
        if !self.editor.versions.push(self.timeline.version(), room) {
            self.say("This cannot be undone, as the pattern is too large for --memory");
        }
        self.change_to(edited);
        Ok(())
    }

    fn change_to(&mut self, version: Version) {
        self.editor.state = self.editor.state.min((version.shown.rule.states() - 1) as u8);
        self.timeline.restart(version, self.editor.versions.bytes());
    }

    pub fn undo(&mut self) -> anyhow::Result<()> {
        let version = self.editor.versions.undo(self.timeline.version());
        version.map(|version| self.change_to(version)).context("There is nothing to undo")
    }

    pub fn redo(&mut self) -> anyhow::Result<()> {
        let version = self.editor.versions.redo(self.timeline.version());
        version.map(|version| self.change_to(version)).context("There is nothing to redo")
    }

    /// Gives cells the pen's state, or erases them if the first already has it.
    pub fn draw(&mut self, mut stroke: Vec<Point>) -> anyhow::Result<()> {
        let (pen, rule) = (self.editor.state, self.timeline.shown.rule.clone());
        stroke.retain(|cell| {
            let cell = single_cell(cell);
            Rect::of_grid(&rule, &cell).is_none_or(|grid| grid.union(&cell) == grid)
        });
        let [x, y] = stroke.first().context("That is outside the grid")?.clone();
        self.edit(|cells| {
            let state = if cells.cell(x, y)? == pen { 0 } else { pen };
            stroke.into_iter().try_for_each(|[x, y]| cells.set_cell(x, y, state))
        })
    }

    pub fn choose_state(&mut self, state: u32) -> anyhow::Result<()> {
        let last = self.timeline.shown.rule.states() - 1;
        ensure!(state as usize <= last, "The states of this rule are 0 to {last}");
        self.editor.state = state as u8;
        Ok(())
    }

    pub fn change_rule(&mut self, text: &str) -> anyhow::Result<()> {
        let (mut finder, name) = (RuleFinder::default(), text.to_lowercase());
        finder.folders.clone_from(&self.editor.reading.rule_dirs);
        // Whoever asks for such a rule here means to draw its marks.
        finder.marks = name.contains("history") || name.contains("super");
        let rule = finder.resolve(text)?;
        self.say(format!("The rule is {rule}"));
        self.edit(|cells| cells.set_rule(&rule))
    }

    /// The selection or, without one, the box of the whole pattern.
    fn chosen_area(&self) -> anyhow::Result<Rect> {
        let area = self.editor.selection.as_ref().or(self.timeline.shown.bounds.as_ref());
        area.cloned().context("There are no cells")
    }

    /// Erases the selection or, without one, what is at the cursor.
    pub fn erase(&mut self) -> anyhow::Result<()> {
        let area = self.editor.selection.take();
        let area = area.unwrap_or_else(|| self.editor.cells_at_cursor(&self.camera));
        self.editor.tool = Tool::Pen;
        self.edit(|cells| cells.combine(&cells.cropped(&area)?, Combination::Difference))
    }

    pub fn copy(&mut self) -> anyhow::Result<()> {
        let area = self.chosen_area()?;
        let mut cells = self.timeline.shown.read(|cells| cells.cropped(&area))?;
        *cells.metadata_mut() = Metadata::default();
        let mut rle = Vec::new();
        if cells.estimate_size(Format::Rle).is_ok_and(|size| size <= LONGEST_COPIED_TEXT.into()) {
            cells.write(&mut rle, Format::Rle)?;
        }
        let count = abridged(cells.population());
        self.editor.clipboard = Some(Clip::new(cells)?);
        self.editor.tool = Tool::Pen;
        if rle.is_empty() {
            let most = byte_size(LONGEST_COPIED_TEXT);
            self.say(format!("Copied {count} cells for P, but not as RLE, which is over {most}"));
        } else {
            terminal::copy(&rle)?;
            self.say(format!("Copied {count} cells for P, and as RLE to the terminal's clipboard"));
        }
        Ok(())
    }

    pub fn cut(&mut self) -> anyhow::Result<()> {
        ensure!(self.editor.selection.is_some(), "Select what to cut first, with v or a");
        self.copy()?;
        self.erase()
    }

    /// Turns what is being pasted, or else the selection or the whole pattern about its middle.
    pub fn turn(&mut self, orientation: Orientation) -> anyhow::Result<()> {
        if let Tool::Paste(clip) = &mut self.editor.tool {
            return Ok(clip.turn(orientation)?);
        }
        let area = self.chosen_area()?;
        let mut clip = Clip::new(self.timeline.shown.read(|cells| cells.cropped(&area))?)?;
        let (turned, shift) = turn_within(&area, &clip.bounds, orientation);
        clip.turn(orientation)?;
        self.edit(|cells| {
            cells.combine(&cells.cropped(&area)?, Combination::Difference)?;
            clip.add_to(cells, &shift)
        })?;
        self.editor.selection = self.editor.selection.take().and(turned);
        self.editor.tool = Tool::Pen;
        Ok(())
    }

    /// Gives this share of the selection's cells the pen's state, and erases the others.
    pub fn fill(&mut self, percent: u32) -> anyhow::Result<()> {
        let area = self.chosen_area()?;
        let count = (area.width() * area.height()).to_usize().filter(|&it| it <= MOST_RANDOM_CELLS);
        let count = count
            .with_context(|| format!("At most {} cells are filled", abridged(MOST_RANDOM_CELLS)))?;
        let pen = self.editor.state;
        let random = |_| if fastrand::u32(..100) < percent { pen } else { 0 };
        self.editor.tool = Tool::Pen;
        self.edit(|cells| cells.import_window(&area, &Vec::from_iter((0..count).map(random))))
    }

    pub fn paste(&mut self) -> anyhow::Result<()> {
        let clip = self.editor.clipboard.as_ref().context("Nothing has been copied; y copies")?;
        self.pick_up(clip.try_clone()?);
        Ok(())
    }

    pub fn paste_text(&mut self, text: &str) -> anyhow::Result<()> {
        // Terminals end pasted lines as the Enter key would.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let read = Universe::read(text.as_bytes(), &self.reading());
        self.pick_up(Clip::new(read.context("Not pasted")?.universe)?);
        Ok(())
    }

    /// Takes a PATTERN, but none that would have to be waited for.
    pub fn insert(&mut self, pattern: &str) -> anyhow::Result<()> {
        match Source::resolve(pattern)? {
            Source::Stdin => bail!("Paste it into the terminal instead"),
            Source::File(path) if file::is_stream(&path) => bail!("{pattern} is not a file"),
            source => self.pick_up(Clip::new(source.read(&self.reading())?.universe)?),
        }
        Ok(())
    }

    fn reading(&self) -> ReadOptions {
        let mut reading = self.editor.reading.clone();
        reading.marks = self.timeline.shown.rule.has_marks();
        reading
    }

    fn pick_up(&mut self, clip: Clip) {
        self.editor.begin(&mut self.camera);
        (self.editor.tool, self.editor.selection) = (Tool::Paste(Box::new(clip)), None);
    }

    /// Puts down what is being pasted. An empty plane in Life takes its rule too.
    pub fn put_down(&mut self) -> anyhow::Result<()> {
        let Tool::Paste(clip) = mem::replace(&mut self.editor.tool, Tool::Pen) else {
            return Ok(());
        };
        let (shown, shift) = (&self.timeline.shown, clip.shift_to(&self.editor.cursor));
        let takes_rule = shown.population == BigUint::ZERO && shown.rule == Rule::default();
        let without_grid = |rule: &Rule| rule.to_string().split(':').next().map(str::to_owned);
        if without_grid(&clip.rule) != without_grid(&shown.rule) {
            self.say(match takes_rule {
                true => format!("The rule is now {}", clip.rule),
                false => {
                    format!("That is a pattern of {}, but the rule stays {}", clip.rule, shown.rule)
                }
            });
        }
        let placed = self.edit(|cells| {
            if takes_rule {
                cells.set_rule(&clip.rule)?;
            }
            clip.add_to(cells, &shift)
        });
        placed.inspect_err(|_| self.editor.tool = Tool::Paste(clip))
    }
}

/// Where an area lies after a quarter turn or a flip about its middle, and how far the top-left
/// corner of a box within it moves.
fn turn_within(area: &Rect, bounds: &Rect, orientation: Orientation) -> (Option<Rect>, Point) {
    let (left, top) = (bounds.left() - area.left(), bounds.top() - area.top());
    let (right, bottom) = (area.right() - bounds.right(), area.bottom() - bounds.bottom());
    match orientation {
        Orientation::FlipHorizontal => (Some(area.clone()), [right - left, BigInt::ZERO]),
        Orientation::FlipVertical => (Some(area.clone()), [BigInt::ZERO, bottom - top]),
        _ => {
            // Rounded toward zero, so that two turns bring the area back.
            let excess: BigInt = (BigInt::from(area.width()) - BigInt::from(area.height())) / 2;
            let turned =
                Rect::new(area.left() + &excess, area.top() - &excess, area.height(), area.width());
            (turned, [&excess + bottom - &left, left - top - &excess])
        }
    }
}

//! What a page can ask for. Places are in its pixels, and nothing here takes the name of a file.

use std::{mem, thread};

use anyhow::{Context, bail, ensure};
use axum::body::Bytes;
use life_explorer::picture::{ImageFormat, ImageOptions, Part, Theme};
use life_explorer::viewer::{Bearing, Export, Task, Tool, Viewer};
use life_explorer::{BigUint, Format, Orientation, Rect, catalog};
use serde::Deserialize;
use serde_json::json;

use super::findings::Findings;
use super::session::{Message, Session};
use super::upload::{self, Purpose};
use crate::commands::view::words;
use crate::text::{abridged, byte_size};

const LARGEST_SIDE: u16 = 4096;
const LARGEST_EXPONENT: u16 = 1000;
const LONGEST_COPIED_TEXT: u64 = 32 << 20;
/// Cells are drawn at this level of zoom or closer.
const LEVEL_TO_DRAW: i32 = 1;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Command {
    Resize {
        size: [u16; 2],
        dark: bool,
    },
    /// A frame has arrived, so there is room for another.
    Drawn,

    Pan {
        by: [i16; 2],
    },
    Zoom {
        at: Option<[i16; 2]>,
        doublings: i16,
    },
    Fit {
        core: bool,
    },
    /// The picked ship, or else the one in the middle; or none any more.
    Follow,
    GoToCells,

    Play {
        on: bool,
    },
    Step {
        back: bool,
    },
    Speed {
        fps: u32,
        exponent: u16,
    },
    GoTo {
        text: String,
    },
    Restart,
    Cancel,

    Point {
        at: Option<[u16; 2]>,
    },
    Press {
        selects: bool,
    },
    Release,
    /// Moves the cursor by cells.
    Walk {
        by: [i16; 2],
        selects: bool,
    },
    /// Moves the selection with its cells.
    Shove {
        by: [i16; 2],
    },
    SelectAll,
    Undo,
    Redo,
    Erase,
    /// For a cut, the page erases once the clipboard has the cells.
    Copy {
        cuts: bool,
    },
    Turn {
        way: Way,
    },
    Fill {
        percent: u32,
    },
    Pen {
        state: u32,
    },
    Rule {
        text: String,
    },

    /// The file's content follows.
    Upload {
        purpose: Purpose,
        name: String,
    },
    BuiltIn {
        purpose: Purpose,
        key: String,
    },
    Download {
        format: String,
    },

    Analyze,
    Forget,
    Pick {
        at: [u16; 2],
    },
    Visit {
        apgcode: String,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Clockwise,
    Horizontal,
    Vertical,
}

impl Session {
    pub fn obey(&mut self, command: Command, bytes: Bytes) -> anyhow::Result<()> {
        let Viewer { timeline, camera, editor, .. } = &mut self.viewer;
        if matches!(
            command,
            Command::Play { .. } | Command::Step { .. } | Command::GoTo { .. } | Command::Restart
        ) {
            timeline.stop_looking();
        }
        match command {
            Command::Resize { size, dark } => {
                camera.set_room(size.map(|side| side.min(LARGEST_SIDE)));
                self.page.iter_mut().for_each(|page| {
                    page.theme = Some(if dark { Theme::Dark } else { Theme::Light })
                });
            }
            Command::Drawn => self
                .page
                .iter_mut()
                .for_each(|page| page.in_flight = page.in_flight.saturating_sub(1)),

            Command::Pan { by } => camera.slide(by.map(i32::from)),
            Command::Zoom { at, doublings } => {
                camera.zoom_at(at.map_or(camera.middle(), |at| at.map(i32::from)), doublings.into())
            }
            Command::Fit { core } => camera.fit(if core { Part::Core } else { Part::All }),
            Command::Follow => self.follow(),
            Command::GoToCells => {
                let bearing =
                    timeline.shown().read(|cells| Bearing::out_of(&camera.window(), cells))?;
                bearing.into_iter().for_each(|it| camera.move_to(it.cell));
            }

            Command::Play { on: true } => timeline.set_playing(true),
            Command::Play { on: false } => drop(timeline.halt()),
            Command::Step { back } => {
                timeline.set_playing(false);
                let step = timeline.step.clone();
                if back { timeline.backward(&step) } else { timeline.forward(&step) }
            }
            Command::Speed { fps, exponent } => {
                timeline.set_fps(fps);
                timeline.step = BigUint::from(1u8) << exponent.min(LARGEST_EXPONENT);
                // A leap that is under way may never end.
                if timeline.is_playing() && timeline.activity().is_some() {
                    timeline.halt();
                    timeline.set_playing(true);
                }
            }
            Command::GoTo { text } => {
                timeline.halt();
                timeline.go_to(words::generation(text.trim(), timeline)?);
            }
            Command::Restart => {
                timeline.halt();
                timeline.go_to(timeline.first().clone());
            }
            Command::Cancel if timeline.activity().is_some() => drop(timeline.halt()),
            Command::Cancel => {
                editor.end();
                self.grip = None;
            }

            Command::Point { at } => {
                self.pointer = at;
                editor.is_active &= !matches!(editor.tool, Tool::Pen);
                self.carry_to_pointer();
            }
            Command::Press { selects } => self.press(selects)?,
            Command::Release => self.release()?,
            Command::Walk { by, selects } => {
                editor.begin(camera);
                editor.keep_in_view(camera);
                match (selects, &editor.tool) {
                    (true, Tool::Pen) => editor.begin_selection(camera),
                    (false, Tool::Select(_)) => editor.tool = Tool::Pen,
                    _ => {}
                }
                editor.step(by.map(i32::from), camera);
                self.pointer = None;
            }
            Command::Shove { by } => {
                editor.tool = Tool::Pen;
                self.viewer.move_selection(&by.map(Into::into))?;
            }
            Command::SelectAll => {
                (editor.tool, editor.selection) =
                    (Tool::Pen, timeline.shown().read(|cells| Part::All.area(cells))?)
            }
            Command::Undo => ensure!(self.viewer.undo(), "There is nothing to undo"),
            Command::Redo => ensure!(self.viewer.redo(), "There is nothing to redo"),
            Command::Erase if editor.selection.is_none() => bail!("Select what to erase first"),
            Command::Erase => self.viewer.erase()?,
            Command::Copy { cuts } => self.copy(cuts)?,
            Command::Turn { way } => self.viewer.turn(match way {
                Way::Clockwise => Orientation::Rotate90,
                Way::Horizontal => Orientation::FlipHorizontal,
                Way::Vertical => Orientation::FlipVertical,
            })?,
            Command::Fill { percent } => {
                // Without a selection, the middle of the view is filled.
                let [first, last] = [1, 3].map(|quarters| {
                    Rect::of_cell(&camera.cell_under(camera.room().map(|side| side / 4 * quarters)))
                });
                let given = editor.selection.clone();
                editor.selection.get_or_insert(first.union(&last));
                let filled = self.viewer.fill(percent);
                self.viewer.editor.selection = given;
                filled?;
            }
            Command::Pen { state } => self.viewer.choose_state(state)?,
            Command::Rule { text } if text.to_lowercase().contains(".rule") => {
                bail!("Give a rule by its name; for a rule file, start the viewer with --rule-dir")
            }
            Command::Rule { text } => self.viewer.change_rule(text.trim())?,

            Command::Upload { purpose, name } => self.read(purpose, name, bytes)?,
            Command::BuiltIn { purpose, key } => {
                let entry = catalog::find(&key).context("There is no such built-in pattern")?;
                self.read(purpose, entry.key().to_owned(), entry.rle().into())?;
            }
            Command::Download { format } => self.download(&format)?,

            Command::Analyze => self.findings.ask(&mut self.viewer),
            Command::Forget => {
                timeline.stop_looking();
                self.findings = Findings::default();
            }
            Command::Pick { at } => self.findings.pick(at, &self.viewer),
            Command::Visit { apgcode } => match self.findings.pick_next(&apgcode, &self.viewer) {
                Some(bounds) => self.look_at(&bounds),
                None => self.findings.seek(apgcode, &mut self.viewer.timeline),
            },
        }
        Ok(())
    }

    /// Shows an area with some room around it.
    pub fn look_at(&mut self, area: &Rect) {
        self.viewer.camera.fit(Part::Window(area.widened(area.longer_side() + 4u8)));
    }

    fn follow(&mut self) {
        let ship = self.findings.picked(&self.viewer).filter(|it| it.motion.moves()).cloned();
        let Viewer { timeline, camera, editor, .. } = &mut self.viewer;
        match ship {
            _ if camera.stop_following() => {}
            Some(ship) => self.viewer.follow(&ship),
            None => timeline
                .ask(Task::Track(editor.selection.clone().unwrap_or_else(|| camera.window()))),
        }
    }

    /// Takes the cursor along, and with it a stroke, a selection or a paste.
    pub fn carry_to_pointer(&mut self) {
        let Viewer { camera, editor, .. } = &mut self.viewer;
        self.pointer.into_iter().for_each(|at| editor.move_to(camera.cell_under(at), camera));
    }

    /// Acts at the cursor.
    fn press(&mut self, selects: bool) -> anyhow::Result<()> {
        let Viewer { timeline, camera, editor, .. } = &mut self.viewer;
        timeline.halt();
        editor.begin(camera);
        self.carry_to_pointer();
        let Viewer { camera, editor, .. } = &mut self.viewer;
        let is_in_selection =
            editor.selection.as_ref().is_some_and(|it| it.contains(&Rect::of_cell(&editor.cursor)));
        match editor.tool {
            Tool::Paste(_) => self.viewer.put_down()?,
            _ if selects && is_in_selection => self.grip = Some(editor.cursor.clone()),
            _ if selects => editor.begin_selection(camera),
            _ if camera.zoom().level() < LEVEL_TO_DRAW => {
                camera.close_in_on(editor.cursor.clone());
                self.say("Zoomed in to single cells, where you can draw");
            }
            _ => editor.tool = Tool::Stroke(vec![editor.cursor.clone()]),
        }
        Ok(())
    }

    pub fn release(&mut self) -> anyhow::Result<()> {
        if let Some(way) = self.way_carried() {
            self.grip = None;
            return Ok(self.viewer.move_selection(&way)?);
        }
        let editor = &mut self.viewer.editor;
        match mem::replace(&mut editor.tool, Tool::Pen) {
            Tool::Stroke(cells) => self.viewer.draw(cells)?,
            // A mere click drops the selection.
            Tool::Select(start) => drop(editor.selection.take_if(|it| *it == start)),
            tool => editor.tool = tool,
        }
        Ok(())
    }

    fn copy(&mut self, cuts: bool) -> anyhow::Result<()> {
        ensure!(!cuts || self.viewer.editor.selection.is_some(), "Select what to cut first");
        let copied = self.viewer.copy(LONGEST_COPIED_TEXT)?;
        let rle = copied.rle.with_context(|| {
            format!(
                "As RLE that is over {}; download it as macrocell",
                byte_size(LONGEST_COPIED_TEXT)
            )
        })?;
        self.send(&json!({"kind": "clipboard", "text": format!("Copied {} cells as RLE", abridged(copied.population))}), &rle);
        Ok(())
    }

    fn read(&mut self, purpose: Purpose, name: String, bytes: Bytes) -> anyhow::Result<()> {
        ensure!(!self.is_reading, "Another file is still being read");
        let (options, messages) = (self.viewer.reading(), self.messages.clone());
        let read = move || {
            messages.send(Message::Read(Box::new(upload::read(purpose, &name, &bytes, options))))
        };
        thread::Builder::new().spawn(move || drop(read()))?;
        self.is_reading = true;
        Ok(())
    }

    /// A picture is of the selection, or else of what is in view.
    fn download(&mut self, format: &str) -> anyhow::Result<()> {
        let Viewer { timeline, camera, editor, .. } = &mut self.viewer;
        let mut options = Box::new(ImageOptions::default());
        let part = editor.selection.clone().map(Part::Window).or(camera.fitted().cloned());
        options.part = part.unwrap_or_else(|| Part::Window(camera.window()));
        options.theme = self
            .page
            .as_ref()
            .and_then(|it| it.theme)
            .filter(|_| timeline.shown().rule.states() == 2);
        options.every.clone_from(&timeline.step);
        let export = match format {
            "rle" => Export::Pattern(Format::Rle),
            "mc" => Export::Pattern(Format::Macrocell),
            "png" => Export::Image(ImageFormat::Png, options),
            "gif" => Export::Image(ImageFormat::Gif, options),
            _ => bail!("There is no such kind of file"),
        };
        timeline.halt();
        timeline.ask(Task::Export(export));
        Ok(())
    }
}

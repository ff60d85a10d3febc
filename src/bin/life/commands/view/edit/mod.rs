//! Editing: a cursor, a selection and a clipboard over the generation that is shown.
//!
//! An edit is made on a copy of that generation, from which the timeline then begins afresh.

mod changes;
mod clip;
pub mod keys;
pub mod marks;
mod undo;

use std::array::from_fn;

use life_explorer::{BigInt, ReadOptions, Rect};

use super::camera::{Camera, Point, single_cell};
use super::history::Version;
use clip::Clip;
use undo::Versions;

/// What the cursor does as it moves.
pub enum Tool {
    Pen,
    /// The pen while the mouse button is down, with the cells that it has passed.
    Stroke(Vec<Point>),
    /// Stretches the selection from these cells.
    Select(Rect),
    Paste(Box<Clip>),
}

pub struct Editor {
    pub is_active: bool,
    pub cursor: Point,
    pub tool: Tool,
    pub selection: Option<Rect>,
    /// The state that the pen draws.
    pub state: u8,
    pub versions: Versions,
    clipboard: Option<Clip>,
    /// How to read what is inserted or pasted, and where to find a rule.
    reading: ReadOptions,
}

impl Editor {
    pub fn new(first: &Version, reading: ReadOptions) -> Self {
        Self {
            is_active: false,
            cursor: Point::default(),
            tool: Tool::Pen,
            selection: None,
            state: 1,
            versions: Versions::new(first),
            clipboard: None,
            reading,
        }
    }

    /// The camera stands still from now on, so that cells stay where they are drawn.
    pub fn begin(&mut self, camera: &mut Camera) {
        if !std::mem::replace(&mut self.is_active, true) {
            self.cursor = camera.centre.clone();
            camera.stop_following();
            camera.move_to(self.cursor.clone());
        }
    }

    pub fn end(&mut self) {
        (self.is_active, self.tool, self.selection) = (false, Tool::Pen, None);
    }

    /// The cell at the cursor or, zoomed out, all those in its character.
    pub fn cells_at_cursor(&self, camera: &Camera) -> Rect {
        let cell = single_cell(&self.cursor);
        camera.place_of(&cell).map_or(cell, |place| camera.screen().cells_under(place))
    }

    /// Moves by cells or, zoomed out, by characters. At the edge it takes the camera along.
    pub fn step(&mut self, steps: [i32; 2], camera: &mut Camera) {
        let here = self.cells_at_cursor(camera);
        let stride = [here.width(), here.height()].map(BigInt::from);
        let shift: Point = from_fn(|axis| &stride[axis] * steps[axis]);
        let cell = from_fn(|axis| &self.cursor[axis] + &shift[axis]);
        if camera.place_of(&single_cell(&cell)).is_none() {
            camera.shift(shift);
        }
        self.move_to(cell, camera);
    }

    pub fn move_to(&mut self, cell: Point, camera: &Camera) {
        let from = std::mem::replace(&mut self.cursor, cell);
        let here = self.cells_at_cursor(camera);
        match &mut self.tool {
            Tool::Select(start) => self.selection = Some(start.union(&here)),
            Tool::Stroke(cells) => cells.extend(line(&from, &self.cursor)),
            Tool::Pen | Tool::Paste(_) => {}
        }
    }

    pub fn begin_selection(&mut self, camera: &Camera) {
        let here = self.cells_at_cursor(camera);
        (self.tool, self.selection) = (Tool::Select(here.clone()), Some(here));
    }

    /// Brings the cursor to the middle if the camera has left it behind.
    pub fn keep_in_view(&mut self, camera: &Camera) {
        if self.is_active && camera.place_of(&single_cell(&self.cursor)).is_none() {
            self.move_to(camera.centre.clone(), camera);
        }
    }
}

/// The cells after `from` on the way to `to`, since a fast mouse skips some. Just `to` if it is far.
fn line(from: &Point, to: &Point) -> Vec<Point> {
    let distance: Point = from_fn(|axis| &to[axis] - &from[axis]);
    let steps = u16::try_from(distance[0].magnitude().max(distance[1].magnitude())).unwrap_or(1);
    (1..=steps).map(|step| from_fn(|axis| &from[axis] + &distance[axis] * step / steps)).collect()
}

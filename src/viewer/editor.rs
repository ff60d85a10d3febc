//! A cursor, a selection and a clipboard over the generation that is shown.

use std::array::from_fn;

use num_bigint::BigInt;

use super::camera::Camera;
use super::clip::Clip;
use crate::geometry::{Point, Rect};

/// What the cursor does as it moves.
pub enum Tool {
    /// Nothing, until it is pressed.
    Pen,
    /// The pen while the mouse button is down, with the cells that it has passed.
    Stroke(Vec<Point>),
    /// Stretches the selection from these cells.
    Select(Rect),
    /// Carries these cells, until they are [put down](super::Viewer::put_down).
    Paste(Box<Clip>),
}

/// Where and how the next edit will be made. The edits are methods of [`Viewer`](super::Viewer).
pub struct Editor {
    /// Whether the user is editing, and so has a cursor.
    pub is_active: bool,
    /// The cell that it is at.
    pub cursor: Point,
    /// What it does as it moves.
    pub tool: Tool,
    /// The cells that an edit acts on.
    pub selection: Option<Rect>,
    pub(super) state: u8,
    pub(super) clipboard: Option<Clip>,
}

impl Editor {
    pub(super) fn new() -> Self {
        let (cursor, tool) = (Point::default(), Tool::Pen);
        Self { is_active: false, cursor, tool, selection: None, state: 1, clipboard: None }
    }

    /// The state that the pen draws.
    pub fn state(&self) -> u8 {
        self.state
    }

    /// Starts editing. The camera stands still from now on, so that cells stay where they are drawn.
    pub fn begin(&mut self, camera: &mut Camera) {
        if !std::mem::replace(&mut self.is_active, true) {
            self.cursor = camera.centre().clone();
            camera.stop_following();
            camera.move_to(self.cursor.clone());
        }
    }

    /// Stops editing, and drops the selection or what is being pasted.
    pub fn end(&mut self) {
        (self.is_active, self.tool, self.selection) = (false, Tool::Pen, None);
    }

    /// The cell at the cursor or, zoomed out, all those in its place.
    pub fn cells_at_cursor(&self, camera: &Camera) -> Rect {
        let cell = Rect::of_cell(&self.cursor);
        camera.place_of(&cell).map_or(cell, |place| camera.screen().cells_under(place))
    }

    /// Moves by cells or, zoomed out, by places. At the edge it takes the camera along.
    pub fn step(&mut self, steps: [i32; 2], camera: &mut Camera) {
        let here = self.cells_at_cursor(camera);
        let stride = [here.width(), here.height()].map(BigInt::from);
        let shift: Point = from_fn(|axis| &stride[axis] * steps[axis]);
        let cell = from_fn(|axis| &self.cursor[axis] + &shift[axis]);
        if camera.place_of(&Rect::of_cell(&cell)).is_none() {
            camera.shift(shift);
        }
        self.move_to(cell, camera);
    }

    /// Moves the cursor, and with it the selection or the stroke.
    pub fn move_to(&mut self, cell: Point, camera: &Camera) {
        let from = std::mem::replace(&mut self.cursor, cell);
        let here = self.cells_at_cursor(camera);
        match &mut self.tool {
            Tool::Select(start) => self.selection = Some(start.union(&here)),
            Tool::Stroke(cells) => cells.extend(line(&from, &self.cursor)),
            Tool::Pen | Tool::Paste(_) => {}
        }
    }

    /// Selects from the cursor to wherever it moves.
    pub fn begin_selection(&mut self, camera: &Camera) {
        let here = self.cells_at_cursor(camera);
        (self.tool, self.selection) = (Tool::Select(here.clone()), Some(here));
    }

    /// Brings the cursor to the middle if the camera has left it behind.
    pub fn keep_in_view(&mut self, camera: &Camera) {
        if self.is_active && camera.place_of(&Rect::of_cell(&self.cursor)).is_none() {
            self.move_to(camera.centre().clone(), camera);
        }
    }
}

/// The cells after `from` on the way to `to`, since a fast mouse skips some. Just `to` if it is far.
fn line(from: &Point, to: &Point) -> Vec<Point> {
    let distance: Point = from_fn(|axis| &to[axis] - &from[axis]);
    let steps = u16::try_from(distance[0].magnitude().max(distance[1].magnitude())).unwrap_or(1);
    (1..=steps).map(|step| from_fn(|axis| &from[axis] + &distance[axis] * step / steps)).collect()
}

//! Pixels as inks, which a palette turns into colours and a terminal into characters.

use super::size::Size;
use crate::geometry::Orientation;

/// What a pixel shows. From [`FAINTEST`] to [`LIVE`] it holds more and more live cells. The inks
/// after that are the colours of a rule with more than two states.
pub type Ink = u8;

pub const DEAD: Ink = 0;
pub const GRID_LINE: Ink = 1;
/// Beyond the edge of a bounded grid.
pub const OUTSIDE: Ink = 2;
pub const FAINTEST: Ink = 3;
pub const LIVE: Ink = 14;

#[derive(Clone)]
pub struct Bitmap {
    pub size: Size,
    /// Row by row from the top.
    pub inks: Vec<Ink>,
}

impl Bitmap {
    pub fn blank(size: Size) -> Self {
        Self { size, inks: vec![DEAD; size[0] as usize * size[1] as usize] }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Ink]> {
        self.inks.chunks(self.size[0] as usize)
    }

    pub fn get(&self, x: u32, y: u32) -> Option<Ink> {
        self.place(x, y).map(|at| self.inks[at])
    }

    /// A pixel beyond the edge is left out.
    pub fn set(&mut self, x: u32, y: u32, ink: Ink) {
        if let Some(at) = self.place(x, y) {
            self.inks[at] = ink;
        }
    }

    pub fn turned(self, orientation: Orientation) -> Self {
        if orientation == Orientation::Identity {
            return self;
        }
        let turn = orientation.reflections();
        let mut turned = Self::blank(turned_size(self.size, orientation));
        let [width, height] = turned.size;
        for (y, row) in (0..).zip(self.rows()) {
            for (x, &ink) in (0..).zip(row) {
                let (x, y) = if turn.transpose { (y, x) } else { (x, y) };
                let x = if turn.negate_x { width - 1 - x } else { x };
                turned.set(x, if turn.negate_y { height - 1 - y } else { y }, ink);
            }
        }
        turned
    }

    /// The same at the top of a picture that is no smaller, midway between its sides.
    pub fn padded(self, size: Size) -> Self {
        if size == self.size {
            return self;
        }
        let (mut padded, left) = (Self::blank(size), (size[0] - self.size[0]) as usize / 2);
        for (wide, row) in padded.inks.chunks_mut(size[0] as usize).zip(self.rows()) {
            wide[left..left + row.len()].copy_from_slice(row);
        }
        padded
    }

    fn place(&self, x: u32, y: u32) -> Option<usize> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| y as usize * width as usize + x as usize)
    }
}

pub fn turned_size([width, height]: Size, orientation: Orientation) -> Size {
    if orientation.reflections().transpose { [height, width] } else { [width, height] }
}

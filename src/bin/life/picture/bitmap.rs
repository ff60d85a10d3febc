//! Pixels as inks, which a theme turns into colours and a terminal into characters.

use super::size::Size;

/// What a pixel shows. From [`FAINTEST`] to [`LIVE`] it holds more and more live cells.
pub type Ink = u8;

pub const DEAD: Ink = 0;
pub const GRID_LINE: Ink = 1;
/// Beyond the edge of a bounded grid.
pub const OUTSIDE: Ink = 2;
pub const FAINTEST: Ink = 3;
pub const LIVE: Ink = 14;

/// The ink of a pixel, where one that is as dense as `densest` gets all of it.
pub fn shade(density: f32, densest: f32) -> Ink {
    if density == 0.0 {
        return DEAD;
    }
    FAINTEST + ((density / densest).min(1.0).sqrt() * f32::from(LIVE - FAINTEST)).round() as Ink
}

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

    fn place(&self, x: u32, y: u32) -> Option<usize> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| y as usize * width as usize + x as usize)
    }
}

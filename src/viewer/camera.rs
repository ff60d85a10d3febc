//! Where the viewer looks. It keeps the exact cell in the middle at every zoom, so zooming out and
//! in again comes back to the same place.

use std::array::from_fn;

use num_bigint::{BigInt, BigUint};

use super::bearing::nearest_cell;
use crate::base::Error;
use crate::geometry::{Motion, Point, Rect};
use crate::picture::{Glyphs, Part, Screen, Zoom};
use crate::raster::Viewport;
use crate::universe::Universe;

const CLOSEST_LEVEL: i32 = 4;
/// A finger needs more.
const CLOSEST_LEVEL_OF_PIXELS: i32 = 6;
const FARTHEST_LEVEL: i32 = -(Viewport::MAX_SCALE as i32);

enum Mode {
    Free,
    /// Keeps an area in view. It is fitted afresh unless the camera has settled at some generation.
    Fitting {
        part: Part,
        settled_at: Option<BigUint>,
    },
    /// Moves with a spaceship, and is now where that is at this generation.
    Following(Motion, BigUint),
}

/// What a face draws on. It is a grid of places, which are counted `[across, down]` from the top left.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Surface {
    /// A place is a pixel.
    Pixels,
    /// A place is a character of several dots. `None` is braille, or half blocks once a cell is as
    /// large as one.
    Characters(Option<Glyphs>),
}

/// The part of the plane that is on the surface, and the way between places and cells.
pub struct Camera {
    centre: Point,
    surface: Surface,
    /// A cell is 2^level dots wide.
    level: i32,
    /// On pixels: how far the middle is from that of the centre, which is less than a cell.
    nudge: [i32; 2],
    /// In places.
    room: [u16; 2],
    mode: Mode,
}

impl Camera {
    /// One that fits this part, once it has room and has [kept up](Self::keep_up).
    pub fn new(part: Part, surface: Surface) -> Self {
        let mode = Mode::Fitting { part, settled_at: None };
        Self { centre: Point::default(), surface, level: 0, nudge: [0; 2], room: [1, 1], mode }
    }

    /// The cell in the middle.
    pub fn centre(&self) -> &Point {
        &self.centre
    }

    /// Dots, or pixels, to a cell.
    pub fn zoom(&self) -> Zoom {
        Zoom::at_level(self.level)
    }

    /// The places across and down.
    pub fn room(&self) -> [u16; 2] {
        self.room
    }

    /// Changes the places across and down, of which there is at least one.
    pub fn set_room(&mut self, room: [u16; 2]) {
        let room = room.map(|side| side.max(1));
        if std::mem::replace(&mut self.room, room) != room {
            self.unsettle();
        }
    }

    /// The part that it keeps in view, until it is moved.
    pub fn fitted(&self) -> Option<&Part> {
        if let Mode::Fitting { part, .. } = &self.mode { Some(part) } else { None }
    }

    /// Whether it moves with a spaceship.
    pub fn is_following(&self) -> bool {
        matches!(self.mode, Mode::Following(..))
    }

    /// What to draw in characters.
    pub fn screen(&self) -> Screen {
        self.screen_around(&self.centre)
    }

    /// The same, were it centred on this cell.
    pub fn screen_around(&self, centre: &Point) -> Screen {
        let (glyphs, level) = match self.surface {
            // A half block is two dots by two.
            Surface::Characters(None) if self.level > 0 => (Glyphs::Blocks, self.level - 1),
            _ => (self.counted_glyphs(), self.level),
        };
        Screen::around(&Rect::of_cell(centre), Zoom::at_level(level), glyphs, self.room)
            .nudged(self.nudge)
    }

    /// What to [rasterize](Universe::rasterize): a pixel for each dot or, closer in, for each cell.
    pub fn viewport(&self) -> Option<Viewport> {
        Viewport::covering(&self.window(), self.level.min(0).unsigned_abs())
    }

    /// The cells in view.
    pub fn window(&self) -> Rect {
        self.screen().window()
    }

    /// The first place that shows a part of an area, if any does.
    pub fn place_of(&self, area: &Rect) -> Option<[u16; 2]> {
        self.places_of(area).map(|[left, top, ..]| [left, top])
    }

    /// The left, top, width and height of the places that show a part of an area, if any do.
    pub fn places_of(&self, area: &Rect) -> Option<[u16; 4]> {
        let [columns, rows] = self.screen().characters_over(area);
        let size = [&columns, &rows].map(|it| it.end - it.start);
        (size[0] > 0 && size[1] > 0).then_some([columns.start, rows.start, size[0], size[1]])
    }

    /// The cell in the middle of a place.
    pub fn cell_under(&self, place: [u16; 2]) -> Point {
        self.screen().cells_under(place).middle()
    }

    /// Whether no place shows more than one cell.
    pub fn parts_cells(&self) -> bool {
        self.level >= self.level_of_single_cells()
    }

    /// Centres on a cell, just close enough to tell it from its neighbours.
    pub fn close_in_on(&mut self, cell: Point) {
        let level = if self.surface == Surface::Pixels {
            CLOSEST_LEVEL
        } else {
            self.level_of_single_cells()
        };
        (self.level, self.nudge) = (level, [0; 2]);
        self.move_to(cell);
    }

    fn level_of_single_cells(&self) -> i32 {
        self.counted_glyphs().dots([1, 1])[1].ilog2() as i32
    }

    /// What it draws on.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// Changes what it draws on.
    pub fn set_surface(&mut self, surface: Surface) {
        (self.surface, self.nudge) = (surface, [0; 2]);
        self.unsettle();
    }

    /// Centres on a cell, and stops fitting.
    pub fn move_to(&mut self, centre: Point) {
        self.centre = centre;
        if matches!(self.mode, Mode::Fitting { .. }) {
            self.mode = Mode::Free;
        }
    }

    /// The cells between two places.
    pub fn distance(&self, from: [i32; 2], to: [i32; 2]) -> Point {
        let dots = self.counted_glyphs().dots([1, 1]);
        let cells = |at: i32, axis: usize| {
            let dots = BigInt::from(at) * dots[axis];
            if self.level > 0 { dots >> self.level } else { dots << -self.level }
        };
        from_fn(|axis| cells(to[axis], axis) - cells(from[axis], axis))
    }

    /// Moves right and down by so many cells.
    pub fn shift(&mut self, cells: Point) {
        self.move_to(from_fn(|axis| &self.centre[axis] + &cells[axis]));
    }

    /// Moves right and down by so many places. On pixels that can be a part of a cell.
    pub fn slide(&mut self, places: [i32; 2]) {
        let way = from_fn(|axis| self.nudge[axis].saturating_add(places[axis]));
        if self.surface == Surface::Pixels {
            self.nudge = way.map(|pixels| pixels.rem_euclid(1 << self.level.max(0)));
        }
        self.shift(self.distance([0, 0], way));
    }

    /// Moves by eighths of the surface, and by at least a cell.
    pub fn pan(&mut self, eighths: [i32; 2]) {
        let eighth = self.distance([0, 0], self.room.map(|side| side.div_ceil(8).into()));
        self.shift(from_fn(|axis| eighth[axis].clone().max(1.into()) * eighths[axis]));
    }

    /// The place in the middle.
    pub fn middle(&self) -> [i32; 2] {
        self.room.map(|side| i32::from(side) / 2)
    }

    /// Zooms in by this many doublings, keeping still what is at a place.
    pub fn zoom_at(&mut self, place: [i32; 2], doublings: i32) {
        let before = self.distance(self.middle(), place);
        let closest =
            if self.surface == Surface::Pixels { CLOSEST_LEVEL_OF_PIXELS } else { CLOSEST_LEVEL };
        let (level, nudge) = (self.level, std::mem::take(&mut self.nudge));
        self.level = level.saturating_add(doublings).clamp(FARTHEST_LEVEL, closest);
        if self.surface == Surface::Pixels && level.min(self.level) >= 0 {
            let aside: [i32; 2] = from_fn(|axis| place[axis] - self.middle()[axis]);
            return self.slide(from_fn(|axis| {
                ((nudge[axis] + aside[axis]) << self.level >> level) - aside[axis]
            }));
        }
        let after = self.distance(self.middle(), place);
        self.shift(from_fn(|axis| &before[axis] - &after[axis]));
    }

    /// Centres on the live cell in view that is nearest to a place, if there is one.
    pub fn snap_to(&mut self, place: [i32; 2], universe: &Universe) -> Result<bool, Error> {
        let offset = self.distance(self.middle(), place);
        let wanted = from_fn(|axis| &self.centre[axis] + &offset[axis]);
        let found = self.viewport().map_or(Ok(None), |it| nearest_cell(universe, it, &wanted))?;
        Ok(found.map(|cell| self.move_to(cell)).is_some())
    }

    /// Keeps a part in view from now on.
    pub fn fit(&mut self, part: Part) {
        self.mode = Mode::Fitting { part, settled_at: None };
    }

    pub(super) fn follow(&mut self, motion: Motion, generation: BigUint) {
        self.mode = Mode::Following(motion, generation);
    }

    /// Returns whether it was following.
    pub fn stop_following(&mut self) -> bool {
        let was_following = self.is_following();
        if was_following {
            self.mode = Mode::Free;
        }
        was_following
    }

    /// Fits or follows the generation that is about to be drawn.
    pub fn keep_up(&mut self, universe: &Universe) -> Result<(), Error> {
        match &mut self.mode {
            Mode::Free => {}
            Mode::Following(motion, at) => {
                let before = std::mem::replace(at, universe.generation().clone());
                let [from, to] = [before, at.clone()].map(|at| motion.travel(&at.into()));
                self.shift(from_fn(|axis| &to[axis] - &from[axis]));
            }
            Mode::Fitting { part, settled_at } => {
                let before = settled_at.replace(universe.generation().clone());
                if before != *settled_at
                    && let Some(area) = part.area(universe)?
                {
                    self.frame(&area, before.is_some());
                }
            }
        }
        Ok(())
    }

    /// A settled camera stays while it shows the area well enough, or the picture would shake.
    fn frame(&mut self, area: &Rect, is_settled: bool) {
        let most_dots = match self.surface {
            Surface::Pixels => 1 << CLOSEST_LEVEL,
            Surface::Characters(None) => 4,
            Surface::Characters(Some(_)) => 1,
        };
        // Centring on a whole cell and a whole dot can cost one of each.
        let room =
            self.counted_glyphs().dots(self.room.map(u32::from)).map(|dots| dots.saturating_sub(2));
        let level = Zoom::fit(&area.widened(1u8), room, most_dots).level();
        let window = self.window();
        if !is_settled || level > self.level + 1 || window.union(area) != window {
            (self.level, self.nudge) = (level, [0; 2]);
            self.centre = Rect::middle(area);
        }
    }

    fn unsettle(&mut self) {
        if let Mode::Fitting { settled_at, .. } = &mut self.mode {
            *settled_at = None;
        }
    }

    /// The characters whose dots the level counts.
    fn counted_glyphs(&self) -> Glyphs {
        match self.surface {
            // Like a pixel, it is one dot to a place.
            Surface::Pixels => Glyphs::Ascii,
            Surface::Characters(glyphs) => glyphs.unwrap_or(Glyphs::Braille),
        }
    }
}

//! Finding squares whose cells all move one way, at the speeds of gliders and the light ships.
//!
//! A square *moves* by d if four generations shift it by d wherever the square alone decides that,
//! which is all but a rim of four cells. By induction it then keeps doing so within its light cone.

use std::sync::atomic::Ordering::Relaxed;

use crate::base::bits::span;
use crate::engine::hashlife::base::window_of;
use crate::engine::hashlife::pass::{PassCost, Span};
use crate::engine::hashlife::squares::{Paces, Worker};
use crate::engine::hashlife::stages::PER_THREAD;
use crate::engine::hashlife::{BASE_LEVEL, Interruption, Solver};
use crate::kernel::{Stepper, Window};
use crate::tree::{Id, Node, Room, Store};

pub const PERIOD: u32 = 4;
/// Shifts per period: SE, S, SW, W, and then their opposites, which are called outbound.
pub const SHIFTS: [(i32, i32); 8] =
    [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)];

/// A bit for each of [`SHIFTS`] that a square moves by. Leaving a bit out is always safe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Headings(pub u8);

impl Headings {
    const NONE: Self = Self(0);
    const ANY: Self = Self(!0);
    /// A node stores its headings XOR this, so that its initial zero can mean "not known". A square
    /// with exactly these headings would store zero too, and is recorded as having none.
    const UNSTORED: u8 = 0b0101_0101;

    #[inline(always)]
    pub fn of(node: &Node) -> Option<Self> {
        let stored = node.motion.load(Relaxed);
        (stored != 0).then_some(Self(stored ^ Self::UNSTORED))
    }

    pub fn of_square(store: &Store, id: Id) -> Option<Self> {
        if id.is_empty() { Some(Self::ANY) } else { Self::of(store.node(id)) }
    }

    fn record(self, node: &Node) {
        let bits = if self.0 == Self::UNSTORED { 0 } else { self.0 };
        node.motion.store(bits ^ Self::UNSTORED, Relaxed);
    }

    pub fn is_outbound(self) -> bool {
        self.0 >> 4 != 0
    }

    /// What the squares have in common, so far as is known.
    fn shared_by(store: &Store, squares: &[Id]) -> Self {
        let known = squares.iter().filter_map(|&id| Self::of_square(store, id));
        Self(known.fold(!0, |shared, motion| shared & motion.0))
    }
}

impl Solver<'_> {
    /// Works out the motion of each of the squares.
    pub(super) fn survey(&mut self, squares: &Span, level: u32) -> Result<(), Interruption> {
        let bottom = self.stack.len();
        let unknown = self.push_unsurveyed(squares, level);
        for first in unknown.clone().step_by(self.batch_size) {
            let batch = first..unknown.end.min(first + self.batch_size);
            if level == BASE_LEVEL {
                let cost = PassCost { outputs: 0, room: Room::default(), per_thread: PER_THREAD };
                self.pass(batch.len(), cost, |worker, stretch| {
                    worker.survey_base(stretch.input(&batch, 1))
                })?;
            } else {
                self.survey_batch(&batch, level)?;
            }
            self.stack.truncate(unknown.end);
        }
        self.stack.truncate(bottom);
        Ok(())
    }

    /// The nine parts cover a square's light cone. Most squares fail on a quadrant, which is
    /// cheaper to look at.
    fn survey_batch(&mut self, batch: &Span, level: u32) -> Result<(), Interruption> {
        let quadrants = self.push_children(batch, 4);
        self.survey(&quadrants, level - 1)?;
        let hopeful = self.push_unsurveyed(batch, level);
        let cost =
            PassCost { outputs: 9, room: Room { nodes: 5, leaves: 0 }, per_thread: PER_THREAD };
        let parts = self.pass(hopeful.len(), cost, |worker, stretch| {
            worker.split(stretch.input(&hopeful, 1), stretch.output, Paces::default())
        })?;
        self.survey(&parts, level - 1)?;
        for (&square, parts) in self.stack[hopeful].iter().zip(self.stack[parts].chunks_exact(9)) {
            Headings::shared_by(self.store(), parts).record(self.store().node(square));
        }
        Ok(())
    }

    /// Pushes, once each, the squares whose motion is unknown and not ruled out by a quadrant.
    fn push_unsurveyed(&mut self, squares: &Span, level: u32) -> Span {
        let (store, unknown) = (&self.tree.store, &mut self.engine.scratch[0].claimed);
        let ids = &self.stack[squares.clone()];
        if level > BASE_LEVEL {
            let unsurveyed = ids.iter().filter(|&&id| Headings::of_square(store, id).is_none());
            unsurveyed.flat_map(|&id| store.children(id)).for_each(|child| store.prefetch(child));
        }
        for &id in ids {
            if Headings::of_square(store, id).is_some() {
                continue;
            }
            let node = store.node(id);
            if level > BASE_LEVEL && Headings::shared_by(store, &node.children) == Headings::NONE {
                Headings::NONE.record(node);
            } else {
                unknown.push(id);
            }
        }
        unknown.sort_unstable();
        unknown.dedup();
        self.push_claimed()
    }
}

impl Worker<'_> {
    fn survey_base(&mut self, squares: &[Id]) {
        squares.iter().for_each(|&square| self.store.prefetch_leaves_of(square));
        let stepper = self.scratch.base.stepper().expect("only two-state rules have streams");
        let store = &self.store;
        stepper.instructions().vectorised(
            #[inline(always)]
            || {
                for &square in squares {
                    let before = window_of(store.leaves(store.node(square).children));
                    let after = a_period_on(stepper, &before);
                    let mut motion = Headings::NONE;
                    for (bit, shift) in SHIFTS.into_iter().enumerate() {
                        let wrong = mismatch(&before, &after, shift)
                            .rows
                            .iter()
                            .fold(0, |any, row| any | row);
                        motion.0 |= u8::from(wrong == 0) << bit;
                    }
                    motion.record(store.node(square));
                }
            },
        );
    }
}

const RIM: usize = PERIOD as usize;
const INNER_COLUMNS: u64 = !0 >> (2 * RIM) << RIM;

/// Right inside the rim. Only the rows near cells are stepped.
#[inline(always)]
pub fn a_period_on(stepper: &mut Stepper, window: &Window) -> Window {
    let (mut after, strips) = (*window, span(window.strips_near_cells()));
    if !strips.is_empty() {
        stepper.advance_rows(
            &mut after.rows,
            strips.start * Window::STRIP..strips.end * Window::STRIP,
            PERIOD,
            false,
        );
    }
    after
}

#[inline(always)]
fn slide(row: u64, dx: i32) -> u64 {
    row << dx.max(0) >> (-dx).max(0)
}

/// The cells inside the rim where `after` is not `before` shifted.
#[inline(always)]
pub fn mismatch(before: &Window, after: &Window, (dx, dy): (i32, i32)) -> Window {
    let mut wrong = Window::EMPTY;
    let sources = &before.rows[RIM.wrapping_add_signed(-dy as isize)..][..Window::SIDE - 2 * RIM];
    for (y, &source) in (RIM..).zip(sources) {
        wrong.rows[y] = (slide(source, dx) ^ after.rows[y]) & INNER_COLUMNS;
    }
    wrong
}

/// Every cell within two of a live one, inside the rim.
#[inline(always)]
pub fn widened(window: &Window) -> Window {
    let mut wide = Window::EMPTY;
    for y in RIM..Window::SIDE - RIM {
        let row = window.rows[y - 2..=y + 2].iter().fold(0, |any, row| any | row);
        wide.rows[y] = row | row << 1 | row >> 1 | row << 2 | row >> 2;
    }
    wide
}

/// Advances the centre of a window, and returns where the cells that seem to be outbound ships should then be.
#[inline(always)]
pub fn advance_and_follow_outbound(
    stepper: &mut Stepper,
    window: &mut Window,
    generations: u32,
) -> Window {
    let (before, sample) = (*window, a_period_on(stepper, window));
    if generations >= PERIOD {
        *window = sample;
    }
    stepper.advance_centre(window, generations.checked_sub(PERIOD).unwrap_or(generations), false);

    let more_periods = (generations / PERIOD) as i32 - 1;
    let mut ships = Window::EMPTY;
    for &(dx, dy) in &SHIFTS[4..] {
        let spoilt = widened(&mismatch(&before, &sample, (dx, dy)));
        let first_source = (2 * RIM).wrapping_add_signed(-(dy * more_periods) as isize);
        let sources = sample.rows[first_source..].iter().zip(&spoilt.rows[first_source..]);
        for (row, (cells, spoilt)) in
            ships.rows[2 * RIM..Window::SIDE - 2 * RIM].iter_mut().zip(sources)
        {
            *row |= slide(cells & !spoilt, dx * more_periods);
        }
    }
    widened(&ships)
}

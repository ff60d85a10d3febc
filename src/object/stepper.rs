//! A rule and its grid, acting on lists of cells in reading order.
//!
//! The engines are faster by far. This is only for what they cannot do: saying which cells caused
//! which, and stepping a small object in less time than a universe takes to set up. Under a rule that
//! alternates, a list is taken at an even generation, and `time` counts from there.

use std::cell::RefCell;

use super::scan;
use super::sheet::Sheet;
use crate::base::{Error, Monitor};
use crate::engine::naive::fate;
use crate::geometry::{Cell, LiveCell, Space};
use crate::rule::{CENTRE, Family, Grid, Rule, endless_axes};

/// What some cells of a neighbourhood add up to. It decides the next state of the centre.
///
/// A rule's table has a bit for each place, a decision tree a byte, and a range rule a count. Above
/// those lie the centre's own state, and then the number of walls.
pub type Sum = i128;
const CENTRE_SHIFT: u32 = 80;
const WALL_SHIFT: u32 = 88;
const WALL: u8 = 6;

/// The live cells that one cell sees, itself included.
pub struct Neighbourhood<'a> {
    pub centre: Cell,
    pub sum: Sum,
    /// Places in `seen`.
    members: &'a [u32],
    seen: &'a [LiveCell],
    /// On a grid, for each that is seen its place in the list.
    indices: Option<&'a [usize]>,
}

impl Neighbourhood<'_> {
    /// The place of each in the list, and the cell where it is seen.
    #[inline(always)]
    pub fn members(&self) -> impl DoubleEndedIterator<Item = (usize, &LiveCell)> {
        let member = |&at: &u32| {
            (self.indices.map_or(at as usize, |it| it[at as usize]), &self.seen[at as usize])
        };
        self.members.iter().map(member)
    }
}

pub struct ListStepper {
    pub rule: Rule,
    range: i64,
    /// For each place of a neighbourhood, in reading order. Where it is 0 a cell does not count.
    weights: Vec<i32>,
    sheet: RefCell<Option<Sheet>>,
}

impl ListStepper {
    /// The error is [`Error::Invalid`] if the rule has no objects, and says why.
    pub fn of(rule: &Rule) -> Result<Self, Error> {
        let lacks = |why| Err(Error::Invalid(format!("{rule} has no separate objects: {why}")));
        if rule.fills_empty_space() {
            return lacks("cells are born where there are none");
        }
        if rule.tells_odd_cells() {
            return lacks("its odd and even cells differ, which no apgcode tells");
        }
        let (range, touching) = (rule.range() as i64, rule.touching());
        let weight = |(x, y): (i64, i64)| match rule.family() {
            Family::Range { rule, .. } => rule.weight(x as i32, y as i32),
            _ => touching.contains(&(x, y)).into(),
        };
        let places = (-range..=range).flat_map(|y| (-range..=range).map(move |x| (x, y)));
        let weights = places.map(weight).collect();
        Ok(Self { rule: rule.clone(), range, weights, sheet: RefCell::default() })
    }

    pub fn on_plane(&self) -> Self {
        let (rule, weights) = (self.rule.with_grid(None), self.weights.clone());
        Self { rule, range: self.range, weights, sheet: RefCell::default() }
    }

    pub fn grid(&self) -> Option<Grid> {
        self.rule.grid()
    }

    pub fn range(&self) -> i64 {
        self.range
    }

    pub fn space(&self) -> Space {
        Space { reach: 2 * self.range, is_endless: endless_axes(self.grid()) }
    }

    /// Whether the background blinks, so that every period is even.
    pub fn alternates(&self) -> bool {
        self.rule.alternates()
    }

    /// The part of a shift that lies along the endless axes.
    pub fn free_part(&self, shift: Cell) -> Cell {
        let [along_x, along_y] = endless_axes(self.grid());
        Cell { x: shift.x * i64::from(along_x), y: shift.y * i64::from(along_y) }
    }

    /// What a generation of so many cells costs, where a cell of the 3 x 3 neighbourhood costs 1.
    pub fn work(&self, cells: u64) -> u64 {
        cells.saturating_mul(self.range as u64)
    }

    /// The shift that makes `now` of `then`, if there is one that the rule cannot tell after so long.
    pub fn shift_between(&self, then: &[LiveCell], now: &[LiveCell], time: u64) -> Option<Cell> {
        let shift = self.free_part(now.first()?.at - then.first()?.at);
        let is_back = now.len() == then.len()
            && now.iter().zip(then).all(|(&now, &then)| now == then + shift)
            && (time.is_multiple_of(2) || !self.alternates());
        is_back.then_some(shift)
    }

    pub fn step(
        &self,
        cells: &[LiveCell],
        time: u64,
        monitor: &mut Monitor,
    ) -> Result<Vec<LiveCell>, Error> {
        monitor.spend(self.work(cells.len() as u64) as usize)?;
        if self.grid().is_none() {
            let mut sheet = self.sheet.borrow_mut();
            let sheet = sheet.get_or_insert_with(|| Sheet::new(&self.rule));
            if let Some(next) = sheet.step(cells, time % 2 == 1) {
                return Ok(next);
            }
        }
        let mut next = Vec::with_capacity(cells.len() + 8);
        self.scan(
            cells,
            #[inline(always)]
            |near| {
                let state = self.fate(near.sum, time);
                next.extend((state != 0).then_some(LiveCell { at: near.centre, state }));
            },
        );
        Ok(next)
    }

    /// Visits, in reading order, every cell of the grid whose neighbourhood has members.
    #[inline(always)]
    pub fn scan(&self, cells: &[LiveCell], mut visit: impl FnMut(&Neighbourhood)) {
        let (grid, is_two_state) = (self.grid(), self.rule.is_two_state_3x3());
        let images = grid.map(|grid| scan::with_images(grid, self.range, cells));
        let (seen, indices) = images.as_ref().map_or((cells, None), |it| (&it.0, Some(&it.1[..])));
        let sum_of = |centre: Cell, members: &[u32]| {
            members.iter().map(|&at| self.term(centre, seen[at as usize])).sum()
        };
        let mut visit_inside = |centre: Cell, sum: Sum, members: &[u32]| {
            if !members.is_empty() && grid.is_none_or(|it| it.contains(centre.x, centre.y)) {
                visit(&Neighbourhood { centre, sum, members, seen, indices });
            }
        };
        if self.range == 1 {
            let counted =
                self.weights.iter().fold(0, |all, &it| all << 1 | usize::from(it != 0)) | CENTRE;
            return scan::blocks(
                seen,
                #[inline(always)]
                |centre, bits, places| {
                    let (bits, mut members, mut count) = (bits & counted, [0; 9], 0);
                    for (at, &place) in places.iter().enumerate().rev() {
                        members[count] = place;
                        count += bits >> at & 1;
                    }
                    let two_state = || bits as Sum | Sum::from(bits & CENTRE != 0) << CENTRE_SHIFT;
                    let sum =
                        if is_two_state { two_state() } else { sum_of(centre, &members[..count]) };
                    visit_inside(centre, sum, &members[..count]);
                },
            );
        }
        let mut members = Vec::new();
        scan::windows(seen, self.range, |centre, rows| {
            let counts = |&at: &usize| {
                seen[at].at == centre || self.weights[self.place(seen[at].at - centre)] != 0
            };
            members.clear();
            members.extend(rows.iter().flat_map(Clone::clone).filter(counts).map(|at| at as u32));
            visit_inside(centre, sum_of(centre, &members), &members);
        });
    }

    #[inline(always)]
    fn place(&self, offset: Cell) -> usize {
        ((offset.y + self.range) * (2 * self.range + 1) + offset.x + self.range) as usize
    }

    /// What a member adds to the sum of a neighbourhood.
    #[inline(always)]
    pub fn term(&self, centre: Cell, LiveCell { at, state }: LiveCell) -> Sum {
        let place = self.place(at - centre);
        let weight = self.weights[place];
        let seen = match self.rule.family() {
            Family::TwoState(_) | Family::Generations { .. } => {
                Sum::from(state == 1) << (8 - place)
            }
            Family::Marked { .. } | Family::Tree(_) => Sum::from(state) << (8 * place),
            Family::Range { stored, has_history, .. } => {
                let weight_of = |state: u8| Sum::from(stored.state_weights[usize::from(state)]);
                let gain = weight_of(if *has_history { state % 2 } else { state }) - weight_of(0);
                let is_wall = *has_history && state == WALL && weight != 0;
                Sum::from(weight) * gain + (Sum::from(is_wall) << WALL_SHIFT)
            }
        };
        seen + (Sum::from(state * u8::from(at == centre)) << CENTRE_SHIFT)
    }

    /// The state of the centre that a sum holds.
    #[inline(always)]
    pub fn centre(sum: Sum) -> u8 {
        // A count can be negative, and then borrows from what lies above it.
        ((sum + (1 << (CENTRE_SHIFT - 1))) >> CENTRE_SHIFT) as u8
    }

    /// The next state of the centre.
    #[inline(always)]
    pub fn fate(&self, sum: Sum, time: u64) -> u8 {
        let (state, parity) = (Self::centre(sum), (time % 2) as usize);
        let block = || *sum.to_le_bytes().first_chunk().expect("a sum has 16 bytes");
        match self.rule.family() {
            Family::TwoState(base) => base.tables[parity].next(sum as usize & 0o777).into(),
            Family::Generations { base, states } => {
                fate::decaying(state, *states, base.written.next(sum as usize & 0o777))
            }
            Family::Marked { base, marks } => fate::marked(base, *marks, &block()),
            Family::Tree(tree) => fate::by_tree(tree, &block()),
            Family::Range { rule, stored, has_history } => {
                let is_dead = if *has_history { state % 2 == 0 } else { state == 0 };
                let counts = if is_dead { &stored.birth } else { &stored.survival };
                let lives = counts[parity].contains(stored.count_when_empty + sum as i64);
                match has_history {
                    true => fate::history(
                        state,
                        (sum - Sum::from(sum as i64)) >> WALL_SHIFT != 0,
                        lives,
                    ),
                    false => fate::decaying(state, rule.states(), lives),
                }
            }
        }
    }
}

//! Judging whether two layers would pay, from a sample of the squares that a step has made.

use super::Streams;
use super::motion::{self, SHIFTS};
use crate::engine::hashlife::HashLife;
use crate::engine::hashlife::base::window_of;
use crate::kernel::{Stepper, Window};
use crate::tree::{Id, Store};

const SAMPLES: usize = 96;
/// A larger square is judged by its first windows.
const WINDOWS_PER_SAMPLE: usize = 24;
/// Ships that the rim cuts cannot be followed.
const UNSURE_RIM: usize = 8;

/// What has happened since the chooser last asked.
#[derive(Default)]
pub struct Traffic {
    /// The first node that is new.
    first_node: usize,
    solved_before: usize,
    /// Pairs with cells in both layers that were solved a layer at a time.
    pub held_apart: usize,
}

impl Streams {
    /// The share of the new nodes that hold nothing but ships going opposite ways.
    pub fn opposed_share(&mut self, hashlife: &mut HashLife, store: &Store) -> f64 {
        let fresh = Traffic {
            first_node: store.size().nodes,
            solved_before: hashlife.solved,
            held_apart: 0,
        };
        let first = std::mem::replace(&mut self.traffic, fresh).first_node;
        let Some(stepper) = hashlife.scratch[0].base.stepper().filter(|it| !it.alternates()) else {
            return 0.0;
        };
        let is_opposed = |&id: &Id| {
            let headings = windows(store, id)
                .try_fold(0, |all, window| Some(all | headings(stepper, &window)?));
            headings.is_some_and(|bits| bits & bits >> 4 != 0)
        };
        store.sample(first, SAMPLES).filter(is_opposed).count() as f64 / SAMPLES as f64
    }

    #[cfg(test)]
    pub fn held_apart(&self) -> usize {
        self.traffic.held_apart
    }

    /// The share of the squares solved that were pairs held apart.
    pub fn apart_share(&mut self, hashlife: &HashLife) -> f64 {
        let fresh = Traffic { solved_before: hashlife.solved, ..Traffic::default() };
        let Traffic { solved_before, held_apart, .. } = std::mem::replace(&mut self.traffic, fresh);
        (held_apart + 1) as f64 / (hashlife.solved - solved_before + 1) as f64
    }
}

fn windows(store: &Store, id: Id) -> impl Iterator<Item = Window> {
    let mut unvisited = vec![id];
    let next = move || loop {
        let children = store.children(unvisited.pop()?);
        if children.contains(&Id::NOT_A_SQUARE) {
            return None;
        }
        if children.iter().any(|child| child.is_leaf()) {
            return Some(window_of(children.map(|leaf| store.leaf(leaf))));
        }
        unvisited.extend(children.into_iter().filter(|child| !child.is_empty()));
    };
    std::iter::from_fn(next).take(WINDOWS_PER_SAMPLE)
}

/// A bit for each of [`SHIFTS`] that some ship follows, or `None` if there are other cells too.
fn headings(stepper: &mut Stepper, before: &Window) -> Option<u8> {
    let after = motion::a_period_on(stepper, before);
    let inner = UNSURE_RIM..Window::SIDE - UNSURE_RIM;
    let columns = !0 >> (2 * UNSURE_RIM) << UNSURE_RIM;
    let (mut unexplained, mut headings) = (after.rows.map(|row| row & columns), 0);
    for (bit, shift) in SHIFTS.into_iter().enumerate() {
        let spoilt = motion::widened(&motion::mismatch(before, &after, shift));
        for y in inner.clone() {
            headings |= u8::from(unexplained[y] & !spoilt.rows[y] != 0) << bit;
            unexplained[y] &= spoilt.rows[y];
        }
    }
    unexplained[inner].iter().all(|&row| row == 0).then_some(headings)
}

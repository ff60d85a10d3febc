//! The state that stands for a pixel of many cells: the commonest in its fullest part.
//!
//! Counting every cell's state would cost all the distinct squares in view, for each picture. This
//! follows one path down from each pixel, and no square twice.

use ahash::AHashMap;

use crate::tree::{Id, Leaf, States, Store};

pub struct StateLayer {
    /// Row by row.
    pub pixels: Vec<u8>,
    known: AHashMap<Id, u8>,
}

impl StateLayer {
    pub fn new(pixels: usize) -> Self {
        Self { pixels: vec![0; pixels], known: AHashMap::new() }
    }

    /// For a square that is not empty.
    pub fn state_of(&mut self, store: &Store, mut id: Id) -> u8 {
        let mut path = Vec::new();
        let state = loop {
            if let Some(&state) = self.known.get(&id) {
                break state;
            }
            path.push(id);
            if id.is_leaf() {
                break commonest(&store.states(id), [0, 0], Leaf::SIDE);
            }
            let children = store.children(id).into_iter();
            id = children.max_by_key(|&child| store.capped_population(child)).unwrap_or(id);
        };
        self.known.extend(path.into_iter().map(|id| (id, state)));
        state
    }
}

/// The commonest state but 0 in the square of a leaf with this corner and side.
pub fn commonest(states: &States, [left, top]: [usize; 2], side: usize) -> u8 {
    if side == 1 {
        return states[top][left];
    }
    let (mut counts, mut best) = ([0u16; 256], 0);
    let cells = states[top..top + side].iter().flat_map(|row| &row[left..left + side]);
    for state in cells.map(|&state| usize::from(state)).filter(|&state| state != 0) {
        counts[state] += 1;
        best = if counts[state] > counts[best] { state } else { best };
    }
    best as u8
}

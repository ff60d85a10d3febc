//! The next state of one cell, in each family of the 3 x 3 neighbourhood.

use crate::rule::{Base, DecisionTree, Marks, Table};

/// The states of a 3 x 3 block, row by row.
pub type Block = [u8; 9];

const CENTRE: usize = 4;

fn lives(table: &Table, block: &Block, is_alive: impl Fn(u8) -> bool) -> bool {
    table.next(block.iter().fold(0, |bits, &state| bits << 1 | usize::from(is_alive(state))))
}

/// State 1 is a cell that differs from the background, before the step and after it.
pub fn two_state(base: &Base, block: &Block, background_alive: bool) -> u8 {
    let next = |block| lives(&base.written, block, |state| (state == 1) != background_alive);
    u8::from(next(block) != next(&[0; 9]))
}

/// `lives` says whether state 0 is born, or state 1 survives.
pub fn decaying(state: u8, states: usize, lives: bool) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}

pub fn generations(base: &Base, states: usize, block: &Block) -> u8 {
    decaying(block[CENTRE], states, lives(&base.written, block, |state| state == 1))
}

pub fn by_tree(tree: &DecisionTree, block: &Block) -> u8 {
    let mut node = tree.root;
    for &(x, y) in &tree.cells {
        node = tree.links[node as usize + usize::from(block[(3 * (y + 1) + x + 1) as usize])];
    }
    node as u8
}

pub fn marked(base: &Base, marks: Marks, block: &Block) -> u8 {
    let is_neighbour = |&at: &usize| base.neighbours >> (8 - at) & 1 != 0;
    let around =
        NeighbourStates((0..9).filter(is_neighbour).fold(0, |set, at| set | 1 << block[at]));
    let lives_with = |is_alive: &dyn Fn(u8) -> bool| {
        // Under B0 the background is always alive, and the live states stand for its holes.
        two_state(base, &block.map(|state| is_alive(state).into()), base.written.next(0)) == 1
    };
    match (marks, block[CENTRE]) {
        (Marks::Investigator, state) => investigator(state, around, |alive| {
            lives_with(&|state| {
                [1, 2, 4, 6, 8, 10, 12, 15, 16].contains(&state) || alive.contains(&state)
            })
        }),
        (_, state) => super_state(state, around, lives_with(&|state| state % 2 == 1)),
    }
}

/// The states that occur among a cell's neighbours.
#[derive(Clone, Copy)]
struct NeighbourStates(u32);

impl NeighbourStates {
    fn has(self, state: u8) -> bool {
        self.0 >> state & 1 != 0
    }

    fn has_any(self, states: &[u8]) -> bool {
        states.iter().any(|&state| self.has(state))
    }

    fn odd_states(self) -> Vec<u8> {
        (1..26).step_by(2).filter(|&state| self.has(state)).collect()
    }

    /// The state in which a cell is born, which it takes from its parents.
    fn offspring(self) -> u8 {
        match self.odd_states()[..] {
            [state @ 9..=25] | [3, state @ 13..=25] | [7, state @ (9 | 11)] => state,
            ref parents @ [_, ..] if parents.iter().all(|&it| it == 7 || it >= 13) => 13,
            _ => 1,
        }
    }
}

/// Under a range rule, where `by_wall` says that state 6 is in the neighbourhood.
pub fn history(state: u8, by_wall: bool, lives: bool) -> u8 {
    super_state(state, NeighbourStates(u32::from(by_wall) << 6), lives)
}

/// A History rule is a Super rule in which only the first seven states occur.
fn super_state(state: u8, around: NeighbourStates, lives: bool) -> u8 {
    let by_wall = around.has(6);
    let by_live = || !around.odd_states().is_empty();
    match state {
        0 | 2 | 10 | 12 if lives => around.offspring(),
        1 | 9 | 11 if by_wall || !lives => state + 1,
        3 | 5 if by_wall || !lives => 4,
        4 if lives => 3,
        0..=6 | 9..=12 => state,
        _ if by_wall => 0,
        7 | 8 if lives => 7,
        7 | 8 => 8,
        14 | 16 | 18 | 20 | 22 | 24 if lives => around.offspring(),
        14 => 0,
        16 if around.has(14) || by_live() => 14,
        18 if around.has(22) => 22,
        20 if around.has(18) => 18,
        22 if around.has(20) => 20,
        24 if around.has_any(&[14, 18]) || by_live() => 18,
        _ if state % 2 == 1 && !lives => 0,
        _ => state,
    }
}

/// `lives` is given the two states that are alive only for a dead cell, or only for a live one.
fn investigator(state: u8, around: NeighbourStates, lives: impl Fn([u8; 2]) -> bool) -> u8 {
    match state {
        0 if around.has_any(&[8, 9, 12, 13, 14]) => 1,
        0 if around.has_any(&[15, 16]) && !around.has(1) => 0,
        0 => lives([17, 19]).into(),
        1 if around.has_any(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => lives([18, 20]).into(),
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}

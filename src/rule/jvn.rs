//! John von Neumann's rule of 29 states, and Renato Nobili's and Tim Hutton's of 32.
//!
//! ```text
//! 0        ground                   1..=8    sensitised
//! 9 + d    ordinary arrow, quiet    13 + d   excited     d: 0 east, 1 north, 2 west, 3 south
//! 17 + d   special arrow, quiet     21 + d   excited
//! 25..=28  confluent: idle, charged, emitting, both
//! 29..=31  crossing that emits east and west, north and south, or all ways
//! ```
//!
//! A cell tells only seven kinds of neighbour apart, so the tree is built from one state of each.

use super::appearance::Appearance;
use super::decision::TreeBuilder;
use super::{DecisionTree, Definition, Family};

const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const EXCITED: u8 = 4;
const CONFLUENT: u8 = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
enum JvnRule {
    VonNeumann,
    Nobili,
    Hutton,
}

/// The rule of this name, in capitals.
pub(super) fn named(name: &str) -> Option<Definition> {
    let (name, variant, states) = match name {
        "JVN29" | "JVN-29" => ("JvN29", JvnRule::VonNeumann, 29),
        "NOBILI32" | "JVN-32" => ("Nobili32", JvnRule::Nobili, 32),
        "HUTTON32" | "MODJVN-32" => ("Hutton32", JvnRule::Hutton, 32),
        _ => return None,
    };
    let definition = Definition::new(name.into(), Family::Tree(tree(variant, states)));
    let appearance = Appearance::von_neumann(states.into()).named((0..states).map(state_name));
    Some(Definition { appearance, ..definition })
}

fn state_name(state: u8) -> String {
    const CONFLUENTS: [&str; 4] = ["idle", "charged", "emitting", "charged and emitting"];
    const CROSSINGS: [&str; 3] = ["east and west", "north and south", "all ways"];
    match (state, Arrow::of(state)) {
        (_, Some(arrow)) => format!(
            "{} {} arrow, {}",
            if arrow.excited { "excited" } else { "quiet" },
            if arrow.special { "special" } else { "ordinary" },
            ["east", "north", "west", "south"][arrow.direction],
        ),
        (0, _) => "ground".into(),
        (1..=8, _) => format!("sensitised {state}"),
        (25..=28, _) => format!("confluent, {}", CONFLUENTS[usize::from(state - 25)]),
        _ => format!("crossing, emitting {}", CROSSINGS[usize::from(state - 29)]),
    }
}

#[derive(Clone, Copy)]
struct Arrow {
    special: bool,
    excited: bool,
    direction: usize,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let bits = state.checked_sub(ORDINARY).filter(|&bits| bits < 16)?;
        Some(Self { special: bits & 8 != 0, excited: bits & 4 != 0, direction: (bits & 3).into() })
    }

    fn state(self, excited: bool) -> u8 {
        let quiet = if self.special { SPECIAL } else { ORDINARY } + self.direction as u8;
        if excited { quiet + EXCITED } else { quiet }
    }
}

/// What a neighbour is to the cell.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Neighbour {
    /// An arrow that points at the cell.
    Input { special: bool, excited: bool },
    /// An arrow that does not.
    Output,
    /// A confluent or crossing state that emits toward the cell.
    Emitter,
    #[default]
    Other,
}

const EXCITED_ORDINARY: Neighbour = Neighbour::Input { special: false, excited: true };
const EXCITED_SPECIAL: Neighbour = Neighbour::Input { special: true, excited: true };
const QUIET_ORDINARY: Neighbour = Neighbour::Input { special: false, excited: false };

impl Neighbour {
    /// `side` is the direction in which the neighbour lies.
    fn of(state: u8, side: usize) -> Self {
        match (Arrow::of(state), state, side % 2) {
            (Some(Arrow { special, excited, direction }), ..) if direction == side ^ 2 => {
                Self::Input { special, excited }
            }
            (Some(_), ..) => Self::Output,
            (_, 27 | 28 | 31, _) | (_, 29, 0) | (_, 30, 1) => Self::Emitter,
            _ => Self::Other,
        }
    }

    fn is_input(self) -> bool {
        matches!(self, Self::Input { .. })
    }

    fn is_excited_input(self) -> bool {
        matches!(self, Self::Input { excited: true, .. })
    }
}

#[derive(Clone, Copy, Default)]
struct Surroundings {
    centre: u8,
    /// By direction.
    sides: [Neighbour; 4],
    /// For an arrow in Hutton's rule, the state that it points at; but 17 for any quiet special
    /// arrow, and 9 for any other state above 8.
    front: u8,
}

impl Surroundings {
    fn has(&self, kind: Neighbour) -> bool {
        self.sides.contains(&kind)
    }

    fn feeds(&self, arrow: Arrow) -> bool {
        let behind = (0..4).filter(|&side| side != arrow.direction).map(|side| self.sides[side]);
        behind.into_iter().any(|it| it.is_excited_input() || it == Neighbour::Emitter)
    }

    fn crossing(&self) -> u8 {
        let along = |axis: usize| [axis, axis + 2].map(|side| self.sides[side]);
        match [0, 1].map(|axis| along(axis).contains(&EXCITED_ORDINARY)) {
            [true, false] => 29,
            [false, true] => 30,
            [true, true] => 31,
            [false, false] => CONFLUENT,
        }
    }

    /// Whether a confluent cell is charged: all its ordinary inputs are excited, and there is one.
    fn charges(&self) -> bool {
        self.has(EXCITED_ORDINARY) && !self.has(QUIET_ORDINARY)
    }

    fn next_confluent(&self, state: u8) -> u8 {
        CONFLUENT + u8::from(self.charges()) + 2 * u8::from(matches!(state, 26 | 28))
    }

    /// An arrow is destroyed by an excited input of the other kind.
    fn next_arrow(&self, arrow: Arrow) -> u8 {
        let enemy = if arrow.special { EXCITED_ORDINARY } else { EXCITED_SPECIAL };
        if self.has(enemy) { 0 } else { arrow.state(self.feeds(arrow)) }
    }

    fn next_von_neumann(&self, is_nobili: bool) -> u8 {
        let (state, special) = (self.centre, self.has(EXCITED_SPECIAL));
        if let Some(arrow) = Arrow::of(state) {
            return self.next_arrow(arrow);
        }
        let passes_through = |axis: usize| {
            let ends = [self.sides[axis], self.sides[axis + 2]];
            ends.contains(&Neighbour::Output)
                && (ends.contains(&EXCITED_ORDINARY) || ends.contains(&QUIET_ORDINARY))
        };
        let confluent = if state > 28 { CONFLUENT } else { state };
        match usize::from(state) {
            at @ 0..=8 if special || self.has(EXCITED_ORDINARY) => {
                [1, 3, 5, 7, 11, 17, 19, 25, 10][at]
            }
            at @ 0..=8 => [0, 2, 4, 6, 8, 12, 18, 20, 9][at],
            _ if special => 0,
            _ if is_nobili && passes_through(0) && passes_through(1) => self.crossing(),
            _ if is_nobili && !self.charges() && !self.has(Neighbour::Output) => confluent,
            _ => self.next_confluent(confluent),
        }
    }

    fn next_hutton(&self) -> u8 {
        let count = |is: fn(Neighbour) -> bool| self.sides.into_iter().filter(|&it| is(it)).count();
        let is_crossed =
            || count(Neighbour::is_input) == 2 && count(|it| it == Neighbour::Output) == 2;
        match (self.centre, Arrow::of(self.centre)) {
            (0..=8, _) => self.next_hutton_sensitised(),
            (_, Some(arrow)) => self.next_hutton_arrow(arrow),
            _ if self.has(EXCITED_SPECIAL) => 0,
            (29.., _) => self.crossing(),
            (CONFLUENT, _) if is_crossed() => self.crossing(),
            (state, _) => self.next_confluent(state),
        }
    }

    /// What is built is turned to suit the arrow that builds it.
    fn next_hutton_sensitised(&self) -> u8 {
        let state = usize::from(self.centre);
        let Some(side) = [2, 3, 0, 1].into_iter().find(|&at| self.sides[at].is_excited_input())
        else {
            return [0, 2, 4, 6, 8, 7, 17, 15, 8][state];
        };
        let turned = |kind: u8, turns: usize| kind + ((side + 2 + turns) % 4) as u8;
        match (state, self.has(EXCITED_ORDINARY)) {
            (0..=3, true) => [1, 3, 5, 7][state],
            (0 | 8, false) => turned(ORDINARY, 0),
            (1..=4, false) => [2, 4, 6, 8][state - 1],
            (4, true) => turned(ORDINARY, 2),
            (5, true) if self.sides[side] == EXCITED_SPECIAL => turned(CONFLUENT, 0),
            (5, true) => turned(SPECIAL, 0),
            (5, false) => turned(ORDINARY, 3),
            (6, true) => turned(SPECIAL, 2),
            (6, false) => turned(SPECIAL, 1),
            (7, true) => CONFLUENT,
            (7, false) => turned(SPECIAL, 3),
            _ => turned(ORDINARY, 1),
        }
    }

    fn next_hutton_arrow(&self, arrow: Arrow) -> u8 {
        let (ordinary, special) = (self.has(EXCITED_ORDINARY), self.has(EXCITED_SPECIAL));
        let other_kind = Arrow { special: !arrow.special, ..arrow };
        if !arrow.special {
            return match (arrow.excited, self.feeds(arrow), self.front) {
                _ if special => 0,
                (false, true, 5 | 8 | SPECIAL) | (true, true, 4 | 8 | SPECIAL) => 0,
                (true, true, 7) => 1,
                (true, false, 7) => 0,
                (true, false, 0..=3) => other_kind.state(true),
                (_, fed, _) => arrow.state(fed),
            };
        }
        match (arrow.excited, self.front) {
            (true, 1..=4) if ordinary => other_kind.state(true),
            (true, 1..=4) if self.has(QUIET_ORDINARY) => self.centre,
            (true, 5..=8) if !ordinary && self.has(QUIET_ORDINARY) => other_kind.state(false),
            (true, 0) => arrow.state(special),
            _ => self.next_arrow(arrow),
        }
    }

    /// With this state on one side.
    fn beside(mut self, side: usize, state: u8, variant: JvnRule) -> Self {
        self.sides[side] = Neighbour::of(state, side);
        let is_front = Arrow::of(self.centre).is_some_and(|arrow| arrow.direction == side);
        if is_front && variant == JvnRule::Hutton {
            self.front = if (17..=20).contains(&state) { SPECIAL } else { state.min(ORDINARY) };
        }
        self
    }
}

fn tree(variant: JvnRule, states: u8) -> DecisionTree {
    let mut builder = TreeBuilder::new(states.into());
    let by_centre: Vec<u32> = (0..states)
        .map(|centre| {
            let alone = Surroundings { centre, ..Surroundings::default() };
            let alike = std::array::from_fn(|side| {
                let seen = |state| {
                    let around = alone.beside(side, state, variant);
                    (around.sides[side], around.front)
                };
                let first_like = |state| (0..state).find(|&other| seen(other) == seen(state));
                (0..states).map(|state| first_like(state).unwrap_or(state)).collect()
            });
            subtree(&mut builder, variant, &alike, alone, 0)
        })
        .collect();
    let root = builder.node(&by_centre);
    builder.finish(vec![(0, 0), (1, 0), (0, -1), (-1, 0), (0, 1)], root)
}

/// `alike` has, for each side and state, the lowest state that has the same effect there.
fn subtree(
    builder: &mut TreeBuilder,
    variant: JvnRule,
    alike: &[Vec<u8>; 4],
    around: Surroundings,
    side: usize,
) -> u32 {
    let Some(lowest) = alike.get(side) else {
        return u32::from(match variant {
            JvnRule::Hutton => around.next_hutton(),
            _ => around.next_von_neumann(variant == JvnRule::Nobili),
        });
    };
    let mut links = [0; 32];
    for (state, &like) in lowest.iter().enumerate() {
        links[state] = if usize::from(like) == state {
            subtree(builder, variant, alike, around.beside(side, like, variant), side + 1)
        } else {
            links[usize::from(like)]
        };
    }
    builder.node(&links[..lowest.len()])
}

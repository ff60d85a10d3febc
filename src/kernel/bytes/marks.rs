//! History, Super and Investigator. Each state has flags for what it does to its neighbours, and a
//! cell's fate follows from its own state, the base rule and the union of the flags around it.

use super::generations::{Alive, BaseTable};
use super::step::{Around, ByteStep, side_by_side};
use super::vector::Bytes;
use crate::base::bits::ones;
use crate::rule::Base;

/// A byte for each of up to 32 states.
#[derive(Clone, Copy)]
struct ByState([[u8; 16]; 2]);

impl ByState {
    fn new(entry: impl Fn(u8) -> u8) -> Self {
        Self([0, 16].map(|first| std::array::from_fn(|at| entry(first + at as u8))))
    }

    /// Each flag, for the states that are listed beside it.
    fn of_flags(flags: &[(u8, &[u8])]) -> Self {
        let of = |state| flags.iter().filter(|(_, all)| all.contains(&state)).map(|f| f.0).sum();
        Self::new(of)
    }

    /// Unless `WIDE`, all states are below 16.
    #[inline(always)]
    fn of<V: Bytes, const WIDE: bool>(&self, cells: V) -> V {
        let low = cells.look_up(&self.0[0]);
        if WIDE { cells.has(16).select(cells.look_up(&self.0[1]), low) } else { low }
    }
}

/// What all three families have.
#[derive(Clone, Copy)]
struct Common {
    base: BaseTable,
    /// As the bits of a neighbourhood.
    neighbours: usize,
    flags: ByState,
}

impl Common {
    fn new(base: &Base, flags: &[(u8, &[u8])]) -> Self {
        let (table, flags) = (BaseTable::of(&base.tables[0]), ByState::of_flags(flags));
        Self { base: table, neighbours: base.neighbours, flags }
    }

    #[inline(always)]
    fn flags_of<V: Bytes, const WIDE: bool>(&self, [west, cells, east]: [V; 3]) -> [V; 3] {
        let flags = &self.flags;
        [flags.of::<V, WIDE>(west), flags.of::<V, WIDE>(cells), flags.of::<V, WIDE>(east)]
    }

    #[inline(always)]
    fn union<V: Bytes>(&self, [above, beside, below]: [[V; 3]; 3]) -> V {
        let counted = |corner: usize| if self.neighbours & corner == 0 { 0 } else { !0 };
        let falling = above[0].or(below[2]).masked(counted(0o400));
        let rising = above[2].or(below[0]).masked(counted(0o100));
        above[1].or(below[1]).or(beside[0]).or(beside[2]).or(falling).or(rising)
    }
}

#[inline(always)]
fn alive_by<V: Bytes>(flag: u8, [west, centre, east]: [V; 3]) -> Alive<V> {
    Alive::of([west.has(flag), centre.has(flag), east.has(flag)])
}

const ODD: u8 = 1;
const SIX: u8 = 2;
/// A live state that may be handed on to a new cell.
const LABEL: u8 = 4;
const FOURTEEN: u8 = 8;
const EIGHTEEN: u8 = 16;
const TWENTY: u8 = 32;
const TWENTY_TWO: u8 = 64;
/// In place of a state: this case does not apply.
const UNAFFECTED: u8 = u8::MAX;

/// Super, of which History is the first seven states.
#[derive(Clone, Copy)]
pub struct Super {
    common: Common,
    beside_six: ByState,
    /// By the base rule. A new cell is given state 1, and then its label if it has one.
    if_alive: ByState,
    if_dead: ByState,
    /// The flags that change a dead cell, and the state that they make it.
    triggers: ByState,
    if_triggered: ByState,
}

impl Super {
    pub fn new(base: &Base) -> Self {
        let odd: Vec<u8> = (1..26).step_by(2).collect();
        let flags: [(u8, &[u8]); 7] = [
            (ODD, &odd),
            (SIX, &[6]),
            (LABEL, &odd[3..]),
            (FOURTEEN, &[14]),
            (EIGHTEEN, &[18]),
            (TWENTY, &[20]),
            (TWENTY_TWO, &[22]),
        ];
        let fates = |state: u8| match state {
            0 | 2 | 10 | 12 => [UNAFFECTED, 1, state],
            1 | 9 | 11 => [state + 1, state, state + 1],
            3 | 5 => [4, state, 4],
            4 => [UNAFFECTED, 3, 4],
            6 => [6; 3],
            7 | 8 => [0, 7, 8],
            14 => [0, 1, 0],
            _ if state % 2 == 1 => [0, state, 0],
            _ => [0, 1, state],
        };
        let trigger = |state: u8| match state {
            16 => (FOURTEEN | ODD, 14),
            18 => (TWENTY_TWO, 22),
            20 => (EIGHTEEN, 18),
            22 => (TWENTY, 20),
            24 => (FOURTEEN | EIGHTEEN | ODD, 18),
            _ => (0, 0),
        };
        let [beside_six, if_alive, if_dead] =
            [0, 1, 2].map(|case| ByState::new(|state| fates(state)[case]));
        Self {
            common: Common::new(base, &flags),
            beside_six,
            if_alive,
            if_dead,
            triggers: ByState::new(|state| trigger(state).0),
            if_triggered: ByState::new(|state| trigger(state).1),
        }
    }

    /// Unless `WIDE`, the states are those of History.
    #[inline(always)]
    pub fn step<V: Bytes, const WIDE: bool>(self, mut step: ByteStep) {
        step.by_columns(
            #[inline(always)]
            |row, _| {
                let cells = side_by_side::<V>(row);
                (alive_by(ODD, cells), self.common.flags_of::<V, WIDE>(cells), cells[1])
            },
            #[inline(always)]
            |[above, beside, below], around, next| {
                let next = &mut next[around.start..];
                let (cells, flags) = (beside.2, self.common.union([above.1, beside.1, below.1]));
                let mut if_dead = self.if_dead.of::<V, WIDE>(cells);
                if WIDE {
                    let is_calm = self.triggers.of::<V, WIDE>(cells).and(flags).is(0);
                    if_dead = is_calm.select(if_dead, self.if_triggered.of::<V, WIDE>(cells));
                }
                let lives = self.common.base.next([above.0, beside.0, below.0]);
                let fates = lives.select(self.if_alive.of::<V, WIDE>(cells), if_dead);
                let beside_six = self.beside_six.of::<V, WIDE>(cells);
                let ignores_six = beside_six.is(UNAFFECTED).or(flags.masked(SIX).is(0));
                let fates = ignores_six.select(fates, beside_six);
                fates.store(next);
                if WIDE {
                    let inherits = fates.is(1).and(flags.has(LABEL)).bits() & !cells.is(1).bits();
                    for lane in ones(inherits.into()).map(|lane| lane as usize) {
                        next[lane] = self.newborn(around, lane);
                    }
                }
            },
        );
    }

    /// The state of a new cell that has a label among its neighbours.
    #[inline(always)]
    fn newborn(&self, around: Around, lane: usize) -> u8 {
        const ODD_STATES: u32 = 0xaaaa_aaaa;
        const FROM_13: u32 = !0 << 13;
        let mut present = 0u32;
        for bit in 0..9 {
            let state = around.at((1 - bit % 3, 1 - bit / 3))[lane];
            present |= (self.common.neighbours as u32 >> bit & 1) << (state % 32);
        }
        let parents = present & ODD_STATES;
        let highest = (parents | 1).ilog2();
        match (highest, parents & !(1 << highest)) {
            (9.., 0) | (13.., 0b1000) | (9 | 11, 0b1000_0000) => highest as u8,
            _ if parents & !(FROM_13 | 1 << 7) == 0 => 13,
            _ => 1,
        }
    }
}

const ALIVE_TO_DEAD: u8 = 1;
const ALIVE_TO_LIVE: u8 = 2;
const GIVES_BIRTH: u8 = 4;
const BARS_BIRTH: u8 = 8;
const ONE: u8 = 16;
const KILLS: u8 = 32;

#[derive(Clone, Copy)]
pub struct Investigator {
    common: Common,
    /// The next state of a cell that is neither 0 nor 1.
    swapped: ByState,
}

impl Investigator {
    pub fn new(base: &Base) -> Self {
        let flags: [(u8, &[u8]); 6] = [
            (ALIVE_TO_DEAD, &[1, 2, 4, 6, 8, 10, 12, 15, 16, 17, 19]),
            (ALIVE_TO_LIVE, &[1, 2, 4, 6, 8, 10, 12, 15, 16, 18, 20]),
            (GIVES_BIRTH, &[8, 9, 12, 13, 14]),
            (BARS_BIRTH, &[15, 16]),
            (ONE, &[1]),
            (KILLS, &[2, 3, 6, 7, 14, 16]),
        ];
        let swapped = ByState::new(|state| match state {
            6 | 10 | 12 | 19 => state + 1,
            7 | 11 | 13 | 20 => state - 1,
            _ => state,
        });
        Self { common: Common::new(base, &flags), swapped }
    }

    #[inline(always)]
    pub fn step<V: Bytes>(self, mut step: ByteStep) {
        step.by_columns(
            #[inline(always)]
            |row, _| {
                let cells = side_by_side::<V>(row);
                let flags = self.common.flags_of::<V, true>(cells);
                (alive_by(ALIVE_TO_DEAD, flags), alive_by(ALIVE_TO_LIVE, flags), flags, cells[1])
            },
            #[inline(always)]
            |[above, beside, below], around, next| {
                let next = &mut next[around.start..];
                let (cells, flags) = (beside.3, self.common.union([above.2, beside.2, below.2]));
                let is_barred = flags.masked(BARS_BIRTH | ONE).is(BARS_BIRTH);
                let born = self.common.base.next([above.0, beside.0, below.0]);
                let born = is_barred.select(V::splat(0), born).or(flags.has(GIVES_BIRTH));
                let survives = self.common.base.next([above.1, beside.1, below.1]);
                let lives = cells.is(0).select(born, survives.and(flags.masked(KILLS).is(0)));
                let is_plain = cells.masked(!1).is(0);
                is_plain.select(lives.masked(1), self.swapped.of::<V, true>(cells)).store(next);
            },
        );
    }
}

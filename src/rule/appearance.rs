//! The colours and names of a rule's states. The default colours are those that Golly users know.

use super::{Family, Marks};

pub(super) type Colour = [u8; 3];

const BACKGROUND: u32 = 0x303030;
const RED: Colour = [255, 0, 0];
const YELLOW: Colour = [255, 255, 0];

const HISTORY: [u32; 6] = [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
const SUPER: [u32; 25] = [
    0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff,
    0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3,
    0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
const INVESTIGATOR: [u32; 20] = [
    0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000,
    0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8,
    0x00987f, 0x00493b,
];
const VON_NEUMANN: [u32; 31] = [
    0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff,
    0x6a6aff, 0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838,
    0xff4949, 0xff5959, 0xb938ff, 0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80,
    0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];

/// The states that History and Super rules share.
const MARK_NAMES: [&str; 7] =
    ["dead", "alive", "was alive", "marked alive", "marked dead", "alive from the start", "wall"];

/// One entry for each state.
pub(super) struct Appearance {
    colours: Vec<Colour>,
    names: Vec<Option<String>>,
}

impl Appearance {
    fn listed(background: u32, others: &[u32]) -> Self {
        let channels = |hex: &u32| [16, 8, 0].map(|shift| (hex >> shift) as u8);
        let colours: Vec<Colour> = [background].iter().chain(others).map(channels).collect();
        Self { names: vec![None; colours.len()], colours }
    }

    fn graded(states: usize, first: Colour, last: Colour) -> Self {
        let mut appearance = Self::listed(BACKGROUND, &vec![0; states - 1]);
        appearance.set_gradient(first, last);
        appearance
    }

    pub fn of(family: &Family) -> Self {
        let marks = |colours| Self::listed(BACKGROUND, colours).named(MARK_NAMES.map(String::from));
        match family {
            Family::TwoState(_) => Self::listed(BACKGROUND, &[0xffffff]),
            Family::Marked { marks: Marks::History, .. }
            | Family::Range { has_history: true, .. } => marks(&HISTORY),
            Family::Marked { marks: Marks::Super, .. } => marks(&SUPER),
            Family::Marked { marks: Marks::Investigator, .. } => Self::listed(0, &INVESTIGATOR),
            Family::Range { rule, .. } => Self::graded(rule.states(), YELLOW, RED),
            _ => Self::graded(family.states(), RED, YELLOW),
        }
    }

    pub fn von_neumann(states: usize) -> Self {
        Self::listed(BACKGROUND, &VON_NEUMANN[..states - 1])
    }

    /// Names the states from 0 up.
    pub fn named(mut self, names: impl IntoIterator<Item = String>) -> Self {
        names.into_iter().enumerate().for_each(|(state, name)| self.set_name(state, name));
        self
    }

    pub fn colour(&self, state: u8) -> Colour {
        *self.colours.get(usize::from(state)).unwrap_or(&self.colours[0])
    }

    pub fn name(&self, state: u8) -> Option<&str> {
        self.names.get(usize::from(state))?.as_deref()
    }

    /// Over all states but 0.
    pub fn set_gradient(&mut self, first: Colour, last: Colour) {
        let steps = (self.colours.len() - 2).max(1);
        for (step, colour) in self.colours[1..].iter_mut().enumerate() {
            *colour = std::array::from_fn(|at| {
                let sum = usize::from(first[at]) * (steps - step) + usize::from(last[at]) * step;
                ((2 * sum + steps) / (2 * steps)) as u8
            });
        }
    }

    /// A state that the rule lacks is ignored.
    pub fn set_colour(&mut self, state: usize, colour: Colour) {
        if let Some(known) = self.colours.get_mut(state) {
            *known = colour;
        }
    }

    /// A state that the rule lacks is ignored.
    pub fn set_name(&mut self, state: usize, name: String) {
        if let Some(known) = self.names.get_mut(state) {
            *known = Some(name);
        }
    }
}

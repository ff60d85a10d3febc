//! Catagolue's codes, such as `xq4_153`: a class, `_`, and the cells in strips of five rows.
//!
//! `z` begins the next strip. A character from `0` to `v` is one column, with its lowest bit on top.
//! `w` is two empty columns, `x` three, and `y` with a digit `d` of base 36 is 4 + d.

//! With more states, each bit of a state's number is a layer of such strips, and `_` begins the next.

use std::collections::BTreeMap;

use super::attributes::{Anchoring, Attributes};
use super::detect::apgcode::{WITHOUT_CELLS, split_rule, strips};
use super::error::quoted;
use super::numbering::Numbering;
use super::text::{Line, Text};
use crate::base::Error;
use crate::base::bits::ones;
use crate::geometry::{LiveCell, corners};
use crate::rule::Rule;
use crate::tree::{Scatter, Tree};

const STRIP: usize = 5;
const LONGEST_GAP: usize = 4 + 35;
/// Enough for the numbers of 256 states.
const MOST_LAYERS: usize = 10;

pub(super) fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    attributes.anchoring = Anchoring::Drawn(None);
    let Some(line) = text.next_line()? else { return Ok(Tree::empty(attributes.budget())?) };
    let code = strips(line.text).ok_or_else(|| line.start.error(WITHOUT_CELLS))?;
    let (whole, rule) = split_rule(line.text);
    if let Some(name) = rule.filter(|name| !name.is_empty()) {
        attributes.set_rule(name, line.position_of(name));
    }
    // For each row and column, the number of the cell's state.
    let mut numbers = BTreeMap::<(i128, i128), u32>::new();
    let mut memory = attributes.budget().reservation();
    for (bit, layer) in code.split('_').enumerate() {
        if bit == MOST_LAYERS {
            return Err(line.error(layer, format!("an apgcode has at most {MOST_LAYERS} layers")));
        }
        memory.resize(memory.bytes() + layer.len() * STRIP * 64)?;
        read_layer(&line, layer, |x, y| *numbers.entry((y, x)).or_default() |= 1 << bit)?;
    }
    let claimed = whole.strip_prefix("xs").and_then(|rest| rest.split('_').next());
    if let Some(claimed) = claimed.filter(|claimed| claimed.parse() != Ok(numbers.len())) {
        let (count, claimed) = (numbers.len(), quoted(claimed));
        return Err(line.error(
            whole,
            format!("the apgcode has {count} cells, but its prefix says {claimed}"),
        ));
    }
    let rule = code.contains('_').then(|| attributes.rule_in_force()).transpose()?;
    let (states, numbering) =
        rule.map_or((2, Numbering::Golly), |it| (it.states(), Numbering::of_apgcodes(&it)));
    let mut cells = Scatter::with_states(attributes.budget(), states)?;
    for ((y, x), number) in numbers {
        let Some(state) = numbering.state(number).ok().filter(|&state| (state as usize) < states)
        else {
            return Err(line.error(whole, format!(
                "this apgcode has layers for states that a rule with {states} states lacks; give its rule after a / or with --rule"
            )));
        };
        cells.add_state(x, y, state as u8)?;
    }
    attributes.add_name(whole);
    cells.finish()
}

fn read_layer(line: &Line, layer: &str, mut add: impl FnMut(i128, i128)) -> Result<(), Error> {
    let (mut x, mut y, mut in_gap) = (0, 0, false);
    for (at, c) in layer.char_indices() {
        let Some(value) = c.to_digit(36).filter(|_| !c.is_ascii_uppercase()) else {
            let message = format!("unexpected {} in an apgcode", quoted(&c.to_string()));
            return Err(line.error(&layer[at..], message));
        };
        match c {
            _ if std::mem::take(&mut in_gap) => x += 4 + i128::from(value),
            'w' => x += 2,
            'x' => x += 3,
            'y' => in_gap = true,
            'z' => (x, y) = (0, y + STRIP as i128),
            _ => {
                ones(value.into()).for_each(|row| add(x, y + i128::from(row)));
                x += 1;
            }
        }
    }
    match in_gap || layer.is_empty() {
        true => Err(line.error(&layer[layer.len()..], "the apgcode is cut short")),
        false => Ok(()),
    }
}

/// Writes codes under one rule.
pub struct Encoder {
    numbering: Numbering,
    /// Those of each strip of one layer.
    columns: Vec<u8>,
    rows: Vec<u64>,
    code: String,
}

impl Encoder {
    pub fn new(rule: &Rule) -> Self {
        Self {
            numbering: Numbering::of_apgcodes(rule),
            columns: Vec::new(),
            rows: Vec::new(),
            code: String::new(),
        }
    }

    /// No code of these two-state cells is shorter than this, however they are turned on the square
    /// grid. It takes far less than writing one.
    pub fn least_length(&mut self, cells: &[LiveCell]) -> usize {
        let [low, high] = corners(cells.iter().copied()).unwrap_or_default();
        let size = (high - low).axes().map(|way| way as usize + 1);
        let mut least = usize::MAX;
        for (across, down) in [(0, 1), (1, 0)] {
            let words = size[across].div_ceil(64);
            self.rows.clear();
            self.rows.resize(words * size[down], 0);
            for cell in cells {
                let at = (cell.at - low).axes();
                self.rows[at[down] as usize * words + at[across] as usize / 64] |=
                    1 << (at[across] % 64);
            }
            let length = |strip: &[u64]| {
                let (mut before, mut count) = (0u64, 1);
                for word in 0..words {
                    let used = strip[word..].iter().step_by(words).fold(0, |all, row| all | row);
                    let back = |by: u32| used << by | before >> (64 - by);
                    // A gap takes a character, and two from four columns on.
                    let (after_gap, after_long_gap) =
                        (used & !back(1), used & !(back(1) | back(2) | back(3) | back(4)));
                    count +=
                        used.count_ones() + after_gap.count_ones() + after_long_gap.count_ones();
                    before = used;
                }
                // The first column may have no gap before it.
                count.saturating_sub(2).max(1) as usize
            };
            let (from_top, from_bottom) =
                (self.rows.chunks(STRIP * words), self.rows.rchunks(STRIP * words));
            least = least.min(from_top.map(length).sum()).min(from_bottom.map(length).sum());
        }
        least - 1
    }

    /// The part of a code after its class, for these cells as they lie, unless it has more characters
    /// than `longest`. They may come in any order, and their box is small.
    pub fn encode(&mut self, cells: &[LiveCell], longest: usize) -> Option<&str> {
        let [low, high] = corners(cells.iter().copied()).unwrap_or_default();
        let [width, height] = (high - low).axes().map(|way| way as usize + 1);
        let bits = cells.iter().fold(1, |all, cell| all | self.numbering.number(cell.state));
        self.code.clear();
        for bit in 0..=bits.ilog2() {
            self.columns.clear();
            self.columns.resize(width * height.div_ceil(STRIP), 0);
            for cell in cells {
                let (x, y) = ((cell.at.x - low.x) as usize, (cell.at.y - low.y) as usize);
                let is_set = self.numbering.number(cell.state) >> bit & 1;
                self.columns[y / STRIP * width + x] |= (is_set as u8) << (y % STRIP);
            }
            self.code.extend((bit > 0).then_some('_'));
            self.add_layer(width, longest)?;
        }
        Some(&self.code)
    }

    fn add_layer(&mut self, width: usize, longest: usize) -> Option<()> {
        let digit = |value: usize| char::from(b"0123456789abcdefghijklmnopqrstuvwxyz"[value]);
        let used = self.columns.iter().rposition(|&column| column != 0).map_or(0, |last| last + 1);
        self.code.extend((used == 0).then_some('0'));
        for (number, mut strip) in self.columns[..used].chunks(width).enumerate() {
            self.code.extend((number > 0).then_some('z'));
            while let Some(empty) = strip.iter().position(|&column| column != 0) {
                let gap = empty.min(LONGEST_GAP);
                match gap {
                    0 => self.code.push(digit(strip[0].into())),
                    1 => self.code.push('0'),
                    2 => self.code.push('w'),
                    3 => self.code.push('x'),
                    _ => self.code.extend(['y', digit(gap - 4)]),
                }
                strip = &strip[gap.max(1)..];
            }
            if self.code.len() > longest {
                return None;
            }
        }
        (self.code.len() <= longest).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Universe;

    #[test]
    fn known_codes_are_encoded_as_they_are_decoded() {
        let codes = ["xs0_0", "xq4_153", "xp15_4r4z4r4", "xs8_33w33", "xs8_33yz033", "xs2_1zzy31"];
        for code in
            codes.into_iter().chain(["xq1_03_3//2/3", "xq1_11_66_22/345/2/4", "xp2_1_2_0_2//2/9"])
        {
            let universe: Universe = code.parse().unwrap();
            let tree = universe.tree().unwrap();
            let moved = crate::tree::each_state(tree)
                .map(|(x, y, state): (i64, i64, u8)| (x - 7, y - 3, state));
            let mut encoder = Encoder::new(universe.rule());
            assert_eq!(encoder.encode(&crate::geometry::sorted(moved), 100), strips(code));
        }
    }
}

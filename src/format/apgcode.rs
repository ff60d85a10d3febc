//! Catagolue's codes, such as `xq4_153`: a class, `_`, and the cells in strips of five rows.
//!
//! `z` begins the next strip. A character from `0` to `v` is one column, with its lowest bit on top.
//! `w` is two empty columns, `x` three, and `y` with a digit `d` of base 36 is 4 + d.

use super::attributes::{Anchoring, Attributes};
use super::detect::apgcode::{WITHOUT_CELLS, split_rule, strips};
use super::error::quoted;
use super::text::Text;
use crate::base::Error;
use crate::base::bits::ones;
use crate::tree::{Scatter, Tree};

const STRIP: i64 = 5;
const LONGEST_GAP: i64 = 4 + 35;

pub(super) fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let mut cells = Scatter::new(attributes.budget())?;
    if let Some(line) = text.next_line()? {
        let code = strips(line.text).ok_or_else(|| line.start.error(WITHOUT_CELLS))?;
        let (mut x, mut y, mut in_gap, mut population) = (0, 0, false, 0u64);
        for (at, c) in code.char_indices() {
            let Some(value) = c.to_digit(36).filter(|_| !c.is_ascii_uppercase()) else {
                let message = format!("unexpected {} in an apgcode", quoted(&c.to_string()));
                return Err(line.error(&code[at..], message));
            };
            match c {
                _ if std::mem::take(&mut in_gap) => x += 4 + i128::from(value),
                'w' => x += 2,
                'x' => x += 3,
                'y' => in_gap = true,
                'z' => (x, y) = (0, y + i128::from(STRIP)),
                _ => {
                    ones(value.into()).try_for_each(|row| cells.add(x, y + i128::from(row)))?;
                    (x, population) = (x + 1, population + u64::from(value.count_ones()));
                }
            }
        }
        if in_gap || code.is_empty() {
            return Err(line.error(&code[code.len()..], "the apgcode is cut short"));
        }
        let (whole, rule) = split_rule(line.text);
        if let Some(name) = rule.filter(|name| !name.is_empty()) {
            attributes.set_rule(name, line.position_of(name));
        }
        let claimed = whole.strip_prefix("xs").and_then(|rest| rest.split('_').next());
        if let Some(claimed) = claimed.filter(|claimed| claimed.parse() != Ok(population)) {
            let claimed = quoted(claimed);
            let message =
                format!("the apgcode has {population} cells, but its prefix says {claimed}");
            return Err(line.error(whole, message));
        }
        attributes.add_name(whole);
    }
    attributes.anchoring = Anchoring::Drawn(None);
    cells.finish()
}

/// The part of a code after its `_`, for these `(x, y)` cells as they lie, wherever that is.
pub fn encode(cells: &[(i64, i64)]) -> String {
    let left = cells.iter().map(|&(x, _)| x).min().unwrap_or(0);
    let top = cells.iter().map(|&(_, y)| y).min().unwrap_or(0);
    let place = |&(x, y): &(i64, i64)| ((y - top) / STRIP, x - left, (y - top) % STRIP);
    let mut places: Vec<_> = cells.iter().map(place).collect();
    places.sort_unstable();

    let digit = |value: i64| char::from(b"0123456789abcdefghijklmnopqrstuvwxyz"[value as usize]);
    let (mut code, mut current_strip, mut next_column) = (String::new(), 0, 0);
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        while current_strip < strip {
            code.push('z');
            (current_strip, next_column) = (current_strip + 1, 0);
        }
        while next_column < x {
            let gap = (x - next_column).min(LONGEST_GAP);
            match gap {
                1 => code.push('0'),
                2 => code.push('w'),
                3 => code.push('x'),
                _ => code.extend(['y', digit(gap - 4)]),
            }
            next_column += gap;
        }
        code.push(digit(column.iter().fold(0, |bits, &(_, _, row)| bits | 1 << row)));
        next_column += 1;
    }
    if code.is_empty() { "0".to_owned() } else { code }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Universe;

    #[test]
    fn known_codes_are_encoded_as_they_are_decoded() {
        let codes = ["xs0_0", "xq4_153", "xp15_4r4z4r4", "xs8_33w33", "xs8_33yz033", "xs2_1zzy31"];
        for code in codes {
            let universe: Universe = code.parse().unwrap();
            let cells = universe.tree().unwrap().cells().unwrap();
            let moved: Vec<_> = cells.iter().map(|(x, y)| (x - 7, y - 3)).collect();
            assert_eq!(Some(encode(&moved).as_str()), strips(code));
        }
    }
}

//! The notations of range rules: HROT, MCell's, Evans's and Catagolue's.

use super::counts::Counts;
use super::rule::RangeRule;
use super::shape::Shape;
use crate::rule::digits::{is_number, split_number};
use crate::rule::error::Fault;

/// What the notations have in common.
struct Notation<'a> {
    radius: &'a str,
    states: &'a str,
    /// `M0` or `M1`, which HROT notation lacks.
    counts_centre: Option<bool>,
    survival: Vec<(i64, i64)>,
    birth: Vec<(i64, i64)>,
    /// All that follows the `N`.
    neighbourhood: &'a str,
}

/// Whether a rule in capitals is meant as a range rule.
pub fn is_range_rule(text: &str) -> bool {
    let after_radius = text.strip_prefix('R').and_then(split_number);
    after_radius.is_some_and(|(_, rest)| rest.starts_with(','))
        || evans(text).is_some()
        || catagolue(text).is_some()
        || catagolue_hrot(text).is_some()
}

/// The canonical name and the meaning of a rule in capitals.
pub fn parse(text: &str) -> Result<(String, RangeRule), Fault> {
    const USAGE: &str = "write it like R5,C2,S33-57,B34-45,NM or R5,C0,M1,S34..58,B34..45,NM";
    let fields = evans(text)
        .or_else(|| catagolue(text))
        .or_else(|| catagolue_hrot(text))
        .or_else(|| lettered(text));
    fields.ok_or(Fault::invalid(USAGE))?.into_rule()
}

fn run(first: &str, last: &str) -> Option<(i64, i64)> {
    let number = |text: &str| text.parse::<u32>().ok().filter(|_| is_number(text));
    Some((number(first)?.into(), number(last)?.into()))
}

impl<'a> Notation<'a> {
    /// A Moore rule that counts the centre, from the least and greatest birth and survival counts.
    fn moore(radius: &'a str, states: &'a str, bounds: [&str; 4]) -> Option<Self> {
        let (birth, survival) =
            (vec![run(bounds[0], bounds[1])?], vec![run(bounds[2], bounds[3])?]);
        Some(Self {
            radius,
            states,
            counts_centre: Some(true),
            survival,
            birth,
            neighbourhood: "M",
        })
    }
}

/// `5,34,45,34,58`
fn evans(text: &str) -> Option<Notation<'_>> {
    let (radius, rest) = split_number(text)?;
    let bounds: Vec<&str> = rest.strip_prefix(',')?.split(',').collect();
    Notation::moore(radius, "0", bounds.try_into().ok()?)
}

/// `R5B34T45S34T58`, perhaps after `G4`.
fn catagolue(text: &str) -> Option<Notation<'_>> {
    let (states, mut rest) = text.strip_prefix('G').and_then(split_number).unwrap_or(("0", text));
    let mut after = |letter: char| {
        let number;
        (number, rest) = split_number(rest.strip_prefix(letter)?)?;
        Some(number)
    };
    let radius = after('R')?;
    let bounds = [after('B')?, after('T')?, after('S')?, after('T')?];
    Notation::moore(radius, states, bounds).filter(|_| rest.is_empty())
}

/// `R2B0000C0S0001E0`, perhaps after `G4`: a bit for each count from 1 up, and then `Z` for S0.
fn catagolue_hrot(text: &str) -> Option<Notation<'_>> {
    let (states, rest) = text.strip_prefix('G').and_then(split_number).unwrap_or(("0", text));
    let (radius, rest) = split_number(rest.strip_prefix('R')?)?;
    let (birth, survival) = rest.strip_prefix('B')?.split_once('S')?;
    let length = radius.parse::<u8>().ok().map(usize::from).map(|radius| radius * (radius + 1))?;
    let list = |digits: &str| -> Option<Vec<_>> {
        let digits = hex_digits(digits).ok().filter(|digits| digits.len() == length)?;
        let bits = digits.iter().rev().flat_map(|digit| [0, 1, 2, 3].map(|bit| digit >> bit & 1));
        Some(
            (1..).zip(bits).filter(|&(_, bit)| bit != 0).map(|(count, _)| (count, count)).collect(),
        )
    };
    let survival = match survival.strip_suffix('Z') {
        Some(digits) => [vec![(0, 0)], list(digits)?].concat(),
        None => list(survival)?,
    };
    let birth = list(birth)?;
    Some(Notation { radius, states, counts_centre: None, survival, birth, neighbourhood: "M" })
}

/// `R5,C2,S33-57,B34-45` or `R5,C0,M1,S34..58,B34..45,NM`
fn lettered(text: &str) -> Option<Notation<'_>> {
    let (text, neighbourhood) = text.split_once(",N").unwrap_or((text, "M"));
    let (radius, rest) = split_number(text.strip_prefix('R')?)?;
    let (states, rest) = split_number(rest.strip_prefix(",C")?)?;
    let (middle, lists) = rest.split_once(",S")?;
    let counts_centre = match middle {
        "" => None,
        ",M0" => Some(false),
        ",M1" => Some(true),
        _ => return None,
    };
    let list = |text: &str| -> Option<Vec<_>> {
        let items = text.split(',').filter(|item| !item.is_empty());
        let ends = items.map(|it| it.split_once("..").or(it.split_once('-')).unwrap_or((it, it)));
        ends.map(|(first, last)| run(first, last)).collect()
    };
    let (survival, birth) = lists.split_once(",B")?;
    let (survival, birth) = (list(survival)?, list(birth)?);
    let is_whole = counts_centre.is_none() || (survival.len(), birth.len()) == (1, 1);
    is_whole.then_some(Notation { radius, states, counts_centre, survival, birth, neighbourhood })
}

fn hex_digits(text: &str) -> Result<Vec<u8>, Fault> {
    let digit = |c: char| c.to_digit(16).map(|digit| digit as u8);
    let digits = text.chars().map(|c| digit(c).ok_or(c)).collect::<Result<_, _>>();
    digits.map_err(|c| Fault::invalid(format!("'{c}' is not a hexadecimal digit")))
}

/// After `@`: a bit for each offset but the centre.
fn custom(digits: &[u8], radius: usize) -> Result<Vec<i8>, Fault> {
    let wanted = radius * (radius + 1);
    if digits.len() != wanted {
        return Err(Fault::invalid(format!("N@ needs {wanted} hexadecimal digits at this range")));
    }
    let bits = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8));
    let mut weights: Vec<i8> = bits.collect();
    weights.insert(weights.len() / 2, 0);
    Ok(weights)
}

/// After `W`: one or two digits for each offset, of which the top bit is a minus sign.
fn weighted(digits: &[u8], radius: usize) -> Result<Vec<i8>, Fault> {
    let cells = (2 * radius + 1).pow(2);
    if digits.len() != cells && digits.len() != 2 * cells {
        let twice = 2 * cells;
        let reason = format!("NW needs {cells} or {twice} hexadecimal digits at this range");
        return Err(Fault::invalid(reason));
    }
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit) as i8;
        if digits[0] < 8 { size } else { -size }
    };
    Ok(digits.chunks(digits.len() / cells).map(weight).collect())
}

/// The shape, whether it is mirrored in odd cells, and the weight of each state.
fn neighbourhood(
    text: &str,
    radius: usize,
    states: usize,
) -> Result<(Shape, bool, Vec<u8>), Fault> {
    let mut state_weights: Vec<u8> = (0..states).map(|state| u8::from(state == 1)).collect();
    let mut characters = text.chars();
    let (letter, rest) = (characters.next().unwrap_or(' '), characters.as_str());
    if let Some(shape) = Shape::named(letter).filter(|_| rest.is_empty()) {
        return Ok((shape, letter == 'L', state_weights));
    }
    let digits = rest.strip_suffix(['H', 'L']).unwrap_or(rest);
    let weights = match (letter, digits.split_once(',')) {
        ('@', _) => custom(&hex_digits(digits)?, radius)?,
        ('W', None) => weighted(&hex_digits(digits)?, radius)?,
        ('W', Some((of_offsets, of_states))) => {
            state_weights = hex_digits(of_states)?;
            if state_weights.len() != states {
                return Err(Fault::invalid(format!(
                    "it needs a weight for each of {states} states"
                )));
            }
            weighted(&hex_digits(of_offsets)?, radius)?
        }
        _ => {
            return Err(Fault::invalid(
                "N must be followed by one of M N C 2 B D + X * # H A 3 L G, or by @ or W and digits",
            ));
        }
    };
    Ok((Shape::Listed(weights), rest.ends_with('L'), state_weights))
}

fn counts(runs: &[(i64, i64)], what: &str, least: i64, most: i64) -> Result<Counts, Fault> {
    if runs.iter().any(|&(first, last)| first < least || last < first || most < last) {
        let reason = format!("its {what} counts must run upward, from {least} to at most {most}");
        return Err(Fault::invalid(reason));
    }
    Ok(Counts::new(runs.to_vec()))
}

impl Notation<'_> {
    fn into_rule(self) -> Result<(String, RangeRule), Fault> {
        let radius = self.radius.parse().ok().filter(|radius| (1..=500).contains(radius));
        let radius: i32 = radius.ok_or(Fault::invalid("its range must be from 1 to 500"))?;
        let states = self.states.parse().ok().filter(|&states: &usize| states <= 256);
        let states = states.ok_or(Fault::invalid("it can have at most 256 states"))?.max(2);
        let (shape, mirrored, state_weights) =
            neighbourhood(self.neighbourhood, radius as usize, states)?;
        if radius > shape.greatest_radius() {
            let most = shape.greatest_radius();
            return Err(Fault::invalid(format!(
                "this neighbourhood has a range of at most {most}"
            )));
        }

        let weights = shape.offsets(radius).map(|(x, y)| shape.weight(radius, x, y).max(0));
        let heaviest_state = state_weights.iter().copied().max().unwrap_or(1);
        let size = weights.map(i64::from).sum::<i64>() * i64::from(heaviest_state);
        let middle = self.counts_centre == Some(true);
        let birth = counts(&self.birth, "birth", 0, size + i64::from(middle))?;
        let survival = counts(&self.survival, "survival", middle.into(), size + i64::from(middle))?;
        if birth.contains(0) && states > 2 {
            return Err(Fault::invalid("B0 is possible only with two states"));
        }

        let name = self.name(radius, states, &birth, &survival);
        let adds_middle = middle && !self.neighbourhood.starts_with('W');
        let survival = survival.raised(-i64::from(adds_middle));
        let mut rule = RangeRule { radius, shape, mirrored, state_weights, birth, survival };
        rule.mirrored = mirrored && rule.neighbours().any(|(x, y, it)| it != rule.weight(x, -y));
        Ok((name, rule))
    }

    fn name(&self, radius: i32, states: usize, birth: &Counts, survival: &Counts) -> String {
        let start = format!("R{radius},C{}", if states == 2 { 0 } else { states });
        let neighbourhood = self.neighbourhood;
        match (self.counts_centre.map(u8::from), survival.runs(), birth.runs()) {
            (Some(middle), [(s, t)], [(b, c)]) => {
                format!("{start},M{middle},S{s}..{t},B{b}..{c},N{neighbourhood}")
            }
            _ if neighbourhood == "M" => format!("{start},S{survival},B{birth}"),
            _ => format!("{start},S{survival},B{birth},N{neighbourhood}"),
        }
    }
}

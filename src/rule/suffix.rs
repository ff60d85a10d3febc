//! The text of a grid, which follows a colon in a rule string: `T30+7,20`, `K40*,20`, `S30`.

use super::error::Fault;
use super::{Grid, Topology};

/// Golly would take a larger size for this one, and run another grid than we do.
const LARGEST_SIDE: i64 = 2_000_000_000;

/// What is written for one axis: a size, then perhaps a twist and a shift.
#[derive(Clone, Copy)]
struct WrittenAxis {
    size: i64,
    twisted: bool,
    shift: i64,
}

fn number(digits: &str) -> Result<i64, Fault> {
    digits.chars().try_fold(0, |number, c| {
        let digit = c.to_digit(10).ok_or(Fault::Grid("write its size like T40,30"))?;
        Some(10 * number + i64::from(digit)).filter(|&number| number <= LARGEST_SIDE).ok_or(
            Fault::Grid("a size or a shift is at most 2,000,000,000; a size of 0 is endless"),
        )
    })
}

impl WrittenAxis {
    fn parse(text: &str) -> Result<Self, Fault> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = match shift.split_at_checked(1) {
            Some(("-", digits)) => -number(digits)?,
            Some((_, digits)) => number(digits)?,
            None => 0,
        };
        let untwisted = size.strip_suffix('*');
        Ok(Self { size: number(untwisted.unwrap_or(size))?, twisted: untwisted.is_some(), shift })
    }
}

fn torus(x: WrittenAxis, y: WrittenAxis) -> Result<Topology, Fault> {
    if x.shift != 0 && y.shift != 0 {
        return Err(Fault::Grid("a torus can have a shift on one axis only"));
    }
    if (x.shift != 0 || y.shift != 0) && (x.size == 0 || y.size == 0) {
        return Err(Fault::Grid("an infinite torus cannot have a shift"));
    }
    Ok(Topology::Torus { shift_x: x.shift % x.size.max(1), shift_y: y.shift % y.size.max(1) })
}

fn klein(x: WrittenAxis, y: WrittenAxis) -> Result<Topology, Fault> {
    let (twisted, plain) = if x.twisted { (x, y) } else { (y, x) };
    if plain.twisted {
        return Err(Fault::Grid("a Klein bottle has * on one size only; a cross-surface is C"));
    }
    if plain.shift != 0 || (twisted.shift != 0 && !twisted.twisted) {
        return Err(Fault::Grid("the shift of a Klein bottle must follow the *"));
    }
    let shift = i64::from(twisted.shift % twisted.size.max(1) != 0 && twisted.size % 2 == 0);
    Ok(Topology::Klein { mirrors_x: x.twisted, shift })
}

/// `None` if the text sets no bounds.
pub(super) fn parse(text: &str) -> Result<Option<Grid>, Fault> {
    let mut characters = text.chars();
    let Some(letter) = characters.next().map(|letter| letter.to_ascii_uppercase()) else {
        return Ok(None);
    };
    if !"PTKCS".contains(letter) {
        return Err(Fault::Grid("it must begin with P, T, K, C or S"));
    }
    let sizes = characters.as_str();
    let (width, height) = sizes.split_once(',').unwrap_or((sizes, ""));
    let x = WrittenAxis::parse(width)?;
    let y = match height {
        "" => WrittenAxis { size: x.size, twisted: false, shift: 0 },
        _ => WrittenAxis::parse(height)?,
    };
    let topology = match letter {
        'K' => klein(x, y)?,
        _ if x.twisted || y.twisted => return Err(Fault::Grid("only a Klein bottle takes a *")),
        'T' => torus(x, y)?,
        _ if x.shift != 0 || y.shift != 0 => {
            return Err(Fault::Grid("only a torus or a Klein bottle takes a shift"));
        }
        'P' => Topology::Plane,
        'C' => Topology::CrossSurface,
        _ if x.size != y.size => return Err(Fault::Grid("a sphere has one size, like S30")),
        _ => Topology::Sphere,
    };
    if (x.size == 0 || y.size == 0) && !matches!(letter, 'P' | 'T') {
        return Err(Fault::Grid("only a plane or a torus can have size 0, which is infinite"));
    }
    Ok((x.size != 0 || y.size != 0).then_some(Grid { topology, width: x.size, height: y.size }))
}

impl std::fmt::Display for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (w, h) = (self.width, self.height);
        let by = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match self.topology {
            Topology::Plane => write!(f, "P{w},{h}"),
            Topology::Torus { shift_x, shift_y } => {
                write!(f, "T{w}{},{h}{}", by(shift_x), by(shift_y))
            }
            Topology::Klein { mirrors_x: true, shift } => write!(f, "K{w}*{},{h}", by(shift)),
            Topology::Klein { mirrors_x: false, shift } => write!(f, "K{w},{h}*{}", by(shift)),
            Topology::CrossSurface => write!(f, "C{w},{h}"),
            Topology::Sphere => write!(f, "S{w}"),
        }
    }
}

//! Writing RLE as Golly does: a tight box, no count of 1, and no run split over lines.

use std::io::{self, Write};

use num_bigint::{BigInt, BigUint};

use crate::base::Error;
use crate::format::limits;
use crate::format::note::Remark;
use crate::format::output::{Output, Pattern, decimal, lines_of_rule_file};

const LINE_WIDTH: usize = 70;
/// Golly wraps coordinates to 32 bits, and itself writes none beyond this.
const GOLLY_REACH: u32 = 1_000_000_000;

pub fn write(pattern: &Pattern, out: &mut Output) -> Result<(), Error> {
    let Pattern { tree, rule, generation, bounds, .. } = pattern;
    let (left, top, width, height) = match bounds {
        Some(cells) => (cells.left(), cells.top(), cells.width(), cells.height()),
        None => (&BigInt::ZERO, &BigInt::ZERO, BigUint::ZERO, BigUint::ZERO),
    };
    let has_generation = **generation != BigUint::ZERO;
    // Golly heeds this line only at the very top.
    if has_generation || rule.grid().is_some() || (left, top) != (&BigInt::ZERO, &BigInt::ZERO) {
        let generation = if has_generation { format!(" Gen={generation}") } else { String::new() };
        writeln!(out, "#CXRLE Pos={left},{top}{generation}")?;
    }
    out.write_tagged(pattern.metadata)?;
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;

    let has_two_states = rule.states() == 2;
    let mut body = Body { out, room: LINE_WIDTH };
    if let Some(cells) = bounds {
        let (mut x, mut y) = (0, 0);
        tree.for_each_run(cells, |run| {
            if run.length > limits::LIVE_RUN {
                let cause = "a run is longer than RLE's limit of 10^18 live cells";
                return Err(Error::Limit(format!("{cause}; macrocell (.mc) can hold it")));
            }
            if run.y > y {
                body.run(run.y - y, b"$")?;
                x = 0;
            }
            if run.x > x {
                body.run(run.x - x, if has_two_states { b"b" } else { b"." })?;
            }
            (x, y) = (run.x + run.length, run.y);
            let (high, low) = ((run.state - 1) / 24, (run.state - 1) % 24);
            Ok(match high {
                _ if has_two_states => body.run(run.length, b"o"),
                0 => body.run(run.length, &[b'A' + low]),
                _ => body.run(run.length, &[b'o' + high, b'A' + low]),
            }?)
        })?;
    }
    body.run(1, b"!")?;
    writeln!(out)?;
    if let Some(file) = rule.file_text().filter(|_| !rule.comes_with_golly()) {
        writeln!(out)?;
        lines_of_rule_file(file).try_for_each(|line| writeln!(out, "{line}"))?;
    }
    if pattern.reach() > GOLLY_REACH.into() {
        out.note(Remark::FarForGolly);
    }
    Ok(())
}

struct Body<'a, 'b> {
    out: &'a mut Output<'b>,
    /// Characters that still fit the line.
    room: usize,
}

impl Body<'_, '_> {
    #[inline]
    fn run(&mut self, count: u128, tag: &[u8]) -> io::Result<()> {
        let mut digits = [0; _];
        let digits = if count > 1 { decimal(count, &mut digits) } else { &[] };
        if digits.len() + tag.len() > self.room {
            self.out.write_all(b"\n")?;
            self.room = LINE_WIDTH;
        }
        self.room -= digits.len() + tag.len();
        digits.iter().chain(tag).try_for_each(|&byte| self.out.write_all(&[byte]))
    }
}

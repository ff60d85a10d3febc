//! `life diff`: whether two patterns have the same cells, and if not, how they are related.

use std::ffi::OsString;

use life_explorer::{BigInt, BigUint, Match, Turn};
use serde::Serialize;

use crate::args::{Input, Memory, TimeLimit};
use crate::output::report::{Decimal, Report, Reporter, Row, Style};
use crate::process::exit::Exit;
use crate::process::messages;
use crate::source::{self, Pattern};
use crate::text::grouped;

pub const EXAMPLES: &str = "\
life diff before.rle after.mc
life diff glider 'bo$o$3o!' --up-to symmetry
life run lwss --gens 4 -o - | life diff lwss - --json";

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "A", help = source::HELP)]
    a: OsString,
    /// The pattern to compare it with
    #[arg(value_name = "B")]
    b: OsString,
    /// Exit with 0, not 4, if they differ by only a shift, or by any rotation or reflection too
    #[arg(long, value_name = "CHANGE")]
    up_to: Option<Tolerance>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    time_limit: TimeLimit,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tolerance {
    Shift,
    Symmetry,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    source::check_one_stdin([&args.a, &args.b])?;
    // Comparing builds a third tree beside the two.
    let settings = args.memory.settings(3);
    let a = source::load(&args.a, &args.input, &settings)?;
    let b = source::load(&args.b, &args.input, &settings)?;
    if a.universe.rule() != b.universe.rule() {
        let (a, b) = (a.universe.rule(), b.universe.rule());
        messages::note(format_args!("only cells are compared; the rules differ: {a} and {b}"));
    }
    // On opposite backgrounds all but a few cells differ, and none is the first.
    let is_alike = a.universe.check_same_background(&b.universe).is_ok();
    let difference = if is_alike { a.universe.first_difference(&b.universe)? } else { None };
    let same = is_alike && difference.is_none();
    let found = if difference.is_some() { a.universe.find_match(&b.universe)? } else { None };
    let is_accepted = match (&found, args.up_to) {
        (Some(found), Some(Tolerance::Shift)) => found.turn() == Turn::default(),
        (Some(_), Some(Tolerance::Symmetry)) => true,
        _ => same,
    };
    Reporter::new(args.style).print(&Comparison {
        a: Side::of(&a),
        b: Side::of(&b),
        same,
        transform: found.map(Transform::of),
        first_difference: difference.map(|(x, y)| Point { x: Decimal(x), y: Decimal(y) }),
    })?;
    Ok(if is_accepted { Exit::Done } else { Exit::Different })
}

#[derive(Serialize)]
struct Comparison {
    a: Side,
    b: Side,
    same: bool,
    transform: Option<Transform>,
    first_difference: Option<Point>,
}

#[derive(Serialize)]
struct Side {
    source: String,
    population: Decimal<BigUint>,
}

/// The options of `life convert` that turn A into B.
#[derive(Serialize)]
struct Transform {
    rotate: u16,
    flip: Option<&'static str>,
    shift: Point,
    #[serde(skip)]
    turn: Turn,
}

#[derive(Serialize)]
struct Point {
    x: Decimal<BigInt>,
    y: Decimal<BigInt>,
}

impl Side {
    fn of(pattern: &Pattern) -> Self {
        Self { source: pattern.origin.label(), population: Decimal(pattern.universe.population()) }
    }
}

impl Transform {
    fn of(found: Match) -> Self {
        let (turn, Match { dx, dy, .. }) = (found.turn(), found);
        let (rotate, flip) = turn.rotate_and_flip();
        Self { rotate, flip, shift: Point { x: Decimal(dx), y: Decimal(dy) }, turn }
    }

    fn in_words(&self) -> String {
        let (x, y) = (&self.shift.x.0, &self.shift.y.0);
        let turned = (self.turn != Turn::default()).then(|| self.turn.to_string());
        let shifted = ([x, y] != [&BigInt::ZERO; 2]).then(|| format!("shifted by ({x}, {y})"));
        turned.into_iter().chain(shifted).collect::<Vec<_>>().join(", then ")
    }
}

impl Report for Comparison {
    const COLUMNS: &'static str = "a,b,population_a,population_b,same,rotate,flip,shift_x,shift_y,\
                                   first_difference_x,first_difference_y";

    fn csv(&self, row: &mut Row) {
        let transform = self.transform.as_ref();
        row.text(&self.a.source).text(&self.b.source);
        row.number(&self.a.population.0).number(&self.b.population.0).number(self.same);
        row.optional(transform.map(|it| it.rotate)).optional(transform.and_then(|it| it.flip));
        for point in [transform.map(|it| &it.shift), self.first_difference.as_ref()] {
            row.optional(point.map(|it| &it.x.0)).optional(point.map(|it| &it.y.0));
        }
    }

    fn text(&self) -> Vec<String> {
        let (a, b) = (&self.a.source, &self.b.source);
        let (in_a, in_b) = (grouped(&self.a.population.0), grouped(&self.b.population.0));
        vec![match (&self.first_difference, &self.transform) {
            (None, _) if !self.same => format!("{a} and {b} are on opposite backgrounds"),
            (None, _) => format!("{a} and {b} have the same cells"),
            (_, Some(transform)) => format!("{b} is {a} {}", transform.in_words()),
            (Some(Point { x, y }), None) => format!(
                "{a} and {b} differ, first at ({}, {}); their populations are {in_a} and {in_b}",
                x.0, y.0
            ),
        }]
    }
}

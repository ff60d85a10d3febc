//! `life diff`: whether two patterns have the same cells, and if not, how they are related.

use std::ffi::OsString;

use life_explorer::report::{Fields, Report};
use life_explorer::{BigInt, Match, Turn};

use crate::args::{Input, Memory, TimeLimit};
use crate::output::report::{Reporter, Style};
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

    let settings = args.memory.settings();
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
    Reporter::new(args.style).print(&Comparison { a: &a, b: &b, same, found, difference })?;
    Ok(if is_accepted { Exit::Done } else { Exit::Different })
}

struct Comparison<'a> {
    a: &'a Pattern,
    b: &'a Pattern,
    same: bool,
    /// What turns A into B.
    found: Option<Match>,
    /// The first cell that differs.
    difference: Option<(BigInt, BigInt)>,
}

fn in_words(found: &Match) -> String {
    let (turn, Match { dx, dy, .. }) = (found.turn(), found);
    let turned = (turn != Turn::default()).then(|| turn.to_string());
    let shifted = ([dx, dy] != [&BigInt::ZERO; 2]).then(|| format!("shifted by ({dx}, {dy})"));
    turned.into_iter().chain(shifted).collect::<Vec<_>>().join(", then ")
}

impl Report for Comparison<'_> {
    const COLUMNS: &'static str = "a,b,population_a,population_b,same,rotate,flip,shift_x,shift_y,\
        first_difference_x,first_difference_y";

    fn fields(&self) -> Fields {
        let side = |it: &Pattern| {
            Fields::default()
                .with("source", it.origin.label())
                .with("population", it.universe.population())
        };
        // As the options of `life convert`.
        let transform = self.found.as_ref().map(|found| {
            let ((rotate, flip), shift) =
                (found.turn().rotate_and_flip(), Fields::point(&found.dx, &found.dy));
            Fields::default().with("rotate", rotate).with("flip", flip).with("shift", shift)
        });
        Fields::default()
            .with("a", side(self.a))
            .with("b", side(self.b))
            .with("same", self.same)
            .with("transform", transform)
            .with("first_difference", self.difference.as_ref().map(|(x, y)| Fields::point(x, y)))
    }

    fn text(&self) -> Vec<String> {
        let [a, b] = [self.a, self.b].map(|it| it.origin.label());
        let [in_a, in_b] = [self.a, self.b].map(|it| grouped(it.universe.population()));
        vec![match (&self.difference, &self.found) {
            (None, _) if !self.same => format!("{a} and {b} are on opposite backgrounds"),
            (None, _) => format!("{a} and {b} have the same cells"),
            (_, Some(found)) => format!("{b} is {a} {}", in_words(found)),
            (Some((x, y)), None) => format!(
                "{a} and {b} differ, first at ({x}, {y}); their populations are {in_a} and {in_b}"
            ),
        }]
    }
}

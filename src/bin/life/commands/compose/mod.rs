//! `life compose`: one pattern from several parts.

mod list;
mod part;
mod sweep;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, bail};
use life_explorer::{Contact, Settings, Universe};

use super::built::{Destination, Marks, Outputs};
use crate::args::{Input, Resources, TimeLimit};
use crate::process::exit::{Exit, Usage};
use crate::process::{messages, stop};
use crate::source::{self, Pattern};
use crate::text::grouped;
use list::PartList;
use part::{Part, Written};

pub const EXAMPLES: &str = "\
life compose gosper 'eater at=31,18' -o eaten.rle
life compose 'glider gens=-40' 'lwss rotate=90 at=10,20' -o -
life compose big.mc 'mask.rle at=10,10 mode=subtract' -o cut.mc
life compose 'block repeat=1000,1000 step=5,5' -o field.mc
life compose glider 'snark distance=30' 'eater distance=20' -o caught.rle
life compose gosper 'eater at=28..34,18' | life analyze - --all
life compose --parts circuit.txt -o circuit.rle";

const PART_HELP: &str = "\
A PATTERN followed by any of these words, which act in this order:
gens=N              Advance; periodic objects can go back
rotate=90|180|270   Turn clockwise
flip=WAY            horizontal, vertical, diagonal or antidiagonal
at=X,Y              Put the top-left corner of its box here
repeat=N step=X,Y   A line of copies; repeat=COLUMNS,ROWS makes a grid
mode=MODE           or (the default), xor, and, subtract or copy
Instead of rotate= and at=, put it on a signal that leaves the earlier parts:
output=N            The Nth, as `life circuit` lists them (the default is 1)
distance=N          So many cells down its lane
lane=N              So many cells to the side
A number may be a range, such as 60..70; then there is a pattern for each";

/// After so many notes on parts that meet, the rest are only counted.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PART", required_unless_present = "list", help = PART_HELP)]
    parts: Vec<OsString>,
    /// More parts, one on each line of a file or of - for standard input; # starts a comment line
    #[arg(long = "parts", value_name = "FILE")]
    list: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let mut given = Vec::new();
    for (number, argument) in (1..).zip(&args.parts) {
        let part =
            Written::parse(argument).map_err(|why| Usage(format!("part {number}: {why}")))?;
        given.push(Ok((format!("part {number}"), part)));
    }

    let settings = args.resources.settings();
    let list = args.list.as_deref().map(|path| PartList::open(path, settings.memory / 8));
    let mut parts = given.into_iter().chain(list.transpose()?.into_iter().flatten());
    let destination = Destination::new(&args.outputs, "composition".as_ref())?;
    let is_stdin_taken = args.list.as_deref().is_some_and(|list| list == "-");
    let mut loader =
        Loader { input: &args.input, settings, is_stdin_taken, loaded: HashMap::new() };
    let mut composition = Composition::default();
    while let Some((place, written)) = parts.next().transpose()? {
        if written.has_ranges() {
            let rest =
                [Ok((place, written))].into_iter().chain(parts).collect::<Result<Vec<_>, _>>()?;
            return sweep::run(&composition, &rest, &mut loader, &args.outputs);
        }
        composition.add(&place, written.nth(&mut 0).map_err(Usage)?.0, &mut loader)?;
    }
    destination.deliver(&composition.finish()?, "composition")
}

/// Reads each pattern once, while there is room to keep it.
struct Loader<'a> {
    input: &'a Input,
    settings: Settings,
    /// Whether the list comes from standard input.
    is_stdin_taken: bool,
    loaded: HashMap<OsString, Pattern>,
}

impl Loader<'_> {
    fn get(&mut self, argument: &OsStr) -> anyhow::Result<&Pattern> {
        const MOST_KEPT: usize = 64;
        if argument == "-" && self.is_stdin_taken {
            bail!("standard input holds the list of parts, and so cannot hold a pattern");
        }
        if !self.loaded.contains_key(argument) {
            let kept = self.loaded.iter();
            let bytes: usize = kept.map(|(text, it)| text.len() + it.universe.memory_used()).sum();
            if self.loaded.len() >= MOST_KEPT || bytes > self.settings.memory / 8 {
                // Standard input cannot be read again.
                self.loaded.retain(|argument, _| argument == "-");
            }
            self.loaded
                .insert(argument.into(), source::load_part(argument, self.input, &self.settings)?);
        }
        Ok(&self.loaded[argument])
    }
}

/// The parts so far.
#[derive(Default)]
struct Composition {
    whole: Option<Universe>,
    marks: Marks,
    /// The parts that have met others.
    contacts: usize,
    is_swept: bool,
}

impl Composition {
    /// A copy to go on with, which makes no notes.
    fn for_a_sweep(&self) -> anyhow::Result<Self> {
        let whole = self.whole.as_ref().map(Universe::try_clone).transpose()?;
        Ok(Self { whole, marks: self.marks.try_clone()?, contacts: 0, is_swept: true })
    }

    /// `place` says where the part was written.
    fn add(
        &mut self,
        place: &str,
        Part { pattern, placement, lane }: Part,
        loader: &mut Loader,
    ) -> anyhow::Result<()> {
        stop::check()?;
        let part = loader.get(&pattern).with_context(|| place.to_owned())?;
        let whole = match &mut self.whole {
            Some(whole) => whole,
            none => none.insert(part.universe.cleared()?),
        };
        let label = format!("{place} ({})", part.origin.label());
        let (ours, theirs) = (whole.rule(), part.universe.rule());
        if ours != theirs {
            bail!(
                "{label} is in {theirs}, but the first part is in {ours}; --rule gives them one rule"
            );
        }
        let aimed = lane
            .map(|lane| whole.aim(&part.universe, &lane, &placement))
            .transpose()
            .context(label.clone())?;
        let (part, placement) =
            aimed.as_ref().map_or((&part.universe, &placement), |it| (&it.0, &it.1));
        let contact = whole.place(part, placement);
        self.marks.place(part, placement).context(label.clone())?;
        let verb = match contact.context(label.clone())? {
            _ if self.is_swept => return Ok(()),
            Contact::Overlapping => "overlaps",
            Contact::Touching => "touches",
            _ => return Ok(()),
        };
        self.contacts += 1;
        if self.contacts <= MOST_NOTES {
            let copies = if placement.repeats.is_empty() { "" } else { " or its own copies" };
            messages::note(format_args!("{label} {verb} an earlier part{copies}"));
        }
        Ok(())
    }

    fn finish(self) -> anyhow::Result<Universe> {
        if self.contacts > MOST_NOTES {
            messages::note(format_args!(
                "{} more parts overlap or touch others",
                grouped(self.contacts - MOST_NOTES)
            ));
        }
        let mut whole = self.whole.context("the list has no parts")?;
        self.marks.give_to(&mut whole)?;
        Ok(whole)
    }
}

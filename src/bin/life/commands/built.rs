//! What the commands that build a pattern share: progress, saving, and the report.

use std::ffi::OsStr;
use std::path::PathBuf;

use life_explorer::{Error, Placement, Universe};

use super::run::{Layout, Sample};
use crate::output::pattern::{Saver, Saving};
use crate::output::report::{Reporter, Style};
use crate::output::states::StateCounts;
use crate::output::{file, template};
use crate::process::exit::Exit;

#[derive(clap::Args)]
pub struct Outputs {
    /// Save the result here; the extension picks the format, and - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub saving: Saving,
    #[command(flatten)]
    style: Style,
}

/// Where a result and its report go.
pub struct Destination {
    /// The name as it was given, and with `{name}` filled in.
    file: Option<(PathBuf, PathBuf, Saver)>,
    pub reporter: Reporter,
}

impl Destination {
    /// Finds out before the work whether the file can be written. `stem` fills in `{name}`.
    pub fn new(outputs: &Outputs, stem: &OsStr) -> anyhow::Result<Self> {
        let reporter = Reporter::new(outputs.style);
        let Some(template) = &outputs.output else {
            return Ok(Self { file: None, reporter });
        };
        let saver = Saver::new(template, &outputs.saving)?;
        template::check_for_one_result(template)?;
        let path = template::with_name(template, stem);
        if !path.parent().is_some_and(|folder| template::has(folder, template::GENERATION)) {
            file::prepare(template, &path)?;
        }
        Ok(Self {
            reporter: reporter.on_stderr(file::is_stdout(&path)),
            file: Some((template.clone(), path, saver)),
        })
    }

    pub fn save(&mut self, result: &Universe) -> anyhow::Result<()> {
        let Some((template, path, saver)) = &mut self.file else { return Ok(()) };
        let path = template::with_generation(path, result.generation(), result.generation());
        file::prepare(template, &path)?;
        saver.save(result, &path, true)
    }

    /// Saves, and reports as `life run` does.
    pub fn deliver(mut self, result: &Universe, name: &str) -> anyhow::Result<Exit> {
        self.save(result)?;
        let rule = result.rule().to_string();
        let mut sample = Sample::of(result, name, &rule, Layout::Alone);
        sample.states = StateCounts::of(result)?;
        self.reporter.print(&sample)?;
        Ok(Exit::Done)
    }
}

/// The marks of the parts of a composition. They are laid apart from the live cells, whose bounding
/// boxes alone decide where each part goes.
#[derive(Default)]
pub struct Marks(Option<Universe>);

impl Marks {
    /// Puts the marks of a part, if it has any, where its live cells go.
    pub fn place(&mut self, part: &Universe, placement: &Placement) -> Result<(), Error> {
        let Some(mut marked) = part.marked()? else { return Ok(()) };
        let live_corner = |marked: &Universe| {
            let live = marked.without_marks()?.and_then(|live| live.bounding_box());
            Ok::<_, Error>(live.map(|live| (live.left().clone(), live.top().clone())))
        };
        // Marks cannot be wound back, so those of a part that goes back stay as they are.
        let generations = placement.generations.to_biguint().unwrap_or_default();
        marked.advance(generations)?;
        let wanted = placement.at.clone().or(live_corner(&marked)?);
        marked.orient(placement.orientation)?;
        if let Some(((x, y), (left, top))) = wanted.zip(live_corner(&marked)?) {
            marked.shift(&(x - left), &(y - top))?;
        }
        let layer = match &mut self.0 {
            Some(layer) => layer,
            None => self.0.insert(marked.cleared()?),
        };
        // Super has all the states of History.
        if marked.rule().states() > layer.rule().states() {
            layer.set_rule(marked.rule())?;
        }
        marked.set_rule(layer.rule())?;
        let mut copies = Placement::default();
        copies.repeats.clone_from(&placement.repeats);
        layer.place(&marked, &copies).map(drop)
    }

    pub fn try_clone(&self) -> Result<Self, Error> {
        self.0.as_ref().map(Universe::try_clone).transpose().map(Self)
    }

    pub fn give_to(self, whole: &mut Universe) -> Result<(), Error> {
        self.0.map_or(Ok(()), |layer| whole.take_marks_of(&layer))
    }
}

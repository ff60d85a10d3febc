//! When a run cannot finish: keep the work, say how far it got, and say how to go on.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::parser::ValueSource;
use life_explorer::{BigUint, Error};

use super::pattern_run::PatternRun;
use crate::args::number;
use crate::output::pattern::{self, Unfit};
use crate::output::{file, template};
use crate::process::exit::{self, Exit};
use crate::process::stop::{Hold, Request};
use crate::process::{memory, messages};
use crate::text::{grouped, shell_word};

/// After this much work even a failed write is worth a second file.
const LONG_RUN: Duration = Duration::from_secs(10);

impl PatternRun<'_, '_> {
    /// The state is saved before anything is printed, since printing may block.
    pub(super) fn rescue(mut self, error: anyhow::Error, hold: Hold) -> anyhow::Result<Exit> {
        let request = exit::stop_behind(&error);
        match error.downcast_ref() {
            _ if request.is_some() => self.stop_early(request, hold),
            Some(Error::OutOfMemory) => self.stop_early(None, hold),
            Some(Error::Mismatch { .. }) => Err(error),
            _ => self.fail(error, hold),
        }
    }

    /// Stops on request, or else for lack of memory.
    fn stop_early(&mut self, request: Option<Request>, hold: Hold) -> anyhow::Result<Exit> {
        let saved = self.save_state(".partial");
        let (reason, in_json) = match request {
            Some(request) => (request.to_string(), request.name()),
            None => ("stopped for lack of memory".to_owned(), "memory"),
        };
        let generation = self.pattern.universe.generation().clone();
        // A program learns of the stop from the last report, even if that repeats a generation.
        let is_for_a_program = self.plan.args.style.json || self.plan.args.style.csv;
        if (is_for_a_program || self.reported.as_ref() != Some(&generation))
            && let Ok(cropped) = self.cropped()
        {
            // The lines below matter more, and say the generation too.
            let _ = self.report(cropped.as_ref(), Some(in_json));
        }
        // Under the hold, or on a busy machine the watchdog may end the program before it is printed.
        let with_command =
            |state: PathBuf| (self.continue_command(&state, request.is_some()), state);
        let saved = saved.map(|state| state.map(with_command));
        drop(hold);

        let label = self.pattern.label();
        let (generation, target) = (in_a_sentence(&generation), in_a_sentence(&self.target));
        let target = if self.has_limit { format!(" of {target}") } else { String::new() };
        messages::plain(format_args!("{label}: {reason} at generation {generation}{target}"));
        if request.is_none() {
            messages::plain(memory::advice());
        }
        match saved {
            Ok(Some((command, state))) => {
                messages::plain(format_args!("saved in {}; continue with:", state.display()));
                messages::plain(format_args!("  {command}"));
            }
            Ok(None) => messages::plain(
                "nothing was saved; to keep the work next time, add --checkpoint FILE or -o FILE",
            ),
            Err(error) => messages::error(format_args!("the work is lost: {error:#}")),
        }
        Ok(request.map_or(Exit::StoppedEarly, Exit::from))
    }

    /// Any other failure. Work that took long, or that only the format cannot hold, is kept.
    fn fail(&mut self, error: anyhow::Error, hold: Hold) -> anyhow::Result<Exit> {
        let generation = self.pattern.universe.generation().clone();
        let was_long = crate::process::stop::elapsed() - self.began > LONG_RUN;
        let is_wanted = self.checkpoint.is_some()
            || error.is::<Unfit>()
            || (was_long && !exit::is_closed_pipe(&error));
        if generation == self.start || !is_wanted {
            return Err(error);
        }
        let saved = self.save_state(if generation == self.target { "" } else { ".partial" });
        drop(hold);
        if exit::is_closed_pipe(&error) {
            return Err(error);
        }
        let exit = exit::report(&error);
        if let Some(state) = saved? {
            let (generation, state) = (in_a_sentence(&generation), state.display());
            messages::plain(format_args!("generation {generation} is saved in {state} instead"));
        }
        Ok(exit)
    }

    /// Saves to the checkpoint or, failing that, beside the `-o` file. Gives the path, if any.
    fn save_state(&mut self, tag: &str) -> anyhow::Result<Option<PathBuf>> {
        let beside = self.path_beside_output(tag);
        let universe = &self.pattern.universe;
        if let Some(checkpoint) = &mut self.checkpoint {
            let saved = checkpoint.save(universe);
            if saved.is_ok() || beside.is_none() {
                return saved.map(|()| Some(checkpoint.path.clone()));
            }
        }
        beside.map(|path| pattern::save_state(universe, &path).map(|()| path)).transpose()
    }

    /// A name that holds no one's work, or else the partial file that this run continues.
    fn path_beside_output(&self, tag: &str) -> Option<PathBuf> {
        let output = self.output_path().filter(|path| !file::is_stream(path))?;
        self.plan.output.as_ref()?.0.prepare(&output, self.pattern).ok()?;
        let is_continued = |path: &Path| !tag.is_empty() && self.pattern.is_from(path);
        let is_free = |path: &PathBuf| path.symlink_metadata().is_err() && *path != output;
        template::beside(&output, tag, ".mc").find(|path| is_free(path) || is_continued(path))
    }

    /// The command line as it was given, but from the saved state and to an absolute generation.
    fn continue_command(&self, state: &Path, keep_memory: bool) -> String {
        let state = state.to_string_lossy();
        let state = if state.starts_with('-') { format!("./{state}") } else { state.into() };
        let target = number::spelled(&self.target);
        let mut words = ["life", "run", &state, "--to", &target].map(String::from).to_vec();
        words.truncate(if self.has_limit { 5 } else { 3 });

        let mut cli = crate::commands::definition();
        let matches = cli.get_matches_mut();
        let given = matches
            .subcommand()
            .and_then(|(name, given)| Some((cli.find_subcommand(name)?, given)));
        for (option, given) in given
            .iter()
            .flat_map(|(run, given)| run.get_arguments().map(move |option| (option, given)))
        {
            let id = option.get_id().as_str();
            let Some(long) = option.get_long() else { continue };
            if given.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let values: Vec<String> = match long {
                "gens" | "to" | "rule" | "timeout" | "all" => continue,
                "memory" if !keep_memory => continue,
                "output" => self.output.iter().map(|path| path.display().to_string()).collect(),
                "checkpoint" => {
                    self.checkpoint.iter().map(|it| it.path.display().to_string()).collect()
                }
                "at" => self.samples_to_come().map(number::spelled).collect(),
                _ if !option.get_action().takes_values() => {
                    words.push(format!("--{long}"));
                    continue;
                }
                _ => given
                    .get_raw(id)
                    .into_iter()
                    .flatten()
                    .map(OsStr::to_string_lossy)
                    .map(Into::into)
                    .collect(),
            };
            for value in values {
                if value.starts_with('-') && value != "-" {
                    words.push(format!("--{long}={value}"));
                } else {
                    words.extend([format!("--{long}"), value]);
                }
            }
        }
        words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }

    fn samples_to_come(&self) -> impl Iterator<Item = &BigUint> {
        self.plan.args.series.at.iter().filter(|&at| at >= self.pattern.universe.generation())
    }
}

/// `1,000,000`, but `1e30` where that is much shorter.
fn in_a_sentence(generation: &BigUint) -> String {
    let (short, long) = (number::spelled(generation), grouped(generation));
    if long.len() > 2 * short.len().max(8) { short } else { long }
}

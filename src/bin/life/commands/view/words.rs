//! What both faces of the viewer say, and understand.

use anyhow::Context;
use life_explorer::analysis::{Analysis, Options};
use life_explorer::report::prose;
use life_explorer::viewer::{Bearing, Event, Task, Timeline, Viewer};
use life_explorer::{BigInt, BigUint, Error};

use crate::args::number;
use crate::process::memory;
use crate::text::{abridged, byte_size};

/// For an event that needs no more than a line.
pub fn notice(event: &Event, viewer: &Viewer) -> Option<String> {
    Some(match event {
        Event::Saved { generation, path, notes } => {
            let notes: String = notes.iter().map(|note| format!("; {note}")).collect();
            format!("Saved generation {} as {}{notes}", abridged(generation), path.display())
        }
        Event::NoSpaceship => "No spaceship found: put one in the middle, and try again".to_owned(),
        Event::Sought(None) => "None of those lies by itself".to_owned(),
        Event::CannotUndo => {
            "This cannot be undone, as the pattern is too large for --memory".to_owned()
        }
        Event::RuleTaken(rule) => format!("The rule is now {rule}"),
        Event::RuleIgnored(theirs) => {
            format!(
                "That is a pattern of {theirs}, but the rule stays {}",
                viewer.timeline.shown().rule
            )
        }
        _ => return None,
    })
}

pub fn error(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(Error::OutOfMemory) => format!("Out of memory: {}", memory::advice()),
        _ => format!("Error: {error:#}"),
    }
}

pub fn analysis(analysis: &Analysis, is_of_window: bool) -> Vec<String> {
    let subject = if is_of_window { "selection" } else { "pattern" };
    let (verdict, details) = prose::describe(analysis, &Options::default());
    let lines = [format!("The {subject} {verdict}")].into_iter().chain(details);
    lines.filter(|line| !line.is_empty()).map(|line| line.replace(prose::IN_JSON, "")).collect()
}

/// What the user is kept waiting for. `way_out` says how to cancel it.
pub fn activity(timeline: &Timeline, way_out: &str) -> Option<String> {
    let activity = timeline.activity()?;
    let doing = match activity.task {
        Task::Save(path, _) => return Some(format!("Saving {}", path.display())),
        Task::Track(_) => "Looking for a spaceship".to_owned(),
        Task::Seek(_) => "Looking for it".to_owned(),
        Task::Analyze(_) => "Analysing".to_owned(),
        Task::Census(_) => "Finding the objects".to_owned(),
        Task::Export(_) => "Making the file".to_owned(),
        Task::Show => format!("Going to {}", abridged(activity.generation)),
    };
    let reached = activity.progress.map(|progress| {
        let memory = byte_size(progress.memory_used as u64);
        format!(": at {}, {memory}", abridged(progress.generation))
    });
    Some(format!("{doing}{way_out}{}", reached.unwrap_or_default()))
}

pub fn bearing(bearing: &Bearing) -> String {
    format!("{} cells to the {}", abridged(&bearing.distance), bearing.compass())
}

/// The generation that an answer means. With a sign it counts from the present one.
pub fn generation(answer: &str, timeline: &Timeline) -> anyhow::Result<BigUint> {
    let is_relative = answer.starts_with(['+', '-']);
    let from = if is_relative { timeline.target().clone() } else { BigUint::ZERO };
    let distance = number::integer(answer.trim_start_matches('+')).context(answer.to_owned())?;
    let generation = (distance + BigInt::from(from)).to_biguint();
    generation
        .filter(|generation| generation >= timeline.first())
        .with_context(|| format!("The pattern begins at generation {}", abridged(timeline.first())))
}

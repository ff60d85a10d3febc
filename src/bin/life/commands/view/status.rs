//! What the viewer says in words.

use life_explorer::{BigInt, BigUint};

use super::edit;
use super::explorer::Explorer;
use super::worker::Task;
use crate::args::number;
use crate::text::{self, abridged, byte_size, grouped};

/// The line of numbers, in the longest form that fits in `columns`.
pub fn numbers(explorer: &Explorer, columns: usize) -> String {
    let (shown, zoom) = (&explorer.timeline.shown, explorer.camera.zoom());
    let step = step(&explorer.timeline.step);
    let line = |[generation, population, gap, by]: [&str; 4], count: fn(&BigUint) -> String| {
        let size = shown.bounds.as_ref().map_or_else(
            || "none".to_owned(),
            |bounds| format!("{}{by}{}", count(&bounds.width()), count(&bounds.height())),
        );
        let at = just_past_round(&shown.generation).unwrap_or_else(|| count(&shown.generation));
        let cells = count(&shown.population);
        format!(
            "{generation} {at}{gap}{population} {cells}{gap}Box {size}{gap}Scale {zoom}{gap}Step {step}"
        )
    };
    let usual = |count: &BigUint| abridged(count);
    let forms = [
        line(["Generation", "Population", "   ", " x "], usual),
        line(["Gen", "Pop", "  ", " x "], usual),
    ];
    let fitting = forms.into_iter().find(|line| line.len() <= columns);
    fitting.unwrap_or_else(|| line(["Gen", "Pop", "  ", "x"], rough))
}

/// A notice, or what the worker is doing, or else where the camera is.
pub fn state(explorer: &Explorer) -> String {
    let Explorer { timeline, camera, name, .. } = explorer;
    if let Some(notice) = &explorer.notice {
        return notice.clone();
    }
    if let Some(activity) = activity(explorer) {
        return activity;
    }
    if explorer.editor.is_active {
        return edit::marks::state(explorer);
    }
    let motion = match timeline.is_playing() {
        true => format!("Playing {}/s", timeline.fps),
        false => "Paused".to_owned(),
    };
    let [x, y] = camera.centre.each_ref().map(coordinate);
    let mode = camera.mode().map(|mode| format!(", {mode}")).unwrap_or_default();
    format!("{motion}   At {x},{y}{mode}   {name}")
}

fn activity(explorer: &Explorer) -> Option<String> {
    let (job, progress) = explorer.timeline.activity()?;
    let doing = match &job.task {
        Task::Save(path) => return Some(format!("Saving {}", path.display())),
        Task::Track(_) => "Looking for a spaceship".to_owned(),
        Task::Analyze(_) => "Analysing".to_owned(),
        Task::Show => format!("Going to {}", abridged(&job.generation)),
    };
    let reached = progress.map(|progress| {
        let memory = byte_size(progress.memory_used as u64);
        format!(": at {}, {memory}", abridged(progress.generation))
    });
    Some(format!("{doing} (Esc cancels){}", reached.unwrap_or_default()))
}

/// Every digit of what the status line abridges.
pub fn details(explorer: &Explorer) -> Vec<String> {
    let (shown, [x, y]) = (&explorer.timeline.shown, &explorer.camera.centre);
    let fields = [
        ("Pattern", explorer.name.clone()),
        ("Rule", shown.rule.to_string()),
        ("Generation", grouped(&shown.generation)),
        ("Population", grouped(&shown.population)),
        ("Bounding box", text::bounding_box(shown.bounds.as_ref())),
        ("Middle", format!("({x}, {y})")),
        ("Step", grouped(&explorer.timeline.step)),
    ];
    fields.map(|(heading, value)| text::field(heading, &value)).into()
}

fn step(step: &BigUint) -> String {
    match step.bits() - 1 {
        exponent @ 10.. if step.count_ones() == 1 => format!("2^{exponent}"),
        _ => rough(step),
    }
}

/// `1e30+76`, so that steps can be seen after a jump to a round number that is too long to show.
fn just_past_round(generation: &BigUint) -> Option<String> {
    let rest = generation % 1_000_000u32;
    let round = number::spelled(&(generation - &rest));
    let rest = if rest == BigUint::ZERO { String::new() } else { format!("+{rest}") };
    (generation.bits() > 48 && round.len() <= 8).then(|| round + &rest)
}

/// In at most about seven characters.
fn rough(count: &BigUint) -> String {
    match count.to_string() {
        digits if digits.len() <= 6 => grouped(digits),
        digits => format!("{}.{}e{}", &digits[..1], &digits[1..2], digits.len() - 1),
    }
}

/// Without commas, since one parts x from y.
pub fn coordinate(value: &BigInt) -> String {
    abridged(value).replace(',', "")
}

//! What the viewer says in words.

use life_explorer::picture::Part;
use life_explorer::viewer::{Tool, Viewer};
use life_explorer::{BigInt, BigUint, Rect};

use super::explorer::Explorer;
use crate::args::number;
use crate::commands::view::words;
use crate::text::{self, abridged, grouped};

/// The line of numbers, in the longest form that fits in `columns`.
pub fn numbers(explorer: &Explorer, columns: usize) -> String {
    let (shown, zoom) = (explorer.viewer.timeline.shown(), explorer.viewer.camera.zoom());
    let step = step(&explorer.viewer.timeline.step);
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

/// A notice, or what the engine is doing, or else where the camera is.
pub fn state(explorer: &Explorer) -> String {
    let (Viewer { timeline, camera, .. }, name) = (&explorer.viewer, &explorer.name);
    if let Some(notice) = &explorer.notice {
        return notice.clone();
    }
    if let Some(activity) = words::activity(timeline, " (Esc cancels)") {
        return activity;
    }
    if explorer.viewer.editor.is_active {
        return editing(&explorer.viewer);
    }
    let motion = match timeline.is_playing() {
        true => format!("Playing {}/s", timeline.fps()),
        false => "Paused".to_owned(),
    };
    let [x, y] = camera.centre().each_ref().map(coordinate);
    let mode = match camera.fitted() {
        Some(Part::Core) => ", fit to core",
        Some(_) => ", fit",
        None if camera.is_following() => ", following",
        None => "",
    };
    match &explorer.bearing {
        Some(bearing) => {
            format!("{motion}   At {x},{y}{mode}   Out of view: {}", words::bearing(bearing))
        }
        None => format!("{motion}   At {x},{y}{mode}   {name}"),
    }
}

/// Where the cursor is, and the keys that are most likely to be wanted next.
fn editing(Viewer { editor, timeline, .. }: &Viewer) -> String {
    let [x, y] = editor.cursor.each_ref().map(coordinate);
    let size = |area: &Rect| format!("{} x {}", abridged(area.width()), abridged(area.height()));
    let rule = &timeline.shown().rule;
    let doing = match (&editor.tool, &editor.selection) {
        (Tool::Paste(_), _) => "Enter places  R F V turn  Esc cancels".to_owned(),
        _ if timeline.is_playing() => format!("Playing {}/s  Space pauses", timeline.fps()),
        (_, Some(area)) => format!("{} selected   x cuts  y copies  R turns  % fills", size(area)),
        _ if rule.states() == 2 && editor.state() == 1 => {
            "Enter draws  v selects  I inserts  Space plays".to_owned()
        }
        _ => {
            let name = rule.state_name(editor.state()).map(|name| format!(", {name}"));
            format!(
                "Enter draws state {}{}  0-9 S choose",
                editor.state(),
                name.unwrap_or_default()
            )
        }
    };
    format!("Edit {x},{y}   {doing}")
}

/// Every digit of what the status line abridges.
pub fn details(explorer: &Explorer) -> Vec<String> {
    let (shown, [x, y]) = (explorer.viewer.timeline.shown(), explorer.viewer.camera.centre());
    let fields = [
        ("Pattern", explorer.name.clone()),
        ("Rule", shown.rule.to_string()),
        ("Generation", grouped(&shown.generation)),
        ("Population", grouped(&shown.population)),
        ("Bounding box", text::bounding_box(shown.bounds.as_ref())),
        ("Middle", format!("({x}, {y})")),
        ("Step", grouped(&explorer.viewer.timeline.step)),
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
fn coordinate(value: &BigInt) -> String {
    abridged(value).replace(',', "")
}

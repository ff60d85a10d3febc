//! What a page is told beside its picture. `web/page/protocol.js` has the same shapes.

use life_explorer::picture::Frame;
use life_explorer::viewer::{Bearing, Snapshot, Tool, Viewer};
use life_explorer::{BigUint, Error, Rect, Universe};
use serde_json::{Value, json};

use super::findings;
use super::session::Session;
use crate::commands::view::words;
use crate::text::{abridged, grouped};

const MOST_COMMENTS: usize = 200;

pub fn picture(frame: &Frame, Viewer { timeline, camera, .. }: &Viewer) -> Result<Value, Error> {
    let bearing = timeline
        .shown()
        .try_read(|cells| Bearing::out_of(&camera.window(), cells))
        .transpose()?
        .flatten();
    Ok(json!({
        "dot": frame.dot,
        "overhang": frame.overhang,
        "level": camera.zoom().level(),
        "size": frame.size(),
    "colours": frame.colours(),
        "bearing": bearing.map(|it| json!({"angle": it.angle, "text": words::bearing(&it)})),
    }))
}

/// What changes only by an edit.
pub fn about(viewer: &Viewer, usual_name: &str) -> Value {
    let (rule, metadata) = (&viewer.timeline.shown().rule, &viewer.timeline.shown().metadata);
    let states = (1..rule.states())
        .map(|it| json!({"colour": rule.colour(it as u8), "name": rule.state_name(it as u8)}));
    json!({
        "name": metadata.name.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or(usual_name),
        "author": metadata.author,
        "comments": Vec::from_iter(metadata.comments.iter().take(MOST_COMMENTS)),
        "rule": rule.to_string(),
        "states": Vec::from_iter(states),
    })
}

/// Marks of dead cells have even states, and do not count.
fn live_cells(shown: &Snapshot) -> BigUint {
    let counts = shown.rule.has_marks().then(|| shown.read(Universe::state_counts).ok()).flatten();
    let live = counts.map(|all| {
        all.into_iter().filter(|(state, _)| state % 2 == 1).map(|(_, count)| count).sum()
    });
    live.unwrap_or_else(|| shown.population.clone())
}

pub fn status(session: &Session) -> Value {
    let viewer @ Viewer { timeline, camera, editor, .. } = &session.viewer;
    let (shown, graph) = (timeline.shown(), timeline.graph());
    let selection = editor.selection.as_ref().map(|area| {
        let [dx, dy] = session.way_carried().unwrap_or_default();
        json!({"box": camera.places_of(&area.translated(&dx, &dy)), "size": format!("{} x {}", abridged(area.width()), abridged(area.height()))})
    });
    let cell = session.pointer.map_or_else(|| editor.cursor.clone(), |at| camera.cell_under(at));
    let state = shown.try_read(|cells| cells.cell(cell[0].clone(), cell[1].clone()).ok()).flatten();
    let has_cell = session.pointer.is_some() || editor.is_active;
    let reading = session.is_reading.then(|| "Reading the file".to_owned());
    json!({
        "generation": grouped(&shown.generation),
        "first": abridged(timeline.first()),
        "last": abridged(&shown.generation),
        "isAtFirst": shown.generation == *timeline.first(),
        "population": grouped(live_cells(shown)),
        "box": shown.bounds.as_ref().map(ToString::to_string),
        "scale": camera.zoom().to_string(),
        "isPlaying": timeline.is_playing(),
        "fps": timeline.fps(),
        "step": abridged(&timeline.step),
        "exponent": timeline.step.bits() - 1,
        "isFitted": camera.fitted().is_some(),
        "isFollowing": camera.is_following(),
        "activity": words::activity(timeline, "").or(reading),
        "cell": has_cell.then(|| json!({"x": cell[0].to_string(), "y": cell[1].to_string(), "state": state, "box": camera.places_of(&Rect::of_cell(&cell))})),
        "selection": selection,
        "isPasting": matches!(editor.tool, Tool::Paste(_)),
        "pen": editor.state(),
        "isSaved": viewer.is_saved(),
        "graph": {"points": Vec::from_iter(graph.points.iter().flatten().map(|share| (share * 1000.0) as u16)), "most": abridged(graph.most)},
        "outlines": session.findings.outlines(viewer),
        "picked": session.findings.picked(viewer).map(|it| findings::describe(it, camera)),
    })
}

//! What an analysis has found, and which of its objects is picked.

use life_explorer::analysis::{Census, Object};
use life_explorer::report::prose;
use life_explorer::viewer::{Camera, Task, Timeline, Viewer};
use life_explorer::{BigUint, Rect};
use serde_json::{Value, json};

use crate::text::grouped;

/// Up to so many cells, the census is taken again wherever the pattern is paused.
const MOST_RECOUNTED: u32 = 20_000;
const MOST_OUTLINES: usize = 3000;
const MOST_LINES: usize = 500;
/// In pixels.
const NEAR_MISS: u16 = 6;

#[derive(Default)]
pub struct Findings {
    /// The revision that they are of, and the selection. `None` if nothing has been asked.
    subject: Option<(u64, Option<Rect>)>,
    /// The generation that a census was last asked for.
    asked: BigUint,
    verdict: Vec<String>,
    census: Option<Census>,
    picked: Option<usize>,
    pub is_sent: bool,
}

impl Findings {
    pub fn ask(&mut self, viewer: &mut Viewer) {
        let (selection, asked) =
            (viewer.editor.selection.clone(), viewer.timeline.shown().generation.clone());
        *self = Self {
            subject: Some((viewer.revision(), selection.clone())),
            asked,
            ..Self::default()
        };
        viewer.timeline.halt();
        if viewer.timeline.shown().rule.has_objects() {
            viewer.timeline.ask(Task::Census(selection.clone()));
        }
        viewer.timeline.ask(Task::Analyze(selection));
    }

    pub fn take_verdict(&mut self, verdict: Vec<String>) {
        (self.verdict, self.is_sent) = (verdict, false);
    }

    pub fn take_census(&mut self, census: Census) {
        (self.census, self.picked, self.is_sent) = (Some(census), None, false);
    }

    /// Forgets them after an edit, and counts again after a move.
    pub fn keep_up(&mut self, viewer: &mut Viewer) {
        let (revision, timeline) = (viewer.revision(), &mut viewer.timeline);
        match &self.subject {
            Some((of, _)) if *of != revision => *self = Self::default(),
            Some((_, selection))
                if self.census.is_some() && timeline.is_idle() && !timeline.is_playing() =>
            {
                let shown = timeline.shown();
                if self.asked != shown.generation && shown.population <= MOST_RECOUNTED.into() {
                    self.asked.clone_from(&shown.generation);
                    timeline.ask(Task::Census(selection.clone()));
                }
            }
            _ => {}
        }
    }

    /// The census, if it is of the generation that is shown, or of the next where the background blinks.
    fn current(&self, viewer: &Viewer) -> Option<&Census> {
        let is_current = |it: &&Census| {
            self.asked == viewer.timeline.shown().generation
                && it.generation >= self.asked
                && it.generation <= &self.asked + 1u8
        };
        self.census.as_ref().filter(is_current)
    }

    pub fn picked(&self, viewer: &Viewer) -> Option<&Object> {
        self.current(viewer)?.objects.get(self.picked?)
    }

    /// Picks the smallest object at a pixel, or else one close to it.
    pub fn pick(&mut self, at: [u16; 2], viewer: &Viewer) {
        let screen = viewer.camera.screen();
        let around = |pixels: u16| {
            screen
                .cells_under(at.map(|it| it.saturating_sub(pixels)))
                .union(&screen.cells_under(at.map(|it| it.saturating_add(pixels))))
        };
        let objects = self.current(viewer).map_or(&[][..], |it| &it.objects);
        let smallest_in = |area: Rect| {
            let hit = objects.iter().enumerate().filter(|(_, it)| it.bounds.overlaps(&area));
            hit.min_by_key(|(_, it)| it.bounds.longer_side()).map(|(index, _)| index)
        };
        self.picked = smallest_in(around(0)).or_else(|| smallest_in(around(NEAR_MISS)));
    }

    /// Picks the next object of a kind, unless they are not listed.
    pub fn pick_next(&mut self, apgcode: &str, viewer: &Viewer) -> Option<Rect> {
        let objects = &self.current(viewer)?.objects;
        let mut order =
            (0..objects.len()).cycle().skip(self.picked.map_or(0, |it| it + 1)).take(objects.len());
        let index = order.find(|&at| objects[at].apgcode == apgcode)?;
        let bounds = objects[index].bounds.clone();
        self.picked = Some(index);
        Some(bounds)
    }

    /// Goes before an analysis that is still under way, which may take long.
    pub fn seek(&self, apgcode: String, timeline: &mut Timeline) {
        timeline.halt();
        timeline.ask(Task::Seek(apgcode));
        if let Some((_, selection)) = self.subject.as_ref().filter(|_| self.verdict.is_empty()) {
            timeline.ask(Task::Analyze(selection.clone()));
        }
    }

    /// For the panel, if it has changed.
    pub fn news(&mut self) -> Option<Value> {
        let census = |it: &Census| {
            let lines = it.tallies.iter().take(MOST_LINES).map(|it| {
                json!({"apgcode": it.apgcode, "name": it.name, "count": grouped(&it.count), "kind": prose::behaviour(&it.period, it.speed.as_deref())})
            });
            let is_listed = !it.objects.is_empty() || it.tallies.is_empty();
            json!({"generation": grouped(&it.generation), "lines": Vec::from_iter(lines), "unlisted": it.tallies.len().saturating_sub(MOST_LINES), "active": grouped(&it.active_count), "isOutlined": is_listed})
        };
        let is_new = !std::mem::replace(&mut self.is_sent, true);
        is_new.then(|| json!({"verdict": self.verdict, "census": self.census.as_ref().map(census)}))
    }

    /// The objects and active parts that are in view.
    pub fn outlines(&self, viewer: &Viewer) -> Vec<Value> {
        let (Some(census), window) = (self.current(viewer), viewer.camera.window()) else {
            return Vec::new();
        };
        let objects =
            census.objects.iter().map(|it| (&it.bounds, Some(it.name.unwrap_or(&it.apgcode))));
        let all = census.active.iter().map(|it| (&it.bounds, None)).chain(objects);
        let in_view = all.filter(|(bounds, _)| bounds.overlaps(&window)).take(MOST_OUTLINES);
        in_view
            .map(|(bounds, name)| json!({"box": viewer.camera.places_of(bounds), "name": name}))
            .collect()
    }
}

pub fn describe(object: &Object, camera: &Camera) -> Value {
    let lines = [
        prose::behaviour(&object.motion.period, object.motion.speed().as_deref()),
        prose::place(object),
    ];
    json!({"name": object.name, "apgcode": object.apgcode, "lines": lines, "moves": object.motion.moves(), "box": camera.places_of(&object.bounds)})
}

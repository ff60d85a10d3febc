//! The model on its own, with pixels for a surface.

use std::sync::mpsc::{self, Receiver};

use num_bigint::BigUint;

use super::{Bearing, Camera, Event, Surface, Task, Viewer};
use crate::base::Error;
use crate::format::ReadOptions;
use crate::geometry::{Orientation, Point, Rect};
use crate::picture::Part;
use crate::universe::Universe;

/// A face that waits for the engine.
struct Face {
    viewer: Viewer,
    woken: Receiver<()>,
}

impl Face {
    fn open(pattern: &str) -> Self {
        let (wake, woken) = mpsc::channel();
        let mut camera = Camera::new(Part::All, Surface::Pixels);
        camera.set_room([640, 480]);
        let (pattern, on_news) = (Universe::open(pattern).unwrap(), move || _ = wake.send(()));
        Self {
            viewer: Viewer::new(pattern, camera, ReadOptions::default(), on_news).unwrap(),
            woken,
        }
    }

    /// The next event that is not an arrival.
    fn news(&mut self) -> Result<Event, Error> {
        loop {
            match self.viewer.next_event() {
                None => self.woken.recv().unwrap(),
                Some(Ok(Event::Arrived)) => {}
                Some(news) => return news,
            }
        }
    }

    /// Waits for the target, and draws it.
    fn settle(&mut self) -> BigUint {
        while *self.viewer.timeline.target() != self.viewer.timeline.shown().generation {
            if self.viewer.next_event().transpose().unwrap().is_none() {
                self.woken.recv().unwrap();
            }
        }
        self.viewer.timeline.shown().read(|cells| self.viewer.camera.keep_up(cells)).unwrap();
        self.viewer.timeline.shown().generation.clone()
    }

    fn shows(&self, expected: &Universe) -> bool {
        self.viewer.timeline.shown().read(|cells| cells.same_cells(expected)).unwrap()
    }
}

fn after(pattern: &str, generations: u32) -> Universe {
    let mut universe = Universe::open(pattern).unwrap();
    universe.advance(generations).unwrap();
    universe
}

fn cell(x: i32, y: i32) -> Point {
    [x.into(), y.into()]
}

#[test]
fn any_generation_is_reached_in_any_order_and_back_retraces_them() {
    let mut face = Face::open("acorn");
    for generation in [500, 100, 499, 2000] {
        face.viewer.timeline.go_to(generation.into());
        assert_eq!(face.settle(), BigUint::from(generation));
        assert!(face.shows(&after("acorn", generation)));
    }
    for generation in [500u32, 499, 100, 0, 0] {
        face.viewer.timeline.back();
        assert_eq!(face.settle(), generation.into());
    }
}

#[test]
fn a_halt_stays_at_what_is_shown_and_the_engine_goes_on_serving() {
    let mut face = Face::open("#C Explodes\nx = 2, y = 3, rule = B2/S\n2o2$o!");
    face.viewer.timeline.go_to(BigUint::from(10u8).pow(30));
    assert!(face.viewer.timeline.halt());
    assert_eq!(face.settle(), BigUint::ZERO);
    face.viewer.timeline.forward(&3u8.into());
    assert_eq!(face.settle(), 3u8.into());
}

#[test]
fn an_edit_is_a_new_start_and_undo_brings_back_the_old_one() {
    let mut face = Face::open("glider");
    face.viewer.timeline.go_to(8u8.into());
    face.settle();
    face.viewer.draw(vec![cell(50, 50), cell(51, 50)]).unwrap();
    let state = |it: &Viewer| (it.timeline.first().clone(), it.timeline.shown().population.clone());
    assert_eq!(state(&face.viewer), (8u8.into(), 7u8.into()));
    assert!(!face.viewer.is_saved());

    assert!(face.viewer.undo() && !face.viewer.undo() && face.viewer.is_saved());
    assert_eq!(state(&face.viewer), (0u8.into(), 5u8.into()));
    assert!(face.shows(&after("glider", 8)));
    assert!(face.viewer.redo() && !face.viewer.redo());
    assert_eq!(state(&face.viewer), (8u8.into(), 7u8.into()));
}

#[test]
fn only_a_save_that_succeeds_counts() {
    let mut face = Face::open("glider");
    face.viewer.draw(vec![cell(9, 9)]).unwrap();
    face.viewer.timeline.ask(Task::Save("a.rle".into(), |_, _| Err(Error::OutOfMemory)));
    assert!(face.news().is_err() && !face.viewer.is_saved());
    face.viewer.timeline.ask(Task::Save("a.rle".into(), |_, _| Ok(Vec::new())));
    assert!(matches!(face.news(), Ok(Event::Saved { .. })) && face.viewer.is_saved());
}

#[test]
fn a_selection_turns_about_its_middle_in_every_way() {
    let places = [
        (Orientation::Identity, 1, 0),
        (Orientation::Rotate90, 3, 0),
        (Orientation::Rotate180, 3, 2),
        (Orientation::Rotate270, 1, 2),
        (Orientation::FlipHorizontal, 3, 0),
        (Orientation::FlipVertical, 1, 2),
        (Orientation::FlipDiagonal, 1, 0),
        (Orientation::FlipAntidiagonal, 3, 2),
    ];
    for (orientation, x, y) in places {
        let mut face = Face::open("bo!");
        face.viewer.editor.selection = Rect::new(0, 0, 5, 3);
        face.viewer.turn(orientation).unwrap();
        let bounds = &face.viewer.timeline.shown().bounds;
        assert_eq!(*bounds, Some(Rect::of_cell(&cell(x, y))), "{orientation}");
    }
}

#[test]
fn an_empty_plane_takes_the_rule_of_what_is_pasted_and_no_other_does() {
    let mut face = Face::open("x = 0, y = 0\n!");
    let mut paste = |rle: &str| {
        face.viewer.paste_bytes(rle.as_bytes()).and_then(|()| face.viewer.put_down()).unwrap();
        face.news().unwrap()
    };
    assert!(matches!(paste("x = 3, y = 1, rule = B36/S23\n3o!"), Event::RuleTaken(_)));
    assert!(matches!(paste("x = 1, y = 3, rule = B3/S23\no$o$o!"), Event::RuleIgnored(_)));
    let shown = face.viewer.timeline.shown();
    assert_eq!((shown.rule.to_string(), &shown.population), ("B36/S23".into(), &5u8.into()));
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let mut face = Face::open("gosper");
    face.settle();
    let camera = &mut face.viewer.camera;
    camera.close_in_on(cell(7, 7));
    let (pointer, under) = ([100, 50], camera.cell_under([100, 50]));
    camera.zoom_at(pointer, 2);
    assert_eq!(camera.cell_under(pointer.map(|it| it as u16)), under);
    camera.zoom_at(pointer, -6);
    let centre = camera.centre().clone();
    camera.zoom_at(pointer, -1000);
    camera.zoom_at(pointer, 1000);
    assert_eq!(*camera.centre(), centre);
}

#[test]
fn the_way_to_cells_is_given_only_when_none_is_in_view() {
    let pattern: Universe = "o4000bo!".parse().unwrap();
    let way =
        |left, top| Bearing::out_of(&Rect::new(left, top, 101, 101).unwrap(), &pattern).unwrap();
    assert_eq!(way(-100, -100), None);
    let bearings = [way(-101, -50), way(2950, 950), way(950, -50)].map(Option::unwrap);
    let expected = [("east", 51u32), ("north-east", 1001), ("west", 1000)];
    assert_eq!(
        bearings.map(|it| (it.compass(), it.distance)),
        expected.map(|it| (it.0, it.1.into()))
    );
}

#[test]
fn the_camera_follows_a_spaceship() {
    let mut face = Face::open("glider");
    face.settle();
    face.viewer.timeline.ask(Task::Track(face.viewer.camera.window()));
    assert!(matches!(face.news(), Ok(Event::Following)));
    face.viewer.timeline.go_to(4_000_000u32.into());
    face.settle();
    assert_eq!(*face.viewer.camera.centre(), cell(1_000_001, 1_000_001));
}

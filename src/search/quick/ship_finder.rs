//! Noticing spaceships on the board. Missing one costs time, never exactness.

use ahash::{AHashMap, RandomState};

use super::board::Board;
use super::plane::{Place, cells_of};
use super::ships::{CLEARANCE, Fleet, LARGEST, Model};
use crate::base::bits::ones;
use crate::geometry::Area;
use crate::object::Classifier;
use crate::search::objects::Objects;

/// A quick look takes in only what is as small as the common ships.
const SMALL: i32 = 8;
const SMALL_IN_STRIPS: u32 = 3;
/// The empty cells around a ship that is worth putting aside.
const SPACE: i32 = CLEARANCE + 2;
const LONGEST_PERIOD: i32 = 512;

/// A shape in space and time, or the way from one to another.
type Sighting = [i32; 3];

#[derive(Default)]
pub struct ShipFinder {
    /// For the rows of a shape, its index among the fleet's models, if it is a ship.
    pub known: AHashMap<Box<[u64]>, Option<usize>>,
    /// For the hash of each other shape in this soup: its last sighting, and the way to that.
    pub sightings: AHashMap<u64, (Sighting, Sighting)>,
    hasher: RandomState,
    rows: Vec<u64>,
}

impl ShipFinder {
    /// Looks at the first change in each run of strips that the last step changed, and puts aside the ships there.
    #[inline(always)]
    pub fn look(
        &mut self,
        board: &mut Board,
        fleet: &mut Fleet,
        (now, is_thorough): (i32, bool),
        classifier: &Classifier,
        objects: &mut Objects,
    ) {
        for at in 0..board.stepped.len() {
            let sector = board.stepped[at];
            let changed = sector.changed;
            let mut firsts = changed & !(changed << 1 | changed << 2);
            if !is_thorough {
                firsts &= !(changed >> SMALL_IN_STRIPS | changed >> (SMALL_IN_STRIPS + 1));
            }
            for strip in ones(firsts) {
                let seed =
                    board.changes(&sector, strip).first_cell(sector.first_strip + strip as usize);
                let largest = if is_thorough { LARGEST } else { SMALL };
                let Some(area) = seed.and_then(|seed| lone_shape(board, seed, largest)) else {
                    continue;
                };
                self.rows.clear();
                self.rows.extend(board.cells.rows_in(area));
                let model = match self.known.get(&self.rows[..]) {
                    Some(&model) => model,
                    None => self.learn([area.left, area.top, now], fleet, classifier, objects),
                };
                if let Some(model) = model {
                    fleet.put_aside(board, model, [area.left, area.top], now);
                }
            }
        }
    }

    /// Classifying is slow, so it waits until a shape has been seen three times along one line.
    fn learn(
        &mut self,
        sighting: Sighting,
        fleet: &mut Fleet,
        classifier: &Classifier,
        objects: &mut Objects,
    ) -> Option<usize> {
        let hash = self.hasher.hash_one(&self.rows);
        let (last, last_way) = self.sightings.entry(hash).or_insert((sighting, [0; 3]));
        let way @ [dx, dy, time] = [0, 1, 2].map(|axis| sighting[axis] - last[axis]);
        if time == 0 {
            return None;
        }
        let before = std::mem::replace(last_way, way);
        *last = sighting;
        let goes_on = [dx, dy].map(|way| way * before[2]) == [before[0] * time, before[1] * time];
        if before[2] == 0 || !goes_on || [dx, dy] == [0; 2] || time > LONGEST_PERIOD {
            return None;
        }
        let model = classifier
            .classify(&cells_of(&self.rows), time as u64)
            .and_then(|(flight, census)| Model::new(&self.rows, flight, objects.number(census)));
        let index = model.is_some().then_some(fleet.models.len());
        fleet.models.extend(model);
        self.known.insert(self.rows[..].into(), index);
        index
    }
}

/// The box of the cells around a point, if it is small and has empty space all round.
#[inline(always)]
fn lone_shape(board: &Board, seed: Place, largest: i32) -> Option<Area> {
    let mut area = board.cells.bounds_in(Area::of_cell(seed).grown(SPACE))?;
    while area.longer_side() <= largest {
        let wider = board.cells.bounds_in(area.grown(SPACE))?;
        if std::mem::replace(&mut area, wider) == wider {
            return Some(area);
        }
    }
    None
}

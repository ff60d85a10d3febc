//! The Herschel: as a signal is given, as a ghost that marks an output, and as it is taken away.

use crate::base::{Error, Monitor};
use crate::geometry::{Cell, LiveCell, Orientation, moved, sorted, turned, without};
use crate::object::{ListStepper, Orbit, islands};

/// `o$obo$3o$2bo!`. The ghost lacks the last cell here.
const CELLS: [(i64, i64); 7] = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 3), (2, 1)];
/// At this age it has let off its first glider, and the rest is taken away.
pub const AGE_WHEN_TAKEN: u64 = 22;

/// A Herschel in one orientation and place.
#[derive(Clone)]
pub struct Form {
    pub orientation: Orientation,
    pub cells: Vec<LiveCell>,
    ghost: Vec<LiveCell>,
    /// What is taken away, and a cell of that which has just been born.
    pub body: Vec<LiveCell>,
    newborn: Cell,
}

impl Form {
    fn moved(&self, shift: Cell) -> Self {
        let [cells, ghost, body] =
            [&self.cells, &self.ghost, &self.body].map(|it| moved(it, shift));
        Self { orientation: self.orientation, cells, ghost, body, newborn: self.newborn + shift }
    }
}

/// Its forms under one rule. There are none unless it has two states and the Herschel lives long enough.
pub struct Herschels(Vec<Form>);

impl Herschels {
    pub fn of(stepper: &ListStepper, monitor: &mut Monitor) -> Result<Self, Error> {
        let (upright, mut forms) = (Vec::from_iter(CELLS.map(LiveCell::from)), Vec::new());
        let has_any = stepper.rule.is_two_state_3x3() && !stepper.alternates();
        for orientation in stepper.rule.orientations().into_iter().filter(|_| has_any) {
            let [cells, ghost] =
                [7, 6].map(|count| sorted(turned(&upright[..count], |it| orientation.apply(it))));
            let (mut before, mut aged) = (Vec::new(), cells.clone());
            for time in 0..AGE_WHEN_TAKEN {
                (aged, before) = (stepper.step(&aged, time, monitor)?, aged);
            }
            let mut body = aged.clone();
            for island in islands(stepper, &aged, monitor)? {
                if Orbit::of(stepper, &island, 4, monitor)?.is_some_and(|it| it.moves()) {
                    body = without(&body, &island);
                }
            }
            if let Some(newborn) = without(&body, &before).first().map(|cell| cell.at) {
                forms.push(Form { orientation, cells, ghost, body, newborn });
            }
        }
        Ok(Self(forms))
    }

    pub fn exist(&self) -> bool {
        !self.0.is_empty()
    }

    /// The Herschel that these cells are.
    pub fn matching(&self, island: &[LiveCell]) -> Option<Form> {
        self.placed_on(island, |form| &form.cells)
    }

    pub fn is_ghost(&self, island: &[LiveCell]) -> bool {
        self.placed_on(island, |form| &form.ghost).is_some()
    }

    fn placed_on(&self, island: &[LiveCell], cells_of: fn(&Form) -> &[LiveCell]) -> Option<Form> {
        let alike = self.0.iter().filter(|form| cells_of(form).len() == island.len());
        alike
            .map(|form| form.moved(island[0].at - cells_of(form)[0].at))
            .find(|form| cells_of(form) == island)
    }

    /// Those whose body is among the cells of a generation, in which some have just been born.
    pub fn ripe_in<'a>(
        &'a self,
        cells: &'a [LiveCell],
        births: &'a [LiveCell],
    ) -> impl Iterator<Item = Form> + 'a {
        births.iter().flat_map(move |birth| {
            self.0.iter().filter_map(move |form| {
                let shift = birth.at - form.newborn;
                let is_there =
                    form.body.iter().all(|&cell| cells.binary_search(&(cell + shift)).is_ok());
                is_there.then(|| form.moved(shift))
            })
        })
    }
}

//! Replacing each cell by a tile.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::base::{Error, Progress};
use crate::geometry::Rect;
use crate::universe::{Universe, check_in_step, check_same_rule};

impl Universe {
    /// A universe with a tile for each cell `(x, y)` of a window: `on` if the cell is not 0, and
    /// else `off`, moved by `pitch` times `(x, y)`. Where tiles overlap they are joined. It has the
    /// rule, generation and settings of `on`, and `off` must be in the same rule.
    ///
    /// ```
    /// use life_explorer::{Rect, Universe};
    ///
    /// let [glider, block, dot] = ["bo$2bo$3o!", "2o$2o!", "o!"].map(str::parse::<Universe>);
    /// let window = Rect::new(0, 0, 3, 3).unwrap();
    /// let large = glider?.metafy(&window, &block?, &dot?, &10u8.into())?;
    /// assert_eq!(large.population(), (5 * 4 + 4u8).into());
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn metafy(
        &self,
        window: &Rect,
        on: &Self,
        off: &Self,
        pitch: &BigUint,
    ) -> Result<Self, Error> {
        self.metafy_with(window, on, off, pitch, |_| ControlFlow::Continue(()))
    }

    /// Like [`metafy`](Self::metafy), but calls `observer` many times a second. If it breaks, the
    /// result is [`Error::Cancelled`].
    pub fn metafy_with(
        &self,
        window: &Rect,
        on: &Self,
        off: &Self,
        pitch: &BigUint,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        check_same_rule(on.rule(), off.rule())?;
        if on.bounding_box().is_some() && off.bounding_box().is_some() {
            check_in_step(on.rule(), on.generation(), off.generation())?;
        }
        if *pitch == BigUint::ZERO {
            return Err(Error::Invalid("the pitch must be at least 1".into()));
        }
        let monitor = &mut self.monitor().doing("laying tiles").observed_by(&mut observer);
        let mut cells = self.tree()?.cropped(window)?;
        let places = cells.store.places_of_cells(cells.root, window, monitor)?;
        drop(cells);
        let tiles = [off.tree()?.try_clone()?, on.tree()?.try_clone()?];
        let mut result = on.cleared()?;
        result.edit_within_grid(|store, _| store.stamped(&places, &tiles, pitch, monitor))?;
        Ok(result)
    }
}

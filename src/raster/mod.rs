//! Cells to pixels: the one rasteriser behind every drawing.
//!
//! A pixel is always a whole square of the tree, so its density is exact, and the walk stops there.
//! The cost follows the number of pixels, at any scale and position.

mod core_box;
mod states;
mod viewport;
mod walk;

pub use viewport::Viewport;

use crate::base::Error;
use crate::geometry::Rect;
use crate::universe::Universe;

impl Universe {
    /// The share of live cells in each pixel of the viewport, row by row from the top.
    ///
    /// It is 0 only where no cell lives: a share too small for an `f32` is rounded up.
    ///
    /// ```
    /// use life_explorer::{Universe, Viewport};
    ///
    /// let glider: Universe = "bo$2bo$3o!".parse()?;
    /// let pixels = glider.rasterize(&Viewport::new(0, 1, 0, 3, 2))?;
    /// assert_eq!(pixels, [0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn rasterize(&self, viewport: &Viewport) -> Result<Vec<f32>, Error> {
        walk::weigh_pixels(&*self.tree()?, viewport, 2 * u64::from(viewport.scale()))
    }

    /// The same, and for each pixel a state that is common in it.
    #[cfg(feature = "pictures")]
    pub(crate) fn rasterize_states(
        &self,
        viewport: &Viewport,
    ) -> Result<(Vec<f32>, Vec<u8>), Error> {
        let (unit, has_states) = (2 * u64::from(viewport.scale()), self.rule().states() > 2);
        let (densities, states) = walk::walk(&*self.tree()?, viewport, unit, has_states)?;
        let states =
            states.unwrap_or_else(|| densities.iter().map(|&it| u8::from(it > 0.0)).collect());
        Ok((densities, states))
    }

    /// A rectangle around most of the live cells and all that lie near them, which leaves out
    /// escaped spaceships. It is meant for aiming a picture, and need not be tight.
    pub fn core_box(&self) -> Result<Option<Rect>, Error> {
        core_box::core_box(&*self.tree()?)
    }
}

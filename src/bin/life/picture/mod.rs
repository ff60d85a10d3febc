//! What the commands that draw have in common.
//!
//! A `Shot` is a grid of pixels at some `Zoom`, aimed at what the user asked to see. It turns
//! the library's densities into a `Bitmap` of inks, which becomes characters or an image file.

pub mod aim;
pub mod bitmap;
pub mod glyphs;
pub mod image;
pub mod motion;
pub mod shot;
pub mod size;
pub mod subject;
pub mod theme;
pub mod zoom;

use life_explorer::BigInt;

/// `x` and `y`, of a cell or of a pixel.
pub type Point = [BigInt; 2];

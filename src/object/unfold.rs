//! Taking an object off a bounded grid, to see whether it is also one of the plane.

use super::{ListStepper, Orbit};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, LiveCell, sorted};
use crate::rule::{Grid, Topology};

/// The orbit on the plane, if the object goes through the same populations there.
pub fn on_plane(
    stepper: &ListStepper,
    grid: Grid,
    orbit: &Orbit,
    monitor: &mut Monitor,
) -> Result<Option<Orbit>, Error> {
    let nearest = |&cell: &LiveCell| {
        let at = images(grid, cell.at).min_by_key(|&image| distance(image, orbit.cells[0].at))?;
        Some(LiveCell { at, ..cell })
    };
    let joined = sorted(orbit.cells.iter().filter_map(nearest));
    match behaves_alike(stepper, &joined, orbit, monitor)? {
        // An object that is over half as large as the grid has just been torn apart.
        None if joined != orbit.cells => behaves_alike(stepper, &orbit.cells, orbit, monitor),
        free => Ok(free),
    }
}

fn behaves_alike(
    stepper: &ListStepper,
    cells: &[LiveCell],
    bound: &Orbit,
    monitor: &mut Monitor,
) -> Result<Option<Orbit>, Error> {
    // A ship can be back on a small grid in less than its own period.
    let free = Orbit::of(&stepper.on_plane(), cells, 4 * bound.period(), monitor)?;
    Ok(free.filter(|free| {
        free.populations.iter().cycle().zip(&bound.populations).all(|(free, bound)| free == bound)
            && (free.moves() || free.period() == bound.period())
    }))
}

fn distance(a: Cell, b: Cell) -> i64 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}

/// A cell, and where it appears in the copies of the grid that lie around the grid.
fn images(grid: Grid, cell: Cell) -> impl Iterator<Item = Cell> {
    let (w, h, corner) = (grid.width, grid.height, Cell { x: grid.left(), y: grid.top() });
    let (x, y) = (cell - corner).pair();
    let copies = [0, -1, 1].into_iter().flat_map(|down| [0, -1, 1].map(|across| (across, down)));
    copies.filter_map(move |(across, down): (i64, i64)| {
        let (x, y) = match grid.topology {
            _ if (across, down) == (0, 0) => (x, y),
            Topology::Plane => return None,
            Topology::Torus { shift_x, shift_y } => (x - down * shift_x, y - across * shift_y),
            Topology::Klein { mirrors_x: true, shift } if down != 0 => {
                ((w - 1 - x - shift).rem_euclid(w), y)
            }
            Topology::Klein { mirrors_x: false, shift } if across != 0 => {
                (x, (h - 1 - y - shift).rem_euclid(h))
            }
            Topology::Klein { .. } => (x, y),
            Topology::CrossSurface | Topology::Sphere if across != 0 && down != 0 => return None,
            Topology::CrossSurface if down != 0 => (w - 1 - x, y),
            Topology::CrossSurface => (x, h - 1 - y),
            Topology::Sphere if down != 0 => (y, h - 1 - x),
            Topology::Sphere => (w - 1 - y, x),
        };
        Some(corner + Cell { x: x + across * w, y: y + down * h })
    })
}

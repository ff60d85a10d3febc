//! Lines in the plane of velocities: how close their knots come, and where they cross.

use num_integer::Integer;

use crate::geometry::Cell;

pub struct Web {
    /// The least distance from a knot to another, or to a line that does not pass through it. A knot
    /// is the end of a line, or a crossing.
    pub gap: f64,
    /// Every knot divides its lines in fractions with this denominator.
    pub recurrence: u64,
}

type Vector = [i128; 2];

/// A point with a denominator, in lowest terms.
#[derive(Clone, Copy, PartialEq)]
struct Knot(Vector, i128);

fn vector(cell: Cell) -> Vector {
    cell.axes().map(i128::from)
}

fn cross(a: Vector, b: Vector) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

fn dot(a: Vector, b: Vector) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn crossing(a: [Cell; 2], b: [Cell; 2]) -> Option<Knot> {
    let [along_a, along_b, between] = [a[1] - a[0], b[1] - b[0], b[0] - a[0]].map(vector);
    let whole = cross(along_a, along_b);
    let [on_a, on_b] = [along_b, along_a].map(|other| cross(between, other) * whole.signum());
    let whole = whole.abs();
    (whole > 0 && (0..=whole).contains(&on_a) && (0..=whole).contains(&on_b)).then(|| {
        let point = [0, 1].map(|axis| vector(a[0])[axis] * whole + along_a[axis] * on_a);
        let common = whole.gcd(&point[0]).gcd(&point[1]);
        Knot(point.map(|it| it / common), whole / common)
    })
}

impl Web {
    /// No coordinate is above 2^28. `None` if the recurrence is above 2^32.
    pub fn of(lines: &[[Cell; 2]]) -> Option<Self> {
        let ends = lines.iter().flatten().map(|&end| Knot(vector(end), 1));
        let crossings =
            lines.iter().flat_map(|&a| lines.iter().filter_map(move |&b| crossing(a, b)));
        let knots = Vec::from_iter(ends.chain(crossings));
        let (mut gap, mut recurrence) = (f64::INFINITY, 1u64);
        for &knot @ Knot(point, scale) in &knots {
            let place = |Knot(point, scale): Knot| point.map(|it| it as f64 / scale as f64);
            for &other in knots.iter().filter(|&&other| other != knot) {
                let (ours, theirs) = (place(knot), place(other));
                gap = gap.min((ours[0] - theirs[0]).hypot(ours[1] - theirs[1]));
            }
            for &[from, to] in lines.iter().filter(|line| line[0] != line[1]) {
                let (along, offset) =
                    (vector(to - from), [0, 1].map(|it| point[it] - vector(from)[it] * scale));
                let (part, whole) = (dot(offset, along), scale * dot(along, along));
                match cross(offset, along) {
                    // Beyond the ends of a line, one of them is nearest.
                    _ if !(0..=whole).contains(&part) => {}
                    0 => {
                        recurrence =
                            recurrence.lcm(&u32::try_from(whole / whole.gcd(&part)).ok()?.into())
                    }
                    aside => {
                        gap = gap.min(
                            aside.abs() as f64 / scale as f64 / (dot(along, along) as f64).sqrt(),
                        )
                    }
                }
                u32::try_from(recurrence).ok()?;
            }
        }
        Some(Self { gap, recurrence })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crossings_and_overlaps_lengthen_the_recurrence() {
        let web = |lines: &[[(i64, i64); 2]]| {
            let lines = Vec::from_iter(lines.iter().map(|line| line.map(Cell::from)));
            Web::of(&lines).map(|web| (web.gap, web.recurrence))
        };
        assert_eq!(web(&[[(0, 0), (0, 0)], [(0, 0), (3, 4)]]), Some((5.0, 1)));
        assert_eq!(web(&[[(0, 0), (6, 0)], [(2, -1), (2, 3)]]), Some((1.0, 12)));
        assert_eq!(web(&[[(0, 0), (6, 0)], [(0, 0), (4, 0)]]), Some((2.0, 3)));
        assert_eq!(web(&[[(0, 0), (6, 0)], [(2, 1), (2, 9)]]), Some((1.0, 1)));
    }
}

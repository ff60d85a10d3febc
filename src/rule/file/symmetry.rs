//! The neighbourhoods of rule tables, and their symmetries.

use crate::rule::decision::Offset;

pub(super) struct Neighbourhood {
    pub name: &'static str,
    /// In the order of a transition: the centre, and then around it.
    pub cells: &'static [Offset],
    /// Beside `none` and `permute`: each name, its number of rotations, and whether it mirrors.
    symmetries: &'static [(&'static str, usize, bool)],
}

pub(super) static NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        cells: &[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "Moore",
        cells: &[(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate8", 8, false),
            ("rotate4reflect", 4, true),
            ("rotate8reflect", 8, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        cells: &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    Neighbourhood {
        name: "oneDimensional",
        cells: &[(0, 0), (-1, 0), (1, 0)],
        // With two neighbours, swapping them is a half turn.
        symmetries: &[("reflect", 2, false)],
    },
];

pub(super) struct Symmetry {
    /// For each image of a transition, the entry that each cell takes.
    pub images: Vec<Vec<usize>>,
    /// Whether the neighbours may come in any order. That is not spelt out in images.
    pub permutes: bool,
}

impl Neighbourhood {
    pub fn symmetry_names(&self) -> Vec<&str> {
        ["none", "permute"].into_iter().chain(self.symmetries.iter().map(|it| it.0)).collect()
    }

    pub fn symmetry(&self, name: &str) -> Option<Symmetry> {
        let (_, rotations, mirrors) = match name {
            "none" | "permute" => (name, 1, false),
            _ => *self.symmetries.iter().find(|symmetry| symmetry.0 == name)?,
        };
        let ring = self.cells.len() - 1;
        let senses = if mirrors { vec![1, ring - 1] } else { vec![1] };
        let image = |shift: usize, sense: usize| {
            [0].into_iter().chain((0..ring).map(|at| 1 + (shift + sense * at) % ring)).collect()
        };
        let shifts = (0..ring).step_by(ring / rotations);
        let images = shifts.flat_map(|shift| senses.iter().map(move |&sense| image(shift, sense)));
        Some(Symmetry { images: images.collect(), permutes: name == "permute" })
    }
}

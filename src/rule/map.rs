//! MAP rules: the next state for every neighbourhood, in base64.

use super::Table;
use super::error::Fault;
use super::table::{HEXAGONAL, MOORE, VON_NEUMANN};

const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Golly reads a hexagonal MAP in one order in a plain rule, and in another before `/n` or marks.
#[derive(Clone, Copy)]
pub(super) enum BitOrder {
    TwoState,
    MoreStates,
}

/// The bits of a neighbourhood that index a MAP, most significant first.
fn layout(neighbours: usize, order: BitOrder) -> &'static [usize] {
    match (neighbours, order) {
        (HEXAGONAL, BitOrder::TwoState) => &[1, 0, 5, 4, 3, 8, 7],
        (HEXAGONAL, BitOrder::MoreStates) => &[8, 7, 5, 4, 3, 1, 0],
        (VON_NEUMANN, _) => &[7, 5, 4, 3, 1],
        _ => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
    }
}

fn index_of(cells: usize, layout: &[usize]) -> usize {
    layout.iter().fold(0, |index, bit| index << 1 | cells >> bit & 1)
}

/// Reads what follows `MAP`, as a table and the neighbours that it sees.
pub(super) fn parse(text: &str, order: BitOrder) -> Result<(Table, usize), Fault> {
    let text = text.trim_end_matches('=');
    let neighbours = match text.len() {
        86 => MOORE,
        22 => HEXAGONAL,
        6 => VON_NEUMANN,
        _ => return Err(Fault::invalid("MAP must be followed by 86, 22 or 6 base64 characters")),
    };
    let sextets = text
        .chars()
        .map(|c| BASE64.find(c).ok_or_else(|| Fault::invalid(format!("'{c}' is not base64"))))
        .collect::<Result<Vec<_>, _>>()?;
    let table = Table::from_fn(|cells| {
        let index = index_of(cells, layout(neighbours, order));
        sextets[index / 6] >> (5 - index % 6) & 1 != 0
    });
    Ok((table, neighbours))
}

/// Without padding, and with the spare bits of the last character 0.
pub(super) fn name(table: &Table, neighbours: usize, order: BitOrder) -> String {
    let layout = layout(neighbours, order);
    let mut sextets = vec![0; (1usize << layout.len()).div_ceil(6)];
    for cells in (0..512).filter(|&cells| table.next(cells)) {
        let index = index_of(cells, layout);
        sextets[index / 6] |= 1 << (5 - index % 6);
    }
    sextets
        .into_iter()
        .fold("MAP".to_owned(), |name, sextet: usize| name + &BASE64[sextet..=sextet])
}

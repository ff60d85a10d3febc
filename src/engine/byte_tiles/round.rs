//! One round: the part of each awake tile that a change can reach advances by one generation.

use super::board::{ABSENT, Board, Note, Set, Site, insert};
use super::layout::{Layout, Position};
use crate::bits::ones;
use crate::kernel::bytes::{Area, ByteStepper, LANES, Replace, Step};
use crate::pool::Pool;

/// Finding and gathering the cells of a tile takes about as long as stepping so many.
const OVERHEAD_CELLS: usize = 400;
const JOBS_PER_THREAD: usize = 16;

/// What one thread keeps from round to round.
#[repr(align(128))]
pub struct Desk {
    pub stepper: ByteStepper,
    /// The cells that a step reads, and those that it makes.
    window: Vec<u8>,
    next: Vec<u8>,
    /// The tiles to wake for the next round.
    pub woken: Set,
    /// Those to wake that do not exist yet.
    pub wanted: Vec<Position>,
    /// In cells.
    pub work_done: usize,
}

impl Desk {
    pub fn new(stepper: ByteStepper, layout: Layout) -> Self {
        let (window, next) = (vec![0; Self::window_len(layout)], vec![0; layout.cells_per_tile()]);
        Self { stepper, window, next, woken: Set::new(), wanted: Vec::new(), work_done: 0 }
    }

    fn window_len(layout: Layout) -> usize {
        ((layout.side + 2 * layout.reach) as usize).pow(2) + LANES
    }

    pub fn bytes(stepper: &ByteStepper, layout: Layout) -> usize {
        Self::window_len(layout)
            + layout.cells_per_tile()
            + stepper.scratch_bytes(layout.side as usize)
    }

    /// Wakes the tiles that see any of this part of a tile.
    #[inline(always)]
    pub fn wake(&mut self, site: &Site, changed: Area) {
        let reached = changed.grown(self.stepper.reach());
        for piece in site.pieces.iter().filter(|piece| !piece.area.within(reached).is_empty()) {
            match piece.tile {
                ABSENT => self.wanted.extend(piece.position),
                tile => insert(&mut self.woken, tile),
            }
        }
    }
}

pub struct Round<'a> {
    pub awake: &'a [u64],
    /// Of the cells that are read, counted from when the board was made.
    pub generation: u64,
    /// By the pattern's own count.
    pub from_odd: bool,
}

/// The layer that a round reads.
#[derive(Clone, Copy)]
struct Before<'a> {
    layout: Layout,
    cells: &'a [u8],
    notes: &'a [Note],
}

impl Round<'_> {
    /// Uses a thread for each desk.
    pub fn run(&self, board: &mut Board, desks: &mut [Desk], pool: Pool) {
        let Board { layout, layers: [even, odd], sites, .. } = board;
        let (before, after) =
            if self.generation.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let before =
            Before { layout: *layout, cells: before.cells.as_mut_slice(), notes: &before.notes };
        let (sites, len) = (&*sites, layout.cells_per_tile());
        // A job is a group of tiles with consecutive numbers, and a bit for each that is awake.
        let work =
            |desk: &mut &mut Desk,
             (first, awake, cells, notes): (usize, u64, &mut [u8], &mut [Note])| {
                desk.stepper.instructions().vectorised(
                    #[inline(always)]
                    || {
                        for at in ones(awake).map(|at| at as usize) {
                            let cells = &mut cells[at * len..][..len];
                            self.step_tile(
                                desk,
                                before,
                                first + at,
                                &sites[first + at],
                                cells,
                                &mut notes[at],
                            );
                        }
                    },
                );
            };
        let (cells, notes) = (after.cells.as_mut_slice(), &mut after.notes);
        if let [desk] = desks {
            for (first, &awake) in
                (0..).step_by(64).zip(self.awake).filter(|(_, awake)| **awake != 0)
            {
                work(
                    &mut &mut *desk,
                    (first, awake, &mut cells[first * len..], &mut notes[first..]),
                );
            }
            return;
        }
        let count: usize = self.awake.iter().map(|word| word.count_ones() as usize).sum();
        let group = (count / (desks.len() * JOBS_PER_THREAD)).next_power_of_two().min(64);
        let groups =
            (0..).step_by(group).zip(cells.chunks_mut(group * len)).zip(notes.chunks_mut(group));
        let jobs = groups.map(|((first, cells), notes)| {
            (first, self.awake[first / 64] >> (first % 64) & !0 >> (64 - group), cells, notes)
        });
        pool.share(desks.iter_mut(), jobs.filter(|job| job.1 != 0), work);
    }

    /// Writes over the cells that the tile had a generation before `before`.
    #[inline(always)]
    fn step_tile(
        &self,
        desk: &mut Desk,
        before: Before,
        tile: usize,
        site: &Site,
        cells: &mut [u8],
        note: &mut Note,
    ) {
        let Layout { side, reach, .. } = before.layout;
        let (mut changed, mut occupied) = (Area::EMPTY, Area::EMPTY);
        for piece in &site.pieces {
            let (seen, (dx, dy)) = (&before.notes[piece.tile as usize], piece.shift);
            occupied = occupied.hull(seen.occupied.moved(-dx, -dy).within(piece.area));
            if seen.written == self.generation {
                changed = changed.hull(seen.changed.moved(-dx, -dy).within(piece.area));
            }
        }
        let may_be_occupied = occupied.grown(desk.stepper.birth_reach()).hull(note.occupied);
        let wanted = changed.grown(reach).within(may_be_occupied).within(site.inside);
        desk.work_done += OVERHEAD_CELLS;
        if wanted.is_empty() {
            return;
        }
        let target = wanted.in_whole_vectors(side);
        let width = target.width();
        let mut source = target.grown(reach);
        if desk.stepper.is_range_rule() {
            source = source.within(occupied).hull(target);
        }
        desk.work_done += source.width() * source.height();

        gather(before, site, source, &mut desk.window);
        let (x, y) = before.layout.corner(site.position);
        let origin = before.layout.grid.map_or(0, |grid| grid.left() + grid.top());
        desk.stepper.step(Step {
            cells: &desk.window,
            pitch: source.width(),
            source,
            target,
            next: &mut desk.next,
            next_pitch: width,
            lanes: !0,
            from_odd: self.from_odd,
            origin_is_odd: (x + y - origin) & 1 == 1,
        });
        let kept = target.within(site.inside).relative_to(target);
        if kept.width() < width {
            for row in desk.next.chunks_mut(width).take(target.height()) {
                row[..kept.left as usize].fill(0);
                row[kept.right as usize..].fill(0);
            }
        }
        let new = desk.stepper.replace(Replace {
            cells,
            pitch: side as usize,
            area: target,
            new: &desk.next,
        });

        let untouched =
            if note.occupied.hull(target) == target { Area::EMPTY } else { note.occupied };
        // The first cells did not come from the empty layer that stood for their past, so the next
        // round cannot leave them as they are.
        let unexplained =
            if self.generation == 0 { before.notes[tile].occupied } else { Area::EMPTY };
        let changed = new.changed.hull(unexplained);
        *note =
            Note { occupied: new.occupied.hull(untouched), written: self.generation + 1, changed };
        desk.wake(site, changed);
    }
}

/// Copies the cells that a tile sees in this area, row after row.
#[inline(always)]
fn gather(before: Before, site: &Site, source: Area, window: &mut [u8]) {
    let (side, pitch) = (before.layout.side as usize, source.width());
    for piece in &site.pieces {
        let part = piece.area.within(source);
        if part.is_empty() {
            continue;
        }
        let to = &mut window[part.relative_to(source).start(pitch)..];
        let (width, height) = (part.width(), part.height());
        if piece.tile == ABSENT && width > side {
            to.chunks_mut(pitch).take(height).for_each(|row| row[..width].fill(0));
            continue;
        }
        // One empty row serves for all that an absent tile shows.
        let start = piece.tile as usize * side * side
            + part.moved(piece.shift.0, piece.shift.1).start(side);
        let from =
            if piece.tile == ABSENT { (before.cells, 0) } else { (&before.cells[start..], side) };
        match width {
            1 => copy_rows::<1>(from, (to, pitch), 1, height),
            2..4 => copy_rows::<2>(from, (to, pitch), width, height),
            4..8 => copy_rows::<4>(from, (to, pitch), width, height),
            8..16 => copy_rows::<8>(from, (to, pitch), width, height),
            16..32 => copy_rows::<16>(from, (to, pitch), width, height),
            32..=64 => copy_rows::<32>(from, (to, pitch), width, height),
            _ => (0..height).for_each(|y| {
                to[y * pitch..][..width].copy_from_slice(&from.0[y * from.1..][..width])
            }),
        }
    }
}

/// Copies rows of `N` to `2 * N` cells in two moves each, which is far cheaper than a call.
#[inline(always)]
fn copy_rows<const N: usize>(
    (from, from_pitch): (&[u8], usize),
    (to, to_pitch): (&mut [u8], usize),
    width: usize,
    height: usize,
) {
    for y in 0..height {
        let (from, to) = (&from[y * from_pitch..][..width], &mut to[y * to_pitch..][..width]);
        to[..N].copy_from_slice(&from[..N]);
        to[width - N..].copy_from_slice(&from[width - N..]);
    }
}

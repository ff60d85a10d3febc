//! One round: the part of each awake tile that a change can reach advances by one generation.

use super::gather::gather;
use super::layout::{Layout, Piece, Position};
use super::tile_map::{ABSENT, Note, Set, Site, TileMap, insert};
use crate::bits::ones;
use crate::kernel::bytes::{Area, ByteStep, ByteStepper, LANES, Replace};
use crate::pool::Pool;

/// Finding and gathering the cells of a tile takes about as long as stepping so many.
const OVERHEAD_CELLS: usize = 400;
const JOBS_PER_THREAD: usize = 16;

/// What one thread keeps from round to round.
#[repr(align(128))]
pub struct Scratch {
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

impl Scratch {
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
    pub fn wake(&mut self, tile: u32, site: &Site, changed: Area) {
        if changed.is_empty() {
            return;
        }
        let reached = changed.grown(self.stepper.reach());
        if site.inside.holds(reached) {
            return insert(&mut self.woken, tile);
        }
        for piece in site.pieces.iter().filter(|piece| !piece.area.within(reached).is_empty()) {
            match piece.tile {
                ABSENT => self.wanted.extend(piece.position),
                tile => insert(&mut self.woken, tile),
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub awake: &'a [u64],
    /// Of the cells that are read, counted from when the map was made.
    pub generation: u64,
    /// By the pattern's own count.
    pub from_odd: bool,
}

/// The layer that a round reads.
struct Before<'a> {
    round: Round<'a>,
    layout: Layout,
    sites: &'a [Site],
    cells: &'a [u8],
    notes: &'a [Note],
}

/// Tiles with consecutive numbers, in the layer that a round writes.
struct Job<'a> {
    first: usize,
    /// A bit for each of them that is awake.
    awake: u64,
    cells: &'a mut [u8],
    notes: &'a mut [Note],
}

impl Round<'_> {
    /// Uses a thread for each scratch space.
    pub fn run(self, map: &mut TileMap, scratches: &mut [Scratch], pool: Pool) {
        let TileMap { layout, layers: [even, odd], sites, .. } = map;
        let (before, after) =
            if self.generation.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let (cells, notes) = (&*before.cells.as_mut_slice(), &before.notes[..]);
        let before = Before { round: self, layout: *layout, sites, cells, notes };
        let (cells, notes, len) =
            (after.cells.as_mut_slice(), &mut after.notes, layout.cells_per_tile());
        if let [scratch] = scratches {
            for word in (0..self.awake.len()).filter(|&word| self.awake[word] != 0) {
                let (first, awake) = (64 * word, self.awake[word]);
                let (cells, notes) = (&mut cells[first * len..], &mut notes[first..]);
                before.step_all(scratch, Job { first, awake, cells, notes });
            }
            return;
        }
        let count: usize = self.awake.iter().map(|word| word.count_ones() as usize).sum();
        let group = (count / (scratches.len() * JOBS_PER_THREAD)).next_power_of_two().min(64);
        let groups =
            (0..).step_by(group).zip(cells.chunks_mut(group * len)).zip(notes.chunks_mut(group));
        let jobs = groups.map(|((first, cells), notes)| {
            let awake = self.awake[first / 64] >> (first % 64) & !0 >> (64 - group);
            Job { first, awake, cells, notes }
        });
        let jobs = jobs.filter(|job| job.awake != 0);
        pool.share(scratches.iter_mut(), jobs, |scratch, job| before.step_all(scratch, job));
    }
}

impl Before<'_> {
    fn step_all(&self, scratch: &mut Scratch, Job { first, awake, cells, notes }: Job) {
        let len = self.layout.cells_per_tile();
        scratch.stepper.instructions().vectorised(
            #[inline(always)]
            || {
                for at in ones(awake).map(|at| at as usize) {
                    self.step(scratch, first + at, &mut cells[at * len..][..len], &mut notes[at]);
                }
            },
        );
    }

    /// Around one area of each note that a tile sees.
    #[inline(always)]
    fn seen(&self, site: &Site, area: impl Fn(&Note) -> Option<Area>) -> Area {
        let mut all = Area::EMPTY;
        for &Piece { area: piece, shift: (dx, dy), tile, .. } in &site.pieces {
            if let Some(area) = area(&self.notes[tile as usize]) {
                all = all.hull(area.moved(-dx, -dy).within(piece));
            }
        }
        all
    }

    /// Writes over the cells that the tile had a generation before these.
    #[inline(always)]
    fn step(&self, scratch: &mut Scratch, tile: usize, cells: &mut [u8], note: &mut Note) {
        let (site, generation) = (&self.sites[tile], self.round.generation);
        let (Layout { side, reach, .. }, is_ranged) =
            (self.layout, scratch.stepper.is_range_rule());
        let changed = self.seen(site, |note| (note.written == generation).then_some(note.changed));
        let (mut wanted, mut occupied) = (changed.grown(reach).within(site.inside), Area::EMPTY);
        if is_ranged {
            // A cell sees much further than a pattern can grow, so most of what it sees is empty.
            occupied = self.seen(site, |note| Some(note.occupied));
            wanted =
                wanted.within(occupied.grown(scratch.stepper.birth_reach()).hull(note.occupied));
        }
        scratch.work_done += OVERHEAD_CELLS;
        if wanted.is_empty() {
            return;
        }
        // Kept off the last column if it can be, so that it may see nothing but its own tile.
        let is_narrow = wanted.right < side && wanted.width() <= LANES;
        let area = wanted.in_whole_vectors(side - i32::from(is_narrow));
        self.advance(scratch, tile, area, occupied);

        let (pitch, new) = (side as usize, &scratch.next[..]);
        let (mut changed, occupied) = if is_ranged {
            let found = scratch.stepper.replace(Replace::<true> { cells, pitch, area, new });
            let untouched = if area.holds(note.occupied) { Area::EMPTY } else { note.occupied };
            (found.changed, found.occupied.hull(untouched))
        } else {
            let found = scratch.stepper.replace(Replace::<false> { cells, pitch, area, new });
            (found.changed, found.changed.hull(note.occupied))
        };
        // The first cells did not come from the empty layer that stood for their past, so the next
        // round cannot leave them as they are.
        if generation == 0 {
            changed = changed.hull(self.notes[tile].occupied);
        }
        *note = Note { occupied, written: generation + 1, changed };
        scratch.wake(tile as u32, site, changed);
    }

    /// Leaves the next generation of `target` in the scratch space.
    #[inline(always)]
    fn advance(&self, scratch: &mut Scratch, tile: usize, target: Area, occupied: Area) {
        let (site, side, width) = (&self.sites[tile], self.layout.side as usize, target.width());
        let seen = target.grown(self.layout.reach);
        let occupied = occupied.within(seen);
        let source = if scratch.stepper.is_range_rule() { occupied.hull(target) } else { seen };
        scratch.work_done += source.width() * source.height();
        let (cells, pitch) = if site.inside.holds(source) {
            (&self.cells[tile * side * side + source.start(side)..], side)
        } else {
            gather(self.cells, side, &site.pieces, source, &mut scratch.window);
            (&scratch.window[..], source.width())
        };
        let (x, y) = self.layout.corner(site.position);
        let origin = self.layout.grid.map_or(0, |grid| grid.left() + grid.top());
        scratch.stepper.step(ByteStep {
            cells,
            pitch,
            source,
            occupied,
            target,
            next: &mut scratch.next,
            next_pitch: width,
            lanes: !0,
            from_odd: self.round.from_odd,
            origin_is_odd: (x + y - origin) & 1 == 1,
        });
        if !site.inside.holds(target) {
            let kept = target.within(site.inside).relative_to(target);
            for row in scratch.next.chunks_mut(width).take(target.height()) {
                row[..kept.left as usize].fill(0);
                row[kept.right as usize..].fill(0);
            }
        }
    }
}

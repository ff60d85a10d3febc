//! A set of tiles whose cost follows its members, however many other tiles there are.

use crate::base::bits::ones;

/// Tiles to a word of a set.
pub const GROUP: usize = u32::BITS as usize;
const GROUPS_PER_SUMMARY: usize = u64::BITS as usize;

#[derive(Default)]
pub struct TileSet {
    /// A bit for each tile.
    groups: Vec<u32>,
    /// A bit for each group that has a member.
    summary: Vec<u64>,
}

impl TileSet {
    /// Adds the tiles whose bits are set. There is at least one.
    #[inline(always)]
    fn insert_all(&mut self, group: usize, tiles: u32) {
        if group >= self.groups.len() {
            self.grow(group);
        }
        if self.groups[group] == 0 {
            self.summary[group / GROUPS_PER_SUMMARY] |= 1 << (group % GROUPS_PER_SUMMARY);
        }
        self.groups[group] |= tiles;
    }

    #[cold]
    fn grow(&mut self, group: usize) {
        self.summary.resize(group / GROUPS_PER_SUMMARY + 1, 0);
        self.groups.resize(self.summary.len() * GROUPS_PER_SUMMARY, 0);
    }

    #[inline(always)]
    pub fn insert(&mut self, tile: u32) {
        self.insert_all(tile as usize / GROUP, 1 << (tile as usize % GROUP));
    }

    pub fn contains(&self, tile: usize) -> bool {
        self.groups.get(tile / GROUP).is_some_and(|tiles| tiles >> (tile % GROUP) & 1 != 0)
    }

    /// Each group that has members, in order, with a bit for each.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = (usize, u32)> {
        occupied(&self.summary).map(|group| (group, self.groups[group]))
    }

    /// The same for runs of a `length` that divides a group.
    pub fn runs(&self, length: usize) -> impl Iterator<Item = (usize, u32)> {
        let (per_group, all) = (GROUP >> length.ilog2(), u32::MAX >> (GROUP - length));
        let split = move |(group, tiles): (usize, u32)| {
            (0..per_group).map(move |at| (group * per_group + at, tiles >> (at * length) & all))
        };
        self.groups().flat_map(split).filter(|&(_, tiles)| tiles != 0)
    }

    pub fn count(&self) -> usize {
        self.groups().map(|(_, tiles)| tiles.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (group, tiles) in other.groups() {
            self.insert_all(group, tiles);
        }
    }

    pub fn clear(&mut self) {
        occupied(&self.summary).for_each(|group| self.groups[group] = 0);
        self.summary.fill(0);
    }

    /// Moves all members to another set.
    #[inline(always)]
    pub fn drain_into(&mut self, other: &mut Self) {
        for (at, word) in self.summary.iter_mut().enumerate() {
            for bit in ones(std::mem::take(word)) {
                let group = at * GROUPS_PER_SUMMARY + bit as usize;
                other.insert_all(group, std::mem::take(&mut self.groups[group]));
            }
        }
    }
}

fn occupied(summary: &[u64]) -> impl Iterator<Item = usize> {
    let (mut words, mut first, mut word) =
        (summary.iter().zip((0..).step_by(GROUPS_PER_SUMMARY)), 0, 0u64);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while word == 0 {
                (word, first) = words.next().map(|(&word, first)| (word, first))?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(first + bit)
        },
    )
}

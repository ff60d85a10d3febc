//! Writing macrocell in one pass, with side tables small enough for a store that is nearly full.

use std::hash::Hash;
use std::io::Write;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::{BLOCK_LEVEL, Block, OPENING, blocks_of};
use crate::Error;
use crate::bits::ones;
use crate::format::output::{Output, Pattern, decimal};
use crate::tree::{Id, Leaf, PerSquare, Store};

/// Each table of small squares may hold this many even when the budget is used up.
const LEAST_REMEMBERED: usize = 28_000;
/// What one entry in both tables can cost, with their slack and while they grow.
const BYTES_PER_REMEMBERED: usize = 128;

pub fn write(pattern: &Pattern, out: &mut Output) -> Result<(), Error> {
    let (store, root) = (&pattern.tree.store, pattern.tree.root);
    writeln!(out, "{OPENING}{})", if root.id.is_empty() { 0 } else { root.level })?;
    writeln!(out, "#R {}", pattern.rule)?;
    if *pattern.generation != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    out.write_tagged(pattern.metadata)?;
    let spare = store.budget().spare();
    let capacity = LEAST_REMEMBERED + spare / BYTES_PER_REMEMBERED;
    let mut writer = Writer {
        store,
        lines: Lines { out, count: 0 },
        numbers: PerSquare::new(store),
        blocks: Recent { numbers: AHashMap::new(), capacity },
        quads: Recent { numbers: AHashMap::new(), capacity },
    };
    writer.write_tree(root.id, root.level)
}

struct Writer<'a, 'b> {
    store: &'a Store,
    lines: Lines<'a, 'b>,
    /// 0 until a square is written.
    numbers: PerSquare<u32>,
    blocks: Recent<Block>,
    quads: Recent<[u32; 4]>,
}

/// The numbers of squares smaller than a leaf. Forgetting one only means writing it again.
struct Recent<K> {
    numbers: AHashMap<K, u32>,
    capacity: usize,
}

impl<K: Hash + Eq + Default> Recent<K> {
    fn number(&mut self, key: K, write: impl FnOnce() -> Result<u32, Error>) -> Result<u32, Error> {
        if key == K::default() {
            return Ok(0);
        }
        if self.numbers.len() == self.capacity {
            self.numbers.clear();
        }
        let number = self.numbers.entry(key).or_insert(0);
        if *number == 0 {
            *number = write()?;
        }
        Ok(*number)
    }
}

impl Writer<'_, '_> {
    fn write_tree(&mut self, root: Id, root_level: u32) -> Result<(), Error> {
        let mut path = if root.is_empty() { Vec::new() } else { vec![root] };
        while let Some(&id) = path.last() {
            let number = if id.is_leaf() {
                self.write_leaf(self.store.leaf(id))?
            } else {
                let children = self.store.children(id);
                let numbers = children.map(|child| *self.numbers.at(child));
                if let Some(at) = (0..4).find(|&at| numbers[at] == 0 && !children[at].is_empty()) {
                    children.into_iter().for_each(|child| self.store.prefetch(child));
                    path.push(children[at]);
                    continue;
                }
                self.lines.node(root_level + 1 - path.len() as u32, numbers)?
            };
            *self.numbers.at(id) = number;
            path.pop();
        }
        Ok(())
    }

    fn write_leaf(&mut self, leaf: &Leaf) -> Result<u32, Error> {
        let mut quadrants = [0; 4];
        for (quadrant, blocks) in quadrants.iter_mut().zip(blocks_of(leaf)) {
            let mut quad = [0; 4];
            for (number, block) in quad.iter_mut().zip(blocks) {
                *number = self.blocks.number(block, || self.lines.block(block))?;
            }
            *quadrant = self.quads.number(quad, || self.lines.node(BLOCK_LEVEL + 1, quad))?;
        }
        self.lines.node(Leaf::LEVEL, quadrants)
    }
}

/// Each method writes a square and returns its number.
struct Lines<'a, 'b> {
    out: &'a mut Output<'b>,
    count: u32,
}

impl Lines<'_, '_> {
    fn block(&mut self, block: Block) -> Result<u32, Error> {
        let (mut line, mut length) = ([b'.'; 8 * 9], 0);
        for row in block.to_le_bytes().into_iter().take(8 - block.leading_zeros() as usize / 8) {
            ones(row.into()).for_each(|x| line[length + x as usize] = b'*');
            length += 8 - row.leading_zeros() as usize + 1;
            line[length - 1] = b'$';
        }
        self.out.write_all(&line[..length])?;
        self.end_line()
    }

    fn node(&mut self, level: u32, quadrants: [u32; 4]) -> Result<u32, Error> {
        let mut digits = [0; _];
        self.out.write_all(decimal(level.into(), &mut digits))?;
        for number in quadrants {
            self.out.write_all(b" ")?;
            self.out.write_all(decimal(number.into(), &mut digits))?;
        }
        self.end_line()
    }

    fn end_line(&mut self) -> Result<u32, Error> {
        self.out.write_all(b"\n")?;
        self.count = self.count.checked_add(1).ok_or_else(|| {
            Error::Limit("the pattern needs more than the limit of 2^32 macrocell nodes".to_owned())
        })?;
        Ok(self.count)
    }
}

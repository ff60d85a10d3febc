//! Writing macrocell in one pass, with side tables small enough for a store that is nearly full.

use std::hash::Hash;
use std::io::Write;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::{BLOCK_LEVEL, Block, OPENING, RULE_LINE, RULE_PIECE, blocks_of};
use crate::base::Error;
use crate::base::bits::ones;
use crate::format::note::Remark;
use crate::format::output::{COMMENT_WIDTH, Output, Pattern, decimal, lines_of_rule_file};
use crate::rule::Family;
use crate::tree::{Id, Leaf, PerSquare, States, Store};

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
    let rule_file = pattern.rule.file_text();
    rule_file.map_or(Ok(()), |file| write_rule_file(file, out))?;
    match pattern.rule.family() {
        _ if pattern.rule.is_spelt_as_range() => out.note(Remark::MacrocellNotForGolly),
        Family::TwoState(base) if base.tables[0] != base.tables[1] => {
            out.note(Remark::MacrocellNotForGolly)
        }
        _ => {}
    }
    let spare = store.budget().spare();
    let capacity = LEAST_REMEMBERED + spare / BYTES_PER_REMEMBERED;
    let mut writer = NodeWriter {
        store,
        // Golly runs a rule file by an algorithm that has no 8 x 8 leaves, even if it has two states.
        has_states: pattern.rule.states() > 2 || rule_file.is_some(),
        lines: Lines { out, count: 0 },
        numbers: PerSquare::new(store),
        blocks: Recent { numbers: AHashMap::new(), capacity },
        quads: Recent { numbers: AHashMap::new(), capacity },
    };
    writer.write_tree(root.id, root.level)
}

fn write_rule_file(file: &str, out: &mut Output) -> std::io::Result<()> {
    for line in lines_of_rule_file(file) {
        let (mut tag, mut rest) = (RULE_LINE, line.as_str());
        while tag == RULE_LINE || !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(COMMENT_WIDTH));
            writeln!(out, "{tag}{}{piece}", if piece.is_empty() { "" } else { " " })?;
            tag = RULE_PIECE;
        }
    }
    Ok(())
}

struct NodeWriter<'a, 'b> {
    store: &'a Store,
    /// Whether to write the multi-state form.
    has_states: bool,
    lines: Lines<'a, 'b>,
    /// 0 until a square is written.
    numbers: PerSquare<u32>,
    /// In the multi-state form, squares of four states.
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

impl NodeWriter<'_, '_> {
    fn write_tree(&mut self, root: Id, root_level: u32) -> Result<(), Error> {
        let mut path = if root.is_empty() { Vec::new() } else { vec![root] };
        while let Some(&id) = path.last() {
            let number = if id.is_leaf() && self.has_states {
                self.write_states(&self.store.states(id), Leaf::LEVEL, (0, 0))?
            } else if id.is_leaf() {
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

    /// Writes the square of this level that has its corner at `(x, y)` of a leaf.
    fn write_states(
        &mut self,
        states: &States,
        level: u32,
        (x, y): (usize, usize),
    ) -> Result<u32, Error> {
        if level == 1 {
            let cells = [states[y][x], states[y][x + 1], states[y + 1][x], states[y + 1][x + 1]];
            let key = u32::from_le_bytes(cells).into();
            return self.blocks.number(key, || self.lines.node(level, cells.map(u32::from)));
        }
        let (half, mut quad) = (1 << (level - 1), [0; 4]);
        for (at, number) in quad.iter_mut().enumerate() {
            *number =
                self.write_states(states, level - 1, (x + at % 2 * half, y + at / 2 * half))?;
        }
        self.quads.number(quad, || self.lines.node(level, quad))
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

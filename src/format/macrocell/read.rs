//! Reading macrocell, in its two-state and its multi-state form.

use super::{BLOCK_LEVEL, Block, OPENING, leaf_of};
use crate::Error;
use crate::format::draft::{Draft, is_alive, split_tag};
use crate::format::error::{Position, quoted};
use crate::format::prose::read_lines;
use crate::format::text::{Line, Text};
use crate::rule::Overlay;
use crate::tree::{Builder, Id, Leaf, MAX_LEVEL, Square, Store, Tree};

/// Lines between two looks at the memory budget.
const CHECK_EVERY: usize = 1024;

/// The squares of the file so far, by number. Number 0 is the empty square of every level.
struct Squares {
    store: Store,
    levels: Vec<u16>,
    /// A place in `blocks` up to level 3, one in `quads` at level 4, and an [`Id`] above that.
    values: Vec<u32>,
    blocks: Vec<Block>,
    /// Places in `blocks`.
    quads: Vec<[u32; 4]>,
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree, Error> {
    let promised_level = text.next_line()?.and_then(|line| {
        line.text.trim().strip_prefix(OPENING)?.strip_suffix(')')?.parse::<u32>().ok()
    });
    let mut squares = Squares {
        store: Store::new(draft.budget)?,
        levels: vec![0],
        values: vec![0],
        blocks: vec![0],
        quads: vec![[0; 4]],
    };
    let mut last_number = 0;
    read_lines(text, draft, resembles_square, |line, draft| {
        let content = line.text.trim_ascii();
        match content.bytes().next() {
            None => {}
            Some(b'0'..=b'9') => last_number = squares.add_node(line, content, draft.overlay)?,
            Some(b'.' | b'*' | b'$') => squares.add_block(BLOCK_LEVEL, read_block(line, content)?),
            Some(b'#') => read_directive(line, &content[1..], draft)?,
            Some(_) => {
                let what =
                    if content.starts_with("[M2]") { "a second file" } else { "no leaf or node" };
                return Err(line.error(content, format!("{} is {what}", quoted(content))));
            }
        }
        if squares.levels.len().is_multiple_of(CHECK_EVERY) {
            squares.charge(draft.budget)?;
        }
        Ok(())
    })?;
    if let Some(level) = promised_level {
        squares.check_whole(level, last_number, text.position())?;
    }
    squares.into_tree(draft.budget)
}

fn resembles_square(line: &str) -> bool {
    2 * line.bytes().filter(|byte| b".*$0123456789".contains(byte)).count() > line.len() / 2 + 1
}

fn read_directive(line: &Line, after_hash: &str, draft: &mut Draft) -> Result<(), Error> {
    let (tag, value) = match after_hash.as_bytes() {
        [b'G', b'0'..=b'9', ..] | [b'R', b'B' | b'b' | b'0'..=b'9', ..] => after_hash.split_at(1),
        _ => split_tag(after_hash),
    };
    match tag {
        "R" if !value.is_empty() => draft.set_rule(value, line.position_of(value))?,
        "G" => draft.set_generation(line, value)?,
        "R" | "FRAME" | "FRAMES" => {}
        _ => draft.add_tagged(after_hash),
    }
    Ok(())
}

fn read_block(line: &Line, content: &str) -> Result<Block, Error> {
    let (mut block, mut x, mut y) = (0, 0, 0);
    for (at, byte) in content.bytes().enumerate() {
        let (is_alive, ends_row) = (byte == b'*', byte == b'$');
        if !(ends_row | ((is_alive | (byte == b'.')) & ((x | y) < 8))) {
            let message =
                "a leaf has at most 8 rows of 8 cells, as '.' and '*' with '$' after each";
            return Err(line.error(&content[at..], message));
        }
        block |= Block::from(is_alive).wrapping_shl(8 * y + x);
        (x, y) = (if ends_row { 0 } else { x + 1 }, y + u32::from(ends_row));
    }
    Ok(block)
}

/// The five numbers of a node, or the offset of what is wrong. Those too large become the largest.
#[inline]
fn numbers(content: &str) -> Result<[u32; 5], usize> {
    let (bytes, mut at) = (content.as_bytes(), 0);
    let mut numbers = [0; 5];
    for number in &mut numbers {
        while matches!(bytes.get(at), Some(b' ' | b'\t')) {
            at += 1;
        }
        let (start, mut value) = (at, 0);
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            value = (10 * value + u64::from(digit - b'0')).min(u32::MAX.into());
            at += 1;
        }
        if at == start {
            return Err(at);
        }
        *number = value as u32;
    }
    if at == bytes.len() { Ok(numbers) } else { Err(at) }
}

impl Squares {
    fn add(&mut self, level: u32, value: u32) {
        self.levels.push(level as u16);
        self.values.push(value);
    }

    fn add_block(&mut self, level: u32, block: Block) {
        self.add(level, self.blocks.len() as u32);
        self.blocks.push(block);
    }

    /// Returns the last number on the line.
    #[inline]
    fn add_node(&mut self, line: &Line, content: &str, overlay: Overlay) -> Result<u32, Error> {
        let [level, children @ ..] = numbers(content).map_err(|at| {
            line.error(&content[at..], "a node is five numbers: its level and its four quadrants")
        })?;
        let fault = |field: usize, message: String| {
            line.error(content.split_ascii_whitespace().nth(field).unwrap_or(content), message)
        };
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(fault(
                0,
                format!("a node's level must be from 1 to the limit of {MAX_LEVEL}"),
            ));
        }
        let mut values = [0; 4];
        for (at, child) in children.into_iter().enumerate() {
            let value = match level {
                1 => is_alive(child, overlay).map(u32::from),
                _ => self.value_of(child as usize, level - 1),
            };
            values[at] = value.map_err(|message| fault(at + 1, message))?;
        }
        match level {
            1 => self.add_block(level, join_blocks(values.map(Block::from), 1)),
            2..=BLOCK_LEVEL => {
                self.add_block(level, join_blocks(self.blocks_at(values), 1 << (level - 1)))
            }
            4 => {
                self.add(level, self.quads.len() as u32);
                self.quads.push(values);
            }
            _ => {
                let id = match level {
                    Leaf::LEVEL => self.store.add_leaf(&self.leaf_at(values))?,
                    _ => self.store.join(bytemuck::cast(values))?,
                };
                self.add(level, bytemuck::cast(id));
            }
        }
        Ok(children[3])
    }

    #[inline]
    fn value_of(&self, number: usize, level: u32) -> Result<u32, String> {
        match self.levels.get(number) {
            Some(&found) if (u32::from(found) == level) | (number == 0) => Ok(self.values[number]),
            Some(found) => Err(format!(
                "node {number} has level {found}, but a quadrant of this node needs level {level}"
            )),
            None => Err(format!(
                "this is node {}, and a node can only be made of earlier ones",
                self.levels.len()
            )),
        }
    }

    fn blocks_at(&self, places: [u32; 4]) -> [Block; 4] {
        places.map(|place| self.blocks[place as usize])
    }

    fn leaf_at(&self, places: [u32; 4]) -> Leaf {
        leaf_of(&places.map(|place| self.blocks_at(self.quads[place as usize])))
    }

    fn charge(&mut self, budget: usize) -> Result<(), Error> {
        if self.levels.len() > u32::MAX as usize - 2 * CHECK_EVERY {
            return Err(Error::Limit("the file has more than the limit of 2^32 nodes".to_owned()));
        }
        let by_number = size_of_val(&*self.levels) + size_of_val(&*self.values);
        let small = size_of_val(&*self.blocks) + size_of_val(&*self.quads);
        Ok(self.store.set_aside(budget, by_number + small)?)
    }

    fn root(&self) -> (u32, u32) {
        let last = self.levels.len() - 1;
        (self.levels[last].into(), self.values[last])
    }

    /// Refuses a file of our own that lacks its root, or that may end within the root's last number.
    fn check_whole(&self, level: u32, last_number: u32, end: Position) -> Result<(), Error> {
        let could_go_on = last_number > 0 && 10 * u64::from(last_number) < self.levels.len() as u64;
        if self.root().0 < level || (end.column > 1 && could_go_on) {
            return Err(end.error(format!(
                "the file is cut short: it should end with a whole line for a node of level {level}"
            )));
        }
        Ok(())
    }

    fn into_tree(mut self, budget: usize) -> Result<Tree, Error> {
        self.store.set_budget(budget);
        let (level, value) = self.root();
        let small = match level {
            0..=BLOCK_LEVEL => leaf_of(&[self.blocks_at([value, 0, 0, 0]), [0; 4], [0; 4], [0; 4]]),
            4 => self.leaf_at([value, 0, 0, 0]),
            Leaf::LEVEL => *self.store.leaf(bytemuck::cast::<u32, Id>(value)),
            _ => {
                let root = self.store.trim(Square { id: bytemuck::cast(value), level })?;
                return Ok(Tree { store: self.store, root });
            }
        };
        let left = -((1 << level) / 2);
        let mut builder = Builder::new(&mut self.store, &left.into(), &(left + 1).into());
        for row in small.rows {
            builder.put(row.into(), u32::BITS);
            builder.down(1)?;
        }
        let root = builder.finish()?;
        Ok(Tree { store: self.store, root })
    }
}

/// Four blocks of `side` cells as one of twice that.
fn join_blocks([nw, ne, sw, se]: [Block; 4], side: u32) -> Block {
    nw | ne << side | (sw | se << side) << (8 * side)
}

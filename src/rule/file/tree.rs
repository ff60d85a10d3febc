//! The `@TREE` section: a decision tree, a node on each line, children before their parents.

use super::{Flaw, Line, quoted};
use crate::rule::DecisionTree;
use crate::rule::decision::{Offset, TreeBuilder};

/// NW, NE, SW, SE, N, W, E, S and the centre. A tree of four neighbours asks for the last five.
const CELLS: [Offset; 9] =
    [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

/// A node as the file numbers it.
struct NumberedNode {
    level: usize,
    built: u32,
}

pub(super) fn read<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<DecisionTree, Flaw> {
    let mut lines = lines.peekable();
    let (mut states, mut depth, mut promised) = (None, None, None);
    while let Some(line) = lines.next_if(|line| line.text.contains('=')) {
        match line.text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("num_states", value)) => states = Some(line.states(value)?),
            Some(("num_neighbors", "4")) => depth = Some(5),
            Some(("num_neighbors", "8")) => depth = Some(9),
            Some(("num_nodes", value)) if value.parse::<usize>().is_ok() => {
                promised = value.parse::<usize>().ok();
            }
            _ => return Err(line.flaw("expected num_states, num_neighbors=4 or 8, or num_nodes")),
        }
    }
    let (Some(states), Some(depth), Some(promised)) = (states, depth, promised) else {
        let cause = "a tree begins with num_states, num_neighbors and num_nodes";
        return Err(lines.peek().map_or(Flaw::of_section(cause), |line| line.flaw(cause)));
    };

    let (mut builder, mut nodes) = (TreeBuilder::new(states), Vec::new());
    let mut last = None;
    for line in lines {
        let (level, links) = read_node(line, states, &nodes)?;
        nodes.push(NumberedNode { level, built: builder.node(&links) });
        last = Some(line);
    }
    let flaw = |cause: String| Flaw { line: last.map(|line| line.number), cause };
    match nodes.last() {
        _ if nodes.len() != promised => {
            Err(flaw(format!("num_nodes is {promised}, but the tree has {}", nodes.len())))
        }
        Some(root) if root.level == depth => {
            Ok(builder.finish(CELLS[9 - depth..].into(), root.built))
        }
        _ => Err(flaw(format!("the last node is the root, and must be of level {depth}"))),
    }
}

/// A node's level and links.
fn read_node(
    line: Line,
    states: usize,
    earlier: &[NumberedNode],
) -> Result<(usize, Vec<u32>), Flaw> {
    let number = |word: &str| {
        word.parse::<usize>().map_err(|_| line.flaw(format!("{} is not a number", quoted(word))))
    };
    let numbers: Vec<usize> = line.text.split_whitespace().map(number).collect::<Result<_, _>>()?;
    let Some((&level, children)) = numbers.split_first().filter(|(_, it)| it.len() == states)
    else {
        return Err(line.flaw(format!("a node needs a level and {states} numbers")));
    };
    let link = |&child: &usize| match earlier.get(child) {
        _ if level == 1 && child < states => Ok(child as u32),
        _ if level == 1 => Err(line.flaw(format!("there is no state {child}"))),
        Some(node) if node.level + 1 == level => Ok(node.built),
        _ => Err(line.flaw(format!("{child} is not an earlier node of the level below"))),
    };
    Ok((level, children.iter().map(link).collect::<Result<_, _>>()?))
}

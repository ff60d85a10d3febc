//! Turns a list of transitions into a decision tree, much as a regular expression becomes a DFA.
//!
//! Once some cells are known, what is left of a transition is a *remainder*: the sets that the other
//! cells must be in, and the output. A node of the tree is the list of remainders that can still
//! match, in order, and equal lists are built once. Under `permute` a cell may use up any one of a
//! remainder's sets, so the 40,320 orders of eight neighbours are never spelt out.

use ahash::AHashMap;

use crate::rule::DecisionTree;
use crate::rule::decision::{Offset, TreeBuilder};

const MOST_REMAINDERS: usize = 1 << 22;
/// Of four bytes each, in the tree and in the lists that are remembered.
const MOST_WORDS: usize = 1 << 26;
/// Tests of a state against a set.
const MOST_STEPS: usize = 1 << 30;

#[derive(Debug, thiserror::Error)]
#[error("the table is too large: its decision tree would pass the limit on {0}")]
pub(super) struct TooLarge(&'static str);

/// A set of states. The set of one state has that state's number.
pub(super) type SetId = u16;
/// The set of all states.
const ANY: SetId = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
struct StateSet([u64; 4]);

impl StateSet {
    fn of(states: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.0[state / 64] |= 1 << (state % 64));
        set
    }

    fn contains(&self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 != 0
    }

    fn states(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |at| {
            crate::base::bits::ones(self.0[at]).map(move |it| 64 * at + it as usize)
        })
    }

    /// The states that are also in `other`, and those that are not, if there are both.
    fn split(self, other: Self) -> Option<[Self; 2]> {
        let parts = [0, u64::MAX]
            .map(|flip| Self(std::array::from_fn(|at| self.0[at] & (other.0[at] ^ flip))));
        (!parts.contains(&Self::default())).then_some(parts)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// Padded with `ANY`, and sorted if their order is free.
    sets: [SetId; 9],
    length: u8,
    any_order: bool,
    output: u8,
}

struct Remainder {
    /// Its places in `Compiler::branches`.
    branches: std::ops::Range<u32>,
    output: u8,
    matches_all: bool,
}

/// If the next cell is in `set`, then `rest` remains.
#[derive(Clone, Copy)]
struct Branch {
    set: SetId,
    rest: u32,
}

pub(super) struct Compiler {
    states: usize,
    sets: Vec<StateSet>,
    set_ids: AHashMap<StateSet, SetId>,
    remainders: Vec<Remainder>,
    remainder_ids: AHashMap<Key, u32>,
    branches: Vec<Branch>,
    /// For each transition, the set of its centre and what remains after it.
    transitions: Vec<Branch>,
}

impl Compiler {
    pub fn new(states: usize) -> Self {
        let singles = (0..256).map(|state| StateSet::of([state]));
        let sets: Vec<StateSet> = singles.chain([StateSet::of(0..states)]).collect();
        Self {
            states,
            set_ids: sets.iter().copied().zip(0..).collect(),
            sets,
            remainders: Vec::new(),
            remainder_ids: AHashMap::new(),
            branches: Vec::new(),
            transitions: Vec::new(),
        }
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub fn set_of(&mut self, states: &[u8]) -> Result<SetId, TooLarge> {
        let new = SetId::try_from(self.sets.len()).map_err(|_| TooLarge("different variables"))?;
        let set = StateSet::of(states.iter().map(|&state| state.into()));
        Ok(*self.set_ids.entry(set).or_insert_with(|| {
            self.sets.push(set);
            new
        }))
    }

    /// Adds a transition after all others. The centre's set comes first, and keeps its place.
    pub fn add(&mut self, sets: &[SetId], any_order: bool, output: u8) -> Result<(), TooLarge> {
        let length = sets.len() - 1;
        let mut key = Key { sets: [ANY; 9], length: length as u8, any_order, output };
        key.sets[..length].copy_from_slice(&sets[1..]);
        if any_order {
            key.sets[..length].sort_unstable();
        }
        let rest = self.remainder(key)?;
        self.transitions.push(Branch { set: sets[0], rest });
        Ok(())
    }

    fn remainder(&mut self, key: Key) -> Result<u32, TooLarge> {
        if let Some(&known) = self.remainder_ids.get(&key) {
            return Ok(known);
        }
        let choices = usize::from(if key.any_order { key.length } else { key.length.min(1) });
        let mut branches = Vec::new();
        for at in (0..choices).filter(|&at| at == 0 || key.sets[at] != key.sets[at - 1]) {
            let mut rest = Key { length: key.length - 1, ..key };
            rest.sets.copy_within(at + 1.., at);
            branches.push(Branch { set: key.sets[at], rest: self.remainder(rest)? });
        }
        if self.remainders.len() == MOST_REMAINDERS {
            return Err(TooLarge("partial transitions"));
        }
        let (id, first) = (self.remainders.len() as u32, self.branches.len() as u32);
        self.branches.extend(branches);
        self.remainders.push(Remainder {
            branches: first..self.branches.len() as u32,
            output: key.output,
            matches_all: key.sets == [ANY; 9],
        });
        self.remainder_ids.insert(key, id);
        Ok(id)
    }

    pub fn finish(mut self, cells: &[Offset]) -> Result<DecisionTree, TooLarge> {
        // A cell that no transition matches stays as it is.
        for state in 0..self.states {
            let mut sets = vec![ANY; cells.len()];
            sets[0] = state as SetId;
            self.add(&sets, false, state as u8)?;
        }
        self.remainder_ids = AHashMap::new();
        let mut search = TreeSearch {
            compiler: &self,
            builder: TreeBuilder::new(self.states),
            built: AHashMap::new(),
            last_listed: vec![0; self.remainders.len()],
            lists: 0,
            words: 0,
            steps: 0,
        };
        let root = search.node(&self.transitions, cells.len())?;
        Ok(search.builder.finish(cells.into(), root))
    }
}

struct TreeSearch<'a> {
    compiler: &'a Compiler,
    builder: TreeBuilder,
    /// The node for a list of remainders.
    built: AHashMap<Box<[u32]>, u32>,
    /// For each remainder, the number of the last list that it was put on.
    last_listed: Vec<u32>,
    lists: u32,
    words: usize,
    steps: usize,
}

impl TreeSearch<'_> {
    /// The node that asks for the first of `cells` cells.
    fn node(&mut self, branches: &[Branch], cells: usize) -> Result<u32, TooLarge> {
        let mut links = vec![0; self.compiler.states];
        for class in self.classes(branches) {
            self.steps += branches.len();
            if self.steps > MOST_STEPS {
                return Err(TooLarge("work"));
            }
            let list = self.remaining(branches, class.states().next().unwrap_or(0));
            let link = self.link(list, cells - 1)?;
            class.states().for_each(|state| links[state] = link);
        }
        Ok(self.builder.node(&links))
    }

    fn link(&mut self, list: Vec<u32>, cells: usize) -> Result<u32, TooLarge> {
        /// What remembering a list costs beside its entries.
        const OVERHEAD: usize = 16;
        let Compiler { remainders, branches, .. } = self.compiler;
        if cells == 0 {
            return Ok(remainders[list[0] as usize].output.into());
        }
        if let Some(&known) = self.built.get(&list[..]) {
            return Ok(known);
        }
        self.words += list.len() + OVERHEAD;
        if self.words + self.builder.link_count() > MOST_WORDS {
            return Err(TooLarge("memory"));
        }
        let places = list.iter().flat_map(|&id| remainders[id as usize].branches.clone());
        let node = self.node(&places.map(|at| branches[at as usize]).collect::<Vec<_>>(), cells)?;
        self.built.insert(list.into(), node);
        Ok(node)
    }

    /// The states, grouped so that no branch tells those of one group apart.
    fn classes(&self, branches: &[Branch]) -> Vec<StateSet> {
        let sets = &self.compiler.sets;
        let mut asked: Vec<SetId> = branches.iter().map(|branch| branch.set).collect();
        asked.sort_unstable();
        asked.dedup();
        let mut classes = vec![sets[usize::from(ANY)]];
        for set in asked {
            for at in 0..classes.len() {
                if let Some([inside, outside]) = classes[at].split(sets[usize::from(set)]) {
                    classes[at] = inside;
                    classes.push(outside);
                }
            }
        }
        classes
    }

    /// What can still match after a cell in this state. The last of the list matches everything.
    /// Lists that mean the same are made equal where that is cheap.
    fn remaining(&mut self, branches: &[Branch], state: usize) -> Vec<u32> {
        let Compiler { sets, remainders, .. } = self.compiler;
        let output = |id: u32| remainders[id as usize].output;
        self.lists += 1;
        let mut list = Vec::new();
        for &Branch { rest, .. } in
            branches.iter().filter(|it| sets[usize::from(it.set)].contains(state))
        {
            if remainders[rest as usize].matches_all {
                while list.pop_if(|last| output(*last) == output(rest)).is_some() {}
                list.push(rest);
                break;
            }
            if std::mem::replace(&mut self.last_listed[rest as usize], self.lists) != self.lists {
                list.push(rest);
            }
        }
        list.chunk_by_mut(|&a, &b| output(a) == output(b)).for_each(<[u32]>::sort_unstable);
        list
    }
}

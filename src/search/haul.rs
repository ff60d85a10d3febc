//! What a search has found. It is a function of the set of soups, in whatever order they came.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::coverage::{Coverage, SoupRange};
use super::format;
use super::options::Options;
use super::soup::{self, Symmetry};
use crate::base::Error;
use crate::format::ReadOptions;
use crate::rule::Rule;
use crate::universe::Universe;

/// The soups that are named for each object.
pub const SAMPLES: usize = 3;
/// The longest-lived soups that are listed.
pub const LONGEST: usize = 10;
/// The soups that are listed as unsettled. The rest are only counted.
const MOST_UNSETTLED: usize = 100_000;
/// An object is rare if there is at most one in this many soups.
const RARITY: u64 = 1000;
/// What a haul has for a symmetry if its soups were given to it.
pub const GIVEN: &str = "stdin";

/// A soup's name, which displays as its root and its number. Lower numbers sort first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub struct SoupId {
    /// Its place among the soups of its root.
    pub number: u64,
    /// What the ids of a search begin with.
    pub root: Arc<str>,
}

impl std::fmt::Display for SoupId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.root, self.number)
    }
}

/// A line of a haul's census.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Find {
    /// The object's canonical code.
    pub apgcode: String,
    /// Its common name in B3/S23.
    pub name: Option<String>,
    /// How many the soups left.
    pub count: u64,
    /// The three lowest-numbered soups that leave it.
    pub samples: Vec<SoupId>,
}

/// The census of some soups. It serializes to the JSON of `life search`, and back.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Haul {
    pub(super) rule: String,
    /// For a rule from a file, since that can be edited and keep its name.
    pub(super) rule_map: Option<String>,
    pub(super) symmetry: Option<Symmetry>,
    pub(super) coverage: Coverage,
    pub(super) census: BTreeMap<String, Find>,
    pub(super) longest: BTreeSet<(Reverse<u64>, SoupId)>,
    pub(super) unsettled: BTreeMap<SoupId, String>,
    pub(super) unsettled_count: u64,
    /// The RLE of each soup that was given, and is named above.
    pub(super) patterns: BTreeMap<SoupId, String>,
    pub(super) format: u32,
}

impl Haul {
    /// An empty haul for this search.
    pub fn new(options: &Options) -> Self {
        Self::with_root(options, &options.root_or_fresh())
    }

    pub(super) fn with_root(options: &Options, root: &str) -> Self {
        let mut coverage = Coverage::default();
        coverage.plan(root, 0..0);
        Self {
            rule: options.rule.to_string(),
            rule_map: options.rule.file_map(),
            symmetry: options.symmetry,
            coverage,
            census: BTreeMap::new(),
            longest: BTreeSet::new(),
            unsettled: BTreeMap::new(),
            unsettled_count: 0,
            patterns: BTreeMap::new(),
            format: format::of(&options.rule, options.symmetry),
        }
    }

    /// The name of the rule.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// `None` if the soups were given as patterns.
    pub fn symmetry(&self) -> Option<Symmetry> {
        self.symmetry
    }

    /// `None` if hauls of several roots were merged.
    pub fn root(&self) -> Option<&str> {
        let mut roots = self.coverage.roots();
        roots.next().filter(|_| roots.next().is_none())
    }

    /// How many soups are counted.
    pub fn soups(&self) -> u64 {
        self.coverage.soups()
    }

    /// The soups that are counted.
    pub fn ranges(&self) -> Vec<SoupRange> {
        self.coverage.counted().collect()
    }

    /// The soups that are not counted, but were asked for or lie between those that are. For a shard
    /// that includes the other shards.
    pub fn missing(&self) -> Vec<SoupRange> {
        self.coverage.missing().collect()
    }

    /// The objects, the most common first.
    pub fn census(&self) -> Vec<&Find> {
        let mut finds = Vec::from_iter(self.census.values());
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    /// Whether there is just one of an object, or at most one for every thousand soups.
    pub fn is_rare(&self, find: &Find) -> bool {
        find.count <= (self.soups() / RARITY).max(1)
    }

    /// The ten longest-lived soups with their lifespans, the longest first.
    pub fn longest(&self) -> impl Iterator<Item = (&SoupId, u64)> {
        self.longest.iter().map(|(Reverse(lifespan), soup)| (soup, *lifespan))
    }

    /// The first 100,000 soups that do not settle, each with its
    /// [`kind`](crate::analysis::Analysis::kind). Their debris is not counted.
    pub fn unsettled(&self) -> impl Iterator<Item = (&SoupId, &str)> {
        self.unsettled.iter().map(|(soup, kind)| (soup, kind.as_str()))
    }

    /// How many soups do not settle, listed or not.
    pub fn unsettled_count(&self) -> u64 {
        self.unsettled_count
    }

    /// The cells of a soup that the haul names, under `rule`.
    pub fn soup(&self, id: &SoupId, rule: &Rule) -> Result<Universe, Error> {
        let options = ReadOptions { rule: Some(rule.clone().into()), ..ReadOptions::default() };
        Ok(Universe::read(self.soup_rle(&id.to_string())?.as_bytes(), &options)?.universe)
    }

    /// The soup with this id as it was run, in RLE that is to be read under the haul's rule.
    pub fn soup_rle(&self, id: &str) -> Result<String, Error> {
        match self.symmetry {
            Some(symmetry) if self.has_mirrored_soups() => {
                let mut cells = symmetry.soup(id);
                soup::mirror(&mut cells);
                soup::file(&cells, &format!("{id}, mirrored"), &Rule::default())
            }
            Some(symmetry) => symmetry.file(id, &Rule::default()),
            None => {
                let given = self.patterns.iter().find(|(soup, _)| soup.to_string() == id);
                let lacking = || Error::Invalid(format!("the haul does not hold {id}"));
                given.map(|(_, rle)| rle.clone()).ok_or_else(lacking)
            }
        }
    }

    /// Whether its soups are Catagolue's mirrored left to right, in a rule that can tell. Only
    /// release 0.2.0 made such hauls.
    pub fn has_mirrored_soups(&self) -> bool {
        let Some(symmetry) = self.symmetry.filter(|_| self.format == format::FIRST) else {
            return false;
        };
        // A rule's file may be gone, but its map says as much.
        let (name, grid) = self.rule.split_at(self.rule.find(':').unwrap_or(self.rule.len()));
        let rule = format!("{}{grid}", self.rule_map.as_deref().unwrap_or(name)).parse();
        rule.is_ok_and(|rule| format::mirroring_matters(&rule, symmetry))
    }

    /// Adds hauls up, to the same result in any order. One whose soups the others have all counted
    /// is left out.
    ///
    /// The error is [`Error::Invalid`] if rules, symmetries or formats differ, or if hauls overlap in part.
    pub fn merge(hauls: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let mut hauls = Vec::from_iter(hauls);
        let order = |haul: &Self| haul.coverage.counted().next().map(|it| it.numbers.start);
        hauls.sort_by_cached_key(|haul| (Reverse(haul.soups()), order(haul)));
        let mut hauls = hauls.into_iter();
        let mut all = hauls.next().ok_or(Error::Invalid("there is no haul to merge".into()))?;
        for haul in hauls {
            all.check_same_search(&haul)?;
            match all.coverage.overlap(&haul.coverage) {
                None => all.add(haul),
                Some(_) if all.includes(&haul) => all.coverage.add(&haul.coverage),
                Some(shared) => {
                    return Err(Error::Invalid(format!(
                        "two hauls that differ both count {shared}; leave one of them out"
                    )));
                }
            }
        }
        Ok(all)
    }

    /// Given patterns are numbered by their place alone, so equal ids may hide different cells.
    fn includes(&self, other: &Self) -> bool {
        let agrees = |(id, rle)| self.patterns.get(id).is_none_or(|own| own == rle);
        self.coverage.includes(&other.coverage) && other.patterns.iter().all(agrees)
    }

    pub(super) fn symmetry_name(&self) -> &'static str {
        self.symmetry.map_or(GIVEN, Symmetry::name)
    }

    pub(super) fn check_same_search(&self, other: &Self) -> Result<(), Error> {
        let (what, ours, theirs) = match self.rule == other.rule {
            true if self.rule_map != other.rule_map => {
                ("rules", self.rule(), "another file of that name")
            }
            true if self.symmetry == other.symmetry && self.format != other.format => {
                return Err(Error::Invalid(format!(
                    "a haul of release 0.2.0 does not add up with later ones in {}, where that \
                     release mirrored the soups or gave one object several codes; search its soups \
                     again into a new file",
                    self.rule
                )));
            }
            true if self.symmetry == other.symmetry => return Ok(()),
            true => ("symmetries", self.symmetry_name(), other.symmetry_name()),
            false => ("rules", self.rule(), other.rule()),
        };
        Err(Error::Invalid(format!("soups of different {what} do not add up: {ours} and {theirs}")))
    }

    /// Adds a haul of other soups.
    pub(super) fn add(&mut self, other: Self) {
        self.coverage.add(&other.coverage);
        other.census.into_values().for_each(|find| self.add_find(find));
        self.longest.extend(other.longest);
        self.unsettled.extend(other.unsettled);
        self.unsettled_count = self.unsettled_count.saturating_add(other.unsettled_count);
        self.patterns.extend(other.patterns);
        self.trim();
    }

    pub(super) fn add_find(&mut self, find: Find) {
        let Some(known) = self.census.get_mut(&find.apgcode) else {
            self.census.insert(find.apgcode.clone(), find);
            return;
        };
        known.count = known.count.saturating_add(find.count);
        known.samples.extend(find.samples);
        known.samples.sort();
        known.samples.truncate(SAMPLES);
    }

    pub(super) fn trim(&mut self) {
        while self.longest.len() > LONGEST {
            self.longest.pop_last();
        }
        while self.unsettled.len() > MOST_UNSETTLED {
            self.unsettled.pop_last();
        }
        if !self.patterns.is_empty() {
            let named = self.named();
            self.patterns.retain(|id, _| named.contains(id));
        }
    }

    pub(super) fn named(&self) -> BTreeSet<SoupId> {
        let samples = self.census.values().flat_map(|find| &find.samples);
        let longest = self.longest().map(|(soup, _)| soup);
        samples.chain(longest).chain(self.unsettled.keys()).cloned().collect()
    }

    /// A soup that lives less long cannot be among the longest-lived.
    pub(super) fn least_listed_lifespan(&self) -> u64 {
        self.longest().nth(LONGEST - 1).map_or(0, |(_, lifespan)| lifespan)
    }

    /// Roughly the bytes that it takes, with those of writing it out.
    pub(super) fn size(&self) -> usize {
        let texts = self.census.keys().chain(self.patterns.values());
        texts.map(|text| 600 + 3 * text.len()).sum::<usize>() + 200 * self.unsettled.len()
    }
}

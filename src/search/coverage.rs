//! Which soups a haul has counted, and which it was meant to.

use std::collections::BTreeMap;
use std::ops::Range;

use rangemap::RangeSet;

/// Soups of one root with consecutive numbers.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SoupRange {
    /// What their ids begin with.
    pub root: String,
    /// What follows it.
    pub numbers: Range<u64>,
}

impl std::fmt::Display for SoupRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { root, numbers } = self;
        write!(f, "{root}{} to {root}{}", numbers.start, numbers.end.saturating_sub(1))
    }
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Coverage(BTreeMap<String, Numbers>);

#[derive(Clone, PartialEq, Eq, Debug, Default)]
struct Numbers {
    counted: RangeSet<u64>,
    /// From the first to the last that was counted or asked for.
    planned: Range<u64>,
}

impl Coverage {
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn plan(&mut self, root: &str, numbers: Range<u64>) {
        let planned = &mut self.0.entry(root.to_owned()).or_default().planned;
        if planned.is_empty() {
            *planned = numbers;
        } else if !numbers.is_empty() {
            *planned = planned.start.min(numbers.start)..planned.end.max(numbers.end);
        }
    }

    pub fn count(&mut self, root: &str, numbers: Range<u64>) {
        self.plan(root, numbers.clone());
        if !numbers.is_empty() {
            self.0.entry(root.to_owned()).or_default().counted.insert(numbers);
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (root, Numbers { counted, planned }) in &other.0 {
            self.plan(root, planned.clone());
            counted.iter().for_each(|numbers| self.count(root, numbers.clone()));
        }
    }

    pub fn counted(&self) -> impl Iterator<Item = SoupRange> {
        self.0.iter().flat_map(|(root, numbers)| with_root(root, numbers.counted.iter().cloned()))
    }

    pub fn missing(&self) -> impl Iterator<Item = SoupRange> {
        (self.0.iter()).flat_map(|(root, it)| with_root(root, self.gaps(root, it.planned.clone())))
    }

    pub fn soups(&self) -> u64 {
        self.counted().fold(0, |sum, it| sum.saturating_add(it.numbers.end - it.numbers.start))
    }

    /// The parts of a range that are not counted.
    pub fn gaps(&self, root: &str, numbers: Range<u64>) -> Vec<Range<u64>> {
        let none = RangeSet::new();
        self.0.get(root).map_or(&none, |it| &it.counted).gaps(&numbers).collect()
    }

    /// The root and the number of a counted soup.
    pub fn locate(&self, id: &str) -> Option<(&str, u64)> {
        self.0.iter().find_map(|(root, numbers)| {
            let number: u64 = id.strip_prefix(root.as_str())?.parse().ok()?;
            let is_counted = numbers.counted.contains(&number);
            (is_counted && id == format!("{root}{number}")).then_some((root.as_str(), number))
        })
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.counted().all(|range| self.gaps(&range.root, range.numbers).is_empty())
    }

    /// Some soups that both have counted.
    pub fn overlap(&self, other: &Self) -> Option<SoupRange> {
        let either_way = |a: &SoupRange, b: &SoupRange| common(a, b).or_else(|| common(b, a));
        self.counted().find_map(|a| other.counted().find_map(|b| either_way(&a, &b)))
    }
}

fn with_root(
    root: &str,
    ranges: impl IntoIterator<Item = Range<u64>>,
) -> impl Iterator<Item = SoupRange> {
    ranges.into_iter().map(move |numbers| SoupRange { root: root.to_owned(), numbers })
}

/// Soups of `a` that are in `b`, whose root may be `a`'s and some digits: `k1` and 23 is `k` and 123.
fn common(a: &SoupRange, b: &SoupRange) -> Option<SoupRange> {
    let wide = |range: &Range<u64>| u128::from(range.start)..u128::from(range.end);
    let both = |a: Range<u128>, b: Range<u128>| a.start.max(b.start)..a.end.min(b.end);
    let shared = match b.root.strip_prefix(&a.root)? {
        "" => both(wide(&a.numbers), wide(&b.numbers)),
        digits if digits.starts_with(['0', '+']) => return None,
        digits => {
            let lead = u128::from(digits.parse::<u64>().ok()?);
            let by_length = (1..20).map(|length| {
                let (least, bound) = (10u128.pow(length - 1), 10u128.pow(length));
                let own = both(wide(&b.numbers), if length == 1 { 0 } else { least }..bound);
                both(wide(&a.numbers), lead * bound + own.start..lead * bound + own.end)
            });
            by_length.into_iter().find(|range| !range.is_empty())?
        }
    };
    let numbers = shared.start as u64..shared.end as u64;
    (!shared.is_empty()).then(|| SoupRange { root: a.root.clone(), numbers })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coverage(root: &str, ranges: &[(u64, u64)]) -> Coverage {
        let mut coverage = Coverage::default();
        ranges.iter().for_each(|&(start, end)| coverage.count(root, start..end));
        coverage
    }

    #[test]
    fn ranges_join_in_any_order_and_leave_the_gaps() {
        let mut all = coverage("k", &[(30, 40), (0, 10), (15, 20), (10, 15)]);
        assert_eq!(all, coverage("k", &[(0, 20), (30, 40)]));
        all.plan("k", 0..50);
        let missing = Vec::from_iter(all.missing().map(|range| range.to_string()));
        assert_eq!(missing, ["k20 to k29", "k40 to k49"]);
    }

    #[test]
    fn roots_that_differ_by_digits_can_share_soups() {
        let overlap = |root, range| coverage(root, &[range]).overlap(&coverage("k", &[(20, 125)]));
        assert_eq!(overlap("k1", (0, 30)).unwrap().to_string(), "k110 to k124");
        assert_eq!(overlap("k1", (0, 10)), None);
        assert_eq!(overlap("k0", (0, 1000)), None);
        assert_eq!(overlap("k", (125, 130)), None);
    }
}

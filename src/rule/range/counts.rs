//! A set of neighbour counts, which can run into the millions.

use num_integer::Integer;

/// Runs of counts, each from its first to its last: rising, and with gaps between them.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Counts(Vec<(i64, i64)>);

impl Counts {
    pub fn new(mut runs: Vec<(i64, i64)>) -> Self {
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(runs)
    }

    pub fn runs(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn contains(&self, count: i64) -> bool {
        let at = self.0.partition_point(|&(_, last)| last < count);
        self.0.get(at).is_some_and(|&(first, _)| first <= count)
    }

    /// The counts from `least` to `most` that are not in the set.
    pub(super) fn complement(&self, (least, most): (i64, i64)) -> Self {
        let firsts = [least].into_iter().chain(self.0.iter().map(|run| (run.1 + 1).max(least)));
        let lasts = self.0.iter().map(|run| (run.0 - 1).min(most)).chain([most]);
        Self(firsts.zip(lasts).filter(|(first, last)| first <= last).collect())
    }

    /// Each n from `least` to `most` for which `offset + factor * n` is in the set.
    pub(super) fn solutions(&self, offset: i64, factor: i64, (least, most): (i64, i64)) -> Self {
        let solved = self.0.iter().filter_map(|&(first, last)| {
            let (first, last) = (first - offset, last - offset);
            let (low, high) = match factor.signum() {
                0 => (first <= 0 && 0 <= last).then_some((least, most))?,
                1 => (Integer::div_ceil(&first, &factor), Integer::div_floor(&last, &factor)),
                _ => (Integer::div_ceil(&last, &factor), Integer::div_floor(&first, &factor)),
            };
            Some((low.max(least), high.min(most))).filter(|(low, high)| low <= high)
        });
        Self::new(solved.collect())
    }

    pub(super) fn raised(&self, by: i64) -> Self {
        Self(self.0.iter().map(|&(first, last)| (first + by, last + by)).collect())
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (at, &(first, last)) in self.runs().iter().enumerate() {
            write!(f, "{}{first}", if at == 0 { "" } else { "," })?;
            if first < last {
                write!(f, "-{last}")?;
            }
        }
        Ok(())
    }
}

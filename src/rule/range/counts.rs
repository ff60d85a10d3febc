//! A set of neighbour counts, which can run into the millions.

/// Runs of counts, each from its first to its last: rising, and with gaps between them.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Counts(Vec<(i64, i64)>);

impl Counts {
    pub(super) fn new(mut runs: Vec<(i64, i64)>) -> Self {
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

    /// The counts from 0 to `most` that are not in the set.
    pub(super) fn complement(&self, most: i64) -> Self {
        let firsts = [0].into_iter().chain(self.0.iter().map(|run| run.1 + 1));
        let lasts = self.0.iter().map(|run| (run.0 - 1).min(most)).chain([most]);
        Self(firsts.zip(lasts).filter(|(first, last)| first <= last).collect())
    }

    /// `most` less each count that is no greater.
    pub(super) fn subtracted_from(&self, most: i64) -> Self {
        let within = self.0.iter().filter(|run| run.0 <= most);
        Self::new(within.map(|&(first, last)| ((most - last).max(0), most - first)).collect())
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

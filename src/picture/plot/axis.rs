//! An axis over whole numbers of any size. Only a share of its length is ever a float.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::base::text::{abridged, grouped};

/// Beyond this, labels count from the start of the axis.
const LONGEST_LABEL: usize = 11;

pub struct Axis {
    quantity: &'static str,
    low: BigUint,
    high: BigUint,
    is_logarithmic: bool,
}

/// The title of an axis, and its labels with their places.
pub struct Ruler {
    pub title: String,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// The axis from the least of the values to the greatest.
    pub fn spanning<'a>(
        quantity: &'static str,
        values: impl Iterator<Item = &'a BigUint> + Clone,
        wants_logarithm: bool,
    ) -> Self {
        let high = values.clone().max().cloned().unwrap_or_default();
        // Over less than a doubling a logarithm shows nothing more, and would lose digits.
        let low = values.clone().filter(|value| !value.is_zero()).min();
        if let Some(low) = low.filter(|&low| wants_logarithm && low * 2u8 <= high) {
            return Self { quantity, low: low.clone(), high, is_logarithmic: true };
        }
        let low = values.min().cloned().unwrap_or_default();
        Self { quantity, high: high.max(&low + 1u8), low, is_logarithmic: false }
    }

    /// Widened to round numbers, and to zero unless that would flatten the line.
    pub fn with_room(mut self) -> Self {
        if self.is_logarithmic {
            let (first, last) = (digits(&self.low) - 1, digits(&(&self.high - 1u8)));
            let stride = stride(last - first, 10);
            self.low = power_of_ten(first / stride * stride);
            self.high = match stride {
                1 => round_up(&self.high),
                _ => power_of_ten(last.next_multiple_of(stride)),
            };
            return self;
        }
        if &self.low * 2u8 <= self.high || &self.low + 1u8 == self.high {
            self.low = BigUint::ZERO;
        }
        let step = round_up(&(&self.high - &self.low).div_ceil(&10u8.into()));
        self.low = self.low.prev_multiple_of(&step);
        self.high = self.high.next_multiple_of(&step);
        self
    }

    /// How far along a value lies, from 0 to 1. Zero has no place on a logarithmic axis.
    pub fn place(&self, value: &BigUint) -> Option<f64> {
        const BITS: i32 = 40;
        if *value < self.low || *value > self.high {
            return None;
        }
        if self.is_logarithmic {
            return Some((log2(value) - log2(&self.low)) / (log2(&self.high) - log2(&self.low)));
        }
        let parts = ((value - &self.low) << BITS) / (&self.high - &self.low);
        Some(parts.to_f64()? / 2f64.powi(BITS))
    }

    /// Labels at round numbers, which cut the axis into no more than about `most` parts.
    pub fn ruler(&self, most: usize) -> Ruler {
        let most = most.max(2);
        let mut title = self.quantity.to_owned();
        let labelled = |value: &BigUint, label| Some((self.place(value)?, label));
        let step = round_up(&(&self.high - &self.low).div_ceil(&most.into()));
        let mut values = multiples(&step, &self.low, &self.high);
        if self.is_logarithmic {
            title += " (log scale)";
            values = (most..most + 8)
                .map(|most| self.decades(most))
                .find(|it| it.len() > 1)
                .unwrap_or(values);
        } else if values.iter().any(|value| exact(value).len() > LONGEST_LABEL) {
            let start = Some(exact(&self.low)).filter(|start| start.len() <= 2 * LONGEST_LABEL);
            title += ", from ";
            title += &start.unwrap_or_else(|| format!("about {}", abridged(&self.low)));
            let offsets = multiples(&step, &BigUint::ZERO, &(&self.high - &self.low));
            let tick = |offset| labelled(&(&self.low + offset), format!("+{}", exact(offset)));
            return Ruler { title, ticks: offsets.iter().filter_map(tick).collect() };
        }
        let ticks = values.iter().filter_map(|value| labelled(value, exact(value))).collect();
        Ruler { title, ticks }
    }

    /// Powers of ten: only some if they are many, and with 2 and 5 between them if they are few.
    fn decades(&self, most: usize) -> Vec<BigUint> {
        let (first, last) = (digits(&self.low) - 1, digits(&self.high) - 1);
        let stride = stride(last - first, most);
        let factors: &[u8] = if 3 * (last - first).max(1) <= most { &[1, 2, 5] } else { &[1] };
        let powers = (first..=last).filter(|power| power % stride == 0).map(power_of_ten);
        let values = powers.flat_map(|power| factors.iter().map(move |&factor| &power * factor));
        values.filter(|value| (&self.low..=&self.high).contains(&value)).collect()
    }
}

/// A round number of decades, which cuts this many into no more than `most` parts.
fn stride(decades: usize, most: usize) -> usize {
    round_up(&decades.div_ceil(most).into()).to_usize().unwrap_or(1)
}

fn multiples(step: &BigUint, low: &BigUint, high: &BigUint) -> Vec<BigUint> {
    let all = std::iter::successors(Some(low.next_multiple_of(step)), |value| Some(value + step));
    all.take_while(|value| value <= high).collect()
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that is no less than `value`.
fn round_up(value: &BigUint) -> BigUint {
    let power = power_of_ten(digits(value) - 1);
    let factor = [1u8, 2, 5].into_iter().find(|&factor| &power * factor >= *value);
    power * factor.unwrap_or(10)
}

fn digits(value: &BigUint) -> usize {
    value.to_string().len()
}

fn power_of_ten(exponent: usize) -> BigUint {
    BigUint::from(10u8).pow(exponent as u32)
}

fn log2(value: &BigUint) -> f64 {
    let dropped = value.bits().saturating_sub(u64::BITS.into());
    (value >> dropped).to_f64().map_or(0.0, f64::log2) + dropped as f64
}

/// A number with no digit lost: `20,000`, or `2.5e99`.
fn exact(value: &BigUint) -> String {
    let digits = value.to_string();
    let significant = digits.trim_end_matches('0');
    if digits.len() <= 6 || digits.len() - significant.len() < 5 {
        return grouped(digits);
    }
    let mantissa = format!("{}.{}", &significant[..1], &significant[1..]);
    format!("{}e{}", mantissa.trim_end_matches('.'), digits.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads `123`, `2e400` and `1e100+100`.
    fn count(text: &str) -> BigUint {
        let term = |term: &str| {
            let (digits, exponent) = term.split_once('e').unwrap_or((term, "0"));
            digits.parse::<BigUint>().unwrap() * power_of_ten(exponent.parse().unwrap())
        };
        text.split('+').map(term).sum()
    }

    fn ruler(low: &str, high: &str, is_logarithmic: bool) -> String {
        let values = [low, high].map(count);
        let ruler = Axis::spanning("n", values.iter(), is_logarithmic).ruler(4);
        let ticks = ruler.ticks.iter().map(|(place, label)| format!(" {label}@{place:.2}"));
        format!("{}:{}", ruler.title, ticks.collect::<String>())
    }

    #[test]
    fn labels_are_exact_and_in_place_beyond_the_range_of_a_float() {
        assert_eq!(ruler("0", "1103", false), "n: 0@0.00 500@0.45 1,000@0.91");
        assert_eq!(
            ruler("0", "2e400", false),
            "n: 0@0.00 5e399@0.25 1e400@0.50 1.5e400@0.75 2e400@1.00"
        );
        assert_eq!(ruler("1", "1e1000", true), "n (log scale): 1@0.00 1e500@0.50 1e1000@1.00");
        assert_eq!(ruler("10", "100", true), "n (log scale): 10@0.00 20@0.30 50@0.70 100@1.00");
    }

    #[test]
    fn a_logarithmic_axis_keeps_its_decades_when_few_labels_fit() {
        assert_eq!(
            ruler("10", "2e99", true),
            "n (log scale): 1e20@0.19 1e40@0.40 1e60@0.60 1e80@0.80"
        );
    }

    #[test]
    fn a_short_stretch_far_out_is_counted_from_its_start() {
        for is_logarithmic in [false, true] {
            let ruler = ruler("1e100", "1e100+100", is_logarithmic);
            assert_eq!(ruler, "n, from 1e100: +0@0.00 +50@0.50 +100@1.00");
        }
    }
}

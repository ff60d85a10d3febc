//! Exact whole numbers of any size, as people write them.
//!
//! A number is terms joined by `+` or `-`, and a term is factors joined by `*`. A factor is digits
//! (`100000`, `100,000`, `100_000`), digits with an exponent (`1e30`, `2.5e6`) or a power (`2^100`).
//! Nothing passes through a float.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use life_explorer::{BigInt, BigUint, Rect};
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive, Zero};

/// The deepest tree has a side of 2 to this power.
const MAX_BITS: u64 = 4096;
const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("write a whole number like 100000, 100,000, 1e30, 2.5e6, 10^30, 2^64+1 or 35328*8")]
    Malformed,
    #[error("it is not a whole number")]
    Fraction,
    #[error("it cannot be negative")]
    Negative,
    #[error("it has to be at least 1")]
    Zero,
    #[error("it is too large: the limit is 2^{MAX_BITS}-1, which has 1,234 digits")]
    TooLarge,
    #[error("the limit is {MAX_THREADS} threads")]
    TooManyThreads,
    #[error("it has to be from {0} to {1}")]
    Outside(u32, u32),
    #[error("write {0}, with no commas inside a number")]
    Parts(&'static str),
}

/// More than any number that can be written.
pub fn beyond_all() -> BigUint {
    BigUint::from(1u8) << MAX_BITS
}

/// A number of either sign.
pub fn integer(text: &str) -> Result<BigInt, Refusal> {
    let text = text.trim();
    let (mut negative, mut rest) =
        text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let mut sum = BigInt::ZERO;
    loop {
        // The sign in `1e+30` belongs to the exponent.
        let joins = |&(at, _): &(usize, &str)| !rest[..at].ends_with(['e', 'E']);
        let joint = rest.match_indices(['+', '-']).find(joins);
        let value = BigInt::from(term(rest[..joint.map_or(rest.len(), |(at, _)| at)].trim())?);
        sum += if negative { -value } else { value };
        let Some((at, sign)) = joint else { break };
        (negative, rest) = (sign == "-", &rest[at + 1..]);
    }
    if sum.bits() > MAX_BITS { Err(Refusal::TooLarge) } else { Ok(sum) }
}

/// A number that is 0 or more.
pub fn count(text: &str) -> Result<BigUint, Refusal> {
    integer(text)?.to_biguint().ok_or(Refusal::Negative)
}

/// A number that is 1 or more.
pub fn positive(text: &str) -> Result<BigUint, Refusal> {
    Some(count(text)?).filter(|number| !number.is_zero()).ok_or(Refusal::Zero)
}

/// A parser for a number in a range.
pub fn within(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, Refusal> + Clone {
    move |text| {
        let number = count(text)?.to_u32().filter(|number| range.contains(number));
        number.ok_or(Refusal::Outside(*range.start(), *range.end()))
    }
}

pub fn threads(text: &str) -> Result<NonZeroUsize, Refusal> {
    let threads = positive(text)?.to_usize().filter(|&threads| threads <= MAX_THREADS);
    threads.and_then(NonZeroUsize::new).ok_or(Refusal::TooManyThreads)
}

/// `X,Y`.
pub fn offset(text: &str) -> Result<(BigInt, BigInt), Refusal> {
    let [x, y] = parts(text, "X,Y")?;
    Ok((integer(x)?, integer(y)?))
}

/// `LEFT,TOP,WIDTH,HEIGHT`.
pub fn rectangle(text: &str) -> Result<Rect, Refusal> {
    let [left, top, width, height] = parts(text, "LEFT,TOP,WIDTH,HEIGHT")?;
    Rect::new(integer(left)?, integer(top)?, count(width)?, count(height)?)
        .ok_or(Refusal::Parts("a width and a height of at least 1"))
}

/// The shortest of the usual ways to write a count, which [`count`] reads back.
pub fn spelled(number: &BigUint) -> String {
    let digits = number.to_string();
    let significant = digits.trim_end_matches('0');
    match digits.len() - significant.len() {
        zeros if zeros > 6 => format!("{significant}e{zeros}"),
        _ if number.bits() > 32 && number.count_ones() == 1 => format!("2^{}", number.bits() - 1),
        _ => digits,
    }
}

fn parts<'a, const N: usize>(text: &'a str, form: &'static str) -> Result<[&'a str; N], Refusal> {
    text.split(',').collect::<Vec<_>>().try_into().map_err(|_| Refusal::Parts(form))
}

fn term(text: &str) -> Result<BigUint, Refusal> {
    text.split('*').try_fold(BigUint::from(1u8), |product, text| {
        // As for a power, what is far too large is refused before it is worked out.
        if product.bits() > MAX_BITS + 1 {
            return Err(Refusal::TooLarge);
        }
        Ok(product * factor(text.trim())?)
    })
}

fn factor(text: &str) -> Result<BigUint, Refusal> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(digits(base)?, &digits(exponent)?);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return digits(text);
    };
    let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
    let scale = power(10u8.into(), &exponent)?;
    let Some((whole, decimals)) = mantissa.split_once('.') else {
        return Ok(digits(mantissa)? * scale);
    };
    let unit = power(10u8.into(), &decimals.len().into())?;
    let (part, left_over) = (plain_digits(decimals)? * &scale).div_rem(&unit);
    if left_over.is_zero() { Ok(digits(whole)? * scale + part) } else { Err(Refusal::Fraction) }
}

/// Refuses a power that is far too large before working it out.
fn power(base: BigUint, exponent: &BigUint) -> Result<BigUint, Refusal> {
    if exponent * base.bits().saturating_sub(1).max(1) > MAX_BITS.into() {
        return Err(Refusal::TooLarge);
    }
    Ok(base.pow(exponent))
}

/// Digits, with commas between the thousands or underscores anywhere between them.
fn digits(text: &str) -> Result<BigUint, Refusal> {
    let groups: Vec<_> = text.split(if text.contains(',') { ',' } else { '_' }).collect();
    // `0,125` and `1,5` are fractions in much of the world.
    let in_thousands = groups[0].len() <= 3
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.contains(&"") || (text.contains(',') && !in_thousands) {
        return Err(Refusal::Malformed);
    }
    plain_digits(&groups.concat())
}

fn plain_digits(text: &str) -> Result<BigUint, Refusal> {
    let all_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    all_digits.then(|| text.parse().ok()).flatten().ok_or(Refusal::Malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_exact() {
        let ten_to_30 = "1000000000000000000000000000000";
        let forms = [
            ("0", "0"),
            ("100,000", "100000"),
            ("100_000", "100000"),
            ("2.5e6", "2500000"),
            ("2.50E1", "25"),
            ("1e30", ten_to_30),
            ("1e+30", ten_to_30),
            ("10^30", ten_to_30),
            ("10^30 + 7", "1000000000000000000000000000007"),
            ("2^64+1", "18446744073709551617"),
            ("2^64-1", "18446744073709551615"),
            ("-2^3+1", "-7"),
            ("35328*8", "282624"),
            ("1 + 2 * 3^2 * 1e1 - 1,000*2", "-1819"),
        ];
        for (text, value) in forms {
            assert_eq!(integer(text).map(|number| number.to_string()), Ok(value.into()), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        let malformed = [
            "",
            "-",
            "+5",
            "1.5",
            "1,5",
            "0,125",
            "10,00",
            "1000,000",
            "1,000_000",
            "_1",
            "1__0",
            "1 000",
            "0x10",
            "1e",
            "e5",
            "1e-3",
            "1.e3",
            "2^",
            "2^3^2",
            "2^-1",
            "2*",
            "2**3",
            "2*-3",
            "1k",
            "5+",
            "1e2^3",
            "inf",
            "٣",
        ];
        for text in malformed {
            assert_eq!(integer(text), Err(Refusal::Malformed), "{text}");
        }
        assert_eq!(count("1.25e1"), Err(Refusal::Fraction));
        assert_eq!(count("1-2"), Err(Refusal::Negative));
        assert_eq!(positive("0e9"), Err(Refusal::Zero));
    }

    #[test]
    fn the_limit_is_sharp_and_costs_nothing() {
        assert_eq!(count("2^4096-1").map(|number| number.bits()), Ok(4096));
        for text in ["2^4096", "2^4000*2^96", "1e1234", "9^99999999999999999999", "1e99999999999"] {
            assert_eq!(count(text), Err(Refusal::TooLarge), "{text}");
        }
    }

    #[test]
    fn spelled_numbers_read_back() {
        for text in ["0", "1000000", "25e29", "2^100", "18446744073709551617"] {
            assert_eq!(spelled(&count(text).unwrap()), text);
        }
    }

    #[test]
    fn a_rectangle_has_four_parts_and_some_cells() {
        assert_eq!(rectangle("-1e3, 2^4,3,4").ok(), Rect::new(-1000, 16, 3, 4));
        for text in ["0,0,5", "0,0,1,000,5", "0,0,0,5", "0,0,-5,5"] {
            assert!(rectangle(text).is_err(), "{text}");
        }
    }
}

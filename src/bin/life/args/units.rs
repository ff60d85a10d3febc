//! Sizes and times: an amount and a unit.

use std::time::Duration;

const LEAST_MEMORY: u64 = 1_000_000;

/// Bytes. `K`, `M`, `G` and `T` are powers of 1024, as are `KiB` and so on; `KB` is 1000.
pub fn size(text: &str) -> Result<u64, &'static str> {
    const FORM: &str = "write a size like 512M or 8GiB";
    let Some((amount, unit, "")) = amount_and_unit(text) else {
        return Err(FORM);
    };
    let power = ['k', 'm', 'g', 't'].iter().position(|&prefix| unit.starts_with(prefix));
    let factor = match power.map(|at| (at as i32 + 1, &unit[1..])) {
        Some((power, "" | "i" | "ib")) => 1024f64.powi(power),
        Some((power, "b")) => 1000f64.powi(power),
        None if unit.is_empty() || unit == "b" => 1.0,
        _ => return Err(FORM),
    };
    Ok((amount * factor) as u64)
}

/// A [`size`] that a pattern can live in. This also catches megabytes without their unit.
pub fn memory(text: &str) -> Result<u64, &'static str> {
    let bytes = Some(size(text)?).filter(|&bytes| bytes >= LEAST_MEMORY);
    bytes.ok_or("the least is 1M; write the size with its unit, like 512M or 8GiB")
}

/// A time such as `90s`, `5m` or `1h30m`. An amount alone is seconds.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    const FORM: &str = "write a time like 500ms, 90s, 5m, 1h30m or 2d";
    let (mut seconds, mut rest) = (0.0, text);
    while !rest.is_empty() {
        let (amount, unit, after) = amount_and_unit(rest).ok_or(FORM)?;
        seconds += amount
            * match unit.as_str() {
                "" if rest == text && after.is_empty() => 1.0,
                "ms" => 0.001,
                "s" | "sec" | "second" | "seconds" => 1.0,
                "m" | "min" | "minute" | "minutes" => 60.0,
                "h" | "hour" | "hours" => 3600.0,
                "d" | "day" | "days" => 86400.0,
                _ => return Err(FORM),
            };
        rest = after;
    }
    // Capped at a century, so that adding it to a clock cannot overflow.
    let time = Duration::from_secs_f64(f64::min(seconds, 100.0 * 365.0 * 86400.0));
    if time.is_zero() { Err("the time has to be more than 0") } else { Ok(time) }
}

/// The amount that opens the text, its unit in lower case, and what follows.
fn amount_and_unit(text: &str) -> Option<(f64, String, &str)> {
    let text = text.trim();
    let after_amount = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let amount = text[..text.len() - after_amount.len()].parse().ok()?;
    let after_amount = after_amount.trim_start();
    let rest = after_amount.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    Some((amount, after_amount[..after_amount.len() - rest.len()].to_lowercase(), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_units() {
        let sizes = ["512M", "8GiB", "1.5g", "64 MB", "100"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [512 << 20, 8 << 30, 3 << 29, 64_000_000, 100]);
        for text in ["", "M", "-1M", "5X", "1M2", "1e3", "1,5G", "64"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_take_units() {
        let times = ["500ms", "90s", "5m", "1h30m", "0.25"].map(|text| time(text).unwrap());
        assert_eq!(times.map(|time| time.as_millis()), [500, 90_000, 300_000, 5_400_000, 250]);
        for text in ["", "0", "s", "-1s", "5x", "1h30", "1:30", "nan"] {
            assert!(time(text).is_err(), "{text}");
        }
    }
}

//! Sizes and times: an amount and a unit.

use std::time::Duration;

use parse_size::UnitSystem::{Binary, Decimal};

const LEAST_MEMORY: u64 = 1_000_000;
/// Adding this to a clock cannot overflow.
const CENTURY: Duration = Duration::from_hours(100 * 365 * 24);

/// Bytes. `K`, `M`, `G` and `T` are powers of 1024, as are `KiB` and so on; `KB` is 1000.
pub fn size(text: &str) -> Result<u64, &'static str> {
    // `KiB` is binary in either system.
    let system = if text.trim().ends_with(['b', 'B']) { Decimal } else { Binary };
    let size = parse_size::Config::new().with_unit_system(system).parse_size(text.trim());
    size.map_err(|_| "write a size like 512M or 8GiB")
}

/// A [`size`] that a pattern can live in. This also catches megabytes without their unit.
pub fn memory(text: &str) -> Result<u64, &'static str> {
    let bytes = Some(size(text)?).filter(|&bytes| bytes >= LEAST_MEMORY);
    bytes.ok_or("the least is 1M; write the size with its unit, like 512M or 8GiB")
}

/// A time such as `90s`, `5m` or `1h30m`. An amount alone is seconds.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let unit = if text.contains(char::is_alphabetic) { "" } else { "s" };
    // In lower case, since to humantime `5M` is five months.
    let time = humantime::parse_duration(&(text.to_lowercase() + unit));
    let time = time.map_err(|_| "write a time like 500ms, 90s, 5m, 1h30m or 2d")?;
    if time.is_zero() { Err("the time has to be more than 0") } else { Ok(time.min(CENTURY)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_units() {
        let sizes = ["512M", "8GiB", "1.5g", "64 MB", "100"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [512 << 20, 8 << 30, 3 << 29, 64_000_000, 100]);
        let sizes = ["2K", "2KB", "2kib", "1.5G", "1T", "1TB"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [2048, 2000, 2048, 3 << 29, 1 << 40, 1_000_000_000_000]);
        for text in ["", "M", "-1M", "5X", "1M2", "1e3", "1,5G", "64"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_take_units() {
        let times = ["500ms", "90s", "5m", "1h30m", "0.25"].map(|text| time(text).unwrap());
        assert_eq!(times.map(|time| time.as_millis()), [500, 90_000, 300_000, 5_400_000, 250]);
        let times =
            ["2d", "1.5h", "5M", "90", "9999999d"].map(|text| time(text).unwrap().as_secs());
        assert_eq!(times, [172_800, 5400, 300, 90, CENTURY.as_secs()]);
        for text in ["", "0", "s", "-1s", "5x", "1h30", "1:30", "nan"] {
            assert!(time(text).is_err(), "{text}");
        }
    }
}

//! Text from a file, decoded and made harmless to show, and numbers in words for people.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The bytes of a user's file as UTF-8, from that or from what a byte-order mark says. Stray bytes
/// pass, for [`String::from_utf8_lossy`].
pub fn decoded<R: Read>(bytes: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Text with its control characters spelled out, so that it stays on one line and does nothing.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if is_control(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// Control characters, with those that reverse the direction of text or break its line.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A whole number with commas between its thousands: `49,949`.
pub fn grouped(number: impl Display) -> String {
    let plain = number.to_string();
    let digits = plain.trim_start_matches('-');
    let mut text = plain[..plain.len() - digits.len()].to_owned();
    for (at, digit) in digits.char_indices() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count where room is short: [`grouped`] up to 15 digits, then cut to `1.234e30`.
pub fn abridged(count: impl Display) -> String {
    let digits = count.to_string();
    if let Some(magnitude) = digits.strip_prefix('-') {
        return format!("-{}", abridged(magnitude));
    }
    if digits.len() <= 15 {
        return grouped(digits);
    }
    format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

/// A number of bytes in the largest unit that fits: `1.5 GiB`.
pub fn byte_size(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = bytes.max(1).ilog(1024);
    let amount = format!("{:.1}", bytes as f64 / 1024f64.powi(power as i32));
    format!("{} {}", amount.trim_end_matches(".0"), UNITS[power as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}é\tb"), r"a\u{1b}[2J\n\u{9b}\u{202e}é b");
    }

    #[test]
    fn numbers_are_grouped_and_abridged() {
        assert_eq!([0, 999, 1000, -123_456].map(grouped), ["0", "999", "1,000", "-123,456"]);
        assert_eq!(abridged(1_234_567_u64), "1,234,567");
        assert_eq!(abridged(u64::MAX), "1.844e19");
        assert_eq!(abridged(i64::MIN), "-9.223e18");
        assert_eq!([0, 1536, 64 << 20].map(byte_size), ["0 bytes", "1.5 KiB", "64 MiB"]);
    }
}

//! Rules that are known by name.

use super::Marks;

/// These count when there is no rule file of the name.
pub(super) const WELL_KNOWN: &[(&str, &str)] = &[
    ("2x2", "B36/S125"),
    ("34Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Bloomerang", "234/34678/24"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("BoscosRule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("BriansBrain", "/2/3"),
    ("Caterpillars", "124567/378/4"),
    ("Coagulations", "B378/S235678"),
    ("Conway", "B3/S23"),
    ("ConwayLife", "B3/S23"),
    ("ConwaysGameOfLife", "B3/S23"),
    ("ConwaysLife", "B3/S23"),
    ("Coral", "B3/S45678"),
    ("Day&Night", "B3678/S34678"),
    ("DayAndNight", "B3678/S34678"),
    ("DayNight", "B3678/S34678"),
    ("Diamoeba", "B35678/S5678"),
    ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Fireworks", "2/13/21"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Frogs", "12/34/3"),
    ("GameOfLife", "B3/S23"),
    ("Gnarl", "B1/S1"),
    ("Goats", "B2in3/S123a"),
    ("HighFlock", "B36/S12"),
    ("HighLife", "B36/S23"),
    ("Holstein", "B35678/S4678"),
    ("HoneyLife", "B38/S238"),
    ("IronLife", "B36/S238"),
    ("JustFriends", "B2-a/S12"),
    ("Lava", "12345/45678/8"),
    ("LeapLife", "B2n3/S23-q"),
    ("Life", "B3/S23"),
    ("LifeWithoutDeath", "B3/S012345678"),
    ("LiveFreeOrDie", "B2/S0"),
    ("LoafLife", "B2n3-q/S23"),
    ("LongLife", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("PedestrianLife", "B38/S23"),
    ("PseudoLife", "B357/S238"),
    ("Replicator", "B1357/S1357"),
    ("Seeds", "B2/S"),
    ("Serviettes", "B234/S"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("Stains", "B3678/S235678"),
    ("StarWars", "345/2/4"),
    ("tlife", "B3/S2-i34q"),
    ("Transers", "345/26/5"),
    ("Vote", "B5678/S45678"),
    ("WalledCities", "B45678/S2345"),
];

pub(super) const FILES: [(&str, &str); 2] = [
    ("WireWorld", include_str!("file/WireWorld.rule")),
    ("Langtons-Ant", include_str!("file/Langtons-Ant.rule")),
];

/// Whether two names differ only in case and punctuation.
fn is_same(name: &str, other: &str) -> bool {
    let plain = |name: &str| name.replace(['-', '_', '\''], "").to_ascii_lowercase();
    plain(name) == plain(other)
}

/// The rule string for a well-known name, which may end in `History` or the like.
pub(super) fn well_known(text: &str) -> Option<String> {
    let (name, suffix) = Marks::split(text).map_or((text, ""), |(name, it)| (name, it.suffix()));
    let (_, meaning) = WELL_KNOWN.iter().find(|(known, _)| is_same(known, name))?;
    Some(format!("{meaning}{suffix}"))
}

/// The canonical name and the text of a built-in rule file.
pub(super) fn built_in_file(name: &str) -> Option<(&'static str, &'static str)> {
    FILES.into_iter().find(|(known, _)| is_same(known, name))
}

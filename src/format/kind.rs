//! The list of formats, with their names and extensions.

use std::fmt;
use std::path::Path;

/// A kind of pattern file. It displays as its [`name`](Self::name).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with position and generation in a `#CXRLE` line.
    Rle,
    /// Golly's quadtree format. It holds any pattern, and its size follows the tree's.
    Macrocell,
    /// Rows of `.` and `O`, and other pictures made of text.
    Plaintext,
    /// Blocks of `.` and `*` with positions. Read only.
    Life105,
    /// The coordinates of one cell on each line.
    Life106,
    /// The format of Mirek's Cellebration. Read only.
    MCell,
    /// Catagolue's name for an object, such as `xq4_153`. Read only.
    Apgcode,
    /// A matrix of 0 and 1 as a JSON array of rows.
    JsonBoard,
    /// A matrix of 0 and 1 with separators.
    CsvBoard,
    /// A matrix of 0 and 1 without separators.
    DigitBoard,
    /// The sections, blocks and includes of Xlife. Read only.
    Xlife,
    /// The 5S project's lists of spaceships, one to a line. Read only.
    ShipList,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Rle,
        Self::Macrocell,
        Self::Plaintext,
        Self::Life106,
        Self::Life105,
        Self::MCell,
        Self::Apgcode,
        Self::JsonBoard,
        Self::CsvBoard,
        Self::DigitBoard,
        Self::Xlife,
        Self::ShipList,
    ];

    /// The name, the words for it in a sentence, and the extensions.
    fn labels(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Rle => ("rle", "RLE", &["rle"]),
            Self::Macrocell => ("macrocell", "macrocell", &["mc"]),
            Self::Plaintext => ("plaintext", "plaintext", &["cells"]),
            Self::Life105 => ("life105", "Life 1.05", &["lif", "life"]),
            Self::Life106 => ("life106", "Life 1.06", &["lif", "life"]),
            Self::MCell => ("mcell", "MCell", &["mcl"]),
            Self::Apgcode => ("apgcode", "an apgcode", &["apg"]),
            Self::JsonBoard => ("json", "a JSON board", &["json"]),
            Self::CsvBoard => ("csv", "a CSV board", &["csv"]),
            Self::DigitBoard => ("digits", "a board of digits", &["digits"]),
            Self::Xlife => ("xlife", "Xlife", &["life", "l"]),
            Self::ShipList => ("sss", "a list of ships", &["sss"]),
        }
    }

    /// One word in lower case, such as `rle`, `macrocell` or `json`.
    pub fn name(self) -> &'static str {
        self.labels().0
    }

    pub(super) fn title(self) -> &'static str {
        self.labels().1
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        self.labels().2[0]
    }

    /// Whether [`Universe::write`](crate::universe::Universe::write) accepts it.
    pub fn is_writable(self) -> bool {
        !matches!(self, Self::Life105 | Self::MCell | Self::Apgcode | Self::Xlife | Self::ShipList)
    }

    /// Whether a written file holds any state, with the position and the generation.
    pub fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    pub(super) fn is_board(self) -> bool {
        matches!(self, Self::JsonBoard | Self::CsvBoard | Self::DigitBoard)
    }

    /// The format with this name or extension, in either case. `lif` is Life 1.06.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let named = Self::ALL.iter().copied().find(|format| format.name() == name);
        named.or_else(|| Self::from_extension(&name))
    }

    /// The format that a file's extension stands for, looking through `.gz`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
        Self::from_extension(extension)
    }

    fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.labels().2.contains(&extension))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

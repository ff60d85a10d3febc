//! The words that go with a pattern.

/// What a file says about its pattern. The text is as the file had it, control characters too.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or made it.
    pub author: Option<String>,
    /// Other comments, a line each.
    pub comments: Vec<String>,
}

//! From a rule string to a rule: by its notation, from a rule file, or from the built-in rules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::Fault;
use super::file::{self, RuleFile};
use super::{Definition, Rule, foreign, names, parse, suffix};
use crate::base::RuleError;

/// Where rule files are looked for, and whether marks are kept.
///
/// A name is looked for in the pattern's own file or zip, in `folders`, beside the pattern, in the
/// folders of the system, and last among the built-in rules.
///
/// ```
/// let mut finder = life_explorer::RuleFinder::default();
/// finder.marks = true;
/// assert_eq!(finder.resolve("B3/S23")?.to_string(), "LifeHistory");
/// # Ok::<(), life_explorer::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct RuleFinder {
    /// Keep the marks of History and Super rules, and run a two-state rule as its History rule.
    pub marks: bool,
    /// Where to look for `NAME.rule` first.
    pub folders: Vec<PathBuf>,
    /// Also look in the folders that `LIFE_RULES` lists, and in those of an installed Golly. This is
    /// the default.
    pub search_system: bool,
}

impl Default for RuleFinder {
    fn default() -> Self {
        Self { search_system: true, ..Self::built_in() }
    }
}

/// A name that stands for a rule.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct KnownRule {
    /// What to write for it.
    pub name: String,
    /// The rule string that it is short for.
    pub meaning: Option<&'static str>,
    /// The file that defines it, unless it is built in.
    pub file: Option<PathBuf>,
}

/// What the pattern that names a rule brings with it.
#[derive(Clone, Copy, Default, Debug)]
pub struct Origin<'a> {
    /// Rule files in the pattern's own file or zip. Each is known by the name on its `@RULE` line.
    pub embedded: &'a [String],
    /// The pattern's folder.
    pub folder: Option<&'a Path>,
}

impl RuleFinder {
    /// Reads no files.
    pub(crate) fn built_in() -> Self {
        Self { marks: false, folders: Vec::new(), search_system: false }
    }

    /// The rule that a user means by a rule string, or by the path of a file that ends in `.rule`.
    /// A grid may follow either.
    pub fn resolve(&self, text: &str) -> Result<Rule, RuleError> {
        self.resolve_from(text, &Origin::default())
    }

    /// The rules that are known by name, and then the rule files in reach, of which only the first of
    /// each name counts. The files are not read.
    pub fn known(&self) -> Vec<KnownRule> {
        let named = names::WELL_KNOWN.iter().map(|&(name, meaning)| (name, Some(meaning)));
        let built_in = named.chain(names::FILES.map(|(name, _)| (name, None)));
        let mut known = Vec::from_iter(built_in.map(|(name, meaning)| KnownRule {
            name: name.to_owned(),
            meaning,
            file: None,
        }));
        known.sort_by_key(|it| it.name.to_lowercase());
        let mut files = BTreeMap::new();
        let folders = self.search_path(&Origin::default()).folders;
        for file in folders
            .iter()
            .filter_map(|folder| folder.read_dir().ok())
            .flatten()
            .flatten()
            .map(|it| it.path())
        {
            if let Some(name) = file
                .file_name()
                .and_then(|it| it.to_str()?.strip_suffix(".rule"))
                .filter(|_| file.is_file())
            {
                files.entry((name.to_lowercase(), name.to_owned())).or_insert(file);
            }
        }
        known.extend(files.into_iter().map(|((_, name), file)| KnownRule {
            name,
            meaning: None,
            file: Some(file),
        }));
        known
    }

    /// Like [`Self::resolve`], for a rule that is to replace a pattern's own.
    pub(crate) fn resolve_from(&self, text: &str, origin: &Origin) -> Result<Rule, RuleError> {
        let is_file = |path: &str| path.to_ascii_lowercase().ends_with(".rule");
        let (path, grid) =
            text.rsplit_once(':').filter(|(path, _)| is_file(path)).unwrap_or((text, ""));
        let rule = if is_file(path) {
            on_grid(self.open(Path::new(path)), grid, text)?
        } else {
            self.find(text, origin)?
        };
        if self.marks { rule.with_marks() } else { Ok(rule.without_marks().unwrap_or(rule)) }
    }

    /// The rule that a pattern's file names, as it is written, whatever `marks` says. The name is
    /// never taken for a path.
    pub(crate) fn find(&self, text: &str, origin: &Origin) -> Result<Rule, RuleError> {
        let (name, grid) = text.split_once(':').unwrap_or((text, ""));
        on_grid(self.define(name.trim(), origin), grid, text.trim())
    }

    fn define(&self, name: &str, origin: &Origin) -> Result<Definition, Fault> {
        let packed: String = name.split_whitespace().collect();
        let fault = match parse::notation(&packed) {
            Ok(mut definition) => {
                if definition.family.states() > 2 {
                    // Only the user's own files recolour these, and one that cannot be read is let be.
                    let own = Self { search_system: false, ..self.clone() }.search_path(origin);
                    let file = own.files(&definition.name).next();
                    if let Some(Ok(file)) = file {
                        file.recolour(&mut definition.appearance);
                    }
                }
                return Ok(definition);
            }
            Err(fault) if name.is_empty() || name.contains(char::is_control) => return Err(fault),
            Err(fault) => fault,
        };
        let search_path = self.search_path(origin);
        let well_known = names::well_known(&packed).map(|meaning| parse::notation(&meaning));
        // Files with neither table nor tree only lend their colours and names.
        let mut lenders = Vec::new();
        for file in search_path.files(name) {
            let file = file?;
            if file.has_transitions() {
                let of_file = search_path.complete(file, name, &lenders)?;
                // Golly ships a Life.rule, which is no reason to stop calling the rule B3/S23.
                return match well_known {
                    Some(Ok(known)) if known.family == of_file.family => Ok(known),
                    _ => Ok(of_file),
                };
            }
            lenders.push(file);
        }
        if let Some((name, text)) = names::built_in_file(&packed) {
            let mut file = RuleFile::new(text, "the built-in rule");
            file.comes_with_golly = true;
            return file.define(name, &lenders, &[]);
        }
        match (well_known, fault) {
            (Some(known), _) => known,
            (None, _) if !lenders.is_empty() => lenders.swap_remove(0).define(name, &[], &[]),
            (None, _) if let Some(family) = foreign::family_of(&packed) => {
                Err(Fault::Foreign(family))
            }
            (None, Fault::Unknown) => Err(Fault::missing(&file_name(name), &search_path.folders)),
            (None, fault) => Err(fault),
        }
    }

    fn open(&self, path: &Path) -> Result<Definition, Fault> {
        let file = RuleFile::read(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // The name has to survive in a file's header, and must not pass for another rule there.
        let is_awkward = |c: char| c.is_whitespace() || c.is_control() || ":,!".contains(c);
        let mut name = stem.replace(is_awkward, "_");
        if parse::notation(&name).is_ok() {
            name.push_str("-file");
        }
        self.search_path(&Origin { embedded: &[], folder: path.parent() }).complete(
            file,
            &name,
            &[],
        )
    }

    fn search_path<'a>(&self, origin: &Origin<'a>) -> SearchPath<'a> {
        let mut folders = self.folders.clone();
        let is_current = |folder: &Path| folder.as_os_str().is_empty();
        folders.extend(origin.folder.map(|it| if is_current(it) { ".".into() } else { it.into() }));
        if self.search_system {
            let listed = std::env::var_os("LIFE_RULES").unwrap_or_default();
            folders.extend(std::env::split_paths(&listed).filter(|folder| !is_current(folder)));
            let of_golly = golly_users_folders().chain(gollys_own_folders());
            folders.extend(of_golly.filter(|folder| folder.is_dir()));
        }
        SearchPath { embedded: origin.embedded, folders }
    }
}

/// `text` is the whole rule as it was written, for messages.
fn on_grid(
    definition: Result<Definition, Fault>,
    grid: &str,
    text: &str,
) -> Result<Rule, RuleError> {
    let grid: String = grid.split_whitespace().collect();
    let rule = definition.and_then(|definition| Ok(Rule::new(definition, suffix::parse(&grid)?)));
    let rule = rule.map_err(|fault| RuleError::new(text, fault))?;
    rule.check_grid().map(|()| rule)
}

/// Where Golly keeps the rules that it ships, on each platform.
fn gollys_own_folders() -> impl Iterator<Item = PathBuf> {
    let fixed =
        ["/usr/local/share/golly/Rules", "/usr/share/golly/Rules", "/Applications/Golly/Rules"];
    fixed.map(PathBuf::from).into_iter().chain(within(("ProgramFiles", "Golly/Rules")))
}

/// Where Golly keeps the rules that its user has added.
fn golly_users_folders() -> impl Iterator<Item = PathBuf> {
    let mac = "Library/Application Support/Golly/Rules";
    let places = [("HOME", ".golly/Rules"), ("HOME", mac), ("APPDATA", "Golly/Rules")];
    places.into_iter().filter_map(within)
}

/// A path within the folder that an environment variable names.
fn within((variable, path): (&str, &str)) -> Option<PathBuf> {
    Some(Path::new(&std::env::var_os(variable)?).join(path))
}

/// It has no separator and no drive, so it cannot lead out of a folder.
fn file_name(rule: &str) -> String {
    rule.replace(['/', '\\', ':'], "_") + ".rule"
}

/// Where rule files are looked for, in order.
struct SearchPath<'a> {
    embedded: &'a [String],
    folders: Vec<PathBuf>,
}

impl SearchPath<'_> {
    fn files(&self, name: &str) -> impl Iterator<Item = Result<RuleFile, Fault>> {
        let embedded = self.embedded.iter().filter(move |text| file::name_in(text) == Some(name));
        let in_folder = move |folder: &PathBuf| {
            let path = Some(folder.join(file_name(name))).filter(|path| path.is_file())?;
            Some(RuleFile::read(&path).map(|mut file| {
                file.comes_with_golly = gollys_own_folders().any(|own| own == *folder);
                file
            }))
        };
        (embedded.map(|text| Ok(RuleFile::new(text, "the embedded rule"))))
            .chain(self.folders.iter().filter_map(in_folder))
    }

    /// `Foo-1` takes the sections that it lacks from `Foo-shared`.
    fn complete(
        &self,
        file: RuleFile,
        name: &str,
        lenders: &[RuleFile],
    ) -> Result<Definition, Fault> {
        let shared = name.rsplit_once('-').map(|(prefix, _)| format!("{prefix}-shared"));
        let shared = shared.and_then(|name| self.files(&name).next()).transpose()?;
        file.define(name, lenders, shared.as_slice())
    }
}

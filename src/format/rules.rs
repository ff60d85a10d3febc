//! From the rule that a file names to the rule that its pattern runs under, with or without marks.

use ahash::AHashMap;

use super::note::Remark;
use super::{ReadOptions, RuleChoice, limits};
use crate::base::{Error, RuleError};
use crate::rule::{Grid, Origin, Rule, RuleFinder};
use crate::tree::{Tree, planes_for};

/// The state of History and Super rules that kills its neighbours, so that no base rule can do.
pub const WALL: u8 = 6;

/// The rule that a pattern has been brought to.
pub struct InForce {
    pub rule: Rule,
    /// Whether it has marks that the caller has not asked for, and that the cells do not need.
    pub has_optional_marks: bool,
    pub remark: Option<Remark>,
}

/// Finds rules for all the patterns of one file, and each only once.
pub struct Rules {
    pub options: ReadOptions,
    /// The rule files that have come with the patterns so far, the latest first.
    files: Vec<String>,
    found: AHashMap<String, Rule>,
    replacement: Option<Rule>,
}

impl Rules {
    pub fn new(options: &ReadOptions) -> Self {
        let options = options.clone();
        Self { options, files: Vec::new(), found: AHashMap::new(), replacement: None }
    }

    pub fn add_file(&mut self, text: String) {
        if self.files.first() != Some(&text) {
            self.files.insert(0, text);
            self.files.truncate(limits::RULE_FILE_COUNT);
            let mut bytes = 0;
            self.files.retain(|file| {
                bytes += file.len();
                bytes <= 2 * limits::RULE_FILES
            });
            self.found.clear();
            self.replacement = None;
        }
    }

    fn search(&self) -> (RuleFinder, Origin<'_>) {
        let ReadOptions { marks, rule_dirs, folder, .. } = &self.options;
        let finder = RuleFinder { marks: *marks, folders: rule_dirs.clone(), ..Default::default() };
        (finder, Origin { embedded: &self.files, folder: folder.as_deref() })
    }

    /// The rule as a file names it, marks and all.
    pub fn find(&mut self, name: &str) -> Result<Rule, RuleError> {
        const REMEMBERED: usize = 16;
        if let Some(rule) = self.found.get(name) {
            return Ok(rule.clone());
        }
        let (finder, origin) = self.search();
        let rule = finder.find(name, &origin)?;
        if self.found.len() == REMEMBERED {
            self.found.clear();
        }
        self.found.insert(name.to_owned(), rule.clone());
        Ok(rule)
    }

    /// Whether the caller has a rule that replaces the file's.
    pub fn is_replaced(&self) -> bool {
        self.options.rule.is_some()
    }

    /// The name of the caller's rule, if it is given by name.
    pub fn replacement_name(&self) -> Option<&str> {
        match &self.options.rule {
            Some(RuleChoice::Name(name)) => Some(name),
            _ => None,
        }
    }

    /// The caller's rule as it is named, marks and all.
    pub fn replacement(&mut self) -> Result<Option<Rule>, RuleError> {
        if let Some(RuleChoice::Rule(rule)) = &self.options.rule {
            return Ok(Some(rule.clone()));
        }
        if let (None, Some(name)) = (&self.replacement, self.replacement_name()) {
            let (finder, origin) = self.search();
            let rule = finder.resolve_from(name, &origin)?;
            let as_named = rule.is_two_state_3x3().then(|| finder.find(name, &origin).ok());
            self.replacement = Some(as_named.flatten().filter(Rule::has_marks).unwrap_or(rule));
        }
        Ok(self.replacement.clone())
    }

    /// Whether a rule file that is still to come could give this name its meaning.
    pub fn may_be_embedded(&self, name: &str) -> bool {
        let is_file = |rule: &Rule| rule.file_text().is_some();
        !name.contains('/')
            && match self.found.get(name) {
                Some(rule) => is_file(rule),
                None => name.parse().as_ref().map_or(true, is_file),
            }
    }

    /// The rule to run, given the file's `own` and the edges of its `board`. The cells, read as
    /// having so many `states`, are brought to its states.
    pub fn put_in_force(
        &mut self,
        own: &Rule,
        board: Option<Grid>,
        tree: &mut Tree,
        mut states: usize,
    ) -> Result<InForce, Error> {
        let mut rule = self.replacement()?.unwrap_or_else(|| own.clone());
        let names_grid =
            rule.grid().is_some() || self.replacement_name().is_some_and(|it| it.contains(':'));
        if board.is_some() && !names_grid && !self.options.is_part {
            rule = rule.with_grid(board);
        }
        let base = rule.without_marks().filter(|_| !self.options.marks);
        rule = base.as_ref().unwrap_or(&rule).with_marks_of(own).unwrap_or(rule);

        let has_marks =
            rule.without_marks().is_some() || (own.without_marks().is_some() && rule.states() == 2);
        let (mut has_optional_marks, mut remark) = (false, None);
        if self.options.marks {
            rule = rule.with_marks()?;
        } else if has_marks {
            let counts = tree.state_counts();
            if counts.iter().any(|&(state, _)| state == WALL) {
                rule = rule.with_marks()?;
                remark = Some(Remark::MarksKept { why: "state 6 kills its neighbours" });
            } else if rule.with_marks().is_ok_and(|marked| marked.has_marks()) {
                has_optional_marks = true;
            } else {
                (*tree, states) = (tree.map_states(2, |state| state % 2)?, 2);
                rule = rule.without_marks().unwrap_or(rule);
                let has_any = counts.iter().any(|&(state, _)| state > 1);
                remark = has_any.then(|| Remark::MarksDropped { rule: rule.to_string() });
            }
        } else if own.has_marks() && !self.is_replaced() {
            remark = Some(Remark::MarksKept { why: "its states act on their neighbours" });
        }
        if states > rule.states()
            && let Some(&(highest, _)) = tree.state_counts().last()
        {
            check_state(highest.into(), rule.states()).map_err(super::error::refusal)?;
        }
        if tree.store.planes() != planes_for(rule.states()) {
            *tree = tree.map_states(rule.states(), |state| state)?;
        }
        Ok(InForce { rule, has_optional_marks, remark })
    }
}

/// The state, or why a rule of this many `states` refuses it.
#[inline]
pub fn check_state(state: u32, states: usize) -> Result<u8, String> {
    if (state as usize) < states {
        return Ok(state as u8);
    }
    let rule = if states == 2 {
        "a two-state rule".to_owned()
    } else {
        format!("a rule of {states} states")
    };
    Err(format!("a cell has state {state}, which {rule} does not have"))
}

//! From the rule that a file names to the rule that its pattern runs under, with or without marks.

use ahash::AHashMap;

use super::note::Remark;
use super::{ReadOptions, limits};
use crate::rule::{Origin, RuleFinder};
use crate::tree::{Tree, planes_for};
use crate::{Error, Rule, RuleError};

/// The state of History and Super rules that kills its neighbours, so that no base rule can do.
const WALL: u8 = 6;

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
        self.options.rule.is_some() || self.options.rule_name.is_some()
    }

    pub fn replacement(&mut self) -> Result<Option<Rule>, RuleError> {
        if let (None, Some(name)) = (&self.replacement, &self.options.rule_name) {
            let (finder, origin) = self.search();
            self.replacement = Some(finder.resolve_from(name, &origin)?);
        }
        Ok(self.replacement.clone().or_else(|| self.options.rule.clone()))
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

    /// The rule to run, given the file's `own`. The cells, read as having so many `states`, are
    /// brought to its states.
    pub fn put_in_force(
        &mut self,
        own: &Rule,
        tree: &mut Tree,
        mut states: usize,
    ) -> Result<(Rule, Option<Remark>), Error> {
        let mut rule = self.replacement()?.unwrap_or_else(|| own.clone());
        let could_drop_marks =
            own.without_marks().is_some() && (!self.is_replaced() || rule.states() == 2);
        let mut remark = None;
        if self.options.marks {
            rule = rule.with_marks()?;
        } else if could_drop_marks {
            let counts = tree.state_counts();
            if counts.iter().any(|&(state, _)| state == WALL) {
                rule = rule.with_marks()?;
                remark = Some(Remark::MarksKept { why: "state 6 kills its neighbours" });
            } else {
                (*tree, states) = (tree.map_states(2, |state| state % 2)?, 2);
                let marks: Vec<_> = counts.into_iter().filter(|&(state, _)| state > 1).collect();
                remark = (!marks.is_empty())
                    .then(|| Remark::MarksDropped { rule: own.to_string(), marks });
                rule = rule.without_marks().unwrap_or(rule);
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
        Ok((rule, remark))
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

//! Runs rule files on a database of facts, of either a process or an estate.

use std::borrow::Cow;

use super::rules::RuleSet;
use crate::datalog::interpreter::{Derivations, Interpreter, Runaway};
use crate::datalog::{Database, OnDemandRelations, compiled};
use crate::limits::{self, Excess};
use crate::sorting::Arrange;
use crate::syntax::InputError;

/// The Datalog back end for the files that were compiled to ascent. All other files are always interpreted.
#[derive(Clone, Copy, PartialEq)]
pub enum BackEnd {
    /// The code that ascent generates. Only public relations and findings are kept.
    Compiled,
    Interpreted,
    /// The interpreter, remembering how it derived each tuple.
    Explaining,
}

pub struct Evaluation<'r> {
    pub rules: &'r RuleSet,
    pub database: Database<'r>,
    /// How each tuple was derived. Filled only by [`BackEnd::Explaining`].
    pub derivations: Derivations,
}

impl<'r> Evaluation<'r> {
    pub(super) fn new(rules: &'r RuleSet) -> Self {
        Evaluation { rules, database: Database::new(&rules.program), derivations: Derivations::default() }
    }

    /// Runs the files in the given order, and calls `done` after each.
    pub(super) fn run(
        &mut self,
        files: &[usize],
        on_demand: &dyn OnDemandRelations,
        back_end: BackEnd,
        mut done: impl FnMut(usize),
    ) -> Result<(), InputError> {
        let rules = self.rules;
        let mut interpreter = Interpreter::new(&rules.program, on_demand, back_end == BackEnd::Explaining);
        for &file in files {
            let run = || {
                if back_end == BackEnd::Compiled && !rules.has_overrides && compiled::has(file) {
                    compiled::run(file, &mut self.database, on_demand);
                    return Ok(());
                }
                interpreter.run(rules.plan(file), &mut self.database)?;
                if back_end == BackEnd::Compiled {
                    self.database.discard(&rules.plan(file).private);
                }
                Ok(())
            };
            let too_large = |excess: Excess| {
                format!("{} needs {excess}{}", rules.program.files[file].path, rules.ignore_hint(file))
            };
            let outcome = limits::caught(run)
                .map_err(too_large)
                .and_then(|it| it.map_err(|runaway: Runaway| runaway.to_string()));
            outcome.map_err(InputError::new)?;
            done(file);
        }
        self.derivations.extend(interpreter.into_derivations());
        Ok(())
    }

    /// Sorts rows by their values, so that the order does not depend on how symbols were interned.
    pub(super) fn sorted(&self, relation: usize, mut rows: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
        let columns = &self.rules.program.relations[relation].columns;
        rows.arrange_by(|one, other| self.database.compare(columns, one, other).then(one.cmp(other)));
        rows
    }

    pub(super) fn stored_rows(&self, relation: usize) -> Vec<Vec<u32>> {
        self.sorted(relation, self.database.table(relation).rows().map(Vec::from).collect())
    }

    /// Adds a tuple to an input of `rules/schema/questions.dl`.
    pub(super) fn ask(&mut self, name: &str, row: &[u32]) {
        let relation = self.rules.program.exported(name).expect("the schema has it");
        self.database.insert(relation, row);
    }

    pub fn text(&self, value: u32) -> Cow<'_, str> {
        self.database.symbols.text(value).unwrap_or_default()
    }
}

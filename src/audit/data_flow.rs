//! Which writes of a variable reach which reads, by the library's `reaches`.

use super::analysis::Analysis;
use super::evaluation::BackEnd;
use super::rules::RuleSet;
use super::subject::Subject;
use crate::datalog::compiler::suggestion;
use crate::model::VarId;
use crate::syntax::InputError;
use crate::xcfg::{NodeId, Xcfg};

pub struct DataFlow {
    /// All variables with the requested name, which several scopes may declare.
    pub variables: Vec<VarId>,
    /// Def-use pairs, as (write, read).
    pub reaches: Vec<(NodeId, NodeId)>,
}

pub fn of(graph: &Xcfg<'_>, name: &str, rules: &RuleSet) -> Result<DataFlow, InputError> {
    let names = || graph.process.variables.iter().map(|variable| variable.name.as_str());
    let variables: Vec<_> = (0..).map(VarId).zip(names()).filter(|(_, it)| *it == name).map(|(id, _)| id).collect();
    if variables.is_empty() {
        return Err(InputError::new(format!("there is no variable `{name}`{}", suggestion(name, names()))));
    }
    let is_intact = |&it: &usize| rules.program.relations[it].columns_of("Node").eq([0, 2]);
    let found = rules.program.exported("reaches").filter(is_intact);
    let relation = found.ok_or_else(|| InputError::new("an override has changed `reaches`, which this needs"))?;
    let mut analysis = Analysis::of_files(graph, rules, [rules.program.relations[relation].file], &[]);
    analysis.derive(BackEnd::Compiled, |_| {})?;
    let rows = analysis.rows(relation).into_iter().filter(|row| variables.contains(&VarId(row[1])));
    Ok(DataFlow { reaches: rows.map(|row| (analysis.node(row[0]), analysis.node(row[2]))).collect(), variables })
}

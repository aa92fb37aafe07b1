//! Evaluates the library files that configure how the model is built. They run before any process is read.

use std::sync::Arc;

use crate::datalog::compiler::strata::Recursion;
use crate::datalog::compiler::{Program, RuleError};
use crate::datalog::interpreter::{Interpreter, Plan};
use crate::datalog::{Database, OnDemandRelations, Set};
use crate::limits;
use crate::model::{Assumptions, Profile};

const FILES: [&str; 3] = ["engines", "faults", "functions"];

/// The assumptions about each BPEL engine, indexed by profile and then by `legacy`.
pub struct ByEngine([[Arc<Assumptions>; 2]; 3]);

pub(super) struct NoProcess;

impl ByEngine {
    pub fn new(program: &Program, recursion: &Recursion) -> Result<Self, RuleError> {
        let is_wanted = |&file: &usize| {
            let file = &program.files[file];
            file.is_built_in && file.is_library() && FILES.contains(&file.name.as_str())
        };
        let files: Vec<_> = (0..program.files.len()).filter(is_wanted).collect();
        for atom in files.iter().flat_map(|&file| &program.files[file].clauses).flat_map(|clause| clause.atoms()) {
            let relation = &program.relations[atom.relation];
            if !files.contains(&relation.file) && !matches!(relation.name.as_str(), "profile" | "legacy") {
                let error = atom.span.error(format!("`{}` is not known yet when this file runs", relation.name));
                return Err(
                    program.located(error.help("the graph is built by it, so it can read only `profile` and `legacy`"))
                );
            }
        }
        let plans: Vec<_> =
            program.schedule(files).into_iter().map(|file| Plan::new(program, recursion, file)).collect();
        let of = |profile, is_legacy| evaluate(program, &plans, profile, is_legacy).map(Arc::new);
        let both = |profile| Ok([of(profile, false)?, of(profile, true)?]);
        Ok(ByEngine([both(Profile::Standard)?, both(Profile::Oracle)?, both(Profile::Ode)?]))
    }

    pub fn get(&self, profile: Profile, is_legacy: bool) -> Arc<Assumptions> {
        self.0[profile as usize][usize::from(is_legacy)].clone()
    }
}

fn evaluate(program: &Program, plans: &[Plan], profile: Profile, is_legacy: bool) -> Result<Assumptions, RuleError> {
    let refusal = |file: usize, cause: String| {
        let first = program.relations_of(file).next().map(|(_, it)| it.span).unwrap_or_default();
        first.error(cause).within(&program.files[file].path)
    };
    let (mut database, input) = (Database::new(program), |name| program.exported(name).expect("the schema has it"));
    let name = database.symbols.of_text(profile.name());
    database.insert(input("profile"), &[name]);
    if is_legacy {
        database.insert(input("legacy"), &[]);
    }
    for plan in plans {
        let run = || Set::with_own_store(|| Interpreter::new(program, &NoProcess, false).run(plan, &mut database));
        let outcome = limits::enforced(run).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let outcome = outcome.map_err(|excess| format!("this file needs {excess}"));
        outcome.and_then(|it| it.map_err(|runaway| runaway.to_string())).map_err(|cause| refusal(plan.file, cause))?;
    }
    let table = |name: &str, columns: usize| {
        let found = program.exported(name).filter(|&it| program.relations[it].columns.len() == columns);
        let own = plans.iter().map(|plan| plan.file).rfind(|&it| !program.files[it].path.starts_with("rules/"));
        let missing = || refusal(own.unwrap_or_default(), format!("an override must keep `{name}`, with its columns"));
        found.map(|relation| database.table(relation)).ok_or_else(missing)
    };
    let holds = |name| table(name, 0).map(|table| table.len() > 0);
    let texts =
        |name| Ok(table(name, 1)?.rows().filter_map(|row| Some(database.symbols.text(row[0])?.into())).collect());
    Ok(Assumptions {
        pure: texts("pure")?,
        volatile: texts("volatile")?,
        function_namespace: texts("function_namespace")?,
        parses_xml: texts("parses_xml")?,
        weak_fault: texts("weak_fault")?,
        weakly_caught: texts("weakly_caught")?,
        weakly_missed: texts("weakly_missed")?,
        creates_paths_with: texts("creates_paths_with")?,
        matches_bare_steps_with: texts("matches_bare_steps_with")?,
        tests_booleans_by_value_with: texts("tests_booleans_by_value_with")?,
        blocks: texts("blocks")?,
        switches_when_blocked: holds("switches_when_blocked")?,
        creates_all_parts: holds("creates_all_parts")?,
        sends_unset_messages: holds("sends_unset_messages")?,
        may_survive_unset_reads: holds("may_survive_unset_reads")?,
        starts_paths_at_source: holds("starts_paths_at_source")?,
        runs_alarms_in_turn: holds("runs_alarms_in_turn")?,
        confines_requests: holds("confines_requests")?,
        ignores_second_initiation: holds("ignores_second_initiation")?,
        ignores_outbound_match: holds("ignores_outbound_match")?,
        ignores_initial_values: holds("ignores_initial_values")?,
        ignores_exit_on_standard_fault: holds("ignores_exit_on_standard_fault")?,
        inserts_only_by_xpath2: holds("inserts_only_by_xpath2")?,
        needs_xpath1_query_result: holds("needs_xpath1_query_result")?,
        takes_first_catch: holds("takes_first_catch")?,
    })
}

impl OnDemandRelations for NoProcess {
    fn size(&self) -> u32 {
        0
    }

    fn holds(&self, _: usize, _: u32, _: u32) -> bool {
        false
    }

    fn lookup(&self, _: usize, _: u32) -> Option<Vec<u32>> {
        None
    }
}

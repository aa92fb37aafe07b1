//! Which rule files run on the estate, and what they need of each process.

use crate::datalog::compiler::{Program, RuleError};
use crate::facts::estate::ON_CALL_CYCLE;
use crate::sorting::distinct;

/// The library relation whose cycles are computed in Rust, and fed back as the facts `on_call_cycle`.
pub const CALL_GRAPH: &str = "blocks_on";

#[derive(Default)]
pub struct Query {
    /// The files that run on the estate, in dependency order.
    pub files: Vec<usize>,
    /// The relations that a command asks for, beyond the findings of rules.
    pub relations: Vec<usize>,
    /// The relations of a process that make up its summary.
    pub summary: Vec<usize>,
    /// A question or a user's rule may read anything. The built-in rules need only what the calls of the given
    /// processes come to, and find nothing in a process that has no project.
    pub needs_everything: bool,
}

impl Query {
    pub fn new(
        program: &Program,
        runs_on_estate: &[bool],
        rules: impl Iterator<Item = usize>,
        relations: Vec<usize>,
    ) -> Self {
        let wanted =
            rules.chain(relations.iter().map(|&it| program.relations[it].file)).filter(|&file| runs_on_estate[file]);
        let mut files = program.schedule(wanted);
        files.retain(|&file| runs_on_estate[file]);
        let read = files.iter().flat_map(|&file| &program.files[file].inputs).chain(&relations);
        let summary = distinct(read.copied().filter(|&it| !runs_on_estate[program.relations[it].file]));
        let needs_everything = !relations.is_empty() || files.iter().any(|&it| !program.files[it].is_built_in);
        Query { files, relations, summary, needs_everything }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.relations.is_empty()
    }
}

/// Returns, for each file, whether it runs on the estate. Also makes `on_call_cycle` depend on [`CALL_GRAPH`].
pub fn place_files(program: &mut Program) -> Result<Vec<bool>, RuleError> {
    let graph = program.exported(CALL_GRAPH).filter(|&it| program.relations[it].columns_of("Node").eq([0, 1]));
    program.files[program.relations[ON_CALL_CYCLE].file].inputs.extend(graph);
    let mut runs_on_estate = vec![false; program.files.len()];
    for index in program.schedule((0..runs_on_estate.len()).filter(|&it| program.files[it].template.is_none())) {
        let file = &program.files[index];
        runs_on_estate[index] = (file.is_schema() && file.name.starts_with("estate"))
            || file.inputs.iter().any(|&it| runs_on_estate[program.relations[it].file]);
        for atom in file.clauses.iter().filter(|_| runs_on_estate[index]).flat_map(|clause| clause.atoms()) {
            let relation = &program.relations[atom.relation];
            if !runs_on_estate[relation.file] && relation.is_of_one_graph() {
                let error =
                    atom.span.error(format!("{} runs on the estate, so it cannot read `{}`", file.path, relation.name));
                let help =
                    "derive what you need in a file of a folder `lib`, which runs on each process, and read that";
                return Err(program.located(error.help(help)));
            }
        }
    }
    Ok(runs_on_estate)
}

//! Checks that negation and aggregation are stratified, and that files do not depend on each other in a cycle.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::clause::{Atom, Clause, Literal};
use super::error::{Checked, RuleError};
use super::program::Program;

/// Which relations are defined in terms of each other.
pub struct Recursion {
    /// By relation: its stratum, which is above that of each relation it reads, unless they are mutually recursive.
    pub stratum: Vec<usize>,
}

impl Recursion {
    pub fn of(program: &Program) -> Self {
        let mut needs = Vec::new();
        for clause in program.files.iter().flat_map(|file| &file.clauses) {
            for atom in clause.atoms() {
                needs.extend(clause.heads.iter().map(|head| (head.relation, atom.relation)));
            }
        }
        Recursion { stratum: components(program.relations.len(), needs) }
    }

    /// Whether the atom depends on what the clause derives.
    pub fn feeds_back(&self, atom: &Atom, clause: &Clause) -> bool {
        clause.heads.iter().any(|head| self.stratum[head.relation] == self.stratum[atom.relation])
    }
}

pub(super) fn check(program: &Program) -> Checked<()> {
    let (recursion, file_of) = (Recursion::of(program), |relation: usize| program.relations[relation].file);
    let reads = |file: usize| program.files[file].inputs.iter().map(move |&input| (file, file_of(input)));
    let ring = components(program.files.len(), (0..program.files.len()).flat_map(reads).collect());
    for (index, file) in program.files.iter().enumerate() {
        for (clause, literal) in file.clauses.iter().flat_map(|it| it.body.iter().map(move |literal| (it, literal))) {
            let Some(atom) = literal.atom() else { continue };
            let (home, name) = (file_of(atom.relation), &program.relations[atom.relation].name);
            if home != index && ring[home] == ring[index] {
                let path = &program.files[home].path;
                return Err(atom.span.error(format!("`{name}` is in {path}, which depends on this file")));
            }
            if !matches!(literal, Literal::Holds(_)) && recursion.feeds_back(atom, clause) {
                return Err(unstratified(atom, index, program, &recursion));
            }
        }
    }
    Ok(())
}

/// The error for an unstratified atom. If the atom is in a template, it blames the user's rule that closes the cycle.
fn unstratified(atom: &Atom, file: usize, program: &Program, recursion: &Recursion) -> RuleError {
    let name = |atom: &Atom| &program.relations[atom.relation].name;
    let own = program.files[file].clauses.iter().filter(|it| it.span.file == file && atom.span.file != file);
    let mut in_cycle = own.filter(|it| recursion.feeds_back(atom, it)).flat_map(Clause::atoms);
    match in_cycle.find(|it| recursion.stratum[it.relation] == recursion.stratum[atom.relation]) {
        Some(result) => {
            let error = result.span.error(format!("`{}` depends on what this rule gives to a template", name(result)));
            error.help("an analysis needs all of that input first; use a second instance for a second round")
        }
        None => {
            let cause = format!("`{}` depends on what this rule derives", name(atom));
            atom.span
                .error(format!("unstratified negation or aggregation: {cause}"))
                .help("negate a relation that does not")
        }
    }
}

/// For each vertex, the number of its strongly connected component. An edge never leads to a higher one.
fn components(vertices: usize, edges: Vec<(usize, usize)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..vertices).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let mut numbers = vec![0; vertices];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|member| numbers[member.index()] = number);
    }
    numbers
}

//! Checks that nothing depends on its own absence, and that files can run one after another.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::error::{Mistake, RuleError};
use super::program::Program;
use super::syntax::Literal;

/// Which relations are defined in terms of each other.
pub struct Recursion {
    component: Vec<usize>,
}

impl Recursion {
    pub fn of(program: &Program) -> Self {
        let mut needs = Vec::new();
        for clause in program.units.iter().flat_map(|unit| &unit.clauses) {
            for atom in clause.body.iter().filter_map(Literal::atom) {
                needs.extend(clause.heads.iter().map(|head| (head.relation, atom.relation)));
            }
        }
        Recursion { component: components(program.relations.len(), needs) }
    }

    pub fn joins(&self, one: usize, other: usize) -> bool {
        self.component[one] == self.component[other]
    }
}

pub(super) fn check(program: &Program) -> Result<(), RuleError> {
    let (recursion, unit_of) = (Recursion::of(program), |relation: usize| program.relations[relation].unit);
    let reads = |unit: usize| program.units[unit].inputs.iter().map(move |&input| (unit, unit_of(input)));
    let ring = components(program.units.len(), (0..program.units.len()).flat_map(reads).collect());

    for (index, unit) in program.units.iter().enumerate() {
        for (clause, literal) in
            unit.clauses.iter().flat_map(|clause| clause.body.iter().map(move |literal| (clause, literal)))
        {
            let Some(atom) = literal.atom() else { continue };
            let home = unit_of(atom.relation);
            let is_recursive = clause.heads.iter().any(|head| recursion.joins(head.relation, atom.relation));
            let message = if !matches!(literal, Literal::Holds(_)) && is_recursive {
                format!(
                    "unstratified negation or aggregation: `{}` depends on what this rule derives; negate a relation that does not",
                    atom.name
                )
            } else if home != index && ring[home] == ring[index] {
                format!("`{}` is in {}, which depends on this file", atom.name, program.units[home].path)
            } else {
                continue;
            };
            return Err(Mistake { line: atom.line, message }.within(&unit.path));
        }
    }
    Ok(())
}

/// For each vertex, the number of its strongly connected component.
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

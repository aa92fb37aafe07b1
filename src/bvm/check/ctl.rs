//! A CTL formula in existential normal form (EX, EU and EG), and how much partial-order reduction it allows.

use super::reduction::Preserve;
use crate::bvm::automaton::{Atom, Automaton};
use crate::bvm::formula::{Connective, Formula, Quantifier, Temporal};
use crate::bvm::predicate::{Predicate, TRUE};

/// The subformulas, each after its operands. The last is the whole formula.
pub struct Ctl {
    pub nodes: Vec<Node>,
    /// The formula is a temporal operator applied to `success`. If no run succeeds, any run is a counterexample.
    pub shows_any_run: bool,
}

pub enum Node {
    State(Predicate),
    Not(usize),
    And(usize, usize),
    SomeNext(usize),
    SomeUntil(usize, usize),
    SomeAlways(usize),
}

impl Ctl {
    pub fn new(formula: &Formula, automaton: &Automaton<'_>) -> Self {
        let shows_any_run =
            matches!(formula, Formula::Unary(_, _, goal) if matches!(**goal, Formula::Atom(Atom::Success)));
        let mut ctl = Ctl { nodes: Vec::new(), shows_any_run };
        ctl.translate(formula, automaton);
        ctl
    }

    pub fn never(predicate: Predicate) -> Self {
        Ctl {
            nodes: vec![Node::State(TRUE), Node::State(predicate), Node::SomeUntil(0, 1), Node::Not(2)],
            shows_any_run: false,
        }
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn is_true(&self, node: usize) -> bool {
        matches!(&self.nodes[node], Node::State(predicate) if *predicate == TRUE)
    }

    pub fn predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.nodes.iter().filter_map(|node| if let Node::State(predicate) = node { Some(predicate) } else { None })
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.root()
    }

    fn not(&mut self, inner: usize) -> usize {
        self.add(Node::Not(inner))
    }

    fn implies(&mut self, left: usize, right: usize) -> usize {
        let otherwise = self.not(right);
        let breach = self.add(Node::And(left, otherwise));
        self.not(breach)
    }

    fn translate(&mut self, formula: &Formula, automaton: &Automaton<'_>) -> usize {
        match formula {
            Formula::Constant(value) => self.add(Node::State(Predicate::constant(*value))),
            Formula::Atom(atom) => self.add(Node::State(automaton.meaning(*atom))),
            Formula::Not(inner) => {
                let inner = self.translate(inner, automaton);
                self.not(inner)
            }
            Formula::Binary(connective, left, right) => {
                let [left, right] = [left, right].map(|side| self.translate(side, automaton));
                self.connect(*connective, left, right)
            }
            Formula::Unary(Some(Quantifier::All), operator, inner) => {
                let inner = self.translate(inner, automaton);
                let opposite = self.not(inner);
                let breach = self.on_some_path(operator.dual(), opposite);
                self.not(breach)
            }
            Formula::Unary(_, operator, inner) => {
                let inner = self.translate(inner, automaton);
                self.on_some_path(*operator, inner)
            }
            Formula::Until(quantifier, left, right) => {
                let [left, right] = [left, right].map(|side| self.translate(side, automaton));
                if *quantifier == Some(Quantifier::All) {
                    self.until_on_all_paths(left, right)
                } else {
                    self.add(Node::SomeUntil(left, right))
                }
            }
        }
    }

    fn connect(&mut self, connective: Connective, left: usize, right: usize) -> usize {
        match connective {
            Connective::And => self.add(Node::And(left, right)),
            Connective::Implies => self.implies(left, right),
            Connective::Or => {
                let otherwise = self.not(left);
                self.implies(otherwise, right)
            }
            Connective::Iff => {
                let (there, back) = (self.implies(left, right), self.implies(right, left));
                self.add(Node::And(there, back))
            }
        }
    }

    fn on_some_path(&mut self, operator: Temporal, inner: usize) -> usize {
        match operator {
            Temporal::Next => self.add(Node::SomeNext(inner)),
            Temporal::Always => self.add(Node::SomeAlways(inner)),
            Temporal::Eventually => {
                let anywhere = self.add(Node::State(TRUE));
                self.add(Node::SomeUntil(anywhere, inner))
            }
        }
    }

    fn until_on_all_paths(&mut self, left: usize, right: usize) -> usize {
        let (broken, waiting) = (self.not(left), self.not(right));
        let too_early = self.add(Node::And(broken, waiting));
        let [breaks, waits] = [Node::SomeUntil(waiting, too_early), Node::SomeAlways(waiting)].map(|it| self.add(it));
        let [left, right] = [breaks, waits].map(|it| self.not(it));
        self.add(Node::And(left, right))
    }

    /// What the reduction must preserve, for the formula to keep its truth value in the initial state.
    pub fn needs(&self) -> Preserve {
        let mut shapes: Vec<Shape> = Vec::new();
        for node in &self.nodes {
            shapes.push(self.shape(node, &shapes));
        }
        shapes[self.root()].needs
    }

    fn shape(&self, node: &Node, shapes: &[Shape]) -> Shape {
        let of = |node: &usize| shapes[*node];
        let temporal = |needs: Preserve, inner: &[&usize]| {
            let has_next = inner.iter().any(|it| of(it).needs == Preserve::Everything);
            let needs = if has_next { Preserve::Everything } else { needs };
            Shape { needs, is_local: false, stays_false: [false; 2], is_one_path: [needs <= Preserve::Paths, false] }
        };
        let linear_if = |holds: bool| if holds { Preserve::Paths } else { Preserve::Branching };
        match node {
            Node::State(_) => {
                Shape { needs: Preserve::Reachability, is_local: true, stays_false: [true; 2], is_one_path: [true; 2] }
            }
            Node::Not(inner) => {
                let Shape { stays_false: [it, opposite], is_one_path: [path, opposite_path], .. } = of(inner);
                Shape { stays_false: [opposite, it], is_one_path: [opposite_path, path], ..of(inner) }
            }
            Node::And(left, right) => {
                let (left, right) = (of(left), of(right));
                let [both, neither] = [0, 1].map(|side| left.is_one_path[side] && right.is_one_path[side]);
                Shape {
                    needs: left.needs.max(right.needs),
                    is_local: left.is_local && right.is_local,
                    stays_false: [0, 1].map(|side| left.stays_false[side] && right.stays_false[side]),
                    is_one_path: [both && (left.is_local || right.is_local), neither],
                }
            }
            Node::SomeNext(inner) => temporal(Preserve::Everything, &[inner]),
            Node::SomeAlways(inner) => temporal(linear_if(of(inner).is_local), &[inner]),
            Node::SomeUntil(left, right) => {
                if self.is_true(*left) && of(right).stays_false[1] {
                    let is_one_path = [of(right).is_one_path[0], false];
                    Shape {
                        stays_false: [of(right).is_local, false],
                        is_one_path,
                        ..temporal(Preserve::Reachability, &[right])
                    }
                } else {
                    temporal(linear_if(of(left).is_local && of(right).is_one_path[0]), &[left, right])
                }
            }
        }
    }
}

/// The syntactic class of a subformula. In each pair, index 0 is for the subformula and index 1 for its negation.
#[derive(Clone, Copy)]
struct Shape {
    needs: Preserve,
    /// The subformula has no temporal operator.
    is_local: bool,
    /// Once false, the subformula stays false over invisible steps, as `EF p` does, and reachability alone decides it.
    stays_false: [bool; 2],
    /// The subformula is equivalent to `E f` for some LTL formula `f`.
    is_one_path: [bool; 2],
}

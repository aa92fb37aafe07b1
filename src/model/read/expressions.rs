//! Finds the expressions of an element, in whichever form and language they are written.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::dialects::abstract_process;
use super::guesses::{all_text, guess};
use super::reader::Reader;
use crate::model::access::{Access, Certainty, Manner, Purpose};
use crate::model::elements::{self, is_bpel};
use crate::model::expression::{self, Expression, Flaw, Language, Walker, lexical, script};
use crate::model::formula::Formula;
use crate::model::grammar::{holds_expression, is_remark};
use crate::model::ids::ExpressionId;
use crate::model::namespaces::Version;
use crate::model::process::Condition;
use crate::syntax::expression::Expr;
use crate::syntax::{Element, Node, Written, without_secrets};

/// The approximate memory for one term, with the place that it selects.
const BYTES_PER_TERM: usize = 400;

/// What evaluating an expression involves.
#[derive(Default)]
pub struct Evaluation {
    /// None unless the expression parses.
    pub tree: Option<Rc<Expr>>,
    pub reads: Vec<Access>,
    pub calls_out: bool,
}

impl<'a> Reader<'a> {
    /// An expression that 2.0 writes as a child element, and 1.1 as an attribute.
    pub(super) fn written(&self, parent: Node<'a>, name: &str) -> Option<Written<'a>> {
        elements::child(parent, name).map(Written::inside).or_else(|| Written::attribute(parent, None, name))
    }

    /// Parses an expression and adds it to the model. Returns None for an opaque expression or a script, and also,
    /// after recording a gap, for an unknown language or a flaw.
    pub(super) fn parse(&mut self, written: &Written<'a>) -> Option<ExpressionId> {
        let (language, name) = self.language(written.node);
        if abstract_process::is_opaque(written.node) || language == Language::Script {
            return None;
        }
        if language == Language::Other {
            self.give_up_on(written.node, format!("expression: it is in {name}"));
            return None;
        }
        // XQuery may be written with its element constructors as real elements.
        let has_markup = !written.is_attribute() && written.node.elements().any(|child| !is_remark(child.local()));
        let with_markup = (language == Language::XQuery && has_markup).then(|| Written::with_markup(written.node));
        let id = self.keep(Expression::new(with_markup.as_ref().unwrap_or(written), language));
        self.expressions.pending.push(id);
        let Some(cause) = self.expressions.all[id.0 as usize].flaw.as_ref().map(Flaw::cause) else { return Some(id) };
        self.give_up_on(written.node, format!("expression: {cause}"));
        None
    }

    fn keep(&mut self, expression: Expression) -> ExpressionId {
        let all = &mut self.expressions;
        *all.by_whereabouts.entry(expression.whereabouts).or_insert_with(|| {
            self.lease.grow(BYTES_PER_TERM * expression.terms as usize);
            all.all.push(expression);
            ExpressionId(all.all.len() as u32 - 1)
        })
    }

    /// Adds the expressions that no step evaluates, such as those in an extension that is not understood.
    pub(super) fn keep_other_expressions(&mut self) {
        let kept: FxHashSet<_> = self.expressions.all.iter().map(|it| it.whereabouts.element).collect();
        elements::walk(self.root, &mut |node| {
            let is_code = holds_expression(node.local()) && is_bpel(node) && !kept.contains(&node.id());
            let is_literal = self.version == Version::One && node.local() == "from";
            let language = (is_code && !is_literal).then(|| self.language(node).0);
            if let Some(language @ (Language::XPath1 | Language::XPath2 | Language::XQuery)) = language {
                let expression = Expression::new(&Written::inside(node), language);
                if expression.flaw.is_none() {
                    self.keep(expression);
                }
            }
            true
        });
    }

    /// Runs a walker over an expression that has a tree.
    pub(super) fn walk<T>(
        &mut self,
        id: ExpressionId,
        written: &Written<'a>,
        work: impl FnOnce(&mut Walker<'_>, &Expr) -> T,
    ) -> (T, Evaluation) {
        let expression = &self.expressions.all[id.0 as usize];
        // From XPath 2.0 on, an engine need not evaluate an operand whose value it can do without.
        let certainty = if expression.is_newer { Certainty::Conditional } else { Certainty::Sure };
        let (tree, is_newer) = (expression.tree.clone(), expression.is_newer);
        let mut visible = self.around(written);
        let mut walker = Walker::new(&mut visible);
        // Such an expression may also be there for a side effect: a cast or a `treat as` can raise an error.
        (walker.certainty, walker.calls_out) = (certainty, is_newer);
        let result = work(&mut walker, &tree);
        let Walker { reads, calls_out, selections, .. } = walker;
        self.expressions.all[id.0 as usize].selections = selections;
        (result, Evaluation { tree: Some(tree), reads, calls_out })
    }

    pub(super) fn evaluate(&mut self, written: &Written<'a>) -> Evaluation {
        self.evaluate_as(written, Manner::Plain)
    }

    pub(super) fn evaluate_as(&mut self, written: &Written<'a>, manner: Manner) -> Evaluation {
        match self.parse(written) {
            Some(id) => self.walk(id, written, |walker, tree| walker.read_as(tree, None, manner)).1,
            None => Evaluation { tree: None, reads: self.scan(written), calls_out: true },
        }
    }

    /// Guesses the reads of an expression that could not be parsed, from its text.
    pub(super) fn scan(&mut self, written: &Written<'a>) -> Vec<Access> {
        if abstract_process::is_opaque(written.node) {
            return abstract_process::any_variable(self, written.node, false);
        }
        let (language, _) = self.language(written.node);
        let nested = written.node.elements().filter(|_| written.node.value("name").is_none());
        let text = nested.fold(written.text.clone(), |text, child| text + " " + &all_text(child));
        let mut visible = self.around(written);
        let variables = match language {
            Language::Script => script::identifiers(&text, &visible),
            Language::Other => lexical::named_variables(&text, &visible),
            _ => return lexical::dollar_reads(&text, &mut visible),
        };
        variables.into_iter().map(|variable| guess(variable, Purpose::Evaluate)).collect()
    }

    pub(super) fn condition(&mut self, written: &Written<'a>) -> Condition {
        let Evaluation { tree, reads, .. } = self.evaluate_as(written, Manner::Truth);
        let formula = tree.map_or(Formula::Unknown, |tree| expression::condition(&tree, &mut self.around(written)));
        let is_element_of_its_own = written.node.local().to_lowercase().ends_with("condition");
        let span = if is_element_of_its_own { written.node.range().into() } else { written.node.span() };
        let text = without_secrets(&written.text).split_whitespace().collect::<Vec<_>>().join(" ");
        Condition { text, step: self.step(span, reads), formula }
    }

    /// The `condition` of an element that must have one.
    pub(super) fn required_condition(&mut self, parent: Node<'a>) -> Condition {
        let written =
            self.written(parent, "condition").unwrap_or(Written { text: String::new(), ..Written::inside(parent) });
        self.condition(&written)
    }

    pub(super) fn language(&self, node: Node<'a>) -> (Language, &'a str) {
        let attribute = if node.local() == "query" { "queryLanguage" } else { "expressionLanguage" };
        let name = node.value(attribute).or_else(|| self.root.value(attribute)).unwrap_or("xpath");
        (Language::of(name), name)
    }
}

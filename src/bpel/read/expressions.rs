//! Finds the expressions of an element, in whichever form and language they are written.

use xpath_eval::Expr;

use super::dialects::abstract_process;
use super::extensions::{all_text, guess};
use super::{Node, Reader};
use crate::bpel::expression::{self, Walker, lexical, script};
use crate::bpel::xml::Element;
use crate::bpel::{Access, Certainty, Condition, Formula, Manner, Purpose, Step};
use crate::source::without_secrets;

/// The text of an expression, and the element that holds it.
pub struct Written<'a> {
    pub node: Node<'a>,
    pub text: String,
}

/// What evaluating an expression involves.
#[derive(Default)]
pub struct Evaluation {
    /// None unless it is XPath 1.0.
    pub syntax: Option<Expr>,
    pub reads: Vec<Access>,
    pub calls_out: bool,
}

#[derive(PartialEq)]
enum Language {
    XPath1,
    /// XPath 2.0 and XQuery, in which `$name` is still a variable.
    Dollars,
    /// Java and JavaScript, in which a variable is an identifier.
    Script,
    Other,
}

impl<'a> Written<'a> {
    pub fn inside(node: Node<'a>) -> Self {
        Written { node, text: node.own_text() }
    }
}

impl<'a> Reader<'a> {
    /// An expression that 2.0 writes as a child element, and 1.1 as an attribute.
    pub(super) fn written(&self, parent: Node<'a>, name: &str) -> Option<Written<'a>> {
        let attribute = || parent.value(name).map(|text| Written { node: parent, text: text.to_owned() });
        self.child(parent, name).map(Written::inside).or_else(attribute)
    }

    /// The expression as XPath 1.0. Text that should be that and is not is recorded as not understood.
    pub(super) fn parse(&mut self, written: &Written<'a>) -> Option<Expr> {
        let (language, name) = self.language(written.node);
        if abstract_process::is_opaque(written.node) || language == Language::Script {
            return None;
        }
        let cause = match expression::parse(&written.text) {
            _ if language == Language::Other => format!("it is in {name}"),
            Ok(syntax) => return Some(syntax),
            Err(_) if written.text.trim().is_empty() => "it is empty".to_owned(),
            Err(cause) if language == Language::Dollars && !cause.contains("the limit") => return None,
            Err(cause) => cause,
        };
        self.give_up_on(written.node, format!("expression: {cause}"));
        None
    }

    pub(super) fn evaluate(&mut self, written: &Written<'a>) -> Evaluation {
        self.evaluate_as(written, Manner::Plain)
    }

    pub(super) fn evaluate_as(&mut self, written: &Written<'a>, manner: Manner) -> Evaluation {
        let Some(syntax) = self.parse(written) else {
            return Evaluation { syntax: None, reads: self.scan(written), calls_out: true };
        };
        let mut visible = self.at(written.node);
        let mut walker = Walker::new(&mut visible);
        walker.read_as(&syntax, None, manner);
        Evaluation { reads: walker.reads, calls_out: walker.calls_out, syntax: Some(syntax) }
    }

    /// What an expression that cannot be parsed seems to read.
    pub(super) fn scan(&mut self, written: &Written<'a>) -> Vec<Access> {
        if abstract_process::is_opaque(written.node) {
            return abstract_process::any_variable(self, false);
        }
        let (language, _) = self.language(written.node);
        // XQuery may be written with its element constructors as real elements.
        let nested = written.node.elements().filter(|_| written.node.value("name").is_none());
        let text = nested.fold(written.text.clone(), |text, child| text + " " + &all_text(child));
        let mut visible = self.at(written.node);
        let variables = match language {
            Language::Dollars => return lexical::dollar_reads(&text, &mut visible),
            Language::XPath1 => {
                return lexical::dollar_reads(&text, &mut visible)
                    .into_iter()
                    .map(|it| it.at_most(Certainty::Guessed))
                    .collect();
            }
            Language::Script => script::identifiers(&text, &visible),
            Language::Other => lexical::named_variables(&text, &visible),
        };
        variables.into_iter().map(|variable| guess(variable, Purpose::Evaluate)).collect()
    }

    pub(super) fn condition(&mut self, written: &Written<'a>) -> Condition {
        let Evaluation { syntax, reads, .. } = self.evaluate_as(written, Manner::Truth);
        let formula =
            syntax.map_or(Formula::Unknown, |syntax| expression::condition(&syntax, &mut self.at(written.node)));
        let is_element_of_its_own = written.node.local().to_lowercase().ends_with("condition");
        let span = if is_element_of_its_own { written.node.range().into() } else { written.node.span() };
        let text = without_secrets(&written.text).split_whitespace().collect::<Vec<_>>().join(" ");
        Condition { text, step: Step::new(span, reads), formula }
    }

    /// The `condition` of an element that must have one.
    pub(super) fn required_condition(&mut self, parent: Node<'a>) -> Condition {
        let written = self.written(parent, "condition").unwrap_or(Written { node: parent, text: String::new() });
        self.condition(&written)
    }

    fn language(&self, node: Node<'a>) -> (Language, &'a str) {
        let attribute = if node.local() == "query" { "queryLanguage" } else { "expressionLanguage" };
        let name = node.value(attribute).or_else(|| self.root.value(attribute)).unwrap_or("xpath");
        let lower = name.to_lowercase();
        let language = match () {
            () if ["xpath2", "xpath20", "xquery"].iter().any(|marker| lower.contains(marker)) => Language::Dollars,
            () if lower.contains("xpath") => Language::XPath1,
            () if ["java", "ecmascript", "built-in"].iter().any(|marker| lower.contains(marker)) => Language::Script,
            () => Language::Other,
        };
        (language, name)
    }
}

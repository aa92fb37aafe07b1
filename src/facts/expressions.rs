//! The syntax trees of expressions, the nodes that evaluate them, and the paths that they select.

use std::borrow::Cow;

use super::inputs::{Element, Expression, Inputs};
use super::paths::Paths;
use crate::model::{self, ExpressionId, Flaw, Language, constant, vocabulary};
use crate::syntax::expression::{Axis, Expr, Kind, Name, Start, Test};
use crate::syntax::{Element as _, Node, QName, Written, is_ncname};
use crate::xcfg::Role;

/// The element that holds an expression, and the number of its first term.
#[derive(Clone, Copy)]
struct Holder<'a> {
    element: Element,
    node: Node<'a>,
    first: u32,
}

impl Inputs<'_, '_> {
    pub fn add_expressions(&mut self) {
        if !self.wants_any(Self::ALL_EXPRESSIONS) && !self.wants(Self::XML_QNAME) {
            return;
        }
        let process = self.graph.process;
        for (expression, id) in process.expressions.iter().zip((0..).map(ExpressionId)) {
            let node = process.element(expression.whereabouts.element);
            self.add_expression(
                expression,
                Holder { element: self.own(node.id()), node, first: self.numbering.first_term(id) },
            );
        }
        let mut first = self.numbering.term_count();
        for query in process.definitions.aliases().filter_map(|alias| alias.child("query")) {
            let expression = model::Expression::new(&Written::inside(query.node), Language::XPath1);
            self.add_expression(
                &expression,
                Holder { element: self.element_at(query.site()), node: query.node, first },
            );
            first += expression.terms;
        }
    }

    pub fn add_evaluation(&mut self, paths: &Paths) {
        let (graph, process) = (self.graph, self.graph.process);
        for &node in graph.visible().iter().filter(|_| self.wanted[Self::EVALUATES]) {
            let join = graph.owner(node).activity.join.as_ref().filter(|_| graph.node(node).role == Role::Join);
            let ids =
                graph.node(node).step.map(|step| &step.expressions).into_iter().chain(join.map(|it| &it.expressions));
            for &id in ids.flatten() {
                let first = self.numbering.first_term(id);
                (first..first + process.expressions[id.0 as usize].terms)
                    .for_each(|it| self.evaluates(node, Expression(it)));
            }
        }
        for (expression, id) in process.expressions.iter().zip((0..).map(ExpressionId)) {
            let (element, first) = (self.own(expression.whereabouts.element), self.numbering.first_term(id));
            for (term, place) in expression.selections.iter().filter(|_| self.wanted[Self::SELECTS]) {
                paths.find(place).into_iter().for_each(|path| self.selects(Expression(first + term), path));
            }
            if let Some(flaw) = &expression.flaw {
                self.expression_flaw(element, Expression(first), flaw_name(flaw), &flaw.cause());
            }
            expression.tree.walk(&mut |term| {
                let Some(Name { prefix: Some(prefix), namespace: None, .. }) = term.name() else { return };
                let role = match term.kind {
                    Kind::Call(_) | Kind::Function(_) => "function",
                    Kind::Variable(_) | Kind::Local(_) | Kind::Binding(..) => "variable",
                    _ => "step",
                };
                self.unbound_prefix(element, Expression(first + term.number), role, prefix);
            });
        }
    }

    fn add_expression(&mut self, expression: &model::Expression, holder: Holder<'_>) {
        if expression.flaw.is_some() {
            return;
        }
        let whole = Expression(holder.first);
        self.xpath(holder.element, whole);
        expression.whereabouts.attribute(holder.node).into_iter().for_each(|it| self.xpath_attribute(whole, it.name()));
        self.xpath_language(whole, language_name(expression.language));
        self.add_term(&expression.tree, holder);
        if let Some(value) = constant(&expression.tree).map(|constant| constant.text) {
            self.xpath_value(holder.element, &value);
            value.trim().parse::<u32>().into_iter().for_each(|count| self.xpath_count(holder.element, count));
        }
    }

    fn add_term(&mut self, term: &Expr, holder: Holder<'_>) -> Expression {
        let id = Expression(holder.first + term.number);
        let (kind, text) = describe(term);
        self.xpath_term(id, holder.element, kind, &text);
        match &term.kind {
            Kind::Variable(name) => {
                let (variable, part) = name.local.split_once('.').unwrap_or((&name.local, ""));
                self.xpath_variable(id, variable, part);
            }
            Kind::Call(Name { local, namespace: Some(namespace), .. }) => {
                self.xpath_call(id, vocabulary(namespace), local)
            }
            Kind::Operator(operator) | Kind::Typed(operator, _) => self.xpath_operator(id, operator),
            Kind::Text(text) => self.add_name(id, spelt(text, holder.node)),
            Kind::Path(_) => self.add_name(id, term.operands.last().and_then(element_name)),
            _ => {}
        }
        let (mut operands, mut steps) = (1.., 1..);
        for inner in &term.operands {
            if let Kind::Step(axis, test) = &inner.kind {
                let step = Expression(holder.first + inner.number);
                self.xpath_step(id, steps.next().unwrap_or_default(), step, axis.name(), &test_text(test));
                self.add_name(step, element_name(inner));
                self.add_predicates(id, inner, holder);
                continue;
            }
            let operand = self.add_term(inner, holder);
            match term.kind {
                Kind::Text(_) => self.xpath_query(id, operand),
                _ => self.xpath_operand(id, operands.next().unwrap_or_default(), operand),
            }
        }
        self.add_predicates(id, term, holder);
        id
    }

    fn add_predicates(&mut self, id: Expression, filtered: &Expr, holder: Holder<'_>) {
        for predicate in &filtered.predicates {
            let predicate = self.add_term(predicate, holder);
            self.xpath_predicate(id, predicate);
        }
    }

    fn add_name(&mut self, id: Expression, name: Option<QName>) {
        let is_wanted = self.wants(Self::XPATH_NAME) || self.wants(Self::XML_QNAME);
        let Some(name) = name.filter(|_| is_wanted).map(|name| self.spell(&name)) else { return };
        self.xpath_name(id, &name);
    }
}

/// The `kind` and `text` columns of `xpath_term` for this term.
fn describe(term: &Expr) -> (&'static str, Cow<'_, str>) {
    let (kind, text) = match &term.kind {
        Kind::Number(number) => return ("number", number.to_string().into()),
        Kind::Text(text) => ("string", text.as_str()),
        Kind::Variable(name) => ("variable", &*name.local),
        Kind::Local(name) => ("local", &*name.local),
        Kind::Call(name) => ("call", &*name.local),
        Kind::Binding(_, bound) => ("binding", &*bound.name.local),
        Kind::Function(name) => ("function", &*name.local),
        Kind::Group => ("group", ""),
        Kind::Operator("-") if term.operands.len() == 1 => ("negative", ""),
        Kind::Operator("and" | "or") => ("logic", ""),
        Kind::Operator("=" | "!=" | "eq" | "ne" | "is") => ("equality", ""),
        Kind::Operator("+" | "-" | "*" | "div" | "idiv" | "mod") => ("arithmetic", ""),
        Kind::Operator("|" | "union") => ("union", ""),
        Kind::Operator("," | "to" | "intersect" | "except") => ("sequence", ""),
        Kind::Operator(_) => ("comparison", ""),
        Kind::Typed(_, name) => ("cast", name.as_str()),
        Kind::Keyword(keyword) => ("keyword", *keyword),
        Kind::Namespace(..) => ("keyword", "namespace"),
        Kind::Constructor(kind, _) => ("constructor", *kind),
        Kind::Path(start) => {
            let selected = match term.operands.last().map(|step| &step.kind) {
                Some(Kind::Step(Axis::ATTRIBUTE, _)) => "attribute",
                Some(Kind::Step(_, Test::Kind("text"))) => "text",
                Some(Kind::Step(_, Test::Name(_))) => "element",
                _ => "node",
            };
            (if *start == Start::Operand { "path" } else { "location" }, selected)
        }
        Kind::Step(..) | Kind::Malformed => unreachable!("neither gets an `xpath_term`"),
    };
    (kind, text.into())
}

fn test_text(test: &Test) -> Cow<'_, str> {
    match test {
        Test::Name(name) | Test::Wildcard(name) => name.local.as_str().into(),
        Test::Kind(kind) => format!("{kind}()").into(),
    }
}

fn element_name(step: &Expr) -> Option<QName> {
    match &step.kind {
        Kind::Step(axis, Test::Name(name)) if *axis != Axis::ATTRIBUTE => {
            Some(QName { namespace: name.namespace?, local: name.local })
        }
        _ => None,
    }
}

fn spelt(text: &str, holder: Node<'_>) -> Option<QName> {
    let (prefix, local) = text.split_once(':').map_or((None, text), |(prefix, local)| (Some(prefix), local));
    (is_ncname(local) && prefix.is_none_or(|it| holder.namespace_of(it).is_some())).then(|| holder.resolve(text))
}

fn language_name(language: Language) -> &'static str {
    match language {
        Language::XPath1 => "xpath1",
        Language::XQuery => "xquery",
        Language::XPath2 => "xpath2",
        Language::Script | Language::Other => unreachable!("neither has a tree"),
    }
}

fn flaw_name(flaw: &Flaw) -> &'static str {
    match flaw {
        Flaw::Empty => "empty",
        Flaw::Syntax(_) => "syntax",
        Flaw::Newer(_) => "newer",
        Flaw::Excess(_) => "limit",
    }
}

//! The top level of a stylesheet in XSLT 1.0 or 2.0.

use super::instructions::{Lowering, XSLT, term};
use super::module::{Global, Include, Module, Template};
use crate::syntax::expression::{Expr, Kind, MAX_MODULE_TERMS, Start, Test};
use crate::syntax::{Element, Node, Written};

/// The top-level elements that are skipped, since by themselves they read and construct nothing.
const SETTINGS: [&str; 7] =
    ["strip-space", "preserve-space", "key", "decimal-format", "attribute-set", "character-map", "import-schema"];

pub fn read(root: Node<'_>) -> Module {
    let is_plain = root.namespace() == XSLT && matches!(root.local(), "stylesheet" | "transform");
    let Some(version) = Written::attribute(root, (!is_plain).then_some(XSLT), "version") else {
        let cause = if is_plain { "it does not say its `version`" } else { "it is no stylesheet" };
        return Module::failed("foreign", root.span(), cause);
    };
    let mut lowering = Lowering::new(version.text.trim().parse().unwrap_or(f64::NAN), root);
    if is_plain {
        root.elements().filter(|child| child.namespace() == XSLT).for_each(|child| lowering.declaration(child));
    } else {
        let patterns = vec![(term(Kind::Path(Start::Root), Vec::new(), root), 0.0)];
        let body = term(Kind::Keyword("sequence"), vec![lowering.literal(root)], root);
        lowering.module.templates.push(Template { name: None, patterns, modes: vec![String::new()], body });
    }
    match lowering.module.terms > MAX_MODULE_TERMS.0 {
        true => Module::failed("limit", root.span(), MAX_MODULE_TERMS.1),
        false => lowering.module,
    }
}

impl Lowering {
    fn declaration(&mut self, node: Node<'_>) {
        match node.local() {
            "template" => self.template(node),
            "param" | "variable" => {
                let binding = self.binding(node, if node.local() == "param" { "external" } else { "variable" });
                self.module.globals.push(Global { binding, element: None });
            }
            "include" | "import" => {
                let Some(location) = self.required(node, "href").map(|it| it.text.trim().to_owned()) else { return };
                self.module.includes.push(Include { location, span: node.span(), is_import: node.local() == "import" });
            }
            "function" => self.function(node),
            "output" => self.module.hides_result |= node.value("method").is_some_and(|method| method != "xml"),
            "namespace-alias" => self.module.hides_result = true,
            name if SETTINGS.contains(&name) => {}
            _ => _ = self.misplaced(node),
        }
    }

    fn template(&mut self, node: Node<'_>) {
        let (name, mut patterns) = (node.value("name").map(|_| self.template_name(node)), Vec::new());
        if name.is_none() || node.has_attribute("match") {
            let priority = node.value("priority").and_then(|it| it.parse().ok());
            add_alternatives(self.expression(node, "match"), priority, &mut patterns);
        }
        let modes = node.value("mode").unwrap_or("#default").split_whitespace().map(Lowering::mode).collect();
        let body = self.content(node);
        self.module.templates.push(Template { name, patterns, modes, body });
    }

    fn function(&mut self, node: Node<'_>) {
        self.require_xslt2(node);
        let (name, body) = (self.name(node), self.content(node));
        let count = body.operands.iter().take_while(|it| matches!(it.kind, Kind::Binding("parameter", ..))).count();
        let mut operands = body.operands.into_vec();
        let instructions = operands.split_off(count).into();
        operands.push(Expr { operands: instructions, ..body });
        self.module.functions.push(term(Kind::Function(name), operands, node));
    }
}

fn add_alternatives(pattern: Expr, priority: Option<f64>, patterns: &mut Vec<(Expr, f64)>) {
    if matches!(pattern.kind, Kind::Operator("|" | "union")) {
        return pattern.operands.into_iter().for_each(|it| add_alternatives(it, priority, patterns));
    }
    let default = match (&pattern.kind, &pattern.operands[..]) {
        (Kind::Path(Start::Context), [Expr { kind: Kind::Step(_, test), predicates, .. }]) if predicates.is_empty() => {
            match test {
                Test::Name(_) => 0.0,
                Test::Wildcard(name) if name.prefix.is_some() || name.local != "*" => -0.25,
                _ => -0.5,
            }
        }
        _ => 0.5,
    };
    patterns.push((pattern, priority.unwrap_or(default)));
}

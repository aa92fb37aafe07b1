//! Lowers the instructions of XSLT to terms.
//!
//! | Instruction | Term |
//! |---|---|
//! | Any content | The keyword `sequence`, in which a binding holds for what follows it |
//! | `if`, `choose` | The keyword `if`: each test before its branch, and last the branch that is left |
//! | `for-each`, `for-each-group` | The keyword `for-each`: the list, its keys and the body |
//! | `value-of`, a value in braces | The keyword `value-of` |
//! | `apply-templates`, `call-template` | A typed operator, whose type is the mode or the name |
//! | One that is not understood | The keyword `unknown` |

use super::module::{Module, Needed};
use crate::syntax::expression::{Axis, Expanded, Expr, Kind, MAX_MODULE_TERMS, Name, Parsed, Start, Test, parse};
use crate::syntax::{Element, Node, Prefixes, Span, Symbol, Written, contains, is_ncname};

pub const XSLT: &str = "http://www.w3.org/1999/XSL/Transform";
const EXTENSION_PREFIXES: &str = "extension-element-prefixes";
const DEFAULT_NAMESPACE: &str = "xpath-default-namespace";

pub struct Lowering {
    pub module: Module,
    version: f64,
    /// Whether the text names either attribute anywhere. Few do, and then no ancestor need be searched for it.
    has_extensions: bool,
    has_default_namespace: bool,
    prefixes: Prefixes,
    /// The variables of the template that are in scope.
    locals: Vec<Expanded>,
}

pub fn term(kind: Kind, operands: Vec<Expr>, node: Node<'_>) -> Expr {
    // Finding the end of a start tag takes a scan, and only its name is ever shown.
    let (start, text) = (node.range().start, node.document().input_text());
    let length =
        text[start..].bytes().position(|it| matches!(it, b' ' | b'\t' | b'\n' | b'>' | b'/')).unwrap_or_default();
    Expr::new(kind, operands, Span::new(start, start + length))
}

fn keyword(word: &'static str, operands: Vec<Expr>, node: Node<'_>) -> Expr {
    term(Kind::Keyword(word), operands, node)
}

fn followed_by(term: Expr, more: impl IntoIterator<Item = Expr>) -> Expr {
    Expr { operands: term.operands.into_iter().chain(more).collect(), ..term }
}

impl Lowering {
    pub fn new(version: f64, root: Node<'_>) -> Self {
        let text = root.document().input_text();
        Lowering {
            module: Module { is_xslt1: version == 1.0, ..Module::default() },
            version,
            has_extensions: contains(text, EXTENSION_PREFIXES),
            has_default_namespace: version != 1.0 && contains(text, DEFAULT_NAMESPACE),
            prefixes: Prefixes::of(root),
            locals: Vec::new(),
        }
    }

    pub fn mode(name: &str) -> String {
        if name == "#default" { String::new() } else { name.rsplit(':').next().unwrap_or(name).to_owned() }
    }

    /// The instructions and the text in an element.
    pub fn content(&mut self, parent: Node<'_>) -> Expr {
        let (outer, mut operands) = (self.locals.len(), Vec::with_capacity(parent.elements().count()));
        for child in parent.children() {
            if child.is_text() && child.text().is_some_and(|text| !is_blank(text)) {
                operands.push(term(Kind::Text(child.text().unwrap_or_default().to_owned()), Vec::new(), parent));
            } else if child.is_element() && child.namespace() != XSLT {
                operands.push(self.literal(child));
            } else if child.is_element() && !matches!(child.local(), "sort" | "fallback") {
                operands.push(self.instruction(child));
            }
        }
        self.module.terms += operands.len();
        self.locals.truncate(outer);
        keyword("sequence", operands, parent)
    }

    pub fn literal(&mut self, node: Node<'_>) -> Expr {
        if self.has_extensions && is_extension(node) {
            return keyword("unknown", Vec::new(), node);
        }
        let mut operands = Vec::with_capacity(node.attributes().len() + 1);
        for attribute in node.attributes() {
            match (attribute.namespace(), attribute.name()) {
                (Some(XSLT), "use-attribute-sets") => operands.push(keyword("unknown", Vec::new(), node)),
                (Some(XSLT), _) => {}
                (namespace, local) => {
                    let value = Written::attribute(node, namespace, local).map(|it| self.value_template(&it));
                    let kind = Kind::Constructor("attribute", Some(expanded(namespace.unwrap_or_default(), local)));
                    operands.push(Expr::new(kind, value.unwrap_or_default(), attribute.range_qname().into()));
                }
            }
        }
        operands.push(self.content(node));
        term(Kind::Constructor("element", Some(expanded(node.namespace(), node.local()))), operands, node)
    }

    fn instruction(&mut self, node: Node<'_>) -> Expr {
        match node.local() {
            "value-of" | "text" if node.is_set("disable-output-escaping") => keyword("unknown", Vec::new(), node),
            "value-of" if self.module.is_xslt1 => keyword("value-of", vec![self.expression(node, "select")], node),
            "value-of" | "text" => keyword("value-of", vec![self.selection_or_content(node)], node),
            "copy-of" => self.expression(node, "select"),
            "if" => keyword("if", vec![self.expression(node, "test"), self.content(node)], node),
            "choose" => self.choice(node),
            "for-each" => {
                keyword("for-each", vec![self.expression(node, "select"), self.keys(node), self.content(node)], node)
            }
            "variable" | "param" => {
                let binding = self.binding(node, if node.local() == "param" { "parameter" } else { "let" });
                self.locals.extend(binding.name().map(Name::expanded));
                binding
            }
            "element" | "attribute" => self.constructor(node),
            "copy" => keyword("copy", vec![self.content_with_sets(node)], node),
            "apply-templates" => self.application(node),
            "call-template" => self.call(node),
            "comment" | "processing-instruction" | "message" | "namespace" => {
                term(Kind::Constructor("comment", None), vec![self.selection_or_content(node)], node)
            }
            "number" => {
                let value = node.has_attribute("value").then(|| self.expression(node, "value"));
                term(Kind::Operator("+"), Vec::from_iter(value), node)
            }
            "apply-imports" => keyword("unknown", Vec::new(), node),
            _ => self.instruction_of_xslt2(node),
        }
    }

    fn instruction_of_xslt2(&mut self, node: Node<'_>) -> Expr {
        let lowered = match node.local() {
            "sequence" => self.expression(node, "select"),
            "document" => term(Kind::Constructor("document", None), vec![self.content(node)], node),
            "for-each-group" => {
                let (list, keys) = (self.expression(node, "select"), self.keys(node));
                let grouping = ["group-by", "group-adjacent"].into_iter().filter(|&key| node.has_attribute(key));
                let keys = followed_by(keys, grouping.map(|key| self.expression(node, key)));
                keyword("for-each", vec![list, keys, self.content(node)], node)
            }
            "analyze-string" | "next-match" | "perform-sort" | "result-document" => {
                keyword("unknown", Vec::new(), node)
            }
            _ => return self.misplaced(node),
        };
        self.require_xslt2(node);
        lowered
    }

    pub fn require_xslt2(&mut self, node: Node<'_>) {
        if self.module.is_xslt1 {
            self.module.add_flaw("newer", node.span(), format!("XSLT 1.0 lacks `{}`", node.local()));
        }
    }

    /// Handles an element that XSLT does not allow here. It is no flaw if the stylesheet's version is later than 2.0.
    pub fn misplaced(&mut self, node: Node<'_>) -> Expr {
        if self.version <= 2.0 {
            let parent = node.parent_element().map_or("", Element::local);
            self.module.add_flaw("syntax", node.span(), format!("XSLT has no `{}` inside `{parent}`", node.local()));
        }
        keyword("unknown", Vec::new(), node)
    }

    fn choice(&mut self, node: Node<'_>) -> Expr {
        let mut operands = Vec::new();
        for branch in node.elements() {
            match (branch.namespace(), branch.local(), operands.len() % 2) {
                (XSLT, "when", 0) => operands.extend([self.expression(branch, "test"), self.content(branch)]),
                (XSLT, "otherwise", 0) => operands.push(self.content(branch)),
                (XSLT, "when" | "otherwise", _) => {
                    self.module.add_flaw("syntax", branch.span(), "no branch can follow `otherwise`")
                }
                _ => return self.misplaced(branch),
            }
        }
        if operands.len() < 2 {
            self.module.add_flaw("syntax", node.span(), "`choose` needs a `when`");
        }
        keyword("if", operands, node)
    }

    fn keys(&mut self, node: Node<'_>) -> Expr {
        let keys = node.all("sort").filter(|key| key.namespace() == XSLT).map(|key| self.selection_or(key, Axis::SELF));
        keyword("order by", keys.collect(), node)
    }

    fn application(&mut self, node: Node<'_>) -> Expr {
        let mut operands = vec![self.selection_or(node, Axis::CHILD), self.keys(node)];
        operands.extend(self.arguments(node));
        term(Kind::Typed("apply-templates", Lowering::mode(node.value("mode").unwrap_or_default())), operands, node)
    }

    fn call(&mut self, node: Node<'_>) -> Expr {
        let name = self.template_name(node);
        let call = term(Kind::Typed("call-template", name.clone()), self.arguments(node), node);
        self.module.needs.extend((!name.is_empty()).then_some((Needed::Template(name), call.span)));
        call
    }

    fn arguments(&mut self, node: Node<'_>) -> Vec<Expr> {
        node.all("with-param").map(|argument| self.binding(argument, "argument")).collect()
    }

    /// The element's `select`, or else a path to all the nodes on this axis.
    fn selection_or(&mut self, node: Node<'_>, axis: Axis) -> Expr {
        if node.has_attribute("select") {
            return self.expression(node, "select");
        }
        term(Kind::Path(Start::Context), vec![term(Kind::Step(axis, Test::Kind("node")), Vec::new(), node)], node)
    }

    fn selection_or_content(&mut self, node: Node<'_>) -> Expr {
        if node.has_attribute("select") { self.expression(node, "select") } else { self.content_with_sets(node) }
    }

    fn content_with_sets(&mut self, node: Node<'_>) -> Expr {
        followed_by(self.content(node), node.value("use-attribute-sets").map(|_| keyword("unknown", Vec::new(), node)))
    }

    pub fn binding(&mut self, node: Node<'_>, sort: &'static str) -> Expr {
        let (name, value) = (self.name(node), self.selection_or_content(node));
        let value = match value {
            _ if node.has_attribute("select") => Some(value),
            _ if value.operands.is_empty() => None,
            _ if node.has_attribute("as") => Some(value),
            _ => Some(term(Kind::Constructor("document", None), vec![value], node)),
        };
        Expr::new(Kind::binding(sort, name, node.value("as").map(Into::into)), Vec::from_iter(value), node.span())
    }

    fn constructor(&mut self, node: Node<'_>) -> Expr {
        let sort = if node.local() == "element" { "element" } else { "attribute" };
        let stated = [self.required(node, "name"), Written::attribute(node, None, "namespace")];
        let content = self.selection_or_content(node);
        if stated.iter().flatten().any(|it| it.text.contains('{')) {
            let name = stated.iter().flatten().flat_map(|it| self.value_template(it)).collect();
            return term(Kind::Constructor(sort, None), vec![keyword("sequence", name, node), content], node);
        }
        let mut name = self.name(node);
        if let Some(namespace) = node.attribute("namespace") {
            name.namespace = Some(namespace.into());
        } else if name.prefix.is_none() && sort == "element" {
            name.namespace = Some(node.default_namespace().unwrap_or_default().into());
        } else if let Name { prefix: Some(prefix), namespace: None, .. } = &name {
            self.module.add_flaw("prefix", node.span(), prefix.as_str());
        }
        Expr::new(Kind::Constructor(sort, Some(name)), vec![content], node.span())
    }

    /// The QName in the element's `name` attribute, which is required.
    pub fn name(&mut self, node: Node<'_>) -> Name {
        let text = self.required(node, "name").map(|it| it.text).unwrap_or_default();
        let (prefix, local) = text.trim().split_once(':').map_or((None, text.trim()), |it| (Some(it.0), it.1));
        if !text.is_empty() && !is_ncname(local) {
            self.module.add_flaw("syntax", node.span(), format!("`{text}` is no name"));
        }
        let namespace = prefix.map_or(Some(""), |prefix| node.namespace_of(prefix)).map(Symbol::new);
        Name { prefix: prefix.map(Symbol::new), local: local.into(), namespace }
    }

    /// The name of a template, with its namespace in braces if it has one.
    pub fn template_name(&mut self, node: Node<'_>) -> String {
        match self.name(node).expanded() {
            (Some(namespace), local) if !namespace.is_empty() => format!("{{{namespace}}}{local}"),
            (_, local) => local.to_string(),
        }
    }

    pub fn required<'a>(&mut self, node: Node<'a>, attribute: &str) -> Option<Written<'a>> {
        let written = Written::attribute(node, None, attribute);
        if written.is_none() {
            self.module.add_flaw("syntax", node.span(), format!("`{}` needs a `{attribute}`", node.local()));
        }
        written
    }

    pub fn expression(&mut self, node: Node<'_>, attribute: &str) -> Expr {
        match self.required(node, attribute) {
            Some(written) => self.parse(&written, 0..written.text.len()),
            None => term(Kind::Malformed, Vec::new(), node),
        }
    }

    /// Lowers an attribute value template to the expressions in its braces, and its literal text.
    fn value_template(&mut self, written: &Written<'_>) -> Vec<Expr> {
        let (text, mut pieces, mut at) = (&written.text, Vec::new(), 0);
        while let Some(open) = text[at..].find('{').map(|offset| at + offset + 1) {
            if text[open..].starts_with('{') {
                at = open + 1;
            } else if let Some(close) = closing_brace(&text[open..]).map(|offset| open + offset) {
                pieces.push(keyword("value-of", vec![self.parse(written, open..close)], written.node));
                at = close + 1;
            } else {
                self.module.add_flaw("syntax", written.node.span(), "a `{` is not closed");
                break;
            }
        }
        if pieces.len() != 1 || !(text.starts_with('{') && at == text.len()) {
            pieces.push(term(Kind::Text(text.clone()), Vec::new(), written.node));
        }
        pieces
    }

    fn parse(&mut self, written: &Written<'_>, range: std::ops::Range<usize>) -> Expr {
        let (node, placer) = (written.node, written.placer());
        let place = |span: Span| placer(Span::new(range.start + span.start(), range.start + span.end()));
        if self.module.terms > MAX_MODULE_TERMS.0 {
            return term(Kind::Malformed, Vec::new(), node);
        }
        let Parsed { mut tree, newer } = match parse(&written.text[range.clone()]) {
            Ok(parsed) => parsed,
            Err(error) => {
                self.module.add_flaw(if error.is_excess { "limit" } else { "syntax" }, place(error.span), error.cause);
                return term(Kind::Malformed, Vec::new(), node);
            }
        };
        if let Some((span, what)) = newer.filter(|_| self.module.is_xslt1) {
            self.module.add_flaw("newer", place(span), format!("XSLT 1.0 lacks {what}"));
        }
        self.module.terms += tree.bind(&mut |prefix| self.prefixes.namespace_at(node, prefix)) as usize;
        let default = self.has_default_namespace.then(|| inherited(node, DEFAULT_NAMESPACE).next()).flatten();
        tree.walk_mut(&mut |term| {
            term.span = place(term.span);
            match &mut term.kind {
                Kind::Variable(name) if self.locals.contains(&name.expanded()) => term.kind = Kind::Local(*name),
                Kind::Step(axis, Test::Name(name)) if *axis != Axis::ATTRIBUTE && name.prefix.is_none() => {
                    name.namespace = Some(default.unwrap_or_default().into())
                }
                _ => {}
            }
        });
        self.module.add_names_in(&tree);
        tree
    }
}

/// Nearly all text in a stylesheet is indentation, which the first test takes many bytes at a time.
fn is_blank(text: &str) -> bool {
    text.bytes().fold(0, u8::max) <= b' ' || text.trim().is_empty()
}

fn expanded(namespace: &str, local: &str) -> Name {
    Name { prefix: None, local: local.into(), namespace: Some(namespace.trim().into()) }
}

/// The offset of the first `}` that is not inside a string.
fn closing_brace(text: &str) -> Option<usize> {
    let mut quote = None;
    text.find(|character: char| {
        if matches!(character, '"' | '\'') && quote.is_none_or(|open| open == character) {
            quote = quote.xor(Some(character));
        }
        quote.is_none() && character == '}'
    })
}

/// The values of one of XSLT's standard attributes, from the element outwards.
fn inherited<'a>(node: Node<'a>, name: &'static str) -> impl Iterator<Item = &'a str> {
    let own = move |it: Node<'a>| if it.namespace() == XSLT { it.value(name) } else { it.attribute((XSLT, name)) };
    node.ancestors().filter_map(own)
}

fn is_extension(node: Node<'_>) -> bool {
    let mut prefixes = inherited(node, EXTENSION_PREFIXES).flat_map(str::split_whitespace);
    prefixes.any(|prefix| node.namespace_of(prefix) == Some(node.namespace()))
}

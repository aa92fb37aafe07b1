//! A file of XQuery 1.0.

use std::sync::LazyLock;

use regex::Regex;

use super::module::{Global, Module};
use crate::model::expression::PREDECLARED;
use crate::syntax::expression::{Expr, Kind, parse_module};
use crate::syntax::{Comment, Extent, QName, Source, Span, Symbol, contains};

static NAMED_ELEMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"element\(\s*(?:([\w.-]+):)?([\w.-]+)\s*\)").expect("it is valid"));
static OTHER_VERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"xquery\s+version\s*["'][2-9]"#).expect("it is valid"));
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)(?:\(:|<!--)\s*((?:bpel-audit|expect):.*?)\s*(?::\)|-->)[\s}]*").expect("it is valid")
});

pub fn read(source: &Source) -> Module {
    let mut tree = match parse_module(source.text()) {
        Ok(tree) => tree,
        Err(error) if error.is_excess => return Module::failed("limit", error.span, error.cause),
        Err(error) if OTHER_VERSION.is_match(source.text()) => {
            return Module::failed("dialect", error.span, "it is in another version of XQuery than 1.0");
        }
        Err(error) => return Module::failed("syntax", error.span, error.cause),
    };
    let predeclared = PREDECLARED.into_iter().chain([("xml", roxmltree::NS_XML_URI)]);
    let terms = tree.bind(&mut |prefix| predeclared.clone().find(|it| it.0 == prefix).map(|it| it.1.into())) as usize;
    let (mut module, mut namespaces) = (Module { terms, ..Module::default() }, Vec::new());
    module.add_names_in(&tree);
    for item in tree.operands {
        let is_setting = matches!(item.kind, Kind::Keyword(_)) && item.operands.is_empty();
        match &item.kind {
            Kind::Namespace(prefix, uri) => namespaces.push((*prefix, *uri)),
            Kind::Binding(..) => {
                let element = item.declared_type().and_then(|declared| named_element(declared, &namespaces));
                module.globals.push(Global { binding: item, element });
            }
            Kind::Function(_) => module.functions.push(item),
            _ if is_setting => {}
            _ => module.body = Some(item),
        }
    }
    if module.body.is_none() {
        module.add_flaw("foreign", Span::default(), "it has no body to evaluate");
    }
    module
}

fn named_element(declared: &str, namespaces: &[(Symbol, Symbol)]) -> Option<QName> {
    let found = NAMED_ELEMENT.captures(declared)?;
    let prefix = found.get(1).map_or("", |it| it.as_str());
    let namespace = namespaces.iter().rfind(|it| it.0 == prefix).map(|it| it.1.as_str());
    Some(QName::new(namespace.or(prefix.is_empty().then_some(""))?, &found[2]))
}

/// The `bpel-audit:` and `expect:` comments. Each covers the next line, and all of a term that starts that line.
pub fn directives(source: &Source, module: &Module) -> Vec<Comment> {
    let text = source.text();
    let found = (contains(text, "bpel-audit:") || contains(text, "expect:")).then(|| DIRECTIVE.captures_iter(text));
    let comment = |found: regex::Captures<'_>| {
        let (span, start) = (Span::from(found.get_match().range()), found.get_match().end());
        let start_tag = Span::new(start, source.line_span(source.line_of(start)).end());
        let end = module.trees().filter_map(|tree| end_of_term_at(tree, start)).fold(start_tag.end(), usize::max);
        Comment { text: found[1].to_owned(), span, elements: vec![Extent { start_tag, end }] }
    };
    found.into_iter().flatten().map(comment).collect()
}

fn end_of_term_at(term: &Expr, start: usize) -> Option<usize> {
    let next = term.operands.partition_point(|it| it.span.end() <= start);
    (term.span.start() == start).then_some(term.span.end()).or_else(|| end_of_term_at(term.operands.get(next)?, start))
}

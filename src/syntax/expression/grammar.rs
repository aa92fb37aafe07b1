//! The grammar of XQuery 1.0, which holds that of XPath 2.0, with the chains of comparisons that XPath 1.0 allows.
//!
//! No two alternatives of a rule start with the same bracket, so nothing nested is parsed twice.

use super::budget::Budget;
use super::plain_path::plain_path;
use super::tokens;
use super::tree::{Axis, Expr, Kind, Name, Start, Test, is_atomic};
use crate::syntax::source::Span;
use crate::syntax::symbol::Symbol;

pub use rules::{module, whole};

/// What the parser expects where a string does not end.
pub const CLOSING_QUOTE: &str = "a closing quote";

/// The binary operators by precedence, the lowest first.
const OPERATORS: [&[&str]; 9] = [
    &["or"],
    &["and"],
    &["=", "!=", "eq", "ne", "is"],
    &["<", "<=", ">", ">=", "lt", "le", "gt", "ge", "<<", ">>"],
    &["to"],
    &["+", "-"],
    &["*", "div", "idiv", "mod"],
    &["|", "union"],
    &["intersect", "except"],
];
const NODE_KINDS: &[&str] = &[
    "node",
    "text",
    "comment",
    "processing-instruction",
    "element",
    "attribute",
    "schema-element",
    "schema-attribute",
    "document-node",
];
const CONSTRUCTED: &[&str] = &["element", "attribute", "text", "comment", "document", "processing-instruction"];
const SETTINGS: &[&str] =
    &["boundary-space", "default", "base-uri", "construction", "ordering", "copy-namespaces", "option"];

type Parts = (Kind, Vec<Expr>);

peg::parser! {
    grammar rules(budget: &Budget) for str {
        pub rule whole() -> Expr
            = ({ budget.start_afresh() }) _ start:position!() prolog:prolog() body:expression() _ {
                let span = Span::new(start, body.span.end());
                if prolog.is_empty() { body } else { Expr::new(Kind::Keyword("module"), with(prolog, [body]), span) }
            }

        /// A file of XQuery. A library has no body.
        pub rule module() -> Expr
            = ({ budget.start_afresh() }) _ it:term(<
                prolog:prolog() body:expression()? _ { (Kind::Keyword("module"), with(prolog, body)) }
            >) { it }

        // Tokens

        rule _ = #{ |input, at| tokens::passes_if(at, !tokens::starts_gap(&input.as_bytes()[at..])) } / gap()
        rule gap() = quiet!{ blank() (&"(:" comment() blank())* }
        rule blank() = #{ tokens::blank }
        rule comment()
            = at:position!() "(:" nested(<([^ '(' | ':'] / comment() / !":)" !"(:" [_])* {}>) ":)" {
                budget.note_newer(at, "a comment")
            }

        rule ncname() -> &'input str = quiet!{ $(#{ tokens::ncname }) }
        rule qname() -> Name = first:ncname() second:(":" it:ncname() { it })? { qualified(first, second) }
        rule word(wanted: &'static str) -> &'static str
            = it:ncname() {? if it == wanted { Ok(wanted) } else { Err(wanted) } }
        rule one_of(words: &[&'static str]) -> &'static str = it:ncname() {? find(words, it) }
        rule variable() -> Name = "$" _ it:qname() { it }

        rule string() -> String = quoted('"') / quoted('\'')
        rule quoted(quote: char) -> String
            = [it if it == quote] pieces:($([it if it != quote]*) ++ doubled(quote))
              ([it if it == quote] / expected!(CLOSING_QUOTE)) {
                pieces.join(quote.encode_utf8(&mut [0]))
            }
        rule doubled(quote: char)
            = at:position!() quiet!{ [it if it == quote]*<2> } { budget.note_newer(at, "a doubled quote") }

        rule number() -> f64
            = text:$(quiet!{ (digit()+ ("." digit()*)? / "." digit()+) exponent()? }) {?
                text.parse().or(Err("a number"))
            }
        rule digit() = ['0'..='9']
        rule exponent() = at:position!() ['e' | 'E'] ['+' | '-']? digit()+ { budget.note_newer(at, "an exponent") }

        // Bookkeeping

        rule term(parts: rule<Parts>) -> Expr = start:position!() it:parts() end:position!() {?
            budget.term().map(|()| Expr::new(it.0, it.1, Span::new(start, end)))
        }
        rule nested<T>(inner: rule<T>) -> T = ({? budget.enter() }) it:inner()? {?
            budget.leave();
            it.ok_or("an expression")
        }
        // Skips alternatives that cannot match. The second pass tries them all, so that an error lists what was
        // expected.
        rule may_be(test: fn(&str) -> bool)
            = #{ |input, at| tokens::passes_if(at, budget.is_second_pass() || test(&input[at..])) }
        rule counted() = {? budget.operator() }

        // Expressions

        rule expression() -> Expr = first:single() more:(_ "," _ it:single() { it })* {
            if more.is_empty() { first } else { listed(Kind::Operator(","), with(vec![first], more)) }
        }
        rule single() -> Expr = nested(<
            may_be(tokens::starts_keyword) it:term(<keyword_expression()>) { it } / operations()
        >)
        rule keyword_expression() -> Parts = flwor() / quantified() / typeswitch() / conditional() / update()

        rule flwor() -> Parts
            = bindings:(bindings() ++ _) filter:(_ it:clause("where") { it })? order:(_ it:term(<order_by()>) { it })?
              _ result:clause("return") {
                let clauses = filter.into_iter().chain(order).chain([result]);
                (Kind::Keyword("flwor"), with(flat(bindings), clauses))
            }
        rule bindings() -> Vec<Expr>
            = word("for") _ all:(iteration("for") ++ (_ "," _)) { flat(all) }
            / word("let") _ all:(term(<assignment("let")>) ++ (_ "," _)) { all }
        rule iteration(keyword: &'static str) -> Vec<Expr>
            = start:position!() bound:variable() declared:declared_type()
              position:(_ word("at") _ it:term(<parameter("at")>) { it })?
              _ word("in") _ source:single() {
                let span = Span::new(start, source.span.end());
                with(vec![Expr::new(Kind::binding(keyword, bound, declared), vec![source], span)], position)
            }
        rule assignment(keyword: &'static str) -> Parts
            = bound:variable() declared:declared_type() _ ":=" _ value:single() {
                (Kind::binding(keyword, bound, declared), vec![value])
            }
        rule parameter(keyword: &'static str) -> Parts
            = bound:variable() { (Kind::binding(keyword, bound, None), Vec::new()) }
        rule typed_parameter(keyword: &'static str) -> Parts
            = bound:variable() declared:declared_type() { (Kind::binding(keyword, bound, declared), Vec::new()) }
        rule clause(keyword: &'static str) -> Expr
            = term(<word(keyword) _ it:single() { (Kind::Keyword(keyword), vec![it]) }>)
        rule order_by() -> Parts
            = (word("stable") _)? word("order") _ word("by") _ keys:(order_key() ++ (_ "," _)) {
                (Kind::Keyword("order by"), keys)
            }
        rule order_key() -> Expr
            = key:single() (_ one_of(&["ascending", "descending"]))? (_ word("empty") _ one_of(&["greatest", "least"]))?
              (_ word("collation") _ string())? { key }

        rule quantified() -> Parts
            = keyword:one_of(&["some", "every"]) _ all:(iteration(keyword) ++ (_ "," _)) _ test:clause("satisfies") {
                (Kind::Keyword(keyword), with(flat(all), [test]))
            }
        rule conditional() -> Parts
            = word("if") _ "(" _ test:expression() _ ")" _ word("then") _ yes:single() _ word("else") _ no:single() {
                (Kind::Keyword("if"), vec![test, yes, no])
            }
        rule typeswitch() -> Parts
            = word("typeswitch") _ "(" _ subject:expression() _ ")" cases:(_ it:term(<case()>) { it })+ {
                (Kind::Keyword("typeswitch"), with(vec![subject], cases))
            }
        rule case() -> Parts
            = word("case") _ bound:(it:term(<parameter("case")>) _ word("as") _ { it })? sequence_type()
              _ result:clause("return") {
                (Kind::Keyword("case"), bound.into_iter().chain([result]).collect())
            }
            / word("default") _ bound:term(<parameter("case")>)? _ result:clause("return") {
                (Kind::Keyword("default"), bound.into_iter().chain([result]).collect())
            }

        // The Update Facility, which Oracle has
        rule update() -> Parts
            = word("copy") _ copies:(term(<assignment("let")>) ++ (_ "," _)) _ changes:clause("modify")
              _ result:clause("return") {
                (Kind::Keyword("update"), with(copies, [changes, result]))
            }
            / change() _ first:single() second:(_ position() _ it:single() { it })? {
                (Kind::Keyword("update"), with(vec![first], second))
            }
        rule change()
            = one_of(&["insert", "delete", "replace", "rename"]) _ (word("value") _ word("of") _)?
              one_of(&["node", "nodes"])
        rule position()
            = (word("as") _ one_of(&["first", "last"]) _ &word("into"))?
              one_of(&["into", "before", "after", "with", "as"])

        rule operations() -> Expr
            = first:typed() rest:(_ may_be(tokens::goes_on) sign:operator() counted() _ it:typed() { (sign, it) })* {
                by_precedence(first, &mut rest.into_iter().peekable(), 0)
            }
        rule operator() -> &'static str
            = it:$(quiet!{ "!=" / "<=" / ">=" / "<<" / ">>" / ['=' | '<' | '>' | '+' | '-' | '*' | '|'] / ncname() }) {?
                OPERATORS.iter().find_map(|level| find(level, it).ok()).ok_or("an operator")
            }
        rule typed() -> Expr
            = operand:signed()
              conversions:(_ may_be(tokens::goes_on) it:conversion() counted() end:position!() { (it, end) })* {
                conversions.into_iter().fold(operand, |inner, (kind, end)| {
                    let span = Span::new(inner.span.start(), end);
                    Expr::new(kind, vec![inner], span)
                })
            }
        rule conversion() -> Kind
            = word("instance") _ word("of") _ it:$sequence_type() { Kind::Typed("instance of", it.to_owned()) }
            / word("treat") _ word("as") _ it:$sequence_type() { Kind::Typed("treat as", it.to_owned()) }
            / word("castable") _ word("as") _ it:$(qname() (_ "?")?) { Kind::Typed("castable as", it.to_owned()) }
            / word("cast") _ word("as") _ it:$(qname() (_ "?")?) { Kind::Typed("cast as", it.to_owned()) }
        rule signed() -> Expr
            = signs:(at:position!() it:("-" { "-" } / "+" { "+" }) counted() _ { (at, it) })* operand:path() {
                signs.into_iter().rfold(operand, |inner, (start, sign)| {
                    let span = Span::new(start, inner.span.end());
                    Expr::new(Kind::Operator(sign), vec![inner], span)
                })
            }

        // Paths

        rule path() -> Expr
            = #{ |input, at| plain_path(input, at, budget) }
            / start:position!() steps:further_step()+ end:position!() {
                Expr::new(Kind::Path(Start::Root), chained(None, steps), Span::new(start, end))
            }
            / term(<"/" !(_ ['/' | '(']) { (Kind::Path(Start::Root), Vec::new()) }>)
            / start:position!() first:step() rest:(_ it:further_step() { it })* end:position!() {
                let from = if matches!(first.kind, Kind::Step(..)) { Start::Context } else { Start::Operand };
                match from == Start::Operand && rest.is_empty() {
                    true => first,
                    false => Expr::new(Kind::Path(from), chained(Some(first), rest), Span::new(start, end)),
                }
            }
        rule further_step() -> (Option<Box<Expr>>, Expr)
            = _ descent:(&"//" it:descent() { Some(Box::new(it)) } / "/" { None }) _ it:step() { (descent, it) }
        rule descent() -> Expr = term(<"//" { any_node(Axis::DESCENDANT_OR_SELF) }>)
        rule step() -> Expr
            = it:term(<plain_step() / primary() / axis_step()>) predicates:(_ "[" _ it:expression() _ "]" { it })* {
                Expr { predicates: predicates.into(), ..it }
            }
        // Fast path for a bare child name, the commonest step, which would otherwise be tried as each keyword first.
        rule plain_step() -> Parts = quiet!{
            first:ncname() second:(":" it:ncname() { it })?
            (&['/' | '[' | ']' | ')' | ',' | '}' | '='] / ![_] / &(blank() [')' | ',' | '}' | '=' | '!'])) {
                (Kind::Step(Axis::CHILD, Test::Name(qualified(first, second))), Vec::new())
            }
        }
        rule axis_step() -> Parts
            = ".." { any_node(Axis::PARENT) }
            / "." { any_node(Axis::SELF) }
            / axis:axis() test:test() { (Kind::Step(axis, test), Vec::new()) }
        rule axis() -> Axis
            = "@" _ { Axis::ATTRIBUTE }
            / it:named_axis() _ "::" _ { it }
            / &(one_of(&["attribute", "schema-attribute"]) _ "(") { Axis::ATTRIBUTE }
            / { Axis::CHILD }
        rule named_axis() -> Axis = it:ncname() {? Axis::named(it).ok_or("a keyword") }
        rule test() -> Test
            = it:kind_test() { Test::Kind(it) }
            / "*" local:(":" it:ncname() { it })? { Test::Wildcard(name(None, local.unwrap_or("*"))) }
            / prefix:ncname() ":*" { Test::Wildcard(name(Some(prefix), "*")) }
            / it:qname() { Test::Name(it) }
        rule kind_test() -> &'static str
            = it:one_of(NODE_KINDS) _ "(" _ nested(<(type_argument() ** (_ "," _)) {}>) _ ")" { it }
        rule type_argument() = kind_test() {} / string() {} / "*" / qname() "?"?
        rule sequence_type() = (kind_test() {} / qname() (_ "(" _ ")")?) (_ ['?' | '*' | '+'])?
        rule declared_type() -> Option<Box<str>> = (_ word("as") _ it:$(sequence_type() _) { it.trim().into() })?

        rule primary() -> Parts
            = it:variable() { (Kind::Variable(it), Vec::new()) }
            / it:string() { (Kind::Text(it), Vec::new()) }
            / it:number() { (Kind::Number(it), Vec::new()) }
            / ("(#" (!"#)" [_])* "#)" _)+ it:enclosed() { (Kind::Keyword("pragma"), it) }
            / "(" _ it:expression()? _ ")" { (Kind::Group, it.into_iter().collect()) }
            / direct_constructor()
            / computed_constructor()
            / !((one_of(NODE_KINDS) / one_of(&["if", "typeswitch"])) _ "(") function:qname()
              _ "(" _ arguments:(single() ** (_ "," _)) _ ")" { (Kind::Call(function), arguments) }

        // Constructors

        rule enclosed() -> Vec<Expr> = "{" _ it:expression()? _ "}" { it.into_iter().collect() }
        rule computed_constructor() -> Parts
            = kind:one_of(CONSTRUCTED) _ given:(it:qname() _ { it })? first:enclosed()
              content:(_ it:enclosed() { it })? {
                (Kind::Constructor(kind, given), with(first, content.into_iter().flatten()))
            }
            / keyword:one_of(&["ordered", "unordered", "validate"]) _ (one_of(&["lax", "strict"]) _)? it:enclosed() {
                (Kind::Keyword(keyword), it)
            }
        rule direct_constructor() -> Parts = "<" !"/" it:nested(<markup()>) { it }
        rule markup() -> Parts
            = "!--" (!"-->" [_])* "-->" { (Kind::Constructor("comment", None), Vec::new()) }
            / "?" (!"?>" [_])* "?>" { (Kind::Constructor("processing-instruction", None), Vec::new()) }
            / tag:qname() attributes:(blank() it:term(<attribute()>) { it })* blank() content:element_content(&tag) {
                (Kind::Constructor("element", Some(tag)), with(attributes, content))
            }
        rule element_content(tag: &Name) -> Vec<Expr>
            = "/>" { Vec::new() }
            / ">" content:content()* blank() "</" closing:qname() blank() ">" {?
                if closing == *tag { Ok(flat(content)) } else { Err("the end tag") }
            }
        // White space between tags and braces is no content.
        rule content() -> Vec<Expr>
            = blank() &(!"<![CDATA[" "<" / !"{{" "{") it:(enclosed() / it:term(<direct_constructor()>) { vec![it] }) {
                it
            }
            / !(blank() "</") it:term(<text:$(content_character()+) { characters(text) }>) { vec![it] }
        rule content_character() = "<![CDATA[" (!"]]>" [_])* "]]>" / "{{" / "}}" / [^ '<' | '{' | '}']
        rule attribute() -> Parts
            = "xmlns" prefix:(":" it:ncname() { it })? blank() "=" blank() uri:string() {
                (namespace_binding(prefix.unwrap_or_default(), &uri), Vec::new())
            }
            / key:qname() blank() "=" blank() value:(attribute_value('"') / attribute_value('\'')) {
                (Kind::Constructor("attribute", Some(key)), value)
            }
        rule attribute_value(quote: char) -> Vec<Expr>
            = [it if it == quote] pieces:attribute_piece(quote)* [it if it == quote] { flat(pieces) }
        rule attribute_piece(quote: char) -> Vec<Expr>
            = it:term(<text:$(attribute_character(quote)+) { characters(text) }>) { vec![it] }
            / enclosed()
        rule attribute_character(quote: char) = "{{" / "}}" / doubled(quote) / [it if ![quote, '{', '}'].contains(&it)]

        // The prolog

        rule prolog() -> Vec<Expr> = (it:declaration() _ ";" _ { it })*
        rule declaration() -> Expr = term(<
            word("xquery") _ word("version") _ settings() { (Kind::Keyword("version"), Vec::new()) }
            / word("import") _ one_of(&["schema", "module"]) _ bound:namespace()? _ settings() {
                (bound.unwrap_or(Kind::Keyword("import")), Vec::new())
            }
            / word("module") _ bound:namespace() { (bound, Vec::new()) }
            / word("declare") _ it:declared() { it }
        >)
        rule declared() -> Parts
            = it:namespace() { (it, Vec::new()) }
            / word("variable") _ it:typed_parameter("external") _ word("external") { it }
            / word("variable") _ it:assignment("variable") { it }
            / word("function") _ function:qname() _ "(" _ parameters:(term(<typed_parameter("parameter")>) ** (_ "," _))
              _ ")" result:declared_type() _ body:(enclosed() / word("external") { Vec::new() }) {
                let body = body.into_iter().map(|it| converted(it, result.as_deref()));
                (Kind::Function(function), with(parameters, body))
            }
            / keyword:one_of(SETTINGS) _ settings() { (Kind::Keyword(keyword), Vec::new()) }
        rule namespace() -> Kind
            = word("namespace") _ prefix:ncname() _ "=" _ uri:string() { namespace_binding(prefix, &uri) }
            / word("default") _ word("element") _ word("namespace") _ uri:string() { namespace_binding("", &uri) }
        rule settings() = (string() {} / qname() {} / ",") ** _
    }
}

fn name(prefix: Option<&str>, local: &str) -> Name {
    Name { prefix: prefix.map(Symbol::new), local: local.into(), namespace: None }
}

fn qualified(first: &str, second: Option<&str>) -> Name {
    second.map_or_else(|| name(None, first), |local| name(Some(first), local))
}

fn namespace_binding(prefix: &str, uri: &str) -> Kind {
    Kind::Namespace(prefix.into(), uri.into())
}

fn find(words: &[&'static str], word: &str) -> Result<&'static str, &'static str> {
    words.iter().copied().find(|&known| known == word).ok_or("a keyword")
}

fn characters(text: &str) -> Parts {
    (Kind::Text(text.to_owned()), Vec::new())
}

/// Wraps a function's body in a cast if its return type is atomic, since XQuery then atomises the result.
fn converted(body: Expr, declared: Option<&str>) -> Expr {
    let (span, Some(declared)) = (body.span, declared.filter(|it| is_atomic(it))) else { return body };
    Expr::new(Kind::Typed("cast as", declared.to_owned()), vec![body], span)
}

fn any_node(axis: Axis) -> Parts {
    (Kind::Step(axis, Test::Kind("node")), Vec::new())
}

fn with(mut first: Vec<Expr>, more: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
    let more = more.into_iter();
    first.reserve_exact(more.size_hint().0);
    first.extend(more);
    first
}

/// Flattens the steps of a path. Each of `further` may be preceded by the `descendant-or-self` step of a `//`.
fn chained(first: Option<Expr>, further: Vec<(Option<Box<Expr>>, Expr)>) -> Vec<Expr> {
    let mut steps = Vec::with_capacity(1 + further.len());
    steps.extend(first);
    for (descent, step) in further {
        steps.extend(descent.map(|it| *it));
        steps.push(step);
    }
    steps
}

fn flat(lists: Vec<Vec<Expr>>) -> Vec<Expr> {
    let mut all = Vec::with_capacity(lists.iter().map(Vec::len).sum());
    lists.into_iter().for_each(|list| all.extend(list));
    all
}

fn listed(kind: Kind, items: Vec<Expr>) -> Expr {
    let span = Span::new(items[0].span.start(), items[items.len() - 1].span.end());
    Expr::new(kind, items, span)
}

/// Precedence climbing: folds in the operators of level `loosest` and above, associating to the left.
fn by_precedence(
    mut left: Expr,
    rest: &mut std::iter::Peekable<std::vec::IntoIter<(&'static str, Expr)>>,
    loosest: usize,
) -> Expr {
    let level = |operator: &str| OPERATORS.iter().position(|level| level.contains(&operator)).unwrap_or_default();
    while let Some((operator, operand)) = rest.next_if(|(operator, _)| level(operator) >= loosest) {
        let right = by_precedence(operand, rest, level(operator) + 1);
        left = listed(Kind::Operator(operator), vec![left, right]);
    }
    left
}

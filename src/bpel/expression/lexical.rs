//! Finds variables in code for which there is no parser here: XPath 2.0, XQuery and unknown extensions.

use super::{Environment, functions};
use crate::bpel::{Access, Certainty, Place, Purpose, Segment, VarId};

/// The text cut at its quotes: each piece, and whether it is the inside of a string.
pub fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let (mut rest, mut quote) = (Some(text), None);
    std::iter::from_fn(move || {
        let (text, quoted) = (rest?, quote.is_some());
        let end = text.find(|character| quote.map_or(matches!(character, '"' | '\''), |open| open == character));
        quote = end.filter(|_| !quoted).map(|at| char::from(text.as_bytes()[at]));
        rest = end.map(|at| &text[at + 1..]);
        Some((&text[..end.unwrap_or(text.len())], quoted))
    })
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// Everything in the text that could be a name, with and without what follows a dot or a dash.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character| !is_name_character(character)).filter(|word| !word.is_empty());
    words.flat_map(|word| [word].into_iter().chain(word.split('.')).chain(word.split(['.', '-'])))
}

/// The declared variables that any word of the text names, in order and without repeats.
pub fn named_variables(text: &str, environment: &dyn Environment) -> Vec<VarId> {
    let mut variables: Vec<_> = words(text).filter_map(|word| environment.declared(word)).collect();
    variables.sort();
    variables.dedup();
    variables
}

/// What an XPath 2.0 or XQuery expression reads: each `$name` that it does not bind itself, and each variable that
/// it passes to `getVariableData` and the like.
pub fn dollar_reads(text: &str, environment: &mut dyn Environment) -> Vec<Access> {
    let text = without_comments(text);
    let (mut reads, mut bound) = (Vec::new(), Vec::new());
    let mut code_before = "";
    for (piece, quoted) in pieces(&text) {
        if quoted && takes_variable_name(code_before) {
            reads.extend(read_of(piece, Certainty::Conditional, environment));
        }
        // In XQuery, braces hold code even between quotes, and a stray apostrophe in an element opens no string.
        if !quoted || piece.contains('{') {
            for (at, _) in piece.match_indices('$') {
                let after = &piece[at + 1..];
                let (name, following) = after.split_at(after.find(|it| !is_name_character(it)).unwrap_or(after.len()));
                if binds(&piece[..at], following) {
                    bound.push(name);
                } else if !bound.contains(&name) && !following.starts_with(':') {
                    reads.extend(read_of(
                        name,
                        if quoted { Certainty::Guessed } else { Certainty::Conditional },
                        environment,
                    ));
                }
            }
        }
        code_before = piece;
    }
    reads
}

fn read_of(name: &str, certainty: Certainty, environment: &mut dyn Environment) -> Option<Access> {
    environment.declared(name).or_else(|| environment.declared(name.split('.').next()?))?;
    let place: Place = environment.reference(name);
    Some(Access::new(place.then(Segment::Any), Purpose::Evaluate).at_most(certainty))
}

fn takes_variable_name(code: &str) -> bool {
    let callee = code.trim_end().strip_suffix('(').unwrap_or_default().trim_end();
    let function = callee.rsplit(|character| !is_name_character(character)).next().unwrap_or_default();
    functions::names_a_variable(function) || functions::reads_a_property(function)
}

/// Whether a `$name` between these two texts is bound by `for`, `let`, `some`, `every` or a function's head.
/// `declare variable $name ... external` does not bind: it asks for the process's variable.
fn binds(before: &str, after: &str) -> bool {
    let after = after.trim_start();
    let keyword = after.split(|character| !is_name_character(character)).next().unwrap_or_default();
    let is_external =
        before.trim_end().ends_with("variable") && after.split(';').next().is_some_and(|it| it.contains("external"));
    !is_external && (after.starts_with(":=") || matches!(keyword, "in" | "at" | "as"))
}

fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, (_, after))) =
        rest.split_once("(:").and_then(|(before, tail)| Some((before, tail.split_once(":)")?)))
    {
        kept.push_str(before);
        kept.push(' ');
        rest = after;
    }
    kept + rest
}

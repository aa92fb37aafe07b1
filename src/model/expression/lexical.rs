//! Guesses the variables in a text that has no tree: an expression that does not parse, or an unknown extension.

use super::environment::Environment;
use super::functions;
use crate::model::access::{Access, Certainty, Purpose};
use crate::model::ids::VarId;
use crate::model::place::{Place, Segment};
use crate::sorting::distinct;

/// The text cut at its quotes: each piece, and whether it is the inside of a string.
fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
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
    distinct(words(text).filter_map(|word| environment.declared(word)))
}

/// Each declared variable that is written as `$name`, or passed to `getVariableData` and the like.
pub fn dollar_reads(text: &str, environment: &mut dyn Environment) -> Vec<Access> {
    let (mut reads, mut code_before) = (Vec::new(), "");
    for (piece, quoted) in pieces(text) {
        if quoted && takes_variable_name(code_before) {
            reads.extend(read_of(piece, environment));
        }
        // With a quote missing, code looks like a string.
        for after in piece.split('$').skip(1) {
            reads.extend(read_of(after.split(|it| !is_name_character(it)).next().unwrap_or_default(), environment));
        }
        code_before = piece;
    }
    reads
}

fn read_of(name: &str, environment: &mut dyn Environment) -> Option<Access> {
    environment.declared(name).or_else(|| environment.declared(name.split('.').next()?))?;
    let place: Place = environment.reference(name);
    Some(Access::new(place.then(Segment::Any), Purpose::Evaluate).at_most(Certainty::Guessed))
}

fn takes_variable_name(code: &str) -> bool {
    let callee = code.trim_end().strip_suffix('(').unwrap_or_default().trim_end();
    let function = callee.rsplit(|character| !is_name_character(character)).next().unwrap_or_default();
    functions::names_a_variable(function) || functions::reads_a_property(function)
}

//! Finds variables in Java and JavaScript, by their tokens alone.

use super::environment::Environment;
use super::walker::Walker;
use crate::model::access::{Access, Certainty, Manner, Purpose};
use crate::model::ids::VarId;
use crate::model::place::Place;
use crate::sorting::distinct;
use crate::syntax::expression::parse;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(&'a str),
    Other(char),
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let length = if rest.starts_with("//") {
            up_to("\n")
        } else if rest.starts_with("/*") {
            up_to("*/")
        } else if let Some(length) = string_length(rest) {
            tokens.push(Token::Text(&rest[1..length - 1]));
            length
        } else if is_word(first) {
            let length = rest.find(|it| !is_word(it)).unwrap_or(rest.len());
            tokens.push(Token::Word(&rest[..length]));
            length
        } else {
            tokens.push(Token::Other(first));
            first.len_utf8()
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length of the string that starts here and ends on its line.
fn string_length(code: &str) -> Option<usize> {
    let quote = code.bytes().next().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut is_escaped = true;
    let closes = |byte: u8| {
        let closes = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    code.bytes().take_while(|&byte| byte != b'\n').position(closes).map(|at| at + 1)
}

/// The variables that the code names outside comments, as an identifier or as a whole string.
pub fn identifiers(code: &str, environment: &dyn Environment) -> Vec<VarId> {
    let name = |token| match token {
        Token::Word(name) | Token::Text(name) => environment.declared(name),
        Token::Other(_) => None,
    };
    distinct(tokens(code).into_iter().filter_map(name))
}

/// What Java code does through `getVariableData` and `setVariableData`. Any statement may be under a condition.
pub fn accessor_calls(code: &str, environment: &mut dyn Environment) -> Vec<Access> {
    let (tokens, mut accesses) = (tokens(code), Vec::<Access>::new());
    for (at, token) in tokens.iter().enumerate() {
        let Token::Text(name) = *token else { continue };
        let Some(variable) = environment.declared(name) else { continue };
        let guess = |purpose| Access::new(Place::whole(variable), purpose).at_most(Certainty::Guessed);
        match tokens[..at] {
            [.., Token::Word("getVariableData"), Token::Other('(')] => {
                let (place, length) = accessed(&tokens[at..], 0, environment);
                let manner =
                    if is_cast(&tokens[..at - 2], &tokens[at..], length) { Manner::Cast } else { Manner::Plain };
                let follows_a_write = accesses.iter().any(|it| it.is_write() && it.place.variable == variable);
                let purpose = if follows_a_write { Purpose::Inspect } else { Purpose::Evaluate };
                accesses.push(Access { manner, ..Access::new(place.clone(), purpose).at_most(Certainty::Conditional) });
                // The result is the node itself, which the code may go on to change.
                accesses.push(Access::new(place, Purpose::Extension).at_most(Certainty::Guessed));
            }
            [.., Token::Word("setVariableData"), Token::Other('(')] => {
                let write = Access::new(accessed(&tokens[at..], 1, environment).0, Purpose::CopyOfCall);
                accesses.push(Access { manner: Manner::Creating, ..write.at_most(Certainty::Conditional) });
            }
            _ => accesses.extend([guess(Purpose::Inspect), guess(Purpose::Extension)]),
        }
    }
    accesses
}

/// Whether `(String)` casts the call's own result, and its query calls no function. `length` is the number of tokens
/// from the first argument to the end of the call.
fn is_cast(before: &[Token<'_>], from_arguments: &[Token<'_>], length: usize) -> bool {
    let (arguments, after) = from_arguments.split_at(length);
    matches!(before, [.., Token::Other('(' | '.'), Token::Word("String"), Token::Other(')')])
        && after.first() != Some(&Token::Other('.'))
        && arguments.iter().all(|token| !matches!(token, Token::Text(text) if text.contains('(')))
}

/// The place that a call's arguments name (a variable, a part and a query), ignoring the last `trailing` ones. Also
/// returns the number of tokens up to the end of the call.
fn accessed(tokens: &[Token<'_>], trailing: usize, environment: &mut dyn Environment) -> (Place, usize) {
    let (mut arguments, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Other(',' | ')') if depth == 0 => {
                arguments.push(if let [Token::Text(text)] = tokens[start..at] { Some(text) } else { None });
                start = at + 1;
            }
            Token::Other('(') => depth += 1,
            Token::Other(')') => depth -= 1,
            _ => {}
        }
        if start > at && *token == Token::Other(')') {
            break;
        }
    }
    let Token::Text(variable) = tokens[0] else { unreachable!("the caller has seen the name") };
    let named = arguments.get(1..arguments.len().saturating_sub(trailing)).unwrap_or_default();
    let mut query = named.last().copied().flatten().and_then(|text| parse(text).ok());
    query
        .iter_mut()
        .for_each(|query| _ = query.tree.bind(&mut |prefix| environment.namespace(&prefix).map(Into::into)));
    let named: Vec<_> = named.iter().map(|text| Some(((*text)?, query.as_ref().map(|query| &query.tree)))).collect();
    (Walker::new(environment).named_place(variable, &named), start)
}

//! The commonest tokens and look-aheads of the grammar, which scan bytes far faster than generated rules do.

use peg::RuleResult;

/// The words that start an expression which is not an operation.
const KEYWORDS: [&str; 11] =
    ["for", "let", "some", "every", "typeswitch", "if", "copy", "insert", "delete", "replace", "rename"];

/// By byte: whether it is an ASCII character that a name may hold.
const IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
        byte += 1;
    }
    table
};

pub fn blank(input: &str, at: usize) -> RuleResult<()> {
    let spaces = input.as_bytes()[at..].iter().take_while(|it| matches!(it, b' ' | b'\t' | b'\n' | b'\r'));
    RuleResult::Matched(at + spaces.count(), ())
}

pub fn ncname(input: &str, at: usize) -> RuleResult<()> {
    let length = name_length(&input[at..]);
    passes_if(at + length, length > 0)
}

pub fn passes_if(end: usize, is_match: bool) -> RuleResult<()> {
    if is_match { RuleResult::Matched(end, ()) } else { RuleResult::Failed }
}

pub fn starts_keyword(rest: &str) -> bool {
    KEYWORDS.contains(&&rest[..name_length(rest)])
}

/// Whether an operator may follow: the text does not end, and no bracket or comma ends the operand.
pub fn goes_on(rest: &str) -> bool {
    !matches!(rest.as_bytes().first(), None | Some(b')' | b']' | b'}' | b','))
}

/// Whether white space or a comment starts here.
pub fn starts_gap(rest: &[u8]) -> bool {
    matches!(rest, [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'(', b':', ..])
}

pub fn name_length(text: &str) -> usize {
    let ascii = text.bytes().take_while(|&byte| IS_IN_NAME[usize::from(byte)]).count();
    if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return 0;
    }
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    let is_in_name =
        |it: char| it.is_alphanumeric() || matches!(it, '_' | '-' | '.' | '\u{b7}' | '\u{300}'..='\u{36f}');
    text.len() - text[ascii..].trim_start_matches(is_in_name).len()
}

//! One file for each output format.

pub mod automaton;
pub mod comparison;
pub mod derivation;
pub mod dot;
pub mod experiment;
pub mod facts;
pub mod github;
pub mod graph_json;
pub mod html;
pub mod json;
pub mod picture;
pub mod plot;
pub mod reference;
pub mod rule_error;
pub mod sarif;
pub mod short;
pub mod summary;
pub mod text;
mod trace;
pub mod verdicts;

/// Whether a terminal or an editor would act on the character instead of showing it.
fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A user's text as one harmless line.
pub fn printable(text: &str) -> String {
    let shown = |character: char| {
        if is_active(character) { character.escape_default().collect() } else { String::from(character) }
    };
    text.chars().map(shown).collect()
}

/// Such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

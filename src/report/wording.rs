//! Plurals, and the escaping of a user's text for display.

/// Whether a terminal or an editor would act on the character instead of showing it.
pub(super) fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes control and bidirectional characters, so that a user's text prints safely on one line.
pub fn printable(text: &str) -> String {
    let shown = |character: char| {
        if is_active(character) { character.escape_default().collect() } else { String::from(character) }
    };
    text.chars().map(shown).collect()
}

/// Such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix("ty") {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ties"),
        None if noun.ends_with('s') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

pub fn also_in(copies: usize) -> Option<String> {
    (copies > 0).then(|| format!("also in {}", counted(copies, "identical process")))
}

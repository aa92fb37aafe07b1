//! Plurals, and the escaping of a user's text for display.

/// Whether a terminal or an editor would act on the character instead of showing it.
pub(super) fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A quick test that the text has no active character, apart from line feeds and tabs. It may fail a text that has
/// none.
fn is_plain(text: &str) -> bool {
    // Every active character starts with one of these bytes. A fold, which cannot stop early, is vectorised.
    let may_be_active = |byte: u8| matches!(byte, 0..b'\t' | 0x0b..b' ' | 0x7f | 0xc2 | 0xe2);
    !text.bytes().fold(false, |any, byte| any | may_be_active(byte))
}

/// Escapes control and bidirectional characters, so that a user's text prints safely on one line.
pub fn printable(text: &str) -> String {
    if is_plain(text) && !text.contains(['\n', '\t']) {
        return text.to_owned();
    }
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

/// The text with a question mark for each byte of a character that a terminal would act on.
pub(super) fn defused(text: &str) -> String {
    let mut defused = text.to_owned();
    if is_plain(text) {
        return defused;
    }
    for (at, active) in text.match_indices(|it| !matches!(it, ' '..='~' | '\n' | '\t') && is_active(it)) {
        defused.replace_range(at..at + active.len(), &"?".repeat(active.len()));
    }
    defused
}

/// The first of `count` things, and how many others there are.
pub fn and_more(first: &str, count: usize) -> String {
    if count > 1 { format!("{} and {} more", printable(first), count - 1) } else { printable(first) }
}

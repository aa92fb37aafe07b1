//! Splits a rule file into tokens.

use super::error::{Checked, mistake};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Number(u32),
    Text(String),
    Symbol(&'static str),
    /// A `///` line, about the next declaration.
    Doc(String),
    /// A `//!` line, about the file.
    FileDoc(String),
    End,
}

/// Longer symbols stand before their prefixes.
const SYMBOLS: [&str; 22] = [
    ",", "(", ")", ";", "<--", "<=", ">=", "==", "!=", "&&", "||", "#[", "[", "]", "!", "<", ">", "=", "&", "|", "-",
    "+",
];

/// The tokens with their lines, ending in [`Token::End`].
pub fn tokens(text: &str) -> Checked<Vec<(Token, usize)>> {
    let mut tokens = Vec::new();
    let mut last_line = 1;
    for (line, content) in (1..).zip(text.lines()) {
        last_line = line;
        let mut rest = content.trim_start();
        while !rest.is_empty() {
            if let Some(comment) = rest.strip_prefix("//") {
                tokens.extend(documentation(comment).map(|token| (token, line)));
                break;
            }
            let (token, length) = first_token(rest, line)?;
            tokens.push((token, line));
            rest = rest[length..].trim_start();
        }
    }
    tokens.push((Token::End, last_line));
    Ok(tokens)
}

fn documentation(comment: &str) -> Option<Token> {
    let after = |marker| comment.strip_prefix(marker).map(|text| text.strip_prefix(' ').unwrap_or(text).to_owned());
    after('/').map(Token::Doc).or_else(|| after('!').map(Token::FileDoc))
}

fn first_token(text: &str, line: usize) -> Checked<(Token, usize)> {
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    if text.starts_with('"') {
        return string(text, line);
    }
    let length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let word = &text[..length];
    if word.is_empty() {
        mistake(line, format!("unexpected character {:?}", text.chars().next().unwrap_or_default()))
    } else if word.starts_with(|c: char| c.is_ascii_digit()) {
        let number =
            word.parse().or_else(|_| mistake(line, format!("`{word}` is not a number from 0 to {}", u32::MAX)));
        Ok((Token::Number(number?), length))
    } else {
        Ok((Token::Word(word.to_owned()), length))
    }
}

fn string(text: &str, line: usize) -> Checked<(Token, usize)> {
    let mut value = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return Ok((Token::Text(value), at + 1)),
            '\\' => match characters.next() {
                Some((_, escaped @ ('"' | '\\'))) => value.push(escaped),
                _ => return mistake(line, "a backslash escapes only a quote or a backslash"),
            },
            _ => value.push(character),
        }
    }
    mistake(line, "this string does not end on its line")
}

//! Splits a rule file into tokens.

use super::error::{Checked, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name or a keyword. A relation of a template instance has a dot in its name.
    Word(String),
    Number(i64),
    Text(String),
    Symbol(&'static str),
    /// A `///` line, about the next declaration.
    Doc(String),
    /// A `//!` line, about the file.
    FileDoc(String),
    End,
}

/// Longer symbols stand before their prefixes.
const SYMBOLS: &str = ", ( ) ; <-- <= >= == != && || #[ [ ] ! < > = & | - + * / % : { }";

/// Splits the text into tokens, ending in [`Token::End`]. `file` is the index that their spans get.
pub fn tokens(text: &str, file: usize) -> Checked<Vec<(Token, Span)>> {
    let (mut tokens, mut line_end) = (Vec::<(Token, Span)>::new(), 0);
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        line_end += content.len();
        let mut rest = content.trim_start();
        while !rest.is_empty() {
            let start = line_end - rest.len();
            let span = |length: usize| Span { file, line, start, end: start + length };
            if let Some(comment) = rest.trim_end().strip_prefix("//") {
                tokens.extend(documentation(comment).map(|token| (token, span(rest.trim_end().len()))));
                break;
            }
            let (token, length) = first_token(rest.trim_end(), &span)?;
            tokens.push((token, span(length)));
            rest = rest[length..].trim_start();
        }
    }
    tokens.push((Token::End, tokens.last().map_or(Span { file, line: 1, ..Span::default() }, |last| last.1)));
    Ok(tokens)
}

fn documentation(comment: &str) -> Option<Token> {
    let after = |marker| comment.strip_prefix(marker).map(|text| text.strip_prefix(' ').unwrap_or(text).to_owned());
    after('/').map(Token::Doc).or_else(|| after('!').map(Token::FileDoc))
}

/// The first token of `text`, and its length in bytes. `span(n)` is the span of the first n bytes.
fn first_token(text: &str, span: &dyn Fn(usize) -> Span) -> Checked<(Token, usize)> {
    let length = text.find(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '_' | '.')).unwrap_or(text.len());
    let (word, first) = (&text[..length], text.chars().next().unwrap_or_default());
    if first == '"' || text.starts_with("r\"") {
        string(text, span)
    } else if first.is_ascii_digit() {
        let number = word.parse().map_err(|_| span(length).error(format!("`{word}` is no whole number of 64 bits")));
        Ok((Token::Number(number?), length))
    } else if length > 0 && first != '.' {
        Ok((Token::Word(word.to_owned()), length))
    } else {
        let symbol = SYMBOLS.split(' ').find(|symbol| text.starts_with(symbol));
        let symbol = symbol.ok_or_else(|| span(first.len_utf8()).error(format!("unexpected character {first:?}")))?;
        Ok((Token::Symbol(symbol), symbol.len()))
    }
}

fn string(text: &str, span: &dyn Fn(usize) -> Span) -> Checked<(Token, usize)> {
    let (is_raw, mut value) = (text.starts_with('r'), String::new());
    let mut characters = text.char_indices().skip(1 + usize::from(is_raw));
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return Ok((Token::Text(value), at + 1)),
            '\\' if !is_raw => match characters.next() {
                Some((_, escaped @ ('"' | '\\'))) => value.push(escaped),
                _ => {
                    let backslash = Span { start: span(at).end, ..span(at + 1) };
                    let error = backslash.error("a backslash escapes only a quote or a backslash");
                    return Err(error.help(r#"write a regular expression as r"...", which has no escapes"#));
                }
            },
            _ => value.push(character),
        }
    }
    Err(span(text.len()).error("this string does not end on its line"))
}

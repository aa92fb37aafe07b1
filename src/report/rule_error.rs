//! A mistake in a rule file, on its source.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

use super::text::{MAX_LINE_BYTES, defused};
use super::wording::printable;
use crate::datalog::compiler::RuleError;
use crate::syntax::Source;

/// A message is the mistake, then a semicolon and what to do about it.
pub fn render(error: &RuleError, source: &Source) -> String {
    let (mistake, fix) = error.message.rsplit_once("; ").unzip();
    let (line, name) = (source.line_span(error.line), printable(&error.path));
    let text = &source.text()[line.start..line.end];
    if text.len() > MAX_LINE_BYTES {
        return format!("error: {}\n", printable(&error.to_string()));
    }
    // The name that the message quotes is the culprit, if it is on that line.
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let stands_alone =
        |&(at, word): &(usize, &str)| !text[..at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word);
    let quoted =
        error.message.split('`').nth(1).filter(|word| !word.is_empty() && !error.message.starts_with("expected"));
    let (at, culprit) = quoted.and_then(|word| text.match_indices(word).find(stands_alone)).unwrap_or((0, text));
    let span = (name.as_str(), line.start + at..line.start + at + culprit.len());

    let mut report = Report::build(ReportKind::Custom("error", Color::Red), span.clone())
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(printable(mistake.unwrap_or(&error.message)))
        .with_label(Label::new(span).with_color(Color::Red).with_message("here"));
    report.with_helps(fix.map(printable));
    let mut out = Vec::new();
    let written = report.finish().write((name.as_str(), ariadne::Source::from(defused(source.text()))), &mut out);
    written.map_or_else(|_| error.to_string(), |()| String::from_utf8_lossy(&out).into_owned())
}

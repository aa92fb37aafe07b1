//! Renders an error in a rule file, with an excerpt of its source.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

use super::text::MAX_LINE_BYTES;
use super::wording::defused;
use super::wording::printable;
use crate::datalog::compiler::RuleError;
use crate::syntax::Source;

pub fn render(error: &RuleError, source: &Source) -> String {
    let (line, name) = (source.line_span(error.span.line), printable(&error.path));
    if line.end() - line.start() > MAX_LINE_BYTES || error.span.start == error.span.end {
        return format!("error: {}\n", printable(&error.to_string()));
    }
    let span = (name.as_str(), error.span.start..error.span.end);
    let mut report = Report::build(ReportKind::Custom("error", Color::Red), span.clone())
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(printable(&error.message))
        .with_label(Label::new(span).with_color(Color::Red).with_message("here"));
    report.with_helps(error.help.as_deref().map(printable));
    let mut out = Vec::new();
    let written = report.finish().write((name.as_str(), ariadne::Source::from(defused(source.text()))), &mut out);
    written.map_or_else(|_| error.to_string(), |()| String::from_utf8_lossy(&out).into_owned())
}

//! The formats of `check`.

use crate::audit::Audit;
use crate::cli::output;
use crate::report::{github, short, text};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// On the source, with evidence and a fix
    Text,
    /// One line each, with the summary on standard error
    Short,
    /// One document, for programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// One page that needs no other file
    Html,
}

impl Format {
    /// Whether the format is read by people. The other formats list every file, even identical ones, for programs.
    pub fn is_for_people(self) -> bool {
        matches!(self, Format::Text | Format::Short | Format::Html)
    }

    /// Renders one audit. Empty for the formats that are written as one document at the end.
    pub fn render(self, path: &str, audit: &Audit) -> Vec<u8> {
        let mut text = Vec::new();
        let written = match self {
            Format::Text => text::write(&mut text, path, audit, output::has_color()),
            Format::Short => short::write(&mut text, path, audit),
            Format::Github => github::write(&mut text, path, audit),
            Format::Json | Format::Sarif | Format::Html => Ok(()),
        };
        written.expect("memory takes any text");
        text
    }
}

//! Compiles the built-in rule files together with a user's files and overrides.

use crate::datalog::compiler::program::Pattern;
use crate::datalog::compiler::{Program, RuleError, Source, Span, compile};

/// The built-in rule files, as (path, text).
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
/// The plain definitions, which run only as overrides.
pub const REFERENCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/references.rs"));
/// The built-in program, as checked and serialised by `build.rs`. Checking it again would take longer than most audits.
const PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/program.bin"));
const LIBRARY: &str = "rules/lib/";

/// What a user adds to the built-in rules. Files are given as path and text.
#[derive(Clone, Copy, Default)]
pub struct Additions<'a> {
    pub files: &'a [(&'a str, &'a str)],
    /// Each replaces the library file of the same name. If two have the same name, the later wins.
    pub overrides: &'a [(&'a str, &'a str)],
}

pub fn program(Additions { files, overrides }: Additions<'_>) -> Result<Program, RuleError> {
    let built_in = || postcard::from_bytes::<Program>(PROGRAM).expect("the build has written this");
    if files.is_empty() && overrides.is_empty() {
        let mut program = built_in();
        // A test checks the patterns that are written in the rules, which would be slow to do at each start.
        program.patterns.retain(|(pattern, _)| matches!(pattern, Pattern::Parameter(_)));
        return Ok(program);
    }
    let mut sources: Vec<_> =
        BUILT_IN.iter().map(|&(path, text)| Source { path, text, built_in: Some(path) }).collect();
    for &(path, text) in overrides {
        let replaced = library_file(path).ok_or_else(|| {
            let error =
                Span { line: 1, ..Span::default() }.error(format!("the library has no file `{}`", file_name(path)));
            let names = BUILT_IN.iter().filter_map(|it| it.0.strip_prefix(LIBRARY));
            error.help("`bpel-audit source` lists them").suggesting(file_name(path), names).within(path)
        })?;
        sources[replaced] = Source { path, text, ..sources[replaced] };
    }
    sources.extend(files.iter().map(|&(path, text)| Source { path, text, built_in: None }));
    compile(&sources).map_err(|error| blamed_on_override(error, &sources, &built_in()))
}

/// The index in [`BUILT_IN`] of the library file with the same file name as `path`.
pub fn library_file(path: &str) -> Option<usize> {
    BUILT_IN.iter().position(|(own, _)| own.strip_prefix(LIBRARY) == Some(file_name(path)))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Adds help to an error in an unchanged built-in file, which must be using something that an override has changed.
fn blamed_on_override(error: RuleError, sources: &[Source<'_>], built_in: &Program) -> RuleError {
    let is_changed = |file: usize| sources[file].built_in != Some(sources[file].path);
    let Some(source) = sources.get(error.span.file).filter(|it| it.path == error.path && !is_changed(error.span.file))
    else {
        return error;
    };
    let culprit = &source.text[error.span.start..error.span.end];
    let mut exported = built_in.relations.iter().filter(|it| it.public && is_changed(it.file));
    match exported.find(|relation| Some(relation.name.as_str()) == culprit.rsplit('.').next()) {
        Some(it) => {
            error.help(format!("{} must keep `pub relation {}`", sources[it.file].path, built_in.signature(it)))
        }
        None => error.help("an override must keep the public relations of its file, with their columns"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_patterns_of_the_built_in_rules_are_valid() {
        let program: super::Program = postcard::from_bytes(super::PROGRAM).unwrap();
        assert!(!program.patterns.is_empty() && program.check_patterns().is_ok());
    }
}

//! Compiles all files together: parses them, declares their relations, and checks their clauses.

use std::collections::HashSet;

use super::clause::Clause;
use super::error::{Checked, RuleError};
use super::lower::lower;
use super::program::{Input, Program, RuleFile};
use super::scopes::{Names, Scope};
use super::{metadata, parser, strata};

#[derive(Clone, Copy)]
pub struct Source<'s> {
    pub path: &'s str,
    pub text: &'s str,
    /// The path of the built-in file that it is, or that it stands in for.
    pub built_in: Option<&'s str>,
}

/// Compiles `sources`, which must list the schema, then the other built-in files, then the user's. Loading more files
/// then changes no index of a built-in file, relation or constant.
pub fn compile(sources: &[Source<'_>]) -> Result<Program, RuleError> {
    checked(sources).map_err(|error| {
        let path = sources[error.span.file].path;
        error.within(path)
    })
}

/// Whether the text declares a `pub` relation, and so belongs in a folder named lib.
pub fn exports_anything(text: &str) -> bool {
    parser::parse(text, 0).is_ok_and(|file| file.declarations.iter().any(|declaration| declaration.public))
}

fn checked(sources: &[Source<'_>]) -> Checked<Program> {
    let parsed = sources.iter().enumerate().map(|(index, source)| parser::parse(source.text, index));
    let parsed = parsed.collect::<Checked<Vec<_>>>()?;
    let files = sources.iter().zip(&parsed).map(|(source, file)| {
        let mut steps = source.built_in.unwrap_or(source.path).rsplit(['/', '\\']);
        RuleFile {
            path: source.path.to_owned(),
            name: steps.next().unwrap_or_default().trim_end_matches(".dl").to_owned(),
            folder: steps.next().unwrap_or_default().to_owned(),
            is_built_in: source.built_in.is_some(),
            template: file.template.as_ref().map(|names| names.iter().map(|name| name.text.clone()).collect()),
            docs: file.docs.clone(),
            clauses: Vec::new(),
            inputs: Vec::new(),
        }
    });
    let mut names = Names::new(Program { files: files.collect(), ..Program::default() }, &parsed)?;
    let scopes = (0..sources.len()).map(|file| names.declare_file(file)).collect::<Checked<Vec<_>>>()?;
    metadata::check_rule_ids(&names.program)?;
    for scope in &scopes {
        let mut clauses = Vec::new();
        define(scope, &mut names, &mut clauses)?;
        finish(scope.file, clauses, &mut names.program);
    }
    let mut program = names.program;
    program.parameters = (0..program.relations.len()).filter(|&it| program.relations[it].parameter.is_some()).collect();
    strata::check(&program)?;
    Ok(program)
}

/// Lowers the clauses of a scope and of its template instances. On entry, `clauses` has those of the enclosing scopes.
fn define<'s>(scope: &Scope<'s>, names: &mut Names<'s>, clauses: &mut Vec<Clause>) -> Checked<()> {
    let given = derived_by(clauses);
    for written in &names.sources[scope.source].clauses {
        let mut clause = lower(written, names, scope)?;
        for (head, name) in clause.heads.iter().zip(written.heads.iter().map(|head| &head.name.text)) {
            let relation = &names.program.relations[head.relation];
            let is_own = scope.own.contains(&head.relation) && relation.parameter.is_none();
            let is_input_of_instance = relation.input.is_some() && relation.file == scope.file;
            if names.program.files[scope.file].is_schema() || !(is_own || is_input_of_instance) {
                return Err(head
                    .span
                    .error(format!("`{name}` is given from elsewhere, so no rule here can add to it")));
            }
        }
        // A template's clauses for its own inputs are defaults, which the user's clauses replace.
        clause.heads.retain(|head| !given.contains(&head.relation));
        clauses.extend(Some(clause).filter(|clause| !clause.heads.is_empty()));
    }
    check_derived(scope, &names.program, &derived_by(clauses))?;
    scope.instances.iter().try_for_each(|(_, instance)| define(instance, names, clauses))
}

/// Rejects a relation or required input that no rule derives: being empty, it would make a mistake look like a clean
/// audit.
fn check_derived(scope: &Scope<'_>, program: &Program, derived: &HashSet<usize>) -> Checked<()> {
    let idle = |scope: &Scope<'_>, input: Option<Input>| {
        let underived = scope.own.iter().filter(|it| !derived.contains(it)).map(|&it| &program.relations[it]);
        { underived }.find(|relation| relation.input == input && relation.parameter.is_none())
    };
    let own = idle(scope, None).filter(|_| !program.files[scope.file].is_schema()).map(|it| (it, it.span));
    let mut wanted =
        scope.instances.iter().filter_map(|(at, it)| Some((idle(it, Some(Input::Required))?, at.name.span)));
    match own.or_else(|| wanted.next()) {
        Some((relation, span)) => {
            let error = span.error(format!("no rule derives `{}`", relation.name));
            Err(error.help(format!("add one for {}", program.signature(relation))))
        }
        None => Ok(()),
    }
}

/// Drops the template clauses that need a relation which nothing derives, and records the file's clauses and inputs.
fn finish(file: usize, mut clauses: Vec<Clause>, program: &mut Program) {
    let Program { relations, files, .. } = program;
    loop {
        let (derived, before) = (derived_by(&clauses), clauses.len());
        let is_empty =
            |it: usize| relations[it].file == file && relations[it].parameter.is_none() && !derived.contains(&it);
        clauses.retain(|clause| clause.span.file == file || !clause.needs().any(is_empty));
        if clauses.len() == before {
            break;
        }
    }
    for read in clauses.iter().flat_map(Clause::atoms).map(|atom| atom.relation) {
        if relations[read].file != file && relations[read].on_demand.is_none() && !files[file].inputs.contains(&read) {
            files[file].inputs.push(read);
        }
    }
    if files[file].template.is_none() {
        files[file].clauses = clauses;
    }
}

fn derived_by(clauses: &[Clause]) -> HashSet<usize> {
    clauses.iter().flat_map(|clause| &clause.heads).map(|head| head.relation).collect()
}

//! Holds the model of each stylesheet against `xsltproc`, on random inputs that its arguments' schemas allow.
//!
//! `BPEL_FOLDER=DIR cargo test --release --test maps xsltproc -- --ignored --nocapture` does so for any checkout.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use regex::{Captures, Regex};
use roxmltree::Node;

use crate::{estate, facts, files_in};

/// For each call: one input without anything optional, one with all of it, and some in between.
const CHANCES: [f32; 6] = [0.0, 1.0, 0.3, 0.6, 0.8, 0.9];
/// Past these, an input gets only what it must have.
const MAX_DEPTH: usize = 10;
const MAX_BYTES: usize = 300_000;

/// The tuples of a relation, by their first column.
type Table = HashMap<String, Vec<Vec<String>>>;

/// What the tool says of one process.
struct Model(HashMap<&'static str, Table>);

impl Model {
    fn of(process: &Path) -> Self {
        let names = [
            "map_call",
            "call_location",
            "call_argument",
            "call_result",
            "field_path",
            "field_root",
            "field_step",
            "field_namespace",
            "field_certain",
            "field_open",
            "path_content",
            "content_occurs",
        ];
        let mut tables = HashMap::new();
        for (name, rows) in names.into_iter().zip(facts(process, names)) {
            let table: &mut Table = tables.entry(name).or_default();
            // Steps are looked up by their parent.
            rows.into_iter()
                .for_each(|mut row| table.entry(row.remove(usize::from(name == "field_step"))).or_default().push(row));
        }
        Model(tables)
    }

    fn rows(&self, relation: &str, key: &str) -> &[Vec<String>] {
        self.0[relation].get(key).map_or(&[], Vec::as_slice)
    }

    fn value(&self, relation: &str, key: &str) -> Option<&str> {
        Some(&self.rows(relation, key).first()?[0])
    }

    /// None for an argument that is no element with a known schema.
    fn input(&self, argument: &str, chance: f32, random: &mut Rng) -> Option<String> {
        let content = self.value("path_content", self.value("field_path", argument)?)?;
        let (mut text, name) = (String::new(), self.value("field_root", argument)?);
        self.generate(&mut text, (name, self.value("field_namespace", argument)?, content), 0, chance, random);
        Some(text)
    }

    fn generate(
        &self,
        out: &mut String,
        (name, namespace, content): (&str, &str, &str),
        depth: usize,
        chance: f32,
        random: &mut Rng,
    ) {
        let members = self.rows("content_occurs", content);
        let (attributes, elements): (Vec<_>, Vec<_>) = members.iter().partition(|it| it[0].starts_with('@'));
        let (value, mut written) =
            (|random: &mut Rng| random.choice(["1", "0", "true", "OK", "ERROR", ""]).unwrap(), HashSet::new());
        *out += &format!("<{name} xmlns=\"{namespace}\"");
        for (index, member) in attributes.into_iter().enumerate().filter(|(_, it)| written.insert(&it[0])) {
            if member[2] != "0" || random.f32() < chance {
                let prefix = if member[1].is_empty() {
                    String::new()
                } else {
                    format!("xmlns:a{index}=\"{}\" a{index}:", member[1])
                };
                *out += &format!(" {prefix}{}=\"{}\"", &member[0][1..], value(random));
            }
        }
        *out += &format!(">{}", if elements.is_empty() { value(random) } else { "" });
        for member in elements {
            let [least, most] = [2, 3].map(|at| member[at].parse::<u32>().unwrap());
            let is_wanted = depth < MAX_DEPTH && out.len() < MAX_BYTES && random.f32() < chance;
            for _ in 0..if is_wanted { random.u32(1..=2).min(most).max(least) } else { least } {
                assert!(depth < 100, "no finite input fits the schema");
                self.generate(out, (&member[0], &member[1], &member[4]), depth + 1, chance, random);
            }
        }
        *out += &format!("</{name}>");
    }

    /// Adds what the instances of a field have that is called absent, or lack that is called certain.
    fn compare(
        &self,
        field: &str,
        instances: &[Node],
        is_open: bool,
        errors: &mut BTreeSet<String>,
        claims: &mut usize,
    ) {
        let is_closed = !is_open && self.rows("field_open", field).is_empty();
        let names = |node: &Node| -> Vec<(String, String)> {
            let attributes =
                node.attributes().map(|it| (format!("@{}", it.name()), it.namespace().unwrap_or_default().to_owned()));
            attributes.chain(node.children().filter(Node::is_element).map(|it| expanded(&it))).collect()
        };
        let mut unlisted: BTreeSet<_> = instances.iter().flat_map(names).collect();
        for child in self.rows("field_step", field) {
            let name = (child[1].clone(), self.value("field_namespace", &child[0]).unwrap_or_default().to_owned());
            let with_it = instances.iter().filter(|it| names(it).contains(&name)).count();
            let is_certain = !self.rows("field_certain", &child[0]).is_empty() && !instances.is_empty();
            // Where something unknown makes further parents, only those that the map builds must have it.
            if is_certain
                && if is_open { with_it == 0 && self.is_certain_from_root(field) } else { with_it < instances.len() }
            {
                errors.insert(format!("{} is called certain, and is missing", child[0]));
            }
            *claims += usize::from(is_certain);
            let inner: Vec<_> = instances
                .iter()
                .flat_map(Node::children)
                .filter(|it| it.is_element() && expanded(it) == name)
                .collect();
            self.compare(&child[0], &inner, !is_closed, errors, claims);
            unlisted.remove(&name);
        }
        *claims += usize::from(is_closed && !instances.is_empty());
        errors.extend(
            unlisted.into_iter().filter(|_| is_closed).map(|it| format!("{field} is said to lack {it:?}, and has it")),
        );
    }

    fn is_certain_from_root(&self, field: &str) -> bool {
        let parent = self.0["field_step"].iter().find(|(_, children)| children.iter().any(|it| it[0] == field));
        !self.rows("field_certain", field).is_empty()
            && parent.is_none_or(|(parent, _)| self.is_certain_from_root(parent))
    }
}

fn expanded(element: &Node) -> (String, String) {
    (element.tag_name().name().to_owned(), element.tag_name().namespace().unwrap_or_default().to_owned())
}

/// With `concat` in place of each function that only an engine has, and XPath 1.0's way to ignore a namespace. That
/// changes values, but no element or condition that a claim rests on.
fn portable(stylesheet: &str) -> String {
    let code = Regex::new(r#"\s(?:select|test)=(?:"[^"]*"|'[^']*')"#).unwrap();
    let function = Regex::new(r"(?:\b[\w.-]+:[\w.-]+|upper-case|lower-case|current-dateTime)\s*\((\s*\))?").unwrap();
    let wildcard = Regex::new(r"\*:([\w.-]+)").unwrap();
    let call = |it: &Captures| if it.get(1).is_some() { "concat(1, 1)" } else { "concat(1, " };
    let plain = |it: &Captures| {
        wildcard.replace_all(&function.replace_all(&it[0], call), "*[local-name() = &quot;$1&quot;]").into_owned()
    };
    code.replace_all(stylesheet, plain).into_owned()
}

/// None if the processor refuses the stylesheet.
fn transform(model: &Model, call: &str, map: &Path, chance: f32, random: &mut Rng) -> Option<String> {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new("xsltproc"));
    command.arg("--nonet");
    for (index, argument) in model.rows("call_argument", call).iter().enumerate() {
        let (name, file) = (&argument[0], folder.path().join(format!("{index}.xml")));
        let input = model.input(&argument[1], chance, random);
        match input.map(|input| std::fs::write(&file, input).unwrap()) {
            _ if name.is_empty() => std::fs::rename(file, folder.path().join("source.xml")).ok()?,
            Some(()) => _ = command.args(["--param", name, &format!("document('{}')", file.display())]),
            None => _ = command.args(["--stringparam", name, "1"]),
        }
    }
    let output = command.arg(map).arg(folder.path().join("source.xml")).output().expect("xsltproc is installed");
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}

#[test]
#[ignore = "needs xsltproc"]
fn xsltproc_yields_nothing_that_is_called_absent_and_omits_nothing_that_is_called_certain() {
    let ((folder, _example), mut random) = (estate(), Rng::with_seed(15));
    let own = ["rules/maps", "tests/maps"].into_iter().filter(|_| std::env::var_os("BPEL_FOLDER").is_none());
    let folders: Vec<_> = own.map(PathBuf::from).chain([folder]).collect();
    let (mut errors, mut claims, mut checked, mut refused) = (BTreeSet::new(), 0, HashSet::new(), HashSet::new());
    let mut seen = HashSet::new();
    for process in folders.iter().flat_map(|folder| files_in(folder, &["bpel", "sbpel", "mplan"])) {
        if !seen.insert(std::fs::read(&process).unwrap()) {
            continue;
        }
        let model = Model::of(&process);
        let calls =
            BTreeSet::from_iter(model.0["map_call"].iter().filter(|it| it.1[0][1] == "stylesheet").map(|it| it.0));
        for (call, result) in calls.into_iter().filter_map(|call| Some((call, model.value("call_result", call)?))) {
            let map = process.with_file_name(model.value("call_location", call).unwrap());
            let (Ok(text), mut own) = (std::fs::read(&map), BTreeSet::new()) else { continue };
            let rewritten = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&rewritten, portable(&String::from_utf8_lossy(&text))).unwrap();
            for chance in CHANCES {
                let mut run = |map: &Path| transform(&model, call, map, chance, &mut random);
                let Some(output) = run(&map).or_else(|| run(rewritten.path())) else {
                    refused.insert(text.clone());
                    continue;
                };
                match roxmltree::Document::parse(&output) {
                    Ok(tree) => model.compare(result, &[tree.root_element()], false, &mut own, &mut claims),
                    Err(_) if model.rows("field_certain", result).is_empty() => {}
                    Err(error) => _ = own.insert(format!("{result} is called certain: {error}")),
                }
                checked.insert(text.clone());
            }
            errors.extend(own.into_iter().map(|error| format!("{}: {error}", map.display())));
        }
    }
    println!(
        "{} distinct stylesheets ran, with {claims} claims; {} did not",
        checked.len(),
        refused.difference(&checked).count()
    );
    assert!(errors.is_empty(), "{errors:#?}");
    assert!(checked.len() >= 12 && claims >= 500);
}

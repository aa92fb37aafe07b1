//! One page for a whole estate, which needs no other file. A user's text reaches it only as JSON.

mod excerpt;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::json::File;
use super::picture::{self, Picture};
use super::summary::Summary;
use super::trace::sentence;
use super::wording::is_active;
use crate::audit::{Audit, Finding, PROPERTIES};
use excerpt::Excerpt;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 4] =
    [include_str!("common.js"), include_str!("panes.js"), include_str!("summary.js"), include_str!("findings.js")];

/// What the page shows of one process. It parses this only when it shows that process.
#[derive(Serialize)]
pub struct View {
    /// By the path of an import, or "" for the process.
    sources: BTreeMap<String, Excerpt>,
    svg: String,
    /// By finding.
    runs: Vec<Option<Value>>,
}

impl View {
    pub fn new(audit: &Audit, picture: Option<&Picture>) -> Self {
        let places =
            audit.findings.iter().flat_map(|it| it.related.iter().map(|related| &related.place).chain([&it.place]));
        let mut in_imports: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
        for (file, span) in places.filter_map(|place| Some((place.file.as_ref()?, place.mark))) {
            in_imports.entry(&file.name).or_insert((file.source(), Vec::new())).1.push(span);
        }
        let imports =
            in_imports.into_iter().map(|(name, (source, spans))| (name.clone(), excerpt::around(source, &spans)));
        let sources = imports.chain([(String::new(), excerpt::whole(&audit.source))]).collect();
        View {
            sources,
            svg: picture.map(Picture::embedded).unwrap_or_default(),
            runs: audit.findings.iter().map(run).collect(),
        }
    }
}

fn run(finding: &Finding) -> Option<Value> {
    let confirmation = finding.confirmation.as_ref()?;
    let steps =
        confirmation.trace.moments.iter().map(|moment| json!({"line": moment.line, "message": sentence(moment)}));
    Some(json!({"outcome": confirmation.to_string(), "steps": Value::from_iter(steps)}))
}

pub fn write(out: &mut dyn Write, summary: &Summary, files: &[File], views: &[Option<View>]) -> io::Result<()> {
    let (head, body) = PAGE.split_once("</head>").expect("the page has a head");
    write!(
        out,
        "{head}<style>\n{STYLE}{}</style>\n</head>{}",
        picture::STYLE,
        body.trim_end().trim_end_matches("</body>\n</html>")
    )?;

    let mut text = Vec::new();
    summary.write(&mut text)?;
    let rules = files.iter().flat_map(|file| &file.findings).map(|finding| &finding.rule);
    let rules: BTreeMap<_, _> = rules.map(|rule| (&rule.id, rule)).collect();
    let described = |rule: &crate::audit::Rule| json!({"summary": rule.summary(), "property": rule.property.map(|it| PROPERTIES[it].name)});
    let rules: BTreeMap<_, _> = rules.into_iter().map(|(id, rule)| (id, described(rule))).collect();
    write_data(out, "report", &json!({"summary": String::from_utf8_lossy(&text), "rules": rules, "files": files}))?;
    for (index, view) in views.iter().enumerate() {
        view.iter().try_for_each(|view| write_data(out, &format!("view-{index}"), view))?;
    }
    writeln!(out, "<script>\n{}</script>\n</body>\n</html>", SCRIPTS.join("\n"))
}

/// Without a `<`, nothing in it can end the script element.
fn write_data(out: &mut dyn Write, id: &str, data: &impl Serialize) -> io::Result<()> {
    let mut json = String::new();
    for character in serde_json::to_string(data)?.chars() {
        match character == '<' || is_active(character) {
            true => json += &format!("\\u{:04x}", u32::from(character)),
            false => json.push(character),
        }
    }
    writeln!(out, r#"<script type="application/json" id="{id}">{json}</script>"#)
}

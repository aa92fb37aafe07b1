//! Puts the page together: its markup, its styles, its data and its scripts.

use std::collections::HashMap;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use super::report::Report;
use crate::audit::atlas::Atlas;
use crate::audit::{PROPERTIES, Rule, Severity};
use crate::report::picture;
use crate::report::summary::Totals;
use crate::report::wording::is_active;

macro_rules! joined {
    ($($name:literal)+) => { concat!($(include_str!(concat!("page/", $name))),+) };
}

const STYLES: &str = joined!("page.css" "overview.css" "panes.css");
/// The scripts share one scope. While the page loads, each may use only the scripts before it.
const SCRIPTS: &str = joined!(
    "types.js" "dom.js" "prose.js" "address.js" "data.js" "tallies.js" "table.js" "splitter.js" "picture.js"
    "drawing.js" "source.js" "fields.js" "panes.js" "filters.js" "list.js" "detail.js" "card.js" "findings.js"
    "overview.js" "impact.js" "estate.js" "inventory.js" "rules.js" "main.js"
);

impl Report {
    /// If `atlas` is an error, the page shows that error in place of the estate views.
    pub fn write(mut self, out: &mut dyn Write, summary: &Totals, atlas: Result<Atlas, String>) -> io::Result<()> {
        let (head, rest) = joined!("index.html").split_once("</head>").expect("the page has a head");
        let (body, end) = rest.split_once("</body>").expect("the page has a body");
        write!(out, "{head}<style>\n{}{STYLES}</style>\n</head>{body}", picture::STYLE)?;
        // Browsers do not draw markers defined in a hidden view, so all pictures use the arrowheads of this empty SVG.
        writeln!(out, r#"<div id="arrowheads" aria-hidden="true">{}</div>"#, picture::document((0, 0), "", "", ""))?;

        self.order_findings();
        let composites = atlas.as_ref().map(|atlas| self.place_in(atlas)).unwrap_or_default();
        let described = |rule: &Rule| {
            let property = rule.property.map(|it| PROPERTIES[it].name);
            json!({"pack": rule.pack, "manual": rule.docs, "property": property})
        };
        let mut remarks = Vec::new();
        summary.write_remarks(&mut remarks)?;
        let report = json!({
            "headline": summary.headline(),
            "remarks": String::from_utf8_lossy(&remarks),
            "figures": summary.figures(),
            "rules": IndexMap::<_, _>::from_iter(self.rules.iter().map(|(id, rule)| (id, described(rule)))),
            "documents": Vec::from_iter(self.documents.values()),
            "findings": Vec::from_iter(self.findings.values()),
            "composites": composites,
            "no_estate": atlas.as_ref().err(),
        });
        write_data(out, "report", &report)?;
        atlas.iter().try_for_each(|atlas| write_data(out, "estate", &self.estate(atlas)))?;
        for (index, document) in self.documents.into_values().enumerate().filter(|(_, it)| it.same_as.is_none()) {
            write_data(out, &index.to_string(), &document.into_contents())?;
        }
        write!(out, "<script>\n{SCRIPTS}</script>\n</body>{end}")
    }

    /// Makes the ids of the findings unique, and sorts the worst first.
    fn order_findings(&mut self) {
        let mut uses = HashMap::<String, usize>::new();
        for finding in self.findings.values_mut() {
            let count = uses.entry(finding.id.clone()).and_modify(|it| *it += 1).or_insert(1);
            if *count > 1 {
                finding.id += &format!("-{count}");
            }
        }
        self.findings.sort_by_key(|_, it| (it.severity == Severity::Note, it.rank));
    }
}

/// Embeds JSON in a script element. Each `<` is escaped, so that the data cannot close the element.
fn write_data(out: &mut dyn Write, id: &str, data: &impl Serialize) -> io::Result<()> {
    let mut json = String::new();
    for character in serde_json::to_string(data)?.chars() {
        match character == '<' || is_active(character) {
            true => json += &format!("\\u{:04x}", u32::from(character)),
            false => json.push(character),
        }
    }
    writeln!(out, r#"<script type="application/json" id="data-{id}">{json}</script>"#)
}

//! Gathers the audits of a run into documents and findings.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::contents::{Document, Text, View};
use super::findings::{Finding, Place};
use crate::audit::{self, Audit, FileKind, Rule, Sameness};
use crate::syntax::{InputError, Position};

#[derive(Default)]
pub struct Report {
    /// Keyed by path.
    pub(super) documents: IndexMap<String, Document>,
    /// A finding that several files share is stored once.
    pub(super) findings: IndexMap<Sameness, Finding>,
    pub(super) rules: BTreeMap<String, Arc<Rule>>,
}

impl Report {
    pub fn new<'r>(chosen: impl Iterator<Item = &'r Arc<Rule>>) -> Self {
        Report { rules: chosen.map(|rule| (rule.id.clone(), rule.clone())).collect(), ..Report::default() }
    }

    /// `paths` holds the path of the audited file, and then those of its identical copies.
    pub fn add(&mut self, paths: &[String], audit: &Audit, view: Option<View>) {
        let owners: Vec<_> = paths.iter().map(|path| self.document(path)).collect();
        let kind = match audit.sort {
            FileKind::Process => "process",
            FileKind::Mediator => "mediator",
            FileKind::Descriptor => "descriptor",
        };
        for &owner in &owners {
            let document = &mut self.documents[owner];
            (document.kind, document.same_as) = (kind, Some(owners[0]).filter(|first| *first != owner));
        }
        let own = &mut self.documents[owners[0]];
        (own.text, own.hidden) = (Some(Text::Whole(audit.source.clone())), audit.withheld.hidden.clone());
        own.contents.gaps = audit.coverage.not_understood.clone();
        view.into_iter().for_each(|view| self.add_view(owners[0], view));
        for finding in &audit.findings {
            self.rules.extend(finding.rules().map(|rule| (rule.id.clone(), rule.clone())));
            let sameness = finding.sameness(&audit.path);
            if !self.findings.contains_key(&sameness) {
                let entry = Finding::new(finding, owners[0], audit.copies, |place| self.locate(place, owners[0]));
                self.findings.insert(sameness.clone(), entry);
            }
            self.findings[&sameness].owners.extend(&owners);
        }
    }

    pub fn add_failed(&mut self, path: &str, error: &InputError) {
        let index = self.document(path);
        self.documents[index].error = Some(error.about(path.rsplit(['/', '\\']).next().unwrap_or_default()));
    }

    fn add_view(&mut self, process: usize, View { picture, maps }: View) {
        self.documents[process].contents.picture = Some(picture);
        for (path, fields) in maps {
            let index = self.document(&path);
            self.documents[process].maps.push(index);
            let map = &mut self.documents[index];
            map.kind = "map";
            map.contents.fields.get_or_insert(fields);
        }
    }

    pub(super) fn document(&mut self, path: &str) -> usize {
        let entry = self.documents.entry(path.to_owned());
        let index = entry.index();
        entry.or_insert_with(|| Document { path: path.to_owned(), kind: "file", ..Document::default() });
        index
    }

    fn locate(&mut self, place: &audit::Place, own: usize) -> Place {
        let document = place.file.as_ref().map_or(own, |file| self.document(&file.name));
        place.file.iter().for_each(|file| self.documents[document].cover(file.source(), place.mark));
        Place { document, start: Position { line: place.line, column: place.column }, end: place.end }
    }
}

//! The experiment of the XCFG paper: defects are planted in clean processes, and two presets look for them.

mod defects;
mod results;

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::audit::{Audit, Auditor, Finding, PROPERTIES, Preset, RuleSet};
use crate::model::edit::Editor;
use crate::sorting::Arrange;
use crate::syntax::{InputError, Source, Xml};
use crate::xcfg;
use defects::{HERE, KINDS, Names};

pub use results::*;

/// The paper's Table 1: how many instances break each set of properties.
const TABLE: [(&[usize], usize); 7] =
    [(&[0], 12), (&[1], 10), (&[2], 10), (&[0, 1], 5), (&[0, 2], 5), (&[1, 2], 5), (&[0, 1, 2], 2)];

pub struct Experiment {
    auditor: Auditor,
    presets: [RuleSet; 2],
    /// The processes that the default preset finds clean, and that have a place for a defect.
    hosts: Vec<(PathBuf, Editor)>,
    results: Results,
}

impl Experiment {
    pub fn new(auditor: Auditor) -> Self {
        let preset =
            |preset: Preset| RuleSet::built_in().choosing(|rule| preset.has(&rule.pack) && rule.property.is_some());
        Experiment {
            auditor,
            presets: [Preset::Default, Preset::Paper].map(preset),
            hosts: Vec::new(),
            results: Results::new(),
        }
    }

    /// Audits a process unchanged, and keeps it as a host if it is clean and has room for a defect.
    pub fn add(&mut self, path: &Path) -> Result<(), InputError> {
        let xml = self.auditor.read(path)?;
        let audits = self.audit(path, &xml)?;
        let failing = audits.each_ref().map(|audit| broken(audit).next().is_some());
        self.results.unchanged.add(failing);
        if let Some(editor) = Editor::new(&xml)?.filter(|_| !failing[0]) {
            self.results.hosts.add(failing);
            self.hosts.push((path.to_owned(), editor));
        }
        Ok(())
    }

    pub fn run(mut self, seed: u64) -> Result<Results, String> {
        if self.hosts.is_empty() {
            return Err(
                "no process is clean and has its start activity in a sequence, so there is nowhere to plant".to_owned()
            );
        }
        let mut random = fastrand::Rng::with_seed(seed);
        random.shuffle(&mut self.hosts);
        self.results.seed = seed;
        let mut uses = [0; KINDS.len()];
        let rows = TABLE.iter().flat_map(|&(properties, count)| std::iter::repeat_n(properties, count));
        for (number, properties) in rows.enumerate() {
            // Pick the least used kind, so that all kinds are planted about equally often.
            let mut least_used = |&property: &usize| {
                let fits = |&kind: &usize| {
                    KINDS[kind].property == property && (!KINDS[kind].leaves_reads_unset || properties.contains(&0))
                };
                let kind =
                    (0..KINDS.len()).filter(fits).min_by_key(|&kind| uses[kind]).expect("each property has a kind");
                uses[kind] += 1;
                kind
            };
            let kinds: Vec<_> = properties.iter().map(&mut least_used).collect();
            let places = random.u64(..);
            for is_sound in [false, true] {
                self.plant(number, &kinds, is_sound, places)?;
            }
        }
        Ok(self.results)
    }

    /// Builds and scores one instance. `places` seeds the insertion points, so that a twin gets the same as its defect.
    fn plant(&mut self, number: usize, kinds: &[usize], is_sound: bool, places: u64) -> Result<(), String> {
        let (host, editor) = &self.hosts[number % self.hosts.len()];
        let (mut random, mut variables, mut fragments) = (fastrand::Rng::with_seed(places), Vec::new(), Vec::new());
        for &kind in kinds {
            let names = Names { prefix: prefix(kind) };
            let mut gaps: Vec<_> = (0..4).map(|_| editor.gaps[random.usize(..editor.gaps.len())]).collect();
            gaps.arrange();
            fragments.extend(gaps.into_iter().zip((KINDS[kind].build)(&names, is_sound)));
            variables.extend(["x", "y"].map(|name| format!("{}{name}", names.prefix)));
        }
        let (host, text) = (host.clone(), editor.edited(&variables, &fragments));
        let source = Source::new(text.clone());
        let audits =
            self.audit(&host, &Xml::new(source.clone())).map_err(|error| error.about(&host.display().to_string()))?;

        let planted = |&kind: &usize| Planted {
            kind: KINDS[kind].name,
            property: PROPERTIES[KINDS[kind].property].name,
            rule: KINDS[kind].rule,
            lines: planted_lines(&source, kind),
            is_reported: [0, 1]
                .map(|preset| audits[preset].findings.iter().any(|it| is_on(it, kind, preset == 0 && !is_sound))),
        };
        self.results.instances.push(Instance {
            file: format!("{:02}-{}.bpel", number + 1, if is_sound { "twin" } else { "defect" }),
            host: host.display().to_string(),
            is_sound,
            planted: kinds.iter().map(planted).collect(),
            failing: audits.each_ref().map(|audit| broken(audit).map(|property| PROPERTIES[property].name).collect()),
            text,
        });
        Ok(())
    }

    fn audit(&mut self, path: &Path, xml: &Xml) -> Result<[Audit; 2], InputError> {
        let nodes = self
            .auditor
            .with_process(path, xml, &self.presets[0], |process| Ok(xcfg::lower(process).visible().len()))?;
        let timed = |rules| {
            let started = Instant::now();
            self.auditor
                .audit_alone(path, xml, rules, None)
                .map(|(audit, _)| (audit, started.elapsed().as_secs_f64() * 1000.0))
        };
        let ((default, default_time), (paper, paper_time)) = (timed(&self.presets[0])?, timed(&self.presets[1])?);
        self.results.timings.push(Timing { nodes, milliseconds: [default_time, paper_time] });
        Ok([default, paper])
    }
}

fn prefix(kind: usize) -> String {
    format!("planted{kind}_")
}

fn broken(audit: &Audit) -> impl Iterator<Item = usize> {
    (0..PROPERTIES.len()).filter(|&property| audit.findings.iter().any(|finding| finding.breaks(property)))
}

/// Whether the finding lies in the planted code and violates the kind's property. With `is_exact`, it must also come
/// from the expected rule, at an activity whose name ends in `Here`.
fn is_on(finding: &Finding, kind: usize, is_exact: bool) -> bool {
    let name = finding.place.activity.as_deref().unwrap_or_default();
    let is_there = !is_exact || (finding.rule.id == KINDS[kind].rule && name.ends_with(HERE));
    finding.breaks(KINDS[kind].property) && name.starts_with(&prefix(kind)) && is_there
}

fn planted_lines(source: &Source, kind: usize) -> Vec<usize> {
    let names = source.text().match_indices(&prefix(kind)).map(|(at, _)| at).collect::<Vec<_>>();
    let is_the_place = |&at: &usize| source.text()[at..].split('"').next().is_some_and(|name| name.ends_with(HERE));
    names.into_iter().filter(is_the_place).map(|at| source.line_of(at)).collect()
}

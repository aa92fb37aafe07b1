//! The experiment's records and scores. Each two-element array holds the default preset, and then the paper preset.

use serde::Serialize;

use super::defects::KINDS;

#[derive(Default, Serialize)]
pub struct Results {
    version: u32,
    presets: [&'static str; 2],
    pub seed: u64,
    pub unchanged: Alarms,
    /// The subset of the unchanged processes in which defects are planted.
    pub hosts: Alarms,
    pub instances: Vec<Instance>,
    pub timings: Vec<Timing>,
}

#[derive(Default, Serialize)]
pub struct Alarms {
    pub processes: usize,
    pub failing: [usize; 2],
}

#[derive(Serialize)]
pub struct Instance {
    pub file: String,
    pub host: String,
    /// Whether the instance is the sound twin of a defective one.
    pub is_sound: bool,
    pub planted: Vec<Planted>,
    /// For each preset, the properties that it reports as violated.
    pub failing: [Vec<&'static str>; 2],
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
pub struct Planted {
    pub kind: &'static str,
    pub property: &'static str,
    pub rule: &'static str,
    pub lines: Vec<usize>,
    pub is_reported: [bool; 2],
}

#[derive(Serialize)]
pub struct Timing {
    pub nodes: usize,
    pub milliseconds: [f64; 2],
}

/// How one preset does on one kind of defect.
pub struct Score {
    pub planted: usize,
    pub found: usize,
    pub twins_flagged: usize,
}

impl Alarms {
    pub(super) fn add(&mut self, failing: [bool; 2]) {
        self.processes += 1;
        self.failing = [0, 1].map(|preset| self.failing[preset] + usize::from(failing[preset]));
    }
}

impl Results {
    pub(super) fn new() -> Self {
        Results { version: 1, presets: PRESETS, ..Results::default() }
    }

    pub fn kinds() -> impl Iterator<Item = &'static str> {
        KINDS.iter().map(|kind| kind.name)
    }

    /// The paper's measure: (detected, total) for the instances that violate the property. Any place counts.
    pub fn effectiveness(&self, property: &str, preset: usize) -> (usize, usize) {
        let breaks_it =
            |instance: &&Instance| !instance.is_sound && instance.planted.iter().any(|it| it.property == property);
        let actual = self.instances.iter().filter(breaks_it);
        (actual.clone().filter(|instance| instance.failing[preset].contains(&property)).count(), actual.count())
    }

    /// The score for one kind of defect, or for all kinds if `kind` is None.
    pub fn score(&self, kind: Option<&str>, preset: usize) -> Score {
        let plants = |is_sound: bool| {
            let instances = self.instances.iter().filter(move |instance| instance.is_sound == is_sound);
            instances
                .flat_map(|instance| &instance.planted)
                .filter(move |planted| kind.is_none_or(|kind| kind == planted.kind))
        };
        let reported = |is_sound| plants(is_sound).filter(|planted| planted.is_reported[preset]).count();
        Score { planted: plants(false).count(), found: reported(false), twins_flagged: reported(true) }
    }
}

pub const PRESETS: [&str; 2] = ["default", "paper"];

//! Pairs the findings of two rule sets on the same processes.

use std::collections::BTreeMap;

use serde::Serialize;

use super::finding::Finding;
use super::rule::PROPERTIES;
use super::rules::RuleSet;
use crate::sorting::Arrange;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Left,
    Right,
}

#[derive(Serialize)]
pub struct Entry {
    pub path: String,
    pub side: Side,
    pub left: Option<Finding>,
    pub right: Option<Finding>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub both: usize,
    pub only_left: usize,
    pub only_right: usize,
}

#[derive(Default, Serialize)]
pub struct Comparison {
    pub processes: usize,
    pub findings: Vec<Entry>,
    /// Counts of findings, by rule id.
    pub rules: BTreeMap<String, Counts>,
    /// Counts of the processes that violate a property, by property name.
    pub properties: BTreeMap<&'static str, Counts>,
}

impl Counts {
    fn add(&mut self, side: Side) {
        *match side {
            Side::Both => &mut self.both,
            Side::Left => &mut self.only_left,
            Side::Right => &mut self.only_right,
        } += 1;
    }
}

impl Side {
    fn of(left: bool, right: bool) -> Option<Side> {
        match (left, right) {
            (true, true) => Some(Side::Both),
            (true, false) => Some(Side::Left),
            (false, true) => Some(Side::Right),
            (false, false) => None,
        }
    }
}

impl Comparison {
    pub fn add(&mut self, path: &str, sets: [&RuleSet; 2], [left, right]: [Vec<Finding>; 2]) {
        self.processes += 1;
        for (index, property) in PROPERTIES.iter().enumerate() {
            let [on_the_left, on_the_right] =
                [&left, &right].map(|findings| findings.iter().any(|it| it.breaks(index)));
            let counts = self.properties.entry(property.name).or_default();
            Side::of(on_the_left, on_the_right).into_iter().for_each(|side| counts.add(side));
        }
        let mut pairs = paired(sets, left, right);
        pairs.arrange_by_key(|(left, right)| left.as_ref().or(right.as_ref()).map(|finding| finding.place.span));
        for (left, right) in pairs {
            let Some(side) = Side::of(left.is_some(), right.is_some()) else { continue };
            let mut ids: Vec<_> = left.iter().chain(&right).map(|finding| finding.rule.id.clone()).collect();
            ids.dedup();
            ids.into_iter().for_each(|id| self.rules.entry(id).or_default().add(side));
            self.findings.push(Entry { path: path.to_owned(), side, left, right });
        }
    }
}

/// Pairs each finding with one of the same rule on the other side. Rules that run on one side only may also pair with
/// each other, so that two definitions of one anomaly can be compared.
fn paired(sets: [&RuleSet; 2], left: Vec<Finding>, mut right: Vec<Finding>) -> Vec<(Option<Finding>, Option<Finding>)> {
    let lacks = |set: &RuleSet, finding: &Finding| set.chosen().all(|rule| rule.id != finding.rule.id);
    let is_same =
        |one: &Finding, other: &Finding| one.rule.id == other.rule.id && one.place == other.place && agree(one, other);
    let is_akin = |one: &Finding, other: &Finding| {
        let are_rivals = one.rule.id == other.rule.id || (lacks(sets[1], one) && lacks(sets[0], other));
        are_rivals
            && agree(one, other)
            && one.places().any(|it| other.places().any(|place| (&place.file, place.element) == (&it.file, it.element)))
    };
    let mut pairs: Vec<_> = left.into_iter().map(|finding| (Some(finding), None)).collect();
    for matches in [&is_same as &dyn Fn(&Finding, &Finding) -> bool, &is_akin] {
        for (one, partner) in pairs.iter_mut().filter(|(_, partner)| partner.is_none()) {
            *partner = right
                .iter()
                .position(|other| one.as_ref().is_some_and(|one| matches(one, other)))
                .map(|at| right.remove(at));
        }
    }
    pairs.into_iter().chain(right.into_iter().map(|finding| (None, Some(finding)))).collect()
}

/// Whether two findings have the same variable and property. A missing variable or property matches any.
fn agree(one: &Finding, other: &Finding) -> bool {
    let same_variable = one.variable.as_ref().zip(other.variable.as_ref()).is_none_or(|(one, other)| one == other);
    same_variable && one.rule.property.zip(other.rule.property).is_none_or(|(one, other)| one == other)
}

//! What must be known of the whole process before any of it is translated.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Access, Activity, Atom, Body, Content, Origin, Overlap, Process, Value, VarId, Variable};

#[derive(Default)]
pub struct Survey<'p> {
    /// The declared parts of each variable, and any others that are used.
    pub parts: FxHashMap<VarId, Vec<&'p str>>,
    pub written: FxHashSet<VarId>,
    /// The messages in which some parts can be set while others are not.
    piecemeal: FxHashSet<VarId>,
    /// The messages that can lose a part, by being overwritten with one that lacks it.
    pub can_lose_parts: FxHashSet<VarId>,
    /// The tests that must agree with one in another place, by key and the offset of their condition.
    pub shared_tests: FxHashSet<(&'p str, usize)>,
    pub isolated_scopes: usize,
    pub has_replay: bool,
}

impl<'p> Survey<'p> {
    pub fn new(process: &'p Process, allows_weak: bool) -> Self {
        let (mut survey, mut activities) = (Survey::default(), Vec::new());
        process.root.walk(&mut |activity| activities.push(activity));
        survey.isolated_scopes =
            activities.iter().filter(|it| matches!(&it.body, Body::Scope(scope) if scope.isolated)).count();
        survey.has_replay = activities.iter().any(|it| matches!(it.body, Body::Replay { .. }));
        let accesses: Vec<_> = activities.iter().flat_map(|activity| accesses(activity)).collect();
        survey.find_parts(process, &accesses);
        survey.find_gaps(process, &accesses);
        survey.find_shared_tests(process, &activities, allows_weak);
        survey
    }

    /// The message variable whose unset parts the write copies, if any.
    pub fn gaps_from(&self, process: &Process, write: &Access) -> Option<VarId> {
        let Some(Value::Variable(from)) = write.value else { return None };
        let is_alike = process.variable(from).content == process.variable(write.place.variable).content;
        (is_alike && write.place.segments.is_empty() && self.piecemeal.contains(&from)).then_some(from)
    }

    fn find_parts(&mut self, process: &'p Process, accesses: &[&'p Access]) {
        for (variable, id) in process.variables.iter().zip((0..).map(VarId)) {
            if let Content::Message { parts: Some(parts), .. } = &variable.content {
                self.parts.insert(id, parts.iter().map(|part| part.as_str()).collect());
            }
        }
        for access in accesses {
            let parts = self.parts.entry(access.place.variable).or_default();
            parts.extend(access.place.part().filter(|part| !parts.contains(part)));
        }
    }

    fn find_gaps(&mut self, process: &Process, accesses: &[&Access]) {
        let writes = || accesses.iter().filter(|access| access.is_write());
        self.written = writes().map(|write| write.place.variable).collect();
        if process.assumptions.creates_all_parts {
            return;
        }
        let mut found: Vec<_> =
            writes().filter(|it| it.place.part().is_some() && self.parts[&it.place.variable].len() > 1).collect();
        while !found.is_empty() {
            self.piecemeal.extend(found.iter().map(|write| write.place.variable));
            let is_new = |write: &Access| !self.can_lose_parts.contains(&write.place.variable);
            found = writes().filter(|write| is_new(write) && self.gaps_from(process, write).is_some()).collect();
            self.can_lose_parts.extend(found.iter().map(|write| write.place.variable));
        }
    }

    fn find_shared_tests(&mut self, process: &Process, activities: &[&'p Activity], allows_weak: bool) {
        let mut uses: FxHashMap<&str, Vec<(&Atom, usize)>> = FxHashMap::default();
        for activity in activities {
            for condition in activity.conditions() {
                let is_loop_test = match &activity.body {
                    Body::While { condition: own, .. } | Body::RepeatUntil { condition: own, .. } => {
                        std::ptr::eq(own, condition)
                    }
                    _ => false,
                };
                condition.formula.visit_leaves(&mut |atom| {
                    // Tracking a test that its loop never writes would claim that the loop never ends.
                    if !is_loop_test || changes(activity, atom) {
                        uses.entry(&atom.key).or_default().push((atom, condition.step.span.start()));
                    }
                });
            }
        }
        for (key, uses) in uses {
            let is_in_several_places = uses.iter().any(|&(_, offset)| offset != uses[0].1);
            let may_disagree = allows_weak && uses.iter().any(|(atom, _)| atom.loose);
            if (is_in_several_places || is_local(process, uses[0].0)) && !may_disagree {
                self.shared_tests.extend(uses.iter().map(|&(_, offset)| (key, offset)));
            }
        }
    }
}

/// Whether the test agrees with others only among the conditions that one activity evaluates together.
pub fn is_local(process: &Process, atom: &Atom) -> bool {
    let is_external = |it: &Variable| it.origin == Origin::External && !it.is_borrowed;
    atom.is_local || atom.reads.iter().any(|read| is_external(process.variable(read.variable)))
}

fn accesses(activity: &Activity) -> impl Iterator<Item = &Access> {
    activity.steps().into_iter().flat_map(|step| &step.accesses)
}

fn changes(activity: &Activity, atom: &Atom) -> bool {
    let affects =
        |it: &Access| it.is_write() && atom.reads.iter().any(|read| read.overlap(&it.place) != Overlap::Never);
    let mut found = false;
    activity.walk(&mut |inner| found = found || accesses(inner).any(affects));
    found
}

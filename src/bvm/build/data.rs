//! Which variables and message parts are set, and what each step reads, writes and signals.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::state::escape::Reason;
use super::state::frames::{Declared, Units};
use super::tail::Tail;
use crate::bvm::automaton::{Aspect, Instance, Kind, Mark};
use crate::bvm::predicate::{FALSE, Predicate, TRUE};
use crate::model::{Access, Action, Certainty, Content, Fault, FaultClass, FaultSource, Origin, Purpose, Step, VarId};

impl<'p> Builder<'p, '_> {
    /// Builds code with fresh copies of these variables, and of the channels that the step resets.
    pub(super) fn declaring(&mut self, variables: &[VarId], start: &Step, build: impl FnOnce(&mut Self)) {
        let resets = start.signals.iter().filter(|signal| signal.action == Action::Reset);
        let channels: Vec<_> = resets.map(|it| (Declared::Channel(it.channel), self.data.new_instance())).collect();
        let mut frame = FxHashMap::from_iter(channels.iter().copied());
        channels.iter().for_each(|&(_, instance)| self.tail.mark(Mark::Creates(instance)));
        frame.extend(variables.iter().map(|&variable| (Declared::Variable(variable), self.declare(variable))));
        self.data.frames.push(Rc::new(frame));
        build(self);
        self.data.frames.pop();
        channels.iter().for_each(|&(_, instance)| self.tail.mark(Mark::Closes(self.current(), instance)));
    }

    fn declare(&mut self, id: VarId) -> Instance {
        let (variable, instance) = (self.process.variable(id), self.data.new_instance());
        self.tail.mark(Mark::Creates(instance));
        self.show_set(id, variable.origin == Origin::External);
        if variable.origin != Origin::External {
            let parts = self.survey.parts.get(&id).cloned().unwrap_or_default();
            let mut unit = |name: String| {
                let var = self.variable(Kind::Data, format!("has_{name}"), 2);
                self.tail.each(|draft| draft.reset([var]));
                var
            };
            let whole = unit(variable.name.clone());
            let parts = parts.into_iter().map(|part| (part, unit(format!("{}_{part}", variable.name)))).collect();
            self.data.units.insert(instance, Units { variable: id, whole, parts });
        }
        instance
    }

    fn show_set(&mut self, id: VarId, is_set: bool) {
        let name = &self.process.variable(id).name;
        if let Some(status) = self.status(Aspect::Set, id.0 as usize, || format!("set_{name}")) {
            self.tail.assign(status, is_set.into());
        }
    }

    pub(super) fn perform(&mut self, step: &'p Step) {
        self.perform_all(std::slice::from_ref(step));
    }

    /// Performs the steps atomically. A read that faults undoes them all.
    pub(super) fn perform_all(&mut self, steps: &'p [Step]) {
        let (start, mut done) = (self.tail.clone(), Tail::default());
        let is_guess = |access: &Access| access.is_write() && access.certainty == Certainty::Guessed;
        let may_skip = self.doubts(self.current()) && steps.iter().flat_map(|step| &step.accesses).any(is_guess);
        let ways = if may_skip { &[false, true][..] } else { &[false] };
        for (draft, skips_guesses) in start.drafts.iter().flat_map(|draft| ways.iter().map(move |&way| (draft, way))) {
            let before = Tail { drafts: vec![draft.clone()], stage: start.stage, known: start.known.clone() };
            self.tail = before.clone();
            for step in steps {
                step.accesses.iter().filter(|it| !it.is_write()).for_each(|read| self.read(step, read, &before));
                let writes = step.accesses.iter().filter(|it| it.is_write() && !(skips_guesses && is_guess(it)));
                writes.for_each(|write| self.write(step, write));
                self.converse(step);
            }
            done.merge(std::mem::take(&mut self.tail));
        }
        self.tail = done;
    }

    /// The path on which the step has read, but has faulted in place of writing.
    pub(super) fn only_reading(&self, mut tail: Tail<'p>, step: &'p Step) -> Tail<'p> {
        for read in step.accesses.iter().filter(|access| !access.is_write()) {
            let is_unset = self.is_unset(read, &tail);
            self.note(&mut tail, step, read, &is_unset);
            if self.faults_if_unset(read) && self.is_sure_to_fault(read) {
                tail.assume(&!is_unset);
            }
        }
        tail
    }

    pub(super) fn may_fail_reading(&mut self, step: &'p Step) {
        if self.has_faults_from(FaultSource::Engine) {
            let failing = self.only_reading(self.tail.clone(), step);
            let going_on = std::mem::replace(&mut self.tail, failing);
            self.may_fail();
            self.tail = going_on;
        }
    }

    fn note(&self, tail: &mut Tail<'p>, step: &Step, access: &'p Access, is_unset: &Predicate) {
        if let Some(instance) = self.data.find(Declared::Variable(access.place.variable)) {
            tail.each(|draft| {
                let finds_unset = draft.precondition(is_unset);
                draft.mark(Mark::Accesses { activity: self.current(), span: step.span, instance, access, finds_unset });
            });
        }
    }

    fn read(&mut self, step: &Step, read: &'p Access, before: &Tail<'p>) {
        let mut tail = std::mem::take(&mut self.tail);
        let is_unset = self.is_unset(read, &tail);
        self.note(&mut tail, step, read, &is_unset);
        if self.faults_if_unset(read) && is_unset != FALSE {
            let mut failing = before.clone();
            let fails = Predicate::any(tail.drafts.iter().map(|it| it.precondition(&is_unset).and(it.guard.clone())));
            failing.each(|draft| draft.guard = fails.clone());
            failing.assume(&TRUE);
            let detail = format!("uninitializedVariable, as {} is unset", self.process.describe(&read.place));
            let class = FaultClass::Named(Fault::standard("uninitializedVariable"));
            self.escape(failing, Reason::Fault(class), Some(detail));
            if self.is_sure_to_fault(read) {
                tail.assume(&!is_unset);
            }
        }
        self.tail = tail;
    }

    fn is_unset(&self, read: &Access, tail: &Tail<'_>) -> Predicate {
        let Some(units) = self.data.units(read.place.variable) else { return FALSE };
        let needed = match (read.place.part(), &self.process.variable(read.place.variable).content) {
            _ if read.purpose == Purpose::Inspect => Vec::new(),
            (Some(part), _) => units.parts_where(|name| name == part),
            (None, Content::Message { parts: Some(parts), .. })
                if parts.is_empty() || read.purpose == Purpose::Send =>
            {
                units.parts_where(|name| parts.iter().any(|part| part == name))
            }
            (None, _) => vec![units.whole],
        };
        Predicate::any(needed.into_iter().filter(|unit| !tail.known.contains(unit.0)).map(|unit| unit.is(0)))
    }

    fn faults_if_unset(&self, read: &Access) -> bool {
        let variable = self.data.declaration_of(read.place.variable);
        let may_be_empty = matches!(self.process.variable(variable).content, Content::Message { parts: None, .. })
            && !self.survey.written.contains(&variable);
        let is_excused =
            read.purpose == Purpose::Send && (may_be_empty || self.process.assumptions.sends_unset_messages);
        !self.semantics.survives_unset_reads && read.certainty != Certainty::Guessed && !is_excused
    }

    fn is_sure_to_fault(&self, read: &Access) -> bool {
        read.certainty == Certainty::Sure && !self.process.assumptions.may_survive_unset_reads
    }

    fn write(&mut self, step: &Step, write: &'p Access) {
        let (variable, mut tail) = (self.data.declaration_of(write.place.variable), std::mem::take(&mut self.tail));
        self.note(&mut tail, step, write, &FALSE);
        if let Some(units) = self.data.units(variable) {
            let source = self.survey.gaps_from(self.process, write).and_then(|from| self.data.units(from));
            let only = write.place.part().filter(|_| !self.process.assumptions.creates_all_parts);
            for &(name, part) in units.parts.iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
                let origin =
                    source.and_then(|source| Some((source.whole, *source.parts_where(|it| it == name).first()?)));
                let is_missing = origin.map_or(FALSE, |(whole, part)| whole.is(1).and(part.is(0)));
                // A message that is copied to itself keeps its unset parts.
                if origin.is_none_or(|(_, from)| from != part) {
                    tail.assign(part, 1);
                    tail.assign_if(&is_missing, part, 0);
                }
                if !self.survey.can_lose_parts.contains(&variable) {
                    tail.known.grow_and_insert(part.0);
                }
            }
            tail.assign(units.whole, 1);
            tail.known.grow_and_insert(units.whole.0);
        }
        self.tail = tail;
        self.show_set(variable, true);
    }

    fn converse(&mut self, step: &'p Step) {
        let span = step.span;
        for signal in step.signals.iter().filter(|signal| signal.action != Action::Reset) {
            if let Some(instance) = self.data.find(Declared::Channel(signal.channel)) {
                self.tail.mark(Mark::Signals { activity: self.current(), span, instance, action: signal.action });
            }
        }
        let Some(operation) = &step.operation else { return };
        let partner = &self.process.channels[operation.partner_link.0 as usize].name;
        if step.signals.iter().any(|signal| signal.action == Action::Open) {
            let partner_link = self.data.find(Declared::Channel(operation.partner_link));
            self.tail.mark(Mark::Receives { activity: self.current(), span, partner_link, operation });
            self.tell_at(span.start(), "received", Some(format!("{} from {partner}", operation.name)));
        } else {
            self.tell_at(span.start(), "sent", Some(format!("{} to {partner}", operation.name)));
        }
    }
}

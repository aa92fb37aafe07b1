//! Calls of subprocesses. Each call has its own copy of the body.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::state::frames::Declared;
use crate::bvm::automaton::{Bound, Instance};
use crate::model::{Body, Call, Handler, Origin};

impl<'p> Builder<'p, '_> {
    pub(super) fn call(&mut self, call: &'p Call) {
        let Body::Scope(process) = &self.process.root.body else { unreachable!("a process is a scope") };
        let Some(routine) = call.routine.map(|index| &process.subprocesses[index]) else {
            return self.opaque(&call.step, &[], call.returns);
        };
        let depth = self.open.iter().filter(|open| open.offset() == routine.extent.start_tag.start()).count();
        if depth >= self.semantics.bound as usize {
            self.step();
            self.tail.rest_on(Bound::Exceeded);
            return self.perform(&call.step);
        }
        self.fallible(&call.arguments);
        self.data.frames.push(Rc::new(self.lent_to(routine)));
        self.block(&routine.body);
        self.data.frames.pop();
    }

    /// The variables that a subprocess uses without declaring them, each with the caller's copy of that name.
    fn lent_to(&self, routine: &Handler) -> FxHashMap<Declared, Instance> {
        let mut visible = FxHashMap::default();
        // The process's variables come last and so take priority, since the subprocess is declared in their scope.
        for (declared, &instance) in self.data.frames[1..].iter().chain(&self.data.frames[..1]).flat_map(|it| it.iter())
        {
            if let Declared::Variable(id) = *declared {
                visible.insert(self.process.variable(id).name.as_str(), instance);
            }
        }
        let mut lent = FxHashMap::default();
        for body in &routine.body.activities {
            body.walk(&mut |activity| {
                for id in activity.steps().iter().flat_map(|step| &step.accesses).map(|access| access.place.variable) {
                    let variable = self.process.variable(id);
                    let is_foreign = variable.is_borrowed || variable.origin == Origin::Undeclared;
                    let instance = visible.get(variable.name.as_str()).filter(|_| is_foreign);
                    lent.extend(instance.map(|&instance| (Declared::Variable(id), instance)));
                }
            });
        }
        lent
    }
}

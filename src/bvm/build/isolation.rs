//! Isolated scopes. One runs at a time, and holds back the links that leave it until it ends.

use super::builder::Builder;
use super::tail::Stage;
use crate::model::Activity;

impl<'p> Builder<'p, '_> {
    pub(super) fn isolated(&mut self, scope: &'p Activity) {
        // Wait for incoming links before taking the lock, since their sources may need the lock too.
        let entering = if self.survey.isolated_scopes > 1 { self.links_into(scope) } else { Vec::new() };
        self.await_links(scope, &entering);
        let lock = self.isolation;
        self.tail.assume(&lock.is(0));
        self.tail.assign(lock, 1);

        let (outer, held) = (self.open_stop(), self.hold_links(scope));
        self.tail.stage = Stage::Opening;
        self.is_isolated = true;
        let mut escapes = self.framed(|builder| builder.execution(scope));
        self.is_isolated = false;
        escapes.iter_mut().for_each(|escape| escape.deferred.ends_isolation = true);
        self.escapes.append(&mut escapes);
        self.release_links(held);
        self.tail.assign(lock, 0);
        self.close_stop(outer, true, |builder| builder.tail.assign(lock, 0));
    }
}

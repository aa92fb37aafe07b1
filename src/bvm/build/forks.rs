//! Parallel threads, and how an escape from one terminates the others.

use fixedbitset::FixedBitSet;

use super::builder::{Builder, title};
use super::state::escape::{Deferred, Escape, Reason};
use super::state::lane::Reach;
use super::tail::Tail;
use crate::bvm::automaton::{Aspect, FIRST, IDLE, Kind};
use crate::bvm::predicate::{Predicate, Var};
use crate::model::{Block, LinkId};

#[derive(Default)]
pub struct Fork<'p> {
    branches: Vec<Reach>,
    posts: Vec<Post<'p>>,
    /// The data variables that must be set once all branches have completed.
    known: FixedBitSet,
}

/// An escape that has left a branch, and waits for the parent.
struct Post<'p> {
    flag: Var,
    reason: Reason,
    deferred: Deferred<'p>,
}

impl<'p> Builder<'p, '_> {
    pub(super) fn flow(&mut self, links: &[LinkId], branches: &'p Block) {
        links.iter().for_each(|&link| self.open_link(link));
        let mut fork = Fork::default();
        self.unordered(|builder| {
            for activity in &branches.activities {
                builder.branch(&mut fork, title(activity), None, |builder| builder.activity(activity));
            }
        });
        self.run_all(fork);
    }

    pub(super) fn branch(
        &mut self,
        fork: &mut Fork<'p>,
        name: &str,
        instance: Option<String>,
        build: impl FnOnce(&mut Self),
    ) {
        if self.tail.is_dead() {
            return;
        }
        let (reach, end) = self.thread(name, instance, |builder| {
            for escape in builder.framed(build) {
                builder.post(fork, escape);
            }
        });
        fork.known.union_with(&end.known);
        fork.branches.push(reach);
    }

    /// Ends the thread on the escape's path, and sets a flag for its parent. This touches no other thread, so
    /// partial-order reduction still applies to branches that can fault.
    fn post(&mut self, fork: &mut Fork<'p>, Escape { reason, mut tail, deferred, .. }: Escape<'p>) {
        let same = fork.posts.iter().find(|post| post.reason == reason && post.deferred == deferred);
        let flag = same.map(|post| post.flag).unwrap_or_else(|| {
            let origin = deferred.unwound.first().copied().unwrap_or(self.current());
            let flag = self.variable(Kind::Control, format!("fault_from_{}", title(origin)), 2);
            deferred.unwound.iter().for_each(|activity| self.means(Aspect::Running, activity.offset(), flag.is(1)));
            fork.posts.push(Post { flag, reason, deferred });
            flag
        });
        tail.assign(flag, 1);
        tail.each(|draft| draft.posts = Some(flag));
        let going_on = std::mem::replace(&mut self.tail, tail);
        self.jump(IDLE);
        self.tail = going_on;
    }

    pub(super) fn run_all(&mut self, fork: Fork<'p>) {
        let mut tail = std::mem::take(&mut self.tail);
        self.start_branches(&mut tail, &fork, fork.branches.len());
        self.tail = tail;
        self.await_branches(fork);
    }

    pub(super) fn start_branches(&self, tail: &mut Tail<'p>, fork: &Fork<'p>, count: usize) {
        for branch in fork.branches.iter().take(count) {
            tail.assign(self.automaton.threads[branch.threads[0]].at, FIRST);
            tail.each(|draft| draft.reset(branch.own_notice));
        }
    }

    pub(super) fn await_branches(&mut self, fork: Fork<'p>) {
        if self.tail.is_dead() {
            return;
        }
        let flags = fork.posts.iter().map(|post| post.flag).collect();
        let isolating = fork.posts.iter().filter(|post| post.deferred.ends_isolation).map(|post| post.flag).collect();
        let mut reach = Reach { flags, isolating, ..Reach::default() };
        let has_no_post = Predicate::all(reach.flags.iter().map(|flag| flag.is(0)));
        let branches = || fork.branches.iter().map(|branch| &self.automaton.threads[branch.threads[0]]);
        let have_ended = Predicate::all(branches().map(|thread| thread.at.is(IDLE)));
        let takes_time = branches().flat_map(|thread| &thread.locations).any(|location| location.on_stop != IDLE);
        fork.branches.iter().for_each(|branch| reach.extend(branch));

        let outer = self.open_stop();
        self.step();
        let waiting = self.tail.clone();
        for Post { flag, reason, deferred } in fork.posts {
            self.tail.assume(&flag.is(1));
            self.tail.each(|draft| draft.takes = Some(flag));
            self.terminate(&reach, flag);
            let mut escape = Escape { deferred, ..Escape::new(std::mem::take(&mut self.tail), reason) };
            if takes_time {
                let reason = escape.reason.clone();
                self.tail = self.land(escape);
                self.step();
                self.tail.assume(&have_ended);
                escape = Escape::new(std::mem::take(&mut self.tail), reason);
            }
            self.grow(reach.threads.len() + reach.flags.len());
            self.escapes.push(escape);
            self.tail = waiting.clone();
        }
        self.close_stop(outer, takes_time, |builder| builder.tail.assume(&have_ended));
        self.tail.assume(&have_ended.and(has_no_post));
        self.tail.known.union_with(&fork.known);
        if self.can_be_terminated() {
            self.lane.reach.extend(&reach);
        }
    }

    fn terminate(&mut self, reach: &Reach, taken: Var) {
        let dropped = reach.isolating.iter().filter(|&&flag| flag != taken);
        self.tail.assign_if(&Predicate::any(dropped.map(|flag| flag.is(1))), self.isolation, 0);
        for thread in reach.threads.iter().map(|&thread| &self.automaton.threads[thread]) {
            let stops: Vec<_> = thread.locations.iter().map(|location| location.on_stop).zip(0..).collect();
            if stops.iter().all(|&(to, _)| to == IDLE) {
                self.tail.each(|draft| draft.reset([thread.at]));
                continue;
            }
            for run in stops.chunk_by(|one, next| one.0 == next.0).filter(|run| run.iter().any(|(to, from)| to != from))
            {
                let when = Predicate::Within(thread.at, run[0].1, run[run.len() - 1].1);
                self.tail.each(|draft| draft.assign_at_once(when.clone(), thread.at, run[0].0));
            }
        }
        self.tail.each(|draft| draft.reset(reach.flags.iter().copied()));
        reach.notices.iter().for_each(|&notice| self.tail.assign(notice, 1));
    }
}

impl Reach {
    fn extend(&mut self, other: &Reach) {
        self.threads.extend(&other.threads);
        self.flags.extend(&other.flags);
        self.isolating.extend(&other.isolating);
        self.notices.extend(&other.notices);
    }
}

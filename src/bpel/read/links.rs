//! Flows, their links, and the two ends of each link.

use super::dialects::ibm;
use super::{Node, Reader};
use crate::bpel::expression;
use crate::bpel::xml::Element;
use crate::bpel::{Body, Formula, Join, Link, LinkId, LinkSource};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Closed {
    BothWays,
    /// Links may leave it.
    Inward,
}

pub struct Barrier {
    construct: &'static str,
    closed: Closed,
    flows_outside: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn flow(&mut self, node: Node<'a>) -> Body {
        self.link_names.open();
        let mut links = Vec::new();
        for link in self.listed(node, "links", "link") {
            let name = link.value("name").unwrap_or_default();
            let id = add_link(&mut self.links, name, Some(link.span()));
            self.link_names.declare(name, id);
            links.push(id);
        }
        let branches = self.block(node);
        self.link_names.close();
        Body::Flow { links, branches }
    }

    pub(super) fn closed_to_links<T>(
        &mut self,
        construct: &'static str,
        closed: Closed,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.link_barriers.push(Barrier { construct, closed, flows_outside: self.link_names.depth() });
        let result = read(self);
        self.link_barriers.pop();
        result
    }

    /// The incoming links of an activity. An extension activity may hold them in its wrapper or in itself.
    pub(super) fn join(&mut self, holders: &[Node<'a>], activity: u32) -> Option<Join> {
        let targets = self.ends(holders, "targets", "target");
        let links: Vec<_> = targets.iter().map(|&target| self.attach(target, activity)).collect();
        let list = targets.first()?.parent_element()?;
        let written = self
            .written(list, "joinCondition")
            .or_else(|| holders.iter().find_map(|&it| self.written(it, "joinCondition")));
        let condition = match written {
            None => any_of(&links),
            Some(written) => self.parse(&written).map_or(Formula::Unknown, |syntax| {
                let incoming = |name: &str| links.iter().copied().find(|link| self.links[link.0 as usize].name == name);
                expression::join_condition(&syntax, &incoming)
            }),
        };
        Some(Join { links, condition, suppresses_failure: self.suppresses_join_failure })
    }

    pub(super) fn link_sources(&mut self, holders: &[Node<'a>], activity: u32) -> Vec<LinkSource> {
        let sources = self.ends(holders, "sources", "source");
        let read = |source: Node<'a>| LinkSource {
            link: self.attach(source, activity),
            condition: self.written(source, "transitionCondition").map(|written| self.condition(&written)),
        };
        let mut read: Vec<_> = sources.iter().copied().map(read).collect();
        ibm::settle_otherwise(&sources, &mut read);
        read
    }

    /// An extension that is not understood may declare links of its own, and even let them loop.
    fn ends(&self, holders: &[Node<'a>], wrapper: &str, item: &str) -> Vec<Node<'a>> {
        let is_ours = |end: &Node<'a>| {
            !self.is_in_unknown || end.value("linkName").and_then(|it| self.link_names.get(it)).is_some()
        };
        holders.iter().flat_map(|&holder| self.listed(holder, wrapper, item)).filter(is_ours).collect()
    }

    fn attach(&mut self, end: Node<'a>, activity: u32) -> LinkId {
        let (name, is_target) = (end.value("linkName").unwrap_or_default(), end.local() == "target");
        let id = self.link_names.get_or_invent(name, || add_link(&mut self.links, name, None));
        let link = &mut self.links[id.0 as usize];
        if is_target { &mut link.targets } else { &mut link.sources }.push(activity);
        if let Some((_, flows_outside)) = self.link_names.get_with_depth(name) {
            let mut crossed = self.link_barriers.iter().filter(|barrier| barrier.flows_outside > flows_outside);
            let closed = crossed.find(|barrier| is_target || barrier.closed == Closed::BothWays);
            link.crosses = link.crosses.or(closed.map(|barrier| barrier.construct));
        }
        id
    }
}

fn add_link(links: &mut Vec<Link>, name: &str, declaration: Option<Span>) -> LinkId {
    links.push(Link { name: name.to_owned(), declaration, sources: Vec::new(), targets: Vec::new(), crosses: None });
    LinkId(links.len() as u32 - 1)
}

/// The default join condition, as a balanced tree so that its depth stays small.
fn any_of(links: &[LinkId]) -> Formula<LinkId> {
    match links {
        [] => Formula::Constant(false),
        [link] => Formula::Leaf(*link),
        _ => {
            let (left, right) = links.split_at(links.len() / 2);
            any_of(left).or(any_of(right))
        }
    }
}

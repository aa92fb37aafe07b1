//! Flows, their links, and the two ends of each link.

use super::dialects::ibm;
use super::reader::{Barrier, Closed, Reader};
use crate::model::formula::Formula;
use crate::model::ids::LinkId;
use crate::model::names::{Declaration, LINK};
use crate::model::process::{Body, Join, Link, LinkSource};
use crate::model::{elements, expression};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    pub(super) fn flow(&mut self, node: Node<'a>) -> Body {
        let links = self.names.held_by(node.id(), LINK).map(|it| self.add_link(&it.name, Some(it))).collect();
        self.progress.open_flows.push(node.id());
        let branches = self.block(node);
        self.progress.open_flows.pop();
        Body::Flow { links, branches }
    }

    pub(super) fn closed_to_links<T>(
        &mut self,
        construct: &'static str,
        closed: Closed,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.progress.link_barriers.push(Barrier { construct, closed, flows_outside: self.progress.open_flows.len() });
        let result = read(self);
        self.progress.link_barriers.pop();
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
            Some(written) => self.parse(&written).map_or(Formula::Unknown, |id| {
                let incoming =
                    |name: &str| links.iter().copied().find(|link| self.links.all[link.0 as usize].name == name);
                expression::join_condition(&self.expressions.all[id.0 as usize].tree, &incoming)
            }),
        };
        let expressions = std::mem::take(&mut self.expressions.pending);
        Some(Join { links, condition, expressions, suppresses_failure: self.progress.suppresses_join_failure })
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

    /// The `source` or `target` elements of an activity. Inside an unknown extension, those of undeclared links are
    /// left out: the extension may declare links of its own, even cyclic ones.
    fn ends(&self, holders: &[Node<'a>], wrapper: &str, item: &str) -> Vec<Node<'a>> {
        let is_ours = |end: &Node<'a>| !self.progress.is_in_unknown || self.declaration_of(*end).is_some();
        holders.iter().flat_map(|&holder| elements::listed(holder, wrapper, item)).filter(is_ours).collect()
    }

    fn declaration_of(&self, end: Node<'a>) -> Option<&'a Declaration> {
        self.names.find(end, LINK, end.value("linkName").unwrap_or_default())
    }

    fn attach(&mut self, end: Node<'a>, activity: u32) -> LinkId {
        let (name, is_target) = (end.value("linkName").unwrap_or_default(), end.local() == "target");
        let declaration = self.declaration_of(end);
        let known = declaration.and_then(|it| self.links.declared.get(&it.element)).or(self.links.undeclared.get(name));
        let id = known.copied().unwrap_or_else(|| self.add_link(name, None));
        let link = &mut self.links.all[id.0 as usize];
        if is_target { &mut link.targets } else { &mut link.sources }.push(activity);
        if let Some(flows_outside) =
            declaration.and_then(|it| self.progress.open_flows.iter().rposition(|flow| *flow == it.holder))
        {
            let mut crossed =
                self.progress.link_barriers.iter().filter(|barrier| barrier.flows_outside > flows_outside);
            let closed = crossed.find(|barrier| is_target || barrier.closed == Closed::BothWays);
            link.crosses = link.crosses.or(closed.map(|barrier| barrier.construct));
        }
        id
    }

    fn add_link(&mut self, name: &str, declaration: Option<&Declaration>) -> LinkId {
        let (id, element) = (LinkId(self.links.all.len() as u32), declaration.map(|it| it.element));
        match element {
            Some(element) => self.links.declared.insert(element, id),
            None => self.links.undeclared.insert(name.to_owned(), id),
        };
        let declaration = element.and_then(|it| self.root.document().get_node(it)).map(Element::span);
        let (sources, targets) = Default::default();
        self.links.all.push(Link { name: name.to_owned(), declaration, element, sources, targets, crosses: None });
        id
    }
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

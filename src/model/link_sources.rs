//! Finds the links that start in a range of activities, for dead-path elimination.

use std::ops::Range;

use super::ids::LinkId;
use super::process::Process;
use crate::sorting::Arrange;

pub struct LinkSources<'p> {
    process: &'p Process,
    /// Pairs of a source activity's number and its link, sorted.
    by_source: Vec<(u32, LinkId)>,
}

impl<'p> LinkSources<'p> {
    pub fn new(process: &'p Process) -> Self {
        let links = process.links.iter().zip(0..);
        let mut by_source: Vec<_> =
            links.flat_map(|(link, id)| link.sources.iter().map(move |&source| (source, LinkId(id)))).collect();
        by_source.arrange();
        LinkSources { process, by_source }
    }

    fn links_from(&self, activities: &Range<u32>) -> &[(u32, LinkId)] {
        let index_of = |number: u32| self.by_source.partition_point(|&(source, _)| source < number);
        &self.by_source[index_of(activities.start)..index_of(activities.end)]
    }

    pub fn has_links_in(&self, activities: &Range<u32>) -> bool {
        !self.links_from(activities).is_empty()
    }

    /// The links that have a source in this range of activities and a target outside it.
    pub fn links_out_of(&self, activities: &Range<u32>) -> Vec<LinkId> {
        let leaves = |link: &LinkId| self.process.link(*link).targets.iter().any(|target| !activities.contains(target));
        self.links_from(activities).iter().map(|&(_, link)| link).filter(leaves).collect()
    }
}

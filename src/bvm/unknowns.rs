//! The code that the automaton can only guess at, by the activity that it belongs to.

use rustc_hash::FxHashMap;

use crate::model::{Activity, Body, Call, Gap, Lack, Process};
use crate::sorting::Arrange;

pub struct Unknowns {
    /// In the order of the source.
    pub gaps: Vec<Gap>,
    /// By the offset of an activity: the worst `Lack` in it, not counting nested activities.
    by_activity: FxHashMap<usize, Lack>,
}

impl Unknowns {
    pub fn new(process: &Process) -> Self {
        let mut gaps: Vec<_> = process.not_understood.iter().filter(|gap| gap.lack > Lack::Map).cloned().collect();
        let mut activities: Vec<&Activity> = Vec::new();
        process.root.walk(&mut |activity| activities.push(activity));
        for activity in &activities {
            if let Body::Call(call) = &activity.body
                && let Call { routine: None, target, .. } = &**call
            {
                let what = format!("a call of `{target}`, which is not in this file");
                gaps.push(Gap::new(activity.extent.start_tag, what, Lack::Control));
            }
        }
        gaps.arrange();
        activities.arrange_by_key(|activity| activity.offset());
        let mut by_activity = FxHashMap::default();
        for gap in &gaps {
            let earlier = &activities[..activities.partition_point(|activity| activity.offset() <= gap.span.start())];
            let owner = earlier.iter().rfind(|it| gap.span.start() < it.extent.end).unwrap_or(&activities[0]);
            let lack = by_activity.entry(owner.offset()).or_insert(gap.lack);
            *lack = gap.lack.max(*lack);
        }
        Unknowns { gaps, by_activity }
    }

    pub fn lack_in(&self, activity: &Activity) -> Option<Lack> {
        self.by_activity.get(&activity.offset()).copied()
    }
}

//! The pseudocode of Algorithms 1 to 3, line for line. Where it returns false, these note the line and the
//! node and go on.

use crate::graph::{Graph, Set, Shape};

#[derive(Default)]
pub struct Stops(pub Vec<(u32, usize)>);

impl Stops {
    fn note_if(&mut self, fails: bool, line: u32, node: usize) {
        self.0.extend(fails.then_some((line, node)));
    }
}

/// The member that the scan of lines 12 to 16 ends with.
fn earliest(xcfg: &Graph, nodes: &Set) -> Option<usize> {
    nodes.iter().copied().reduce(|best, node| if xcfg.before(best).contains(&node) { node } else { best })
}

pub fn is_define_use_consistent(xcfg: &Graph) -> Stops {
    let mut stops = Stops::default();
    for variable in &xcfg.variables {
        let (mut def_set, mut use_set) = (Set::new(), Set::new());
        for (index, node) in xcfg.nodes.iter().enumerate() {
            if node.writes.contains(variable) {
                def_set.insert(index);
            } else if node.reads.contains(variable) {
                use_set.insert(index);
            }
        }
        if let Some(usex) = earliest(xcfg, &use_set) {
            let bef_set = xcfg.before(usex) | &xcfg.paral(usex);
            stops.note_if(def_set.is_empty(), 19, usex);
            stops.note_if(def_set.is_disjoint(&bef_set), 25, usex);
        }
        for &node in &def_set {
            let after_set = xcfg.after(node);
            let common_set = after_set & &use_set;
            let latest =
                common_set.into_iter().reduce(|best, it| if xcfg.before(it).contains(&best) { it } else { best });
            stops.note_if(latest.is_none(), 30, node);
            let Some(latest) = latest else { continue };
            let middle_set = after_set & xcfg.before(latest);
            stops.note_if(def_set.iter().any(|&other| other != node && middle_set.contains(&other)), 39, node);
        }
        for &node in &def_set {
            let paral_set = xcfg.paral(node);
            stops.note_if(!paral_set.is_disjoint(&def_set), 45, node);
            if !paral_set.is_disjoint(&use_set) {
                let before_set = xcfg.before(node);
                stops.note_if(def_set.iter().any(|&other| other != node && before_set.contains(&other)), 49, node);
            }
        }
    }
    stops
}

pub fn is_deadlock_free(xcfg: &Graph) -> Stops {
    let mut stops = Stops::default();
    for &(from, _) in &xcfg.links {
        stops.note_if(xcfg.after(from).contains(&from), 10, from);
    }
    for variable in &xcfg.variables {
        let def_set = (0..xcfg.nodes.len()).filter(|&node| xcfg.nodes[node].writes.contains(variable)).collect();
        let Some(defx) = earliest(xcfg, &def_set) else { continue };
        for node in xcfg.paral(defx).into_iter().filter(|&node| xcfg.nodes[node].reads.contains(variable)) {
            stops.note_if(!xcfg.nodes[defx].reads.is_disjoint(&xcfg.nodes[node].writes), 26, node);
            stops.note_if(xcfg.after(node).contains(&defx), 28, node);
        }
    }
    stops
}

pub fn is_reachable(xcfg: &Graph) -> Stops {
    let mut stops = Stops::default();
    let is_choice = |one, other| xcfg.nodes[xcfg.find_lca(one, other)].shape == Shape::Choice;
    for &(source, target) in &xcfg.links {
        stops.note_if(is_choice(source, target), 5, target);
    }
    for (first, &(source, target)) in xcfg.links.iter().enumerate() {
        for (second, &(other_source, other_target)) in xcfg.links.iter().enumerate() {
            if first != second && target == other_target && xcfg.nodes[target].is_and_join {
                stops.note_if(is_choice(source, other_source), 12, target);
            }
        }
    }
    stops
}

//! The pseudocode of Algorithms 1 to 3, line for line. In place of false, each returns the line and the node.

use crate::graph::{Graph, Set, Shape};

pub type Verdict = Result<(), (u32, usize)>;

fn stop_if(fails: bool, line: u32, node: usize) -> Verdict {
    if fails { Err((line, node)) } else { Ok(()) }
}

/// The member that the scan of lines 12 to 16 ends with.
fn earliest(xcfg: &Graph, nodes: &Set) -> Option<usize> {
    nodes.iter().copied().reduce(|best, node| if xcfg.before(best).contains(&node) { node } else { best })
}

pub fn is_define_use_consistent(xcfg: &Graph) -> Verdict {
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
            let bef_set = &xcfg.before(usex) | &xcfg.paral(usex);
            stop_if(def_set.is_empty(), 19, usex)?;
            stop_if(def_set.is_disjoint(&bef_set), 25, usex)?;
        }
        for &node in &def_set {
            let after_set = xcfg.after(node);
            let common_set = &after_set & &use_set;
            let latest =
                common_set.into_iter().reduce(|best, it| if xcfg.before(it).contains(&best) { it } else { best });
            let middle_set = &after_set & &xcfg.before(latest.ok_or((30, node))?);
            stop_if(def_set.iter().any(|&other| other != node && middle_set.contains(&other)), 39, node)?;
        }
        for &node in &def_set {
            let paral_set = xcfg.paral(node);
            stop_if(!paral_set.is_disjoint(&def_set), 45, node)?;
            if !paral_set.is_disjoint(&use_set) {
                let before_set = xcfg.before(node);
                stop_if(def_set.iter().any(|&other| other != node && before_set.contains(&other)), 49, node)?;
            }
        }
    }
    Ok(())
}

pub fn is_deadlock_free(xcfg: &Graph) -> Verdict {
    for &(from, _) in &xcfg.links {
        stop_if(xcfg.after(from).contains(&from), 10, from)?;
    }
    for variable in &xcfg.variables {
        let def_set = (0..xcfg.nodes.len()).filter(|&node| xcfg.nodes[node].writes.contains(variable)).collect();
        let Some(defx) = earliest(xcfg, &def_set) else { continue };
        for node in xcfg.paral(defx).into_iter().filter(|&node| xcfg.nodes[node].reads.contains(variable)) {
            stop_if(!xcfg.nodes[defx].reads.is_disjoint(&xcfg.nodes[node].writes), 26, node)?;
            stop_if(xcfg.after(node).contains(&defx), 28, node)?;
        }
    }
    Ok(())
}

pub fn is_reachable(xcfg: &Graph) -> Verdict {
    let is_choice = |one, other| xcfg.nodes[xcfg.find_lca(one, other)].shape == Shape::Choice;
    for &(source, target) in &xcfg.links {
        stop_if(is_choice(source, target), 5, target)?;
    }
    for (first, &(source, target)) in xcfg.links.iter().enumerate() {
        for (second, &(other_source, other_target)) in xcfg.links.iter().enumerate() {
            if first != second && target == other_target && xcfg.nodes[target].is_and_join {
                stop_if(is_choice(source, other_source), 12, target)?;
            }
        }
    }
    Ok(())
}

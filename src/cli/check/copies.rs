//! Groups the processes of a run that have identical audits, so that each group is reported once.

use indexmap::IndexMap;

use super::baselines::Baselines;
use super::inputs::Run;
use crate::audit::{Audit, FileKind};
use crate::syntax::InputError;

/// Groups the indices of identical inputs. The groups are ordered by their first member.
pub fn groups(run: &Run, audits: &[Result<Audit, InputError>], baselines: &Baselines) -> Vec<Vec<usize>> {
    let folds = run.arguments.format.is_for_people() && run.arguments.write_baseline.is_none();
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for (index, (input, audit)) in run.inputs.iter().zip(audits).enumerate() {
        let audit = audit.as_ref().ok().filter(|it| folds && it.sort != FileKind::Descriptor && !input.is_piped);
        let key = audit.map(|audit| {
            let on_estate = audit.findings.iter().filter(|it| it.rule.is_for_estate);
            let on_estate: Vec<_> = on_estate.map(|it| (it.fingerprint, it.severity, &it.message)).collect();
            (audit.identity, on_estate, input.settings, baselines.accepted(index))
        });
        groups.entry(key.ok_or(index)).or_default().push(index);
    }
    groups.into_values().collect()
}

//! Builds the atlas of a run's inputs, for the HTML report.

use super::inputs::Run;
use crate::audit::BackEnd;
use crate::audit::atlas::Atlas;
use crate::cli::discovery;
use crate::cli::status::Failure;
use crate::cli::surveying::{Surveying, asking_for_atlas};
use crate::model::estate::is_named_like_bus_file;

/// The atlas that `inventory` would list, whichever rules ran. Unreadable files have been reported already.
pub fn atlas(run: &Run) -> Result<Atlas, String> {
    if run.inputs.iter().any(|it| it.is_piped) {
        return Err("a process on standard input belongs to no estate".to_owned());
    }
    let (paths, reading) = (&run.arguments.paths, &run.arguments.reading);
    let bus = discovery::estate(paths, true).files.into_iter().filter(|it| is_named_like_bus_file(&it.0));
    let files = run.inputs.iter().map(|it| (it.path.clone(), it.problem.clone())).chain(bus).collect();
    let survey = || -> Result<Atlas, Failure> {
        let config = &reading.config(&paths[0])?;
        let rules = &asking_for_atlas(run.arguments.choosing.loading.relations(config)?)?;
        let surveying = Surveying { paths, reading, config, rules, back_end: BackEnd::Compiled };
        surveying.of(files, &|_| Ok(()), |_, _| (), Atlas::new)
    };
    survey().map_err(|failure| failure.to_string())
}

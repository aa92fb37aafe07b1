//! Each stage of an audit, over the processes of `corpus/` or of the folder in `BPEL_FOLDER`.

use std::path::PathBuf;
use std::time::Duration;

use bpel_audit::{Disk, stages};
use criterion::{Criterion, criterion_group, criterion_main};

fn each_stage(criterion: &mut Criterion) {
    let folder = std::env::var("BPEL_FOLDER").unwrap_or_else(|_| "corpus".to_owned());
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let files: Vec<PathBuf> = entries.filter(|path| path.extension().is_some_and(|it| it == "bpel")).collect();
    for name in stages::NAMES {
        // As in an audit, each process gets a new thread, and so a store of sets that remembers nothing.
        let time = |path: &PathBuf| {
            std::thread::scope(|scope| scope.spawn(|| stages::time(name, path, &Disk::default())).join().ok()?)
        };
        let once = |_| files.iter().filter_map(time).sum::<Duration>();
        criterion.bench_function(name, |bencher| bencher.iter_custom(|runs| (0..runs).map(once).sum()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
    targets = each_stage
}
criterion_main!(benches);

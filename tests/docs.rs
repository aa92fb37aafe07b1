//! The docs say what the program does.

mod common;

use std::fs;

use common::run;

/// `UPDATE=1 cargo test --test docs` writes them anew.
#[test]
fn the_references_are_current() {
    for (path, command) in [
        ("docs/rules.md", ["reference", "rules"]),
        ("docs/relations.md", ["reference", "relations"]),
        ("docs/functions.md", ["reference", "functions"]),
        ("docs/warranty-return.svg", ["graph", "corpus/warranty-return.bpel"]),
    ] {
        let text = run(command).stdout;
        if std::env::var_os("UPDATE").is_some() {
            fs::write(path, &text).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == text, "{path} is stale: run UPDATE=1 cargo test --test docs");
    }
}

#[test]
fn the_readme_shows_a_real_finding_and_the_configuration_in_the_docs_is_valid() {
    let block = |path: &str, language: &str| {
        let text = fs::read_to_string(path).unwrap();
        text.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().to_owned()
    };
    let printed = run(["check", "examples/ferry"]).stdout;
    assert!(block("README.md", "text").lines().all(|line| printed.contains(line)), "{printed}");

    let project = common::Project::with(&[
        ("bpel-audit.toml", &block("docs/adopting.md", "toml")),
        ("house-rules/call.dl", &fs::read_to_string("examples/scratch-name.dl").unwrap()),
        ("mds/apps/a.xsd", ""),
        ("a.bpel", &common::process(&[], "")),
    ]);
    assert_eq!(project.run(&["check", ".", "--write-baseline", "baseline.json"]).status, 0);
    assert_eq!(project.run(&["check", "."]).status, 0);
}

/// A block that follows a line which ends in a file name and a colon is saved as that file.
/// In a `console` block each `$` line is run, and must print what follows it.
#[test]
fn the_tutorial_runs_as_written() {
    let (tutorial, folder) = (fs::read_to_string("docs/tutorial.md").unwrap(), tempfile::tempdir().unwrap());
    let pieces: Vec<_> = tutorial.split("```").collect();
    let mut commands = 0;
    for (prose, block) in pieces.chunks_exact(2).map(|pair| (pair[0], pair[1])) {
        let (language, content) = block.split_once('\n').unwrap();
        if language != "console" {
            let name = prose.trim_end().strip_suffix("`:").unwrap().rsplit('`').next().unwrap();
            fs::write(folder.path().join(name), content).unwrap();
            continue;
        }
        commands += run_as_written(content, folder.path());
    }
    assert!(commands >= 6);
}

/// Each `console` block is run from the root of the repository.
#[test]
fn the_manual_shows_what_the_commands_print() {
    for page in ["docs/maps.md", "docs/estates.md"] {
        let text = fs::read_to_string(page).unwrap();
        for block in text.split("```console\n").skip(1).map(|it| it.split("```").next().unwrap()) {
            let folder = block.strip_prefix("$ cd ").map_or(".", |rest| rest.lines().next().unwrap());
            assert!(run_as_written(block, folder.as_ref()) > 0, "{page}");
        }
    }
}

/// Gives the number of commands.
fn run_as_written(block: &str, folder: &std::path::Path) -> usize {
    let check = |session: &str| {
        let (arguments, expected) = session.split_once('\n').unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_bpel-audit"));
        let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let lines = |text: &str| text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
        assert_eq!(lines(&printed), lines(expected), "{arguments}");
    };
    block.split("$ bpel-audit ").skip(1).map(check).count()
}

#[test]
fn the_rules_in_the_manual_load() {
    for page in ["docs/language.md", "docs/data-flow.md", "docs/estates.md"] {
        let (text, project) = (fs::read_to_string(page).unwrap(), common::Project::with(&[]));
        for (index, block) in text.split("```prolog\n").skip(1).map(|it| it.split("```").next().unwrap()).enumerate() {
            let named = block.lines().next().unwrap().strip_prefix("// ");
            project.write(named.unwrap_or(&format!("{index}.dl")), block);
        }
        let outcome = project.run(&["rules", "--rules", "."]);
        assert!(outcome.status == 0 && outcome.stdout.contains("loaded"), "{page}: {}", outcome.stderr);
    }
}

#[test]
fn the_experiment_on_the_corpus_gives_the_tables_in_the_docs() {
    let folder = tempfile::tempdir().unwrap();
    let printed = run(["experiment", "--out", folder.path().to_str().unwrap()]).stdout;
    let (tables, _) = printed.rsplit_once("\nThe instances").unwrap();
    assert!(
        fs::read_to_string("docs/experiment.md").unwrap().contains(tables),
        "docs/experiment.md should have:\n{tables}"
    );
}

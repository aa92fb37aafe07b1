//! Finds the rule files, checks them, and compiles those behind the three properties to ascent.

#[path = "src/datalog/codegen/mod.rs"]
mod codegen;
#[allow(dead_code, unused_imports, reason = "the metadata of a rule is read at run time")]
#[path = "src/datalog/compiler/mod.rs"]
mod compiler;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use compiler::Source;

/// These and the library under them. The interpreter runs the others, which would take long to build and gain little.
const COMPILED_PACKS: [&str; 3] = ["def-use", "deadlock", "reachability"];

fn main() {
    println!("cargo::rerun-if-changed=rules");
    if let Err(error) = generate() {
        println!("cargo::error={error}");
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new("rules").sort_by_file_name() {
        let path = entry?.path().to_string_lossy().replace('\\', "/");
        if path.ends_with(".dl") {
            let text = fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
            files.push((path, text));
        }
    }
    files.sort_by_key(|(path, _)| (path != "rules/schema/types.dl", !path.starts_with("rules/schema/")));
    let (references, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| it.0.starts_with("rules/reference/"));
    let sources: Vec<_> = files.iter().map(|(path, text)| Source { path, text, built_in: Some(path) }).collect();
    let program = compiler::compile(&sources)?;
    let packs = (0..files.len()).filter(|&file| COMPILED_PACKS.contains(&program.files[file].folder.as_str()));

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("sources.rs"), format!("&{files:?}"))?;
    fs::write(out.join("references.rs"), format!("&{references:?}"))?;
    fs::write(out.join("program.bin"), postcard::to_allocvec(&program).map_err(|error| error.to_string())?)?;
    fs::write(out.join("inputs.rs"), codegen::inputs(&program, |file| !file.name.starts_with("estate")))?;
    fs::write(out.join("estate_inputs.rs"), codegen::inputs(&program, |file| file.name.starts_with("estate")))?;
    fs::write(out.join("programs.rs"), codegen::programs(&program, &program.schedule(packs)))?;
    Ok(())
}

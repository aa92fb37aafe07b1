//! Finds the rule files, checks them, and compiles them to ascent.

#[path = "src/datalog/codegen/mod.rs"]
mod codegen;
#[allow(dead_code, unused_imports, reason = "the metadata of a rule is read at run time")]
#[path = "src/datalog/compiler/mod.rs"]
mod compiler;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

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
    let sources: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let program = compiler::compile(&sources, &[])?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("sources.rs"), format!("&{sources:?}"))?;
    fs::write(out.join("outline.bin"), postcard::to_allocvec(&program).map_err(|error| error.to_string())?)?;
    fs::write(out.join("inputs.rs"), codegen::inputs(&program))?;
    fs::write(out.join("units.rs"), codegen::units(&program))?;
    Ok(())
}

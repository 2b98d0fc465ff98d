//! Lists the solution modules for `tests/solutions.rs`, so that `cargo test` runs their tests.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    // The judge builds each module by itself, and must not wait for this script after every edit.
    if env::var_os("JUDGE_BUILD").is_some() {
        return println!("cargo:rerun-if-changed=build.rs");
    }
    // With no such line, Cargo runs it again after any change in the package.
    let package = env::current_dir().expect("the package's folder");
    let is_problem = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_cargos = ["src", "target", "tests", "build.rs"].contains(&&*name)
            || path.join("Cargo.toml").exists();
        !is_cargos && !name.starts_with(['.', '_'])
    };
    let problems: Vec<PathBuf> = entries(&package).into_iter().filter(is_problem).collect();
    let mut list = String::new();
    for file in problems.iter().flat_map(|problem| {
        if problem.is_dir() {
            entries(problem)
        } else {
            vec![problem.clone()]
        }
    }) {
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        if is_rust && fs::read_to_string(&file).is_ok_and(|code| !code.contains("fn main(")) {
            let path = file
                .strip_prefix(&package)
                .unwrap_or(&file)
                .with_extension("");
            let name = path
                .to_string_lossy()
                .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            list += &format!(
                "#[allow(dead_code, non_snake_case)]\n#[path = {file:?}]\nmod problem_{name};\n"
            );
        }
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo's folder for this script"));
    fs::write(folder.join("solutions.rs"), list).expect("a list that can be written");
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .collect();
    entries.sort();
    entries
}

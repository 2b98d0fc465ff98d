//! Copies the `problems` library into a workspace.

use std::path::Path;

use anyhow::Result;

use super::manifest::Dependency;
use crate::author::changes::Changes;

/// A path, and what the file holds.
type File = (&'static str, &'static str);

pub struct Module {
    pub name: &'static str,
    code: &'static str,
    /// The files in the module's own folder.
    submodules: &'static [File],
    /// A module that has any is behind a feature of its name, so that others need not wait for them.
    pub dependencies: &'static [Dependency],
}

pub const RANDOM: Module = Module {
    name: "random",
    code: include_str!("../library/random.rs"),
    submodules: &[],
    dependencies: &[],
};

pub const SCAN: Module = Module {
    name: "scan",
    code: include_str!("../library/scan.rs"),
    submodules: &[],
    dependencies: &[],
};

pub const CANVAS: Module = Module {
    name: "canvas",
    code: include_str!("../library/canvas.rs"),
    submodules: &[
        ("ellipse.rs", include_str!("../library/canvas/ellipse.rs")),
        ("line.rs", include_str!("../library/canvas/line.rs")),
        ("polygon.rs", include_str!("../library/canvas/polygon.rs")),
    ],
    dependencies: &[("csscolorparser", "0.9"), ("png", "0.18")],
};

/// Leaves a module that is there already. Returns the crates that the new ones need.
pub fn add_modules(
    changes: &mut Changes,
    package: &Path,
    modules: &[Module],
) -> Result<Vec<Dependency>> {
    let src = package.join("src");
    let mut dependencies = Vec::new();
    for module in modules {
        let folder = src.join(module.name);
        if !changes.create(folder.with_extension("rs"), module.code) {
            continue;
        }
        for &(name, code) in module.submodules {
            changes.create(folder.join(name), code);
        }
        dependencies.extend_from_slice(module.dependencies);
    }
    let heading = "//! What the solutions share.\n\n";
    changes.edit(&src.join("lib.rs"), heading, |text| {
        Ok(with_declarations(text, modules))
    })?;
    Ok(dependencies)
}

/// With this test, `cargo test` fails where it would pass over a solution's tests.
pub fn add_test_of_targets(changes: &mut Changes, package: &Path) {
    let code = include_str!("../templates/modules.rs.txt");
    changes.create(package.join("tests/modules.rs"), code);
}

fn with_declarations(lib_rs: &str, modules: &[Module]) -> String {
    let mut text = lib_rs.to_owned();
    for module in modules {
        let declaration = format!("pub mod {};", module.name);
        let condition = format!("#[cfg(feature = \"{}\")]", module.name);
        let needs_a_condition = !module.dependencies.is_empty() && !text.contains(&condition);
        if !text.contains(&declaration) {
            if !text.ends_with('\n') {
                text.push('\n');
            }
            // In a paragraph of its own, it is in order wherever it stands.
            if needs_a_condition {
                text.push('\n');
            }
            text.extend([&declaration, "\n"]);
        }
        if needs_a_condition {
            text = text.replacen(&declaration, &format!("{condition}\n{declaration}"), 1);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_declarations_are_added() {
        for (old, new) in [
            ("//! Mine.\n", "//! Mine.\npub mod random;\npub mod scan;\n"),
            ("pub mod scan;", "pub mod scan;\npub mod random;\n"),
            (
                "pub mod scan; pub mod random;",
                "pub mod scan; pub mod random;",
            ),
        ] {
            assert_eq!(with_declarations(old, &[RANDOM, SCAN]), new);
        }
    }
}

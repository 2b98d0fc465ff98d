//! Tells whether a program may read files beyond its folder. It runs in an empty scratch folder, so to get
//! there its source must ask where it lies, import from above, or spell the path out.

use std::path::Path;

use crate::support::source;

const ASKS_WHERE_IT_LIES: [&str; 10] = [
    "__file__",
    "sys.path",
    "sys.argv[0]",
    "__dirname",
    "__filename",
    "import.meta",
    "$0",
    "${0",
    "BASH_SOURCE",
    "CARGO_MANIFEST_DIR",
];
const IMPORTS_FROM_ABOVE: [&str; 3] = ["../", "'..'", "\"..\""];

/// For a file that a compiler has read, whose imports are known.
pub fn compiled_may_roam(file: &Path, root: &Path) -> bool {
    names_a_place(&source::read(file), root)
}

pub fn interpreted_may_roam(file: &Path, root: &Path) -> bool {
    let code = source::read(file);
    names_a_place(&code, root) || IMPORTS_FROM_ABOVE.iter().any(|sign| code.contains(sign))
}

fn names_a_place(code: &str, root: &Path) -> bool {
    ASKS_WHERE_IT_LIES.iter().any(|sign| code.contains(sign)) || code.contains(&*root.to_string_lossy())
}

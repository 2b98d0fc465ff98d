//! Advice on the last line of a traceback.

use std::path::Path;

use crate::language::source::is_among;
use crate::support::visible;
use crate::support::words::shell_word;

/// Modules that courses use, each with its package. Any other name may be a slip, and a stranger's package.
const PACKAGES: [(&str, &str); 5] = [
    ("PIL", "pillow"),
    ("easyinput", "easyinput"),
    ("numpy", "numpy"),
    ("turtle_pil", "turtle_pil"),
    ("yogi", "yogi"),
];
const PYTHON_2_NAMES: &str = "raw_input unichr unicode xrange";

pub fn on_error(error: &str, python: &Path) -> Option<String> {
    let quoted = error.split('\'').nth(1).unwrap_or_default();
    if error.starts_with("ModuleNotFoundError: No module named ") {
        Some(on_missing_module(&visible::brief(quoted, 60), python))
    } else if error.starts_with("NameError: ") && is_among(quoted, PYTHON_2_NAMES) {
        Some(format!(
            "`{quoted}` is Python 2, which is not supported; rewrite the file in Python 3"
        ))
    } else if error.starts_with("ValueError: Exceeds the limit") {
        Some("Python limits the digits of an integer; to lift that, start with `import sys; sys.set_int_max_str_digits(0)`".into())
    } else {
        None
    }
}

fn on_missing_module(module: &str, python: &Path) -> String {
    let command = shell_word(&python.to_string_lossy());
    let advice = match PACKAGES.iter().find(|(known, _)| *known == module) {
        // A system's own Python lets pip install nothing.
        Some((_, package))
            if python.starts_with("/usr/bin") || python.starts_with("/opt/homebrew") =>
        {
            format!(
                "in the root, run `{command} -m venv --system-site-packages .venv && .venv/bin/pip install {package}`"
            )
        }
        Some((_, package)) => format!("run `{command} -m pip install {package}`"),
        None => "install its package with that interpreter's pip, or in a .venv in the root".into(),
    };
    format!("{} has no module `{module}`; {advice}", python.display())
}

//! Advice on the last line of a traceback.

use std::path::Path;

use crate::language::source::is_among;
use crate::model::Hint;
use crate::support::visible;
use crate::support::words::shell_word;

/// Modules that courses use, each with its package. Any other name may be a slip, under which a
/// stranger has a package.
const PACKAGES: [(&str, &str); 5] = [
    ("PIL", "pillow"),
    ("easyinput", "easyinput"),
    ("numpy", "numpy"),
    ("turtle_pil", "turtle_pil"),
    ("yogi", "yogi"),
];
const PYTHON_2_NAMES: &str = "raw_input unichr unicode xrange";
const LONG_INTEGERS: &str = "Python limits the digits of an integer; \
    to lift that, start with `import sys; sys.set_int_max_str_digits(0)`";

pub fn on_error(error: &str, python: &Path) -> Option<Hint> {
    let quoted = error.split('\'').nth(1).unwrap_or_default();
    if error.starts_with("ModuleNotFoundError: No module named ") {
        Some(on_missing_module(&visible::brief(quoted, 60), python))
    } else if error.starts_with("NameError: ") && is_among(quoted, PYTHON_2_NAMES) {
        Some(Hint::Text(format!(
            "`{quoted}` is Python 2, which is not supported; rewrite the file in Python 3"
        )))
    } else if error.starts_with("ValueError: Exceeds the limit") {
        Some(Hint::Text(LONG_INTEGERS.into()))
    } else {
        None
    }
}

fn on_missing_module(module: &str, python: &Path) -> Hint {
    let command = shell_word(&python.to_string_lossy());
    // A system's own Python lets pip install nothing.
    let is_the_systems = python.starts_with("/usr/bin") || python.starts_with("/opt/homebrew");
    let advice = match PACKAGES.iter().find(|(known, _)| *known == module) {
        Some((_, package)) if is_the_systems => format!(
            "in the root, run `{command} -m venv --system-site-packages .venv \
             && .venv/bin/pip install {package}`"
        ),
        Some((_, package)) => format!("run `{command} -m pip install {package}`"),
        None => "install its package with that interpreter's pip, or in a .venv in the root".into(),
    };
    Hint::for_each(
        format!("{} has no module `{module}`; {advice}", python.display()),
        format!("there is no module `{module}` here; if it is your own, hand it in too"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_known_module_is_given_a_package_to_install() {
        for (module, python, advice) in [
            (
                "PIL",
                "/v/bin/python3",
                "run `/v/bin/python3 -m pip install pillow`",
            ),
            (
                "PIL",
                "/usr/bin/python3",
                "&& .venv/bin/pip install pillow`",
            ),
            ("nunpy", "/v/bin/python3", "or in a .venv in the root"),
        ] {
            let error = format!("ModuleNotFoundError: No module named '{module}'");
            let hint = on_error(&error, python.as_ref()).unwrap().to_string();
            assert!(hint.ends_with(advice), "{hint}");
        }
    }
}

//! Reads which inputs a source opens by name, as one for USACO opens `paint.in`.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::is_telling;

/// A word with an input's extension, in quotes.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["']([A-Za-z0-9_-]+)\.(in|inp|INP)["']"#).expect("the pattern is valid")
});

/// The stems of the inputs that may name a problem.
pub fn inputs_in(code: &str) -> Vec<String> {
    let mut stems = Vec::new();
    for line in code.lines() {
        let before_a_comment = line.split("//").next().unwrap_or(line);
        for quoted in QUOTED.captures_iter(before_a_comment) {
            if is_telling(&quoted[1]) {
                stems.push(quoted[1].to_owned());
            }
        }
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_input_with_a_name_of_its_own_counts() {
        for (code, stems) in [
            (
                r#"freopen("paint.in", "r", stdin); puts("small");"#,
                "paint",
            ),
            ("open('cow_tip.in')\nopen('cow_tip.out')", "cow_tip"),
            (r#"// freopen("old.in", "r", stdin);"#, ""),
            (r#"open("paint.ini")"#, ""),
            (
                "'gift1.in' 'Sample_1.in' 'in2.in' '2.in' '248.in'",
                "gift1 248",
            ),
        ] {
            assert_eq!(inputs_in(code).join(" "), stems, "{code}");
        }
    }
}

//! Reads which inputs a source opens by name, as one for USACO opens `paint.in`.

use std::sync::LazyLock;

use regex::Regex;

/// A word in quotes, perhaps with an input's extension.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["']([A-Za-z0-9_-]+)(\.in|\.inp|\.INP)?["']"#).expect("the pattern is valid")
});

/// The stems of the inputs.
pub fn inputs_in(code: &str) -> Vec<String> {
    // As in `setIO("paint")`, with `name + ".in"` elsewhere.
    let adds_the_extension = code.contains("\".in") || code.contains("\".INP");
    let mut stems = Vec::new();
    for line in code.lines() {
        let before_a_comment = line.split("//").next().unwrap_or(line);
        for quoted in QUOTED.captures_iter(before_a_comment) {
            if adds_the_extension || quoted.get(2).is_some() {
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
    fn an_input_is_named_whole_or_by_a_stem_that_gains_its_extension() {
        for (code, stems) in [
            (
                r#"freopen("paint.in", "r", stdin); puts("small");"#,
                "paint",
            ),
            ("open('cow_tip.in')\nopen('cow_tip.out')", "cow_tip"),
            (r#"ifstream in(name + ".in"); setIO("paint");"#, "paint"),
            (r#"// freopen("old.in", "r", stdin);"#, ""),
            (r#"open("paint.ini")"#, ""),
        ] {
            assert_eq!(inputs_in(code).join(" "), stems, "{code}");
        }
    }
}

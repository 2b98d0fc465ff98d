//! Wording that messages share.

use std::collections::HashSet;

use super::visible::visible;

/// Starts each line of a message that the user is to paste.
pub const INDENT: &str = "\n    ";

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case`, `2 cases`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// `a, b, c and 7 more`.
pub fn some_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names
        .by_ref()
        .take(3)
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more as u64)),
    }
}

/// ``; the nearest is `vase` ``, or nothing when there are no names.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    let nearest = names
        .into_iter()
        .min_by_key(|name| strsim::damerau_levenshtein(&wrong, &name.to_lowercase()));
    nearest.map_or_else(String::new, |name| format!("; the nearest is `{name}`"))
}

/// Whether `wrong` is `right` but for its letters' case and a typing slip or two.
pub fn is_slip_for(wrong: &str, right: &str) -> bool {
    let allowed_slips = if right.len() > 6 { 2 } else { 1 };
    strsim::damerau_levenshtein(&wrong.to_lowercase(), right) <= allowed_slips
}

/// The names that come more than once, and so need a longer form.
pub fn repeated<'a>(names: impl IntoIterator<Item = &'a String>) -> HashSet<String> {
    let mut seen = HashSet::new();
    names
        .into_iter()
        .filter(|name| !seen.insert(*name))
        .cloned()
        .collect()
}

/// One argument of a command that people will paste into a shell. Escaping it does no harm, since
/// the judge takes a name in the form in which it shows it.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(&visible(word))
        .unwrap_or_default()
        .into_owned()
}

/// The option that selects one case.
pub fn case_option(name: &str) -> String {
    let separator = if name.starts_with('-') { '=' } else { ' ' };
    format!("--case{separator}{}", shell_word(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        assert_eq!(counted(1, "case"), "1 case");
        assert_eq!(counted(540_000, "pixel"), "540,000 pixels");
        assert_eq!(some_of(["a", "b", "c", "d", "e"]), "a, b, c and 2 more");
    }

    #[test]
    fn a_longer_word_may_have_more_slips() {
        for (wrong, right, expected) in [
            ("Tests", "tests", true),
            ("tsets", "tests", true),
            ("toast", "tests", false),
            ("solushons", "solutions", true),
        ] {
            assert_eq!(is_slip_for(wrong, right), expected, "{wrong}");
        }
    }

    #[test]
    fn the_nearest_name_is_offered() {
        assert_eq!(nearest("VAS", ["sum", "vase"]), "; the nearest is `vase`");
        assert_eq!(nearest("vas", []), "");
    }

    #[test]
    fn a_case_name_stays_one_inert_argument() {
        assert_eq!(case_option("$(x) y"), "--case '$(x) y'");
        assert_eq!(case_option("-n"), "--case=-n");
    }
}

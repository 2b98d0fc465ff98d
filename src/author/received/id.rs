//! Makes a short id of the address of a problem's page.

use crate::workspace::jutge_id;

const MAX_LENGTH: usize = 40;
/// Words of an address that say nothing of which problem it is.
const STOCK_WORDS: [&str; 5] = ["problem", "problems", "problemset", "task", "tasks"];
/// The keys of a query that may name the problem, the likeliest first.
const ID_KEYS: [&str; 5] = ["pid", "cpid", "problem_id", "id", "num"];

pub struct Page {
    /// `codeforces` for `m1.codeforces.com`.
    pub site: String,
    /// The parts of its path and its fragment, then the id in its query.
    words: Vec<String>,
}

impl Page {
    pub fn at(url: &str) -> Self {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        // The last part is a country or the like, and so may the one before it be.
        let labels = host
            .rsplit('.')
            .skip(1)
            .filter(|label| !["ac", "co", "com", "edu", "net", "org"].contains(label));
        let pairs: Vec<_> = query
            .split('&')
            .filter_map(|pair| pair.split_once('='))
            .collect();
        let asked = ID_KEYS.iter().find_map(|key| {
            pairs
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(key))
        });
        // A fragment with no slash is only a place on the page.
        let route = fragment.split('/').filter(|_| fragment.contains('/'));
        let words = path
            .split('/')
            .chain(route)
            .chain(asked.map(|(_, value)| *value))
            .filter(|word| !word.is_empty());
        Self {
            site: labels.map(slug).next().unwrap_or_default(),
            words: words.map(str::to_owned).collect(),
        }
    }

    pub fn is_jutge(&self) -> bool {
        self.site == "jutge"
    }

    /// The last word of the address. A letter gets its contest before it, and a number its site.
    pub fn id(&self, title: &str) -> String {
        if let Some(id) = self
            .words
            .iter()
            .find_map(|word| jutge_id(word.as_ref()))
            .filter(|_| self.is_jutge())
        {
            return id;
        }
        let is_stock = |word: &&str| STOCK_WORDS.contains(word);
        let mut words: Vec<_> = self.words.iter().map(String::as_str).collect();
        // A page of a whole contest leaves the letter to the title.
        if words.last().is_some_and(is_stock) {
            words.extend(
                title
                    .split(['.', ':'])
                    .next()
                    .filter(|word| is_letter(word)),
            );
        }
        let has_a_name = words
            .last()
            .is_some_and(|last| !is_stock(last) && !last.contains(['.', '%']));
        words.retain(|word| has_a_name && !is_stock(word));
        let id = match words[..] {
            [.., contest, letter] if is_letter(letter) => slug(&format!("{contest}{letter}")),
            [.., number] if number.bytes().all(|it| it.is_ascii_digit()) => {
                slug(&format!("{}{number}", self.site))
            }
            [.., name] => slug(name),
            [] => slug(title),
        };
        if id.is_empty() { "problem".into() } else { id }
    }
}

/// Such as `A` or `F2`.
fn is_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] | [letter, b'0'..=b'9'] if letter.is_ascii_alphabetic())
}

/// Letters and digits in lower case, joined by `_` or `-`.
fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty());
    let joined: String = words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(MAX_LENGTH)
        .collect();
    joined.trim_matches(['_', '-']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_follows_from_the_address_or_else_from_the_title() {
        for (url, title, id) in [
            (
                "https://jutge.org/problems/P68688_en",
                "Hello world!",
                "P68688",
            ),
            ("https://codeforces.com/contest/1850/problem/A", "", "1850a"),
            (
                "https://codeforces.com/problemset/problem/1850/A?locale=en#top",
                "",
                "1850a",
            ),
            (
                "https://codeforces.com/gym/100524/problem/F2",
                "",
                "100524f2",
            ),
            (
                "https://codeforces.com/contest/1/problems",
                "B. Sheets",
                "1b",
            ),
            (
                "https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en",
                "",
                "abc300_a",
            ),
            (
                "https://open.kattis.com/problems/twostones",
                "",
                "twostones",
            ),
            ("https://www.spoj.com/problems/TEST/", "", "test"),
            (
                "https://www.hackerrank.com/challenges/a-big-sum/problem",
                "A Big Sum",
                "a-big-sum",
            ),
            ("https://cses.fi/problemset/task/1068", "", "cses1068"),
            (
                "https://acm.hdu.edu.cn/show.php?cid=26&pid=1001",
                "",
                "hdu1001",
            ),
            ("https://vjudge.net/contest/480959#problem/A", "", "480959a"),
            (
                "http://golf.example.org/p.rb?digit+sum",
                "Digit sum!",
                "digit-sum",
            ),
            ("https://example.org/../../%2e%2e", "../../x", "x"),
            ("", "_/\n.", "problem"),
        ] {
            assert_eq!(Page::at(url).id(title), id, "{url}");
        }
    }
}

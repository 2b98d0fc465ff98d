//! Makes a short id of the address of a problem's page.

use crate::workspace::jutge_id;

const MAX_LENGTH: usize = 40;
/// Words of an address that say nothing of which problem it is.
const STOCK_WORDS: [&str; 5] = ["problem", "problems", "problemset", "task", "tasks"];
/// Labels that may stand between a site's name and its country, as in `hdu.edu.cn`.
const STOCK_LABELS: [&str; 6] = ["ac", "co", "com", "edu", "net", "org"];
/// The keys of a query that may name the problem, the likeliest first.
const ID_KEYS: [&str; 5] = ["pid", "cpid", "problem_id", "id", "num"];

pub struct WebPage {
    /// `codeforces` for `m1.codeforces.com`.
    pub site: String,
    /// The parts of the path and the fragment, then the id in the query.
    words: Vec<String>,
}

impl WebPage {
    pub fn at(url: &str) -> Self {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));

        let mut words: Vec<_> = path.split('/').collect();
        // A fragment with no slash is only a place on the page.
        if fragment.contains('/') {
            words.extend(fragment.split('/'));
        }
        words.extend(id_in_query(query));
        words.retain(|word| !word.is_empty());
        Self {
            site: site_of(host),
            words: words.into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn is_jutge(&self) -> bool {
        self.site == "jutge"
    }

    /// The last word of the address. A letter gets its contest before it, and a number its site.
    pub fn id(&self, title: &str) -> String {
        if self.is_jutge()
            && let Some(id) = self.words.iter().find_map(|word| jutge_id(word.as_ref()))
        {
            return id;
        }
        let id = match self.naming_words(title)[..] {
            [.., contest, letter] if is_letter(letter) => slug(&format!("{contest}{letter}")),
            [.., number] if is_number(number) => slug(&format!("{}{number}", self.site)),
            [.., name] => slug(name),
            [] => slug(title),
        };
        if id.is_empty() { "problem".into() } else { id }
    }

    /// The words that say which problem this is. There are none if the last word names nothing.
    fn naming_words<'a>(&'a self, title: &'a str) -> Vec<&'a str> {
        let mut words: Vec<_> = self.words.iter().map(String::as_str).collect();
        // A page of a whole contest leaves the letter to the title.
        if words.last().is_some_and(|last| STOCK_WORDS.contains(last))
            && let Some(label) = title.split(['.', ':']).next()
            && is_letter(label)
        {
            words.push(label);
        }
        if let Some(last) = words.last()
            && (STOCK_WORDS.contains(last) || last.contains(['.', '%']))
        {
            return Vec::new();
        }
        words.retain(|word| !STOCK_WORDS.contains(word));
        words
    }
}

/// The last label of a host is a country or the like, and so may the one before it be.
fn site_of(host: &str) -> String {
    let mut labels = host.rsplit('.').skip(1);
    let name = labels.find(|label| !STOCK_LABELS.contains(label));
    slug(name.unwrap_or_default())
}

fn id_in_query(query: &str) -> Option<&str> {
    for wanted in ID_KEYS {
        for (key, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
            if key.eq_ignore_ascii_case(wanted) {
                return Some(value);
            }
        }
    }
    None
}

/// Whether the word is a problem's letter in a contest, such as `A` or `F2`.
fn is_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] | [letter, b'0'..=b'9'] if letter.is_ascii_alphabetic())
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Letters and digits in lower case, joined by `_` or `-`.
fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words: Vec<_> = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let shortened: String = words.join("-").chars().take(MAX_LENGTH).collect();
    shortened.trim_matches(['_', '-']).to_owned()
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
            assert_eq!(WebPage::at(url).id(title), id, "{url}");
        }
    }
}

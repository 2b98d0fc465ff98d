use super::{lines, spec};
use crate::spec::{check, parse, unbounded_names};

#[test]
fn a_mistake_has_its_line_its_column_and_a_way_out() {
    for (text, expected) in [
        ("", "1:1: the input's lines come first"),
        (
            "n;a[m]",
            "2:3: no line of the input above this has `m`; the nearest is `n`",
        ),
        ("n;a[n", "2:4: expected `]`, but the line ends"),
        ("n;a[n][n]", "2:5: write a table as `repeat n`"),
        ("n;repeat n;x", "2:1: indent the lines"),
        ("n;repaet n;  x", "2:1: write `repeat` in place of `repaet`"),
        ("n;  x", "2:3: only the lines under"),
        ("n;1 <= n <= 5", "2:3: rules go below a line of `---`"),
        ("n;a1 ... an", "2:4: write many values as `a[n]`"),
        ("n;n", "2:1: line 1 has `n` already"),
        ("\"push x", "1:1: this quote is not closed"),
        ("n;a[n];b[a]", "3:1: `a` has no single value here"),
        ("a[i]", "1:1: `i` counts the turns of a repeat"),
        (
            "one of;  repeat 2;    x",
            "2:3: `one of` takes single lines",
        ),
        ("repeat until;  x", "1:13: expected `end`"),
        (
            "len;---;1 <= lne",
            "3:6: no line of the input above this has `lne`; the nearest is `len`",
        ),
        ("n;---;1 <= n <=", "3:10: expected a number or a name"),
        (
            "n;---;1 =< n",
            "3:4: expected a number or a name, found `<`",
        ),
        ("n;---;n", "3:2: expected one of `<`"),
        ("n;---;n <= 10^40", "3:6: this is past 128 bits"),
        ("n;---;5 <= n <= 3", "3:1: no value of `n`"),
        ("a b;---;1 <= a < b;b <= 1", "4:1: no value of `b`"),
        ("n;---;1 <= 5 <= n", "3:1: each comparison needs a name"),
        ("n;---;n <= i", "3:1: `i` counts in an array or a repeat"),
        (
            "n;a[n];---;distnct a",
            "4:1: there is no rule `distnct`; the nearest is `distinct`",
        ),
        (
            "n;---;distinct n",
            "3:1: this rule is for a name in an array",
        ),
        (
            "a[2] b[2];---;distinct a b",
            "3:1: these names must be in one repeat",
        ),
        (
            "a[2] b[3];---;a < b",
            "3:1: these names never have their values together",
        ),
        (
            "a[2] s;---;sum a <= s",
            "3:1: a sum needs a limit that is known",
        ),
        (
            "repeat 2;  u v;---;simple u v",
            "4:1: say what the vertices are",
        ),
        ("repeat 2;  u v;---;simple u", "4:1: name the two ends"),
        ("x;---;decimals x", "3:10: say how many decimals"),
        ("n;a[n];---;decimals 1 n", "2:1: this needs an integer"),
        ("s;---;s = /[a-z/", "3:11: the pattern is not closed"),
        ("s;---;s = /[z-a]/", "3:7: a range runs upwards"),
        ("s;---;s = /+/", "3:6: `+` repeats what is before it"),
        (
            "s n;---;s = /a{n}/",
            "3:1: `n` must have a single value before",
        ),
        ("s;---;s = /a+/;1 <= |s| <= 5", "4:1: `s` is a string"),
    ] {
        let error = parse(&lines(text)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text}\n{error}");
    }
}

#[test]
fn a_bound_may_be_written_as_a_statement_writes_it() {
    for bound in [
        "n <= 200000",
        "n ≤ 2·10^5",
        "n ≤ 2 × 10⁵",
        "2e5 ≥ n",
        "n < 2*10^{5} + 1",
        "n <= 200,000  # a comment",
        "n <= 200 000",
        "n <= 0.2E6",
        "n_i <= min(10**9, 400000 / 2)",
        "2n <= 400001",
        "n(n − 1)/2 <= 19999900000",
        "|n - 100000| <= 10^5",
        "n ≠ 200001",
        "n >= 1, 5 <= n <= 2e5",
        "-2^2 + n <= 199996",
    ] {
        let spec = spec(&format!("n;---;{bound}"));
        assert!(check(&spec, b"200000\n").is_ok(), "{bound}");
        assert!(check(&spec, b"200001\n").is_err(), "{bound}");
    }
}

#[test]
fn a_name_is_bounded_by_way_of_others() {
    let spec = spec("n k x y;a[n] s;---;1 <= k <= n <= 9;x <= 5;1 <= a;sum a <= 50;s = /a/");
    assert_eq!(unbounded_names(&spec), ["x", "y"]);
}

use super::{lines, spec};
use crate::spec::{Extremes, check, is_tidy, unreached_bounds};

const ARRAY: &str = "n;a[n];---;0 <= n <= 5;1 <= a <= 9";
const GRAPH: &str = "n m;repeat m;  u v;---;1 <= u, v <= n;simple u v;connected u v";
const TESTS: &str = "t;repeat t;  n;  p[n];---;1 <= p <= n;distinct p;sum n <= 4";
const QUERIES: &str =
    "repeat until end;  one of;    \"push\" x;    \"pop\";    ? x y;---;0 < x < y";
const PRICES: &str =
    "repeat until 0 0;  name,price;---;name = /[A-Z][a-z ]*/;decimals 2 price;distinct name";
const GRID: &str = "n m;repeat n;  row;---;row = /[ #]{m}/";

#[test]
fn an_input_that_obeys_is_accepted_however_it_is_spaced() {
    for (text, input) in [
        (ARRAY, "2;1 9;"),
        (ARRAY, ";  2 ;;1 \t 9;;;"),
        (ARRAY, "2;1 9"),
        (ARRAY, "0;;"),
        (ARRAY, "0;"),
        ("n;a[n];k", "0;7;"),
        ("n;a[n];s;---;s = /x*/", "0;;xx;"),
        (GRAPH, "1 0;"),
        (GRAPH, "3 2;3 1;2 3;"),
        (TESTS, "2;2;2 1;2;1 2;"),
        (QUERIES, ""),
        (QUERIES, "push 5;pop;;? 1 2;"),
        (PRICES, "Green tea,1.5;Milk, 2;0 0;"),
        (GRID, "3 2; #;# ;  ;"),
        ("name a b;---;name = /.+/", "Route 66 1 2;"),
        ("s;---;s = /[0-3]*/", ""),
        ("s;---;s = /(ab|a)(bc)+é/", "abcbcé;"),
        ("one of;  n;  \"\"", ""),
        ("n;repeat n;  a[i]", "2;1;1 2;"),
        ("a[2];b[2];---;a < b", "1 5;2 6;"),
        ("i j;---;i < j", "1 2;"),
        ("x;---;decimals 1 x;x < 5/2", "2.4;"),
        (
            "n;---;n <= 10^38",
            "100000000000000000000000000000000000000;",
        ),
    ] {
        let outcome = check(&spec(text), lines(input).as_bytes());
        assert!(outcome.is_ok(), "{text} on {input}: {outcome:?}");
    }
}

#[test]
fn a_refusal_names_the_line_the_value_and_the_rule() {
    for (text, input, expected) in [
        (ARRAY, "6;", "line 1: n is 6, which breaks `0 <= n <= 5`"),
        (
            ARRAY,
            "2;;1 10;",
            "line 3: a is 10, which breaks `1 <= a <= 9`",
        ),
        (
            ARRAY,
            "3;1 2;3;",
            "line 2: expected 3 values of `a`, found 2",
        ),
        (
            ARRAY,
            "1;1 2;",
            "line 2: expected the end of the line, found `2`",
        ),
        (
            ARRAY,
            "1 1;",
            "line 1: expected the end of the line, found `1`",
        ),
        (ARRAY, "1;", "line 2: expected `a[n]`, but the input ends"),
        (
            ARRAY,
            "1;1;1;",
            "line 3: expected the end of the input, found `1`",
        ),
        (ARRAY, "x;", "line 1: expected `n`, an integer, found `x`"),
        (
            ARRAY,
            "1.5;",
            "line 1: expected the end of the line, found `.5`; a name is an integer",
        ),
        (ARRAY, "2;1-2;", "line 2: expected a space, found `-2`"),
        ("n;a[n-1]", "0;;", "line 2: n is 0, so a count is -1"),
        (
            GRAPH,
            "2 1;1 3;",
            "line 2: v is 3 and n is 2, which breaks `1 <= u, v <= n`",
        ),
        (
            GRAPH,
            "2 1;2 2;",
            "line 2: u is 2 and v is 2, which breaks `simple u v`",
        ),
        (GRAPH, "2 2;1 2;2 1;", "line 3: u is 2 and v is 1 again"),
        (
            GRAPH,
            "4 3;1 2;2 4;4 1;",
            "line 4: no path joins 1 and 3, which breaks `connected u v`",
        ),
        (GRAPH, "1000000000000 0;", "line 1: there are too few edges"),
        (TESTS, "1;2;1 1;", "line 3: p is 1 again"),
        (
            TESTS,
            "2;2;1 2;3;1 2 3;",
            "line 5: the sum is 5, which breaks `sum n <= 4`",
        ),
        (
            QUERIES,
            "pop;peek;",
            "line 2: expected `\"push\" x` or `\"pop\"` or `? x y`, found `peek`",
        ),
        (QUERIES, "push 0;", "line 1: x is 0"),
        (QUERIES, "push1;", "line 1: expected a space"),
        (QUERIES, "? 2 2;", "line 1: y is 2 and x is 2"),
        (
            PRICES,
            "Tea,1.234;0 0;",
            "line 1: expected `price`, a number with at most 2 decimals",
        ),
        (
            PRICES,
            "Tea,1;Tea,2;0 0;",
            "line 2: this name has come before",
        ),
        (
            PRICES,
            "Tea,1;",
            "line 2: expected `0 0`, but the input ends",
        ),
        (
            GRID,
            "1 2;###;",
            "line 2: row is `###` (3 characters), which breaks `row = /[ #]{m}/`",
        ),
        ("a[3];---;sorted a", "2 2 1;", "line 1: a is 1 after 2"),
        ("a[2];---;increasing a", "2 2;", "line 1: a is 2 after 2"),
        ("a[2];---;sum a = 5", "2 2;", "line 1: the sum is 4"),
        ("a[2];---;a != i", "2 2;", "line 1: a is 2 and i is 2"),
        (
            "a[2];b[2];---;a < b",
            "1 5;6 5;",
            "line 2: b is 5 and a is 5",
        ),
        ("a[3];k;---;a <= k", "1 5 2;4;", "line 2: k is 4 and a is 5"),
        (
            "repeat 3;  x y;---;distinct x y",
            "1 2;2 1;1 2;",
            "line 3: x is 1 and y is 2 again",
        ),
        (
            "a b;---;a*b <= 10^38",
            "99999999999999999999 99999999999999999999;",
            "line 1: b is",
        ),
        (
            "n",
            "1000000000000000000000000000000000000000;",
            "line 1: expected `n`, a number within",
        ),
        (
            "n;repeat n;  a[0]",
            "1000000000000;",
            "line 2: the spec has too many ways",
        ),
    ] {
        let outcome = check(&spec(text), lines(input).as_bytes());
        let refusal = outcome.expect_err(input).to_string();
        assert!(
            refusal.starts_with(expected),
            "{text} on {input}\n{refusal}"
        );
    }
}

#[test]
fn a_bound_holds_anew_in_each_run_of_a_list() {
    let spec = spec("repeat 2;  k;  a[3];---;1 <= a <= k");
    assert!(check(&spec, b"9\n1 9 5\n5\n1 5 5\n").is_ok());
    assert!(check(&spec, b"9\n1 9 5\n4\n1 4 5\n").is_err());
}

#[test]
fn an_input_that_is_only_valid_by_leniency_is_not_tidy() {
    let spec = spec("n;a[n];k");
    for (input, expected) in [
        ("2;-10 0;7;", true),
        ("0;;7;", true),
        ("0;7;", false),
        ("1;;5;7;", false),
        ("1;5;7;;", false),
        ("1;05;7;", false),
        ("1;-0;7;", false),
    ] {
        let input = lines(input);
        assert!(check(&spec, input.as_bytes()).is_ok(), "{input}");
        assert_eq!(is_tidy(&spec, input.as_bytes()), expected, "{input}");
    }
}

#[test]
fn a_bound_that_no_input_comes_near_is_named() {
    let spec = spec("n k;---;1 <= n <= 10^5;0 <= k < 4");
    let mut seen = Extremes::default();
    for input in ["5000 0", "99000 2"] {
        seen.add(&check(&spec, input.as_bytes()).unwrap());
    }
    let expected = [
        "`n >= 1` (the lowest is 5000)",
        "`k <= 3` (the highest is 2)",
    ];
    assert_eq!(unreached_bounds(&spec, &seen), expected);
}

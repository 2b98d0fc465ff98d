use super::lines;
use crate::spec::{check, draft, parse};

#[test]
fn the_layout_of_some_inputs_is_guessed() {
    for (inputs, expected) in [
        (
            &["3;10 30 20;"][..],
            "n;a[n];---;# 3 <= n <= 3;# 10 <= a <= 30",
        ),
        (
            &["1 2;", "-5 0.25;"],
            "a b;---;decimals 2 b;# -5 <= a <= 1;# 0.25 <= b <= 2",
        ),
        (&["4 2;1 2 7;3 4 9;"], "a n;repeat n;  b c d;---"),
        (&["4;1 2;2 3;2 4;"], "n;repeat n-1;  a b;---"),
        (&["2 3;#..;.#.;"], "n m;repeat n;  s;---;s = /[#.]{m}/"),
        (&["2 3;1 2 3;4 5 6;"], "n m;repeat n;  a[m];---"),
        (&["3;3;1 2 3;1;9;2;5 5;"], "t;repeat t;  n;  a[n];---"),
        (&["2;3 7 8 9;1 5;"], "n;repeat n;  m a[m];---"),
        (&["1 2;3 4;5 6;0 0;"], "repeat until 0 0;  a b;---"),
        (&["7 2;9 4;", "8 8;"], "repeat until end;  a b;---"),
        (
            &["RGBY;2;RRGO;BPYY;"],
            "s;n;repeat n;  s2;---;s = /[BGRY]+/;s2 = /[A-Z]+/",
        ),
        (
            &["3;push 1;pop;pop;", "1;pop;"],
            "n;repeat n;  s;---;s = /.+/",
        ),
        (&["a b c;d;", "e f;"], "repeat until end;  s;---;s = /.+/"),
    ] {
        let inputs: Vec<_> = inputs.iter().map(|input| lines(input)).collect();
        let text = draft(&Vec::from_iter(inputs.iter().map(String::as_str)));
        let mut said: Vec<_> = text.lines().collect();
        said.retain(|line| !line.starts_with("# The"));
        assert!(said.join(";").starts_with(expected), "{inputs:?}\n{text}");
        for input in inputs {
            check(&parse(&text).unwrap(), input.as_bytes()).unwrap();
        }
    }
}

//! Each row has sources, cases, and for each case the sources that it runs on: `-` is none, and `*`
//! is all. The source `x.c<paint` opens `paint.in`. A case named `half` has only an input.

use std::path::Path;

use super::{Case, Facts, Source, owners};
use crate::workspace::finding::cases::test_folder_of;

#[test]
fn a_case_belongs_to_the_sources_that_its_path_names() {
    check(
        "
        A.py B.py | A_1 a2 B-1 tests/B/1 AB C_1 | A.py A.py B.py B.py - -
        A.py B.py | sample-A.1 sample-B.1 sample-C.1 | A.py B.py -
        A.py A_slow.py B.py | A_1 | A.py+A_slow.py
        A.py A2.py B.py | A_2 B_a | A.py+A2.py B.py
        test.c sum.c | test sum_test | test.c sum.c
        E1.cc E2.cc | E1_1 E2 | E1.cc E2.cc
        p1.cc p10.cc | p1.2 p10 p11 | p1.cc p10.cc -
        1000.py 1001.py | 1000 1001 | 1000.py 1001.py
        1000.py 1001.py | 1000 | 1000.py
        1.py 2.py 3.py | 1 2 tests/3/1 | 1.py 2.py 3.py
        main/java/Aaah.java main/java/B.java | test/res/aaah/1 | main/java/Aaah.java
        c/sum.c py/sum.py c/max.c | data/sum/1 | c/sum.c+py/sum.py
        s/sum/main.c s/max/main.c | t/sum/1 t/max/main | s/sum/main.c s/max/main.c
        run.sh s/sum.c s/max.c | tests/sum/1 tests/max/1 | s/sum.c s/max.c
        template.c s/sum.c s/max.c | t/sum/1 | s/sum.c
        s/sets.c s/max.c | t/sets/1 t/sets/max t/sets_ii/1 | s/sets.c s/sets.c -
        s/sum.c s/max.c s/gcd.c | s/half t/sum t/max | s/gcd.c s/sum.c s/max.c
        s/pool.c s/pool2.c | t/pool_2 t/pool2 | s/pool.c s/pool2.c
        t/x.c s/100.c s/101.c t/y/x.c | t/v1/100 t/y/1 | s/100.c t/y/x.c
    ",
    );
}

#[test]
fn a_number_a_letter_or_a_title_is_name_enough() {
    check(
        "
        prog/uva100.c prog/uva101.c | 100 101 102 | prog/uva100.c prog/uva101.c -
        c/1068_weird.c c/1069_reps.c | t/1068/1 t/Reps/1 | c/1068_weird.c c/1069_reps.c
        problemA.c problemB.c | A B | problemA.c problemB.c
        s/day01.c s/day02.c s/day03.c | t/1 t/2 t/3 | s/day01.c s/day02.c s/day03.c
        51/51A.go 51/51B.go 51/checkA.go | 51/tests/A/1 51/tests/B/1 | 51/51A.go 51/51B.go
        r1/A.c r2/A.c | t/r1/A t/r2/A t/r3/A t/r1/B | r1/A.c r2/A.c - -
    ",
    );
}

#[test]
fn a_number_or_a_word_that_others_may_use_names_no_far_source() {
    check(
        "t/x.c t/y/z.c s/137_sum.c s/test.c s/101.c | t/v/137 t/v/test t/v/101 t/y/1 | - - s/101.c t/y/z.c",
    );
    check("uva/100_sum.c uva/101_max.c x/100_gcd.c | t/100 t/101 | - uva/101_max.c");
}

#[test]
fn the_end_of_a_stem_is_a_name_only_among_many_sources() {
    let few = "s/dec_paint.c s/jan-milk.c";
    assert_eq!(owners_of(few, "paint milk"), "* *");
    let more = ('a'..='i').map(|letter| format!(" s/{letter}.c"));
    let many = few.to_owned() + &String::from_iter(more);
    assert_eq!(owners_of(&many, "paint milk"), few);
}

#[test]
fn a_source_is_named_by_the_input_that_it_opens() {
    check(
        "
        fence.c<paint box.c<blocks | paint blocks | fence.c box.c
        src/x.c<paint src/y.c<milk | paint milk | src/x.c src/y.c
        paint.c milk.c copy.c<paint | paint milk | paint.c milk.c
        fast.c<paint slow.c | paint | *
        paint.c<check milk.c | paint milk check | paint.c milk.c -
        sum.c<check max.c<check gcd.c lcm.c | check gcd lcm | - gcd.c lcm.c
    ",
    );
}

#[test]
fn the_other_names_of_a_path_narrow_the_first() {
    check(
        "
        2022/day01.c 2023/day01.c | t/2022/01 t/2023/01 t/2023/02 | 2022/day01.c 2023/day01.c -
        2022/day01.c 2023/day01.c | t/2022-01 t/day01/2023 t/day01 | 2022/day01.c 2023/day01.c -
        2023/day01.c 2023/day02.c | t/2023/01 t/2022/01 | 2023/day01.c -
        c/2023/01/main.c c/2023/02/main.c | t/2023/01/a t/2023/02/a | c/2023/01/main.c c/2023/02/main.c
        day1/part1.c day1/part2.c | t/day1/part1 t/day1/2 | day1/part1.c day1/part2.c
        2022/day5.c 2023/day1.c 2023/day2.c | t/2023/day1/1 t/2023/day1/2 | 2023/day1.c 2023/day1.c
        2023/day1.c 2023/day2.c | t/2023/day2/1 t/2023/day9/1 | 2023/day2.c -
        c/sum.c c/max.c | t/sum/b t/sum/c | c/sum.c c/sum.c
        s/hail2.c s/park2.c | t/hail2/1 t/exam2/1 | s/hail2.c -
        site/sum.c site/max.c x/gcd.c | t/site/sum/1 t/gcd/1 | site/sum.c x/gcd.c
        a/A.c b/B.c | samples/A samples/B | a/A.c b/B.c
        kattis/sum.c kattis/max.c old/gcd.c | t/kattis/sum/1 t/kattis/gcd/1 | kattis/sum.c old/gcd.c
    ",
    );
}

#[test]
fn the_programs_of_two_parts_do_not_share_their_cases() {
    check(
        "
        part1.c part2.c fetch.sh | 1.0 2.0 2.1 | part1.c part2.c part2.c
        part1.c part2.c fetch.sh | 1 | part1.c
        part1.c part2.c | examples/big | -
    ",
    );
}

#[test]
fn a_word_that_every_problem_s_cases_have_names_nothing() {
    check(
        "
        s/sum.c s/max.c s/data.c | data/sum/1 data/max/1 data/new/1 | s/sum.c s/max.c -
        s/sum.c s/max.c s/big.c | t/sum/big t/max/big t/new/big | s/sum.c s/max.c -
        p/main.c p/big.c | p/1 q/big | * -
    ",
    );
}

#[test]
fn a_case_that_names_no_source_belongs_to_the_nearest() {
    check(
        "
        p/a.c q/a.c | p/samples/1 q/data/secret/1 | p/a.c q/a.c
        p/src/main.c p/src/x/y.c | p/tests/1 | p/src/main.c
        p/c/fast.c p/py/slow.py | p/t/1 | *
        p/a.c 1.c | p/1 | p/a.c
        p/p.c p/old/x.c | p/data/1 p/old/1 | p/p.c p/old/x.c
        main.c lib/add.c lib/mul.c | add mul | main.c main.c
    ",
    );
}

#[test]
fn an_unsolved_problem_takes_no_other_s_source() {
    check(
        "
        p/main.c template.c | p/1 q/1 | p/main.c -
        p/main.c r/main.c | q/1 | -
    ",
    );
}

#[test]
fn several_solutions_to_one_problem_stay_together() {
    check(
        "
        sum.py brute.py | sum_1 sum_2 | * *
        1.py 2.py | 1 2 | * *
        1.py 2.py 3.py | 1 2 3 4 | * * * *
        v1.py v2.py v3.py | 1 2 3 | * * *
        s/sol1.py s/sol2.py s/sol3.py | t/1 t/2 t/3 | * * *
        sol_a.py sol_b.py | a b | * *
        sum.py gen_a.py gen_b.py | a b | * *
        a.py b.py | sample-1 a | * *
        sum.py slow.py fast.py | 1 kill_slow kill_fast | * * *
    ",
    );
}

fn check(table: &str) {
    for row in table.trim().lines() {
        let cells: Vec<_> = row.trim().split(" | ").collect();
        assert_eq!(owners_of(cells[0], cells[1]), cells[2], "{row}");
    }
}

fn owners_of(sources: &str, cases: &str) -> String {
    let sources = sources.split(' ');
    let (paths, opened): (Vec<_>, Vec<_>) = sources
        .map(|own| own.split_once('<').unwrap_or((own, "")))
        .unzip();
    let sources = paths.iter().map(|path| Source {
        path: Path::new(path),
        id: None,
        jutge_id: None,
    });
    let mut all = Vec::new();
    for stem in cases.split(' ').map(Path::new) {
        let folder = stem.parent().unwrap();
        let home = test_folder_of(folder, Path::new(""))
            .and_then(Path::parent)
            .unwrap_or(folder);
        all.push(Case {
            stem,
            home,
            id: None,
            is_complete: !stem.ends_with("half"),
        });
    }
    let mut texts = vec![String::new(); all.len()];
    let facts = Facts {
        is_one_problem: &|_| false,
        has_saved_cases: &|_| false,
        inputs_opened_by: &|source| {
            let index = paths.iter().position(|path| source == Path::new(path));
            vec![opened[index.unwrap()].to_owned()]
        },
    };
    for group in owners(&all, &Vec::from_iter(sources), &facts).values() {
        let own: Vec<_> = group.sources.iter().map(|&index| paths[index]).collect();
        for &(case, _) in &group.cases {
            texts[case] = match own.len() {
                count if count == 0 || group.is_leftover => "-".into(),
                count if count == paths.len() => "*".into(),
                _ => own.join("+"),
            };
        }
    }
    texts.join(" ")
}

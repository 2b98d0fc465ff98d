use super::*;
use crate::workspace::finding::programs::facts::name_hint;

/// Each source is its path, then `!` if it can start, `?` if it reads the input, and `>PATH` for
/// each source that it uses. The problem is `add`.
fn facts(sources: &str) -> (Vec<&str>, Vec<SourceFacts<'_>>) {
    let words = || sources.split(' ');
    let paths = words().flat_map(|word| word.split(['!', '?', '>']).next());
    let paths: Vec<_> = paths.collect();
    let mut facts = Vec::new();
    for (word, &path) in words().zip(&paths) {
        let language = path.rsplit('.').next().unwrap();
        let used = word.split('>').skip(1);
        facts.push(SourceFacts {
            folder: Path::new(path).parent().unwrap(),
            language,
            name: name_hint(Path::new(path), "add"),
            can_start: word.contains('!'),
            reads_input: word.contains('?'),
            joining: match language {
                "c" | "cc" => Joining::Linked,
                "go" => Joining::Compiled,
                _ => Joining::Never,
            },
            uses: Vec::from_iter(used.flat_map(|used| paths.iter().position(|own| *own == used))),
        });
    }
    (paths, facts)
}

/// Each program, the likeliest first, has `+PART` for each part and `~RIVAL` for each rival.
#[track_caller]
fn check(grouping: Grouping, table: &[(&str, &str)]) {
    for (sources, expected) in table {
        let (paths, facts) = facts(sources);
        let mut programs = Vec::new();
        for outline in outlines(&facts, grouping) {
            let mut text = paths[outline.main].to_owned();
            for part in outline.parts {
                text += &format!("+{}", paths[part]);
            }
            for rival in outline.rivals {
                text += &format!("~{}", paths[rival]);
            }
            programs.push(text);
        }
        assert_eq!(programs.join(" "), *expected, "{sources}");
    }
}

#[test]
fn a_file_with_no_main_joins_the_only_program_beside_it_or_those_that_name_it() {
    check(
        Grouping::Folder,
        &[
            ("a.c! b.c c.cc", "a.c+b.c+c.cc"),
            ("a.c! x/b.c", "a.c"),
            ("a.c! b.c! u.c", "a.c b.c"),
            ("a.c!>u.c b.c!>u.c u.c", "a.c+u.c b.c+u.c"),
            ("a.c! b.cc! u.c v.cc", "a.c+u.c b.cc+v.cc"),
            ("a.py! u.c", "a.py"),
            ("a.go! u.go", "a.go"),
            ("a.py!>u.py u.py>v.py v.py>u.py w.py", "a.py+u.py+v.py"),
        ],
    );
}

#[test]
fn only_tests_and_programs_that_import_each_other_are_rivals() {
    check(
        Grouping::Folder,
        &[
            ("a.py! b.py! test.py!?", "a.py b.py test.py"),
            ("a.py! b.py! gen.py!", "a.py b.py gen.py~a.py~b.py"),
            ("a.py!>u.py b.py!>u.py u.py", "a.py+u.py b.py+u.py"),
            ("a.py!>u.py u.py!?", "a.py+u.py~u.py u.py~a.py"),
            (
                "add.py! stress.py!?>add.py",
                "add.py stress.py+add.py~add.py",
            ),
        ],
    );
}

#[test]
fn a_solution_has_no_rival_that_could_hide_its_failure() {
    check(
        Grouping::Folder,
        &[
            (
                "fast.py!?>slow.py slow.py!?",
                "fast.py+slow.py slow.py~fast.py",
            ),
            (
                "main.py!>slow.py slow.py!?",
                "main.py+slow.py slow.py~main.py",
            ),
            (
                "a.py!? b.py!? stress.py!>a.py>b.py",
                "a.py b.py stress.py+a.py+b.py~a.py~b.py",
            ),
            (
                "a.py! b.py! fuzz.py!>a.py>b.py",
                "fuzz.py+a.py+b.py~a.py~b.py a.py~fuzz.py b.py~fuzz.py",
            ),
        ],
    );
}

#[test]
fn a_student_s_tests_and_modules_come_last() {
    check(
        Grouping::Student,
        &[
            ("test_add.py!>add.py add.py!", "add.py test_add.py+add.py"),
            ("tests.py!>a.py a.py!", "a.py tests.py+a.py"),
            ("add.test.js!>add.js add.js!", "add.js add.test.js+add.js"),
            (
                "Add.java! Main.java!>Add.java",
                "Main.java+Add.java Add.java",
            ),
            ("run.sh! main.py! add.py!", "add.py main.py run.sh"),
            (
                "test_add.cc! main.cc! src/add.cc",
                "main.cc+src/add.cc test_add.cc+src/add.cc",
            ),
            ("main.go! add.go add_test.go u.c", "main.go+add.go"),
        ],
    );
    check(
        Grouping::StudentsFunction,
        &[("demo.py!>add.py add.py!", "add.py demo.py+add.py")],
    );
}

#[test]
fn a_word_of_the_problem_s_id_marks_no_test() {
    for (name, hint) in [
        ("prime_test.py", NameHint::Problem),
        ("stress_prime_test.py", NameHint::Test),
        ("contest.py", NameHint::Nothing),
        ("__main__.py", NameHint::Main),
    ] {
        assert_eq!(name_hint(Path::new(name), "prime-test"), hint, "{name}");
    }
}

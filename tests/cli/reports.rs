//! JSON, JUnit, HTML, GitHub and shards.

use serde_json::{Value, json};

use crate::images::drawing;
use crate::pngs::{BLACK, Image, RGB, WHITE};
use crate::project::{ADD_SH, Output, Project};
use crate::schema;

const HOSTILE: &str = concat!(
    r"printf '\033[2J\000 ]]> <script>alert(1)</script> \357\277\276\n",
    r"::error::x\n##[error]y\n```\n# @all | [a](b)\n'"
);

/// One solution of each kind of outcome.
pub fn mixed() -> Project {
    let image = Image::filled(30, 20, WHITE);
    let project = drawing(&image.png(RGB), &image.clone().with(7, 9, BLACK).png(RGB));
    project
        .case("q/1", "2 3\n", "5\n")
        .case("q/2", "1 1\n", "2\n");
    for (name, code) in [
        ("ac", ADD_SH),
        ("ce", "\n)"),
        ("meant", "exit 1"),
        ("wa", "echo 5"),
    ] {
        project.write(&format!("problems/q/{name}.sh"), code);
    }
    project
        .write("problems/r.sh", ADD_SH)
        .write("cases/r/half.inp", "")
        .write("problems/z.sh", "");
    let groups = "groups = [{ name = 'one', cases = '1', points = 2.5 }]";
    project.write(
        "judge.toml",
        format!(
            "[problems.q]\ngolf = true\nexpect = {{ 'meant.sh' = 'RE' }}\n{groups}\n[problems.z]\n\
             skip = true"
        ),
    );
    project
}

fn on_github(project: &Project, args: &str) -> (Output, String) {
    let mut command = project.command(args);
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", project.outside("summary"))
        .env("GITHUB_WORKSPACE", project.root.parent().unwrap());
    (project.finish(&mut command), project.read("../summary"))
}

fn without_measurements(mut report: Value) -> Value {
    match &mut report {
        Value::Object(fields) => {
            fields.retain(|name, _| {
                !["cpu_ms", "wall_ms", "memory_kib", "elapsed_ms"].contains(&name.as_str())
            });
            for value in fields.values_mut() {
                *value = without_measurements(value.take());
            }
        }
        Value::Array(items) => {
            for value in items {
                *value = without_measurements(value.take());
            }
        }
        _ => {}
    }
    report
}

#[test]
fn json_follows_its_schema_and_does_not_depend_on_the_jobs() {
    let project = mixed();
    let report = project.run("-j 1");
    report
        .gives("s.sh:PE ac.sh:AC ce.sh:CE meant.sh:RE wa.sh:WA r.sh:JE z.sh:-")
        .exits(2);
    assert_eq!(
        without_measurements(project.run("-j 5").json),
        without_measurements(report.json.clone())
    );

    for json in [
        &report.json,
        &project.run("--shard 2/3").json,
        &project.run("--fail-fast").json,
    ] {
        assert_eq!(schema::errors(json), [""; 0]);
    }
    assert!(!schema::errors(&json!({ "schema": 1, "ok": "yes", "problems": [] })).is_empty());
}

#[test]
fn a_report_with_only_the_first_format_s_core_fields_opens() {
    let case = json!({
        "name": "1",
        "verdict": "WA",
        "cpu_ms": 0.6,
        "wall_ms": 0.9,
        "memory_kib": 1900,
        "cached": false,
        "message": "line 1: expected 2, got 3",
    });
    let solution = json!({
        "name": "s.rs",
        "path": "problems/v/s.rs",
        "verdict": "WA",
        "expected": ["AC"],
        "message": null,
        "points": null,
        "bytes": 2210,
        "cases": [case],
    });
    let report =
        json!({ "schema": 1, "ok": false, "problems": [{ "id": "v", "solutions": [solution] }] });
    Project::empty()
        .write("r.json", report.to_string())
        .judge("report r.json --html r.html --junit r.xml")
        .exits(1)
        .says("expected 2, got 3");
}

#[test]
fn junit_has_a_test_for_each_solution_and_case() {
    let project = mixed();
    project.judge("--junit r.xml").exits(2);
    let text = project.read("r.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let tests = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let outcomes: Vec<_> = tests
        .map(|test| {
            test.first_element_child()
                .map_or("pass", |child| child.tag_name().name())
        })
        .collect();
    assert_eq!(
        outcomes.join(" "),
        "failure pass pass failure failure pass pass pass failure error skipped"
    );
    assert_eq!(
        ["tests", "failures", "errors"]
            .map(|name| document.root_element().attribute(name).unwrap()),
        ["11", "4", "1"]
    );
}

#[test]
fn what_a_solution_prints_is_inert_everywhere() {
    let project = Project::with("<b>|`x.sh", &format!("{HOSTILE}; {HOSTILE} >&2"));
    project.case("p/1\n::error::name", "::error::input\n", "5\n");
    let (output, summary) = on_github(&project, "-v --junit r.xml --html r.html");
    output
        .exits(1)
        .says(r"\x1b[2J\x00")
        .never_says("\x1b")
        .never_says("\0")
        .never_says("##[");
    let commands: Vec<_> = output
        .stdout
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    let start = "::error file=root/problems/p/<b>|`x.sh,line=1,";
    assert!(
        matches!(commands[..], [only] if only.starts_with(start)),
        "{commands:?}"
    );

    assert!(
        roxmltree::Document::parse(&project.read("r.xml"))
            .unwrap()
            .descendants()
            .any(|node| node
                .text()
                .is_some_and(|text| text.contains("]]> <script>")))
    );
    let html = project.read("r.html");
    assert!(
        html.matches("<script>").count() == 1
            && !html.contains("<b>|")
            && html.contains("alert(1)")
    );
    let outside_blocks: String = summary.split("\n````").step_by(2).collect();
    assert!(
        summary.contains("@all")
            && !outside_blocks.contains("@all")
            && outside_blocks.contains("`` problems/p/<b>¦`x.sh ``"),
        "{summary}"
    );
}

#[test]
fn github_gets_annotations_and_a_summary_that_explains() {
    let (output, summary) = on_github(&mixed(), "");
    output
        .says("::error file=root/problems/q/ce.sh,line=2,")
        .says(
            "::error file=root/problems/q/wa.sh,line=1,title=WA problems/q/wa.sh on 2::line 1: \
             expected 2, got 5",
        );
    for wanted in [
        "| ✅ | AC | ` problems/q/ac.sh ` | 2/2 |",
        "first at (7, 9): expected white #ffffff, got black #000000",
        "⬛",
        "1 + 5",
        "judge run q/wa.sh --case 2",
    ] {
        assert!(summary.contains(wanted), "{wanted}\n{summary}");
    }
}

#[test]
fn the_job_summary_stays_within_its_limit_and_says_what_it_leaves_out() {
    let project = mixed();
    project.write("../summary", "x".repeat((1000 << 10) - 1500));
    let (_, summary) = on_github(&project, "");
    assert!(summary.len() <= 1 << 20 && summary.contains("Left out for lack of room"));
}

#[test]
fn an_unwritable_report_is_refused_before_judging() {
    let project = Project::with("s.sh", "");
    project.write(
        "problems/p/s.sh",
        format!("touch {}", project.outside("ran")),
    );
    for option in [
        "--json missing/r.json",
        "--junit problems",
        "--html judge.toml/r.html",
    ] {
        project.judge(option).refuses("cannot write");
    }
    project
        .judge("run --json problems/p/s.sh")
        .refuses("something other than a report");
    project.judge("--json r --html r").refuses("two reports");
    assert!(!project.path("../ran").exists());
}

#[test]
fn merged_shards_are_one_run() {
    let project = mixed();
    let whole = project.run("");
    for count in [1, 3, 9] {
        let files = (1..=count).rev().map(|index| {
            let shard = project.run(&format!("--shard {index}/{count}"));
            assert!((7 / count..=7 / count + 1).contains(&shard.solutions().len()));
            assert!(!shard.solutions().is_empty() || shard.output.code == 0);
            project.write(&format!("../{index}.json"), shard.output.stdout);
            project.outside(&format!("{index}.json"))
        });
        // On a machine that has nothing but the reports.
        let elsewhere = Project::empty();
        let merged = elsewhere.report(
            elsewhere
                .command("report --json - --html r.html")
                .args(files),
        );
        assert_eq!(
            (merged.output.code, without_measurements(merged.json)),
            (2, without_measurements(whole.json.clone()))
        );
        assert_eq!(
            elsewhere
                .read("r.html")
                .matches("src=\"data:image/png")
                .count(),
            3
        );
    }
}

#[test]
fn a_shard_builds_only_what_it_runs() {
    let project = Project::with("a.sh", ADD_SH);
    project
        .write("problems/p/b.sh", ADD_SH)
        .run("--shard 2/2")
        .gives("b.sh:AC");
    assert_eq!(
        std::fs::read_dir(project.path(".judge/build"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_refused() {
    let project = Project::with("a.sh", ADD_SH);
    project
        .write("problems/p/b.sh", ADD_SH)
        .shell(
            "judge --shard 1/2 --json 1 && judge --shard 2/2 --json 2 && \
             judge --shard 2/3 --json third && judge --json whole",
        )
        .exits(0);
    project
        .write("problems/p/a.sh", "echo 5")
        .judge("--shard 2/2 --json later")
        .exits(0);
    project.judge("report 2 1").exits(0);
    for (files, reason) in [
        ("1", "missing shard 2/2"),
        ("1 2 2", "repeated"),
        ("1 third", "not from the same run"),
        ("1 later", "not from the same run"),
        ("1 whole", "not a shard"),
        ("judge.toml", "not a report"),
    ] {
        project.judge(&format!("report {files}")).refuses(reason);
    }
}

#[test]
fn shards_that_saw_different_data_files_do_not_merge() {
    let project = Project::with("s.sh", "cat n");
    project
        .write("problems/p/files/n", "5\n")
        .judge("run --shard 1/2 --json 1.json")
        .exits(0);
    project
        .write("problems/p/files/n", "6\n")
        .judge("run --shard 2/2 --json 2.json")
        .exits(0);
    project
        .judge("report 1.json 2.json")
        .refuses("is not from the same run");
}

//! What every language must get right.

use crate::project::{Project, Report};

/// The search for a crash's line has its own tests.
pub const PATIENT_SETTINGS: &str = "build-time-limit = 300
[defaults]
memory-limit = 400
time-limit = 30
diagnose = false";

pub fn passes_and_notices_a_syntax_error(name: &str, code: &str) {
    let path = format!("problems/p/{name}");
    let project = Project::with(name, code);
    project.run("--time-limit 10").is("AC");

    let report = project.write(&path, format!("{code}\n)\n")).run("");
    report.is("CE");
    assert_eq!(error_path(&report, 0), path, "{}", report.output.stderr);
}

/// The program reads how deep it is to recurse, and then prints 5.
pub fn recurses_a_million_deep_but_not_for_ever(name: &str, code: &str) {
    let project = Project::with(name, code);
    project
        .case("p/1", "1000000\n", "5\n")
        .case("p/2", "2000000000\n", "5\n")
        .defaults("memory-limit = 256\ntime-limit = 30\ndiagnose = false");
    let report = project.run("");
    let cases = report.cases();
    let endless = cases[1]["verdict"].as_str().unwrap();
    assert_eq!(cases[0]["verdict"], "AC", "{}", report.output.stderr);
    assert!(matches!(endless, "RE" | "MLE"), "{}", report.output.stderr);
}

/// Four programs: one that recurses 200,000 deep and prints 5, then a CE, an MLE and an RE that
/// says `boom`.
pub fn has_true_verdicts(extension: &str, flags: &str, programs: [&str; 4]) {
    let project = Project::empty();
    for (name, code) in ["a", "b", "c", "d"].into_iter().zip(programs) {
        project.write(&format!("problems/p/{name}.{extension}"), code);
    }
    project
        .case("p/1", "", "5\n")
        .write("judge.toml", PATIENT_SETTINGS);
    let report = project.run(flags);
    report.gives(&"a._:AC b._:CE c._:MLE d._:RE".replace('_', extension));
    assert_eq!(error_path(&report, 1), format!("problems/p/b.{extension}"));
    assert_message_has(&report, 3, "boom");
}

/// The file in which a solution's compiler found an error.
pub fn error_path(report: &Report, solution: usize) -> &str {
    let location = &report.solutions()[solution]["detail"]["location"];
    location["path"].as_str().unwrap_or_default()
}

#[track_caller]
pub fn assert_message_has(report: &Report, case: usize, wanted: &str) {
    let message = report.cases()[case]["message"].as_str().unwrap();
    assert!(message.contains(wanted), "{}", report.output.stderr);
}

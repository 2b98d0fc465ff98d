//! What every language must get right.

use crate::project::Project;

pub fn passes_and_notices_a_syntax_error(name: &str, code: &str) {
    let project = Project::with(name, code);
    project.run("--time-limit 10").is("AC");
    let report = project
        .write(&format!("problems/p/{name}"), format!("{code}\n)\n"))
        .run("");
    report.is("CE");
    assert_eq!(
        report.solutions()[0]["detail"]["location"]["path"],
        format!("problems/p/{name}"),
        "{}",
        report.output.stderr
    );
}

/// `DEPTH` in the code is how deep it recurses before it prints 5.
pub fn recurses_a_million_deep_but_not_for_ever(name: &str, code: &str) {
    let project = Project::with(name, &code.replace("DEPTH", "1000000"));
    project
        .defaults("memory-limit = 256\ntime-limit = 30")
        .run("")
        .is("AC");
    let verdict = project
        .write(
            &format!("problems/p/{name}"),
            code.replace("DEPTH", "2000000000"),
        )
        .run("")
        .verdicts();
    assert!(
        verdict.ends_with(":RE") || verdict.ends_with(":MLE"),
        "{verdict}"
    );
}

/// Four programs: one that recurses 200,000 deep and prints 5, then a CE, an MLE and an RE that
/// says `boom`.
pub fn has_true_verdicts(extension: &str, flags: &str, programs: [&str; 4]) {
    let project = Project::empty();
    for (name, code) in ["a", "b", "c", "d"].into_iter().zip(programs) {
        project.write(&format!("problems/p/{name}.{extension}"), code);
    }
    project.case("p/1", "", "5\n").write(
        "judge.toml",
        "build-time-limit = 300\n[defaults]\nmemory-limit = 400\ntime-limit = 30",
    );
    let report = project.run(flags);
    report.gives(&"a._:AC b._:CE c._:MLE d._:RE".replace('_', extension));
    assert_eq!(
        report.solutions()[1]["detail"]["location"]["path"],
        format!("problems/p/b.{extension}")
    );
    assert!(
        report.cases()[3]["message"]
            .as_str()
            .unwrap()
            .contains("boom"),
        "{}",
        report.output.stderr
    );
}

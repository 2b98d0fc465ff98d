//! `judge.toml`.

use crate::project::{ADD_SH, Project};
use crate::text::as_saved;

#[test]
fn a_mistake_shows_its_line_and_the_nearest_spelling() {
    let project = Project::with("s.sh", ADD_SH);
    for (settings, message) in [
        (
            "[defaults]\ntime-limt = 1",
            "judge.toml:2: unknown key `time-limt`; the nearest is `time-limit`",
        ),
        (
            "[default]",
            "judge.toml:1: unknown key `default`; the nearest is `defaults`",
        ),
        (
            "[defaults]\nchecker = 'losy'",
            "judge.toml:2: unknown value `losy`; the nearest is `loosy`",
        ),
        (
            "[defaults]\nchecker = { kind = 'epsilon', absolut = 1 }",
            "the nearest is `absolute`",
        ),
        (
            "[defaults]\nchecker = { kind = 'epsilon', absolute = -1e-6 }",
            "a tolerance is a number of 0 or more",
        ),
        (
            "[defaults]\nchecker = { kind = 'epsilon', relative = nan }",
            "a tolerance is a number of 0 or more",
        ),
        (
            "[defaults]\nchecker = { kind = 'elastic', separator = '' }",
            "cannot be empty",
        ),
        (
            "[defaults]\ntime-limit = nan",
            "judge.toml:2: `NaN` is not a time",
        ),
        ("[defaults]\ntime-limit = 0", "`0` is not a time"),
        ("[defaults]\nmemory-limit = -1", "`-1` is not a size"),
        (
            "\n[problems.pp]",
            "judge.toml:2: there is no problem `pp`; the nearest is `p`",
        ),
        (
            "[problems.p]\ngroups = [{ name = 'g', cases = 'big-*', points = 1 }]",
            "group `g` matches no case",
        ),
        (
            "[problems.p]\nexpect = { 't.sh' = 'WA' }",
            "names no solution with `t.sh`; the nearest is `s.sh`",
        ),
        (
            "[problems.p]\nexpect = { 's.sh' = 'TEL' }",
            "the nearest is `TLE`",
        ),
        (
            "[problems.p]\nexpect = { 's.sh' = 'JE' }",
            "cannot be expected",
        ),
        (
            "[problems.p]\nexpect = { 's.sh' = ['WA', 3] }",
            "expected a verdict such as \"TLE\", or a list of them",
        ),
        ("[languages.ccp]\nbuild = ['g++']", "the nearest is `cpp`"),
        (
            "[languages.c]\nbuild = ['cc', '{sorce}']",
            "unknown placeholder {sorce}; the nearest is `source`",
        ),
        (
            "[languages.c]\nfamily = 'ccp'",
            "unknown family `ccp`; the nearest is `cpp`",
        ),
        (
            "[languages.x]\nextensions = ['x']\nrun = ['x']\nflags = ['-O']",
            "no `build` command to add them to",
        ),
        ("cases-dir = 'csaes'", "there is no folder csaes"),
        ("format = 2\nnew-key = 1", "reads format 1, not 2"),
        ("[defaults", "judge.toml:1:"),
    ] {
        project
            .write("judge.toml", settings)
            .judge("")
            .refuses(message);
    }
    project
        .write("judge.toml", "#\n".repeat(3 << 20))
        .judge("")
        .refuses("judge.toml: it is over the limit of 4 MiB");
    project
        .write("judge.toml", b"# caf\xe9")
        .judge("")
        .refuses("line 1 is not UTF-8");
}

#[test]
fn settings_as_people_save_and_spell_them_work() {
    let project = Project::with("s.sh", ADD_SH);
    let limits = || {
        let report = project.run("");
        ["time_limit_ms", "memory_limit_kib"]
            .map(|field| report.cases()[0][field].as_f64().unwrap())
    };
    for saved in as_saved("# límites\n[defaults]\ntime-limit = \"3 s\"\nmemory-limit = \"256MB\"\n")
    {
        project.write("judge.toml", saved);
        assert_eq!(limits(), [3000.0, 262_144.0]);
    }
    project.write(
        "judge.toml",
        "[defaults]\ntime-limit = '500ms'\nmemory-limit = '256M'\n[problems.p]\ntime-limit = 1.5",
    );
    assert_eq!(limits(), [1500.0, 262_144.0]);
}

#[test]
fn a_huge_tolerance_is_a_warning() {
    Project::with("s.sh", ADD_SH)
        .defaults("checker = { kind = 'epsilon', absolute = 1e9 }")
        .run("")
        .is("AC")
        .says("warning: problem `p`: a tolerance of 1e9");
}

#[test]
fn the_folders_can_be_renamed() {
    let project = Project::empty();
    project
        .write("judge.toml", "problems-dir = 'src'\ncases-dir = 'data'")
        .write("src/p.sh", ADD_SH)
        .write("data/p/1.in", "1 1")
        .write("data/p/1.ans", "2");
    project.run("").gives("p.sh:AC");
}

#[test]
fn an_override_applies_to_its_cases_only() {
    let project = Project::with("s.sh", "echo ' 5'");
    project
        .case("p/loose", "", "5\n")
        .defaults("overrides = [{ cases = 'loose', checker = 'loosy' }]")
        .run("")
        .gives_cases("1:PE loose:AC");
}

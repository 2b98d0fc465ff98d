//! `judge generate`.

use crate::project::{ADD_SH, Project, REPOSITORY, signal, wait_until};

/// The first 31 bits of `printf random-1 | sha256sum`, and the same for `random-2` and `deep-1`.
const SEEDS: [u64; 3] = [1_858_885_673, 1_365_994_109, 370_813_702];

fn project(recipes: &str) -> Project {
    let project = Project::with("solution.sh", ADD_SH);
    project
        .write("problems/p/generator.sh", "echo $1 $2")
        .write(
            "problems/p/reference.sh",
            "awk '{ printf \"%.0f\\n\", $1 + $2 }'",
        );
    set(&project, recipes);
    project
}

fn set(project: &Project, recipes: &str) {
    project.write(
        "judge.toml",
        format!("[problems.p]\ngenerate = [{recipes}]\n"),
    );
}

fn case_files(project: &Project) -> String {
    let mut names: Vec<_> = std::fs::read_dir(project.path("cases/p"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    names.sort();
    names
        .iter()
        .map(|name| name.to_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_case_follows_from_its_name_whatever_the_jobs_and_the_other_recipes() {
    let random = "{ name = 'random', count = 2, size = 50 }";
    let deep =
        "{ name = 'deep', generator = 'deep.sh', args = ['7', '{seed}'], from = 'solution.sh' }";
    for (jobs, recipes) in [
        (1, format!("{random}, {deep}")),
        (3, format!("{deep}, {random}")),
    ] {
        let project = project(&recipes);
        project.write("problems/p/deep.sh", "echo $1 $2");
        let output = project.judge(&format!("generate -j {jobs}"));
        output
            .exits(0)
            .never_says("warning")
            .says("p random: 2 written · in cases/p · answers from problems/p/reference.sh");
        output.says("p deep: 1 written · in cases/p · answers from problems/p/solution.sh");
        for (name, [a, b]) in [
            ("random-1", [SEEDS[0], 50]),
            ("random-2", [SEEDS[1], 50]),
            ("deep-1", [7, SEEDS[2]]),
        ] {
            assert_eq!(
                project.read(&format!("cases/p/{name}.inp")),
                format!("{a} {b}\n")
            );
            assert_eq!(
                project.read(&format!("cases/p/{name}.cor")),
                format!("{}\n", a + b)
            );
        }
        // A recipe's generator is no solution.
        project.run("").gives("solution.sh:AC");
    }
}

#[test]
fn a_file_that_differs_is_replaced_only_by_force_and_then_kept() {
    let project = project("{ name = 'random', count = 2 }");
    project
        .judge("check")
        .exits(1)
        .says("the recipe `random` of `p`: its cases are missing (random-1, random-2)");
    project
        .judge("generate --check")
        .exits(1)
        .says("missing cases/p/random-1.inp");
    assert_eq!(case_files(&project), "1.cor 1.inp");
    project.judge("generate p").exits(0);
    project.judge("check").exits(0);

    // As git may check it out on Windows.
    let made = project.snapshot();
    project.write(
        "cases/p/random-1.inp",
        format!("\u{feff}{} 100\r\n", SEEDS[0]),
    );
    project.write("cases/p/random-1.cor", format!("{}\r\n", SEEDS[0] + 100));
    project
        .judge("generate --check")
        .exits(0)
        .says("2 unchanged");

    let edited = project
        .case("p/random-1", "1 1\n", "2\n")
        .write("cases/p/random-2.cor", "mine\n")
        .snapshot();
    project
        .judge("generate --check")
        .exits(1)
        .says("differs cases/p/random-1.inp, cases/p/random-2.cor");
    project
        .judge("generate")
        .exits(2)
        .says("`judge generate p --force`");
    assert_eq!(project.snapshot(), edited);
    project
        .judge("generate --force")
        .exits(0)
        .says("kept in .judge/replaced/");
    assert_eq!(project.snapshot(), made);
    let kept =
        project.shell("cd .judge/replaced/*/cases/p && cat random-1.inp random-1.cor random-2.cor");
    assert_eq!(kept.stdout, "1 1\n2\nmine\n");

    project
        .remove("cases/p/random-1.inp")
        .remove("cases/p/random-2.cor")
        .judge("generate")
        .exits(0);
    assert_eq!(project.snapshot(), made);
}

#[test]
fn a_failure_names_its_case_and_leaves_the_old_one() {
    for (file, code, reason) in [
        ("generator.sh", "echo 1; exit 3", "the generator failed"),
        ("validator.sh", "echo too large >&2; exit 1", "too large"),
        (
            "reference.sh",
            "echo 1; exit 3",
            "there is no answer to take",
        ),
    ] {
        let project = project("{ name = 'random', count = 5 }");
        let before = project
            .case("p/random-1", "1 1\n", "2\n")
            .write(&format!("problems/p/{file}"), code)
            .snapshot();
        let output = project.judge("generate --force");
        output
            .refuses(reason)
            .says("random-1 of `p`")
            .says("5 not made")
            .never_says("random-2");
        output.says(&format!(
            "call was: problems/p/generator.sh {} 100",
            SEEDS[0]
        ));
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn a_kill_leaves_whole_cases_and_the_next_run_goes_on() {
    for (name, exit_code) in [("INT", Some(130)), ("KILL", None)] {
        let project = project("{ name = 'random', count = 2 }");
        let stall = format!(
            "read a b; [ $a = {} ] && echo $$ >> {} && exec sleep 99",
            SEEDS[1],
            project.outside("pids")
        );
        let reference = project.read("problems/p/reference.sh");
        project
            .write(
                "problems/p/reference.sh",
                format!("{stall}; echo $((a + b))"),
            )
            .case("p/random-2", "1 1\n", "2\n");
        let mut judge = project
            .command("generate --force -j1 -q --time-scale 50")
            .spawn()
            .unwrap();
        wait_until("the second answer is being made", || {
            !project.noted_processes().is_empty()
        });
        signal(&judge.id().to_string(), name);
        assert_eq!(judge.wait().unwrap().code(), exit_code);
        wait_until("it has tidied up", || project.scratch_folders() == 0);
        assert_eq!(
            case_files(&project),
            "1.cor 1.inp random-1.cor random-1.inp random-2.cor random-2.inp"
        );
        assert_eq!(project.read("cases/p/random-2.inp"), "1 1\n");
        project
            .write("problems/p/reference.sh", reference)
            .judge("generate --force")
            .says("1 written, 1 unchanged");
    }
}

#[test]
fn an_unreliable_generator_is_pointed_out() {
    for (recipe, code, warning) in [
        ("", "echo 1 2", "ignores its seed"),
        (", count = 3", "echo 1 $2", "ignores its seed"),
        ("", "echo $1 $$", "is not repeatable"),
        (
            ", count = 3, args = ['4', '5']",
            "echo $1 $2",
            "a-2 is a duplicate of a-1, with 1 more duplicate; its `args` have no",
        ),
    ] {
        let project = project(&format!("{{ name = 'a'{recipe} }}"));
        project
            .write("problems/p/generator.sh", code)
            .judge("generate")
            .exits(0)
            .says(warning);
    }
    project("{ name = 'fixed', args = ['4', '5'] }")
        .judge("generate")
        .exits(0)
        .never_says("warning");
}

#[test]
fn accepted_solutions_are_held_to_the_new_answers() {
    let project = project("{ name = 'random' }");
    project
        .remove("problems/p/reference.sh")
        .write("problems/p/short.sh", "read a b; echo $(((a + b) % 1000))");
    let output = project.judge("generate");
    output
        .exits(1)
        .says("answers from problems/p/solution.sh")
        .says("disagree");
    output.says("WA   problems/p/short.sh on random-1");

    let settings = project.read("judge.toml") + "expect = { 'short.sh' = 'WA' }";
    project
        .write("judge.toml", settings)
        .judge("generate")
        .exits(0)
        .never_says("short.sh");
}

#[test]
fn a_solution_that_is_meant_to_fail_gives_no_answer() {
    let project = project("{ name = 'random' }");
    project
        .remove("problems/p/reference.sh")
        .write("problems/p/solution.sh", "echo 0");
    project.write(
        "judge.toml",
        project.read("judge.toml") + "expect = { 'solution.sh' = 'WA' }",
    );
    project
        .judge("generate")
        .refuses("no solution that is meant to pass");
    project
        .write("problems/p/good.sh", ADD_SH)
        .judge("generate")
        .exits(0)
        .says("answers from problems/p/good.sh");
}

#[test]
fn a_lost_cases_folder_is_made_again_and_a_hashed_answer_stays_hashed() {
    let project = project("{ name = 'a', args = ['2', '3'] }");
    project.remove("cases").judge("generate").exits(0);
    assert_eq!(case_files(&project), "a-1.cor a-1.inp");
    project
        .remove("cases/p/a-1.cor")
        .write("cases/p/a-1.sha256", "0".repeat(64))
        .judge("generate --force")
        .exits(0);
    // From `printf 5 | sha256sum`.
    assert_eq!(
        project.read("cases/p/a-1.sha256"),
        "ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d\n"
    );
    project.judge("generate --check").exits(0);
}

#[test]
fn an_image_is_the_same_when_its_pixels_are() {
    let project = project("{ name = 'game' }");
    let draw = |name: &str| format!("cp {REPOSITORY}/cases/mastermind/{name}.png output.png");
    project
        .remove("cases/p")
        .write("problems/p/reference.sh", draw("black-1"))
        .write("problems/p/solution.sh", draw("black-1"));
    project
        .judge("run")
        .exits(2)
        .says("`judge generate p` makes them");
    project.judge("generate").exits(0);
    assert_eq!(case_files(&project), "game-1.inp game-1.png");

    let file = project.path("cases/p/game-1.png");
    image::open(&file).unwrap().to_rgba8().save(&file).unwrap();
    project.judge("generate --check").exits(0);
    project
        .write("problems/p/reference.sh", draw("black-2"))
        .judge("generate --check")
        .exits(1)
        .says("game-1.png");
    project
        .write("problems/p/reference.sh", "echo 1")
        .judge("generate --force")
        .refuses("no output.png was written");
}

#[test]
fn a_large_case_is_whole_and_an_interactive_one_has_no_answer() {
    let project = project("{ name = 'big' }");
    project
        .write("problems/p/generator.sh", "seq 300000; printf $1")
        .write("problems/p/reference.sh", "head -c 1900000");
    project
        .write("problems/p/solution.sh", "head -c 1900000")
        .judge("generate")
        .exits(0);
    let input: String = (1..=300_000).map(|number| format!("{number}\n")).collect();
    assert!(project.read("cases/p/big-1.inp").starts_with(&input));
    assert!(project.read("cases/p/big-1.cor") == input[..1_900_000]);
    project.judge("generate --check").exits(0);

    set(&project, "{ name = 'talk' }");
    project
        .remove("cases/p")
        .write("problems/p/interactor.sh", "exit 42")
        .judge("generate")
        .exits(0);
    assert_eq!(case_files(&project), "talk-1.inp");
}

#[test]
fn a_bad_recipe_is_refused_before_anything_is_written() {
    for (recipes, reason) in [
        ("", "no problem has recipes"),
        (
            "{ name = 'a', cuont = 2 }",
            "judge.toml:2: unknown key `cuont`; the nearest is `count`",
        ),
        (
            "{ name = 'a', count = 0 }",
            "judge.toml:2: the count of `a` is not from 1 to 10000",
        ),
        (
            "{ name = 'a' }, { name = 'a' }",
            "two recipes are called `a`",
        ),
        (
            "{ name = 'a', size = 3, args = ['{seed}'] }",
            "its `args` have no {size}",
        ),
        (
            "{ name = 'a' }, { name = '../../x' }",
            "`../../x-1` cannot be a name",
        ),
        (
            "{ name = 'a' }, { name = 'b', generator = 'gone.py' }",
            "the recipe `b` of `p`: in problems/p, there is no source",
        ),
        (
            "{ name = 'a', from = 'soluton.sh' }",
            "has no program `soluton.sh`",
        ),
    ] {
        let project = project(recipes);
        project.judge("generate").refuses(reason);
        assert_eq!(case_files(&project), "1.cor 1.inp");
    }
}

#[test]
fn recipes_under_a_mistyped_id_are_refused_beside_good_ones() {
    let project = project("{ name = 'a' }");
    project.judge("generate").exits(0);
    project.write(
        "judge.toml",
        project.read("judge.toml") + "[problems.q]\ngenerate = [{ name = 'b' }]\n",
    );
    project
        .judge("generate --check")
        .refuses("judge.toml:3: there is no problem `q`");
}

#[test]
fn a_mistyped_placeholder_in_a_recipe_is_refused() {
    let project = Project::with("s.sh", "echo 5");
    project
        .write("problems/p/generator.sh", "echo $1")
        .defaults("generate = [{ name = 'r', args = ['{sed}'] }]");
    project
        .judge("generate")
        .refuses("unknown placeholder {sed}; the nearest is `seed`");
}

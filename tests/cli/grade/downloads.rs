//! Zips and folders as Moodle, Canvas and students make them.

use std::fs;
use std::process::Command;

use super::course::{MAX_SH, course, rows, zip};
use crate::project::{ADD_SH, Project};

#[test]
fn canvas_names_a_wrapper_folder_and_one_problem() {
    let project = course();
    let download = zip(&[
        ("lab 1/doeann_11_901_main.sh", ADD_SH.as_bytes()),
        ("lab 1/doeann_LATE_12_902_main-1.sh", b"echo 5"),
        ("lab 1/index.html", b""),
    ]);
    let flags = "../class.zip --no-sandbox";
    project
        .write("../class.zip", download)
        .judge(&format!("grade {flags}"))
        .refuses("`--problem ID`")
        .says("fits no problem");
    assert_eq!(
        rows(&project, &format!("{flags} --problem sum")),
        ["doeann (11),50.5,AC,50.5", "doeann (12),30,WA,30"]
    );
    project
        .remove("cases/max")
        .judge(&format!("grade {flags}"))
        .exits(0)
        .says("no student is named for index.html");
    project
        .judge(&format!("grade {flags} --problem sun"))
        .refuses("the nearest is `sum`");
    project.write(
        "../class.zip",
        zip(&[
            ("all/ann/a.sh", ADD_SH.as_bytes()),
            ("all/bob/a.sh", b"echo 5"),
        ]),
    );
    assert_eq!(rows(&project, flags), ["ann,50.5,AC,50.5", "bob,30,WA,30"]);
}

#[test]
fn accents_survive_a_zip_that_does_not_say_that_it_is_in_utf_8() {
    let project = course();
    let mut download = zip(&[("Nuuria_1_assignsubmission_file/max.sh", MAX_SH.as_bytes())]);
    while let Some(at) = download.windows(3).position(|three| three == b"Nuu") {
        download[at + 1..at + 3].copy_from_slice("ú".as_bytes());
    }
    assert_eq!(
        rows(
            project.write("../class.zip", download),
            "../class.zip --no-sandbox"
        ),
        ["Núria,100,AC,0,missing,100"]
    );
}

#[test]
fn a_bad_file_costs_only_that_file() {
    let project = course();
    let mut bomb = zip(&[("max.sh", MAX_SH.as_bytes())]);
    let listing = bomb
        .windows(4)
        .position(|four| four == b"PK\x01\x02")
        .unwrap();
    bomb[listing + 24..listing + 28].copy_from_slice(&(2u32 << 30).to_le_bytes());
    let long = format!("long/{}.sh", "max".repeat(100));
    let download = zip(&[
        ("bomb/hw.zip", &bomb),
        ("escape/../../../../escaped.sh", b""),
        ("flat_1_2_..", b""),
        (
            "inner/hw.zip",
            &zip(&[
                ("../../max.sh", b""),
                ("again.zip", &bomb),
                ("sum.sh", ADD_SH.as_bytes()),
            ]),
        ),
        ("large/max.sh", &vec![b'#'; 2 << 20]),
        (&long, b""),
        ("right/max.sh", MAX_SH.as_bytes()),
        ("right/max.sh/below", b""),
    ]);
    let output = project
        .write("../class.zip", download)
        .judge("grade ../class.zip --no-sandbox");
    output
        .exits(0)
        .says("7 students graded · 2 of 2 submissions accepted")
        .says("bomb: hw.zip was not judged: it unpacks to more than the limit of 1 GiB")
        .says("escaped.sh was not judged: its path leaves the folder")
        .says("large: max.sh was not judged: it is over the limit of 1 MiB");
    assert!(!project.path("escaped.sh").exists() && !project.path("../escaped.sh").exists());
    project
        .write("../class.zip", bomb)
        .judge("grade ../class.zip")
        .refuses("class.zip: it unpacks to more than");
    project
        .write("../class.zip", "text")
        .judge("grade ../class.zip")
        .refuses("it is not a zip that can be read");
    project
        .judge("grade nowhere")
        .refuses("cannot read nowhere");
    project.judge("grade .").refuses("holds the problems too");
    project
        .judge("grade .judge/class")
        .refuses("the judge's own copy");
}

#[test]
fn the_rest_of_a_long_zip_gets_a_remark_though_its_first_entries_were_refused() {
    let project = course();
    let links = Vec::from_iter((0..600).map(|number| format!("link{number}")));
    let entries = links
        .iter()
        .map(|name| (name.as_str(), &b"->x"[..]))
        .chain([("sum.sh", ADD_SH.as_bytes())]);
    project
        .write("../class/Ann/all.zip", zip(&Vec::from_iter(entries)))
        .write("../class/Ann/max.sh", MAX_SH);
    project
        .judge("grade --no-sandbox ../class")
        .exits(0)
        .says("2 of 2 submissions accepted")
        .says("it is past the limit of 500 files");
}

#[test]
fn a_students_own_cases_and_settings_play_no_part_in_a_searched_root() {
    needs_a_sandbox!();
    let project = Project::empty();
    project
        .write("P12345_en/a.inp", "2 3\n")
        .write("P12345_en/a.cor", "5\n");
    project
        .write("class/ann/P12345.sh", ADD_SH)
        .write("class/bob/P12345.sh", "echo 7");
    project
        .write("class/bob/P12345_1.inp", "")
        .write("class/bob/P12345_1.cor", "7\n")
        .write("class/bob/judge.toml", "?");
    fs::create_dir(project.path("class/cat")).unwrap();
    assert_eq!(
        rows(&project, "class"),
        ["ann,100,AC,100", "bob,0,WA,0", "cat,0,missing,0"]
    );
}

#[test]
fn a_student_or_the_class_may_come_as_a_tar_archive() {
    needs!("tar --version", "gzip --version");
    let project = course();
    for number in 0..520 {
        project.write(&format!("../work/data{number}.txt"), "");
    }
    project
        .write("../work/max.sh", MAX_SH)
        .link("../work/sum.sh", project.path("problems/sum/solution.sh"))
        .write("../lab/Ann.zip", zip(&[("sum.sh", ADD_SH.as_bytes())]))
        .write("../lab/Bob/sum.tgz", "no archive")
        .write("../lab/list.txt", "");
    for arguments in [
        "-czf lab/Max.tar.gz -C work .",
        "-cf lab/Bob/max.tar work/max.sh",
        "-czf class.tgz lab",
    ] {
        let mut tar = Command::new("tar");
        tar.args(arguments.split(' '))
            .current_dir(project.path(".."));
        assert!(tar.status().unwrap().success());
    }
    let marks = [
        "Ann,0,missing,50.5,AC,50.5",
        "Bob,100,AC,0,missing,100",
        "Max,100,AC,0,missing,100",
    ];
    assert_eq!(rows(&project, "../class.tgz --no-sandbox"), marks);
    project
        .judge("grade ../lab --no-sandbox")
        .says("sum.tgz was not judged: it is not a tar archive")
        .says("sum.sh was not judged: it is a link")
        .says("no student is named for list.txt");
}

#[test]
fn github_classroom_s_assignment_may_name_the_problem() {
    let project = course();
    let download = zip(&[
        ("sum-submissions/sum-ann/main.sh", ADD_SH.as_bytes()),
        ("sum-submissions/sum-max-b/main.sh", b"echo 5"),
    ]);
    project.write("../class.zip", download);
    assert_eq!(
        rows(&project, "../class.zip --no-sandbox"),
        [
            "sum-ann,0,missing,50.5,AC,50.5",
            "sum-max-b,0,missing,30,WA,30"
        ]
    );
}

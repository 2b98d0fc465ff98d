//! What goes back to Moodle or Canvas: the filled sheet, and the zip of pages.

use std::fs::{self, File};
use std::io;

use zip::ZipArchive;

use super::course::{MAX_SH, course, grade, zip};
use crate::project::{ADD_SH, Project};

const WORKSHEET: &str = "\u{feff}Identificador;Nombre completo;Estado;Calificación;Máxima;Fecha\r\n\
                         Participante11;Núria Peña;Enviado;;10,00;-\r\n\
                         Participante12;=Bob();Enviado;;10,00;-\r\n\
                         Participante13;Cat;Sin entrega;2,00;10,00;-\r\n";
const FILL: &str = "../class.zip --no-sandbox --sheet sheet.csv --csv marks.csv";

/// Núria has all of the 150.5 points, and Bob has 30.
fn moodle_course() -> Project {
    let project = course();
    let download = zip(&[
        (
            "Núria Peña_11_assignsubmission_file/sum.sh",
            ADD_SH.as_bytes(),
        ),
        (
            "Núria Peña_11_assignsubmission_file/max.sh",
            MAX_SH.as_bytes(),
        ),
        ("=Bob()_12_assignsubmission_file/sum.sh", b"echo 5"),
    ]);
    project
        .write("../class.zip", download)
        .write("sheet.csv", WORKSHEET);
    project
}

/// Each entry's name, and the title of its page.
fn pages_in(project: &Project, name: &str) -> Vec<String> {
    let mut archive = ZipArchive::new(File::open(project.path(name)).unwrap()).unwrap();
    let mut pages = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).unwrap();
        let name = entry.name().unwrap().into_owned();
        let page = io::read_to_string(entry).unwrap();
        let (_, rest) = page.split_once("<title>judge: feedback for ").unwrap();
        pages.push(format!("{name}: {}", rest.split('<').next().unwrap()));
    }
    pages
}

#[test]
fn a_moodle_class_gets_its_worksheet_and_its_zip() {
    let project = moodle_course();
    let report = grade(&project, &format!("{FILL} --feedback back.zip"));
    report
        .output
        .exits(0)
        .says("filled in 2 marks under `Calificación`, where 150.5 points give 10")
        .says("left as they were, for handing in nothing: Cat");
    assert_eq!(report.json["students"][0]["id"], "12");
    let expected = WORKSHEET
        .replace("Peña;Enviado;", "Peña;Enviado;10,00")
        .replace("();Enviado;", "();Enviado;1,99");
    assert_eq!(project.read("marks.csv"), expected);
    assert_eq!(project.read("sheet.csv"), WORKSHEET);
    assert_eq!(
        pages_in(&project, "back.zip"),
        [
            "=Bob()_12_assignsubmission_file/feedback.html: =Bob()",
            "Núria Peña_11_assignsubmission_file/feedback.html: Núria Peña",
        ]
    );

    // Both are the judge's own, and so are replaced, until the teacher edits one.
    let command = format!("grade {FILL} --feedback back.zip");
    project.judge(&command).exits(0);
    project.write("marks.csv", expected.replace("1,99", "5"));
    project.judge(&command).refuses("marks.csv has been edited");
}

#[test]
fn a_canvas_class_gets_one_column_filled_but_for_a_je() {
    let project = course();
    let gradebook = "Student,ID,Section,Lab 1 (31),Lab 2 (32)\n    Points Possible,,,5.00,20.00\n\
                     \"Doe, Ann\",34,A,1.00,\n\"Roe, Bob\",35,A,2.00,7.00\n\"Poe, Cy\",36,A,,\n";
    project
        .write("sheet.csv", gradebook)
        .write("judge.toml", "[problems.max]\nchecker = 'external'")
        .write("problems/max/checker.sh", "exit 9")
        .write("../class/doeann_LATE_34_501_sum.sh", ADD_SH)
        .write("../class/roebob_35_502_max.sh", MAX_SH)
        .write("../class/poecy_36_text.html", "Sorry");
    let command = "grade ../class --no-sandbox --sheet sheet.csv --csv marks.csv --feedback b.zip";
    project.judge(command).refuses(
        "cannot fill in sheet.csv: it has several assignments; choose one with `--column TITLE`",
    );
    project
        .judge(&format!("{command} --column 'Lab 2'"))
        .exits(2)
        .says("left as they were, after a JE: Roe, Bob")
        .says("send them yourself: poecy");
    let expected = gradebook
        .replace("1.00,", "1.00,10.00")
        .replace("A,,", "A,,0.00");
    assert_eq!(project.read("marks.csv"), expected);
    assert_eq!(
        pages_in(&project, "b.zip"),
        [
            "doeann_LATE_34_501_feedback.html: doeann",
            "poecy.html: poecy",
            "roebob_35_502_feedback.html: roebob",
        ]
    );
}

#[test]
fn a_student_who_is_not_in_the_sheet_stops_the_run_before_it_judges() {
    let project = moodle_course();
    project.write("sheet.csv", WORKSHEET.replace("te11", "te110"));
    project
        .judge(&format!("grade {FILL}"))
        .refuses("it has no row for Núria Peña (11)")
        .never_says("graded");
    assert!(!project.path("marks.csv").exists());
}

#[test]
fn a_download_is_never_replaced() {
    let project = moodle_course();
    project.link("same.csv", "sheet.csv");
    let download = fs::read(project.path("../class.zip")).unwrap();
    project.write("other.zip", &download);
    for (flags, words) in [
        ("--csv ./sheet.csv --force", "it is your download"),
        ("--csv same.csv --force", "it is your download"),
        (
            "--csv m.csv --feedback ../class.zip --force",
            "your download",
        ),
        ("--csv m.csv --html sheet.csv --force", "would be lost"),
        ("--csv m.csv --feedback other.zip", "would be lost"),
        ("", "--csv"),
    ] {
        let command = format!("grade ../class.zip --no-sandbox --sheet sheet.csv {flags}");
        project.judge(&command).refuses(words);
    }
    assert_eq!(project.read("sheet.csv"), WORKSHEET);
    assert_eq!(fs::read(project.path("../class.zip")).unwrap(), download);
}

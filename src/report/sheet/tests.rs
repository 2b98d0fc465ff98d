//! Sheets as the sites and spreadsheets write them. `§` marks each cell that must be filled.

use super::*;
use crate::model::Verdict;
use crate::workspace::class::Site;

const MOODLE: &str = "\u{feff}Identifier,\"Full name\",\"ID number\",Status,Grade,\"Maximum Grade\",\
    \"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"\n\
    \"Participant 7\",\"Ann O\"\"Neil\",1,Submitted,§,10.00,Yes,-,\"Good,\nbut late\"\n\
    \"Participant 70\",Bob,2,\"No submission\",4.00,10.00,Yes,-,\n";
const CANVAS: &str = "Student,ID,SIS Login ID,Section,Lab 1 (31),\"Lab, 2 (32)\",Final Score (2026)\r\n\
    ,,,,Manual Posting,,\r\n\
    \x20   Points Possible,,,,20.00,10.00,(read only)\r\n\
    \"Bee, Bob\",70,7,A,,4.00,40\r\n\
    \"O'Neil, Ann\",7,ann,A,5.00,§,25\r\n";

fn owner(site: Site, name: &str, id: &str) -> Owner {
    Owner {
        name: name.into(),
        id: Some(id.into()),
        site: Some(site),
    }
}

fn student(points: Option<f64>) -> StudentResult {
    let mark = Mark {
        submitted: true,
        verdict: Some(Verdict::WrongAnswer),
        points,
        ..Mark::new("sum", Some(80.0), None, false)
    };
    StudentResult::new("Ann".into(), None, vec![mark], Vec::new())
}

/// Every owner has 30 points of 80.
fn fill(content: &[u8], column: Option<&str>, owners: &[Owner]) -> Result<FilledSheet> {
    let sheet = Sheet::parse(content, column)?.for_class(&Vec::from_iter(owners))?;
    Ok(sheet.fill(&vec![student(Some(30.0)); owners.len()], 80.0))
}

#[track_caller]
fn assert_fills(sheet: &str, column: Option<&str>, owners: &[Owner], cell: &str) {
    let filled = fill(sheet.replace('§', "").as_bytes(), column, owners).unwrap();
    let filled = String::from_utf8(filled.content).unwrap();
    assert_eq!(filled, sheet.replace('§', cell));
}

#[test]
fn a_worksheet_is_read_in_any_language_and_with_any_separator() {
    for (sheet, cell) in [
        (MOODLE, "3.75"),
        (
            "ID,Name,Status,Bewertung,Bestwertung,Geändert\nTeilnehmer/in7,Ann,-,§,\"10,00\",-\n",
            "\"3,75\"",
        ),
        (
            "Identificador;Nom, complet;Estat;Nota;Màxima;Data\r\nParticipant7;Ann;;§;10,00;-",
            "3,75",
        ),
        (
            "識別碼\t全名\t狀態\t成績\t最高\r參與者7\tAnn\t-\t§\t100\r",
            "37.5",
        ),
        (
            "Id:Name:Status:Grade:Max\nParticipant 7:Ann:-:§:8\n\n::::\n",
            "3",
        ),
        // Blind marking, and a department that everyone is in.
        (
            "Id,Status,Grade,Max,Open\nParticipant 7,Sent,§,8,Yes\n",
            "3",
        ),
        (
            "Id,Name,Phone,Dept,Status,Grade,Max\nP 7,Ann,,42,-,§,8\n",
            "3",
        ),
    ] {
        assert_fills(sheet, None, &[owner(Site::Moodle, "Ann", "7")], cell);
    }
}

#[test]
fn a_grade_that_everyone_has_is_not_the_maximum() {
    let sheet = b"Id,Name,Status,Grade,Max\nP 7,Ann,,80,8\nP 8,Bob,,80,8\n";
    let filled = fill(sheet, None, &[owner(Site::Moodle, "Ann", "7")]).unwrap();
    assert_eq!(
        filled.content,
        b"Id,Name,Status,Grade,Max\nP 7,Ann,,3,8\nP 8,Bob,,80,8\n"
    );
    assert_eq!(
        filled.notes,
        [
            "filled in 1 mark under `Grade`, where 80 points give 8",
            "left as they were, for handing in nothing: Bob",
            "given another mark than the sheet had: Ann",
        ]
    );
}

#[test]
fn a_note_tells_namesakes_and_hidden_names_apart() {
    for (rows, absent) in [
        ("P 7,Ann,,8\nP 8,Ann,,8\nP 9,Cy,,8", ": Ann (8); Cy"),
        (
            "P 7,Sent,,8\nP 8,Sent,,8\nP 9,Sent,,8\nP 10,None,,8",
            ": P 8; P 9; P 10",
        ),
    ] {
        let sheet = format!("Id,Second,Grade,Max\n{rows}");
        let filled = fill(sheet.as_bytes(), None, &[owner(Site::Moodle, "Ann", "7")]);
        let notes = filled.unwrap().notes;
        assert!(notes[1].ends_with(absent), "{notes:?}");
    }
}

#[test]
fn the_encoding_is_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().skip(1).map(|letter| letter as u8).collect(),
    ];
    let sheet = MOODLE.replace("Bob", "Núria");
    for encode in encodings {
        let owners = [owner(Site::Moodle, "Ann", "7")];
        let filled = fill(&encode(&sheet.replace('§', "")), None, &owners).unwrap();
        assert_eq!(filled.content, encode(&sheet.replace('§', "3.75")));
        assert!(filled.notes[1].ends_with(": Núria"));
    }
}

#[test]
fn a_gradebook_s_assignment_is_chosen_by_its_title() {
    let owners = [owner(Site::Canvas, "oneilann", "7")];
    for title in ["Lab, 2 (32)", "lab, 2"] {
        assert_fills(CANVAS, Some(title), &owners, "3.75");
    }
    let split = "LastName;FirstName;ID;Section;Lab (3)\nPoints Possible;;;;4,00\nDoe;Ann;7;A;§\n";
    assert_fills(split, None, &owners, "1,50");
}

#[test]
fn a_group_s_mark_goes_to_its_members_and_not_to_the_participant_with_its_id() {
    let sheet = "Id,Name,Status,Group,Grade,Max\n\
                 P 7,Ann,-,Team: 2,,8\nP 8,Bob,-,Team: 1,§,8\nP 9,Cat,-,Team: 1,§,8\n";
    assert_fills(sheet, None, &[owner(Site::Moodle, "Team 1", "7")], "3");
}

#[test]
fn a_je_an_excuse_an_empty_folder_and_unjudged_work_leave_their_cells() {
    let sheet = b"Student,ID,Section,Lab (3)\nPoints Possible,,,8\nA,1,,2\nB,2,,EX\nC,3,,\nD,4,,\n";
    let owners = ["1", "2", "3", "4"].map(|id| owner(Site::Canvas, "a", id));
    let mut students = [None, Some(80.0), Some(0.0), Some(0.0)].map(student);
    students[2].marks[0].submitted = false;
    students[3].marks[0].verdict = None;
    let found = Sheet::parse(sheet, None)
        .unwrap()
        .for_class(&owners.each_ref());
    let filled = found.unwrap().fill(&students, 80.0);
    assert_eq!(filled.content, sheet);
    assert_eq!(
        filled.notes[1..],
        [
            "left as they were, for handing in nothing: C",
            "left as they were, being excused: B",
            "left as they were, after a JE: A",
            "left as they were, with work not judged: D",
        ]
    );
}

#[test]
fn a_sheet_that_cannot_be_used_says_why() {
    let no_points = CANVAS.replace("20.00", "0.00");
    let twins = CANVAS.replace("\"Lab, 2 (32)\"", "Lab 1 (32)");
    let no_maxima = CANVAS.replace("Points Possible", "");
    let short = format!("{CANVAS}Cy,9\n");
    let footer = format!("{MOODLE}Mean,,,,7\n");
    for (sheet, column, words) in [
        ("", None, "it is empty"),
        ("PK\x03\x04", None, "a zip or a workbook"),
        ("I\0d\0", None, "it is not text"),
        ("a,b\n\"1\n2\",3\n\"4", None, "line 4 has a quote"),
        ("student,total\nann,30\n", None, "it is neither"),
        ("Id,Name,Grade,Max\n", None, "it is neither"),
        ("Id,Grade,Scale\nP 7,,\"A\nB\"\n", None, "not on a scale"),
        (MOODLE, Some("Status"), "no column of grades"),
        (&footer, None, "line 5 does not start as"),
        (CANVAS, None, "TITLE`: `Lab 1 (31)`, `Lab, 2 (32)`"),
        (CANVAS, Some("Final Score"), "no column `Final Score`"),
        (&twins, Some("Lab 1"), "any of `Lab 1 (31)`, `Lab 1 (32)`"),
        (&no_points, Some("Lab 1"), "is worth no points"),
        (&no_maxima, Some("Lab 1"), "no `Points Possible` row"),
        (&short, Some("Lab 1"), "line 6 ends before"),
    ] {
        let error = Sheet::parse(sheet.as_bytes(), column).err().unwrap();
        assert!(error.to_string().contains(words), "{sheet}: {error}");
    }
}

#[test]
fn a_class_that_does_not_fit_the_sheet_is_refused() {
    let moodle = |name, id| owner(Site::Moodle, name, id);
    let nobody = Owner {
        name: "Dee".into(),
        id: None,
        site: None,
    };
    for (owners, words) in [
        (
            vec![moodle("Ann", "7"), moodle("Cy", "9"), nobody.clone()],
            "no row for Cy (9), Dee (no id);",
        ),
        (
            vec![moodle("Ann", "7"), moodle("Anne", "7")],
            "both Ann (7) and Anne (7) fit its line 2",
        ),
        (vec![owner(Site::Canvas, "ann", "7")], "are from Canvas"),
        (vec![nobody], "known by their ids"),
    ] {
        let error = fill(MOODLE.replace('§', "").as_bytes(), None, &owners);
        let error = error.err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    let anonymous = [owner(Site::Canvas, "anon", "7")];
    let error = fill(CANVAS.as_bytes(), Some("Lab 1"), &anonymous);
    assert!(error.err().unwrap().to_string().contains("anonymous"));
}

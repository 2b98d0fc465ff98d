//! The teacher's page, in a browser.

use super::course::{HIDDEN_INPUT, MAX_SH, course, zip};
use crate::images::drawing;
use crate::page::browse_page;
use crate::pngs::{BLACK, Image, RGB};
use crate::project::{ADD_SH, Project};

const CRASH_PY: &str = "a, b = map(int, input().split())\nif a > 9:\n\ta //= 0\nprint(a + b)\n";
const TRAP: &str = "</script><!--<script><img src=x onerror=\"document.title='run'\">";

/// Graded into `class.html` and `class.json`.
fn graded_class() -> Project {
    let project = course();
    let long_name = "Wolfeschlegelsteinhausenbergerdorff".repeat(2);
    let trap = format!("cat <<'END'\n{TRAP}\nEND\n");
    let files = [
        ("Ce Zhang_1", "sum.sh", ADD_SH),
        ("Ce Zhang_1", "max.sh", MAX_SH),
        ("Núria Peña_2", "sum.py", CRASH_PY),
        ("Núria Peña_2", "max.sh", MAX_SH),
        ("Wei Zhang_3", "sum.py", "print("),
        ("Wei Zhang_3", "mx.sh", MAX_SH),
        ("Søren Wang_4", "max.sh", "echo 3"),
        ("Søren Wang_4", "sum.sh", ADD_SH),
        ("Søren Wang_4", "sum (1).sh", "echo 5"),
        ("<img src=x>_5", "max.sh", &trap),
        (&format!("{long_name}_6"), "", ""),
    ];
    let files =
        files.map(|(owner, file, code)| (format!("{owner}_assignsubmission_file/{file}"), code));
    let download = zip(&files
        .each_ref()
        .map(|(path, code)| (&**path, code.as_bytes())));
    project
        .write("../class.zip", download)
        .judge("grade ../class.zip --no-sandbox --html class.html --json class.json")
        .exits(0)
        .says("4 submissions missing, from 3 students");
    project
}

#[test]
fn a_mark_opens_its_failures_and_its_code_after_another_class_is_graded() {
    needs!("chromium --version", "python3 --version");
    let project = graded_class();
    project
        .write("../next/Núria Peña/sum.sh", ADD_SH)
        .judge("grade ../next --no-sandbox")
        .exits(0);
    project
        .judge("report class.json --html again.html")
        .exits(0);
    assert_eq!(project.read("again.html"), project.read("class.html"));

    let steps = "const text = (selector) => all(selector).filter((it) => it.checkVisibility())
          .map((it) => it.textContent.trim()).join(' + ');
        const markOf = (id, column) => all(`[data-id='${id}'] .mark a`)[column];
        seen.push(text('.problems .gauges'), text('.problems small'), text('.problems button'));
        seen.push(one('#marks thead').textContent, text('#marks tbody small'));
        seen.push(all('#marks .total').every((it) => it.getBoundingClientRect().right <= innerWidth));

        await navigate(() => markOf(2, 1).click());
        seen.push(text('#work h2'), text('.submission > h3'), text('.groups li'), text('.card .title'));
        seen.push(one('.card details pre').textContent);
        const marked = one('.listing .bad');
        seen.push(all('li', marked.parentElement).indexOf(marked) + 1, marked.textContent);
        await navigate(() => one('.listing a').click());
        seen.push(marked.matches('.current'));
        await navigate(() => byId('next').click());
        seen.push(text('#work h2'), text('.message'), text('.listing summary'));
        await navigate(() => history.back());
        seen.push(text('#work h2'));
        byId('close').click();
        await until(() => location.hash === '');

        await navigate(() => markOf(5, 0).click());
        seen.push(all('img').length, all('.listing li')[1].textContent.length);";
    let length = TRAP.len().to_string();
    assert_eq!(
        browse_page(&project, "class.html", steps),
        [
            "3 of 4 passed + 1 of 4 passed",
            "2 missing + 1 did not compile · 1 not judged · 2 missing",
            "1 ×1 + h1 ×1",
            "studenttotal of 150.5max of 100sum of 50.5",
            "sum was skipped: there are several files for sum (sum.sh, sum (1).sh), and only one \
             may count + mx.sh was not judged: its name fits no problem (max, sum) + \
             no file was handed in",
            "true",
            "Núria Peña 130 of 150.5",
            "sum Runtime error 30 of 50.5",
            "✓ small: 30 of 30 + ✗ all: 0 of 20.5",
            "RE Runtime error on h1 hidden from students",
            HIDDEN_INPUT,
            "3",
            "    a //= 0",
            "true",
            "Søren Wang 100 of 150.5",
            "skipped: there are several files for sum (sum.sh, sum (1).sh), and only one may count",
            "sum.sh + sum (1).sh",
            "Núria Peña 130 of 150.5",
            "0",
            &length,
        ]
    );
}

#[test]
fn the_filter_finds_the_rows_that_a_person_expects() {
    needs!("chromium --version", "python3 --version");
    let filters = [
        ("nuria", "2"),
        ("PENA  núria", "2"),
        ("soren", "4"),
        ("Ce Zhang", "1"),
        ("ce", "1"),
        ("zhang", "13"),
        ("CE", "3"),
        ("zhang CE", "3"),
        ("WA", "5"),
        ("wa", "45"),
        ("n", "2"),
        ("WA RE", "25"),
        ("wrong answer", "5"),
        ("missing", "356"),
        ("max missing", "36"),
        ("not judged", "4"),
        ("sum h1", "2"),
        ("4", "4"),
        ("nobody", ""),
        ("", "123456"),
    ];
    let steps = format!(
        "const ids = () => all('#marks [data-id]:not([hidden])').map((it) => it.dataset.id).sort().join('');
        for (const text of {:?}) {{ filter(text); seen.push(`${{text}}: ${{ids()}}.`); }}
        byId('only-failures').click();
        seen.push(ids(), all('.mark.good').some((it) => it.checkVisibility()));
        one('.problems [value=h1]').click();
        seen.push(ids(), byId('count').textContent);",
        filters.map(|(text, _)| text)
    );
    let mut expected = Vec::from(filters.map(|(text, ids)| format!("{text}: {ids}.")));
    expected.extend(["23456", "false", "2", "1 of 6 students"].map(String::from));
    assert_eq!(browse_page(&graded_class(), "class.html", &steps), expected);
}

#[test]
fn a_wrong_image_has_its_zoom_on_both_pages() {
    needs!("chromium --version");
    let image = Image::filled(30, 20, [0xffff; 4]);
    let project = drawing(&image.png(RGB), &image.clone().with(7, 9, BLACK).png(RGB));
    project
        .copy_in(project.path("problems/p"), "../class/ann")
        .judge("grade ../class --no-sandbox --html class.html --feedback pages")
        .exits(0);
    let look = "one('.pictures').scrollIntoView(); await until(readout); seen.push(readout());";
    let open_and_look = format!("await navigate(() => one('.mark a').click()); {look}");
    for (page, steps) in [("class.html", &*open_and_look), ("pages/ann.html", look)] {
        assert_eq!(
            browse_page(&project, page, steps),
            ["(7, 9): expected #ffffff, got #000000"]
        );
    }
}

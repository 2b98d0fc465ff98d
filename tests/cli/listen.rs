//! `judge listen`. Each test's server has a port of its own.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;

use serde_json::{Value, json};

use crate::project::{ADD_SH, Project, signal, wait_until};
use crate::watch::Watcher;

const HEADERS: &str = "Host: localhost\r\nContent-Type: application/json\r\n";
const CONTEST: &str = "https://codeforces.com/contest/1850/problem";

struct Listener<'a> {
    project: &'a Project,
    judge: Child,
    port: u16,
}

impl<'a> Listener<'a> {
    fn start(project: &'a Project, flags: &str) -> Self {
        let log = File::create(project.outside("heard")).unwrap();
        let mut command = project.command(&format!("listen --port 0 {flags}"));
        let judge = command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut listener = Self {
            project,
            judge,
            port: 0,
        };
        wait_until("it listens", || {
            listener.log().contains("Ctrl-C") || listener.log().contains("error")
        });
        listener.port = listener
            .log()
            .split_once("port ")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap()
            .parse()
            .unwrap();
        listener
    }

    fn log(&self) -> String {
        self.project.read("../heard")
    }

    fn connect(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn post(&self, headers: &str, body: &str) -> u16 {
        status(self.connect(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        )))
    }

    /// Returns once it has been stored.
    fn send(&self, problem: &Value) {
        let stored = || self.log().matches("  open ").count();
        let before = stored();
        let headers = format!("{HEADERS}Origin: chrome-extension://abcdef\r\n");
        assert!(
            matches!(self.post(&headers, &problem.to_string()), 200 | 202),
            "{}",
            self.log()
        );
        wait_until("it is stored", || stored() > before);
    }
}

impl Drop for Listener<'_> {
    fn drop(&mut self) {
        let _ = self.judge.kill();
        let _ = self.judge.wait();
    }
}

fn status(mut stream: TcpStream) -> u16 {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(!answer.to_lowercase().contains("access-control"));
    answer.split(' ').nth(1).unwrap().parse().unwrap()
}

fn problem(url: &str, name: &str, samples: &[[&str; 2]]) -> Value {
    let tests: Vec<_> = samples
        .iter()
        .map(|[input, output]| json!({ "input": input, "output": output }))
        .collect();
    json!({
        "name": name,
        "group": "A round",
        "url": url,
        "timeLimit": 1500,
        "memoryLimit": 256,
        "interactive": false,
        "tests": tests,
        "testType": "single",
        "input": { "type": "stdin" },
        "output": { "type": "stdout" },
        "batch": { "id": name, "size": 1 },
    })
}

fn sum(letter: &str) -> Value {
    problem(
        &format!("{CONTEST}/{letter}"),
        &format!("{letter}. Sum"),
        &[["2 3\n", "5\n"], ["1 1\n", "2\n"]],
    )
}

/// Its starter adds two numbers.
fn with_a_template() -> Project {
    let project = Project::empty();
    project.write("problems/_templates/solution.sh", ADD_SH);
    project
}

fn settings(project: &Project) -> toml::Table {
    project.read("judge.toml").parse::<toml::Table>().unwrap()["problems"]
        .as_table()
        .unwrap()
        .clone()
}

#[test]
fn a_contest_is_played_into_an_empty_folder_and_judged() {
    needs!("python3 -V");
    let project = Project::empty();
    let mut listener = Listener::start(&project, "--once --lang py");
    let mut contest = ["A", "B", "C", "D"].map(sum);
    contest[1]["input"] = json!({ "type": "file", "fileName": "sum.in" });
    contest[1]["output"] = json!({ "type": "file", "fileName": "sum.out" });
    contest[2]["interactive"] = true.into();
    contest[3]["tests"][1]["output"] = "1\n".into();
    for mut problem in contest {
        problem["batch"] = json!({ "id": "one batch", "size": 4 });
        listener.send(&problem);
    }
    assert_eq!(listener.judge.wait().unwrap().code(), Some(0));
    for text in [
        "open problems/1850a/solution.py",
        "read the input from sum.in",
        "it is interactive",
    ] {
        assert!(listener.log().contains(text), "{}", listener.log());
    }
    let first = &settings(&project)["1850a"];
    assert_eq!(
        [&first["time-limit"], &first["memory-limit"]].map(|limit| limit.as_str().unwrap()),
        ["1.5s", "256MiB"]
    );
    assert_eq!(
        project.read("problems/1850a/README.md"),
        format!("# A. Sum\n\n<{CONTEST}/A>\n")
    );
    assert_eq!(project.read("cases/1850a/sample-2.inp"), "1 1\n");

    project.write(
        "problems/1850a/solution.py",
        "print(sum(map(int, input().split())), end=' ')",
    );
    project.write(
        "problems/1850b/solution.py",
        "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))",
    );
    project
        .run("")
        .gives("solution.py:AC solution.py:AC solution.py:- solution.py:WA")
        .exits(1);
}

#[test]
fn a_problem_sent_again_gains_samples_and_loses_nothing() {
    let project = with_a_template();
    let listener = Listener::start(&project, "");
    listener.send(&sum("A"));
    project.write(
        "judge.toml",
        project.read("judge.toml").replace("1.5s", "9s") + "# mine\n",
    );
    project.write("problems/1850a/solution.sh", "my own").case(
        "1850a/sample-1",
        "2 3\r\n",
        "five\r\n",
    );
    let before = project.snapshot();

    let samples = [
        ["2 3\n", "5\n"],
        ["7 7\n", "14\n"],
        ["1 1\n", "2\n"],
        ["7 7\n", "14\n"],
    ];
    listener.send(&problem(
        "https://codeforces.com/problemset/problem/1850/A",
        "A. Sum",
        &samples,
    ));
    let mut gained = project.snapshot();
    assert!(
        before
            .iter()
            .all(|(path, content)| gained.remove(path).as_ref() == Some(content))
    );
    assert_eq!(
        Vec::from_iter(gained),
        [("cor", "14\n"), ("inp", "7 7\n")].map(|(extension, text)| {
            (
                project.path(&format!("cases/1850a/sample-3.{extension}")),
                text.into(),
            )
        })
    );
    assert!(
        listener
            .log()
            .contains("cases/1850a/sample-1.cor is kept, but the page has another output")
    );

    let mut translated = sum("A");
    translated["name"] = "A. Suma".into();
    listener.send(&translated);
    // Another site's problem of that id must not get these samples.
    listener.send(&problem(
        "https://cses.fi/1850/task/A",
        "A. Sum",
        &[["9 9\n", "0\n"]],
    ));
    assert_eq!(project.read("cases/1850a-2/sample-1.inp"), "9 9\n");
}

#[test]
fn a_batch_ends_even_if_a_problem_is_unusable_and_the_rust_starter_stands_alone() {
    let project = Project::empty();
    let mut listener = Listener::start(&project, "--once");
    let [mut good, mut bad] = [sum("A"), problem("", "B", &[["", ""]; 101])];
    [good["batch"], bad["batch"]] = [(); 2].map(|()| json!({ "id": "b", "size": 2 }));
    listener.send(&good);
    listener.post(HEADERS, &bad.to_string());
    assert_eq!(listener.judge.wait().unwrap().code(), Some(2));
    assert!(listener.log().contains("over 100 samples"));
    assert_eq!(
        project
            .shell("rustc -o ../alone problems/1850a/solution.rs && echo 2 3 | ../alone")
            .stdout,
        "5\n"
    );
    project.run("").is("AC");
}

#[test]
fn limits_that_the_page_does_not_give_are_left_out() {
    let project = with_a_template();
    let listener = Listener::start(&project, "");
    listener.send(&problem(
        "https://jutge.org/problems/P68688_en",
        "Hello",
        &[["", "Hello world!\n"]],
    ));
    let mut odd = sum("A");
    (odd["timeLimit"], odd["memoryLimit"]) = (Value::Null, 0.into());
    listener.send(&odd);
    for id in ["P68688", "1850a"] {
        assert_eq!(
            Vec::from_iter(settings(&project)[id].as_table().unwrap().keys()),
            ["checker", "title", "url"]
        );
    }
}

#[test]
fn a_hostile_name_stays_text_inside_the_workspace() {
    let project = with_a_template();
    let listener = Listener::start(&project, "");
    let name = "a\"'\n[defaults]\nskip = true\n\u{1b}[2J<b>";
    for (url, name) in [
        ("", "../../x"),
        ("javascript:x/../..", name),
        ("https://a.org/p/src", "/"),
    ] {
        listener.send(&problem(url, name, &[["2 3\n", "5\n"]]));
    }
    let tables = settings(&project);
    let (odd, table) = tables
        .iter()
        .find(|(other, _)| other.starts_with("a-"))
        .unwrap();
    assert_eq!(Vec::from_iter(tables.keys()), [odd, "src-2", "x"]);
    assert_eq!(
        table["title"].as_str(),
        Some(r#"a"'\n[defaults]\nskip = true\n\x1b[2J<b>"#)
    );
    assert!(
        project
            .read(&format!("problems/{odd}/README.md"))
            .contains(r"\<b\>")
            && !listener.log().contains('\u{1b}')
    );
    project
        .run("")
        .gives("solution.sh:AC solution.sh:AC solution.sh:AC");
    assert_eq!(project.shell("ls ..").stdout, "heard\nroot\ntmp\n");
}

#[test]
fn what_a_web_page_could_send_is_refused() {
    let project = with_a_template();
    let listener = Listener::start(&project, "");
    let before = project.snapshot();
    let body = sum("A").to_string();
    for (headers, wanted) in [
        (format!("{HEADERS}Origin: https://example.org\r\n"), 403),
        (format!("{HEADERS}Origin: http://localhost:8000\r\n"), 403),
        (format!("{HEADERS}Origin: null\r\n"), 403),
        (
            format!("{HEADERS}Origin: moz-extension://a\r\norigin: https://example.org\r\n"),
            403,
        ),
        (
            HEADERS.replace("localhost", "localhost.example.org:1327"),
            403,
        ),
        (HEADERS.replace("Host", "X"), 403),
        (
            HEADERS.replace("application/json", "text/plain; application/json"),
            415,
        ),
        (
            HEADERS.replace("application/json", "application/json;, text/plain"),
            415,
        ),
        (HEADERS.replace("Content-Type", "X"), 415),
        (format!("{HEADERS}Transfer-Encoding: chunked\r\n"), 411),
        (format!("{HEADERS}X: {}\r\n", "x".repeat(20_000)), 400),
    ] {
        assert_eq!(listener.post(&headers, &body), wanted, "{headers}");
    }
    assert_eq!(
        status(listener.connect(&format!("OPTIONS / HTTP/1.1\r\n{HEADERS}\r\n"))),
        405
    );
    assert_eq!(
        status(listener.connect(&format!(
            "POST / HTTP/1.1\r\n{HEADERS}Content-Length: 16777217\r\n\r\n"
        ))),
        413
    );
    let outside = body
        .replace(
            r#"{"type":"stdout"}"#,
            r#"{"type":"file","fileName":"../x"}"#,
        )
        .replace("batch", "other");
    for body in ["", "{}", "[[[", &outside] {
        assert_eq!(listener.post(HEADERS, body), 400, "{body}");
    }
    assert_eq!(project.snapshot(), before);
    assert!(
        listener
            .log()
            .contains("refused a request: it comes from the web page https://example.org")
    );

    let usual = "host: 127.0.0.1:1327\r\ncontent-type: Application/JSON; charset=utf-8\r\n";
    assert!(matches!(listener.post(usual, &body), 200 | 202));
    // Linux sends all of 127.0.0.0/8 to this machine, so a server on every address would take this.
    assert!(!cfg!(target_os = "linux") || TcpListener::bind(("127.0.0.2", listener.port)).is_ok());
}

#[test]
fn stalled_clients_are_dropped_and_hold_up_nobody() {
    let project = with_a_template();
    let mut listener = Listener::start(&project, "");
    let half = format!("POST / HTTP/1.1\r\n{HEADERS}Content-Length: 9\r\n\r\n{{");
    // One after another, these would outlast the test's patience.
    let stalled: Vec<_> = ["POST / HT", &half]
        .repeat(40)
        .into_iter()
        .map(|text| listener.connect(text))
        .collect();
    listener.send(&sum("A"));
    for stream in stalled {
        assert_eq!(status(stream), 408);
    }
    signal(&listener.judge.id().to_string(), "INT");
    assert_eq!(listener.judge.wait().unwrap().code(), Some(130));
}

#[test]
fn a_watcher_that_started_first_judges_what_arrives() {
    let project = with_a_template();
    let listener = Listener::start(&project, "");
    let mut watcher = Watcher::start(&project);
    assert!(!watcher.round_with("").contains("error"));
    listener.send(&sum("A"));
    assert!(watcher.round_with("1 solution passed").contains("1850a"));
}

#[test]
fn what_cannot_work_is_said_and_changes_nothing() {
    let project = Project::empty();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    project
        .judge(&format!("listen --port {port}"))
        .refuses(&format!("cannot listen on port {port}"));
    project
        .judge("listen --port 0 --lang hs")
        .refuses("there is no starter for `hs`");
    assert!(project.snapshot().is_empty());
    project
        .write("a/main.sh", ADD_SH)
        .write("a/test/1.in", "2 3\n")
        .write("a/test/1.out", "5\n");
    project
        .judge("listen --port 0")
        .refuses("`judge init` starts one");

    let project = with_a_template();
    let mut listener = Listener::start(&project, "--once");
    let before = project.write("judge.toml", "oops").snapshot();
    assert!(matches!(
        listener.post(HEADERS, &sum("A").to_string()),
        500 | 202
    ));
    assert_eq!(listener.judge.wait().unwrap().code(), Some(2));
    assert!(listener.log().contains("cannot add A. Sum: judge.toml:1"));
    assert_eq!(project.snapshot(), before);
}

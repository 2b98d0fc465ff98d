//! A run's JSON report, and assertions about its verdicts.

use serde_json::Value;

use super::output::Output;

pub struct Report {
    pub output: Output,
    pub json: Value,
}

impl Report {
    /// Asserts that every solution has this verdict, and that the exit code goes with it.
    #[track_caller]
    pub fn is(&self, verdict: &str) -> &Output {
        let solutions = self.solutions();
        let all_have_it = solutions
            .iter()
            .all(|solution| solution["verdict"] == verdict);
        assert!(
            !solutions.is_empty() && all_have_it,
            "not {verdict}:\n{}",
            self.output.stderr
        );
        self.output.exits(match verdict {
            "AC" => 0,
            "JE" => 2,
            _ => 1,
        })
    }

    /// Asserts the solutions' verdicts, as in `a.sh:AC b.sh:WA`.
    #[track_caller]
    pub fn gives(&self, verdicts: &str) -> &Output {
        assert_eq!(self.verdicts(), verdicts, "\n{}", self.output.stderr);
        &self.output
    }

    /// Asserts the cases' verdicts, as in `1:AC 2:WA`.
    #[track_caller]
    pub fn gives_cases(&self, verdicts: &str) -> &Output {
        assert_eq!(listing(self.cases()), verdicts, "\n{}", self.output.stderr);
        &self.output
    }

    pub fn verdicts(&self) -> String {
        listing(self.solutions())
    }

    /// The solutions to every problem.
    pub fn solutions(&self) -> Vec<&Value> {
        let problems = self.json["problems"].as_array().unwrap();
        problems
            .iter()
            .flat_map(|problem| problem["solutions"].as_array().unwrap())
            .collect()
    }

    /// The cases of every solution.
    pub fn cases(&self) -> Vec<&Value> {
        self.solutions()
            .into_iter()
            .flat_map(|solution| solution["cases"].as_array().unwrap())
            .collect()
    }

    pub fn memory_mib(&self, case: usize) -> f64 {
        self.cases()[case]["memory_kib"].as_f64().unwrap() / 1024.0
    }
}

/// `name:VERDICT` for each solution or case, with `-` for no verdict.
fn listing(entries: Vec<&Value>) -> String {
    let mut words = Vec::new();
    for entry in entries {
        let name = entry["name"].as_str().unwrap();
        let verdict = entry["verdict"].as_str().unwrap_or("-");
        words.push(format!("{name}:{verdict}"));
    }
    words.join(" ")
}

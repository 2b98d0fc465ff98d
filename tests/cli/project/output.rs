//! What a command printed, and assertions about it.

#[derive(Debug)]
pub struct Output {
    /// The exit code, or -1 after a signal.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).expect("the judge prints UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("the judge prints UTF-8"),
        }
    }
}

impl Output {
    /// Standard output, then standard error.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(&self, wanted: &str) -> &Self {
        let text = self.text();
        assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, unwanted: &str) -> &Self {
        let text = self.text();
        assert!(!text.contains(unwanted), "`{unwanted}` is in:\n{text}");
        self
    }

    /// Asserts exit code 2, with the reason on standard error.
    #[track_caller]
    pub fn refuses(&self, reason: &str) -> &Self {
        self.exits(2);
        let text = self.text();
        assert!(
            self.stderr.contains(reason),
            "`{reason}` is not in:\n{text}"
        );
        self
    }
}

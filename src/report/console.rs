//! The one way to the terminal. All text passes through here, and leaves as plain text.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, WeakProgressBar};

use crate::support::visible::visible;
use crate::support::words::INDENT;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// A table is not widened for a longer name.
pub const MAX_NAME_COLUMNS: usize = 40;

/// Work that is over sooner shows no progress bar.
const LONG_WORK: Duration = Duration::from_millis(300);

/// One line of styled text.
#[derive(Debug, Clone, Default)]
pub struct Line(Vec<(Style, String)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

#[derive(Debug, Clone, Copy)]
pub struct Console {
    pub verbosity: Verbosity,
    /// Standard output is taken by a report.
    pub on_stderr: bool,
}

impl Line {
    pub fn new(style: Style, text: impl AsRef<str>) -> Self {
        Self::default().add(style, text)
    }

    /// Indented lines are for the user to paste, so they stay lines.
    pub fn note(text: impl AsRef<str>) -> Self {
        let lines: Vec<_> = text.as_ref().split(INDENT).map(visible).collect();
        let mut note = Self::new(DIM, "note: ");
        note.0.push((PLAIN, lines.join(INDENT)));
        note
    }

    pub fn add(mut self, style: Style, text: impl AsRef<str>) -> Self {
        self.0.push((style, visible(text.as_ref())));
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn plain(&self) -> String {
        self.0.iter().map(|(_, text)| text.as_str()).collect()
    }

    fn render(&self, in_color: bool, output: &mut String) {
        let mut line = String::new();
        for (style, text) in &self.0 {
            let style = if in_color { *style } else { PLAIN };
            let _ = write!(line, "{style}{text}{style:#}");
        }
        // CI runners obey `::command::` at the start of a line, and `##[command]` anywhere in one.
        if line.trim_start().starts_with("::") {
            output.push('\\');
        }
        *output += &line
            .trim_end_matches(' ')
            .replace("##[", "##\\[")
            .replace("##vso[", "##vso\\[");
        output.push('\n');
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::new(PLAIN, text)
    }
}

impl Console {
    pub const STDERR: Self = Self {
        verbosity: Verbosity::Normal,
        on_stderr: true,
    };

    pub fn in_color(&self) -> bool {
        let choice = if self.on_stderr {
            AutoStream::choice(&io::stderr())
        } else {
            AutoStream::choice(&io::stdout())
        };
        choice != ColorChoice::Never
    }

    pub fn columns(&self) -> usize {
        let terminal = if self.on_stderr {
            console::Term::stderr()
        } else {
            console::Term::stdout()
        };
        terminal
            .size_checked()
            .map_or(100, |(_, columns)| columns.into())
    }

    pub fn print(&self, lines: impl IntoIterator<Item = impl Into<Line>>) {
        let in_color = self.in_color();
        let mut text = String::new();
        for line in lines {
            line.into().render(in_color, &mut text);
        }
        self.write_trusted(&text);
    }

    /// One line, unless the user has asked for quiet.
    pub fn say(&self, line: impl Into<Line>) {
        if self.verbosity > Verbosity::Quiet {
            self.print([line]);
        }
    }

    /// For text with nothing unescaped of the user's. A reader that has gone away is no error.
    pub fn write_trusted(&self, text: &str) {
        let stream: &mut dyn Write = if self.on_stderr {
            &mut io::stderr()
        } else {
            &mut io::stdout()
        };
        let _ = stream.write_all(text.as_bytes());
    }

    /// Prints a file that the user has asked for, byte for byte. Half of it would be of no use.
    pub fn hand_over(text: &str) -> io::Result<()> {
        let mut stdout = io::stdout();
        match stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other,
        }
    }

    pub fn warn(message: &str) {
        Self::STDERR.print([Line::new(YELLOW.bold(), "warning: ").add(PLAIN, message)]);
    }

    pub fn error(error: &anyhow::Error) {
        let message = format!("{error:#}");
        let mut lines = message.lines();
        let first = Line::new(RED.bold(), "error: ").add(PLAIN, lines.next().unwrap_or_default());
        Self::STDERR.print([first].into_iter().chain(lines.map(Line::from)));
    }

    /// On standard error, if that is a terminal, and only once the work proves long.
    pub fn progress(&self, total: usize) -> ProgressBar {
        let bar = ProgressBar::hidden();
        if self.verbosity > Verbosity::Quiet && io::stderr().is_terminal() {
            let style =
                ProgressStyle::with_template("  [{bar:24}] {pos}/{len}  {elapsed}  {wide_msg}")
                    .expect("the template is valid");
            bar.set_style(style.progress_chars("=> "));
            bar.set_length(total as u64);
            let later = bar.downgrade();
            std::thread::spawn(move || show_if_long(&later));
        }
        bar.with_finish(indicatif::ProgressFinish::AndClear)
    }
}

fn show_if_long(bar: &WeakProgressBar) {
    std::thread::sleep(LONG_WORK);
    if let Some(bar) = bar.upgrade()
        && !bar.is_finished()
    {
        bar.set_draw_target(ProgressDrawTarget::stderr());
        bar.enable_steady_tick(Duration::from_millis(200));
    }
}

/// The lines as one text, without their styles.
pub fn plain(lines: &[Line]) -> String {
    lines.iter().map(Line::plain).collect::<Vec<_>>().join("\n")
}

/// `text`, then spaces up to `columns` as a terminal counts them.
pub fn padded(text: &str, columns: usize) -> String {
    let text = visible(text);
    let spaces = columns.saturating_sub(width(&text));
    text + &" ".repeat(spaces)
}

pub fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(visible(text).as_str())
}

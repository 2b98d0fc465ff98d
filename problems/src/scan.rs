//! Reads input as whitespace-separated tokens, with errors that say what is wrong and where.
//!
//! ```
//! use problems::scan::Scanner;
//!
//! let mut scanner = Scanner::new("2\nseven\n");
//! assert_eq!(scanner.read::<usize>("the count"), Ok(2));
//! assert_eq!(
//!     scanner.read::<i64>("a number").unwrap_err().to_string(),
//!     r#"line 2: expected a number, found "seven": invalid digit found in string"#,
//! );
//! ```

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;
use std::str::FromStr;

/// The whole of a `main`: hands all of standard input to `program`, and turns an error into a
/// message on standard error and a failing exit code.
pub fn run(program: impl FnOnce(&str) -> Result<(), Box<dyn std::error::Error>>) -> ExitCode {
    let outcome = match io::read_to_string(io::stdin()) {
        Ok(input) => program(&input),
        Err(error) => Err(format!("cannot read standard input: {error}").into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// A cursor over the tokens of a text. Any run of ASCII whitespace separates two tokens.
#[derive(Clone, Debug)]
pub struct Scanner<'a> {
    input: &'a str,
    /// What is left of `input`: empty, or starting with a token.
    unread: &'a str,
}

impl<'a> Scanner<'a> {
    /// Starts at the first token of `input`.
    pub fn new(input: &'a str) -> Self {
        let unread = input.trim_ascii_start();
        Self { input, unread }
    }

    /// Parses the next token. `what` completes "expected ..." in the error, if the token is
    /// missing or is not a `T`; the scanner then stays where it was.
    pub fn read<T>(&mut self, what: &str) -> Result<T, Error>
    where
        T: FromStr,
        T::Err: Display,
    {
        let Some(token) = self.peek() else {
            let message = format!("expected {what}, but the input ended");
            return Err(Error { message });
        };
        let value = token.parse().map_err(|reason| Error {
            message: format!("{}: {reason}", self.describe_mismatch(what, token)),
        })?;
        self.unread = self.unread[token.len()..].trim_ascii_start();
        Ok(value)
    }

    /// Whether every token has been read.
    pub fn is_at_end(&self) -> bool {
        self.unread.is_empty()
    }

    /// Fails if any token is left.
    pub fn finish(self) -> Result<(), Error> {
        match self.peek() {
            None => Ok(()),
            Some(token) => Err(Error {
                message: self.describe_mismatch("the end of the input", token),
            }),
        }
    }

    fn peek(&self) -> Option<&'a str> {
        self.unread.split_ascii_whitespace().next()
    }

    /// Lines are counted only here, so that good input does not pay for them.
    #[cold]
    fn describe_mismatch(&self, expected: &str, token: &str) -> String {
        const LONGEST_QUOTE: usize = 40;

        let consumed = &self.input[..self.input.len() - self.unread.len()];
        let line = 1 + consumed.matches('\n').count();
        let quote: String = token.chars().take(LONGEST_QUOTE).collect();
        let ellipsis = if quote == token { "" } else { "..." };
        format!("line {line}: expected {expected}, found {quote:?}{ellipsis}")
    }
}

/// A token that is missing, malformed or left over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_whitespace_separates_tokens() {
        let mut scanner = Scanner::new(" -3\r\n\n\tcafé 2.5\n");
        assert_eq!(scanner.read("an integer"), Ok(-3));
        assert_eq!(scanner.read("a word"), Ok("café".to_owned()));
        assert!(!scanner.is_at_end());
        assert_eq!(scanner.read("a real"), Ok(2.5));
        assert!(scanner.is_at_end());
        assert_eq!(scanner.finish(), Ok(()));
    }

    #[test]
    fn a_missing_token_is_named() {
        let error = Scanner::new(" \n").read::<u8>("the age").unwrap_err();
        assert_eq!(error.to_string(), "expected the age, but the input ended");
    }

    #[test]
    fn a_failed_read_consumes_nothing() {
        let mut scanner = Scanner::new("300");
        assert!(scanner.read::<u8>("a byte").is_err());
        assert_eq!(scanner.read::<u16>("a number"), Ok(300));
    }

    #[test]
    fn a_leftover_token_is_located() {
        assert_eq!(
            Scanner::new("\n\nmore").finish().unwrap_err().to_string(),
            r#"line 3: expected the end of the input, found "more""#
        );
    }

    #[test]
    fn a_long_token_is_quoted_in_part() {
        let error = Scanner::new(&"é".repeat(1000)).finish().unwrap_err();
        let ending = format!("found \"{}\"...", "é".repeat(40));
        assert!(error.to_string().ends_with(&ending), "{error}");
    }
}

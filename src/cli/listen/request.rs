//! Reads one HTTP request, and refuses any that a web page could have sent.

use std::io::{self, Read, Write};

use httparse::Request;

use crate::model::Size;
use crate::support::visible::brief;

const MAX_HEAD: Size = Size::kib(16);
const MAX_HEADERS: usize = 64;
const MAX_BODY: Size = Size::mib(16);
const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

/// An HTTP status line, less the version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status(pub &'static str);

#[derive(Debug)]
pub struct HttpError {
    pub status: Status,
    pub why: String,
}

impl Status {
    pub const STORED: Self = Self("200 OK");
    pub const QUEUED: Self = Self("202 Accepted");
    pub const MALFORMED: Self = Self("400 Bad Request");
    pub const FORBIDDEN: Self = Self("403 Forbidden");
    pub const NOT_A_POST: Self = Self("405 Method Not Allowed");
    pub const STALLED: Self = Self("408 Request Timeout");
    pub const NO_LENGTH: Self = Self("411 Length Required");
    pub const TOO_LARGE: Self = Self("413 Content Too Large");
    pub const NOT_JSON: Self = Self("415 Unsupported Media Type");
    pub const FAILED: Self = Self("500 Internal Server Error");

    pub fn because(self, why: impl ToString) -> HttpError {
        HttpError {
            status: self,
            why: why.to_string(),
        }
    }
}

impl From<io::Error> for HttpError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                Status::STALLED.because("it took too long")
            }
            _ => Status::MALFORMED.because(error),
        }
    }
}

/// `None` when the client sends nothing, as a browser does when it connects ahead of time.
pub fn read_body(client: &mut (impl Read + Write)) -> Result<Option<Vec<u8>>, HttpError> {
    let mut buffer = vec![0; MAX_HEAD.0 as usize];
    let mut filled = 0;
    loop {
        match client.read(&mut buffer[filled..]) {
            Ok(0) | Err(_) if filled == 0 => return Ok(None),
            Ok(0) => {
                let why = format!("its headers do not end within {MAX_HEAD}");
                return Err(Status::MALFORMED.because(why));
            }
            length => filled += length?,
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = Request::new(&mut headers);
        let parsed = request
            .parse(&buffer[..filled])
            .map_err(|error| Status::MALFORMED.because(error))?;
        if let httparse::Status::Complete(head_length) = parsed {
            return read_rest(client, &request, &buffer[head_length..filled]).map(Some);
        }
    }
}

/// Returns the body of a request whose head has come, along with `body_start`.
fn read_rest(
    client: &mut (impl Read + Write),
    request: &Request<'_, '_>,
    body_start: &[u8],
) -> Result<Vec<u8>, HttpError> {
    check_origin(request)?;
    check_host(request)?;
    check_is_json_post(request)?;
    let length = body_length(request)?;
    if header(request, "expect").is_some() {
        client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    body_start
        .chain(client)
        .take(length)
        .read_to_end(&mut body)?;
    if body.len() as u64 != length {
        return Err(Status::MALFORMED.because("it ends too soon"));
    }
    Ok(body)
}

fn check_origin(request: &Request<'_, '_>) -> Result<(), HttpError> {
    let Some(origin) = header(request, "origin") else {
        return Ok(());
    };
    match origin.split_once("://") {
        Some((scheme, id)) if EXTENSION_SCHEMES.contains(&scheme) && !id.contains(',') => Ok(()),
        _ => Err(Status::FORBIDDEN.because(format!("it comes from the web page {origin}"))),
    }
}

/// A page can point its own name at the user's machine, and its requests then need no Origin.
fn check_host(request: &Request<'_, '_>) -> Result<(), HttpError> {
    let host = header(request, "host").unwrap_or_default();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => &host,
    };
    if !LOCAL_HOSTS.contains(&name) {
        return Err(Status::FORBIDDEN.because(format!("its Host is `{host}`, not localhost")));
    }
    Ok(())
}

/// A page may send a form or plain text anywhere. To send JSON it must ask, and is never allowed.
fn check_is_json_post(request: &Request<'_, '_>) -> Result<(), HttpError> {
    if request.method != Some("POST") {
        return Err(Status::NOT_A_POST.because("it is not a POST"));
    }
    let kind = header(request, "content-type").unwrap_or_default();
    let media_type = kind.split(';').next().unwrap_or_default();
    if media_type.trim() != "application/json" || kind.contains(',') {
        return Err(Status::NOT_JSON.because(format!("its type is `{kind}`, not application/json")));
    }
    Ok(())
}

fn body_length(request: &Request<'_, '_>) -> Result<u64, HttpError> {
    let is_in_chunks = header(request, "transfer-encoding").is_some();
    let stated = header(request, "content-length").unwrap_or_default();
    let length = match stated.parse() {
        Ok(length) if !is_in_chunks => length,
        _ => return Err(Status::NO_LENGTH.because("it does not give its length")),
    };
    if length > MAX_BODY.0 {
        return Err(Status::TOO_LARGE.because(format!("it is over {MAX_BODY}")));
    }
    Ok(length)
}

/// A repeated header is joined into one value with a comma, which then passes no check.
fn header(request: &Request<'_, '_>, name: &str) -> Option<String> {
    request
        .headers
        .iter()
        .filter(|header| header.name.eq_ignore_ascii_case(name))
        .map(|header| brief(header.value, 100).to_ascii_lowercase())
        .reduce(|all, next| format!("{all},{next}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = "POST / HTTP/1.1\r\nHost: localhost:1327\r\nOrigin: moz-extension://id\r\n\
                        Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";

    /// Sends its bytes a few at a time, and ignores any answer.
    struct SlowClient<'a>(&'a [u8]);

    impl Read for SlowClient<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Read::take(&mut self.0, 50).read(buffer)
        }
    }

    impl Write for SlowClient<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    fn read(request: &str) -> Result<Option<Vec<u8>>, Status> {
        read_body(&mut SlowClient(request.as_bytes())).map_err(|refusal| refusal.status)
    }

    #[test]
    fn an_extension_or_a_local_program_is_heard() {
        for (old, new) in [
            ("moz-", "chrome-"),
            ("Origin: moz-extension://id\r\n", ""),
            ("localhost:1327", "127.0.0.1"),
            ("localhost", "[::1]"),
            ("application/json", "Application/JSON; charset=utf-8"),
            ("{}", "{}and more"),
        ] {
            assert_eq!(
                read(&GOOD.replace(old, new)),
                Ok(Some(b"{}".into())),
                "{new}"
            );
        }
        assert_eq!(read(""), Ok(None));
    }

    #[test]
    fn each_fault_has_its_status() {
        for (old, new, status) in [
            ("moz-extension", "https", Status::FORBIDDEN),
            ("moz-extension://id", "null", Status::FORBIDDEN),
            ("//id", "//id\r\nOrigin: https://a.org", Status::FORBIDDEN),
            ("localhost", "localhost.a.org", Status::FORBIDDEN),
            ("Host", "Other", Status::FORBIDDEN),
            ("POST", "OPTIONS", Status::NOT_A_POST),
            ("application/json", "text/plain", Status::NOT_JSON),
            ("/json", "/json;,text/plain", Status::NOT_JSON),
            ("Content-Length", "Other", Status::NO_LENGTH),
            (
                ": 2",
                ": 2\r\nTransfer-Encoding: chunked",
                Status::NO_LENGTH,
            ),
            (": 2", ": 16777217", Status::TOO_LARGE),
            (": 2", ": 16777216", Status::MALFORMED),
            ("\r\n\r\n{}", "", Status::MALFORMED),
            ("HTTP/1.1", "SMTP", Status::MALFORMED),
        ] {
            assert_eq!(
                read(&GOOD.replace(old, new)),
                Err(status),
                "{old:?} as {new:?}"
            );
        }
    }

    #[test]
    fn a_head_may_take_16_kib() {
        let with_head_of = |length: usize| {
            let padding = "a".repeat(length + "{}".len() - GOOD.len());
            read(&GOOD.replace("POST /", &format!("POST /{padding}")))
        };
        assert_eq!(with_head_of(16_384), Ok(Some(b"{}".into())));
        assert_eq!(with_head_of(16_385), Err(Status::MALFORMED));
    }
}

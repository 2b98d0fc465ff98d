//! Reads one HTTP request, and refuses any that a web page could have sent.

use std::io::{self, Read, Write};

use crate::model::Size;
use crate::support::visible::brief;

const MAX_HEAD: Size = Size::kib(16);
const MAX_BODY: Size = Size::mib(16);
const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

/// An HTTP status line, less the version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status(pub &'static str);

#[derive(Debug)]
pub struct Refusal {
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

    pub fn because(self, why: impl ToString) -> Refusal {
        Refusal {
            status: self,
            why: why.to_string(),
        }
    }
}

impl From<io::Error> for Refusal {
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
pub fn read_body(client: &mut (impl Read + Write)) -> Result<Option<Vec<u8>>, Refusal> {
    let (mut start, mut filled) = (vec![0; MAX_HEAD.0 as usize], 0);
    loop {
        match client.read(&mut start[filled..]) {
            Ok(0) | Err(_) if filled == 0 => return Ok(None),
            Ok(0) => {
                return Err(
                    Status::MALFORMED.because(format!("its headers do not end within {MAX_HEAD}"))
                );
            }
            length => filled += length?,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let parsed = request
            .parse(&start[..filled])
            .map_err(|error| Status::MALFORMED.because(error))?;
        let httparse::Status::Complete(head) = parsed else {
            continue;
        };
        let length = admit(&request)?;
        if header(&request, "expect").is_some() {
            client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let mut body = Vec::new();
        start[head..filled]
            .chain(client)
            .take(length)
            .read_to_end(&mut body)?;
        return match body.len() as u64 == length {
            true => Ok(Some(body)),
            false => Err(Status::MALFORMED.because("it ends too soon")),
        };
    }
}

/// A repeated header is joined into one value, which then passes no check.
fn header(request: &httparse::Request<'_, '_>, name: &str) -> Option<String> {
    let all = request
        .headers
        .iter()
        .filter(|header| header.name.eq_ignore_ascii_case(name));
    all.map(|header| brief(header.value, 100).to_ascii_lowercase())
        .reduce(|all, next| format!("{all},{next}"))
}

/// Returns the length of the body.
fn admit(request: &httparse::Request<'_, '_>) -> Result<u64, Refusal> {
    let is_extension = |origin: &String| {
        origin
            .split_once("://")
            .is_some_and(|(scheme, id)| EXTENSION_SCHEMES.contains(&scheme) && !id.contains(','))
    };
    if let Some(origin) = header(request, "origin").filter(|origin| !is_extension(origin)) {
        return Err(Status::FORBIDDEN.because(format!("it comes from the web page {origin}")));
    }
    // A page can point its own name at this machine, and its requests then need no Origin.
    let host = header(request, "host").unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |(name, _)| name);
    if !LOCAL_HOSTS.contains(&name) {
        return Err(Status::FORBIDDEN.because(format!("its Host is `{host}`, not localhost")));
    }
    if request.method != Some("POST") {
        return Err(Status::NOT_A_POST.because("it is not a POST"));
    }
    // A page may send a form or plain text anywhere. To send JSON it must ask, and it is never allowed.
    let kind = header(request, "content-type").unwrap_or_default();
    if kind.split(';').next().map(str::trim) != Some("application/json") || kind.contains(',') {
        return Err(Status::NOT_JSON.because(format!("its type is `{kind}`, not application/json")));
    }
    let length = header(request, "content-length")
        .filter(|_| header(request, "transfer-encoding").is_none());
    match length.and_then(|length| length.parse().ok()) {
        None => Err(Status::NO_LENGTH.because("it does not give its length")),
        Some(length) if length > MAX_BODY.0 => {
            Err(Status::TOO_LARGE.because(format!("it is over {MAX_BODY}")))
        }
        Some(length) => Ok(length),
    }
}

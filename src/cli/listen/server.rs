//! Takes connections from this machine. Each has its own thread and its own deadline, so none holds up another.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::request::{self, Refusal, Status};
use crate::author::received::{Batch, Message};
use crate::report::console::Console;
use crate::support::visible::brief;

/// The extension sends each problem to all of these.
const KNOWN_PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const TIME_TO_SEND: Duration = Duration::from_secs(2);
/// The extension gives up after 500 ms.
const TIME_TO_STORE: Duration = Duration::from_millis(300);
/// After a failed `accept`, as when too many files are open.
const REST: Duration = Duration::from_millis(10);

pub struct Server {
    pub port: u16,
    listeners: Vec<TcpListener>,
}

/// A problem whose sender waits for an answer.
pub struct Delivery {
    /// The error is why it cannot be used.
    pub message: Result<Message, String>,
    pub batch: Batch,
    status: Sender<Status>,
    /// Closed once the sender has been answered.
    answered: Receiver<()>,
}

struct Client {
    stream: TcpStream,
    deadline: Instant,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        if let Some(port) = port {
            return Self::on(port).with_context(|| format!("cannot listen on port {port}"));
        }
        KNOWN_PORTS.into_iter().find_map(|port| Self::on(port).ok()).context(
            "every port that the extension knows is taken; pass `--port N`, and add N to the extension's custom ports",
        )
    }

    /// A browser may take `localhost` for either address. Some machines have no IPv6.
    fn on(port: u16) -> io::Result<Self> {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = first.local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
            second => Ok(Self {
                port,
                listeners: [first].into_iter().chain(second).collect(),
            }),
        }
    }

    /// It serves until the process ends.
    pub fn start(self) -> Receiver<Delivery> {
        let (deliveries, received) = mpsc::channel();
        for listener in self.listeners {
            let deliveries = deliveries.clone();
            std::thread::spawn(move || {
                for stream in listener.incoming() {
                    let deliveries = deliveries.clone();
                    let start = |stream| {
                        std::thread::Builder::new().spawn(move || serve(stream, &deliveries))
                    };
                    if stream.and_then(start).is_err() {
                        std::thread::sleep(REST);
                    }
                }
            });
        }
        received
    }
}

impl Delivery {
    /// Returns once the answer has gone out, so that the process may end.
    pub fn answer(self, status: Status) {
        let _ = self.status.send(status);
        let _ = self.answered.recv();
    }
}

fn serve(stream: TcpStream, deliveries: &Sender<Delivery>) {
    let mut client = Client {
        stream,
        deadline: Instant::now() + TIME_TO_SEND,
    };
    match request::read_body(&mut client).and_then(|body| body.as_deref().map(parse).transpose()) {
        Ok(None) => {}
        Ok(Some((message, batch))) => {
            let ((status, result), (_unanswered, answered)) = (mpsc::channel(), mpsc::channel());
            let _ = deliveries.send(Delivery {
                message,
                batch,
                status,
                answered,
            });
            client.respond(result.recv_timeout(TIME_TO_STORE).unwrap_or(Status::QUEUED));
        }
        Err(Refusal { status, why }) => {
            Console::warn(&format!("refused a request: {}", brief(why, 200)));
            client.respond(status);
            // Closing with data unread would reset the connection, and the client might lose the answer.
            let _ = io::copy(&mut client, &mut io::sink());
        }
    }
}

/// A problem that cannot be used still counts towards its batch, or `--once` would wait for it for ever.
fn parse(body: &[u8]) -> Result<(Result<Message, String>, Batch), Refusal> {
    match serde_json::from_slice::<Message>(body) {
        Ok(message) => {
            let batch = message.batch.clone().unwrap_or_default();
            Ok((Ok(message), batch))
        }
        Err(error) => {
            let batch = Batch::of(body).ok_or_else(|| Status::MALFORMED.because(&error))?;
            Ok((Err(brief(error.to_string(), 200)), batch))
        }
    }
}

impl Client {
    /// It has no body, so a web page learns nothing from it.
    fn respond(&mut self, Status(status): Status) {
        let _ = self.write_all(
            format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                .as_bytes(),
        );
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

impl Read for Client {
    /// The deadline is for the whole request, so sending a byte now and then gains nothing.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Write for Client {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

//! Takes local connections. Each has its own thread and deadline, so none holds up another.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::request::{self, HttpError, Status};
use crate::author::received::{Batch, Message};
use crate::report::console::Console;
use crate::support::visible::brief;

/// The extension sends each problem to all of these.
const KNOWN_PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const TIME_TO_SEND: Duration = Duration::from_secs(2);
/// The extension gives up after 500 ms.
const TIME_TO_STORE: Duration = Duration::from_millis(300);
/// The pause after a failed `accept`, as when too many files are open.
const RETRY_PAUSE: Duration = Duration::from_millis(10);
const MAX_REASON_COLUMNS: usize = 200;

pub struct Server {
    pub port: u16,
    listeners: Vec<TcpListener>,
}

/// A problem whose sender waits for an answer.
pub struct Delivery {
    /// The error says why the message cannot be used.
    pub message: Result<Message, String>,
    pub batch: Batch,
    status: Sender<Status>,
    /// This channel closes once the sender has been answered.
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
        let server = KNOWN_PORTS.into_iter().find_map(|port| Self::on(port).ok());
        server.context(
            "every port that the extension knows is taken; pass `--port N`, and add N to the \
             extension's custom ports",
        )
    }

    /// The server runs until the process ends.
    pub fn start(self) -> Receiver<Delivery> {
        let (sender, deliveries) = mpsc::channel();
        for listener in self.listeners {
            let sender = sender.clone();
            thread::spawn(move || accept_all(&listener, &sender));
        }
        deliveries
    }

    /// A browser may take `localhost` for either address.
    fn on(port: u16) -> io::Result<Self> {
        let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = ipv4.local_addr()?.port();
        let mut listeners = vec![ipv4];
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(ipv6) => listeners.push(ipv6),
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
            // Some machines have no IPv6.
            Err(error) => log::debug!("listening on IPv4 only: {error}"),
        }
        Ok(Self { port, listeners })
    }
}

impl Delivery {
    /// Returns once the answer has gone out, so that the process may end.
    pub fn answer(self, status: Status) {
        let _ = self.status.send(status);
        let _ = self.answered.recv();
    }
}

fn accept_all(listener: &TcpListener, deliveries: &Sender<Delivery>) {
    loop {
        if accept_one(listener, deliveries.clone()).is_err() {
            thread::sleep(RETRY_PAUSE);
        }
    }
}

fn accept_one(listener: &TcpListener, deliveries: Sender<Delivery>) -> io::Result<()> {
    let (stream, _) = listener.accept()?;
    thread::Builder::new().spawn(move || serve(stream, &deliveries))?;
    Ok(())
}

fn serve(stream: TcpStream, deliveries: &Sender<Delivery>) {
    let mut client = Client {
        stream,
        deadline: Instant::now() + TIME_TO_SEND,
    };
    if let Err(HttpError { status, why }) = deliver(&mut client, deliveries) {
        let why = brief(why, MAX_REASON_COLUMNS);
        Console::warn(&format!("refused a request: {why}"));
        client.respond(status);
        // Closing with data unread would reset the connection, and the answer might be lost.
        let _ = io::copy(&mut client, &mut io::sink());
    }
}

/// Hands the client's problem over, and answers once it is stored or time is up.
fn deliver(client: &mut Client, deliveries: &Sender<Delivery>) -> Result<(), HttpError> {
    let Some(body) = request::read_body(client)? else {
        return Ok(());
    };
    let (message, batch) = parse(body)?;
    let (status, outcome) = mpsc::channel();
    let (unanswered, answered) = mpsc::channel();
    let _ = deliveries.send(Delivery {
        message,
        batch,
        status,
        answered,
    });
    let status = outcome.recv_timeout(TIME_TO_STORE);
    client.respond(status.unwrap_or(Status::QUEUED));
    drop(unanswered);
    Ok(())
}

/// An unusable problem still counts towards its batch, or `--once` would wait for it for ever.
fn parse(body: Vec<u8>) -> Result<(Result<Message, String>, Batch), HttpError> {
    match serde_json::from_slice::<Message>(&body) {
        Ok(message) => {
            let batch = message.batch.clone().unwrap_or_default();
            Ok((Ok(message), batch))
        }
        Err(error) => {
            let batch = Batch::of(&body).ok_or_else(|| Status::MALFORMED.because(&error))?;
            Ok((Err(brief(error.to_string(), MAX_REASON_COLUMNS)), batch))
        }
    }
}

impl Client {
    /// The response has no body, so a web page learns nothing from it.
    fn respond(&mut self, Status(status): Status) {
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        let _ = self.write_all(head.as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

impl Read for Client {
    /// The deadline is for the whole request, so sending a byte now and then gains nothing.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let time_left = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(time_left))?;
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

//! A solution reaches no socket.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};

use super::attempts::{attempt, is_refused, project};

#[test]
fn it_uses_no_network_and_no_other_socket() {
    needs_a_sandbox!();
    needs!("python3 --version");
    let project = project();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let [tcp_port, udp_port] =
        [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let _named = (
        UnixListener::bind(project.outside("stream")),
        UnixDatagram::bind(project.outside("datagram")),
    );
    is_refused(
        &project,
        &format!("socket.socket().connect(('127.0.0.1', {tcp_port}))"),
    )
    .output
    .says("the sandbox refused it a socket");
    is_refused(
        &project,
        &format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"),
    );
    is_refused(&project, "socket.socket().bind(('127.0.0.1', 0))");
    is_refused(
        &project,
        "socket.socket(socket.AF_UNIX).connect(OUTSIDE + '/stream')",
    );
    is_refused(
        &project,
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', OUTSIDE + '/datagram')",
    );
    attempt(
        &project,
        "a, b = socket.socketpair(); a.send(b'x'); assert b.recv(1) == b'x'",
        "--sandbox",
    )
    .is("AC");
    #[cfg(target_os = "linux")]
    {
        use std::os::linux::net::SocketAddrExt;
        let address =
            std::os::unix::net::SocketAddr::from_abstract_name(project.outside("")).unwrap();
        let _nameless = UnixListener::bind_addr(&address).unwrap();
        is_refused(
            &project,
            "socket.socket(socket.AF_UNIX).connect('\\0' + OUTSIDE)",
        );
    }
}

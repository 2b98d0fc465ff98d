//! Tells work in other threads to stop.

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

#[derive(Clone, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    listeners: Mutex<Vec<Listener>>,
}

enum Listener {
    Child(Weak<Shared>),
    Socket(Weak<UnixStream>),
}

impl Cancel {
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::SeqCst)
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::SeqCst);
        let listeners = std::mem::take(&mut *self.0.listeners.lock().unwrap());
        listeners.iter().for_each(Listener::notify);
    }

    /// Cancelled along with this one, or alone.
    pub fn child(&self) -> Self {
        let child = Self::default();
        self.add(Listener::Child(Arc::downgrade(&child.0)));
        child
    }

    /// Closes the sending half of `socket` on cancellation, which the other end sees at once.
    pub fn hang_up(&self, socket: &Arc<UnixStream>) {
        self.add(Listener::Socket(Arc::downgrade(socket)));
    }

    fn add(&self, listener: Listener) {
        let mut listeners = self.0.listeners.lock().unwrap();
        listeners.retain(Listener::is_alive);
        if self.is_cancelled() {
            listener.notify()
        } else {
            listeners.push(listener)
        }
    }
}

impl Listener {
    fn is_alive(&self) -> bool {
        match self {
            Self::Child(child) => child.strong_count() > 0,
            Self::Socket(socket) => socket.strong_count() > 0,
        }
    }

    fn notify(&self) {
        match self {
            Self::Child(child) => child
                .upgrade()
                .into_iter()
                .for_each(|child| Cancel(child).cancel()),
            Self::Socket(socket) => drop(
                socket
                    .upgrade()
                    .map(|socket| socket.shutdown(Shutdown::Write)),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancellation_flows_down_only() {
        let parent = Cancel::default();
        let (first, second) = (parent.child(), parent.child());
        first.cancel();
        assert!(!parent.is_cancelled() && !second.is_cancelled());
        parent.cancel();
        assert!(second.is_cancelled() && parent.child().is_cancelled());
    }
}

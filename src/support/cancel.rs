//! Tells work in other threads to stop.

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

#[derive(Clone, Default)]
pub struct Cancel(Arc<CancelState>);

#[derive(Default)]
struct CancelState {
    cancelled: AtomicBool,
    dependents: Mutex<Vec<Dependent>>,
}

/// What is cancelled along with a [`Cancel`].
enum Dependent {
    Child(Weak<CancelState>),
    Socket(Weak<UnixStream>),
}

impl Cancel {
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::SeqCst)
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::SeqCst);
        let dependents = std::mem::take(&mut *self.0.dependents.lock().unwrap());
        dependents.iter().for_each(Dependent::notify);
    }

    /// A child is cancelled along with this one. Cancelling the child leaves this one as it is.
    pub fn child(&self) -> Self {
        let child = Self::default();
        self.add(Dependent::Child(Arc::downgrade(&child.0)));
        child
    }

    /// Closes the sending half of `socket` on cancellation, which the other end sees at once.
    pub fn hang_up(&self, socket: &Arc<UnixStream>) {
        self.add(Dependent::Socket(Arc::downgrade(socket)));
    }

    fn add(&self, dependent: Dependent) {
        let mut dependents = self.0.dependents.lock().unwrap();
        dependents.retain(Dependent::is_alive);
        if self.is_cancelled() {
            dependent.notify()
        } else {
            dependents.push(dependent)
        }
    }
}

impl Dependent {
    fn is_alive(&self) -> bool {
        match self {
            Self::Child(child) => child.strong_count() > 0,
            Self::Socket(socket) => socket.strong_count() > 0,
        }
    }

    fn notify(&self) {
        match self {
            Self::Child(child) => {
                if let Some(child) = child.upgrade() {
                    Cancel(child).cancel();
                }
            }
            Self::Socket(socket) => {
                if let Some(socket) = socket.upgrade() {
                    let _ = socket.shutdown(Shutdown::Write);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancellation_flows_down_only() {
        let parent = Cancel::default();
        let first = parent.child();
        let second = parent.child();
        first.cancel();
        assert!(!parent.is_cancelled() && !second.is_cancelled());
        parent.cancel();
        assert!(second.is_cancelled() && parent.child().is_cancelled());
    }
}

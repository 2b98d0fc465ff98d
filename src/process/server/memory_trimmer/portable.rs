//! Only Linux needs a supervisor to stay small.

pub struct MemoryTrimmer;

impl MemoryTrimmer {
    pub fn new() -> Self {
        Self
    }

    pub fn trim(&mut self) {}
}

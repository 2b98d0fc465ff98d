//! Keeps the end of what a solution and an interactor said to each other.

use crate::model::Excerpt;
use crate::support::visible;

const KEPT_BYTES: usize = 8 << 10;
const SHOWN_LINES: usize = 20;

/// Each speaker's value is the sign that starts its lines.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Speaker {
    Solution = b'>',
    Interactor = b'<',
}

#[derive(Default)]
pub struct Transcript {
    end: Vec<u8>,
    total_bytes: u64,
    /// Who has an unfinished line.
    speaker: Option<Speaker>,
}

impl Transcript {
    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        let (skipped, kept) = bytes.split_at(bytes.len().saturating_sub(KEPT_BYTES));
        let length_before = self.end.len();
        for line in kept.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(speaker) {
                self.start_line(speaker);
            }
            self.end.extend(line);
            if line.ends_with(b"\n") {
                self.speaker = None;
            }
        }
        self.total_bytes += (skipped.len() + self.end.len() - length_before) as u64;
        if self.end.len() > 4 * KEPT_BYTES {
            self.end.drain(..self.end.len() - KEPT_BYTES);
        }
    }

    pub fn excerpt(&self) -> Excerpt {
        visible::tail(&self.end, self.total_bytes, SHOWN_LINES)
    }

    fn start_line(&mut self, speaker: Speaker) {
        if self.speaker.is_some() {
            self.end.push(b'\n');
        }
        self.end.extend([speaker as u8, b' ']);
        self.speaker = Some(speaker);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_has_one_speaker() {
        let mut transcript = Transcript::default();
        transcript.add(Speaker::Solution, b"1\n2");
        transcript.add(Speaker::Solution, b"3");
        transcript.add(Speaker::Interactor, b"low\n");
        assert_eq!(transcript.excerpt().lines, ["> 1", "> 23", "< low"]);
    }
}

//! What an expected file will hold.

use anyhow::{Result, bail};

use crate::compare::{self, Content, Kind};
use crate::support::clean;

pub struct Answer {
    pub kind: Kind,
    pub content: Content,
}

impl Answer {
    pub fn new(content: Content, is_image: bool) -> Self {
        let kind = if is_image { Kind::Image } else { Kind::Text };
        Self { kind, content }
    }

    pub fn hashed(self) -> Result<Self> {
        match self.kind {
            Kind::Image => bail!("an image cannot be stored as a hash"),
            Kind::Hash => Ok(self),
            Kind::Text => {
                let hash = compare::answer_hash(clean::decoded(self.content.open()?)?)?;
                Ok(Self {
                    kind: Kind::Hash,
                    content: Content::Bytes(format!("{hash}\n").into_bytes()),
                })
            }
        }
    }
}

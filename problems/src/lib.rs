//! What the solutions share.

//! After any changes to its files, a project gets the same verdicts with `.judge/` as without it.

mod changes;
mod roles;
mod search;

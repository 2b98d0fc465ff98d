//! Tests through the real binary, each on a throwaway project. One file for each feature.

#[macro_use]
mod project;
mod pngs;
mod schema;

mod authoring;
mod building;
mod caching;
mod checkers;
mod commands;
mod finding;
mod formats;
mod functions;
mod images;
mod importing;
mod inputs;
mod interactive;
mod languages;
mod reports;
mod running;
mod scoring;
mod settings;
mod stress;
mod text;
mod tutorial;
mod warm_and_cold;
mod watch;

//! Tests through the real binary, each on a throwaway project. One file for each feature.

#[macro_use]
mod project;
mod pngs;
mod schema;

mod answers;
mod authoring;
mod building;
mod caching;
mod checkers;
mod collections;
mod commands;
mod compilers;
mod crate_modules;
mod data_files;
mod finding;
mod formats;
mod functions;
mod images;
mod importing;
mod inputs;
mod interactive;
mod jutge;
mod kattis;
mod languages;
mod machine;
mod modules;
mod named_compilers;
mod naming;
mod packages;
mod parts;
mod reports;
mod running;
mod scoring;
mod settings;
mod stress;
mod targets;
mod text;
mod tidying;
mod tutorial;
mod unproven;
mod untouched;
mod warm_and_cold;
mod watch;

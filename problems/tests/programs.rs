//! The problems' generators and references, run as processes.

use std::process::{Command, Output, Stdio};

const GENERATORS: [&str; 2] = [
    env!("CARGO_BIN_EXE_euler306-generator"),
    env!("CARGO_BIN_EXE_mastermind-generator"),
];

fn run(program: &str, arguments: &[&str]) -> Output {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null());
    command.output().unwrap()
}

#[test]
fn generated_inputs_are_repeatable() {
    for generator in GENERATORS {
        for seed in ["0", "1", "2", "3", "18446744073709551615"] {
            for size in ["1", "10", "100"] {
                let generated = run(generator, &[seed, size]);
                assert!(generated.status.success(), "{generated:?}");
                assert_eq!(generated, run(generator, &[seed, size]));
            }
        }
    }
}

#[test]
fn the_quadratic_reference_refuses_the_question_as_posed() {
    let output = run(env!("CARGO_BIN_EXE_euler306-reference"), &[]);
    assert_eq!(output.status.code(), Some(1));
}

//! The problems' generators and validators, run as processes.

use std::io::Write;
use std::process::{Command, Output, Stdio};

struct Problem {
    generator: &'static str,
    validator: &'static str,
    /// Bad inputs, each with a part of the message that it must get.
    malformed: &'static [(&'static [u8], &'static str)],
}

const PROBLEMS: [Problem; 3] = [
    Problem {
        generator: env!("CARGO_BIN_EXE_euler306-generator"),
        validator: env!("CARGO_BIN_EXE_euler306-validator"),
        malformed: &[
            (b"-1\n", "expected N"),
            (b"1000000000000000001\n", "over 10^18"),
            (b"18446744073709551615\n", "over 10^18"),
            (b"18446744073709551616\n", "too large"),
            (b"5\n6\n", "line 2: expected the end"),
        ],
    },
    Problem {
        generator: env!("CARGO_BIN_EXE_mastermind-generator"),
        validator: env!("CARGO_BIN_EXE_mastermind-validator"),
        malformed: &[
            (b"", "expected the secret"),
            (b"RGB\n1\nRGBY\n", "four letters"),
            (b"RGBY\n0\n", "positive number"),
            (b"RGBY\n1\nRGBX\n", "line 3: expected guess 1 of 1"),
            (b"RGBY\n4000000000\nRGBY\n", "expected guess 2"),
            (b"RGBY\n1\nRRRR\nGGGG\n", "line 4: expected the end"),
        ],
    },
    Problem {
        generator: env!("CARGO_BIN_EXE_vase-generator"),
        validator: env!("CARGO_BIN_EXE_vase-validator"),
        malformed: &[
            (b"124\n", "character 3"),
            (b"1 2\n", "character 2"),
            (b"1\n2\n", "expected"),
            (b"1\xff\n", "UTF-8"),
        ],
    },
];

fn run(program: &str, arguments: &[&str], input: &[u8]) -> Output {
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn generated_inputs_are_repeatable_and_valid() {
    for problem in PROBLEMS {
        for seed in ["0", "1", "2", "3", "18446744073709551615"] {
            for size in ["1", "10", "100"] {
                let generated = run(problem.generator, &[seed, size], b"");
                assert!(generated.status.success(), "{generated:?}");
                assert_eq!(generated, run(problem.generator, &[seed, size], b""));
                let validated = run(problem.validator, &[], &generated.stdout);
                assert!(validated.status.success(), "{generated:?}: {validated:?}");
            }
        }
    }
}

#[test]
fn malformed_input_is_explained_without_a_panic() {
    for problem in PROBLEMS {
        for (input, explanation) in problem.malformed {
            let (program, output) = (problem.validator, run(problem.validator, &[], input));
            let message = String::from_utf8_lossy(&output.stderr);
            let context = format!("{program} on \"{}\": {message}", input.escape_ascii());
            assert_eq!(output.status.code(), Some(1), "{context}");
            assert!(output.stdout.is_empty(), "{context}");
            assert!(message.contains(explanation), "{context}");
        }
    }
}

#[test]
fn the_quadratic_reference_refuses_the_question_as_posed() {
    let output = run(env!("CARGO_BIN_EXE_euler306-reference"), &[], b"");
    assert_eq!(output.status.code(), Some(1));
}

//! Makes a checker of a package's output validator, or of the flags of the default one.

use std::time::Duration;

use anyhow::{Context, Error, Result, bail};

use super::package::KattisPackage;
use crate::model::{Checker, External, Protocol, Time, Tolerance};
use crate::workspace::finding::formats::yaml;

const USUAL_TIME_LIMIT: Time = Time(Duration::from_secs(60));

/// `extra_args` are those of a group or a case.
pub fn of(package: &KattisPackage<'_>, extra_args: &[String]) -> Result<Checker> {
    let mut args = yaml::words(&package.metadata.validator_flags);
    args.extend_from_slice(extra_args);
    if package.validator.is_none() {
        return default_validator(&args);
    }
    let time_limit = package.metadata.limits.validation_time;
    let mut external = External {
        protocol: Protocol::Kattis,
        program: None,
        args,
        time_limit: time_limit.or(Some(USUAL_TIME_LIMIT)),
    };
    // An interactive problem's validator is its interactor.
    if !package.has("interactive") {
        external.program = package.validator.clone();
    }
    Ok(Checker::External(external))
}

fn default_validator(flags: &[String]) -> Result<Checker> {
    let mut case_sensitive = false;
    let mut space_sensitive = false;
    let mut absolute = None;
    let mut relative = None;
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => case_sensitive = true,
            "space_change_sensitive" => space_sensitive = true,
            "float_absolute_tolerance" => absolute = Some(tolerance(flag, flags.next())?),
            "float_relative_tolerance" => relative = Some(tolerance(flag, flags.next())?),
            "float_tolerance" => {
                absolute = Some(tolerance(flag, flags.next())?);
                relative = absolute;
            }
            other => bail!("the default validator has no flag `{other}`"),
        }
    }
    if absolute.is_none() && relative.is_none() {
        return Ok(Checker::Loosy {
            case_sensitive,
            space_sensitive,
        });
    }
    Ok(Checker::Epsilon {
        absolute,
        relative,
        case_sensitive,
        space_sensitive,
    })
}

fn tolerance(flag: &str, value: Option<&String>) -> Result<Tolerance> {
    let number = value.and_then(|value| value.parse::<f64>().ok());
    let number = number.with_context(|| format!("`{flag}` needs a number"))?;
    Tolerance::try_from(number).map_err(Error::msg)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::settings::parse_checker;

    fn checker(flags: &str) -> Result<Checker> {
        default_validator(&yaml::words(&flags.into()))
    }

    #[test]
    fn the_default_validator_is_one_of_our_checkers() {
        for (flags, setting) in [
            ("", "loosy"),
            ("space_change_sensitive", "loosy,space-sensitive=true"),
            (
                "case_sensitive float_tolerance 0.5",
                "epsilon,absolute=0.5,relative=0.5",
            ),
            (
                "float_absolute_tolerance 0.5",
                "epsilon,absolute=0.5,case-sensitive=false",
            ),
        ] {
            assert_eq!(checker(flags).unwrap(), parse_checker(setting).unwrap());
        }
    }

    #[test]
    fn a_wrong_flag_is_refused() {
        for flags in ["float_tolerance", "float_tolerance -1", "strict"] {
            assert!(checker(flags).is_err(), "{flags}");
        }
    }
}

//! Amounts of time and memory, as people write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const KIB: f64 = 1024.0;
const MIB: f64 = 1024.0 * KIB;
const GIB: f64 = 1024.0 * MIB;

/// A number of bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match amount(text, bytes_in) {
            Some(bytes) if (1.0..=1024.0 * GIB).contains(&bytes) => Ok(Self(bytes as u64)),
            _ => Err(format!(
                "`{text}` is not a size above 0 and up to 1024GiB, such as 256MiB"
            )),
        }
    }
}

fn bytes_in(unit: &str) -> Option<f64> {
    match unit {
        "b" => Some(1.0),
        "k" | "kb" | "kib" => Some(KIB),
        "" | "m" | "mb" | "mib" => Some(MIB),
        "g" | "gb" | "gib" => Some(GIB),
        _ => None,
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0 as f64;
        let (scale, unit) = match bytes {
            ..KIB => (1.0, "B"),
            ..MIB => (KIB, "KiB"),
            ..GIB => (MIB, "MiB"),
            _ => (GIB, "GiB"),
        };
        f.pad(&format!("{} {unit}", rounded(bytes / scale, 1)))
    }
}

/// A span of time that reads and prints with its unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match amount(text, seconds_in) {
            Some(seconds) if (0.001..=86_400.0).contains(&seconds) => {
                Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64)))
            }
            _ => Err(format!(
                "`{text}` is not a time from 1ms to 24h, such as 2s or 500ms"
            )),
        }
    }
}

fn seconds_in(unit: &str) -> Option<f64> {
    match unit {
        "ms" => Some(0.001),
        "" | "s" | "sec" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "minute" | "minutes" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.as_secs_f64();
        if seconds < 1.0 {
            f.pad(&format!("{} ms", rounded(seconds * 1e3, 1)))
        } else {
            f.pad(&format!("{} s", rounded(seconds, 2)))
        }
    }
}

/// A multiplier of time limits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Factor(f64);

impl Factor {
    pub const ONE: Self = Self(1.0);
    pub const TWO: Self = Self(2.0);

    pub fn of(self, time: Duration) -> Duration {
        time.mul_f64(self.0)
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl TryFrom<f64> for Factor {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if !(0.001..=1000.0).contains(&value) {
            return Err(format!("`{value}` is not a factor from 0.001 to 1000"));
        }
        Ok(Self(value))
    }
}

impl FromStr for Factor {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse::<f64>()
            .map_err(|_| format!("`{text}` is not a number"))?
            .try_into()
    }
}

/// Reads a number and its unit, which `scale` gets in lower case.
fn amount(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let count: f64 = number.trim().parse().ok()?;
    Some(count * scale(unit)?)
}

/// Rounds to this many decimals, or to one fewer from 10 upwards.
fn rounded(value: f64, decimals: i32) -> f64 {
    let step = 10f64.powi(if value < 10.0 { decimals } else { decimals - 1 });
    (value * step).round() / step
}

fn number_or_text<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    input: D,
) -> Result<T, D::Error> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(text) => text,
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        other => {
            return Err(de::Error::invalid_type(
                de::Unexpected::Other(other.type_str()),
                &"a number, or text with a unit",
            ));
        }
    };
    text.parse().map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        number_or_text(input)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        number_or_text(input)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&format_args!("{}MiB", self.0 as f64 / MIB))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&format_args!("{}s", self.0.as_secs_f64()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_as_people_write_them() {
        for (text, millis) in [
            ("2 s", 2000),
            ("500ms", 500),
            ("1.5", 1500),
            ("1 MIN", 60_000),
        ] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(millis))));
        }
        for text in ["256", "256M", "256MB", "256 MiB", "0.25g"] {
            assert_eq!(text.parse(), Ok(Size::mib(256)));
        }
    }

    #[test]
    fn a_limit_is_positive_and_finite() {
        for text in ["nan", "inf", "0", "-1", "", "1e99", "2 parsecs", "1,5"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn amounts_print_briefly() {
        assert_eq!(Time(Duration::from_micros(640)).to_string(), "0.6 ms");
        assert_eq!(Time(Duration::from_secs(2)).to_string(), "2 s");
        assert_eq!(Size::kib(1900).to_string(), "1.9 MiB");
        assert_eq!(Size::mib(512).to_string(), "512 MiB");
    }
}

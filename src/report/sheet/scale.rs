//! A sheet's maximum, and marks that are written as it is.

const DECIMAL_MARKS: [char; 3] = ['.', ',', '\u{66b}'];
/// Both sites keep at least this many.
const DECIMALS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub maximum: f64,
    decimal_mark: char,
    decimals: usize,
}

impl Scale {
    /// From a maximum such as `10`, `10,00` or `1,000.00`. As in Canvas, the last mark is the
    /// decimal one. `None` unless the cell is a number.
    pub fn parse(cell: &str) -> Option<Self> {
        // Both sites read a point, whatever their language.
        let last_mark = cell.chars().rfind(|it| DECIMAL_MARKS.contains(it));
        let decimal_mark = last_mark.unwrap_or('.');
        let (whole, fraction) = cell.rsplit_once(decimal_mark).unwrap_or((cell, ""));
        let whole = whole.replace(is_between_thousands, "");
        let mut digits = whole.chars().chain(fraction.chars());
        if whole.is_empty() || !digits.all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        Some(Self {
            maximum: format!("{whole}.{fraction}").parse().ok()?,
            decimal_mark,
            decimals: fraction.len(),
        })
    }

    /// The cell for this share of the maximum. Moodle would pass over a mark that is out of range.
    pub fn mark(self, share: f64) -> String {
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        let decimals = self.decimals.max(DECIMALS);
        // A half goes up, even where a float holds it as a little less.
        let unit = 10f64.powi(decimals as i32);
        let rounded = (share * self.maximum * unit + 1e-6).round() / unit;
        let mut text = format!("{rounded:.decimals$}");
        if self.decimals == 0 {
            text = text.trim_end_matches('0').trim_end_matches('.').to_owned();
        }
        text.replace('.', &self.decimal_mark.to_string())
    }
}

fn is_between_thousands(letter: char) -> bool {
    matches!(letter, '.' | ',' | '\'') || letter.is_whitespace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_written_as_the_maximum_is() {
        for (maximum, share, cell) in [
            ("100.00", 0.3, "30.00"),
            ("10,00", 2.0 / 3.0, "6,67"),
            ("10", 1.0, "10"),
            ("10", 0.0, "0"),
            ("10", 0.125, "1.25"),
            ("1", 0.125, "0.13"),
            ("1.00", 0.285, "0.29"),
            ("2,005", 1.0, "2,005"),
            ("1,000.00", 0.5, "500.00"),
            ("1\u{a0}000,00", 1.0, "1000,00"),
            ("20.00", 1.5, "20.00"),
            ("20.00", -0.5, "0.00"),
        ] {
            assert_eq!(Scale::parse(maximum).unwrap().mark(share), cell);
        }
        for cell in ["", "-", "-1", "(read only)", "1e3", "inf", "Yes", "."] {
            assert_eq!(Scale::parse(cell), None, "{cell}");
        }
    }
}

//! Asks the symbols of object files which parts a program in C or C++ needs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::model::Program;
use crate::support::files;

/// In a build's folder. It has the index of each part that was left out, one to a line.
const UNLINKED_RECORD: &str = "unlinked";

/// What an object file gives and takes.
#[derive(Default)]
pub struct Symbols {
    defined: HashSet<String>,
    /// Several objects may define these, as they do an inline function.
    weakly_defined: HashSet<String>,
    undefined: Vec<String>,
}

/// A part that compiles.
pub struct CompiledPart {
    pub symbols: Symbols,
    pub claim: PartClaim,
}

/// Of two parts that define one symbol, the one with the lesser claim is meant.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartClaim {
    /// The program includes no header of the part's name.
    pub lacks_a_header: bool,
    distance: usize,
}

impl Symbols {
    /// `listing` is what `nm -gP` prints.
    pub fn parse(listing: &str) -> Self {
        let mut symbols = Self::default();
        for line in listing.lines() {
            let mut fields = line.split(' ');
            let name = fields.next().unwrap_or_default().to_owned();
            match fields.next() {
                Some("U") => symbols.undefined.push(name),
                Some("W" | "V" | "u") => _ = symbols.weakly_defined.insert(name),
                Some("w" | "v") | None => {}
                Some(_) => _ = symbols.defined.insert(name),
            }
        }
        symbols
    }

    fn gives(&self, name: &str) -> bool {
        self.defined.contains(name) || self.weakly_defined.contains(name)
    }
}

impl PartClaim {
    /// `headers` are the names of the files that the compiler read for the program.
    pub fn of(part: &Path, main: &Path, headers: &[PathBuf]) -> Self {
        let mut headers = headers
            .iter()
            .filter(|it| it.file_name() != part.file_name());
        Self {
            lacks_a_header: headers.all(|header| header.file_stem() != part.file_stem()),
            distance: files::distance(main, part),
        }
    }
}

/// The indices of the parts that a linker would take from an archive.
///
/// An archive would settle a tie by its order. Here both are taken, so that the link says so.
pub fn needed(main: &Symbols, parts: &[CompiledPart]) -> Vec<usize> {
    let mut taken: Vec<usize> = Vec::new();
    let mut wanted: Vec<_> = main.undefined.iter().collect();
    while let Some(name) = wanted.pop() {
        if main.gives(name) || taken.iter().any(|&index| parts[index].symbols.gives(name)) {
            continue;
        }
        for index in givers(name, parts) {
            taken.push(index);
            wanted.extend(&parts[index].symbols.undefined);
        }
    }
    taken.sort();
    taken
}

fn givers(name: &str, parts: &[CompiledPart]) -> Vec<usize> {
    let mut givers: Vec<_> = (0..parts.len()).collect();
    givers.retain(|&index| parts[index].symbols.gives(name));
    let best = givers.iter().map(|&index| parts[index].claim).min();
    givers.retain(|&index| Some(parts[index].claim) == best);
    givers
}

/// Records which of the program's parts are not among the `linked` ones.
pub fn save_unlinked(program: &Program, linked: &[PathBuf], folder: &Path) -> io::Result<()> {
    let mut text = String::new();
    for (index, part) in program.others.iter().enumerate() {
        if !linked.contains(part) {
            text += &format!("{index}\n");
        }
    }
    fs::write(folder.join(UNLINKED_RECORD), text)
}

pub fn load_unlinked(program: &Program, build_folder: &Path) -> Vec<PathBuf> {
    if program.others.is_empty() {
        return Vec::new();
    }
    let text = fs::read_to_string(build_folder.join(UNLINKED_RECORD)).unwrap_or_default();
    let indices = text.lines().flat_map(str::parse::<usize>);
    let parts = indices.flat_map(|index| program.others.get(index));
    parts.cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Objects are separated by `|`, and symbols by `,`. The first has `main`. A leading space
    /// marks a part with no header.
    fn taken(objects: &str) -> Vec<usize> {
        let mut parts = Vec::new();
        for object in objects.split('|') {
            parts.push(CompiledPart {
                symbols: Symbols::parse(&object.trim().replace(',', "\n")),
                claim: PartClaim {
                    lacks_a_header: object.starts_with(' '),
                    distance: 2,
                },
            });
        }
        needed(&parts.remove(0).symbols, &parts)
    }

    #[test]
    fn only_the_parts_that_give_a_wanted_symbol_are_taken() {
        for (objects, expected) in [
            ("main T 0 9,puts U|total T 0 4", &[][..]),
            ("f U|g T 0 4|f T 0 4,g U|h T 0 4,f U", &[0, 1]),
            ("n U|n B 0 4", &[0]),
            ("f W 0 4,g U|f W 0 4|g T 0 4,f U", &[1]),
            ("f w|f T 0 4", &[]),
            ("f U| f T 0 4|f T 0 4", &[1]),
            ("f U|f T 0 4|f T 0 4", &[0, 1]),
        ] {
            assert_eq!(taken(objects), expected, "{objects}");
        }
    }
}

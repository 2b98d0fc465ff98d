//! Bundles Python. The user's modules become strings, in which `import` then finds them.

mod imports;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::reader::Reader;
use super::search;
use super::text::{Bundle, SourceFile};
use crate::language::source;
use crate::model::Program;

const LOADER: &str = include_str!("loader.py");
const PACKAGE_FILE: &str = "__init__.py";
/// The name of the solution's own folder, for imports that start with a dot.
const OWN_PACKAGE: &str = "__solution__";

struct Collector<'a> {
    reader: Reader<'a>,
    program: &'a Program,
    /// The file names of Python's own modules.
    library: &'a [String],
    /// The folders that Python searches before its own.
    first_folders: Vec<PathBuf>,
    /// The folders that the code seems to add to `sys.path`.
    last_folders: Vec<PathBuf>,
    /// By full name. A folder with no `__init__.py` has no file.
    modules: BTreeMap<String, Option<Rc<SourceFile>>>,
}

pub fn bundle(program: &Program, library: &[String], mut reader: Reader<'_>) -> Result<Bundle> {
    let main = reader.source(&program.main)?;
    let mut first_folders = vec![program.folder().to_owned()];
    first_folders.extend(search::own_folders(program, &reader.disk.root));
    let mut last_folders = Vec::new();
    let is_in_a_package = program.main.ends_with("__main__.py")
        || reader.is_file(&program.folder().join(PACKAGE_FILE));
    if is_in_a_package {
        last_folders.extend(program.folder().parent().map(Path::to_owned));
    }
    let mut collector = Collector {
        reader,
        program,
        library,
        first_folders,
        last_folders,
        modules: BTreeMap::new(),
    };
    collector.add_imports_of(&main, OWN_PACKAGE)?;

    let mut bundle = Bundle::default();
    let start = imports::after_the_preamble(&main.text);
    bundle.copy(&main, 0..start);
    collector.write_modules(&mut bundle);
    bundle.copy(&main, start..main.text.len());
    bundle.end_line();
    if let Some(entry) = program.entry_calls() {
        bundle.end_paragraph();
        bundle.write_as(&calls(&entry.calls), &main.name, entry.line as u32);
    }
    Ok(bundle)
}

impl Collector<'_> {
    fn add_imports_of(&mut self, file: &SourceFile, package: &str) -> Result<()> {
        self.add_folders_named_in(file);
        for name in imports::modules_named_in(&file.text, package) {
            self.add_module(&name)?;
        }
        Ok(())
    }

    fn add_folders_named_in(&mut self, file: &SourceFile) {
        let root = &self.reader.disk.root;
        for relative in imports::folders_named_in(&file.text) {
            let above = file.path.ancestors().skip(1);
            for folder in above.take_while(|folder| folder.starts_with(root)) {
                let folder = folder.join(&relative);
                if self.reader.is_folder(&folder) {
                    self.last_folders.push(folder);
                }
            }
        }
    }

    /// Also adds the packages that it is in. Does nothing unless it is the user's own.
    fn add_module(&mut self, name: &str) -> Result<()> {
        let is_a_name = name.split('.').all(|step| source::words(step).eq([step]));
        if !is_a_name || self.modules.contains_key(name) {
            return Ok(());
        }
        let parent = name.rsplit_once('.').map(|(parent, _)| parent);
        if let Some(parent) = parent {
            self.add_module(parent)?;
        }
        let Some(path) = self.find(name) else {
            return Ok(());
        };
        let file = self.reader.source(&path)?;
        self.modules.insert(name.to_owned(), Some(file.clone()));
        for (end, _) in name.match_indices('.') {
            self.modules.entry(name[..end].to_owned()).or_default();
        }
        if path.ends_with(PACKAGE_FILE) {
            return self.add_imports_of(&file, name);
        }
        self.add_imports_of(&file, parent.unwrap_or_default())
    }

    fn find(&mut self, name: &str) -> Option<PathBuf> {
        let mut steps: Vec<_> = name.split('.').collect();
        let top_file = format!("{}.py", steps[0]);
        let is_pythons_own = self.library.contains(&top_file);
        let mut folders = self.first_folders.clone();
        if steps[0] == OWN_PACKAGE {
            steps.remove(0);
            folders = vec![self.program.folder().to_owned()];
        } else if !is_pythons_own {
            folders.extend_from_slice(&self.last_folders);
        }
        for folder in folders {
            let base = folder.join(PathBuf::from_iter(&steps));
            let mut places = vec![base.join(PACKAGE_FILE)];
            if !steps.is_empty() {
                places.push(base.with_added_extension("py"));
            }
            // Only a helper may stand in for one of Python's own modules.
            places.retain(|it| !is_pythons_own || !self.reader.disk.solutions.contains(it));
            if let Some(found) = places.into_iter().find(|it| self.reader.is_file(it)) {
                return Some(found);
            }
        }
        None
    }

    fn write_modules(&self, bundle: &mut Bundle) {
        if self.modules.is_empty() {
            return;
        }
        bundle.write_line(&format!("{LOADER}\n\n_bundle({{"));
        for (name, file) in &self.modules {
            let (path, code) = match file {
                Some(file) => (file.name.as_str(), file.text.as_str()),
                None => (PACKAGE_FILE, ""),
            };
            let path = escaped(path);
            bundle.write_line(&format!("\"{name}\": ({path}, {}),", literal(code)));
        }
        bundle.write_line("})");
        if self.modules.contains_key(OWN_PACKAGE) {
            bundle.write_line(&format!("__package__ = \"{OWN_PACKAGE}\""));
        }
        bundle.end_paragraph();
    }
}

/// Prints the value of each call, as the launcher does.
fn calls(calls: &[String]) -> String {
    let mut code = String::from("def _call_the_entry() -> None:\n");
    if source::words(&calls.join(" ")).any(|word| word == "input") {
        code += "    input = __import__(\"sys\").stdin.read()\n";
    }
    for call in calls {
        code += &format!("    _value = {call}\n    if _value is not None:\n");
        code += "        print(str(_value).rstrip(\"\\n\"))\n";
    }
    code + "\n\n_call_the_entry()\n"
}

/// The code stays as it was written, unless it has both kinds of long string.
fn literal(code: &str) -> String {
    let line_end = if code.ends_with('\n') { "" } else { "\n" };
    match ["'''", "\"\"\""].iter().find(|it| !code.contains(**it)) {
        Some(quotes) => format!("r{quotes}{code}{line_end}{quotes}"),
        None => escaped(code),
    }
}

/// A string of JSON is one of Python too.
fn escaped(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

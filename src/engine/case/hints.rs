//! Adds to a failure what its run shows: standard error, the crash, and hints.

use std::path::{Path, PathBuf};

use super::crash::Crash;
use super::ending;
use super::stream_files::StreamFiles;
use crate::build::Runnable;
use crate::compare::Finding;
use crate::model::{DATA_FOLDER, DataPlace, Hint, Limits, Problem, Rules, Size, Verdict};
use crate::process::{End, Outcome, Stop};
use crate::sandbox;
use crate::support::files;

/// How each runtime says that a file is not there.
const NOT_FOUND: [&str; 3] = ["No such file", "NotFound", "NoSuchFile"];

pub struct FailedRun<'a> {
    pub root: &'a Path,
    pub problem: &'a Problem,
    pub program: &'a Runnable,
    pub rules: &'a Rules,
    pub outcome: &'a Outcome,
    /// Where a solution ran, if what it left there may be its output.
    pub work_folder: Option<PathBuf>,
}

impl FailedRun<'_> {
    pub fn explain(&self, finding: &mut Finding) {
        let verdict = finding.verdict;
        if let Some(stderr) = ending::stderr_excerpt(self.outcome) {
            finding.detail().stderr = Some(stderr);
        }
        let mut hints = Vec::new();
        hints.extend(self.on_the_language());
        hints.extend(self.on_the_exit_code(verdict));
        hints.extend(self.on_large_globals(verdict));
        if let Some(crash) = Crash::behind(verdict, self.outcome, self.program) {
            let ending = ending::of_crash(finding.cause.as_ref(), self.outcome);
            finding.cause = Some(crash.cause(ending));
            finding.detail().location = crash.location;
            if crash.is_placeholder {
                hints.push(Hint::ReachesPlaceholder);
            }
        }
        if self.has_passed_the_default_time_limit(verdict) {
            hints.push(Hint::DefaultTimeLimit);
        }
        if let Some(refusal) = self.on_a_refusal() {
            if self.program.is_a_submission {
                finding.detail().warning = Some(refusal.to_string());
            }
            hints.push(refusal);
        } else if let Some(files) = self.on_files_for_streams() {
            hints.extend(files);
        } else {
            hints.extend(self.on_a_missing_file());
        }
        if !hints.is_empty() {
            finding.detail().hints.extend(hints);
        }
    }

    fn on_the_language(&self) -> Option<Hint> {
        let interpreter = self.program.interpreter.as_ref()?;
        let stderr = String::from_utf8_lossy(&self.outcome.stderr_tail);
        self.program
            .language
            .family()
            .runtime
            .run_hint(&stderr, interpreter)
    }

    fn on_the_exit_code(&self, verdict: Verdict) -> Option<Hint> {
        if verdict != Verdict::RuntimeError || !matches!(self.outcome.end, End::Exited(_)) {
            return None;
        }
        let runtime = self.program.language.family().runtime;
        let words = runtime.exit_code_hint(&self.program.source)?;
        Some(Hint::Text(words.into()))
    }

    /// The kernel kills a program whose arrays it cannot make room for, before its first line.
    fn on_large_globals(&self, verdict: Verdict) -> Option<Hint> {
        if verdict != Verdict::RuntimeError || self.outcome.end != End::SEGMENTATION_FAULT {
            return None;
        }
        let limit = self.rules.limits.memory;
        let size = largest_segment(&self.program.executable()).filter(|&size| size > limit)?;
        Some(Hint::LargeGlobals { size, limit })
    }

    fn has_passed_the_default_time_limit(&self, verdict: Verdict) -> bool {
        // A student cannot change the limit.
        !self.program.is_a_submission
            && verdict == Verdict::TimeLimit
            && self.outcome.stopped != Some(Stop::Wall)
            && self.problem.has_usual_time_limit()
            && self.rules.limits.cpu == Limits::default().cpu
    }

    fn on_a_refusal(&self) -> Option<Hint> {
        let access = self.program.access.as_ref();
        let stderr_in_sandbox = access.map(|_| &*self.outcome.stderr_tail);
        sandbox::hint(&self.outcome.refusals, stderr_in_sandbox, self.root)
    }

    fn on_files_for_streams(&self) -> Option<Vec<Hint>> {
        // A student cannot change the settings, and a collection's working folder has data files.
        if self.program.is_a_submission || !self.program.data_folders.is_empty() {
            return None;
        }
        let folder = self.work_folder.as_ref()?;
        let files = StreamFiles::of(self.outcome, &self.program.source, self.problem, folder);
        files.hints(self.problem, &self.rules.interface)
    }

    fn on_a_missing_file(&self) -> Option<Hint> {
        let usual_folder = self.problem.folder.join(DATA_FOLDER);
        let data_folder = self.program.data_folders.first().unwrap_or(&usual_folder);
        if let Some(name) = &self.outcome.reads.missing {
            return Some(self.where_to_put(Path::new(name), data_folder));
        }
        if !self.outcome.reads.is_partial || !self.has_complained_of_a_missing_file() {
            return None;
        }
        let folder = files::shown(data_folder, self.root);
        Some(Hint::DataFolder { folder })
    }

    fn has_complained_of_a_missing_file(&self) -> bool {
        let stderr = String::from_utf8_lossy(&self.outcome.stderr_tail);
        NOT_FOUND.iter().any(|words| stderr.contains(words))
    }

    fn where_to_put(&self, name: &Path, data_folder: &Path) -> Hint {
        let data_place = self.problem.policy.data_place;
        let mut path = files::normalized(&data_folder.join(name));
        if data_place == DataPlace::BesideSource && !path.starts_with(self.root) {
            path = self.root.join(files::without_leading_dots(name));
        }
        let is_in_reach = data_place == DataPlace::BesideSource || path.starts_with(data_folder);
        let mut remedy = if is_in_reach {
            let path = files::shown(&path, self.root);
            format!("if it is a data file, put it at {path}")
        } else {
            let folder = files::shown(data_folder, self.root);
            format!("a data file goes in {folder}/, and is opened by its name there")
        };
        if data_place == DataPlace::ProblemFolder && self.rules.interface.input_file.is_none() {
            remedy += "; if it is the case's input, set `input-file`";
        }
        let fact = format!("it tried to open {}, which is not there", name.display());
        Hint::with_remedy(&fact, &remedy)
    }
}

/// The size in memory of the largest segment of a 64-bit, little-endian ELF program.
fn largest_segment(program: &Path) -> Option<Size> {
    const TABLE_OFFSET: usize = 32;
    const COUNT_OFFSET: usize = 56;
    const ENTRY_BYTES: usize = 56;
    const SIZE_OFFSET: usize = 40;

    let (elf, _) = files::read_start(program, 4096).ok()?;
    if !elf.starts_with(b"\x7fELF\x02\x01") {
        return None;
    }
    let table = elf.get(number_at(&elf, TABLE_OFFSET)? as usize..)?;
    let count = number_at(&elf, COUNT_OFFSET)? as u16;
    let entries = table.chunks(ENTRY_BYTES).take(count.into());
    let sizes = entries.filter_map(|entry| number_at(entry, SIZE_OFFSET));
    sizes.max().map(Size)
}

fn number_at(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

//! A throwaway folder to run the judge in, and the files in it.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// A solution that adds the two numbers of its input.
pub const ADD_SH: &str = "read a b; echo $((a + b))\n";

pub struct Project {
    /// Holds the root, the judge's temporary folder, and what a test puts outside the root.
    parent: TempDir,
    pub root: PathBuf,
    /// When this is false, the judge acts as on a system that cannot show what programs read.
    pub is_observed: bool,
}

impl Project {
    /// The root is inside a hidden folder, which must make no difference.
    pub fn empty() -> Self {
        let parent = tempfile::Builder::new()
            .prefix(".test")
            .permissions(Permissions::from_mode(0o755))
            .tempdir()
            .unwrap();
        let project = Self {
            root: parent.path().canonicalize().unwrap().join("root"),
            parent,
            is_observed: true,
        };
        fs::create_dir(&project.root).unwrap();
        fs::create_dir(project.temporary_folder()).unwrap();
        project
    }

    /// A workspace with the problem `p`, whose case `1` is `2 3` and `5`.
    pub fn with(solution: &str, code: &str) -> Self {
        let project = Self::empty();
        project
            .write("judge.toml", "")
            .write(&format!("problems/p/{solution}"), code)
            .case("p/1", "2 3\n", "5\n");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// A path beside the root, where the judge does not look.
    pub fn outside(&self, name: &str) -> String {
        self.root.with_file_name(name).to_str().unwrap().to_owned()
    }

    /// The judge's `TMPDIR`.
    pub(super) fn temporary_folder(&self) -> PathBuf {
        self.parent.path().join("tmp")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes a shell script that can be executed.
    pub fn script(&self, name: &str, code: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{code}\n"));
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Writes a case of a workspace. Its name starts with the problem's id, as in `p/1`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("cases/{name}.inp"), input)
            .write(&format!("cases/{name}.cor"), expected)
    }

    /// Replaces `judge.toml` with a `[defaults]` table.
    pub fn defaults(&self, settings: &str) -> &Self {
        self.write("judge.toml", format!("[defaults]\n{settings}\n"))
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    /// Removes a file or a whole folder.
    pub fn remove(&self, name: &str) -> &Self {
        let path = self.path(name);
        if fs::remove_file(&path).is_err() {
            fs::remove_dir_all(&path).unwrap();
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn copy_in(&self, from: impl AsRef<Path>, to: &str) -> &Self {
        let from = from.as_ref();
        let to = self.path(to);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        let status = Command::new("cp").arg("-R").args([from, &to]).status();
        assert!(status.unwrap().success(), "{}", from.display());
        self
    }

    /// Every file outside `.judge/`, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        let entries = WalkDir::new(&self.root).into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".judge") {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                files.insert(entry.path().to_owned(), fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    /// Every file and folder below this one.
    pub fn paths_in(&self, folder: &str) -> Vec<PathBuf> {
        let entries = WalkDir::new(self.path(folder)).into_iter().flatten();
        entries.map(|entry| entry.into_path()).collect()
    }

    /// How many of the judge's scratch folders exist now.
    pub fn scratch_folders(&self) -> usize {
        fs::read_dir(self.temporary_folder())
            .unwrap()
            .flatten()
            .map(|entry| entry.file_name())
            .filter(|name| !name.to_string_lossy().starts_with("judge-links-"))
            .count()
    }
}

//! The GitHub workflow that judges a root at every push.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::support::{clean, files};

const FILE: &str = ".github/workflows/judge.yml";
const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
/// Where this judge is published. It is empty until `Cargo.toml` names a `repository`.
const OWN_URL: &str = env!("CARGO_PKG_REPOSITORY");

pub struct Workflow {
    pub path: PathBuf,
    /// The root, from the top of its repository.
    pub folder: String,
    /// The repository that the judge comes from.
    pub git_url: Option<String>,
}

impl Workflow {
    /// GitHub reads workflows only at a repository's top. A root in no repository will become one.
    pub fn new(root: &Path, git_url: Option<&str>) -> Result<Self> {
        if let Some(url) = git_url {
            ensure!(
                is_git_url(url),
                "`{url}` is not a git URL such as https://host/owner/judge.git"
            );
        }
        let own_url = Some(OWN_URL).filter(|url| !url.is_empty());
        let top = files::repository_top(root).unwrap_or(root);
        Ok(Self {
            path: top.join(FILE),
            folder: files::shown(root, top),
            git_url: git_url.or(own_url).map(str::to_owned),
        })
    }

    pub fn text(&self) -> String {
        let report = format!("{}/report.html", self.folder);
        include_str!("templates/workflow.yml")
            .replace("@ACTION@", &action_steps(self.git_url.as_deref()))
            .replace("@FOLDER@", &quoted(&self.folder))
            .replace("@REPORT@", &quoted(&report))
    }

    /// Whether the file that is there judges other roots only.
    pub fn leaves_out_the_root(&self) -> bool {
        let text = clean::read_settings(&self.path).unwrap_or_default();
        let mut folders: Vec<_> = text
            .lines()
            .filter_map(|line| line.trim().strip_prefix("folder: "))
            .collect();
        if folders.is_empty() {
            folders.push(".");
        }
        !folders.contains(&self.folder.as_str())
            && !folders.contains(&quoted(&self.folder).as_str())
    }
}

/// GitHub fetches an action itself only from its own site, and by a name that is written out. From
/// anywhere else, the action is cloned into `.git`, where the judge never looks for solutions.
fn action_steps(git_url: Option<&str>) -> String {
    if let Some(name) = git_url.and_then(name_on_github) {
        return format!("- uses: {name}@{TAG}");
    }
    let url = git_url.map_or("${{ vars.JUDGE_GIT_URL }}".into(), quoted);
    let url_or_error = "${JUDGE_GIT_URL:?set this repository variable}";
    [
        &format!("- run: git clone --depth 1 --branch {TAG} \"{url_or_error}\" .git/judge"),
        "  env:",
        &format!("    JUDGE_GIT_URL: {url}"),
        "- uses: ./.git/judge",
    ]
    .join("\n      ")
}

/// `OWNER/REPOSITORY`.
fn name_on_github(git_url: &str) -> Option<&str> {
    let (_, address) = git_url.split_once("://")?;
    let name = address
        .trim_start_matches("git@")
        .strip_prefix("github.com/")?;
    Some(name.trim_end_matches('/').trim_end_matches(".git"))
}

/// A string of YAML's, in which GitHub finds no expression.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace("${{", "${{ '${{' }}")).to_string()
}

/// The URL may go into the workflow as it is, so it must need no quoting.
fn is_git_url(url: &str) -> bool {
    let needs_no_quoting = url
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "@:/._~+%-".contains(letter));
    needs_no_quoting && url.contains("://")
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn steps(folder: &str, git_url: Option<&str>) -> Value {
        let workflow = Workflow {
            path: FILE.into(),
            folder: folder.into(),
            git_url: git_url.map(Into::into),
        };
        let text = workflow.text();
        assert!(text.lines().count() <= 25, "{text}");
        serde_saphyr::from_str::<Value>(&text).unwrap()["jobs"]["judge"]["steps"].take()
    }

    #[test]
    fn a_judge_on_github_is_one_step_at_its_version() {
        let action = format!("me/judge@v{}", env!("CARGO_PKG_VERSION"));
        for url in [
            "https://github.com/me/judge",
            "https://github.com/me/judge.git/",
            "ssh://git@github.com/me/judge.git",
        ] {
            assert_eq!(steps(".", Some(url))[1]["uses"], action, "{url}");
        }
    }

    #[test]
    fn any_other_judge_is_cloned_at_its_version() {
        let elsewhere = "https://example.org/github.com/judge.git";
        for (url, value) in [
            (Some(elsewhere), elsewhere),
            (None, "${{ vars.JUDGE_GIT_URL }}"),
        ] {
            let steps = steps(".", url);
            assert!(steps[1]["run"].as_str().unwrap().contains(TAG));
            assert_eq!(steps[1]["env"]["JUDGE_GIT_URL"], value);
            assert_eq!(steps[2]["uses"], "./.git/judge");
        }
    }

    #[test]
    fn a_folder_s_name_stays_text() {
        for (folder, value, report) in [
            (".", ".", "./report.html"),
            ("a: \"b\" #1", "a: \"b\" #1", "a: \"b\" #1/report.html"),
            ("${{x", "${{ '${{' }}x", "${{ '${{' }}x/report.html"),
        ] {
            let steps = steps(folder, None);
            assert_eq!(steps[2]["with"]["folder"], value);
            assert_eq!(steps[3]["with"]["path"], report);
        }
    }

    #[test]
    fn a_git_url_has_a_scheme_and_needs_no_quoting() {
        for (url, is_usable) in [
            ("https://example.org/me/judge.git", true),
            ("ssh://git@example.org:22/~me/judge", true),
            ("git@example.org:me/judge.git", false),
            ("https://example.org/my judge", false),
            ("https://example.org/$HOME", false),
            ("", false),
        ] {
            assert_eq!(is_git_url(url), is_usable, "{url}");
        }
    }
}

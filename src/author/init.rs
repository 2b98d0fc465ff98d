//! A new workspace.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::changes::Changes;
use crate::workspace::{Workspace, settings};

const SAMPLE: [(&str, &str); 6] = [
    (
        "problems/sum/README.md",
        "# sum\n\nRead integers until the input ends, and print their sum.\n",
    ),
    (
        "problems/sum/solution.rs",
        include_str!("templates/sample.rs.txt"),
    ),
    ("cases/sum/sample-1.inp", "1 2 3\n"),
    ("cases/sum/sample-1.cor", "6\n"),
    ("cases/sum/sample-2.inp", "-5\n5000000000\n"),
    ("cases/sum/sample-2.cor", "4999999995\n"),
];
pub const WORKFLOW: &str = ".github/workflows/judge.yml";

pub struct Outcome {
    pub written: Vec<PathBuf>,
    pub kept: Vec<PathBuf>,
}

/// `git_url` is where the workflow installs the judge from.
pub fn init(root: &Path, git_url: Option<&str>, is_collection: bool) -> Result<Outcome> {
    let settings = root.join(settings::FILE_NAME);
    let is_new = is_collection || settings.symlink_metadata().is_err();
    ensure!(
        is_new,
        "{} is there already, so this is a workspace",
        settings.display()
    );
    let url = git_url.unwrap_or_default();
    let is_plain = url
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "@:/._~+%-".contains(letter));
    let is_usable = git_url.is_none() || (is_plain && url.contains("://"));
    ensure!(
        is_usable,
        "`{url}` is not a git URL such as https://host/owner/judge.git"
    );

    let (mut changes, mut kept) = (Changes::default(), Vec::new());
    if !changes.create(
        root.join(WORKFLOW),
        include_str!("templates/workflow.yml").replace("@URL@", url),
    ) {
        kept.push(root.join(WORKFLOW));
    }
    // A cases folder would end the judging of a collection, which lacks only its workflow.
    if is_collection {
        return Ok(Outcome {
            written: changes.apply(root)?,
            kept,
        });
    }
    // Half a sample beside the user's own files could make a pair that does not match.
    if ["problems/sum", "cases/sum"]
        .iter()
        .all(|folder| root.join(folder).symlink_metadata().is_err())
    {
        for (path, content) in SAMPLE {
            changes.create(root.join(path), content);
        }
    }
    add_the_frame(&mut changes, root, &mut kept);
    Ok(Outcome {
        written: changes.apply(root)?,
        kept,
    })
}

/// Makes a workspace of a root with no problems, and adds no sample or workflow. Returns the paths written.
pub fn bare(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let (mut changes, cases) = (Changes::default(), &workspace.settings.cases_dir);
    if workspace
        .root
        .join(settings::FILE_NAME)
        .symlink_metadata()
        .is_err()
    {
        add_the_frame(&mut changes, &workspace.root, &mut Vec::new());
    }
    std::fs::create_dir_all(cases).with_context(|| format!("cannot make {}", cases.display()))?;
    changes.apply(&workspace.root)
}

fn add_the_frame(changes: &mut Changes, root: &Path, kept: &mut Vec<PathBuf>) {
    let attributes = "# Cases are compared byte for byte.\n";
    if !changes.create(
        root.join(".gitattributes"),
        format!("{attributes}cases/** -text\n"),
    ) {
        kept.push(root.join(".gitattributes"));
        changes.create(
            root.join("cases/.gitattributes"),
            format!("{attributes}* -text\n"),
        );
    }
    changes.create(
        root.join(settings::FILE_NAME),
        include_str!("templates/settings.toml"),
    );
}

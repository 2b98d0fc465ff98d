//! `judge bundle`. Each bundle is also built here, by the bare compiler in an empty folder.

mod c_family;
mod handing_over;
mod python;
mod rust;

use crate::project::Project;

/// Makes a bundle, and gives its text. After `script` has built and run it, it must have printed 5.
#[track_caller]
fn bundle_that_adds(project: &Project, args: &str, file: &str, script: &str) -> String {
    let output = project.judge(&format!("bundle {args}"));
    output.exits(0);
    let site = Project::empty();
    let ran = site.write(file, &output.stdout).shell(script);
    assert_eq!(ran.exits(0).stdout, "5\n", "{}", output.stdout);
    output.stdout
}

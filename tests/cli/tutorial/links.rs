//! Checks that each link between the repository's pages leads to a file, and to a heading in it.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::project::REPOSITORY;

#[test]
fn every_link_in_the_manual_resolves() {
    let pages = pages();
    let mut broken = Vec::new();
    for page in pages {
        for link in links(&fs::read_to_string(&page).unwrap()) {
            if !link.contains("://") && !resolves(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn only_a_link_to_a_real_file_and_heading_resolves() {
    let readme = Path::new(REPOSITORY).join("README.md");
    for (link, is_good) in [
        ("LICENSE", true),
        ("#judge", true),
        ("CONTRIBUTING.md#contributing", true),
        ("NOTHING.md", false),
        ("#nothing", false),
        ("CONTRIBUTING.md#judge", false),
    ] {
        assert_eq!(resolves(&readme, link), is_good, "{link}");
    }
}

#[test]
fn code_blocks_hold_no_links_or_headings() {
    let page = "# A `.pbm` folder, 2025-09\n[a](b.md) ![c](d.png)\n```sh\n# e\nf[0](g)\n```\n";
    assert_eq!(links(page), ["b.md", "d.png"]);
    assert_eq!(anchors(page), ["a-pbm-folder-2025-09"]);
}

fn pages() -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for (folder, depth) in [("", 1), ("docs", usize::MAX), ("problems", 2)] {
        for entry in WalkDir::new(Path::new(REPOSITORY).join(folder)).max_depth(depth) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(path);
            }
        }
    }
    pages
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    if anchor.is_empty() {
        return target.exists();
    }
    fs::read_to_string(target).is_ok_and(|text| anchors(&text).contains(&anchor.to_owned()))
}

fn links(page: &str) -> Vec<String> {
    prose(page)
        .split("](")
        .skip(1)
        .map(|rest| rest.split(')').next().unwrap().to_owned())
        .collect()
}

fn anchors(page: &str) -> Vec<String> {
    prose(page)
        .lines()
        .filter(|line| line.starts_with('#'))
        .map(anchor)
        .collect()
}

/// The name that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim().to_lowercase();
    title
        .replace(' ', "-")
        .chars()
        .filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter))
        .collect()
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

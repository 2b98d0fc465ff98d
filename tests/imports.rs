//! No file or folder of the judge imports itself, by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use syn::{Item, UseTree, Visibility};

/// A module's path from the crate's root.
type Module = Vec<String>;

struct File {
    text: String,
    items: Vec<Item>,
}

#[test]
fn no_import_leads_in_a_circle() {
    let files = read_sources();
    let mut imports: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, file) in &files {
        for target in imports_of(module, file, &files) {
            if let Some((from, to)) = as_siblings(module, &target) {
                imports.entry(from).or_default().insert(to);
            }
        }
    }
    assert!(imports.len() > 50, "the imports were not found");

    let mut circles = String::new();
    for (from, targets) in &imports {
        for to in targets.iter().filter(|to| reaches(to, from, &imports)) {
            circles += &format!("{} -> {}\n", from.join("/"), to.join("/"));
        }
    }
    assert!(
        circles.is_empty(),
        "these imports are in circles:\n{circles}"
    );
}

fn read_sources() -> BTreeMap<Module, File> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new("src") {
        let path = entry.unwrap().into_path();
        let Some(name) = path.to_str().unwrap().strip_suffix(".rs") else {
            continue;
        };
        if name == "src/main" || name.ends_with("/tests") {
            continue;
        }
        let module = name.trim_end_matches("/mod").split('/').skip(1);
        let text = fs::read_to_string(&path).unwrap();
        let items = syn::parse_file(&text).unwrap().items;
        files.insert(module.map(str::to_owned).collect(), File { text, items });
    }
    files
}

/// The files that define what this one uses. A re-export is no use.
fn imports_of(module: &Module, file: &File, files: &BTreeMap<Module, File>) -> Vec<Module> {
    let has_code = file
        .items
        .iter()
        .any(|item| !matches!(item, Item::Mod(_) | Item::Use(_)));
    if !has_code {
        return Vec::new();
    }
    let mut targets = Vec::new();
    for item in &file.items {
        match item {
            Item::Use(import) => {
                let is_private = matches!(import.vis, Visibility::Inherited);
                for path in paths_in(&import.tree, module, files) {
                    let mentions = file.text.matches(path.last().unwrap().as_str()).count();
                    if is_private || mentions > 1 {
                        targets.extend(definer(&path, files));
                    }
                }
            }
            Item::Mod(child) if child.content.is_none() => {
                let call = format!("{}::", child.ident);
                let mut code = file.text.lines().filter(|line| !line.contains("use "));
                if code.any(|line| line.contains(&call)) {
                    targets.push(inside(module, &child.ident.to_string()));
                }
            }
            _ => {}
        }
    }
    targets
}

/// Each path that a `use` names in this crate, from the crate's root.
fn paths_in(tree: &UseTree, from: &Module, files: &BTreeMap<Module, File>) -> Vec<Module> {
    match tree {
        UseTree::Path(step) => {
            let next = match step.ident.to_string().as_str() {
                "crate" => Vec::new(),
                "self" => from.clone(),
                "super" => from[..from.len() - 1].to_vec(),
                name if files.contains_key(&inside(from, name)) => inside(from, name),
                _ => return Vec::new(),
            };
            paths_in(&step.tree, &next, files)
        }
        UseTree::Name(name) => vec![inside(from, &name.ident.to_string())],
        UseTree::Rename(name) => vec![inside(from, &name.ident.to_string())],
        UseTree::Glob(_) => vec![inside(from, "*")],
        UseTree::Group(group) => group
            .items
            .iter()
            .flat_map(|tree| paths_in(tree, from, files))
            .collect(),
    }
}

/// The file that defines what this path names. It follows re-exports.
fn definer(path: &Module, files: &BTreeMap<Module, File>) -> Option<Module> {
    if files.contains_key(path) {
        return Some(path.clone());
    }
    let (name, module) = path.split_last()?;
    let module = module.to_vec();
    for item in &files.get(&module)?.items {
        let Item::Use(import) = item else { continue };
        for mut source in paths_in(&import.tree, &module, files) {
            // `use self::Kind` in `Kind`'s own file leads nowhere.
            if source == *path {
                continue;
            }
            let exported = source.pop()?;
            if name != "self" && exported == *name
                || exported == "*" && defines(&files[&source], name)
            {
                return definer(&inside(&source, name), files);
            }
        }
    }
    Some(module)
}

fn defines(file: &File, name: &str) -> bool {
    let words: Vec<_> = file
        .text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .collect();
    let keywords = ["struct", "enum", "trait", "type", "const", "fn"];
    words
        .windows(2)
        .any(|pair| keywords.contains(&pair[0]) && pair[1] == name)
}

/// The two entries of one folder that hold these two modules.
fn as_siblings(from: &Module, to: &Module) -> Option<(Module, Module)> {
    let from = inside(from, "mod");
    let to = inside(to, "mod");
    let depth = from
        .iter()
        .zip(&to)
        .position(|(left, right)| left != right)?;
    Some((from[..=depth].to_vec(), to[..=depth].to_vec()))
}

fn reaches(start: &Module, goal: &Module, imports: &BTreeMap<Module, BTreeSet<Module>>) -> bool {
    let mut seen = BTreeSet::new();
    let mut waiting = vec![start];
    while let Some(module) = waiting.pop() {
        if seen.insert(module) {
            waiting.extend(imports.get(module).into_iter().flatten());
        }
    }
    seen.contains(goal)
}

fn inside(module: &Module, name: &str) -> Module {
    let mut path = module.clone();
    path.push(name.to_owned());
    path
}

//! Gives each student a name that no other has, and that a file can have.

use std::collections::HashMap;

use super::file_names::file_name;
use super::owners::Owner;
use crate::support::visible::first_characters;

/// At four bytes each, these still fit in a file's name.
const NAME_CHARACTERS: usize = 55;
const ID_CHARACTERS: usize = 12;

/// The labels differ even as the names of files on a disk that ignores case.
/// Namesakes get their ids first, and numbers if that is not enough.
pub fn of(owners: &[&Owner]) -> Vec<String> {
    let names = owners.iter().map(|owner| &owner.name);
    let mut labels: Vec<_> = names.map(|name| start_of(name, NAME_CHARACTERS)).collect();
    for (index, number) in namesakes(&labels) {
        labels[index] += &match &owners[index].id {
            Some(id) => format!(" ({})", start_of(id, ID_CHARACTERS)),
            None => format!(" ({number})"),
        };
    }
    loop {
        let left = namesakes(&labels);
        if left.is_empty() {
            return labels;
        }
        for (index, number) in left {
            labels[index] += &format!(" ({number})");
        }
    }
}

/// The index of each label that is not unique, with its number among its namesakes.
fn namesakes(labels: &[String]) -> Vec<(usize, usize)> {
    let mut bearers = HashMap::<_, Vec<_>>::new();
    for (index, label) in labels.iter().enumerate() {
        let name = file_name(label).to_lowercase();
        bearers.entry(name).or_default().push(index);
    }
    let shared = bearers.into_values().filter(|indices| indices.len() > 1);
    shared
        .flat_map(|indices| indices.into_iter().zip(1..))
        .collect()
}

fn start_of(text: &str, characters: usize) -> String {
    String::from_utf8_lossy(first_characters(text.as_bytes(), characters)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_are_told_apart() {
        let class = [
            ("Ann", Some("1"), "Ann (1) (1)"),
            ("ann", Some("2"), "ann (2)"),
            ("Ann (1)", None, "Ann (1) (2)"),
            ("a/b", None, "a/b (1)"),
            ("a:b", None, "a:b (2)"),
            ("Bo", Some("3"), "Bo"),
        ];
        let owners = class.map(|(name, id, _)| Owner {
            name: name.into(),
            id: id.map(Into::into),
            site: None,
        });
        assert_eq!(of(&owners.each_ref()), class.map(|(.., label)| label));
    }
}

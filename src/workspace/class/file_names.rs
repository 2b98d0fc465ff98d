//! Makes a file's name of a student's.

/// The name of a student's folder and page. It is safe on Windows too, where pages may be sent.
pub fn file_name(label: &str) -> String {
    let name = label.replace(is_unsafe, "_");
    match name.strip_prefix('.') {
        Some(rest) => format!("_{rest}"),
        None => name,
    }
}

fn is_unsafe(letter: char) -> bool {
    letter.is_control() || r#"<>:"/\|?*"#.contains(letter)
}

//! The class names that compiling and running a Java source need.

use super::tokens;

#[derive(Debug, PartialEq, Eq)]
pub struct JavaNames {
    /// The name that the compiler demands of the file.
    pub public_class: Option<String>,
    /// With its package.
    pub main_class: Option<String>,
}

/// Of several classes with a `main`, the public one is run; else the one named after the file, `Main`, or the first.
pub fn java_names(code: &str, file_stem: &str) -> JavaNames {
    let tokens: Vec<_> = tokens(code).collect();
    let (mut package, mut public_class, mut with_main) = (String::new(), None, Vec::new());
    // One entry per open brace: the type that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut public) = (None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ref rest @ ..] if scopes.is_empty() => {
                package = rest.iter().take_while(|&&token| token != ";").copied().chain(["."]).collect();
            }
            ["public", ..] => public = scopes.is_empty(),
            ["class" | "enum" | "interface" | "record", name, ..]
                if name.starts_with(|first: char| first.is_alphabetic() || first == '_') =>
            {
                declared = Some(name);
                if std::mem::take(&mut public) {
                    public_class = Some(name);
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] if !scopes.is_empty() => {
                with_main.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
            }
            _ => {}
        }
    }
    let mut preferred = public_class.into_iter().chain([file_stem, "Main"]);
    let main = preferred.find_map(|name| with_main.iter().find(|class| *class == name)).or(with_main.first());
    JavaNames {
        public_class: public_class.map(str::to_owned),
        main_class: main.map(|class| format!("{package}{class}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_need_not_be_the_public_one() {
        let code = "package a.b; public final class Tools { Object o = String.class; }\n class Go { class In {} public static void main(String[] x) {} }";
        assert_eq!(
            java_names(code, "s"),
            JavaNames { public_class: Some("Tools".into()), main_class: Some("a.b.Go".into()) }
        );
    }

    #[test]
    fn a_library_s_self_test_is_not_the_main_class() {
        let code = ["Tree", "Main", "Sum"].map(|name| format!("class {name} {{ static void main() {{}} }}")).concat();
        assert_eq!(["Sum", "other"].map(|stem| java_names(&code, stem).main_class.unwrap()), ["Sum", "Main"]);
    }
}

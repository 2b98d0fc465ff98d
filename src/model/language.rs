use std::collections::BTreeMap;

/// How to build and run sources of one kind. Commands are argument lists with `{placeholders}`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// Compiles, or only checks the syntax. Empty when there is nothing to do.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Arguments that make the compiler and the interpreter print their versions.
    pub version: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// What the runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
}

impl Language {
    pub fn builds_with(&self, placeholder: &str) -> bool {
        self.build.iter().any(|argument| argument.contains(placeholder))
    }

    pub fn is_rust(&self) -> bool {
        self.name == "rust"
    }

    pub fn is_python(&self) -> bool {
        self.name == "python"
    }

    pub fn is_java(&self) -> bool {
        self.name == "java"
    }

    pub fn is_javascript(&self) -> bool {
        self.name == "javascript"
    }

    pub fn is_go(&self) -> bool {
        self.name == "go"
    }

    pub fn is_c_family(&self) -> bool {
        self.name == "c" || self.name == "cpp"
    }
}

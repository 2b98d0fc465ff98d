//! Compiles a text that many builds share, with the command of one of them.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::build::context::BuildContext;
use crate::build::depfile;
use crate::build::placeholders::Placeholders;
use crate::build::tool::ToolCall;
use crate::build::toolchain::Toolchain;
use crate::inputs::{Aspect, Inputs};
use crate::model::Program;
use crate::process::{Job, Right, Supervisor};
use crate::support::digest::{Digest, Hasher};

/// A text of C++, by what it is compiled into.
#[derive(Serialize)]
pub enum SharedUnit {
    Header(String),
    Object(String),
}

pub struct UnitCompiler<'a> {
    pub path: &'a Path,
    /// The program whose command is used.
    pub program: &'a Program,
    pub toolchain: &'a Toolchain,
    pub context: BuildContext<'a>,
}

#[derive(Serialize, Deserialize)]
pub struct UnitRecord {
    /// The compiled file's name and digest. `None` when the text does not compile.
    pub product: Option<(String, Digest)>,
    pub inputs: Inputs,
    /// The headers that the text includes, directly or not.
    pub headers: Vec<OsString>,
}

impl SharedUnit {
    pub fn of_headers(names: &[String]) -> Self {
        let lines = names.iter().map(|name| format!("#include <{name}>\n"));
        Self::Header(lines.collect())
    }
}

impl UnitCompiler<'_> {
    pub fn key_of(&self, unit: &SharedUnit) -> Digest {
        Hasher::default()
            .digest(self.toolchain.digest)
            .value(unit)
            .finish()
    }

    /// `None` when the compiler did not finish, which says nothing of the text.
    pub fn compile(
        &self,
        unit: &SharedUnit,
        folder: &Path,
        supervisor: &mut Supervisor,
    ) -> Option<UnitRecord> {
        let (text, language_flag, source, product_name) = match unit {
            SharedUnit::Header(text) => (text, "-xc++-header", "headers.h", "headers.h.gch"),
            SharedUnit::Object(text) => (text, "-xc++", "unit.cc", "unit.o"),
        };
        fs::write(folder.join(source), text).ok()?;
        let placeholders = Placeholders::new(self.program, folder, folder);
        // Other programs will use the unit, so it may read nothing of this one's.
        let access = self.toolchain.access.clone();
        let access = access.map(|access| access.with(folder, Right::Write));
        let call = ToolCall {
            args: self.arguments(language_flag, source, &placeholders),
            env: placeholders.environment(),
            folder,
            time_limit: self.context.time_limit,
            access: access.as_ref(),
        };
        let job = Job {
            is_observed: true,
            ..call.job()
        };
        let outcome = supervisor.run(job).ok()?;
        if outcome.stopped.is_some() {
            return None;
        }

        let mut product = None;
        let path = folder.join(product_name);
        if outcome.succeeded() && fs::rename(placeholders.executable(), &path).is_ok() {
            product = Some((product_name.into(), Digest::of_file(&path).ok()?));
        }
        let disk = self.context.disk;
        let mut inputs = Inputs::default();
        let depfile = depfile::read(&placeholders.depfile());
        depfile.add_to(&mut inputs, folder, disk);
        inputs.add_compiler_reads(outcome.reads, Aspect::Content, disk);
        let headers = depfile.files.into_iter().filter(|file| file.is_absolute());
        Some(UnitRecord {
            product,
            inputs,
            headers: headers.map(OsString::from).collect(),
        })
    }

    /// The program's own command, with this source and no linking.
    fn arguments(
        &self,
        language_flag: &str,
        source: &str,
        placeholders: &Placeholders,
    ) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in self.program.language.build_command() {
            if word == "{sources}" {
                words.extend([language_flag, source].map(String::from));
            } else {
                words.push(word);
            }
        }
        words.extend(["-c", "-MD", "-MF", "{depfile}"].map(String::from));
        let mut args = placeholders.expand(&words);
        args[0] = self.path.into();
        args
    }
}

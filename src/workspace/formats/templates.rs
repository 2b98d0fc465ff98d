//! The download of a function problem holds a `main.*` that drives the student's function, and perhaps a
//! `code.*` to fill in. A student may also give those names to their own work, so their content decides.

use std::collections::BTreeSet;
use std::path::Path;

use super::attempts::carries_id;
use crate::model::Program;
use crate::support::files;
use crate::support::source::{self, Syntax};
use crate::workspace::programs;

/// The folders of one Jutge problem's cases: one for each language of its statement.
pub struct Downloads<'a>(pub Vec<&'a Path>);

impl Downloads<'_> {
    pub fn holds(&self, program: &Program, stem: &str) -> bool {
        self.0.contains(&program.folder()) && files::stem_of(&program.main) == stem
    }

    /// Gives each source its driver. Takes the templates out of `sources`, and returns those that a student
    /// may yet have worked on.
    pub fn apply_templates(&self, sources: &mut Vec<Program>) -> Vec<Program> {
        let has_own_work = sources.iter().any(|program| !self.holds(program, "main") && !self.holds(program, "code"));
        let mains = sources.iter().filter(|program| self.holds(program, "main") && !self.is_in_parts(program, sources));
        let mains: Vec<_> = mains.cloned().collect();

        // The functions that the problem asks for, in whichever language they show.
        let mut asked = BTreeSet::new();
        for main in &mains {
            let mut drives = false;
            for program in sources.iter_mut().filter(|program| !self.holds(program, "main")) {
                let names = supplied(program, main);
                drives |= !names.is_empty();
                if !names.is_empty() && (program.driver.is_none() || program.folder() == main.folder()) {
                    program.driver = Some(main.main.clone());
                }
                asked.extend(names);
            }
            let code = source::read(&main.main);
            asked.extend(syntax_of(main).iter().flat_map(|syntax| syntax.promised(&code)).map(str::to_owned));
            sources.retain(|program| !drives || program != main);
        }

        let is_template = |program: &mut Program| {
            let (syntax, code) = (syntax_of(program), || source::read(&program.main));
            match mains.contains(program) {
                true => asked.iter().any(|name| syntax.is_none_or(|syntax| syntax.leaves_open(&code(), name))),
                false => {
                    self.holds(program, "code")
                        && (has_own_work || syntax.is_some_and(|syntax| syntax.is_blank(&code())))
                }
            }
        };
        let templates = sources.extract_if(.., is_template);
        templates.filter(|template| template.driver.is_some() || programs::has_main(template)).collect()
    }

    /// Whether `main` has headers of its own, or sources beside it that are no rival versions of one function.
    fn is_in_parts(&self, main: &Program, sources: &[Program]) -> bool {
        let is_beside = |program: &&Program| program.folder() == main.folder() && !carries_id(program);
        let may_be_a_part = |program: &&Program| !self.holds(program, "code") && !programs::has_main(program);
        let parts = sources.iter().filter(is_beside).filter(|program| program.language == main.language);
        let supplies: BTreeSet<_> = parts.filter(may_be_a_part).map(|part| supplied(part, main)).collect();
        let is_linked = main.language.is_c_family() && supplies.iter().any(Vec::is_empty);
        supplies.iter().filter(|names| !names.is_empty()).count() > 1
            || (is_linked && supplies.len() == 1)
            || !source::local_includes(&main.main).is_empty()
    }
}

fn syntax_of(program: &Program) -> Option<Syntax> {
    let language = &program.language;
    language.is_c_family().then_some(Syntax::C).or(language.is_python().then_some(Syntax::Python))
}

/// The names that `main` leaves open and `program` defines.
fn supplied(program: &Program, main: &Program) -> Vec<String> {
    let Some(syntax) = syntax_of(main).filter(|_| program.language == main.language) else { return Vec::new() };
    let (code, main_code) = (source::read(&program.main), source::read(&main.main));
    let names: BTreeSet<_> = syntax.definitions(&code).into_iter().collect();
    names.into_iter().filter(|name| syntax.leaves_open(&main_code, name)).map(str::to_owned).collect()
}

//! An input that is GLSL.

use std::path::{Path, PathBuf};

use spirea::glsl::Options;
use spirea_files::includes::{Includes, Search};
use spirea_files::names::named_stage;

use super::depfile::RuleArgs;
use super::outcome::Failure;
use super::request::Compiler;

/// One input that is GLSL.
pub(crate) struct Glsl {
    pub(crate) text: String,
    pub(crate) options: Options,
    path: Option<PathBuf>,
    includes: Includes,
}

impl Glsl {
    /// `path` is `None` for standard input.
    pub(super) fn new(
        text: String,
        path: Option<&Path>,
        Compiler { args, env, .. }: Compiler,
    ) -> Result<Self, Failure> {
        let mut options = args.options();
        options.target_env = env;
        // A pragma counts for more than the name, but for less than a stage in the options.
        options.stage = args.stage.or_else(|| named_stage(path?).filter(|_| !text.contains("shader_stage")));
        let search = Search { folders: args.include_dir.clone(), option: "-I DIR", headers: args.headers.clone() };
        let includes = Includes::attach(&mut options, path, search);
        for other in &args.with {
            let failed = |error| Failure::io(&format!("cannot read `{}`: {error}", other.display()));
            options.more_sources.push(includes.add_source(other).map_err(failed)?);
        }
        Ok(Self { text, options, path: path.map(Path::to_owned), includes })
    }

    /// The rule for Make that lists the files read so far, for the module that would go beside the source.
    pub(crate) fn rule(&self, args: &RuleArgs) -> Result<Vec<u8>, Failure> {
        let source = self.path.as_deref();
        let module = source.unwrap_or(Path::new("stdin")).with_added_extension("spv");
        args.rule(&module, source, &self.included()).map_err(|error| Failure::io(&error.to_string()))
    }

    /// Whether it can include a file. A backslash may split the word.
    pub(super) fn may_include(&self) -> bool {
        let more = self.options.more_sources.iter().map(|(_, text)| text);
        more.chain([&self.text, &self.options.preamble]).any(|text| text.contains("include") || text.contains('\\'))
    }

    /// The files that compiling it has included so far.
    pub(super) fn included(&self) -> Vec<PathBuf> {
        self.includes.included()
    }
}

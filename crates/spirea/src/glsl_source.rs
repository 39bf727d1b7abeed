//! GLSL given in place of a module, kept so that diagnostics can point into it.

use std::mem;
use std::sync::OnceLock;

use spirea_diagnostic::Diagnostic as Found;
use spirea_glsl_in::{DebugSymbols, Options};
use spirea_spirv::Module;
use spirea_val::{Options as ValidateOptions, ValidModule};

use crate::compile::{UNNAMED, compile_unchecked, invalid_output, leave_out_module, with_lines};
use crate::{Diagnostic, Error};

#[derive(Clone)]
pub(crate) struct GlslSource {
    text: String,
    /// They always have a file name.
    options: Options,
    /// What the compiler's output must follow.
    own_rules: ValidateOptions,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) included: Vec<String>,
    /// A second compilation, which records lines.
    words_with_lines: OnceLock<Option<Vec<u32>>>,
    module_with_lines: OnceLock<Option<ValidModule<'static>>>,
    /// What has been done to the module since it was compiled.
    #[cfg(feature = "optimize")]
    optimizations: Vec<spirea_opt::Options>,
}

impl GlslSource {
    /// Compiles `text`, and gives its module with the rules that this has passed.
    ///
    /// Those are the compiler's own. They also imply `wanted`, if one pass can show that the module follows both.
    pub(crate) fn compile(
        text: &str,
        options: &Options,
        wanted: &ValidateOptions,
    ) -> Result<(Self, ValidModule<'static>, ValidateOptions), Error> {
        let mut options = options.clone();
        options.file_name.get_or_insert_with(|| UNNAMED.to_owned());
        let (mut compiled, own_rules) = compile_unchecked(text, &options)?;
        let (valid, passed) = validate(mem::take(&mut compiled.words), &own_rules, wanted)
            .map_err(|found| invalid_output(text, &options, &compiled, &own_rules, found))?;
        let source = Self {
            text: text.to_owned(),
            warnings: Diagnostic::all_in(options.file_name.as_deref(), compiled.warnings),
            included: compiled.included,
            options,
            own_rules,
            words_with_lines: OnceLock::new(),
            module_with_lines: OnceLock::new(),
            #[cfg(feature = "optimize")]
            optimizations: Vec::new(),
        };
        Ok((source, valid, passed))
    }

    /// The module with the lines of the source, unless the first compilation recorded them.
    pub(crate) fn with_lines(&self) -> Option<&ValidModule<'static>> {
        let validated = || {
            let module = Module::from_words(self.words_with_lines()?.to_vec()).ok()?;
            let valid = spirea_val::validate(module, &self.own_rules).ok();
            #[cfg(feature = "optimize")]
            let valid = self
                .optimizations
                .iter()
                .try_fold(valid?, |it, step| spirea_opt::optimize(&it, step, &self.own_rules).ok());
            valid
        };
        self.module_with_lines.get_or_init(validated).as_ref()
    }

    /// The source of the module after one more optimisation. After one that is not given, lines are not to be had.
    #[cfg(feature = "optimize")]
    pub(crate) fn followed_by(&self, step: Option<&spirea_opt::Options>) -> Self {
        let mut source = self.clone();
        source.optimizations.extend(step.cloned());
        source.module_with_lines = OnceLock::new();
        if step.is_none() {
            source.words_with_lines = OnceLock::from(None);
        }
        source
    }

    /// Does now whatever needs the includer, since its files may change or go.
    pub(crate) fn finish_including(&self) {
        if !self.included.is_empty() {
            self.words_with_lines();
        }
    }

    fn words_with_lines(&self) -> Option<&[u32]> {
        if self.options.debug_info && self.options.debug_symbols == DebugSymbols::Off {
            return None;
        }
        let compile = || Some(spirea_glsl_in::compile(&self.text, &with_lines(&self.options).0).ok()?.words);
        self.words_with_lines.get_or_init(compile).as_deref()
    }

    /// The compiler's warnings, and then `located` in terms of the GLSL.
    pub(crate) fn in_source(&self, located: Vec<Found>) -> Vec<Diagnostic> {
        let file_name = self.options.file_name.as_deref().unwrap_or(UNNAMED);
        let in_source = |mut found: Found| {
            leave_out_module(&mut found, file_name);
            found.input_name = Some(file_name.to_owned());
            Diagnostic(found)
        };
        self.warnings.iter().cloned().chain(located.into_iter().map(in_source)).collect()
    }
}

/// Tries both sets of rules at once, and then only `own`, so that the errors are never about `wanted`.
fn validate(
    words: Vec<u32>,
    own: &ValidateOptions,
    wanted: &ValidateOptions,
) -> Result<(ValidModule<'static>, ValidateOptions), Vec<Found>> {
    let mut module = Module::from_words(words).map_err(|error| vec![error])?;
    if let Some(both) = own.and(wanted) {
        match spirea_val::validate(module, &both) {
            Ok(valid) => return Ok((valid, both)),
            Err(rejected) => module = *rejected.module,
        }
    }
    spirea_val::validate(module, own).map(|valid| (valid, own.clone())).map_err(|mut rejected| {
        spirea_text::locate(&rejected.module, &mut rejected.errors);
        rejected.errors
    })
}

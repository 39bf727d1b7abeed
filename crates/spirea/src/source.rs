//! GLSL or WGSL given in place of a module, kept so that diagnostics can point into it.

use std::borrow::Cow;
use std::mem;
use std::sync::{Arc, OnceLock};

use spirea_diagnostic::Diagnostic as Found;
use spirea_spirv::Module;
use spirea_val::{Options as ValidateOptions, ValidModule};

use crate::own_output::{UNNAMED, leave_out_module};
use crate::{Diagnostic, Error};

/// A source and its module, which follows the compiler's own rules. With them are rules that imply the caller's too, if
/// one pass has shown that the module follows both.
pub(crate) type Compiled<'a> = (Arc<Source<'a>>, ValidModule<'static>, Option<ValidateOptions>);

#[derive(Clone)]
#[cfg_attr(
    all(feature = "glsl", feature = "wgsl-in"),
    expect(clippy::large_enum_variant, reason = "its source is on the heap already")
)]
enum Language<'a> {
    #[cfg(feature = "glsl")]
    Glsl(Cow<'a, spirea_glsl_in::Options>),
    #[cfg(feature = "wgsl-in")]
    Wgsl(Cow<'a, spirea_wgsl_in::Options>),
}

#[derive(Clone)]
pub(crate) struct Source<'a> {
    text: Cow<'a, str>,
    language: Language<'a>,
    /// What the compiler's output must follow.
    pub(crate) own_rules: ValidateOptions,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) included: Vec<String>,
    /// Whether the module is still what the compiler wrote.
    #[cfg_attr(not(all(feature = "wgsl-in", feature = "_wgsl")), expect(dead_code))]
    is_as_compiled: bool,
    /// A second compilation, which records lines.
    words_with_lines: OnceLock<Option<Vec<u32>>>,
    module_with_lines: OnceLock<Option<ValidModule<'static>>>,
    /// What has been done to the module since it was compiled.
    #[cfg(feature = "optimize")]
    optimizations: Vec<spirea_opt::Options>,
}

impl<'a> Source<'a> {
    #[cfg(feature = "glsl")]
    pub(crate) fn glsl(
        text: Cow<'a, str>,
        options: Cow<'a, spirea_glsl_in::Options>,
        wanted: &ValidateOptions,
    ) -> Result<Compiled<'a>, Error> {
        use crate::compile::{compile_unchecked, invalid_output};
        let file_name = options.file_name.as_deref().or(Some(UNNAMED));
        let (mut compiled, own_rules) = compile_unchecked(&text, file_name, &options)?;
        let (valid, passed) = validate(mem::take(&mut compiled.words), &own_rules, wanted).map_err(|found| {
            Error::in_glsl(file_name, invalid_output(&text, &options, &compiled, &own_rules, found))
        })?;
        let source = Self::new(text, Language::Glsl(options), own_rules, compiled.warnings, compiled.included);
        Ok((source, valid, passed))
    }

    #[cfg(feature = "wgsl-in")]
    pub(crate) fn wgsl(
        text: &str,
        options: &spirea_wgsl_in::Options,
        wanted: &ValidateOptions,
    ) -> Result<Compiled<'a>, Error> {
        use crate::wgsl::reading::{compile_unchecked, invalid_output};
        let mut options = options.clone();
        options.file_name.get_or_insert_with(|| UNNAMED.to_owned());
        let (mut compiled, own_rules) = compile_unchecked(text, &options)?;
        let (valid, passed) = validate(mem::take(&mut compiled.words), &own_rules, wanted)
            .map_err(|found| invalid_output(&options, found))?;
        let language = Language::Wgsl(Cow::Owned(options));
        Ok((Self::new(text.to_owned().into(), language, own_rules, compiled.warnings, Vec::new()), valid, passed))
    }

    fn new(
        text: Cow<'a, str>,
        language: Language<'a>,
        own_rules: ValidateOptions,
        warnings: Vec<Found>,
        included: Vec<String>,
    ) -> Arc<Self> {
        Arc::new(Self {
            text,
            warnings: Diagnostic::all_in(Some(language.file_name()), warnings),
            included,
            language,
            is_as_compiled: true,
            own_rules,
            words_with_lines: OnceLock::new(),
            module_with_lines: OnceLock::new(),
            #[cfg(feature = "optimize")]
            optimizations: Vec::new(),
        })
    }

    /// The WGSL that says just what the module does, and how that was compiled.
    #[cfg(all(feature = "wgsl-in", feature = "_wgsl"))]
    pub(crate) fn as_wgsl(&self) -> Option<(&str, &spirea_wgsl_in::Options)> {
        match &self.language {
            Language::Wgsl(options) if self.is_as_compiled => Some((&self.text, options)),
            _ => None,
        }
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
    pub(crate) fn followed_by(&self, step: Option<&spirea_opt::Options>) -> Source<'static> {
        Source {
            text: self.text.to_string().into(),
            language: match &self.language {
                #[cfg(feature = "glsl")]
                Language::Glsl(options) => Language::Glsl(Cow::Owned(options.clone().into_owned())),
                #[cfg(feature = "wgsl-in")]
                Language::Wgsl(options) => Language::Wgsl(Cow::Owned(options.clone().into_owned())),
            },
            own_rules: self.own_rules.clone(),
            warnings: self.warnings.clone(),
            included: self.included.clone(),
            is_as_compiled: false,
            words_with_lines: if step.is_some() { self.words_with_lines.clone() } else { OnceLock::from(None) },
            module_with_lines: OnceLock::new(),
            optimizations: self.optimizations.iter().chain(step).cloned().collect(),
        }
    }

    /// Does now whatever needs the includer, since its files may change or go.
    pub(crate) fn finish_including(&self) {
        if !self.included.is_empty() {
            self.words_with_lines();
        }
    }

    fn words_with_lines(&self) -> Option<&[u32]> {
        self.words_with_lines.get_or_init(|| self.language.compile_with_lines(&self.text)).as_deref()
    }

    /// The compiler's warnings, and then `located` in terms of the source.
    pub(crate) fn in_source(&self, located: Vec<Found>) -> Vec<Diagnostic> {
        if located.is_empty() && self.warnings.is_empty() {
            return Vec::new();
        }
        let file_name = self.language.file_name();
        let in_source = |mut found: Found| {
            leave_out_module(&mut found, file_name);
            found.input_name = Some(file_name.to_owned());
            Diagnostic(found)
        };
        self.warnings.iter().cloned().chain(located.into_iter().map(in_source)).collect()
    }
}

impl Language<'_> {
    fn file_name(&self) -> &str {
        let name = match self {
            #[cfg(feature = "glsl")]
            Self::Glsl(options) => &options.file_name,
            #[cfg(feature = "wgsl-in")]
            Self::Wgsl(options) => &options.file_name,
        };
        name.as_deref().unwrap_or(UNNAMED)
    }

    /// `None` if the first compilation recorded them.
    fn compile_with_lines(&self, text: &str) -> Option<Vec<u32>> {
        match self {
            #[cfg(feature = "glsl")]
            Self::Glsl(options)
                if !options.debug_info || options.debug_symbols != spirea_glsl_in::DebugSymbols::Off =>
            {
                Some(spirea_glsl_in::compile(text, &crate::compile::with_lines(options).0).ok()?.words)
            }
            #[cfg(feature = "wgsl-in")]
            Self::Wgsl(options) if !options.debug_info => {
                let mut options = spirea_wgsl_in::Options::clone(options);
                options.debug_info = true;
                Some(spirea_wgsl_in::compile(text, &options).ok()?.words)
            }
            _ => None,
        }
    }
}

/// Tries both sets of rules at once, and then only `own`, so that the errors are never about `wanted`.
fn validate(
    words: Vec<u32>,
    own: &ValidateOptions,
    wanted: &ValidateOptions,
) -> Result<(ValidModule<'static>, Option<ValidateOptions>), Vec<Found>> {
    let mut module = Module::from_words(words).map_err(|error| vec![error])?;
    if let Some(both) = own.and(wanted) {
        match spirea_val::validate(module, &both) {
            Ok(valid) => return Ok((valid, Some(both))),
            Err(rejected) => module = *rejected.module,
        }
    }
    spirea_val::validate(module, own).map(|valid| (valid, None)).map_err(|mut rejected| {
        spirea_text::locate(&rejected.module, &mut rejected.errors);
        rejected.errors
    })
}

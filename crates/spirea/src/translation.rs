//! What the translations to every target share.

use spirea_back::options::TargetOptions;
use spirea_back::pipeline::{self, Linked};
use spirea_diagnostic::Diagnostic as Found;
use spirea_val::ValidModule;

use crate::loaded::Loaded;
use crate::several::each;
use crate::{Diagnostic, Error, Input, LinkError, SourceMap};

/// A module in a high-level language. `R` is that target's reflection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation<R> {
    /// The code.
    pub text: String,
    /// What the host must make and bind to run it. It is there when the option `reflect` is set.
    pub reflection: Option<R>,
    /// Where each part of the code came from. It is there when the option `source_map` is set.
    pub source_map: Option<SourceMap>,
    /// Each way in which the code may not do what the module does.
    pub warnings: Vec<Diagnostic>,
}

#[cfg(any(feature = "msl", feature = "hlsl", feature = "glsl-out"))]
pub(crate) fn translate<O: TargetOptions, R>(
    module: Input<'_>,
    options: &O,
    back_end: impl Fn(&ValidModule<'_>, &O) -> Result<pipeline::Translation<R>, Vec<Found>>,
) -> Result<Translation<R>, Error> {
    translate_loaded(module.load(options.common().validation)?, options, back_end)
}

pub(crate) fn translate_loaded<O: TargetOptions, R>(
    mut loaded: Loaded<'_>,
    options: &O,
    back_end: impl Fn(&ValidModule<'_>, &O) -> Result<pipeline::Translation<R>, Vec<Found>>,
) -> Result<Translation<R>, Error> {
    if options.common().source_map {
        loaded.record_lines();
    }
    let ((text, reflection, source_map), warnings) = loaded.run(|valid| {
        let translation = back_end(valid, options)?;
        Ok(((translation.text, translation.reflection, translation.source_map), translation.warnings))
    })?;
    Ok(Translation { text, reflection, source_map, warnings })
}

pub(crate) fn link<O: TargetOptions, R>(
    modules: &[Input<'_>],
    options: &O,
    back_end: impl Fn(&[ValidModule<'_>], &O) -> Linked<Vec<pipeline::Translation<R>>>,
) -> Result<Vec<Translation<R>>, LinkError> {
    let mut loaded = each(modules, |module| module.load(options.common().validation))?;
    if options.common().source_map {
        loaded.iter_mut().for_each(Loaded::record_lines);
    }
    let mut valid: Vec<_> = loaded.iter().map(|input| input.valid.clone()).collect();
    let mut outcome = back_end(&valid, options);
    let is_silent = outcome.as_ref().is_ok_and(|all| all.iter().all(|it| it.warnings.is_empty()));
    if !is_silent && loaded.iter().any(|input| input.with_lines().is_some()) {
        valid = loaded.iter().map(|input| input.with_lines().unwrap_or(&input.valid).clone()).collect();
        outcome = back_end(&valid, options);
    }
    let located = |(index, translation): (usize, pipeline::Translation<R>)| Translation {
        text: translation.text,
        reflection: translation.reflection,
        source_map: translation.source_map,
        warnings: loaded[index].origin.locate(&valid[index], translation.warnings),
    };
    let all = outcome.map_err(|faults| LinkError::located(&loaded, &valid, faults))?;
    Ok(all.into_iter().enumerate().map(located).collect())
}

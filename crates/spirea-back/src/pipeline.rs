//! Takes one module, or the stages of a pipeline, through the parts of a back end.
//!
//! Each module is lowered alone. If that shows the stages to differ where the target wants them alike, they are lowered
//! again under an agreement. Then their resources are placed together, and each is written and described.

use spirea_diagnostic::Diagnostic;
use spirea_ir::passes::count_uses;
use spirea_ir::{Admission, Module, Result, SourceLines};
use spirea_val::ValidModule;

use crate::approximation::Approximation;
use crate::link::{Fault, each};
use crate::options::{Common, TargetOptions};
use crate::print::source_map::SourceMap;
use crate::print::writer::Written;
use crate::runner::{Job, Lowered, Pass, name_instruction};

/// What a step on several modules gives, or its refusals.
pub type Linked<T> = std::result::Result<T, Vec<Fault>>;

/// The parts of a back end. `Self` is what its passes work out that has no place in the IR.
pub trait BackEnd: Sized + 'static {
    type Options: TargetOptions;
    /// What a module must do for the sake of the others. The default asks nothing.
    type Agreement: Default + PartialEq;
    type Reflection;

    const PASSES: &'static [(&'static str, Pass<Self>)];

    fn admission(options: &Self::Options) -> Admission;
    fn new(m: &Module, options: &Self::Options, agreement: &Self::Agreement, allowed: Vec<Approximation>) -> Self;
    /// Looks at modules that were lowered alone. It may warn of them, too.
    fn agree(alone: &[Lowered<Self>], warnings: &mut Vec<Fault>) -> Linked<Self::Agreement>;
    fn assign_slots(modules: &mut [Lowered<Self>]) -> Linked<()>;
    fn write(&self, m: &Module) -> Result<Written>;
    fn reflect(&self, m: &Module, written: &Written) -> Self::Reflection;
    fn take_warnings(&mut self) -> Vec<Diagnostic>;
}

#[derive(Clone, Debug)]
pub struct Translation<R> {
    pub text: String,
    pub reflection: Option<R>,
    pub source_map: Option<SourceMap>,
    pub warnings: Vec<Diagnostic>,
}

/// Gives the translation, or a refusal of each feature that stands in its way.
pub fn translate<B: BackEnd>(
    module: &ValidModule<'_>,
    options: &B::Options,
) -> std::result::Result<Translation<B::Reflection>, Vec<Diagnostic>> {
    let mut lowered = [lower::<B>(module, options, &B::Agreement::default())?];
    B::assign_slots(&mut lowered).map_err(|faults| faults.into_iter().map(|fault| fault.1).collect::<Vec<_>>())?;
    finish(module, &mut lowered[0], options.common()).map_err(|error| vec![error])
}

/// Gives a translation for each module; or the refusals of each, or the two sides of a conflict.
pub fn link<B: BackEnd>(modules: &[ValidModule<'_>], options: &B::Options) -> Linked<Vec<Translation<B::Reflection>>> {
    let mut lowered = each(modules, |module| lower::<B>(module, options, &B::Agreement::default()))?;
    let mut warnings = Vec::new();
    let agreement = B::agree(&lowered, &mut warnings)?;
    if agreement != B::Agreement::default() {
        lowered = each(modules, |module| lower(module, options, &agreement))?;
    }
    B::assign_slots(&mut lowered)?;
    let translation =
        |(index, lowered)| finish(&modules[index], lowered, options.common()).map_err(|error| vec![(index, error)]);
    let mut translations: Vec<_> = lowered.iter_mut().enumerate().map(translation).collect::<Linked<_>>()?;
    warnings.into_iter().for_each(|(index, warning)| translations[index].warnings.push(warning));
    Ok(translations)
}

fn lower<B: BackEnd>(
    module: &ValidModule<'_>,
    options: &B::Options,
    agreement: &B::Agreement,
) -> std::result::Result<Lowered<B>, Vec<Diagnostic>> {
    let context = &|m: &Module, allowed| B::new(m, options, agreement, allowed);
    let Common { spec_constants, entry_points, allow: allowed, .. } = options.common();
    let admission = B::admission(options);
    Job { module, spec_constants, entry_points, allowed, admission, passes: B::PASSES, context }.lower()
}

fn finish<B: BackEnd>(
    module: &ValidModule<'_>,
    Lowered { m, cx }: &mut Lowered<B>,
    options: Common<'_>,
) -> Result<Translation<B::Reflection>> {
    count_uses(m);
    let written = cx.write(m).map_err(|error| name_instruction(module, error))?;
    let reflection = options.reflect.then(|| cx.reflect(m, &written));
    let source_map =
        options.source_map.then(|| SourceMap::new(&written.text, &written.trail, &SourceLines::new(module)));
    Ok(Translation { text: written.text, reflection, source_map, warnings: cx.take_warnings() })
}

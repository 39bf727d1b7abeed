//! Translates the modules of one pipeline, or one module by itself.
//!
//! Each module is lowered alone. If that shows the stages to differ where WebGPU wants them alike, they are lowered
//! again under an [`Agreement`]. Then their resources are placed together, and what still differs is a conflict.

mod agreement;
mod conflicts;
mod slots;

use spirea_back::link::{Fault, Interfaces, agree_on_varyings, each, unwritten_inputs};
use spirea_back::pipeline;
use spirea_back::print::source_map::SourceMap;
use spirea_back::runner::{Job, Lowered, name_instruction};
use spirea_diagnostic::Diagnostic;
use spirea_ir::passes::count_uses;
use spirea_ir::{Module, SourceLines};
use spirea_val::ValidModule;

pub(crate) use self::slots::MAX_GROUPS;
use crate::admission::admission;
use crate::context::{Agreement, Context, NO_AGREEMENT};
use crate::options::Options;
use crate::reflection::Finished;
use crate::reflection::data::Reflection;
use crate::write::Written;
use crate::{passes, reflection, write};

pub type Translation = pipeline::Translation<Reflection>;

/// Gives the translation, or a refusal of each feature that stands in its way.
pub fn translate(module: &ValidModule<'_>, options: &Options) -> Result<Translation, Vec<Diagnostic>> {
    let mut lowered = [lower(module, options, &NO_AGREEMENT)?];
    if lowered[0].m.entry_points.len() > 1 || options.reflect {
        let finished = finish(std::slice::from_ref(module), &mut lowered, options, false);
        return finished.map(|mut all| all.remove(0)).map_err(|faults| faults.into_iter().map(|it| it.1).collect());
    }
    // One entry point has nothing to conflict with.
    let refusal = |error| vec![name_instruction(module, error)];
    prepare(&mut lowered, options, false).map_err(|fault| refusal(fault.1))?;
    let [Lowered { m, cx }] = &mut lowered;
    let written = write::write(m, cx).map_err(refusal)?;
    cx.report.warnings.extend(conflicts::unbindable_format(m, cx));
    let (source_map, warnings) = (source_map(module, &written, options), std::mem::take(&mut cx.report.warnings));
    Ok(Translation { source_map, text: written.text, reflection: None, warnings })
}

/// Gives a translation for each module; or the refusals of each, or the two sides of a conflict.
pub fn link(modules: &[ValidModule<'_>], options: &Options) -> Result<Vec<Translation>, Vec<Fault>> {
    let mut alone = each(modules, |module| lower(module, options, &NO_AGREEMENT))?;
    if !options.clip_varyings && alone.iter().any(|it| it.cx.reads_clip_distances) {
        return link(modules, &Options { clip_varyings: true, ..options.clone() });
    }
    let varyings = agree_on_varyings(&interfaces(&alone))?;
    let (agreement, agreed_options) = agreement::resources(&alone, options, varyings);
    if agreement == NO_AGREEMENT && agreed_options == *options {
        return finish(modules, &mut alone, options, true);
    }
    let mut together = match each(modules, |module| lower(module, &agreed_options, &agreement)) {
        Ok(together) => together,
        // A stage cannot give way, so the difference stands as a conflict.
        Err(faults) => {
            let explain = |(module, conflict): Fault| {
                (module, conflict.note(format_args!("they cannot be made alike: {}", faults[0].1.message)))
            };
            return match finish(modules, &mut alone, options, true) {
                Ok(_) => Err(faults),
                Err(sides) => Err(sides.into_iter().map(explain).collect()),
            };
        }
    };
    for (module, warning) in unwritten_inputs(&interfaces(&alone)) {
        together[module].cx.report.warnings.push(warning);
    }
    finish(modules, &mut together, options, true)
}

/// Leaves only the slots to settle.
fn lower(
    module: &ValidModule<'_>,
    options: &Options,
    agreement: &Agreement,
) -> Result<Lowered<Context>, Vec<Diagnostic>> {
    let context = &|m: &Module, allowed| Context::new(m, options, agreement, allowed);
    let Options { spec_constants, entry_points, allow: allowed, .. } = options;
    let admission = admission(options);
    Job { module, spec_constants, entry_points, allowed, admission, passes: passes::ALL, context }.lower()
}

fn interfaces(modules: &[Lowered<Context>]) -> Vec<Interfaces<'_>> {
    modules.iter().map(|it| Interfaces { entry_points: &it.m.entry_points, signatures: &it.cx.signatures }).collect()
}

/// Leaves only the writing.
fn prepare(lowered: &mut [Lowered<Context>], options: &Options, is_linked: bool) -> Result<(), Fault> {
    slots::assign_slots(lowered, options, is_linked)?;
    lowered.iter_mut().for_each(|it| count_uses(&mut it.m));
    Ok(())
}

fn source_map(module: &ValidModule<'_>, written: &Written, options: &Options) -> Option<SourceMap> {
    options.source_map.then(|| SourceMap::new(&written.text, &written.trail, &SourceLines::new(module)))
}

fn finish(
    modules: &[ValidModule<'_>],
    lowered: &mut [Lowered<Context>],
    options: &Options,
    is_linked: bool,
) -> Result<Vec<Translation>, Vec<Fault>> {
    let fault = |(index, error): Fault| vec![(index, name_instruction(&modules[index], error))];
    prepare(lowered, options, is_linked).map_err(fault)?;
    let mut finished = Vec::with_capacity(lowered.len());
    for (index, Lowered { m, cx }) in lowered.iter().enumerate() {
        finished.push(Finished::new(m, cx, write::write(m, cx).map_err(|error| fault((index, error)))?));
    }
    let conflict = conflicts::find(&finished);
    if let Some(conflict) = conflict.as_ref().filter(|_| is_linked) {
        return Err(conflict.errors());
    }
    let reflections: Vec<_> =
        finished.iter().map(|own| options.reflect.then(|| reflection::reflect(own, &finished))).collect();
    let translation = |(index, (Finished { m, cx, written, .. }, reflection))| {
        let mut warnings = cx.report.warnings.clone();
        warnings.extend(conflict.as_ref().map(conflicts::Conflict::warning));
        warnings.extend(conflicts::unbindable_format(m, cx));
        Translation {
            source_map: source_map(&modules[index], &written, options),
            text: written.text,
            reflection,
            warnings,
        }
    };
    Ok(finished.into_iter().zip(reflections).enumerate().map(translation).collect())
}

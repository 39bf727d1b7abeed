//! Translates the modules of one pipeline, or one module by itself.
//!
//! Each module is lowered alone. If that shows the stages to differ where WebGPU wants them alike, they are lowered
//! again under an [`Agreement`]. Then their resources are placed together, and what still differs is a conflict.

mod agreement;
mod conflicts;
mod slots;

pub(crate) use agreement::Agreement;
use spirea_diagnostic::{Diagnostic, Place};
use spirea_ir::{ImportOptions, Module};
use spirea_val::ValidModule;

use crate::context::Context;
use crate::reflection::{self, Finished};
use crate::{Options, Translation, passes, write};

/// An error, with the index of the module that it is in.
pub type Fault = (usize, Diagnostic);

/// A module in which only the slots are left to settle.
struct Lowered<'o> {
    m: Module,
    cx: Context<'o>,
}

pub fn translate(module: &ValidModule<'_>, options: &Options) -> Result<Translation, Diagnostic> {
    let mut lowered = [lower(module, options, Agreement::default())?];
    let finished = finish(std::slice::from_ref(module), &mut lowered, options, false);
    finished.map(|mut all| all.remove(0)).map_err(|mut faults| faults.remove(0).1)
}

/// Gives a translation for each module; or one fault, or the two sides of a conflict.
pub fn link(modules: &[ValidModule<'_>], options: &Options) -> Result<Vec<Translation>, Vec<Fault>> {
    let mut alone = lower_all(modules, options, &Agreement::default()).map_err(|fault| vec![fault])?;
    let varyings = agreement::varyings(&alone)?;
    let (agreement, agreed_options) = agreement::resources(&alone, options, varyings);
    if agreement == Agreement::default() && agreed_options == *options {
        return finish(modules, &mut alone, options, true);
    }
    let mut together = match lower_all(modules, &agreed_options, &agreement) {
        Ok(together) => together,
        // A stage cannot give way, so the difference stands as a conflict.
        Err((module, error)) => {
            let explain = |(module, conflict): Fault| {
                (module, conflict.note(format_args!("they cannot be made alike: {}", error.message)))
            };
            return match finish(modules, &mut alone, options, true) {
                Ok(_) => Err(vec![(module, error)]),
                Err(sides) => Err(sides.into_iter().map(explain).collect()),
            };
        }
    };
    for (module, warning) in agreement::unwritten_inputs(&alone) {
        together[module].cx.warnings.push(warning);
    }
    finish(modules, &mut together, options, true)
}

fn lower_all<'o>(
    modules: &[ValidModule<'_>],
    options: &'o Options,
    agreement: &Agreement,
) -> Result<Vec<Lowered<'o>>, Fault> {
    let lower = |(index, module)| lower(module, options, agreement.clone()).map_err(|error| (index, error));
    modules.iter().enumerate().map(lower).collect()
}

fn lower<'o>(module: &ValidModule<'_>, options: &'o Options, agreement: Agreement) -> Result<Lowered<'o>, Diagnostic> {
    let attempt = || {
        let Options { spec_constants, entry_points, .. } = options;
        let mut m = spirea_ir::import(module, ImportOptions { spec_constants, entry_points })?;
        let mut cx = Context::new(&m, options);
        cx.agreement = agreement;
        passes::run(&mut m, &mut cx, passes::ALL)?;
        Ok(Lowered { m, cx })
    };
    attempt().map_err(|error| name_instruction(module, error))
}

fn finish(
    modules: &[ValidModule<'_>],
    lowered: &mut [Lowered<'_>],
    options: &Options,
    is_linked: bool,
) -> Result<Vec<Translation>, Vec<Fault>> {
    let fault = |(index, error): Fault| vec![(index, name_instruction(&modules[index], error))];
    slots::assign_slots(lowered, options, is_linked).map_err(fault)?;
    if let [Lowered { m, cx }] = lowered
        && m.entry_points.len() == 1
        && !options.reflect
    {
        // One entry point has nothing to conflict with.
        let text = write::write(m, cx).map_err(|error| fault((0, error)))?.text;
        cx.warnings.extend(conflicts::unbindable_format(m, cx));
        return Ok(vec![Translation { text, reflection: None, warnings: std::mem::take(&mut cx.warnings) }]);
    }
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
    let translation = |(Finished { m, cx, written, .. }, reflection)| {
        let mut warnings = cx.warnings.clone();
        warnings.extend(conflict.as_ref().map(conflicts::Conflict::warning));
        warnings.extend(conflicts::unbindable_format(m, cx));
        Translation { text: written.text, reflection, warnings }
    };
    Ok(finished.into_iter().zip(reflections).map(translation).collect())
}

fn place(instruction: u32) -> Place {
    Place { instruction, word: None }
}

/// Passes know a refused instruction only by its index.
fn name_instruction(module: &ValidModule<'_>, mut error: Diagnostic) -> Diagnostic {
    if let Some(name) = error.instruction().map(|index| format!("`{}`", module.inst(index).name()))
        && !error.message.contains(&name)
    {
        error.message = format!("{} (in {name})", error.message);
    }
    error
}

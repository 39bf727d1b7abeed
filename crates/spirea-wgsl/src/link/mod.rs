//! Translates the modules of one pipeline, or one module by itself.
//!
//! Each module is lowered alone. If that shows the stages to differ where WebGPU wants them alike, they are lowered
//! again under an [`Agreement`]. Then their resources are placed together, and what still differs is a conflict.

mod agreement;
mod conflicts;
mod lower;
mod slots;

pub(crate) use agreement::Agreement;
use spirea_diagnostic::{Diagnostic, Place};
use spirea_val::ValidModule;

use self::lower::{Lowered, lower, name_instruction};
use crate::reflection::{self, Finished};
use crate::{Options, Translation, write};

/// An error, with the index of the module that it is in.
pub type Fault = (usize, Diagnostic);

/// Gives the translation, or a refusal of each feature that stands in its way.
pub fn translate(module: &ValidModule<'_>, options: &Options) -> Result<Translation, Vec<Diagnostic>> {
    let mut lowered = [lower(module, options, &Agreement::default())?];
    let finished = finish(std::slice::from_ref(module), &mut lowered, options, false);
    finished.map(|mut all| all.remove(0)).map_err(|faults| faults.into_iter().map(|fault| fault.1).collect())
}

/// Gives a translation for each module; or the refusals of each, or the two sides of a conflict.
pub fn link(modules: &[ValidModule<'_>], options: &Options) -> Result<Vec<Translation>, Vec<Fault>> {
    let mut alone = lower_all(modules, options, &Agreement::default())?;
    let varyings = agreement::varyings(&alone)?;
    let (agreement, agreed_options) = agreement::resources(&alone, options, varyings);
    if agreement == Agreement::default() && agreed_options == *options {
        return finish(modules, &mut alone, options, true);
    }
    let mut together = match lower_all(modules, &agreed_options, &agreement) {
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
    for (module, warning) in agreement::unwritten_inputs(&alone) {
        together[module].cx.warnings.push(warning);
    }
    finish(modules, &mut together, options, true)
}

fn lower_all<'o>(
    modules: &[ValidModule<'_>],
    options: &'o Options,
    agreement: &Agreement,
) -> Result<Vec<Lowered<'o>>, Vec<Fault>> {
    let (mut all, mut faults) = (Vec::with_capacity(modules.len()), Vec::new());
    for (index, module) in modules.iter().enumerate() {
        match lower(module, options, agreement) {
            Ok(lowered) => all.push(lowered),
            Err(refusals) => faults.extend(refusals.into_iter().map(|refusal| (index, refusal))),
        }
    }
    if faults.is_empty() { Ok(all) } else { Err(faults) }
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

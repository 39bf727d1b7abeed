//! From SPIR-V to WGSL. This crate is internal: use the `spirea` crate.
//!
//! `passes` leaves only what WGSL can say, so that `write` only prints.

mod approximation;
mod context;
mod formats;
mod intrinsics;
mod options;
mod passes;
mod reflection;
mod refusal;
mod write;

pub use approximation::Approximation;
pub use formats::{StorageFormat, UnknownStorageFormat};
pub use options::{Descriptor, DescriptorOptions, Options, Part, Slot, Source};
pub use reflection::data as reflected;
use spirea_diagnostic::{Code, Diagnostic};
use spirea_ir::ImportOptions;
use spirea_val::ValidModule;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[&Code]] = &[refusal::CODES, approximation::CODES];

#[derive(Clone, Debug)]
pub struct Translation {
    pub text: String,
    pub reflection: reflected::Reflection,
    pub warnings: Vec<Diagnostic>,
}

pub fn translate(module: &ValidModule<'_>, options: &Options) -> Result<Translation, Diagnostic> {
    lower_and_write(module, options).map_err(|error| name_instruction(module, error))
}

fn lower_and_write(module: &ValidModule<'_>, options: &Options) -> Result<Translation, Diagnostic> {
    let mut m = spirea_ir::import(module, ImportOptions { spec_constants: &options.spec_constants })?;
    let mut cx = context::Context::new(&m, options);
    passes::run(&mut m, &mut cx, passes::ALL)?;
    let written = write::write(&m, &cx)?;
    let pipeline = [reflection::Finished::new(&m, &cx, &written)];
    let reflection = reflection::reflect(&pipeline[0], &pipeline);
    drop(pipeline);
    Ok(Translation { text: written.text, reflection, warnings: cx.warnings })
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

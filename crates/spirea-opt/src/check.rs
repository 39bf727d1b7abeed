//! Validation of what the passes make, so that a fault in one is an error here and not in a driver.

use spirea_diagnostic::{Diagnostic, Kind};
use spirea_val::{Options as ValidateOptions, ValidModule};

use crate::codes::{INVALID_RESULT, SPECIALIZATION};
use crate::form::{Module, Numbering};

/// Values from the host can break rules that the defaults followed, as an array of no length does.
pub(crate) fn specialized(module: &Module, rules: &ValidateOptions) -> Result<(), Diagnostic> {
    let blame =
        |error| Diagnostic::invalid(SPECIALIZATION, format!("with these constants the module is not valid: {error}"));
    written(module, Numbering::Compact, rules).map(drop).map_err(blame)
}

pub(crate) fn optimized(
    module: &Module,
    numbering: Numbering<'_>,
    rules: &ValidateOptions,
) -> Result<ValidModule<'static>, Diagnostic> {
    written(module, numbering, rules).map_err(|error| {
        Diagnostic::new(Kind::Internal, INVALID_RESULT, format!("the optimised module is not valid: {error}"))
            .help("this is a fault in spirea; please report it, with the input")
    })
}

/// The error is the message of the first rule that is broken. Its ids are not those of the input.
pub(crate) fn written(
    module: &Module,
    numbering: Numbering<'_>,
    rules: &ValidateOptions,
) -> Result<ValidModule<'static>, String> {
    let read = spirea_spirv::Module::from_words(module.write(numbering));
    let valid = read.and_then(|read| spirea_val::validate(read, rules).map_err(|mut it| it.errors.swap_remove(0)));
    valid.map_err(|error| error.message.replace('%', "id "))
}

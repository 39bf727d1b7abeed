//! GLSL's built-in functions, variables and constants, as static tables.
//!
//! They are only data: `check/builtins` and `emit/builtins` say what the enums in a row mean.
//!
//! To add a function, add a row to the table of its family in `functions/`. Each of its overloads has a result and
//! parameters, which are fixed, or written with a generic type, or of a `Form` that follows from the arguments. It also
//! says where it is available and its `Lowering`. `checked` adds a `Rule` that types cannot state. A call with
//! constant arguments is folded if `check/builtins/fold.rs` knows the instruction that it is emitted as.
//!
//! To add a variable or a block, add a row in `variables.rs`; to add a constant, in `constants.rs`.

mod constants;
pub(crate) mod functions;
pub(crate) mod lowering;
pub(crate) mod overload;
pub(crate) mod shorthand;
mod variables;

pub(crate) use constants::Constant;
pub(crate) use overload::Overload;
pub(crate) use variables::{Block, MAX_VIEWS, PASSED_THROUGH, Variable, is_about_subgroup};

use crate::extensions::ExtensionSet;
use crate::options::Stage;

/// All overloads of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function(pub &'static [Overload]);

impl Function {
    /// Whether some of its arguments may be the names of functions.
    pub(crate) fn takes_functions(self) -> bool {
        self.0.iter().any(Overload::takes_functions)
    }
}

/// The function of this name, in any version. The checker asks once for each name that is called.
pub(crate) fn function(name: &str) -> Option<Function> {
    functions::find(name).map(Function)
}

/// The variable of this name that is in no block: that of `stage` if it has one, and else that of any stage.
/// The checker reports it if it is not available.
pub(crate) fn variable(name: &str, stage: Stage) -> Option<&'static Variable> {
    let mut named = variables::VARIABLES.iter().filter(|it| it.name == name);
    named.clone().find(|it| it.availability.stages.has(stage)).or_else(|| named.next())
}

/// The built-in blocks of a stage.
pub(crate) fn blocks(stage: Stage, extensions: ExtensionSet) -> impl Iterator<Item = &'static Block> {
    variables::BLOCKS.iter().filter(move |block| {
        block.stages.has(stage) && block.extension.is_none_or(|extension| extensions.contains(extension))
    })
}

/// The constant of this name. `gl_WorkGroupSize` and `gl_EnableOpacityMicromapEXT` are the checker's.
pub(crate) fn constant(name: &str) -> Option<&'static Constant> {
    constants::CONSTANTS.iter().find(|it| it.name == name)
}

/// The names of the functions, to suggest one for a misspelt name.
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    functions::names()
}

/// The names of the variables and constants, to suggest one for a misspelt name.
pub(crate) fn variable_names() -> impl Iterator<Item = &'static str> {
    variables::VARIABLES.iter().map(|it| it.name).chain(constants::CONSTANTS.iter().map(|it| it.name))
}

//! GLSL's built-in functions, variables and constants, as static tables.
//!
//! The checker and the emitter know built-ins only through the functions of this file.
//!
//! To add a function, add a row to the table of its family in `functions/`. Each of its overloads has a result and
//! parameters, which are fixed, or written with a generic type, or worked out from the types of the arguments. It also
//! says where it is available and how it is emitted. `checked` adds the rules that types cannot state. A call with
//! constant arguments is folded if `fold.rs` knows the instruction that it is emitted as.
//!
//! To add a variable or a block, add a row in `variables.rs`; to add a constant, in `constants.rs`.

mod call;
mod constants;
mod fold;
mod functions;
mod lowering;
mod overload;
mod shorthand;
mod variables;

use call::Call;
pub(crate) use constants::Constant;
pub(crate) use fold::fold;
pub(crate) use functions::has_derivatives;
pub(crate) use lowering::emit;
pub(crate) use overload::Overload;
use overload::ResultPrecision;
use smallvec::SmallVec;
pub(crate) use variables::{Block, Variable, check_variable, is_volatile, use_variable};

use crate::Stage;
use crate::availability::Availability;
use crate::check::{Candidates, Checker};
use crate::preprocess::Version;
use crate::source::Span;
use crate::tree::{ExprId, Number, Precision, Shader};
use crate::types::Type;

/// The scalars of a folded call.
pub(crate) type Folded = SmallVec<[Number; 16]>;

/// All overloads of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function(&'static [Overload]);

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

/// Whether the shader has a built-in function of this name.
pub(crate) fn is_available(cx: &Checker, name: &str, span: Span) -> bool {
    functions::find(name).is_some_and(|overloads| overloads.iter().any(|it| cx.is_available(&it.availability, span)))
}

/// Offers the available overloads that might take a call's arguments. The checker chooses one, converts the arguments
/// that are only read, and checks that the others can be written.
pub(crate) fn offer(function: Function, candidates: &mut Candidates) {
    for overload in function.0 {
        if !candidates.is_settled() && candidates.cx.is_available(&overload.availability, candidates.span) {
            overload.offer(candidates);
        }
    }
}

/// After a call has failed: what is lacking, if that is why. It is that of an overload that is not available here.
pub(crate) fn lacking(cx: &Checker, function: Function, arguments: &[Type], span: Span) -> Option<Availability> {
    let is_available = |it: &&Overload| cx.is_available(&it.availability, span);
    let would_match = |overload: &&'static Overload| {
        let mut candidates = Candidates::new(cx, arguments, span);
        overload.offer(&mut candidates);
        !candidates.is_empty()
    };
    let found = function.0.iter().filter(|it| !is_available(it)).find(would_match);
    found.or(function.0.first().filter(|_| !function.0.iter().any(|it| is_available(&it)))).map(|it| it.availability)
}

/// After a call has failed: the overloads to show, each like `vec3 cross(vec3, vec3)`.
pub(crate) fn describe(cx: &Checker, name: &str, function: Function, arguments: &[Type], span: Span) -> Vec<String> {
    let available = function.0.iter().filter(|it| cx.is_available(&it.availability, span));
    let signatures = available.flat_map(|overload| overload.nearest(cx, arguments));
    signatures.map(|signature| cx.show_signature(name, &signature)).collect()
}

/// Checks what the types of the chosen overload leave unsaid. The arguments have been converted.
pub(crate) fn check(cx: &mut Checker, name: &str, overload: &Overload, arguments: &[ExprId], span: Span) {
    cx.note_use(&overload.availability, span, &format_args!("`{name}`"));
    if let Some(check) = overload.check {
        check(cx, &Call { name, lowering: overload.lowering, arguments, span });
    }
}

/// The precision of a call's result, for a type that has one.
pub(crate) fn precision(shader: &Shader, version: Version, overload: &Overload, arguments: &[ExprId]) -> Precision {
    let mut precisions = arguments.iter().map(|&argument| shader[argument].precision);
    match overload.precision {
        ResultPrecision::Highest => precisions.max().unwrap_or_default(),
        ResultPrecision::First => precisions.next().unwrap_or_default(),
        ResultPrecision::MediumInEs if version.is_es() => Precision::Medium,
        ResultPrecision::MediumInEs | ResultPrecision::High => Precision::High,
    }
}

/// The variable of this name that is in no block: that of `stage` if it has one, and else that of any stage.
/// The checker reports it if it is not available.
pub(crate) fn variable(name: &str, stage: Stage) -> Option<&'static Variable> {
    let named = variables::VARIABLES.iter().filter(|it| it.name == name);
    named.min_by_key(|it| !it.availability.stages.has(stage))
}

/// The built-in blocks of a stage.
pub(crate) fn blocks(stage: Stage) -> impl Iterator<Item = &'static Block> {
    variables::BLOCKS.iter().filter(move |block| block.stages.has(stage))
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

//! GLSL's built-in functions, variables and constants, as static tables.
//!
//! The checker and the emitter know built-ins only through the functions of this file.
//!
//! To add a function, add a row to `FUNCTIONS`, in order of name. Each of its overloads has a result and parameters
//! written with a generic type, the component types and sizes which that may take, where it is available, and how it
//! is emitted. One that fits no pattern gives its own `signature` from the types of the arguments. `checked` adds the
//! rules that types cannot state, and `folded` makes calls with constant arguments constant.
//!
//! To add a variable, a block or a constant, add a row in `variables.rs`.

mod functions;
mod overload;
mod variables;

use overload::Lowering;
pub(crate) use overload::Overload;
use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::{BuiltIn, Capability};
pub(crate) use variables::{Block, Constant, Variable};

use crate::Stage;
use crate::availability::Availability;
use crate::check::{Candidates, Checker, Signature};
use crate::emit::Emitter;
use crate::source::Span;
use crate::tree::{ExprId, Number, Shader, Storage};
use crate::types::Type;

/// The codes that only built-ins report.
pub(crate) const CODES: &[&spirea_diagnostic::Code] = &[];

/// The scalars of a folded call.
pub(crate) type Folded = SmallVec<[Number; 16]>;

/// All overloads of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function(&'static [Overload]);

/// The function of this name, in any version. The checker asks once for each name that is called.
pub(crate) fn function(name: &str) -> Option<Function> {
    let table = functions::FUNCTIONS;
    table.binary_search_by_key(&name, |row| row.0).ok().map(|index| Function(table[index].1))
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
    if let Some(check) = overload.check {
        check(cx, name, arguments, span);
    }
}

/// The value of a call whose arguments are all constants, if it has one.
pub(crate) fn fold(shader: &Shader, overload: &Overload, arguments: &[ExprId], result: Type) -> Option<Folded> {
    overload.fold?(shader, arguments, result)
}

/// Emits a call, evaluating its arguments. The id of a `void` call is not used.
pub(crate) fn emit(emitter: &mut Emitter, overload: &Overload, arguments: &[ExprId], result: Type) -> Id {
    match overload.lowering {
        Lowering::Op(op) => {
            let operands = emitter.values(arguments);
            emitter.op(op, result, &operands)
        }
        Lowering::Glsl(op) => {
            let mut operands = emitter.values(arguments);
            for (operand, &argument) in operands.iter_mut().zip(arguments) {
                if emitter.shader[argument].ty.is_scalar() {
                    *operand = emitter.splat(*operand, result);
                }
            }
            emitter.glsl(op.word(), result, &operands)
        }
        Lowering::Custom(emit) => emit(emitter, arguments, result),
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
    variables::CONSTANTS.iter().find(|it| it.name == name)
}

/// Declares what using a variable, or a member of a block, takes in this stage. The checker adds `DepthReplacing`.
pub(crate) fn use_variable(emitter: &mut Emitter, built_in: BuiltIn, _storage: Storage) {
    match (built_in, emitter.stage) {
        (BuiltIn::PointSize, Stage::Geometry) => emitter.module.capability(Capability::GeometryPointSize),
        _ => emitter.module.satisfy(&built_in.info().requires),
    }
}

/// The names of the functions, to suggest one for a misspelt name.
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    functions::FUNCTIONS.iter().map(|row| row.0)
}

/// The names of the variables and constants, to suggest one for a misspelt name.
pub(crate) fn variable_names() -> impl Iterator<Item = &'static str> {
    variables::VARIABLES.iter().map(|it| it.name).chain(variables::CONSTANTS.iter().map(|it| it.name))
}

/// Gives the one signature that might take arguments of these types.
type MakeSignature = fn(&Checker, &'static Overload, &[Type]) -> Option<Signature>;

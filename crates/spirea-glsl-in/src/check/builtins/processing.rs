//! The rules of Qualcomm's image processing, whose textures are made for one purpose.

use spirea_spirv::grammar::Op::*;

use super::call::Call;
use crate::builtins::lowering::Lowering::{self, Around};
use crate::builtins::lowering::Recipe;
use crate::check::Checker;
use crate::codes;
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::{Flags, Storage};
use crate::source::Report;
use crate::tree::{ExprKind, Shader};

/// What a function makes of the texture and the sampler in one argument.
fn purposes(lowering: Lowering, index: usize) -> [Flags; 2] {
    let none = Flags::empty();
    let Around(op, Recipe::Process) = lowering else { return [none; 2] };
    match (op, index) {
        (ImageSampleWeightedQCOM, 2) => [Flags::WEIGHTS, none],
        (ImageSampleWeightedQCOM | ImageBoxFilterQCOM, _) => [none; 2],
        (ImageBlockMatchWindowSADQCOM | ImageBlockMatchWindowSSDQCOM, 0 | 2) => {
            [Flags::MATCHED_TEXTURE, Flags::MATCHED_SAMPLER]
        }
        (_, 0 | 2) => [Flags::MATCHED_TEXTURE, none],
        _ => [none; 2],
    }
}

/// The variables that hold the texture and the sampler of a handle.
fn variables(shader: &Shader, handle: ExprId) -> [Option<VariableId>; 2] {
    match shader[shader.whole(handle)].kind {
        ExprKind::Construct(parts) if shader[handle].ty.is_opaque() => {
            [0, 1].map(|index| shader.root(shader.arguments[parts][index]))
        }
        _ => [shader.root(handle); 2],
    }
}

pub(super) fn check(cx: &mut Checker, call: &Call) {
    cx.context.require_spirv(spirea_spirv::Version::V1_4, call.span, format_args!("`{}`", call.name));
    for (index, &argument) in call.arguments.iter().enumerate() {
        let uses = variables(&cx.shader, argument).into_iter().zip(purposes(call.lowering, index));
        for (variable, purpose) in uses.filter(|(_, purpose)| !purpose.is_empty()) {
            // SPIR-V says the purpose on the variable.
            match variable.filter(|&it| cx.shader[it].storage == Storage::Uniform && !cx.shader[it].is_in_heap()) {
                Some(variable) => cx.shader[variable].qualifiers.flags |= purpose,
                None => {
                    let message = format!("`{}` on a parameter or on a heap is not supported", call.name);
                    return cx.report(Report::unsupported(codes::UNSUPPORTED, cx.span(argument), message));
                }
            }
        }
    }
}

/// Reports the calls that use a texture or a sampler for anything but the purpose that it has come to have.
#[cold]
pub(crate) fn check_other_uses(cx: &mut Checker) {
    let shader = &cx.shader;
    for (_, expr) in shader.exprs.iter() {
        let (lowering, arguments) = match expr.kind {
            ExprKind::Builtin(overload, arguments) => (Some(overload.lowering), arguments),
            ExprKind::Call(_, arguments) => (None, arguments),
            _ => continue,
        };
        for (index, &argument) in shader.arguments[arguments].iter().enumerate() {
            let [wanted, _] = lowering.map_or([Flags::empty(); 2], |lowering| purposes(lowering, index));
            let is_misused = |&it: &VariableId| {
                let given = shader[it].qualifiers.flags & Flags::PURPOSE;
                !given.is_empty() && (wanted.is_empty() || given.contains(Flags::WEIGHTS) != (wanted == Flags::WEIGHTS))
            };
            if let Some(variable) = variables(shader, argument).into_iter().flatten().find(is_misused) {
                let message = format!(
                    "`{}` is used for weights or to match blocks, so it can have no other use",
                    shader[variable].name
                );
                cx.context.error(codes::ARGUMENT, shader[argument].span, message);
            }
        }
    }
}

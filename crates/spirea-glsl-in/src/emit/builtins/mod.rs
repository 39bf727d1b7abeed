//! How a call of a built-in function becomes instructions.

mod atomic;
mod barrier;
mod bits;
mod cooperative;
mod debug;
mod image;
mod math;
mod ray;
mod semantics;
mod stage;
mod subgroup;
mod tensor;
mod texture;
mod variables;

use smallvec::SmallVec;
use spirea_spirv::builder::Word;
use spirea_spirv::grammar::{GlslOp, Op};
use spirea_spirv::{Id, words};

use super::Emitter;
use crate::builtins::Overload;
use crate::builtins::functions::amd::AmdSet;
use crate::builtins::lowering::{ByFamily, GlslRecipe, Lowering, Recipe};
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::types::{Scalar, Type};

pub(super) use variables::use_variable;

/// Emits a call, evaluating its arguments. The id of a `void` call is not used.
pub(super) fn built_in_call(emitter: &mut Emitter, overload: &Overload, arguments: &[ExprId], result: Type) -> Id {
    match overload.lowering {
        Lowering::Core(op) => core(emitter, op, arguments, result),
        Lowering::CoreFor(ops) => core(emitter, ops.choose(emitter.shader.scalar_of(arguments[0])), arguments, result),
        Lowering::Amd(set, opcodes) => amd(emitter, set, opcodes, arguments, result),
        Lowering::Glsl(op) => glsl(emitter, op, arguments, result),
        Lowering::GlslFor(ops) => glsl(emitter, ops.choose(emitter.shader.scalar_of(arguments[0])), arguments, result),
        Lowering::Each(op) => each(emitter, op, arguments, result),
        Lowering::Around(op, recipe) => around(emitter, op, recipe, arguments, result),
        Lowering::AroundGlsl(op, recipe) => around_glsl(emitter, op, recipe, arguments, result),
        Lowering::Lookup(lookup) => lookup.emit(emitter, arguments),
        Lowering::Atomic(atomic) => atomic.emit(emitter, arguments, result),
        Lowering::Barrier(barrier) => barrier.emit(emitter, arguments),
        Lowering::Subgroup(subgroup) => subgroup.emit(emitter, arguments, result),
    }
}

fn around(emitter: &mut Emitter, op: Op, recipe: Recipe, arguments: &[ExprId], result: Type) -> Id {
    let emit = match recipe {
        Recipe::NoOperands => return emitter.op(op, result, words![]),
        Recipe::NarrowMask => {
            let mask = emitter.value(arguments[0]);
            return subgroup::narrow_mask(emitter, mask);
        }
        Recipe::ReadClock(scope) => return debug::read_clock(emitter, op, scope, result),
        Recipe::In32Bits => bits::in_32_bits,
        Recipe::CountWide => bits::count_wide,
        Recipe::IntegerDot => bits::integer_dot,
        Recipe::InTwoWords => bits::in_two_words,
        Recipe::Saturate => bits::saturate,
        Recipe::MatrixTransfer => cooperative::transfer,
        Recipe::MultiplyAdd => cooperative::multiply_add,
        Recipe::Print => debug::print,
        Recipe::Abort => debug::abort,
        Recipe::Query => image::query,
        Recipe::TexelAccess => image::access,
        Recipe::SubpassLoad => image::subpass_load,
        Recipe::Select => math::select,
        Recipe::Dot => math::dot,
        Recipe::Invoke(shared) => return ray::invoke(emitter, op, shared, arguments),
        Recipe::IntoLast => into_last,
        Recipe::OnVectors => cooperative::on_vectors,
        Recipe::ElementAccess => image::access_elements,
        Recipe::FragmentFetch => image::fetch_fragment,
        Recipe::Process => image::process,
        Recipe::Partition => subgroup::partition,
        Recipe::Intersection => ray::intersection,
        Recipe::Differentiate => stage::differentiate,
        Recipe::Interlock => stage::lock,
        Recipe::ToFirstStream => stage::to_first_stream,
        Recipe::LaunchMeshes => stage::launch_meshes,
        Recipe::Ballot => subgroup::ballot,
        Recipe::TensorTransfer => tensor::transfer,
        Recipe::MatrixMap => tensor::map,
    };
    emit(emitter, op, arguments, result)
}

fn around_glsl(emitter: &mut Emitter, op: GlslOp, recipe: GlslRecipe, arguments: &[ExprId], result: Type) -> Id {
    let emit = match recipe {
        GlslRecipe::AsGiven => glsl_as_given,
        GlslRecipe::FindBit => bits::find_bit,
        GlslRecipe::InTwoParts => math::in_two_parts,
        GlslRecipe::Interpolate => stage::interpolate,
    };
    emit(emitter, op, arguments, result)
}

fn core(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let operands = operands(emitter, arguments);
    finish(emitter, op, result, &operands)
}

fn amd(emitter: &mut Emitter, set: AmdSet, opcodes: ByFamily<u8>, arguments: &[ExprId], result: Type) -> Id {
    emitter.module.extension(set.extension());
    let import = emitter.module.import(set.extension().name());
    let opcode = opcodes.choose(result.scalar().unwrap_or(Scalar::U32)).into();
    if set == AmdSet::ExplicitVertex {
        return stage::read_input(emitter, import, opcode, arguments);
    }
    let operands = operands(emitter, arguments);
    emitter.extended(import, opcode, result, &operands)
}

fn into_last(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let Some((&target, arguments)) = arguments.split_last() else { return Id::NONE };
    let operands = operands(emitter, arguments);
    let output = emitter.output(target);
    let ty = emitter.shader[target].ty;
    let value = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, value, ty);
    Id::NONE
}

fn each(emitter: &mut Emitter, op: BinaryOp, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let operands = widened(emitter, arguments, shader[arguments[0]].ty);
    if result.is_matrix() {
        return emitter.columnwise(op, result, [(operands[0], result), (operands[1], result)]);
    }
    emitter.componentwise(op, shader.scalar_of(arguments[0]), result, operands[0], operands[1])
}

/// Evaluates arguments. A ray query or a hit object, which has no value, gives its pointer.
fn operands(emitter: &mut Emitter, arguments: &[ExprId]) -> SmallVec<[Id; 8]> {
    let mut operands = SmallVec::new();
    for &argument in arguments {
        operands.push(match emitter.shader[argument].ty {
            Type::RayQuery | Type::HitObject(_) => pointer(emitter, argument),
            ty => {
                emitter.compute_with(ty);
                emitter.value(argument)
            }
        });
    }
    operands
}

fn pointer(emitter: &mut Emitter, argument: ExprId) -> Id {
    let place = emitter.place(argument);
    emitter.pointer(&place)
}

/// Adds an instruction that has a result unless `result` is `void`.
fn finish(emitter: &mut Emitter, op: Op, result: Type, operands: &[impl Word]) -> Id {
    if result != Type::Void {
        return emitter.op(op, result, operands);
    }
    emitter.instruction(op, operands);
    Id::NONE
}

/// The two members of a struct that an instruction gave.
fn split(emitter: &mut Emitter, pair: Id, [first, second]: [Type; 2]) -> [Id; 2] {
    [(first, 0), (second, 1)].map(|(ty, index)| emitter.op(Op::CompositeExtract, ty, words![pair, index]))
}

/// Evaluates arguments, and gives the scalars among them the shape of `shape`.
fn widened(emitter: &mut Emitter, arguments: &[ExprId], shape: Type) -> SmallVec<[Id; 8]> {
    let mut operands = SmallVec::new();
    for &argument in arguments {
        let ty = emitter.shader[argument].ty;
        operands.push(if let Some(constant) = widened_constant(emitter, argument, shape) {
            constant
        } else {
            emitter.compute_with(ty);
            let value = emitter.value(argument);
            if ty.is_scalar() { emitter.splat(value, shape) } else { value }
        });
    }
    operands
}

fn widened_constant(emitter: &mut Emitter, argument: ExprId, shape: Type) -> Option<Id> {
    let shader = emitter.shader;
    match (shader[argument].ty, shader.constant(argument), shape.components()) {
        (Type::Scalar(_), Some(&[value]), Some(count @ 2..=4)) => {
            Some(emitter.constant(shape, &[value; 4][..count as usize]))
        }
        _ => None,
    }
}

fn glsl(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    let operands = widened(emitter, arguments, result);
    emitter.glsl(op.word(), result, &operands)
}

/// An instruction of `GLSL.std.450` whose scalar operands stay scalars.
fn glsl_as_given(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    let operands = operands(emitter, arguments);
    emitter.glsl(op.word(), result, &operands)
}

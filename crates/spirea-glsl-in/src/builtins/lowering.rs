//! How a call becomes instructions.

use smallvec::SmallVec;
use spirea_spirv::builder::Word;
use spirea_spirv::grammar::{GlslOp, Op};
use spirea_spirv::{Id, words};

use super::Overload;
use super::functions::{Atomic, Barrier, Lookup, Subgroup};
use crate::emit::Emitter;
use crate::tree::{BinaryOp, ExprId, Shader};
use crate::types::{Family, Scalar, Type};

#[derive(Clone, Copy, Debug)]
pub(super) enum Lowering {
    /// One instruction, whose operands are the arguments.
    Core(Op),
    /// Scalar arguments are widened to the result's shape.
    Glsl(GlslOp),
    /// Like `Glsl`, by the components of the first argument.
    GlslFor(ByFamily<GlslOp>),
    /// An operator, on each component.
    Each(BinaryOp),
    /// A function that is told its main instruction.
    Around(Op, fn(&mut Emitter, Op, &[ExprId], Type) -> Id),
    /// Like `Around`, for `GLSL.std.450`.
    AroundGlsl(GlslOp, fn(&mut Emitter, GlslOp, &[ExprId], Type) -> Id),
    Lookup(Lookup),
    Atomic(Atomic),
    Barrier(Barrier),
    Subgroup(Subgroup),
}

/// One choice each for signed integers, unsigned integers and floats.
#[derive(Clone, Copy, Debug)]
pub(super) struct ByFamily<T>(pub T, pub T, pub T);

impl<T: Copy> ByFamily<T> {
    pub(super) const fn all(choice: T) -> Self {
        Self(choice, choice, choice)
    }

    pub(super) fn choose(self, scalar: Scalar) -> T {
        match scalar.family() {
            Family::Signed => self.0,
            Family::Unsigned | Family::Bool => self.1,
            Family::Float | Family::Encoded(_) => self.2,
        }
    }
}

/// The component type of a numeric argument.
pub(super) fn scalar_of(shader: &Shader, argument: ExprId) -> Scalar {
    shader[argument].ty.scalar().unwrap_or(Scalar::F32)
}

/// Emits a call, evaluating its arguments. The id of a `void` call is not used.
pub(crate) fn emit(emitter: &mut Emitter, overload: &Overload, arguments: &[ExprId], result: Type) -> Id {
    match overload.lowering {
        Lowering::Core(op) => core(emitter, op, arguments, result),
        Lowering::Glsl(op) => glsl(emitter, op, arguments, result),
        Lowering::GlslFor(ops) => glsl(emitter, ops.choose(scalar_of(emitter.shader, arguments[0])), arguments, result),
        Lowering::Each(op) => each(emitter, op, arguments, result),
        Lowering::Around(op, emit) => emit(emitter, op, arguments, result),
        Lowering::AroundGlsl(op, emit) => emit(emitter, op, arguments, result),
        Lowering::Lookup(lookup) => lookup.emit(emitter, arguments),
        Lowering::Atomic(atomic) => atomic.emit(emitter, arguments, result),
        Lowering::Barrier(barrier) => barrier.emit(emitter, arguments),
        Lowering::Subgroup(subgroup) => subgroup.emit(emitter, arguments, result),
    }
}

fn core(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let operands = operands(emitter, arguments);
    finish(emitter, op, result, &operands)
}

fn each(emitter: &mut Emitter, op: BinaryOp, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let operands = widened(emitter, arguments, shader[arguments[0]].ty);
    if result.is_matrix() {
        return emitter.columnwise(op, result, [(operands[0], result), (operands[1], result)]);
    }
    emitter.componentwise(op, scalar_of(shader, arguments[0]), result, operands[0], operands[1])
}

/// Evaluates arguments. A ray query, which has no value, gives its pointer.
pub(super) fn operands(emitter: &mut Emitter, arguments: &[ExprId]) -> SmallVec<[Id; 8]> {
    let mut operands = SmallVec::new();
    for &argument in arguments {
        operands.push(match emitter.shader[argument].ty {
            Type::RayQuery => pointer(emitter, argument),
            ty => {
                emitter.compute_with(ty);
                emitter.value(argument)
            }
        });
    }
    operands
}

pub(super) fn pointer(emitter: &mut Emitter, argument: ExprId) -> Id {
    let place = emitter.place(argument);
    emitter.pointer(&place)
}

/// Adds an instruction that has a result unless `result` is `void`.
pub(super) fn finish(emitter: &mut Emitter, op: Op, result: Type, operands: &[impl Word]) -> Id {
    if result != Type::Void {
        return emitter.op(op, result, operands);
    }
    emitter.instruction(op, operands);
    Id::NONE
}

/// The two members of a struct that an instruction gave.
pub(super) fn split(emitter: &mut Emitter, pair: Id, [first, second]: [Type; 2]) -> [Id; 2] {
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
pub(super) fn glsl_as_given(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    let operands = operands(emitter, arguments);
    emitter.glsl(op.word(), result, &operands)
}

//! Atomic operations on memory and on texels.

use spirea_spirv::grammar::Op;

use super::image::IMAGES;
use crate::availability::since;
use crate::builtins::lowering::{ByFamily, Lowering};
use crate::builtins::overload::{Form, Overload, Row, Rule, custom};
use crate::extensions::Extension::*;
use crate::types::{Scalar, Type};

/// The instruction for each family of operand, with `Nop` for none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Atomic(ByFamily<Op>);

const ADD: Atomic = Atomic(ByFamily(Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT));
const MIN: Atomic = Atomic(ByFamily(Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT));
const MAX: Atomic = Atomic(ByFamily(Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT));
const AND: Atomic = Atomic::on_integers(Op::AtomicAnd);
const OR: Atomic = Atomic::on_integers(Op::AtomicOr);
const XOR: Atomic = Atomic::on_integers(Op::AtomicXor);
const COMPARE: Atomic = Atomic::on_integers(Op::AtomicCompareExchange);
const EXCHANGE: Atomic = Atomic(ByFamily::all(Op::AtomicExchange));
const LOAD: Atomic = Atomic(ByFamily::all(Op::AtomicLoad));
const STORE: Atomic = Atomic(ByFamily::all(Op::AtomicStore));

pub(super) const FUNCTIONS: &[Row] = &[
    ("atomicAdd", &[ADD.on_memory()]),
    ("atomicMin", &[MIN.on_memory()]),
    ("atomicMax", &[MAX.on_memory()]),
    ("atomicAnd", &[AND.on_memory()]),
    ("atomicOr", &[OR.on_memory()]),
    ("atomicXor", &[XOR.on_memory()]),
    ("atomicCompSwap", &[COMPARE.on_memory()]),
    ("atomicExchange", &[EXCHANGE.on_memory()]),
    ("atomicLoad", &[LOAD.on_memory()]),
    ("atomicStore", &[STORE.on_memory()]),
    ("imageAtomicAdd", &[ADD.on_texels()]),
    ("imageAtomicMin", &[MIN.on_texels()]),
    ("imageAtomicMax", &[MAX.on_texels()]),
    ("imageAtomicAnd", &[AND.on_texels()]),
    ("imageAtomicOr", &[OR.on_texels()]),
    ("imageAtomicXor", &[XOR.on_texels()]),
    ("imageAtomicCompSwap", &[COMPARE.on_texels()]),
    ("imageAtomicExchange", &[EXCHANGE.on_texels()]),
    ("imageAtomicLoad", &[LOAD.on_texels()]),
    ("imageAtomicStore", &[STORE.on_texels()]),
];

/// How a call's arguments divide: those that name the target, then the values, then the scope and the semantics.
pub(crate) struct Parts {
    pub op: Op,
    pub scalar: Scalar,
    /// The scalar, or a vector of halves.
    pub ty: Type,
    pub first_value: usize,
    pub scope: usize,
}

impl Atomic {
    const fn on_integers(op: Op) -> Self {
        Self(ByFamily(op, op, Op::Nop))
    }

    const fn on_memory(self) -> Overload {
        let availability = since(430, 310).or(&[ARB_shader_storage_buffer_object, ARB_compute_shader]);
        custom(Form::MemoryAtomic, Lowering::Atomic(self))
            .available(availability)
            .checked(Rule::Atomic)
            .in_full_precision()
    }

    const fn on_texels(self) -> Overload {
        custom(Form::TexelAtomic, Lowering::Atomic(self)).available(IMAGES).checked(Rule::Atomic).in_full_precision()
    }

    /// `argument` gives the type of the argument at an index.
    pub(crate) fn parts(self, argument: impl Fn(usize) -> Option<Type>) -> Parts {
        let (ty, first_value) = match argument(0).unwrap_or(Type::UINT) {
            Type::Image(image) => {
                let first_value = 2 + usize::from(image.is_multisampled);
                let halves = argument(first_value).filter(|&it| image.texel == Scalar::F32 && is_half_vector(it));
                (halves.unwrap_or(Type::Scalar(image.texel)), first_value)
            }
            target => (target, 1),
        };
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let op = self.0.choose(scalar);
        let values = match op {
            Op::AtomicLoad => 0,
            Op::AtomicCompareExchange => 2,
            _ => 1,
        };
        Parts { op, scalar, ty, first_value, scope: first_value + values }
    }
}

impl Parts {
    /// How many sets of semantics the instruction has.
    pub(crate) fn outcomes(&self) -> usize {
        if self.op == Op::AtomicCompareExchange { 2 } else { 1 }
    }
}

/// Whether `GL_NV_shader_atomic_fp16_vector` has atomic operations on this type.
pub(crate) fn is_half_vector(ty: Type) -> bool {
    matches!(ty, Type::Vector(Scalar::F16, size) if matches!(size.fixed(), Some(2 | 4)))
}

//! Specialization constants, and what the constants built from them come to when none is overridden.

mod values;

use spirea_number::{Float, Number, Scalar};
use spirea_spirv::grammar::{Decoration, Op};
use spirea_spirv::{Id, Inst, Program};

use self::values::Values;
use crate::data::{Count, SpecializationConstant, Value};
use crate::names::name_of;

pub(crate) fn describe(
    program: &Program,
    defaults: &Defaults,
    mut type_index: impl FnMut(Id) -> usize,
) -> Vec<SpecializationConstant> {
    let describe_one = |inst: Inst| {
        let id = program.decorations.value(inst.result(), Decoration::SpecId)?;
        Some(SpecializationConstant {
            name: name_of(program, inst.result()),
            id,
            type_index: type_index(inst.type_id()),
            default: defaults.values.number(inst.result()).and_then(value),
        })
    };
    let mut constants: Vec<_> = program.globals().filter_map(describe_one).collect();
    constants.sort_by_key(|constant| constant.id);
    constants
}

fn value(number: Number) -> Option<Value> {
    match number.ty() {
        Scalar::Bool => Some(Value::Bool(number.bits() != 0)),
        Scalar::Signed(_) => Some(Value::Int(number.to_i128() as i64)),
        Scalar::Unsigned(_) => Some(Value::Uint(number.bits())),
        Scalar::Float(Float::Double) => Some(Value::Float(number.to_f64())),
        // By way of its shortest decimal, so that 0.1 does not show as 0.10000000149011612.
        Scalar::Float(Float::Half | Float::BFloat16 | Float::Single) => {
            (number.to_f64() as f32).to_string().parse().ok().map(Value::Float)
        }
        Scalar::Float(_) => None,
    }
}

/// The constants under the default specialization.
pub(crate) struct Defaults<'p> {
    program: &'p Program<'p>,
    values: Values<'p>,
}

impl<'p> Defaults<'p> {
    pub(crate) fn new(program: &'p Program<'p>) -> Self {
        Self { program, values: Values::new(program) }
    }

    /// The integer constant `id`.
    pub(crate) fn count(&self, id: Id) -> Count {
        Count {
            value: self.values.number(id).map(Number::bits),
            specializable: self.program.op_of(id).is_spec_constant(),
            spec_id: self.program.decorations.value(id, Decoration::SpecId),
        }
    }

    /// One part of a composite constant, or [`Id::NONE`].
    pub(crate) fn part(&self, composite: Id, index: u32) -> Id {
        self.program.def(composite).map_or(Id::NONE, |def| match def.op() {
            Op::ConstantComposite | Op::SpecConstantComposite => def.id(index as usize),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => def.id(0),
            _ => Id::NONE,
        })
    }
}

impl Count {
    pub(crate) fn fixed(value: impl Into<u64>) -> Self {
        Self { value: Some(value.into()), specializable: false, spec_id: None }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let value = self.value.zip(other.value).and_then(|(left, right)| left.checked_mul(right));
        Self { value, specializable: self.specializable || other.specializable, spec_id: None }
    }
}

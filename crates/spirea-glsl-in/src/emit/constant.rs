//! Constants and specialization constants.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::builder::Word;
use spirea_spirv::grammar::{Decoration, Op};

use super::Emitter;
use crate::ids::VariableId;
use crate::qualifiers::Slot;
use crate::tree::{Expr, Number};
use crate::types::{Scalar, Type};

impl Emitter<'_> {
    pub(crate) fn uint(&mut self, value: u32) -> Id {
        let ty = self.type_id(Type::UINT);
        self.module.number(ty, value)
    }

    pub(crate) fn int(&mut self, value: i32) -> Id {
        let ty = self.type_id(Type::INT);
        self.module.number(ty, value as u32)
    }

    pub(crate) fn scalar(&mut self, scalar: Scalar, value: Number) -> Id {
        self.compute_with(Type::Scalar(scalar));
        let ty = self.type_id(Type::Scalar(scalar));
        if scalar != Scalar::Bool && scalar.bits() <= 32 {
            return self.module.number(ty, value.encode(scalar) as u32);
        }
        let (op, words, count) = encode(scalar, value, [Op::ConstantFalse, Op::ConstantTrue, Op::Constant]);
        self.module.constant(op, ty, &words[..count])
    }

    /// A scalar, vector or cooperative matrix whose every component is this small whole number.
    pub(crate) fn filled(&mut self, ty: Type, value: i64) -> Id {
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let component = self.scalar(scalar, Number::from_int(value, Scalar::I64).convert(Scalar::I64, scalar));
        let (op, count) = match ty {
            Type::Scalar(_) => return component,
            Type::Vector(_, size) if size.fixed().is_none() => (Op::ConstantCompositeReplicateEXT, 1),
            _ => (Op::ConstantComposite, ty.components().unwrap_or(1)),
        };
        let ty = self.type_id(ty);
        self.counts.words += count as usize;
        self.module.constant(op, ty, &SmallVec::<[Id; 4]>::from_elem(component, count as usize))
    }

    /// The value of a constant expression.
    pub(super) fn constant_of(&mut self, expr: &Expr) -> Id {
        let scalars = &self.shader.numbers[expr.value];
        match expr.ty {
            Type::Scalar(scalar) => self.scalar(scalar, scalars[0]),
            Type::Vector(..) if scalars.len() <= 4 => self.constant(expr.ty, scalars),
            ty => self.aggregates.get(&(ty, expr.value.first())).copied().unwrap_or_else(|| {
                let id = self.constant(ty, scalars);
                self.aggregates.insert((ty, expr.value.first()), id);
                id
            }),
        }
    }

    /// The constant of this type that has these scalars.
    pub(crate) fn constant(&mut self, ty: Type, mut scalars: &[Number]) -> Id {
        if let Type::Scalar(scalar) = ty {
            return self.scalar(scalar, scalars[0]);
        } else if self.is_full() {
            return Id::NONE;
        }
        let types = &self.shader.types;
        let mut parts = SmallVec::<[Id; 4]>::new();
        for index in 0..types.length(ty).map_or(0, |length| types.default_size(length)) {
            let part = types.part(ty, index);
            let own;
            (own, scalars) = scalars.split_at(types.summary(part).scalars as usize);
            parts.push(self.constant(part, own));
        }
        let ty = self.type_id(ty);
        self.counts.words += 3 + parts.len();
        self.module.constant(Op::ConstantComposite, ty, &parts)
    }

    pub(super) fn specialization_constant(&mut self, id: VariableId) -> Id {
        let shader = self.shader;
        let variable = &self.shader[id];
        let Some(initializer) = variable.initializer else { return Id::NONE };
        let result = match (variable.qualifiers.get(Slot::ConstantId), variable.ty) {
            (Some(constant_id), Type::Scalar(scalar)) => {
                let value = shader.numbers[shader[initializer].value][0];
                let (op, words, count) =
                    encode(scalar, value, [Op::SpecConstantFalse, Op::SpecConstantTrue, Op::SpecConstant]);
                self.compute_with(variable.ty);
                let ty = self.type_id(variable.ty);
                let result = self.global_at(variable.span, |module| module.global(op, Some(ty), &words[..count]));
                self.module.decorate(result, Decoration::SpecId, &[constant_id]);
                result
            }
            _ => {
                let first_new = self.module.id();
                let result = self.value(initializer);
                if result < first_new {
                    // Another name for a constant that already has one.
                    return result;
                }
                result
            }
        };
        if !variable.name.is_empty() {
            self.module.name(result, variable.name);
        }
        result
    }

    /// An instruction whose operands are all constants, as one itself.
    #[cold]
    pub(super) fn specialized_op(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        match op {
            Op::CompositeConstruct => self.module.constant(Op::SpecConstantComposite, ty, operands),
            Op::CompositeConstructReplicateEXT => {
                self.module.constant(Op::SpecConstantCompositeReplicateEXT, ty, operands)
            }
            _ => {
                let operands = operands.iter().map(|word| word.to_word());
                let operands: SmallVec<[u32; 4]> = [op.word()].into_iter().chain(operands).collect();
                self.module.constant(Op::SpecConstantOp, ty, &operands)
            }
        }
    }
}

/// The opcode of a scalar constant, its words, and how many of them it has.
#[inline]
fn encode(scalar: Scalar, value: Number, [if_false, if_true, otherwise]: [Op; 3]) -> (Op, [u32; 2], usize) {
    if scalar == Scalar::Bool {
        return (if value.bool() { if_true } else { if_false }, [0; 2], 0);
    }
    let bits = value.encode(scalar);
    (otherwise, [bits as u32, (bits >> 32) as u32], scalar.bits().div_ceil(32) as usize)
}

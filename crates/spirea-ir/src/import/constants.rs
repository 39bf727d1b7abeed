//! Constants, and the expressions of specialization constants.

use spirea_spirv::Inst as SpvInst;
use spirea_spirv::grammar::Op as Spv;

use super::Importer;
use super::arithmetic::Operands;
use crate::{Marks, Result, Type, Value, too_complex, unsupported_type};

impl Importer<'_> {
    pub(super) fn constant(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        if !inst.op().is_constant() && inst.op() != Spv::Undef {
            return Err(self.unsupported(inst));
        }
        self.check_decorations(inst.result())?;
        let ty = self.data_type(inst.type_id())?;
        if inst.op().is_spec_constant() && self.spirv.ty(inst.type_id()).encoding().is_some() {
            return Err(self.refuse_encoding(self.spirv.ty(inst.type_id()), "in a specialization constant"));
        }
        let value = match (inst.op(), ty) {
            (Spv::ConstantTrue | Spv::SpecConstantTrue, _) => self.m.bool(true),
            (Spv::ConstantFalse | Spv::SpecConstantFalse | Spv::ConstantNull | Spv::Undef, _) => self.m.zero(ty),
            (Spv::Constant | Spv::SpecConstant, Type::Scalar(scalar)) => {
                self.m.constant(scalar, u64::from(inst.word(1)) << 32 | u64::from(inst.word(0)))
            }
            (Spv::ConstantComposite | Spv::SpecConstantComposite, _) => {
                let parts = self.operands_from(inst, 0)?;
                self.composite(ty, &parts)?
            }
            (Spv::ConstantCompositeReplicateEXT | Spv::SpecConstantCompositeReplicateEXT, _) => {
                self.replicate(ty, inst)?
            }
            (Spv::SpecConstantOp, _) => {
                let op = Spv::from_word(inst.word(0)).unwrap_or(Spv::Nop);
                self.spec_operation(op, ty, Operands { inst, first: 1 })?
            }
            _ => return Err(self.unsupported(inst)),
        };
        if inst.op() == Spv::Undef {
            self.m[value].marks = Marks::UNDEFINED;
        }
        if inst.op() != Spv::SpecConstantOp || !self.m.op(value).floats() {
            self.give_name(value, inst.result());
        }
        Ok(value)
    }

    /// Validation cannot count the elements of an array whose length is specialized.
    pub(super) fn composite(&mut self, ty: Type, parts: &[Value]) -> Result<Value> {
        if matches!(ty, Type::Array(_)) && self.m.types.part_count(ty) != Some(parts.len() as u32) {
            let message =
                format_args!("the array is given {} elements, which is not its specialized length", parts.len());
            return Err(unsupported_type(&self.m, message).help("give the constant another value with --spec-const"));
        }
        Ok(self.m.construct(ty, parts))
    }

    pub(super) fn replicate(&mut self, ty: Type, inst: SpvInst<'_>) -> Result<Value> {
        const MAX_COPIES: u32 = 65_535;
        let count = self.m.types.part_count(ty).filter(|&count| count <= MAX_COPIES);
        let count = count.ok_or_else(|| {
            too_complex(&self.m, format_args!("more than {MAX_COPIES} copies of a value"))
                .help("fill the array in a loop")
        })?;
        let parts = vec![self.operand(inst, 0)?; count as usize];
        self.m.check_growth()?;
        Ok(self.m.construct(ty, &parts))
    }

    fn spec_operation(&mut self, op: Spv, ty: Type, operands: Operands<'_>) -> Result<Value> {
        let start = self.m.pending.len();
        let value = self.operation(op, ty, operands)?;
        if self.m.pending[start..].iter().any(|&built| !self.m.effects(built).is_empty()) {
            self.m.pending.truncate(start);
            return Err(too_complex(&self.m, "a specialization constant changes one part of a large composite")
                .help("make the change in a function, or list all the parts"));
        }
        Ok(self.without_cast_idiom(value))
    }
}

//! Buffer references: their blocks' alignment, their qualifiers, and the addresses that are constants.

use super::Checker;
use super::qualifiers::Declared;
use crate::codes;
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::qualifiers::{Flags, Storage};
use crate::source::{Report, Span};
use crate::tree::{ExprKind, Number};
use crate::types::{Contents, Layout, Packing, Scalar, StructId, Type};

impl Checker<'_> {
    #[cold]
    pub(super) fn check_reference_alignment(&mut self, id: StructId, alignment: u32, span: Span) {
        let largest = self.shader.types.extent(Type::Struct(id), Layout::new(Packing::Scalar)).alignment;
        if alignment >= largest {
            return;
        }
        // The rule is about scalars, and a reference is only laid out like one.
        let is_only_for_references = alignment == 4 && !self.holds(Type::Struct(id), Contents::WIDE);
        let report = if is_only_for_references { Report::warning } else { Report::invalid };
        let message =
            format!("`buffer_reference_align` is {alignment}, but the block holds a value of {largest} bytes");
        self.report(report(codes::LAYOUT, span, message).help(format!("make it {largest} or more")));
    }

    /// No decoration makes the accesses through one reference coherent. Only Vulkan's memory model can say that.
    pub(super) fn note_reference_qualifiers(&mut self, declared: &Declared, ty: Type) {
        if declared.qualifiers.flags.intersects(Flags::COHERENT | Flags::VOLATILE)
            && let Type::Reference(_) = self.shader.types.innermost(ty)
        {
            self.shader.has_vulkan_memory_model = true;
        }
    }

    /// The memory qualifiers of a reference, unless it is in a block, whose own they may be.
    pub(super) fn own_reference_flags(&self, reference: ExprId) -> Flags {
        match self.shader.storage(reference) {
            Some(Storage::Local | Storage::Parameter(_) | Storage::Private) => self.shader.flags(reference),
            _ => Flags::empty(),
        }
    }

    /// The value of an expression that makes numbers of constant references. SPIR-V has no such references, so they
    /// are folded only here.
    #[cold]
    pub(super) fn fold_addresses(&mut self, kind: ExprKind, ty: Type, span: Span) -> Option<ExprId> {
        let bits = match kind {
            ExprKind::Convert(reference) => self.constant_address(reference)?,
            ExprKind::Binary(BinaryOp::Subtract, left, right) if let Type::Reference(block) = self.ty(right) => {
                let bytes = self.constant_address(left)?.wrapping_sub(self.constant_address(right)?);
                bytes.checked_div(self.shader.types.referent_size(block)?)?
            }
            _ => return None,
        };
        let scalar = ty.scalar()?;
        let words = [bits, bits >> 32].map(|it| Number::from_int(it, scalar));
        Some(self.constant(ty, words.into_iter().take(ty.components()? as usize), span))
    }

    fn constant_address(&self, mut reference: ExprId) -> Option<i64> {
        let shader = &self.shader;
        let mut offset = 0_i64;
        while let Type::Reference(block) = shader[reference].ty {
            reference = match shader[reference].kind {
                ExprKind::Convert(operand) => operand,
                ExprKind::Select(condition, accept, reject) => {
                    if shader.constant(condition)?[0].bool() {
                        accept
                    } else {
                        reject
                    }
                }
                ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                    let (base, count) = if shader[left].ty.is_scalar() { (right, left) } else { (left, right) };
                    let bytes = shader.constant_int(count)?.wrapping_mul(shader.types.referent_size(block)?);
                    offset = if op == BinaryOp::Add { offset.wrapping_add(bytes) } else { offset.wrapping_sub(bytes) };
                    base
                }
                _ => return None,
            };
        }
        let address = match *shader.constant(reference)? {
            [low, high] => Number::from_int(high.int() << 32 | low.int(), Scalar::U64),
            ref whole => whole[0],
        };
        Some(address.int().wrapping_add(offset))
    }
}

//! The sizes of arrays, vectors and cooperative matrices.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::ids::ExprId;
use crate::qualifiers::Slot;
use crate::source::{Report, Span};
use crate::tree::{Constness, ExprKind};
use crate::types::{Contents, Size, Type};
use crate::{codes, syntax};

/// The most operators and operands in a specialized size. `.length()` repeats those of another, so they can double.
const MAX_SIZE_TERMS: usize = 256;

/// The specialized sizes, by how their expressions are written. Those that are written alike are the same.
#[derive(Default)]
pub(super) struct Sizes(FxHashMap<Vec<u64>, Size>);

impl Checker<'_> {
    pub(super) fn size(&mut self, id: syntax::ExprId, least: i64, what: &str) -> Option<Size> {
        let expr = self.value(id);
        self.size_from(expr, least, what)
    }

    pub(super) fn size_from(&mut self, expr: ExprId, least: i64, what: &str) -> Option<Size> {
        let mut value = self.early_value(expr, Constness::Specialized, what)?;
        if !(least..=i32::MAX.into()).contains(&value) {
            if !self.is_computed_size(expr) {
                self.error(codes::ARRAY_SIZE, self.span(expr), format_args!("{what} cannot be {value}"));
                return None;
            }
            // The defaults are placeholders for what the host sets.
            value = 1;
        }
        if self.shader[expr].constness == Constness::Constant {
            return Some(Size::new(value as u32));
        }
        let Some(spelling) = self.spell(expr) else {
            let message = format_args!("{what} has more than {MAX_SIZE_TERMS} specialized operators and operands");
            self.context.give_up(self.span(expr), message);
            return None;
        };
        let types = &mut self.shader.types;
        Some(*self.sizes.0.entry(spelling).or_insert_with(|| types.add_specialized_size(expr, value as u32)))
    }

    /// Reports a value that is `used` as a whole, though it holds an array of specialized length.
    pub(super) fn check_fixed_lengths(&mut self, ty: Type, used: &str, span: Span) -> bool {
        let is_fixed = !self.holds(ty, Contents::SPECIALIZED_ARRAY);
        if !is_fixed {
            let message = format!("an array whose length is specialized cannot be {used} as a whole");
            self.report(Report::invalid(codes::OPERANDS, span, message).help("use a loop over its elements"));
        }
        is_fixed
    }

    /// Whether a size is computed from specialization constants, and is not just one of them.
    pub(super) fn is_computed_size(&self, size: ExprId) -> bool {
        match self.shader[size].kind {
            ExprKind::Constant => false,
            ExprKind::Variable(constant) => !self.shader[constant].qualifiers.has(Slot::ConstantId),
            _ => true,
        }
    }

    /// An expression in prefix order, as a tag and a detail for each term, unless it has too many.
    fn spell(&self, expr: ExprId) -> Option<Vec<u64>> {
        let mut spelling = Vec::new();
        let mut pending = vec![expr];
        for _ in 0..=MAX_SIZE_TERMS {
            let Some(id) = pending.pop() else { return Some(spelling) };
            let kind = self.shader[id].kind;
            match kind {
                ExprKind::Constant
                    if let Some(value @ ([_] | [_, _] | [_, _, _] | [_, _, _, _])) = self.shader.constant(id) =>
                {
                    spelling.extend([0, value.len() as u64]);
                    spelling.extend(value.iter().map(|it| it.uint()));
                }
                ExprKind::Variable(variable) => spelling.extend([1, variable.index() as u64]),
                ExprKind::Convert(_) => spelling.push(2),
                ExprKind::Unary(op, _) => spelling.extend([3, op as u64]),
                ExprKind::Binary(op, ..) => spelling.extend([4, op as u64]),
                ExprKind::Swizzle(_, it) => {
                    spelling.extend([5, it.len.into(), u32::from_le_bytes(it.components).into()]);
                }
                _ => spelling.extend([6, id.index() as u64]),
            }
            self.shader.for_each_operand(kind, |operand| pending.push(operand));
        }
        None
    }
}

//! The types of tensor layouts and views, which say how a cooperative matrix lies in memory.

use spirea_spirv::grammar::{Capability, Op, TensorClampMode};

use super::Checker;
use crate::codes;
use crate::ids::ExprId;
use crate::qualifiers::SpirvNeeds;
use crate::source::Span;
use crate::types::{Size, SpirvOperand, SpirvType, Tensor, Type};

const MAX_DIMENSIONS: u32 = 5;

impl Checker<'_> {
    /// The type with these parameters, which are in angle brackets or are the arguments that create it.
    #[cold]
    pub(super) fn tensor_type(&mut self, tensor: Tensor, parameters: &[ExprId], span: Span) -> Type {
        let Some(operands) = self.tensor_operands(tensor, parameters, span) else { return Type::Error };
        let op = if tensor == Tensor::Layout { Op::TypeTensorLayoutNV } else { Op::TypeTensorViewNV };
        let needs = SpirvNeeds { capabilities: vec![Capability::TensorAddressingNV], ..SpirvNeeds::default() };
        self.shader.types.add_spirv(SpirvType { op, operands, needs, tensor: Some(tensor) })
    }

    fn tensor_operands(&mut self, tensor: Tensor, parameters: &[ExprId], span: Span) -> Option<Vec<SpirvOperand>> {
        let Some((&first, rest)) = parameters.split_first() else {
            return self.reject_tensor(span, "a tensor needs its number of dimensions");
        };
        let dimensions = self.size_from(first, 1, "a number of dimensions")?;
        let count = self.shader.types.default_size(dimensions);
        if count > MAX_DIMENSIONS {
            return self.reject_tensor(self.span(first), "a tensor has at most 5 dimensions");
        }
        let mut operands = vec![SpirvOperand::Size(dimensions)];
        match (tensor, rest) {
            (Tensor::Layout, []) => operands.push(SpirvOperand::Size(Size::new(TensorClampMode::Undefined.word()))),
            (Tensor::Layout, &[mode]) => operands.push(SpirvOperand::Size(self.clamp_mode(mode)?)),
            (Tensor::Layout, _) => return self.reject_tensor(span, "a layout takes its dimensions and a clamp mode"),
            (Tensor::View, _) => {
                let has_dimensions = rest.first().map_or(Some(false), |&flag| self.view_flag(flag))?;
                operands.push(SpirvOperand::Bool(has_dimensions));
                let order = self.permutation(rest.get(1..).unwrap_or_default(), count, span)?;
                operands.extend(order.into_iter().map(SpirvOperand::Size));
            }
        }
        Some(operands)
    }

    fn clamp_mode(&mut self, expr: ExprId) -> Option<Size> {
        let mode = self.size_from(expr, 0, "a clamp mode")?;
        if TensorClampMode::from_word(self.shader.types.default_size(mode)).is_none() {
            return self.reject_tensor(self.span(expr), "this must be a `gl_CooperativeMatrixClampMode*NV` value");
        }
        Some(mode)
    }

    fn view_flag(&mut self, expr: ExprId) -> Option<bool> {
        match self.shader.constant(expr) {
            Some(value) if self.ty(expr) == Type::BOOL => Some(value[0].bool()),
            _ => self.reject_tensor(self.span(expr), "whether a view has dimensions must be a constant `bool`"),
        }
    }

    /// The order of a view's dimensions. Those that are not given stay in their place.
    fn permutation(&mut self, given: &[ExprId], count: u32, span: Span) -> Option<Vec<Size>> {
        let mut order: Vec<_> = given.iter().map(|&it| self.size_from(it, 0, "a dimension")).collect::<Option<_>>()?;
        order.extend((given.len() as u32..count).map(Size::new));
        let mut sorted: Vec<_> = order.iter().map(|&it| self.shader.types.default_size(it)).collect();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..count) {
            return self.reject_tensor(span, "a view must name each of its dimensions once");
        }
        Some(order)
    }

    fn reject_tensor<T>(&mut self, span: Span, message: &str) -> Option<T> {
        self.error(codes::DECLARATION, span, message);
        None
    }
}

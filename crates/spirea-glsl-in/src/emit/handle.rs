//! The textures that built-in functions take.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use super::Emitter;
use crate::ids::ExprId;
use crate::tree::ExprKind;
use crate::types::{Image, Type};

/// A texture that has been evaluated. One that is made of two parts is combined only in the block that uses it.
#[derive(Clone, Copy)]
pub(crate) struct Handle {
    texture: Id,
    sampler: Option<(Id, Image)>,
}

impl Emitter<'_> {
    pub(crate) fn handle(&mut self, expr: ExprId) -> Handle {
        let shader = self.shader;
        let mut inner = expr;
        while let ExprKind::NonUniform(operand) = shader[inner].kind {
            inner = operand;
        }
        let (ExprKind::Construct(parts), Type::Image(image)) = (shader[inner].kind, shader[inner].ty) else {
            return Handle { texture: self.value(expr), sampler: None };
        };
        let [texture, sampler] = [0, 1].map(|index| {
            let part = shader.arguments[parts][index];
            if inner == expr {
                return self.value(part);
            }
            let mut place = self.place(part);
            place.is_non_uniform = true;
            self.load(&place)
        });
        Handle { texture, sampler: self.keeps_sampler(image).then_some((sampler, image)) }
    }

    /// The value of a handle, for an instruction of the current block.
    pub(crate) fn use_handle(&mut self, Handle { texture, sampler }: Handle) -> Id {
        let Some((sampler, image)) = sampler else { return texture };
        let combined = self.op(Op::SampledImage, Type::Image(image), &[texture, sampler]);
        if self.is_non_uniform(texture) || self.is_non_uniform(sampler) {
            self.mark_non_uniform(combined);
        }
        combined
    }
}

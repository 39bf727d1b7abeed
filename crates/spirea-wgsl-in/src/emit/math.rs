//! The built-in functions of numbers that are more than one instruction.

use spirea_spirv::Id;
use spirea_spirv::grammar::{GlslOp, Op};

use super::Emitter;
use super::code::Code;
use super::expr::Value;
use crate::builtins::{Geometry, Math};
use crate::operator::Binary;
use crate::syntax::NodeId;
use crate::types::{Numeric, Scalar, Type};

impl Code<'_, '_> {
    /// The lesser of two for [`Binary::Less`], and otherwise the greater.
    pub(super) fn extreme(&mut self, order: Binary, ty: Numeric, one: Id, other: Id) -> Id {
        if self.is_specializing {
            let is_first = self.operate(order, ty, one, other);
            return self.select(ty, is_first, one, other);
        }
        let [least, greatest] = match ty.scalar {
            Scalar::I32 => [GlslOp::SMin, GlslOp::SMax],
            Scalar::U32 => [GlslOp::UMin, GlslOp::UMax],
            _ => [GlslOp::FMin, GlslOp::FMax],
        };
        self.glsl(if order == Binary::Less { least } else { greatest }, ty, &[one, other])
    }

    /// A float, or a vector of them, held between two numbers.
    pub(super) fn clamp_to(&mut self, ty: Numeric, value: Id, low: f64, high: f64) -> Id {
        let operands = [value, self.filled(ty, low), self.filled(ty, high)];
        self.glsl(GlslOp::FClamp, ty, &operands)
    }

    /// Combines the components of a vector, from the first on.
    pub(super) fn reduce(&mut self, op: Binary, ty: Numeric, vector: Id) -> Id {
        let first = self.extract(ty.component(), vector, 0);
        (1..ty.rows.into()).fold(first, |all, index| {
            let component = self.extract(ty.component(), vector, index);
            self.operate(op, ty.component(), all, component)
        })
    }
}

impl Emitter<'_, '_> {
    pub(super) fn math(&mut self, math: Math, arguments: &[NodeId], result: Type) -> Value {
        let ty = self.numeric_of(arguments[0]);
        let mut values = [Value::from(Id::NONE); 3];
        for (value, &argument) in values.iter_mut().zip(arguments) {
            *value = self.widened(argument, ty.of(self.numeric_of(argument).scalar));
        }
        let ([a, b, c], is_float) = (values.map(|it| it.id), ty.scalar.is_float());
        let is_natural = values.map(|it| it.is_natural(ty.scalar));
        let op = match math {
            Math::Abs if ty.scalar == Scalar::U32 => return values[0],
            Math::Abs if self.code.is_specializing => {
                let negated = self.code.compute(Op::SNegate, ty, &[a]);
                return self.code.extreme(Binary::Greater, ty, a, negated).into();
            }
            Math::Abs if is_float => GlslOp::FAbs,
            Math::Abs => GlslOp::SAbs,
            Math::Sign if is_float => GlslOp::FSign,
            Math::Sign => GlslOp::SSign,
            Math::Fma => GlslOp::Fma,
            Math::Ldexp => GlslOp::Ldexp,
            Math::Mix => GlslOp::FMix,
            Math::Smoothstep if self.are_rising(arguments[0], arguments[1]) => GlslOp::SmoothStep,
            Math::Smoothstep => return self.smoothstep(ty, a, b, c).into(),
            Math::Clamp => {
                let most = if is_natural[1] && is_natural[2] { values[2].most } else { u32::MAX };
                return Value { id: self.clamp(ty, [a, b, c], self.are_rising(arguments[1], arguments[2])), most };
            }
            Math::Max => {
                return Value {
                    id: self.code.extreme(Binary::Greater, ty, a, b),
                    most: values[0].most.max(values[1].most),
                };
            }
            Math::Min => {
                let most = if is_natural[0] && is_natural[1] { values[0].most.min(values[1].most) } else { u32::MAX };
                return Value { id: self.code.extreme(Binary::Less, ty, a, b), most };
            }
            Math::Select => {
                return Value { id: self.code.select(ty, c, b, a), most: values[0].most.max(values[1].most) };
            }
            Math::Saturate => return self.code.clamp_to(ty, a, 0.0, 1.0).into(),
            Math::Quantize => return self.code.compute(Op::QuantizeToF16, ty, &[a]).into(),
            Math::Frexp | Math::Modf => {
                let result = self.code.ty(result);
                return self
                    .code
                    .extended(if math == Math::Frexp { GlslOp::FrexpStruct } else { GlslOp::ModfStruct }, result, &[a])
                    .into();
            }
        };
        self.code.glsl(op, ty, &[a, b, c][..arguments.len()]).into()
    }

    /// Whether two bounds are constants, and the first is the lower. SPIR-V's instructions need that.
    fn are_rising(&self, low: NodeId, high: NodeId) -> bool {
        let bounds = self.module.numbers(low).zip(self.module.numbers(high));
        bounds.is_some_and(|(low, high)| {
            low.numbers.iter().zip(high.numbers).all(|(low, high)| low.to_f64() < high.to_f64())
        })
    }

    fn clamp(&mut self, ty: Numeric, [value, low, high]: [Id; 3], are_rising: bool) -> Id {
        if are_rising && !self.code.is_specializing {
            let op = match ty.scalar {
                Scalar::I32 => GlslOp::SClamp,
                Scalar::U32 => GlslOp::UClamp,
                _ => GlslOp::FClamp,
            };
            return self.code.glsl(op, ty, &[value, low, high]);
        }
        let raised = self.code.extreme(Binary::Greater, ty, value, low);
        self.code.extreme(Binary::Less, ty, raised, high)
    }

    fn smoothstep(&mut self, ty: Numeric, start: Id, end: Id, x: Id) -> Id {
        let code = &mut self.code;
        let [along, width] = [x, end].map(|it| code.operate(Binary::Subtract, ty, it, start));
        let fraction = code.operate(Binary::Divide, ty, along, width);
        let t = code.clamp_to(ty, fraction, 0.0, 1.0);
        let (square, twice, three) =
            (code.operate(Binary::Multiply, ty, t, t), code.operate_by(Binary::Multiply, ty, t, 2), code.filled(ty, 3));
        let factor = code.operate(Binary::Subtract, ty, three, twice);
        code.operate(Binary::Multiply, ty, square, factor)
    }

    pub(super) fn geometry(&mut self, geometry: Geometry, arguments: &[NodeId], result: Numeric) -> Id {
        let (ty, operands) = (self.numeric_of(arguments[0]), self.ids(arguments));
        let code = &mut self.code;
        let op = match geometry {
            Geometry::All | Geometry::Any if ty.is_scalar() => return operands[0],
            Geometry::All => return code.compute(Op::All, result, &operands),
            Geometry::Any => return code.compute(Op::Any, result, &operands),
            Geometry::Transpose => return code.compute(Op::Transpose, result, &operands),
            Geometry::Dot if ty.scalar.is_float() => return code.compute(Op::Dot, result, &operands),
            Geometry::Dot => {
                let products = code.compute(Op::IMul, ty, &operands);
                return code.reduce(Binary::Add, ty, products);
            }
            Geometry::Cross => GlslOp::Cross,
            Geometry::Determinant => GlslOp::Determinant,
            Geometry::Distance => GlslOp::Distance,
            Geometry::FaceForward => GlslOp::FaceForward,
            Geometry::Length => GlslOp::Length,
            Geometry::Normalize => GlslOp::Normalize,
            Geometry::Reflect => GlslOp::Reflect,
            Geometry::Refract => GlslOp::Refract,
        };
        code.glsl(op, result, &operands)
    }
}

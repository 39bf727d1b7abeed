//! Extended instructions.

use spirea_spirv::Inst as SpvInst;
use spirea_spirv::grammar::{ExtSet, GlslOp, Op as Spv};

use super::Importer;
use crate::{Dropped, Interpolant, Kind, Math, Module, Op, Result, Scalar, Space, Type, Value, Values};

impl Importer<'_> {
    pub(super) fn extended(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        match inst.extended() {
            Some((ExtSet::Glsl, opcode)) if let Some(op) = GlslOp::from_word(opcode) => self.glsl(inst, op),
            Some((ExtSet::DebugPrintf, _)) if self.options.admission.keeps_prints => self.print(inst),
            Some((set, _)) if set.is_non_semantic() || set.is_debug_info() => {
                if set == ExtSet::DebugPrintf {
                    self.drop_feature(Dropped::DebugPrintf);
                }
                Ok(Value::NONE)
            }
            _ => Err(self.unsupported(inst)),
        }
    }

    #[cold]
    fn print(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let format = self.def(inst.id(2))?;
        let arguments = self.operands_from(inst, 3)?;
        let is_number = |&it: &Value| self.m.ty(it).is_scalar_or_vector() && !self.m.op(it).is_place();
        if format.op() != Spv::String || !arguments.iter().all(is_number) {
            return Err(self.malformed("a debug printf takes a string, and then only scalars and vectors"));
        }
        let format = self.m.add_name(format.bytes(0));
        self.m.statement(Op::Print(format), &arguments);
        Ok(Value::NONE)
    }

    fn glsl(&mut self, inst: SpvInst<'_>, op: GlslOp) -> Result<Value> {
        let ty = self.ty(inst.type_id())?;
        let mut args = self.operands_from(inst, 2)?;
        if let Some(interpolant) = interpolant(op) {
            args[0] = self.place(inst, 2)?;
            return Ok(self.m.emit(Op::Interpolate(interpolant), ty, &args));
        } else if matches!(op, GlslOp::Modf | GlslOp::Frexp) {
            args[1] = self.place(inst, 3)?;
            if self.m.global_of(args[1]).is_some_and(|global| self.m.globals[global].space == Space::Input) {
                return Err(self.malformed("the second result goes to an input"));
            }
        }
        glsl(&mut self.m, op, ty, args).ok_or_else(|| self.unsupported(inst))
    }
}

fn interpolant(op: GlslOp) -> Option<Interpolant> {
    match op {
        GlslOp::InterpolateAtCentroid => Some(Interpolant::Centroid),
        GlslOp::InterpolateAtSample => Some(Interpolant::Sample),
        GlslOp::InterpolateAtOffset => Some(Interpolant::Offset),
        _ => None,
    }
}

fn glsl(m: &mut Module, op: GlslOp, ty: Type, mut args: Values) -> Option<Value> {
    use GlslOp::*;
    if let Some((math, kind)) = on_integers(op) {
        let operand_type = ty.with_kind(kind.or(ty.kind())?);
        args.iter_mut().for_each(|arg| *arg = m.bitcast(*arg, operand_type));
        let result = m.math(math, &args);
        return Some(m.bitcast(result, ty));
    }
    Some(match op {
        PackDouble2x32 | UnpackDouble2x32 => m.bitcast(args[0], ty),
        Modf | ModfStruct | Frexp | FrexpStruct => {
            let (fraction, rest) = if matches!(op, Modf | ModfStruct) {
                (m.math(Math::ModfFraction, &args[..1]), m.math(Math::Trunc, &args[..1]))
            } else {
                let exponent = m.ty(args[0]).with_scalar(Scalar::I32);
                (m.math(Math::FrexpFraction, &args[..1]), m.emit(Op::Math(Math::FrexpExponent), exponent, &args[..1]))
            };
            let rest = m.convert(rest, args.get(1).map_or_else(|| m.types.part(ty, 1), |&place| m.ty(place)));
            let Some(&place) = args.get(1) else { return Some(m.construct(ty, &[fraction, rest])) };
            m.store(place, rest);
            fraction
        }
        _ => {
            let math = on_floats(op)?;
            // An exponent is signed, and packed bits are not.
            let kind = if op == Ldexp { Kind::Signed } else { Kind::Unsigned };
            args.iter_mut().for_each(|arg| *arg = if m.ty(*arg).is_integer() { m.with_kind(*arg, kind) } else { *arg });
            if !ty.is_integer() {
                return Some(m.emit(Op::Math(math), ty, &args));
            }
            let result = m.emit(Op::Math(math), ty.with_kind(kind), &args);
            m.bitcast(result, ty)
        }
    })
}

fn on_integers(op: GlslOp) -> Option<(Math, Option<Kind>)> {
    use GlslOp::*;
    let (signed, unsigned) = (Some(Kind::Signed), Some(Kind::Unsigned));
    Some(match op {
        SAbs => (Math::Abs, signed),
        SSign => (Math::Sign, signed),
        SMin => (Math::Min, signed),
        SMax => (Math::Max, signed),
        SClamp => (Math::Clamp, signed),
        FindSMsb => (Math::FindMsb, signed),
        UMin => (Math::Min, unsigned),
        UMax => (Math::Max, unsigned),
        UClamp => (Math::Clamp, unsigned),
        FindUMsb => (Math::FindMsb, unsigned),
        FindILsb => (Math::FindLsb, None),
        _ => return None,
    })
}

fn on_floats(op: GlslOp) -> Option<Math> {
    macro_rules! table {
        ($($same:ident)+; $($($from:ident)|+ => $to:ident,)+) => {
            match op {
                $(GlslOp::$same => Some(Math::$same),)+
                $($(GlslOp::$from)|+ => Some(Math::$to),)+
                _ => None,
            }
        };
    }
    table! {
        Trunc Floor Ceil Fract Step SmoothStep Fma Ldexp NMin NMax NClamp
        Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh
        Pow Exp Exp2 Log Log2 Sqrt InverseSqrt
        Length Distance Cross Normalize FaceForward Reflect Refract Determinant
        PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16
        UnpackSnorm4x8 UnpackUnorm4x8 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16;
        Round | RoundEven => RoundEven,
        FAbs => Abs,
        FSign => Sign,
        FMin => Min,
        FMax => Max,
        FClamp => Clamp,
        FMix => Mix,
        MatrixInverse => Inverse,
    }
}

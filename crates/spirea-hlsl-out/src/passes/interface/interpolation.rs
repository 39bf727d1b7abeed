//! Inputs that are read somewhere else in the pixel. The compilers follow a value back to its attribute, but only
//! through indices that they know.

use spirea_ir::{Binary, Edit, Effects, Interpolant, Interpolation, Math, Module, Op, Scalar, Type, Value, Values};

use crate::passes::precise::keep;

/// Direct3D has a grid of so many steps across a pixel.
const STEPS: f64 = 16.0;

pub(super) fn lower_interpolation(m: &mut Module) {
    m.rewrite_all(|m, value| {
        let (Op::Interpolate(interpolant), [place, operand]) = (m.op(value), m.first_args(value)) else {
            return Edit::Keep;
        };
        let is_flat_member = |(ty, index): (Type, Value)| {
            let member = m.constant_index(index).and_then(|index| m.types.members(ty).get(index as usize));
            member.is_some_and(|it| it.io.interpolation == Interpolation::Flat)
        };
        let is_flat = m.global_of(place).is_some_and(|id| m.globals[id].io.interpolation == Interpolation::Flat);
        if is_flat || m.steps(place).any(is_flat_member) {
            return Edit::Replace(m.load(place));
        }
        let (name, operand) = match interpolant {
            Interpolant::Centroid => ("EvaluateAttributeCentroid", None),
            Interpolant::Sample => ("EvaluateAttributeAtSample", Some(m.bitcast(operand, Type::U32))),
            Interpolant::Offset => ("EvaluateAttributeSnapped", Some(snapped(m, operand))),
        };
        let path: Values = m.path(place).collect();
        let result = evaluate(m, m.root(place), &path, (name, operand));
        Edit::Replace(m.convert(result, m.ty(value)))
    });
}

fn snapped(m: &mut Module, offset: Value) -> Value {
    let offset = m.convert(offset, Scalar::F32.times(2));
    let steps = m.binary_with(Binary::Multiply, offset, STEPS);
    let whole = m.math(Math::Floor, &[steps]);
    let [least, most] = [-STEPS / 2.0, STEPS / 2.0 - 1.0].map(|it| m.number(m.ty(whole), it));
    let clamped = m.math(Math::Clamp, &[whole, least, most]);
    m.convert(clamped, Scalar::I32.times(2))
}

fn evaluate(m: &mut Module, place: Value, path: &[Value], call: (&'static str, Option<Value>)) -> Value {
    let ty = m.ty(place);
    let (Some((&index, rest)), false) = (path.split_first(), ty.is_scalar_or_vector()) else {
        let operands: Values = [m.load(place)].into_iter().chain(call.1).collect();
        let evaluated = m.call_intrinsic(call.0, Effects::CONVERGES, ty, &operands);
        // DXC would merge two that end the sides of a branch, and then find no one attribute behind the operand.
        let whole = keep(m, evaluated);
        return path.iter().fold(whole, |whole, &index| m.extract(whole, index));
    };
    let through = |m: &mut Module, index| {
        let part = m.access(place, &[index]);
        evaluate(m, part, rest, call)
    };
    if m.op(index).is_literal() {
        return through(m, index);
    }
    let last = m.access(place, path);
    m.pick(index, m.types.part_count(ty).unwrap_or(1), m.ty(last), |m, number| {
        let index = m.u32(number);
        through(m, index)
    })
}

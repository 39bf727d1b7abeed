//! The functions of floats that HLSL lacks, or defines in another way.

use spirea_back::helper::Helper;
use spirea_ir::Binary::{Add, Divide, Less, Multiply, Subtract};
use spirea_ir::{Math, Module, Op, Value};

const fn unary(name: &'static str, body: fn(&mut Module, [Value; 1]) -> Value) -> Helper<1> {
    Helper { name, comment: "", params: ["x"], body }
}

/// `log(x + sqrt(x * x + addend))`
fn log_with_root(m: &mut Module, x: Value, addend: f64) -> Value {
    let square = m.binary(Multiply, x, x);
    let sum = m.binary_with(Add, square, addend);
    let root = m.math(Math::Sqrt, &[sum]);
    let argument = m.binary(Add, x, root);
    m.math(Math::Log, &[argument])
}

pub(super) const ACOSH: Helper<1> = unary("acosh", |m, [x]| log_with_root(m, x, -1.0));

/// A negative operand would cancel the root.
pub(super) const ASINH: Helper<1> = unary("asinh", |m, [x]| {
    let [size, sign] = [Math::Abs, Math::Sign].map(|math| m.math(math, &[x]));
    let positive = log_with_root(m, size, 1.0);
    m.binary(Multiply, sign, positive)
});

pub(super) const ATANH: Helper<1> = unary("atanh", |m, [x]| {
    let one = m.number(m.ty(x), 1.0);
    let [above, below] = [Add, Subtract].map(|op| m.binary(op, one, x));
    let ratio = m.binary(Divide, above, below);
    let log = m.math(Math::Log, &[ratio]);
    m.binary_with(Multiply, log, 0.5)
});

/// HLSL's own gives 0 where the dot product is 0.
pub(super) const FACE_FORWARD: Helper<3> = Helper {
    name: "face_forward",
    comment: "",
    params: ["normal", "incident", "reference"],
    body: |m, [normal, incident, reference]| {
        let scalar = m.ty(normal).scalar().map_or(m.ty(normal), |it| it.times(1));
        let dot = m.emit(Op::Math(Math::Dot), scalar, &[reference, incident]);
        let faces = m.binary_with(Less, dot, 0.0);
        let opposite = m.negate(normal);
        m.select(faces, normal, opposite)
    },
};

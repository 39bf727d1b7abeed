//! The inverse of a matrix, as its adjugate over its determinant.

use spirea_ir::Binary::{Add, Divide, Multiply, Subtract};
use spirea_ir::{Math, Module, Op, Value};

use crate::helper::{Helper, named};

pub const INVERSE: Helper<1> = Helper { name: "inverse", comment: "", params: ["m"], body: inverse };

fn inverse(m: &mut Module, [matrix]: [Value; 1]) -> Value {
    let (adjugate, determinant) = match m.types.part_count(m.ty(matrix)) {
        Some(2) => of_two_columns(m, matrix),
        Some(3) => of_three_columns(m, matrix),
        _ => of_four_columns(m, matrix),
    };
    let one = m.number(m.ty(determinant), 1.0);
    let scale = m.binary(Divide, one, determinant);
    m.binary(Multiply, adjugate, scale)
}

fn columns<const N: usize>(m: &mut Module, matrix: Value) -> [Value; N] {
    std::array::from_fn(|index| m.part(matrix, index as u32))
}

fn dot(m: &mut Module, left: Value, right: Value) -> Value {
    m.emit(Op::Math(Math::Dot), m.types.part(m.ty(left), 0), &[left, right])
}

fn of_two_columns(m: &mut Module, matrix: Value) -> (Value, Value) {
    let [[a, b], [c, d]] = columns(m, matrix).map(|column| columns(m, column));
    let [minus_b, minus_c] = [b, c].map(|it| m.negate(it));
    let column_type = m.types.part(m.ty(matrix), 0);
    let adjugate = [[d, minus_b], [minus_c, a]].map(|parts| m.construct(column_type, &parts));
    (m.construct(m.ty(matrix), &adjugate), m.emit(Op::Math(Math::Determinant), m.ty(a), &[matrix]))
}

fn of_three_columns(m: &mut Module, matrix: Value) -> (Value, Value) {
    let [a, b, c] = columns(m, matrix);
    let rows = [[b, c], [c, a], [a, b]].map(|pair| m.math(Math::Cross, &pair));
    let rows = m.construct(m.ty(matrix), &rows);
    named(m, "rows", rows);
    let first_row = m.part(rows, 0);
    (m.math(Math::Transpose, &[rows]), dot(m, a, first_row))
}

/// Each column is taken as a vector of three and a last component.
fn of_four_columns(m: &mut Module, matrix: Value) -> (Value, Value) {
    let whole = columns(m, matrix);
    let [a, b, c, d] = whole.map(|column| m.slice(column, 0, 3));
    let [x, y, z, w] = whole.map(|column| m.part(column, 3));
    let [s, t] = [[a, b], [c, d]].map(|pair| m.math(Math::Cross, &pair));
    let [u, v] = [[a, y, b, x], [c, w, d, z]].map(|[first, first_scale, second, second_scale]| {
        let (first, second) = (m.binary(Multiply, first, first_scale), m.binary(Multiply, second, second_scale));
        m.binary(Subtract, first, second)
    });
    for (name, value) in [("s", s), ("t", t), ("u", u), ("v", v)] {
        named(m, name, value);
    }
    let recipes =
        [([b, v], Add, t, y, b), ([v, a], Subtract, t, x, a), ([d, u], Add, s, w, d), ([u, c], Subtract, s, z, c)];
    let rows = recipes.map(|(crossed, sign, normal, scale, column)| {
        let cross = m.math(Math::Cross, &crossed);
        let scaled = m.binary(Multiply, normal, scale);
        let start = m.binary(sign, cross, scaled);
        let projection = dot(m, column, normal);
        let end = if sign == Add { m.negate(projection) } else { projection };
        m.construct(m.ty(whole[0]), &[start, end])
    });
    let rows = m.construct(m.ty(matrix), &rows);
    named(m, "rows", rows);
    let adjugate = m.math(Math::Transpose, &[rows]);
    let terms = [dot(m, s, v), dot(m, t, u)];
    (adjugate, m.binary(Add, terms[0], terms[1]))
}

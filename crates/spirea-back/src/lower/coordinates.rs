//! The operands of image instructions, for a target whose functions take them apart.

use std::ops::RangeInclusive;

use spirea_ir::{Binary, Dim, Module, Scalar, Texture, Type, Value};

/// The offsets that every API can give a sample.
const SMALL_OFFSETS: RangeInclusive<f64> = -8.0..=7.0;

/// How many components of a coordinate say where in a layer it is.
pub fn axes(texture: Texture) -> u32 {
    match texture.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

/// An operand as numbers of this type, if it is there.
pub fn as_scalars(m: &mut Module, operand: Value, scalar: Scalar) -> Value {
    operand.get().map_or(operand, |it| m.convert(it, m.ty(it).with_scalar(scalar)))
}

/// The first `count` components of a projective coordinate, and the depth to compare if there is one, each divided by
/// the next component.
pub fn project(m: &mut Module, coordinate: Value, count: u32, reference: Value) -> [Value; 2] {
    let (position, divisor) = (m.slice(coordinate, 0, count), m.part(coordinate, count));
    let divisors = m.splat(divisor, count);
    let position = m.binary(Binary::Divide, position, divisors);
    [position, reference.get().map_or(reference, |it| m.binary(Binary::Divide, it, divisor))]
}

/// Whether `offset` is a literal that a sample can have.
pub fn is_small_offset(m: &Module, offset: Value) -> bool {
    m.literal_numbers(offset).is_some_and(|all| all.iter().all(|it| SMALL_OFFSETS.contains(it)))
}

/// A gather of `ty` with four offsets, from one `gather` at each. The last texel of that is the one at its offset.
pub fn gather_at_each(
    m: &mut Module,
    offsets: Value,
    ty: Type,
    mut gather: impl FnMut(&mut Module, Value) -> Value,
) -> Value {
    let texels = [0, 1, 2, 3].map(|index| {
        let offset = m.part(offsets, index);
        let footprint = gather(m, offset);
        m.part(footprint, 3)
    });
    m.construct(ty, &texels)
}

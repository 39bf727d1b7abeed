//! Reads and writes of single texels.

use spirea_back::lower::coordinates::{as_scalars, axes};
use spirea_back::resource::Access;
use spirea_ir::{Binary, BuiltIn, Dim, Effects, Image, ImageArgs, Kind, Module, Scalar, Texture, Type, Value};

use super::{FENCE, Operands, Use, as_signed};

impl Use<'_> {
    pub(super) fn texel_position(&mut self, coordinate: Value, offset: Value) -> Operands {
        let Texture { dim, is_arrayed, .. } = self.handle.declared;
        let is_zero = self.m.literal_bits(offset).is_some_and(|bits| bits.iter().all(|&it| it == 0));
        let offset = if is_zero { Value::NONE } else { offset };
        let mut whole = coordinate;
        if offset != Value::NONE || self.m.ty(coordinate).scalar().is_some_and(|it| it.bits != 32) {
            whole = as_signed(self.m, coordinate);
        }
        let mut position = self.along_axes(whole, 0.0);
        if let Some(offset) = as_signed(self.m, offset).get() {
            let offset = self.along_axes(offset, 0.0);
            position = self.m.binary(Binary::Add, position, offset);
        }
        let axes = axes(self.handle.declared);
        let m = &mut *self.m;
        let mut operands = Operands::default();
        let unsigned_part = |m: &mut Module, index| {
            let part = m.part(whole, index);
            m.with_kind(part, Kind::Unsigned)
        };
        if dim == Dim::Cube {
            position = m.slice(position, 0, 2);
            operands.face = unsigned_part(m, 2);
            if is_arrayed {
                operands.layer = m.binary_with(Binary::Divide, operands.face, 6);
                operands.face = m.binary_with(Binary::Remainder, operands.face, 6);
            }
        } else if is_arrayed {
            operands.layer = unsigned_part(m, axes);
        }
        operands.args.image = self.texture;
        operands.args.coordinate = m.with_kind(position, Kind::Unsigned);
        operands
    }

    /// A level of 0 is left to the default.
    pub(super) fn level(&mut self, level: Value) -> Value {
        let Texture { dim, is_multisampled, .. } = self.handle.texture;
        let is_default = dim == Dim::Buffer || is_multisampled || self.m.constant_index(level) == Some(0);
        if is_default { Value::NONE } else { as_scalars(self.m, level, Scalar::U32) }
    }

    pub(super) fn load(&mut self, args: ImageArgs) -> Value {
        if self.handle.is_fetched {
            return self.m.load(self.texture);
        }
        let mut coordinate = args.coordinate;
        if self.handle.declared.dim == Dim::SubpassData {
            let position = self.m.read_built_in(BuiltIn::FragCoord, Scalar::F32.times(4));
            let pixel = self.m.slice(position, 0, 2);
            let pixel = self.m.convert(pixel, Scalar::U32.times(2));
            coordinate = self.m.resize(pixel, 2 + u32::from(self.handle.declared.is_arrayed));
        }
        let mut operands = self.texel_position(coordinate, args.offset);
        operands.args.level = self.level(args.level);
        operands.args.sample = as_scalars(self.m, args.sample, Scalar::U32);
        operands.args.residency = args.residency;
        self.call(Image::Load, operands)
    }

    pub(super) fn store(&mut self, args: ImageArgs) {
        let mut operands = self.texel_position(args.coordinate, args.offset);
        operands.args.level = self.level(args.level);
        let texel = self.m.resize(args.texel, 4);
        operands.args.texel = as_scalars(self.m, texel, self.handle.texture.texel);
        self.call(Image::Store, operands);
        // Without this, the thread's own reads need not see the write.
        if self.handle.access == Access::ReadWrite {
            self.m.call_intrinsic(FENCE, Effects::WRITES, Type::Void, &[self.texture]);
        }
    }
}

//! Loads, stores and queries.

use spirea_back::lower::coordinates::{as_scalars, axes};
use spirea_ir::{Binary, BuiltIn, Dim, Effects, ImageArgs, Result, Scalar, Texture, Type, Value, Values};

use super::{TextureCall, refuse};
use crate::formats::{element, is_writable};

const NONE: Value = Value::NONE;

/// How many integers name a texel. The faces of a cube are layers.
pub(super) fn address_length(texture: Texture) -> u32 {
    axes(texture) + u32::from(texture.is_arrayed && texture.dim != Dim::Cube)
}

impl TextureCall<'_> {
    fn address(&mut self) -> Result<Value> {
        let ImageArgs { level, offset, .. } = self.args;
        if is_writable(self.texture) && level != NONE && self.m.constant_index(level) != Some(0) {
            return Err(refuse(self.m, "levels of a storage image", "bind a view of that level"));
        }
        let length = address_length(self.texture);
        let all = match self.texture.dim {
            Dim::SubpassData => self.m.read_built_in(BuiltIn::FragCoord, Scalar::F32.times(4)),
            _ => self.args.coordinate,
        };
        let address = self.m.slice(all, 0, length);
        let address = as_scalars(self.m, address, Scalar::I32);
        let Some(offset) = as_scalars(self.m, offset, Scalar::I32).get() else { return Ok(address) };
        let offset = self.m.resize(offset, length);
        Ok(self.m.binary(Binary::Add, address, offset))
    }

    pub(super) fn load(&mut self) -> Result<Value> {
        let (texture, residency, ty) = (self.texture, self.args.residency, element(self.texture));
        let mut address = self.address()?;
        let sample = as_scalars(self.m, self.args.sample, Scalar::I32);
        let mut offset = NONE;
        if !is_writable(texture) && texture.dim != Dim::Buffer {
            if !texture.is_multisampled {
                let level =
                    as_scalars(self.m, self.args.level, Scalar::I32).get().unwrap_or_else(|| self.m.zero(Type::I32));
                address = self.m.construct(Scalar::I32.times(address_length(texture) + 1), &[address, level]);
            }
            if residency != NONE {
                offset = self.m.zero(Scalar::I32.times(axes(texture)));
            }
        } else if is_writable(texture) && ty.components() > 1 {
            self.cx.features.insert("TYPED_UAV_LOAD_ADDITIONAL_FORMATS");
        }
        let effects = if is_writable(texture) { Effects::READS } else { Effects::empty() };
        let texel = match is_writable(texture) && texture.is_multisampled {
            true => self.method("$0.sample[$2][$1]", effects, ty, &[address, sample]),
            false => self.method(".Load", effects, ty, &[address, sample, offset, residency]),
        };
        if ty.components() > 1 {
            return Ok(texel);
        }
        let [zero, one] = [0.0, 1.0].map(|it| self.m.number(ty, it));
        Ok(self.m.construct(Scalar { bits: 32, ..texture.texel }.times(4), &[texel, zero, zero, one]))
    }

    pub(super) fn store(&mut self) -> Result<Value> {
        if !is_writable(self.texture) {
            return Err(refuse(self.m, "writes to an image that may be sampled", "declare it as a storage image"));
        }
        let (address, ty) = (self.address()?, element(self.texture));
        let texel = self.m.resize(self.args.texel, ty.components());
        let texel = self.m.convert(texel, ty);
        let sample = as_scalars(self.m, self.args.sample, Scalar::I32);
        let template = if sample == NONE { "$0[$1] = $2" } else { "$0.sample[$3][$1] = $2" };
        Ok(self.method(template, Effects::WRITES, Type::Void, &[address, texel, sample]))
    }

    /// The size of a level, the number of layers, and that of levels or samples: each where the texture has it.
    pub(super) fn dimensions(&mut self, level: Value) -> Value {
        let texture = self.texture;
        let is_cube = texture.dim == Dim::Cube;
        let has_layers = texture.is_arrayed || is_cube && is_writable(texture);
        let has_levels = !is_writable(texture) && !texture.is_multisampled && texture.dim != Dim::Buffer;
        let count = axes(texture) - u32::from(is_cube)
            + u32::from(has_layers)
            + u32::from(has_levels || texture.is_multisampled);
        let all = self.m.named_local("dimensions", Scalar::U32.times(count));
        let mut operands = Values::new();
        if has_levels {
            operands.push(as_scalars(self.m, level, Scalar::U32).get().unwrap_or_else(|| self.m.u32(0)));
        }
        operands.extend((0..count).map(|index| if count == 1 { all } else { self.m.member(all, index) }));
        self.method(".GetDimensions", Effects::WRITES, Type::Void, &operands);
        self.m.load(all)
    }

    pub(super) fn size(&mut self) -> Value {
        let all = self.dimensions(self.args.level);
        if self.texture.dim != Dim::Cube || !self.texture.is_arrayed || !is_writable(self.texture) {
            return all;
        }
        let m = &mut *self.m;
        let (face, faces) = (m.slice(all, 0, 2), m.part(all, 2));
        let cubes = m.binary_with(Binary::Divide, faces, 6);
        m.construct(m.ty(all), &[face, cubes])
    }

    /// Of the levels or the samples.
    pub(super) fn count(&mut self) -> Value {
        if is_writable(self.texture) && !self.texture.is_multisampled {
            return self.m.u32(1);
        }
        let all = self.dimensions(NONE);
        self.m.slice(all, self.m.ty(all).components() - 1, 1)
    }
}

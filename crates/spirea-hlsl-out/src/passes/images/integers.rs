//! Before model 6.7 nothing samples integers. Vulkan never filters them, so a load of the nearest texel does as well.

use spirea_back::lower::coordinates::{as_scalars, axes};
use spirea_back::lower::nearest;
use spirea_ir::{Binary, Dim, Effects, ImageArgs, Math, Result, Scalar, Value, Values};

use super::{TextureCall, refuse};
use crate::formats::element;

impl TextureCall<'_> {
    /// The sampler is a constant buffer of its state.
    #[cold]
    pub(super) fn sample_integers(&mut self, location: Value) -> Result<Value> {
        if self.texture.dim == Dim::Cube || self.args.reference != Value::NONE || self.args.residency != Value::NONE {
            let what = "sparse, comparing or cube samples of integers before model 6.7";
            return Err(refuse(self.m, what, "use `--shader-model 6.7`, or fetch the texel"));
        }
        let axes = axes(self.texture);
        let position = self.m.slice(location, 0, axes);
        let base = self.dimensions(Value::NONE);
        let detail = self.detail(position, base);
        let level_count = self.m.part(base, self.m.ty(base).components() - 1);
        let level = nearest::level(self.m, self.sampler, detail, level_count);
        let (own, offset) = (self.dimensions(level), as_scalars(self.m, self.args.offset, Scalar::I32));
        let m = &mut *self.m;
        let size = m.slice(own, 0, axes);
        let mut address: Values = smallvec::smallvec![nearest::texel(m, self.sampler, position, offset.get(), size)];
        if self.texture.is_arrayed {
            let (layer, layer_count) = (m.part(location, axes), m.part(base, axes));
            let rounded = m.math(Math::RoundEven, &[layer]);
            let index = m.convert(rounded, Scalar::I32.times(1));
            address.push(nearest::clamp_index(m, index, layer_count));
        }
        address.push(level);
        let address = m.construct(m.ty(base).with_scalar(Scalar::I32), &address);
        Ok(self.method(".Load", Effects::empty(), element(self.texture), &[address]))
    }

    /// `base` has the dimensions of level 0.
    fn detail(&mut self, position: Value, base: Value) -> Value {
        let ImageArgs { bias, level, min_level, gradient_x, gradient_y, .. } = self.args;
        let operands = [bias, level, min_level, gradient_x, gradient_y];
        let [bias, level, least, dx, dy] = operands.map(|it| as_scalars(self.m, it, Scalar::F32).get());
        let m = &mut *self.m;
        let unbiased = level.unwrap_or_else(|| {
            let derived = [(dx, Math::Dpdx), (dy, Math::Dpdy)]
                .map(|(given, axis)| given.unwrap_or_else(|| m.math(axis, &[position])));
            let size = m.slice(base, 0, axes(self.texture));
            nearest::level_of_detail(m, derived, size)
        });
        let biased = bias.into_iter().fold(unbiased, |sum, bias| m.binary(Binary::Add, sum, bias));
        least.into_iter().fold(biased, |detail, least| m.math(Math::Max, &[detail, least]))
    }
}

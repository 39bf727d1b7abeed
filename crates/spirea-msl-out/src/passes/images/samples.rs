//! Samples and gathers.

use spirea_back::lower::coordinates::{as_scalars, axes, gather_at_each, is_small_offset, project};
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_ir::{Binary, Effects, Image, ImageArgs, Math, Module, Op, Result, Scalar, Texture, Type, Value};

use super::{Operands, Use, as_signed};

impl Use<'_> {
    /// The operands that samples and gathers share.
    fn sampling(&mut self, sampler: Value, args: ImageArgs, is_projected: bool) -> Operands {
        let [mut whole, mut reference] =
            [args.coordinate, args.reference].map(|it| as_scalars(self.m, it, Scalar::F32));
        let axes = axes(self.handle.declared);
        let m = &mut *self.m;
        let mut layer = Value::NONE;
        if is_projected {
            [whole, reference] = project(m, whole, axes, reference);
        } else if self.handle.declared.is_arrayed && m.ty(whole).components() > axes {
            let unrounded = m.part(whole, axes);
            layer = nearest_layer(m, unrounded);
        }
        let image = m.make(Op::Combine, Type::Combined(self.handle.texture), &[self.texture, sampler]);
        let coordinate = self.along_axes(whole, 0.5);
        let offset = as_signed(self.m, args.offset);
        let offset = self.along_axes(offset, 0.0);
        let args =
            ImageArgs { image, coordinate, reference, offset, residency: args.residency, ..ImageArgs::default() };
        Operands { args, face: Value::NONE, layer }
    }

    pub(super) fn sample(&mut self, sampler: Value, args: ImageArgs, is_projected: bool) -> Result<Value> {
        let mut operands = self.sampling(sampler, args, is_projected);
        let own = &mut operands.args;
        if self.m.op(own.offset).is_literal() && !is_small_offset(self.m, own.offset) {
            let error = self.m.refuse(UNSUPPORTED_TEXTURE, "MSL samples only at offsets from -8 to 7");
            return Err(error.help("add the offset to the coordinate"));
        }
        [own.bias, own.level, own.min_level] =
            [args.bias, args.level, args.min_level].map(|it| as_scalars(self.m, it, Scalar::F32));
        [own.gradient_x, own.gradient_y] = [args.gradient_x, args.gradient_y].map(|gradient| {
            let gradient = as_scalars(self.m, gradient, Scalar::F32);
            self.along_axes(gradient, 0.0)
        });
        Ok(self.call(Image::Sample, operands))
    }

    pub(super) fn gather(&mut self, sampler: Value, args: ImageArgs) -> Result<Value> {
        let component = args.component.get().map(|it| self.m.constant_index(it));
        let has_level = [args.bias, args.min_level].iter().any(|&it| it != Value::NONE)
            || args.level.get().is_some_and(|level| self.m.op(level) != Op::Constant(0));
        if has_level {
            let error = self.m.refuse(UNSUPPORTED_TEXTURE, "MSL has no gathers at a level other than 0");
            return Err(error.help("bind a view of that level"));
        } else if args.residency != Value::NONE && args.offsets != Value::NONE {
            let error = self.m.refuse(UNSUPPORTED_TEXTURE, "MSL has no sparse gathers with four offsets");
            return Err(error.help("gather once for each offset"));
        }
        let operands = self.sampling(sampler, args, false);
        let ty = self.handle.texture.texel.times(4);
        let gather = |m: &mut Module, component: u32| {
            let gather_at = |m: &mut Module, offset| {
                let offset = as_signed(m, offset);
                Use { m, handle: self.handle, texture: self.texture }.gather_at(operands, offset, component)
            };
            match args.offsets.get() {
                Some(offsets) => gather_at_each(m, offsets, ty, gather_at),
                None => gather_at(m, operands.args.offset),
            }
        };
        Ok(match component {
            Some(None) => self.m.pick(args.component, 4, ty, gather),
            known => gather(self.m, known.flatten().unwrap_or(0).min(3)),
        })
    }

    fn gather_at(&mut self, mut operands: Operands, offset: Value, component: u32) -> Value {
        let Texture { is_depth, texel, .. } = self.handle.texture;
        if is_depth && component > 0 {
            return self.m.number(texel.times(4), f64::from(component == 3));
        }
        operands.args.component = if component > 0 { self.m.u32(component) } else { Value::NONE };
        operands.args.offset = offset;
        if offset != Value::NONE && !is_small_offset(self.m, offset) {
            let size = self.extents(Value::NONE, 2);
            let [offset, size] =
                [offset, self.m.construct(Scalar::U32.times(2), &size)].map(|it| as_scalars(self.m, it, Scalar::F32));
            let shift = self.m.binary(Binary::Divide, offset, size);
            operands.args.coordinate = self.m.binary(Binary::Add, operands.args.coordinate, shift);
            operands.args.offset = Value::NONE;
        }
        self.call(Image::Gather, operands)
    }

    pub(super) fn query_level(&mut self, sampler: Value, coordinate: Value) -> Value {
        let coordinate = as_scalars(self.m, coordinate, Scalar::F32);
        let operands = [self.texture, sampler, self.along_axes(coordinate, 0.5)];
        let levels = ["$0.calculate_clamped_lod($1, $2)", "$0.calculate_unclamped_lod($1, $2)"]
            .map(|name| self.m.call_intrinsic(name, Effects::CONVERGES, Type::F32, &operands));
        self.m.construct(Scalar::F32.times(2), &levels)
    }
}

/// Metal keeps a layer below the texture's count, but takes it unsigned.
fn nearest_layer(m: &mut Module, layer: Value) -> Value {
    if let Some(numbers) = m.literal_numbers(layer) {
        return m.u32(numbers[0].round_ties_even() as u32);
    }
    let rounded = m.math(Math::RoundEven, &[layer]);
    let zero = m.zero(Type::F32);
    let positive = m.math(Math::Max, &[rounded, zero]);
    m.convert(positive, Type::U32)
}

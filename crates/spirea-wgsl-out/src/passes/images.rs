//! Turns image instructions into calls of WGSL's texture functions.

use spirea_back::approximation::Approximation;
use spirea_back::lower::handles::LoweredHandle;
use spirea_back::lower::nearest;
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{
    Arena, Binary, BuiltIn, Dim, Edit, Effects, FunctionId, GlobalId, Image, ImageArgs, Kind, Math, Module, Op, Result,
    Scalar, Texture, Type, Value, Values,
};

use crate::context::{Context, add_once};

pub(super) fn lower_images(
    m: &mut Module,
    cx: &mut Context,
    functions: &[FunctionId],
    lowered: &Arena<GlobalId, LoweredHandle>,
) -> Result {
    let mut lower = |m: &mut Module, value| {
        let Op::Image(op) = m.op(value) else { return Ok(Edit::Keep) };
        m.check_growth()?;
        let mut args = ImageArgs::from_operands(m.args(value));
        let (place, sampler) = m.texture_and_sampler(args.image);
        let of = |place| m.global_of(place).map(|global| lowered[global]).unwrap_or_default();
        let (Type::Texture(declared) | Type::Combined(declared), Some(texture)) = (m.ty(place), of(place).texture)
        else {
            return Err(m
                .refuse(UNSUPPORTED_TEXTURE, "the image is not one that the host binds")
                .help("use an image variable that has a binding"));
        };
        let sampler = of(sampler).samplers[of(place).role(op, args.reference != Value::NONE) as usize];
        if texture.storage.is_some() && args.level != Value::NONE {
            if m.constant_index(args.level) != Some(0) {
                let error = m.refuse(UNSUPPORTED_TEXTURE, "WGSL's storage textures have only level 0");
                return Err(error.help("bind a view of that level"));
            }
            args.level = Value::NONE;
        }
        let reads = if of(place).is_written { Effects::READS } else { Effects::empty() };
        let ty = m.ty(value);
        let mut access = TextureAccess { m, cx, args, place, sampler, declared, texture };
        let result = match op {
            Image::Sample | Image::SampleProjected => access.sample(op == Image::SampleProjected)?,
            Image::Gather => access.gather()?,
            Image::Load => access.load(reads),
            Image::Store => return Ok(Edit::Replace(access.store())),
            Image::Size => access.size(),
            Image::QueryLevel => unreachable!("the support pass refuses it"),
            Image::Levels => access.query("textureNumLevels"),
            Image::Samples => access.query("textureNumSamples"),
        };
        let result = m.resize(result, ty.components());
        let same_width = m.ty(result).with_kind(ty.kind().unwrap_or(Kind::Float));
        let result = m.bitcast(result, same_width);
        Ok(Edit::Replace(m.convert(result, ty)))
    };
    functions.iter().try_for_each(|&function| m.try_rewrite(m.functions[function].body, &mut lower))
}

/// How many components of a coordinate say where in a layer it is.
fn axes(texture: Texture) -> u32 {
    match texture.dim {
        Dim::Dim1D => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

/// How many numbers the size of a layer has.
fn sides(texture: Texture) -> u32 {
    if texture.dim == Dim::Cube { 2 } else { axes(texture) }
}

struct TextureAccess<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    args: ImageArgs,
    place: Value,
    sampler: Value,
    /// The texture's type in SPIR-V, and in WGSL.
    declared: Texture,
    texture: Texture,
}

impl TextureAccess<'_> {
    /// Calls a texture function with the operands that are there.
    fn call(&mut self, name: &'static str, effects: Effects, ty: Type, operands: &[Value]) -> Value {
        let present: Values = operands.iter().filter_map(|operand| operand.get()).collect();
        if effects == Effects::CONVERGES {
            add_once(&mut self.cx.silenced, "derivative_uniformity");
        }
        self.m.call_intrinsic(name, effects, ty, &present)
    }

    /// A function that gives a texel, which from a depth texture is only the first component.
    fn texel(&mut self, name: &'static str, effects: Effects, operands: &[Value]) -> Value {
        if !self.texture.is_depth {
            return self.call(name, effects, self.texture.texel.times(4), operands);
        }
        let depth = self.call(name, effects, Type::F32, operands);
        let [zero, one] = [0.0, 1.0].map(|it| self.m.number(Type::F32, it));
        self.m.construct(Scalar::F32.times(4), &[depth, zero, zero, one])
    }

    fn refuse(&self, what: &str, help: &str) -> Diagnostic {
        self.m.refuse(UNSUPPORTED_TEXTURE, format_args!("WGSL cannot {what}")).help(help)
    }

    /// A float operand as wide as WGSL wants it.
    fn float(&mut self, value: Value) -> Value {
        value.get().map_or(value, |value| self.m.convert(value, self.m.ty(value).with_scalar(Scalar::F32)))
    }

    /// An operand with a component for each axis, padded where a 1D texture became a 2D one.
    fn per_axis(&mut self, value: Value) -> Value {
        value.get().map_or(value, |value| self.m.resize(value, axes(self.texture)))
    }

    /// The position and the layer of a sample.
    fn coordinates(&mut self, is_projected: bool) -> [Value; 2] {
        let all = self.float(self.args.coordinate);
        let count = axes(self.declared);
        self.args.reference = self.float(self.args.reference);
        let m = &mut *self.m;
        let mut position = m.slice(all, 0, count);
        if is_projected {
            let divisor = m.part(all, count);
            let divisors = m.splat(divisor, count);
            position = m.binary(Binary::Divide, position, divisors);
            self.args.reference =
                self.args.reference.get().map_or(Value::NONE, |it| m.binary(Binary::Divide, it, divisor));
        }
        if count < axes(self.texture) {
            let middle = m.number(Type::F32, 0.5);
            position = m.construct(Scalar::F32.times(2), &[position, middle]);
        }
        let layer = self.declared.is_arrayed.then(|| {
            let layer = m.part(all, count);
            nearest_integer(m, layer)
        });
        [position, layer.unwrap_or_default()]
    }

    /// The offset, if it is one that WGSL's functions take: a literal from -8 to 7.
    fn small_offset(&mut self, offset: Value) -> Option<Value> {
        let Some(offset) = offset.get() else { return Some(Value::NONE) };
        let offset = self.m.with_kind(offset, Kind::Signed);
        self.m.literal_numbers(offset)?.iter().all(|it| (-8.0..=7.0).contains(it)).then(|| self.per_axis(offset))
    }

    fn is_zero(&self, value: Value) -> bool {
        self.m.literal_numbers(value).is_some_and(|numbers| numbers.iter().all(|&it| it == 0.0))
    }

    fn sample(&mut self, is_projected: bool) -> Result<Value> {
        if self.texture.texel != Scalar::F32 {
            return self.sample_integers(is_projected);
        }
        if self.args.min_level != Value::NONE {
            self.cx.report.approximate(self.m, Approximation::MinLevel)?;
        }
        let [position, layer] = self.coordinates(is_projected);
        let offset = (self.small_offset(self.args.offset)).ok_or_else(|| {
            self.refuse("sample at an offset that is not a literal from -8 to 7", "add it to the coordinate")
        })?;
        let ImageArgs { reference, bias, level, gradient_x, gradient_y, .. } = self.args;
        let [bias, level, dx, dy] = [bias, level, gradient_x, gradient_y].map(|it| self.float(it));
        let (place, sampler) = (self.place, self.sampler);
        let is_implicit = level == Value::NONE && dx == Value::NONE;
        let effects = if is_implicit { Effects::CONVERGES } else { Effects::empty() };
        if reference != Value::NONE {
            if [bias, level, dx, dy].iter().any(|&it| it != Value::NONE && !self.is_zero(it)) {
                self.cx.report.approximate(self.m, Approximation::ShadowLevel)?;
            }
            let name = if is_implicit { "textureSampleCompare" } else { "textureSampleCompareLevel" };
            return Ok(self.call(name, effects, Type::F32, &[place, sampler, position, layer, reference, offset]));
        }
        let (name, extra) = match (bias.get(), level.get(), dx.get()) {
            (Some(bias), ..) => ("textureSampleBias", [bias, Value::NONE]),
            // WebGPU never filters depth, so the nearest level is the one that it would read.
            (_, Some(level), _) if self.texture.is_depth => {
                ("textureSampleLevel", [nearest_integer(self.m, level), Value::NONE])
            }
            (_, Some(level), _) => ("textureSampleLevel", [level, Value::NONE]),
            (.., Some(_)) => ("textureSampleGrad", [dx, dy].map(|it| self.per_axis(it))),
            _ => ("textureSample", [Value::NONE; 2]),
        };
        Ok(self.texel(name, effects, &[place, sampler, position, layer, extra[0], extra[1], offset]))
    }

    /// Vulkan filters no integers, so this loads the nearest texel. The sampler is a buffer of its state.
    #[cold]
    fn sample_integers(&mut self, is_projected: bool) -> Result<Value> {
        if self.texture.dim == Dim::Cube || self.args.reference != Value::NONE {
            return Err(self.refuse("sample a cube of integers, or compare integers", "gather or fetch the texel"));
        }
        let [position, layer] = self.coordinates(is_projected);
        let detail = self.level_of_detail(position);
        let level_count = self.query("textureNumLevels");
        let level = nearest::level(self.m, self.sampler, detail, level_count);
        let size = self.dimensions(level);
        let offset = self.args.offset.get().map(|offset| {
            let signed = self.m.with_kind(offset, Kind::Signed);
            self.per_axis(signed)
        });
        let texel = nearest::texel(self.m, self.sampler, position, offset, size);
        let layer = layer.get().map_or(layer, |layer| {
            let count = self.query("textureNumLayers");
            nearest::clamp_index(self.m, layer, count)
        });
        Ok(self.texel("textureLoad", Effects::empty(), &[self.place, texel, layer, level]))
    }

    fn level_of_detail(&mut self, position: Value) -> Value {
        let ImageArgs { bias, level, min_level, gradient_x, gradient_y, .. } = self.args;
        let [bias, level, least, dx, dy] = [bias, level, min_level, gradient_x, gradient_y].map(|it| self.float(it));
        let mut detail = level.get().unwrap_or_else(|| {
            let gradients = [(dx, Math::Dpdx), (dy, Math::Dpdy)].map(|(given, derivative)| match given.get() {
                Some(given) => self.per_axis(given),
                None => self.m.math(derivative, &[position]),
            });
            let size = self.dimensions(Value::NONE);
            nearest::level_of_detail(self.m, gradients, size)
        });
        detail = bias.get().map_or(detail, |bias| self.m.binary(Binary::Add, detail, bias));
        least.get().map_or(detail, |least| self.m.math(Math::Max, &[detail, least]))
    }

    /// The size of one layer, or of one face.
    fn dimensions(&mut self, level: Value) -> Value {
        let ty = Scalar::U32.times(sides(self.texture));
        self.call("textureDimensions", Effects::empty(), ty, &[self.place, level])
    }

    fn gather(&mut self) -> Result<Value> {
        let ImageArgs { bias, level, component, offset, offsets, .. } = self.args;
        if bias != Value::NONE || level != Value::NONE {
            return Err(self.refuse("gather from another level than 0", "bind a view of that level"));
        }
        if component != Value::NONE && self.m.constant_index(component).is_none_or(|it| it > 3) {
            return Err(self.refuse("gather a component that is not a literal from 0 to 3", "use a literal"));
        }
        let coordinates = self.coordinates(false);
        if offsets == Value::NONE {
            return Ok(self.gather_at(coordinates, offset));
        }
        // Each offset gives the texel at the origin of its own footprint, which a gather lists last.
        let texels = [0, 1, 2, 3].map(|index| {
            let offset = self.m.part(offsets, index);
            let footprint = self.gather_at(coordinates, offset);
            self.m.part(footprint, 3)
        });
        Ok(self.m.construct(self.texture.texel.times(4), &texels))
    }

    fn gather_at(&mut self, [mut position, layer]: [Value; 2], offset: Value) -> Value {
        let offset = self.small_offset(offset).unwrap_or_else(|| {
            let size = self.call("textureDimensions", Effects::empty(), Scalar::U32.times(2), &[self.place]);
            let offset = self.m.with_kind(offset, Kind::Signed);
            let [texels, size] = [offset, size].map(|it| self.float(it));
            let shift = self.m.binary(Binary::Divide, texels, size);
            position = self.m.binary(Binary::Add, position, shift);
            Value::NONE
        });
        let component = if self.texture.is_depth { Value::NONE } else { self.args.component };
        let name = if self.args.reference == Value::NONE { "textureGather" } else { "textureGatherCompare" };
        let operands = [component, self.place, self.sampler, position, layer, self.args.reference, offset];
        self.call(name, Effects::empty(), self.texture.texel.times(4), &operands)
    }

    /// The texel and the layer that a load or a store addresses. The faces of a cube are layers.
    fn address(&mut self) -> [Value; 2] {
        let all = self.args.coordinate;
        let count = axes(self.declared).min(axes(self.texture));
        let mut texel = self.m.slice(all, 0, count);
        if let Some(offset) = self.args.offset.get() {
            let offset = self.m.bitcast(offset, self.m.ty(texel));
            texel = self.m.binary(Binary::Add, texel, offset);
        }
        [self.per_axis(texel), if self.texture.is_arrayed { self.m.part(all, count) } else { Value::NONE }]
    }

    fn load(&mut self, effects: Effects) -> Value {
        if self.declared.dim == Dim::SubpassData {
            let m = &mut *self.m;
            let position = m.read_built_in(BuiltIn::FragCoord, Scalar::F32.times(4));
            let pixel = m.slice(position, 0, 2);
            self.args.coordinate = m.convert(pixel, Scalar::I32.times(2));
        }
        let [texel, layer] = self.address();
        let last = match self.args.sample.get().or(self.args.level.get()) {
            _ if self.texture.storage.is_some() => Value::NONE,
            given => given.unwrap_or_else(|| self.m.zero(Type::I32)),
        };
        self.texel("textureLoad", effects, &[self.place, texel, layer, last])
    }

    fn store(&mut self) -> Value {
        let [texel, layer] = self.address();
        let value = self.m.resize(self.args.texel, 4);
        let value = self.m.convert(value, self.texture.texel.times(4));
        self.call("textureStore", Effects::WRITES, Type::Void, &[self.place, texel, layer, value])
    }

    fn query(&mut self, name: &'static str) -> Value {
        self.call(name, Effects::empty(), Type::U32, &[self.place])
    }

    fn size(&mut self) -> Value {
        let size = self.dimensions(self.args.level);
        let size = self.m.slice(size, 0, sides(self.declared));
        if !self.declared.is_arrayed {
            return size;
        }
        let mut layers = self.query("textureNumLayers");
        if self.declared.dim == Dim::Cube && self.texture.dim != Dim::Cube {
            layers = self.m.binary_with(Binary::Divide, layers, 6);
        }
        self.m.construct(Scalar::U32.times(sides(self.declared) + 1), &[size, layers])
    }
}

fn nearest_integer(m: &mut Module, float: Value) -> Value {
    if let Some(number) = m.literal_numbers(float) {
        return m.number(Type::I32, number[0].round_ties_even().clamp(0.0, i32::MAX.into()));
    }
    // An index that the shader made a float of is one already.
    if m.op(float) == Op::Convert && m.ty(m.arg(float, 0)).is_integer() {
        return m.arg(float, 0);
    }
    let rounded = m.math(Math::RoundEven, &[float]);
    m.convert(rounded, Type::I32)
}

//! Samples and gathers.

use spirea_back::approximation::Approximation;
use spirea_back::lower::coordinates::{as_scalars, axes, gather_at_each, is_small_offset, project};
use spirea_ir::{Dim, Effects, ImageArgs, Module, Result, Scalar, Type, Value};

use super::{TextureCall, refuse};
use crate::model::ShaderModel;

const NONE: Value = Value::NONE;

impl TextureCall<'_> {
    /// The coordinate, with the layer if there is one.
    fn location(&mut self, is_projected: bool) -> Value {
        let all = as_scalars(self.m, self.args.coordinate, Scalar::F32);
        self.args.reference = as_scalars(self.m, self.args.reference, Scalar::F32);
        let count = axes(self.texture) + u32::from(self.texture.is_arrayed);
        if !is_projected {
            return self.m.slice(all, 0, count);
        }
        let [location, reference] = project(self.m, all, count, self.args.reference);
        self.args.reference = reference;
        location
    }

    /// A later operand needs an offset before it, except on a cube.
    fn offset(&mut self, offset: Value, is_followed: bool) -> Value {
        match offset.get() {
            Some(offset) => {
                let offset = self.m.under_lets(offset);
                as_scalars(self.m, offset, Scalar::I32)
            }
            None if is_followed && self.texture.dim != Dim::Cube => self.m.zero(Scalar::I32.times(axes(self.texture))),
            None => NONE,
        }
    }

    fn is_zero(&self, operand: Value) -> bool {
        operand == NONE || self.m.literal_numbers(operand).is_some_and(|all| all.iter().all(|&it| it == 0.0))
    }

    pub(super) fn sample(&mut self, is_projected: bool) -> Result<Value> {
        let location = self.location(is_projected);
        if self.texture.texel.is_integer() {
            if self.cx.model() < ShaderModel::six(7) {
                return self.sample_integers(location);
            }
            self.cx.features.insert("ADVANCED_TEXTURE_OPS");
        }
        let ImageArgs { reference, bias, level, min_level, gradient_x, gradient_y, residency, .. } = self.args;
        let [bias, level, mut least, dx, dy] =
            [bias, level, min_level, gradient_x, gradient_y].map(|it| as_scalars(self.m, it, Scalar::F32));
        let (name, extra) = match (bias.get(), level.get(), dx.get()) {
            _ if reference != NONE => self.comparison([bias, level, dx, dy])?,
            (Some(bias), ..) => (".SampleBias", [bias, NONE]),
            (_, Some(level), _) => (".SampleLevel", [level, NONE]),
            (.., Some(_)) => (".SampleGrad", [dx, dy]),
            _ => (".Sample", [NONE; 2]),
        };
        if name.contains("Level") {
            least = NONE;
        } else if least != NONE {
            self.cx.features.insert("TILED_RESOURCES");
        } else if residency != NONE {
            least = self.m.zero(Type::F32);
        }
        let offset = self.offset(self.args.offset, least != NONE || residency != NONE);
        if offset != NONE && !is_small_offset(self.m, offset) {
            return Err(refuse(
                self.m,
                "samples at an offset that is not a literal from -8 to 7",
                "add it to the coordinate",
            ));
        }
        let effects = if level == NONE && dx == NONE { Effects::CONVERGES } else { Effects::empty() };
        let ty = if reference == NONE { Scalar { bits: 32, ..self.texture.texel }.times(4) } else { Type::F32 };
        Ok(self.method(
            name,
            effects,
            ty,
            &[self.sampler, location, reference, extra[0], extra[1], offset, least, residency],
        ))
    }

    /// The method that compares depth, and its operands after the reference.
    fn comparison(&mut self, [bias, level, dx, dy]: [Value; 4]) -> Result<(&'static str, [Value; 2])> {
        let plain = (if level == NONE && dx == NONE { ".SampleCmp" } else { ".SampleCmpLevelZero" }, [NONE; 2]);
        let (exact, first_model, feature) = match () {
            () if [bias, level, dx, dy].iter().all(|&it| self.is_zero(it)) => return Ok(plain),
            () if level != NONE => ((".SampleCmpLevel", [level, NONE]), 7, "ADVANCED_TEXTURE_OPS"),
            () if bias != NONE => ((".SampleCmpBias", [bias, NONE]), 8, "SAMPLE_CMP_GRADIENT_OR_BIAS"),
            () => ((".SampleCmpGrad", [dx, dy]), 8, "SAMPLE_CMP_GRADIENT_OR_BIAS"),
        };
        if self.cx.model() >= ShaderModel::six(first_model) {
            self.cx.features.insert(feature);
            return Ok(exact);
        }
        let help = format_args!("use `--shader-model 6.{first_model}`; `--allow shadow-level` ignores the operand");
        self.cx.report.approximate(self.m, Approximation::ShadowLevel).map_err(|refusal| refusal.help(help))?;
        Ok(plain)
    }

    pub(super) fn gather(&mut self) -> Result<Value> {
        let ImageArgs { bias, level, component, offset, offsets, .. } = self.args;
        if bias != NONE || level != NONE {
            return Err(refuse(self.m, "gathers from another level than 0", "bind a view of that level"));
        }
        let names = [".GatherRed", ".GatherGreen", ".GatherBlue", ".GatherAlpha"];
        let name = match component.get() {
            None => Some(&".GatherCmpRed"),
            Some(component) => {
                self.m.constant_index(self.m.under_lets(component)).and_then(|it| names.get(it as usize))
            }
        };
        let name =
            *name.ok_or_else(|| refuse(self.m, "gathers of a component that is not a literal", "use a literal"))?;
        let location = self.location(false);
        if offsets == NONE {
            return Ok(self.gather_at(name, location, offset));
        } else if self.args.residency != NONE {
            return Err(refuse(self.m, "residency for a gather with four offsets", "gather at each offset in turn"));
        }
        // HLSL's own form takes a different texel of each offset's footprint.
        let Self { args, place, sampler, texture, .. } = *self;
        let ty = self.footprint();
        let gather_at = |m: &mut Module, offset| {
            TextureCall { m, cx: self.cx, args, place, sampler, texture }.gather_at(name, location, offset)
        };
        Ok(gather_at_each(self.m, offsets, ty, gather_at))
    }

    fn footprint(&self) -> Type {
        Scalar::F32.times(4).with_kind(self.texture.texel.kind)
    }

    fn gather_at(&mut self, name: &'static str, location: Value, offset: Value) -> Value {
        let ImageArgs { reference, residency, .. } = self.args;
        let offset = self.offset(offset, residency != NONE);
        self.method(name, Effects::empty(), self.footprint(), &[self.sampler, location, reference, offset, residency])
    }

    pub(super) fn level_of_detail(&mut self) -> Value {
        let all = as_scalars(self.m, self.args.coordinate, Scalar::F32);
        let position = self.m.slice(all, 0, axes(self.texture));
        let levels = [".CalculateLevelOfDetail", ".CalculateLevelOfDetailUnclamped"]
            .map(|name| self.method(name, Effects::CONVERGES, Type::F32, &[self.sampler, position]));
        self.m.construct(Scalar::F32.times(2), &levels)
    }
}

//! Turns image instructions into the methods of textures, and gives each combined texture its sampler.

mod integers;
mod samplers;
mod sampling;
mod texels;

use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_back::resource::Access;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{
    Edit, Effects, Has, Image, ImageArgs, ImageFormat, Kind, Module, Op, Result, Space, Texture, Type, Value, Values,
    few,
};

use self::samplers::{Role, Samplers};
use crate::context::Context;
use crate::formats::{is_writable, shape};
use crate::model::ShaderModel;

pub(super) fn lower_images(m: &mut Module, cx: &mut Context) -> Result {
    if !m.globals.values().iter().any(|global| global.space == Space::Handle) {
        return Ok(());
    }
    if m.has(Has::ATOMIC) {
        m.try_rewrite_all(|m, value| prepare_atomic(m, cx, value).map(|()| Edit::Keep))?;
    }
    let mut samplers = Samplers::default();
    m.try_rewrite_all(|m, value| match m.op(value) {
        Op::Image(op) => lower(m, cx, &mut samplers, op, value).map(Edit::Replace),
        _ => Ok(Edit::Keep),
    })?;
    // What is left of those that the model lacks is never used.
    let model = cx.model();
    cx.resources.retain_mut(|resource| {
        let place = m.globals[resource.global].place;
        let Some(texture) = texture_of(m, place) else {
            return model >= ShaderModel::six(5) || m.types.without_arrays(m.ty(place)) != Type::AccelerationStructure;
        };
        resource.access = if is_writable(texture) { Access::ReadWrite } else { Access::Read };
        shape(texture).is_some() && model >= first_model(texture)
    });
    samplers.declare(m, &mut cx.resources);
    Ok(())
}

/// That of the variable which `place` is in.
fn texture_of(m: &Module, place: Value) -> Option<Texture> {
    match m.types.without_arrays(m.ty(m.root(place))) {
        Type::Texture(texture) | Type::Combined(texture) => Some(texture),
        _ => None,
    }
}

fn first_model(texture: Texture) -> ShaderModel {
    if texture.is_multisampled && is_writable(texture) { ShaderModel::six(7) } else { ShaderModel::FIRST }
}

fn refuse(m: &Module, what: &str, help: &str) -> Diagnostic {
    m.refuse(UNSUPPORTED_TEXTURE, format_args!("HLSL has no {what}")).help(help)
}

fn checked_texture(m: &Module, cx: &Context, place: Value) -> Result<Texture> {
    let texture = m.global_of(place).and(texture_of(m, place));
    let texture = texture.ok_or_else(|| refuse(m, "images but those that the host binds", "give it a binding"))?;
    if shape(texture).is_none() || texture.texel.bits == 64 {
        return Err(refuse(m, "textures of this shape or of 64-bit numbers", "use a 2D texture of 32-bit numbers"));
    }
    cx.require(m, first_model(texture), "multisampled storage images")?;
    Ok(texture)
}

/// Only a format of one channel has atomics, so an image that names none has that.
fn prepare_atomic(m: &mut Module, cx: &Context, atomic: Value) -> Result {
    let texel = m.arg(atomic, 0);
    if m.op(texel) != Op::Texel {
        return Ok(());
    }
    let (place, coordinate) = (m.arg(texel, 0), m.arg(texel, 1));
    let mut texture = checked_texture(m, cx, place)?;
    if texture.is_multisampled || !is_writable(texture) {
        return Err(refuse(m, "atomics on multisampled or sampled images", "use a storage image of one sample"));
    }
    texture.storage = Some(match texture.texel.kind {
        Kind::Float => ImageFormat::R32f,
        Kind::Signed => ImageFormat::R32i,
        _ => ImageFormat::R32ui,
    });
    let variable = m.root(place);
    let array = m.types.as_array(m.ty(variable));
    m[variable].ty = array.map_or(Type::Texture(texture), |it| m.types.array(Type::Texture(texture), it.length));
    let address = m.slice(coordinate, 0, texels::address_length(texture));
    let texel = m.make(Op::Texel, m.ty(texel), &[place, address]);
    m.set_arg(atomic, 0, texel);
    Ok(())
}

fn lower(m: &mut Module, cx: &mut Context, samplers: &mut Samplers, op: Image, value: Value) -> Result<Value> {
    let args = ImageArgs::from_operands(m.args(value));
    let (place, sampler) = m.texture_and_sampler(args.image);
    let texture = checked_texture(m, cx, place)?;
    let ty = m.ty(value);
    let sampler = match op {
        Image::Sample | Image::SampleProjected if texture.texel.is_integer() && cx.model() < ShaderModel::six(7) => {
            samplers.for_use(m, sampler, Role::State)
        }
        _ if args.reference != Value::NONE => samplers.for_use(m, sampler, Role::Comparison),
        Image::Sample | Image::SampleProjected | Image::Gather | Image::QueryLevel => {
            samplers.for_use(m, sampler, Role::Plain)
        }
        _ => Value::NONE,
    };
    if args.residency != Value::NONE {
        cx.features.insert("TILED_RESOURCES");
    }
    let mut call = TextureCall { m, cx, args, place, sampler, texture };
    let result = match op {
        Image::Sample | Image::SampleProjected => call.sample(op == Image::SampleProjected)?,
        Image::Gather => call.gather()?,
        Image::QueryLevel => call.level_of_detail(),
        Image::Load => call.load()?,
        Image::Store => return call.store(),
        Image::Size => call.size(),
        Image::Levels | Image::Samples => call.count(),
    };
    let result = m.resize(result, ty.components());
    let result = m.with_kind(result, ty.kind().unwrap_or(Kind::Float));
    Ok(m.convert(result, ty))
}

/// One image instruction.
struct TextureCall<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    args: ImageArgs,
    place: Value,
    sampler: Value,
    texture: Texture,
}

impl TextureCall<'_> {
    /// Calls a method of the texture with the operands that are there.
    fn method(&mut self, name: &'static str, effects: Effects, ty: Type, operands: &[Value]) -> Value {
        let present: Values = few([self.place].into_iter().chain(operands.iter().filter_map(|it| it.get())));
        if self.args.residency == Value::NONE {
            return self.m.call_intrinsic(name, effects, ty, &present);
        }
        // It must be a statement before the one that reads the status.
        let result = self.m.call_intrinsic(name, Effects::all(), ty, &present);
        self.m.emit(Op::Let, ty, &[result])
    }
}

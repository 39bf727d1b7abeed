//! Gives each image instruction the operands, and the result, of the member function that it becomes.

mod samples;
mod texels;

use spirea_back::lower::coordinates::{as_scalars, axes};
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_back::resource::Access;
use spirea_ir::{
    Dim, Effects, GlobalId, Image, ImageArgs, Kind, Member, Module, Name, Op, Result, Scalar, Struct, Table, Texture,
    Type, Value, Values, few,
};

/// The intrinsic that makes a thread's writes to a texture visible to itself. The writer spells it.
pub(crate) const FENCE: &str = "fence";

/// What a texture has become.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    /// The type that it has in SPIR-V.
    pub declared: Texture,
    pub texture: Texture,
    pub access: Access,
    /// Of a combined image sampler, the variable of its other half.
    pub sampler: Value,
    /// Whether it is now the colour in an attachment.
    pub is_fetched: bool,
}

pub(super) type Handles = Table<GlobalId, Option<Handle>>;

/// The operands of an [`Op::Image`] after this pass. Metal takes the layer and the face apart from the coordinate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Operands {
    pub args: ImageArgs,
    pub face: Value,
    pub layer: Value,
}

impl Operands {
    pub(crate) fn of(m: &Module, value: Value) -> Self {
        let [face, layer] = [0, 1].map(|index| m.arg(value, ImageArgs::NAMES.len() + index));
        Self { args: ImageArgs::from_operands(m.args(value)), face, layer }
    }
}

/// One use of a texture.
struct Use<'a> {
    m: &'a mut Module,
    handle: Handle,
    texture: Value,
}

impl<'a> Use<'a> {
    fn new(m: &'a mut Module, handles: &Handles, texture: Value) -> Option<Self> {
        let handle = handles[m.global_of(texture)?]?;
        let texture = same_element(m, m.root(texture), texture);
        Some(Self { m, handle, texture })
    }
}

/// The part of `variable` that has the indices of `place`.
fn same_element(m: &mut Module, variable: Value, place: Value) -> Value {
    let path: Values = few(m.path(place));
    m.access(variable, &path)
}

/// Its operands become the texture, the coordinate and the layer.
pub(super) fn lower_texel(m: &mut Module, handles: &Handles, texel: Value) -> Value {
    let [image, coordinate] = m.first_args(texel);
    let Some(mut it) = Use::new(m, handles, image) else { return texel };
    let Operands { args, layer, .. } = it.texel_position(coordinate, Value::NONE);
    let texture = it.texture;
    m.make(Op::Texel, m.ty(texel), &[texture, args.coordinate, layer])
}

pub(super) fn lower_image(m: &mut Module, handles: &Handles, op: Image, value: Value) -> Result<Value> {
    let (args, ty) = (ImageArgs::from_operands(m.args(value)), m.ty(value));
    let (texture, sampler) = m.texture_and_sampler(args.image);
    // The variable of a combined image sampler is by now its texture alone.
    let mut sampler = sampler.get().unwrap_or(texture);
    if let Some(combined) = m.global_of(sampler).and_then(|global| handles[global]) {
        sampler = same_element(m, combined.sampler, sampler);
    }
    let Some(mut it) = Use::new(m, handles, texture) else {
        return Err(m.refuse(UNSUPPORTED_TEXTURE, "the texture is no descriptor").help("give it a binding"));
    };
    let result = match op {
        Image::Load => it.load(args),
        Image::Store => {
            it.store(args);
            return Ok(Value::NONE);
        }
        Image::Sample | Image::SampleProjected => it.sample(sampler, args, op == Image::SampleProjected)?,
        Image::Gather => it.gather(sampler, args)?,
        Image::QueryLevel => it.query_level(sampler, args.coordinate),
        Image::Size => it.size(args.level),
        Image::Levels if it.handle.texture.is_multisampled => it.m.u32(1),
        Image::Levels => it.query("$0.get_num_mip_levels()", Value::NONE),
        Image::Samples => it.query("$0.get_num_samples()", Value::NONE),
    };
    let result = m.resize(result, ty.components());
    Ok(m.convert(result, ty))
}

/// Offsets and coordinates are signed whatever their type.
fn as_signed(m: &mut Module, value: Value) -> Value {
    let signed = value.get().map_or(value, |value| m.with_kind(value, Kind::Signed));
    as_scalars(m, signed, Scalar::I32)
}

impl Use<'_> {
    /// The axes of `vector`, with `y` after that of a 1D texture.
    fn along_axes(&mut self, vector: Value, y: f64) -> Value {
        let Some(scalar) = self.m.ty(vector).scalar() else { return Value::NONE };
        let axes = self.m.resize(vector, axes(self.handle.declared));
        if self.handle.declared.dim != Dim::Dim1D {
            return axes;
        }
        let y = self.m.number(Type::Scalar(scalar), y);
        self.m.construct(scalar.times(2), &[axes, y])
    }

    /// Emits the call. It gives four components, and records whether they are resident.
    fn call(&mut self, op: Image, operands: Operands) -> Value {
        let Texture { texel, is_depth, .. } = self.handle.texture;
        let Operands { args, face, layer } = operands;
        let ty = texel.times(if is_depth && op != Image::Gather { 1 } else { 4 });
        let m = &mut *self.m;
        let all = [&ImageArgs { residency: Value::NONE, ..args }.operands()[..], &[face, layer]].concat();
        let result = match args.residency.get() {
            _ if op == Image::Store => return m.emit(Op::Image(op), Type::Void, &all),
            None => m.emit(Op::Image(op), ty, &all),
            Some(residency) => sparse(m, op, ty, &all, residency),
        };
        if ty.components() == 4 || args.reference != Value::NONE {
            return result;
        }
        let [zero, one] = [0.0, 1.0].map(|it| m.number(ty, it));
        m.construct(texel.times(4), &[result, zero, zero, one])
    }

    fn query(&mut self, template: &'static str, level: Value) -> Value {
        self.m.call_intrinsic(template, Effects::empty(), Type::U32, &[self.texture, level])
    }

    fn extents(&mut self, level: Value, count: u32) -> Values {
        let templates = match level.get() {
            Some(_) => ["$0.get_width($1)", "$0.get_height($1)", "$0.get_depth($1)"],
            None => ["$0.get_width()", "$0.get_height()", "$0.get_depth()"],
        };
        few(templates[..count as usize].iter().map(|template| self.query(template, level)))
    }

    fn size(&mut self, level: Value) -> Value {
        let Texture { dim, is_arrayed, .. } = self.handle.declared;
        let level = self.level(level);
        let mut parts = self.extents(level, if dim == Dim::Cube { 2 } else { axes(self.handle.declared) });
        parts.extend(is_arrayed.then(|| self.query("$0.get_array_size()", Value::NONE)));
        self.m.construct(Scalar::U32.times(parts.len() as u32), &parts)
    }
}

/// Emits the sparse form of a call, whose result is a `sparse_color`. The code of residency is 0 if it is resident.
fn sparse(m: &mut Module, op: Image, ty: Type, operands: &[Value], residency: Value) -> Value {
    let color = Struct { name: Name::NONE, members: vec![Member::new(Name::NONE, ty)], is_predeclared: true };
    let color = Type::Struct(m.types.structs.push(color));
    let result = m.emit(Op::Image(op), color, operands);
    let code = m.call_intrinsic("uint(!$0.resident())", Effects::empty(), Type::U32, &[result]);
    m.store(residency, code);
    m.call_intrinsic("$0.value()", Effects::empty(), ty, &[result])
}

//! Gives each texture a uniform for each way in which it is used.
//!
//! GLSL puts in a uniform's type whether it compares, and OpenGL joins a texture and a sampler in one uniform. OpenGL ES
//! can read most images, or write them, but not both through one uniform.

use smallvec::SmallVec;
use spirea_back::descriptor::Source;
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_ir::{
    Arena, Dim, Edit, Global, GlobalId, Image, ImageArgs, ImageFormat, Inst, Kind, Marks, Module, Op, Result, SmallMap,
    Space, Stage, Texture, Type, Value, Values,
};

use super::buffers::{SHARING, require_array, sources};
use super::folding::keep_in_range;
use super::images::{self, Access};
use crate::bindings::{Binding, Form};
use crate::context::Context;
use crate::features::Feature;
use crate::type_names::format_kind;

/// What an instruction needs of its uniform. It can do with anything where it says `None`.
#[derive(Clone, Copy)]
struct Need {
    sampler: Option<GlobalId>,
    compares: Option<bool>,
    reads: bool,
    writes: bool,
}

const NOTHING: Need = Need { sampler: None, compares: None, reads: false, writes: false };

/// One uniform.
#[derive(Clone)]
struct View {
    /// The variable of the module that it is a view of.
    of: GlobalId,
    global: GlobalId,
    /// All that its instructions need.
    need: Need,
    origin: u32,
}

/// Those of each of the module's variables.
struct Views(Arena<GlobalId, SmallVec<[View; 1]>>);

pub(super) fn lower_handles(m: &mut Module, cx: &mut Context) -> Result {
    let usage = cx.usage.take();
    let handles = sources(m, cx, |space| space == Space::Handle);
    if handles.is_empty() {
        return Ok(());
    }
    let mut views = Views(m.globals.side_table());
    m.try_rewrite_all(|m, value| match m.op(value) {
        Op::Image(op) => {
            keep_in_range(m, cx, value);
            lower_image(m, cx, &mut views, op, value).map(Edit::Replace)
        }
        Op::Atomic(..) if m.op(m.arg(value, 0)) == Op::Texel => lower_texel(m, cx, &mut views, value),
        _ => Ok(Edit::Keep),
    })?;
    let mut by_global = SmallMap::<_, _>::default();
    handles.iter().for_each(|&(id, source)| _ = by_global.insert(id, source));
    let source_of = |id| *by_global.get(id)?;
    for &(id, source) in &handles {
        let count = cx.bindings.len();
        for view in &views.0[id] {
            m.origin = view.origin;
            declare(m, cx, view, source, view.need.sampler.and_then(source_of));
        }
        let is_used = usage.as_ref().is_some_and(|usage| usage.is_used(id));
        if cx.bindings.len() == count
            && (is_used && cx.is_vulkan() || !cx.options.drop_unused && costs_nothing(m, cx, id))
        {
            let origin = m[m.globals[id].place].origin;
            let compares = texture_of(m, id).map(|texture| texture.is_depth && texture.texel.kind == Kind::Float);
            let sampler = source.filter(|_| matches!(element_type(m, id), Type::Combined(_)));
            m.origin = origin;
            declare(m, cx, &View { of: id, global: id, need: Need { compares, ..NOTHING }, origin }, source, sampler);
        }
    }
    Ok(())
}

fn element_type(m: &Module, id: GlobalId) -> Type {
    m.types.without_arrays(m.ty(m.globals[id].place))
}

fn texture_of(m: &Module, id: GlobalId) -> Option<Texture> {
    if let Type::Texture(texture) | Type::Combined(texture) = element_type(m, id) { Some(texture) } else { None }
}

/// Whether a handle that is not used can be declared with no extension. In OpenGL, half of a pair cannot be at all.
fn costs_nothing(m: &Module, cx: &Context, id: GlobalId) -> bool {
    let is_whole = |it: Texture| cx.is_vulkan() || it.storage.is_some() || element_type(m, id) == Type::Combined(it);
    let is_plain = |it: Texture| features(it).all(|feature| cx.features.has(feature));
    match texture_of(m, id) {
        Some(Texture { dim: Dim::SubpassData, .. }) if m.entry_points[0].stage != Stage::Fragment => false,
        Some(texture) => is_whole(texture) && is_plain(texture) && is_declarable(texture, texture.is_depth),
        None => cx.is_vulkan() && element_type(m, id) != Type::AccelerationStructure,
    }
}

fn is_declarable(texture: Texture, compares: bool) -> bool {
    use Dim::{Cube, Dim1D, Dim2D, Rect, SubpassData, TileImageDataEXT};
    let Texture { dim, is_arrayed, is_multisampled, texel, storage, .. } = texture;
    let can_compare = matches!(dim, Dim1D | Dim2D | Cube | Rect) && !is_multisampled && !texel.is_integer();
    dim != TileImageDataEXT
        && texel.bits <= 32
        && storage.and_then(format_kind).is_none_or(|kind| kind == texel.kind)
        && (!is_arrayed || matches!(dim, Dim1D | Dim2D | Cube))
        && (!is_multisampled || matches!(dim, Dim2D | SubpassData))
        && (!compares || can_compare && storage.is_none())
}

/// Those that the type of a texture needs.
fn features(texture: Texture) -> impl Iterator<Item = Feature> {
    use ImageFormat::*;
    let Texture { dim, is_arrayed, is_multisampled, storage, .. } = texture;
    let is_common = |format| {
        is_atomic(format)
            || matches!(format, Unknown | Rgba32f | Rgba16f | Rgba8 | Rgba8Snorm)
            || matches!(format, Rgba32i | Rgba16i | Rgba8i | Rgba32ui | Rgba16ui | Rgba8ui)
    };
    let needs = [
        (storage.is_some(), Feature::Images),
        (storage == Some(Unknown), Feature::UnformattedWrites),
        (storage.is_some_and(|format| !is_common(format)), Feature::ImageFormats),
        (storage.is_some() && is_multisampled, Feature::MultisampledImages),
        (is_multisampled, Feature::Multisampled),
        (is_multisampled && is_arrayed, Feature::MultisampledArrays),
        (dim == Dim::Cube && is_arrayed, Feature::CubeArrays),
        (dim == Dim::Buffer, Feature::TexelBuffers),
        (dim == Dim::Rect, Feature::Rectangles),
    ];
    needs.into_iter().filter(|it| it.0).map(|it| it.1)
}

fn is_atomic(format: ImageFormat) -> bool {
    matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui)
}

fn declare(m: &mut Module, cx: &mut Context, view: &View, source: Option<Source>, sampler: Option<Source>) {
    let Need { compares, reads, writes, .. } = view.need;
    require_array(m, cx, view.global, source);
    let form = match texture_of(m, view.of) {
        Some(texture) => {
            features(texture).for_each(|feature| cx.features.need(m, feature));
            let dim = images::declared_dim(cx, texture.dim);
            let texture = Texture { dim, is_depth: compares == Some(true), ..texture };
            match element_type(m, view.of) {
                _ if texture.storage.is_some() => Form::Image(texture),
                Type::Texture(_) if cx.is_vulkan() => Form::Plain,
                _ => Form::Sampler { texture, sampler },
            }
        }
        None => Form::Plain,
    };
    cx.bindings.push(Binding { global: view.global, source, form, number: 0, is_read: reads, is_written: writes });
}

impl Views {
    /// The place of the texture at `place`, in a uniform that meets `need`.
    fn find(&mut self, m: &mut Module, cx: &Context, place: Value, need: Need) -> Result<(Value, Texture)> {
        let found = m.global_of(place).and_then(|id| Some((id, texture_of(m, id)?)));
        let Some((of, texture)) = found.filter(|it| is_declarable(it.1, need.compares == Some(true))) else {
            let error = m.refuse(UNSUPPORTED_TEXTURE, "GLSL has no texture of this type");
            return Err(
                error.help("use one with texels of 32 bits, a format of their kind, and a shape that Vulkan has")
            );
        };
        let is_one_way = cx.version().is_es() && texture.storage.is_some_and(|format| !is_atomic(format));
        let is_typeless = cx.is_vulkan() && matches!(element_type(m, of), Type::Texture(_));
        let need = if is_typeless { Need { sampler: None, compares: None, ..need } } else { need };
        let merged = |old: Need| {
            let new = Need {
                sampler: need.sampler.or(old.sampler),
                compares: need.compares.or(old.compares),
                reads: need.reads || old.reads,
                writes: need.writes || old.writes,
            };
            let keeps = old.sampler.is_none_or(|it| new.sampler == Some(it))
                && old.compares.is_none_or(|it| new.compares == Some(it));
            (keeps && !(is_one_way && new.reads && new.writes)).then_some(new)
        };
        let known = self.0[of].iter_mut().find_map(|view| {
            view.need = merged(view.need)?;
            Some(view.global)
        });
        let global = known.unwrap_or_else(|| self.add(m, of, need));
        let path: Values = m.path(place).collect();
        Ok((if global == of { place } else { m.access(m.globals[global].place, &path) }, texture))
    }

    /// The first view of a variable is that variable.
    fn add(&mut self, m: &mut Module, of: GlobalId, need: Need) -> GlobalId {
        let mut global = of;
        if !self.0[of].is_empty() {
            let whole = m.globals[of];
            let Inst { name, ty, marks, .. } = m[whole.place];
            let suffix = match need.sampler.filter(|&sampler| sampler != of) {
                Some(sampler) => m.text(m[m.globals[sampler].place].name).into_owned(),
                None if need.compares == Some(true) => "shadow".to_owned(),
                None => if need.writes { "out" } else { "in" }.to_owned(),
            };
            let name = m.derive_name(name, &suffix);
            global = m.add_global(name, ty, Space::Handle);
            let place = m.globals[global].place;
            m.globals[global] = Global { place, ..whole };
            m[place].marks = marks;
            // Only coherent uniforms are sure to see each other's writes.
            if need.reads || need.writes {
                [whole.place, place].into_iter().for_each(|it| m[it].marks |= Marks::COHERENT);
            }
        }
        self.0[of].push(View { of, global, need, origin: m.origin });
        global
    }
}

fn lower_image(m: &mut Module, cx: &mut Context, views: &mut Views, op: Image, value: Value) -> Result<Value> {
    let mut args = ImageArgs::from_operands(m.args(value));
    let (texture, sampler) = m.texture_and_sampler(args.image);
    let samples = matches!(op, Image::Sample | Image::SampleProjected | Image::Gather);
    let uses_sampler = samples || op == Image::QueryLevel;
    let is_storage = matches!(m.ty(texture), Type::Texture(it) if it.storage.is_some());
    let compares = args.reference != Value::NONE;
    let need = Need {
        // A fetch leaves a combined sampler as it is.
        sampler: m.global_of(sampler).filter(|_| uses_sampler || sampler == texture),
        compares: (samples || op == Image::Load).then_some(compares),
        reads: is_storage && op == Image::Load,
        writes: op == Image::Store,
    };
    let (place, ty) = views.find(m, cx, texture, need)?;
    let root = m.root(place);
    m[root].marks = m[root].marks | m[value].marks & SHARING;
    args.image = place;
    if cx.is_vulkan() && matches!(m.ty(texture), Type::Texture(_)) && !is_storage && ty.dim != Dim::SubpassData {
        if uses_sampler {
            args.image = m.make(Op::Combine, Type::Combined(Texture { is_depth: compares, ..ty }), &[place, sampler]);
        } else {
            cx.features.need(m, Feature::Samplerless);
        }
    }
    Access { m, cx, texture: ty, args, value }.lower(op)
}

fn lower_texel(m: &mut Module, cx: &mut Context, views: &mut Views, atomic: Value) -> Result<Edit> {
    let texel = m.arg(atomic, 0);
    let [image, coordinate, sample] = m.first_args(texel);
    cx.features.need(m, Feature::ImageAtomics);
    let (image, texture) = views.find(m, cx, image, Need { reads: true, writes: true, ..NOTHING })?;
    if !texture.storage.is_some_and(is_atomic) {
        let error = m.refuse(UNSUPPORTED_TEXTURE, "GLSL has atomics only on images of one 32-bit channel");
        return Err(error.help("declare the image as `r32i`, `r32ui` or `r32f`"));
    }
    let args = ImageArgs { image, coordinate, sample, ..ImageArgs::default() };
    let operands = Access { m, cx, texture, args, value: atomic }.texel_operands();
    let texel = m.make(Op::Texel, m.ty(texel), &operands);
    m.set_arg(atomic, 0, texel);
    Ok(Edit::Keep)
}

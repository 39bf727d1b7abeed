//! Gives each texture and sampler the type that its uses need, and splits the combined ones.

use super::images;
use super::prelude::*;
use crate::StorageFormat;

/// How the shader uses one texture, one sampler, or both halves of a combined one.
#[derive(Clone, Copy, Default)]
struct Uses {
    first: Option<u32>,
    is_compared: bool,
    /// It is used in a way that WGSL's depth textures cannot be.
    needs_color: bool,
    /// It is used in a way that WGSL's 1D textures cannot be.
    needs_2d: bool,
    is_read: bool,
    is_written: bool,
}

/// One instruction that reads a texture through a sampler.
struct Sample {
    texture: GlobalId,
    sampler: GlobalId,
    compares: bool,
}

/// What one global became.
#[derive(Clone, Copy, Default)]
pub(super) struct Lowered {
    pub texture: Option<Texture>,
    /// A sampler for each [`SamplerRole`] that it has.
    pub samplers: [Value; 3],
    pub is_written: bool,
    can_be_filtered: bool,
}

impl Lowered {
    /// The role of a sampler that reads this texture.
    pub(super) fn role(&self, compares: bool) -> SamplerRole {
        match (compares, self.can_be_filtered) {
            (true, _) => SamplerRole::Comparison,
            (false, true) => SamplerRole::Filtering,
            (false, false) => SamplerRole::NonFiltering,
        }
    }
}

pub(super) fn lower_handles(m: &mut Module, cx: &mut Context<'_>) -> Result {
    if !m.globals.values().iter().any(|global| global.space == Space::Handle) {
        return Ok(());
    }
    let (uses, samples) = find_uses(m);
    let mut lowered = m.globals.side_table::<Lowered>();
    for mut resource in std::mem::take(&mut cx.resources) {
        let (global, uses) = (resource.global, uses[resource.global]);
        let place = m.globals[global].place;
        m.origin = uses.first.unwrap_or(m[place].origin);
        if let Type::Texture(declared) | Type::Combined(declared) = m.ty(place) {
            let texture = match texture_type(m, cx, &mut resource, declared, uses) {
                Ok(texture) => texture,
                Err(error) if uses.first.is_some() => return Err(error),
                Err(_) => continue,
            };
            let is_color = texture.texel == Scalar::F32 && !texture.is_depth;
            lowered[global].texture = Some(texture);
            lowered[global].is_written = uses.is_written;
            lowered[global].can_be_filtered = is_color && !cx.options_of(&resource).is_unfilterable;
        }
        cx.resources.push(resource);
    }
    lower_samplers(m, cx, &samples, &mut lowered);
    images::lower_images(m, cx, &lowered)?;
    for (global, lowered) in lowered.iter() {
        let place = m.globals[global].place;
        m[place].ty = lowered.texture.map_or(m.ty(place), Type::Texture);
    }
    Ok(())
}

fn find_uses(m: &Module) -> (Arena<GlobalId, Uses>, Vec<Sample>) {
    let mut all = m.globals.side_table::<Uses>();
    let mut all_samples = Vec::new();
    m.visit_all(|_, value| {
        let Op::Image(op) = m.op(value) else { return };
        let args = ImageArgs::from_operands(m.args(value));
        let (texture, sampler) = m.texture_and_sampler(args.image);
        let has = |operands: &[Value]| operands.iter().any(|&operand| operand != Value::NONE);
        let (compares, samples) = (has(&[args.reference]), images::takes_sampler(op));
        if let Some(uses) = m.global_of(texture).map(|global| &mut all[global]) {
            uses.first.get_or_insert(m[value].origin);
            uses.is_compared |= compares;
            uses.needs_color |=
                !compares && has(&[args.bias, args.gradient_x]) || m.constant_index(args.component) > Some(0);
            uses.needs_2d |= samples && has(&[args.bias, args.level, args.gradient_x, args.offset, args.reference]);
            // WebGPU's 1D textures have one level.
            uses.needs_2d |= op == Image::Levels || has(&[args.level]) && m.constant_index(args.level) != Some(0);
            uses.is_read |= op == Image::Load;
            uses.is_written |= op == Image::Store;
        }
        if let Some((texture, sampler)) = m.global_of(texture).zip(m.global_of(sampler)).filter(|_| samples) {
            all_samples.push(Sample { texture, sampler, compares });
        }
    });
    (all, all_samples)
}

fn texture_type(
    m: &Module,
    cx: &Context<'_>,
    resource: &mut Resource,
    declared: Texture,
    uses: Uses,
) -> Result<Texture> {
    let refuse =
        |what: &str, help: &str| Err(m.refuse(UNSUPPORTED_TEXTURE, format_args!("WGSL has no {what}")).help(help));
    let options = cx.options_of(resource);
    let mut texture = declared;
    if declared.texel.bits != 32 {
        return refuse("textures whose texels are not 32 bits wide to the shader", "use 32-bit types");
    }
    if declared.is_multisampled && declared.is_arrayed {
        return refuse("multisampled array textures", "bind each layer as a texture of its own");
    }
    if declared.storage.is_none() && uses.is_written {
        return refuse("writes to an image that may be sampled", "declare it as a storage image");
    }
    if let Some(format) = declared.storage {
        let chosen = options.storage_format.or(cx.options.storage_format.filter(|_| uses.is_written));
        resource.format = StorageFormat::of(format).or(chosen).filter(|_| !declared.is_multisampled);
        resource.access = match (uses.is_read, uses.is_written) {
            (true, true) => Access::ReadWrite,
            (false, true) => Access::Write,
            _ if uses.first.is_none() && m[m.globals[resource.global].place].marks.contains(Marks::NON_READABLE) => {
                Access::Write
            }
            _ => Access::Read,
        };
        match resource.format {
            Some(format) if (format.texel().kind == Kind::Float) == (declared.texel.kind == Kind::Float) => {
                texture.texel = format.texel();
            }
            Some(format) => {
                return refuse(&format!("way to use {format} texels as {}", declared.texel), "choose another format");
            }
            // What is only read needs no format as a sampled texture.
            None if !uses.is_written => (texture.storage, resource.access) = (None, Access::Read),
            None if declared.is_multisampled => {
                return refuse("multisampled storage textures", "render to the texture");
            }
            None => return refuse("storage textures without a format", "`--storage-format FORMAT` gives it one"),
        }
    }
    let can_be_depth = texture.storage.is_none() && declared.texel == Scalar::F32 && declared.dim != Dim::Dim3D;
    texture.is_depth = uses.is_compared || options.is_depth || declared.is_depth && can_be_depth && !uses.needs_color;
    if texture.is_depth && (uses.needs_color || !can_be_depth) {
        let what = "depth textures that are 3D, are not of floats, or are sampled with a bias or gradients";
        return refuse(what, "bind the texture a second time for the uses that do not compare");
    }
    let is_widened = resource.descriptor().is_some_and(|it| cx.agreement.widened.contains(&it));
    match declared.dim {
        Dim::Dim1D if uses.needs_2d || is_widened || declared.is_arrayed || texture.is_depth => {
            texture.dim = Dim::Dim2D;
        }
        Dim::Cube if declared.storage.is_some() => (texture.dim, texture.is_arrayed) = (Dim::Dim2D, true),
        Dim::SubpassData if !declared.is_arrayed => texture.dim = Dim::Dim2D,
        Dim::Dim3D if declared.is_arrayed => return refuse("arrays of 3D textures", "use one taller 3D texture"),
        Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube => {}
        Dim::Buffer => return refuse("texel buffers", "use a storage buffer, and unpack the texels in the shader"),
        dim => return refuse(&format!("{dim} images of this kind"), "use a 2D texture"),
    }
    if texture.is_multisampled && texture.dim != Dim::Dim2D {
        return refuse("multisampled textures that are not 2D", "use a 2D texture");
    }
    Ok(texture)
}

/// Gives each sampler a variable for each of its roles. All have the sampler's source until slots are given, since the
/// other stages may add roles.
fn lower_samplers(m: &mut Module, cx: &mut Context<'_>, samples: &[Sample], lowered: &mut Arena<GlobalId, Lowered>) {
    let mut has_role = m.globals.small_table::<[bool; 3]>();
    let mut is_filtered = m.globals.small_table::<bool>();
    for sample in samples {
        let role = lowered[sample.texture].role(sample.compares);
        has_role[sample.sampler][role as usize] = true;
        is_filtered[sample.texture] |= role == SamplerRole::Filtering;
    }
    for index in 0..cx.resources.len() {
        let global = cx.resources[index].global;
        cx.resources[index].is_filtered = is_filtered[global];
        if let Type::Sampler { .. } | Type::Combined(_) = m.ty(m.globals[global].place) {
            let roles = SamplerRole::ALL.into_iter().filter(|&role| has_role[global][role as usize]);
            declare_samplers(m, cx, index, roles, &mut lowered[global]);
        }
    }
}

/// Declares the samplers of the resource at `index`. One that is never used compares if its texture is of depth.
fn declare_samplers(
    m: &mut Module,
    cx: &mut Context<'_>,
    index: usize,
    mut roles: impl Iterator<Item = SamplerRole>,
    lowered: &mut Lowered,
) {
    let Resource { global, mut source, .. } = cx.resources[index];
    let Inst { name, origin, .. } = m[m.globals[global].place];
    m.origin = origin;
    let first = roles.next();
    let is_depth = lowered.texture.is_some_and(|it| it.is_depth);
    let ty = |role: Option<SamplerRole>| Type::Sampler {
        compares: role.map_or(is_depth, |it| it == SamplerRole::Comparison),
    };
    let is_combined = lowered.texture.is_some();
    if is_combined && let Source::Descriptor { part, .. } = &mut source {
        *part = Part::Sampler;
    }
    let add = |m: &mut Module, cx: &mut Context<'_>, role, suffix| {
        let name = m.derive_name(name, suffix);
        let global = m.add_global(name, ty(role), Space::Handle);
        cx.resources.push(Resource { role, ..Resource::new(global, source) });
        m.globals[global].place
    };
    let place = if is_combined {
        add(m, cx, first, "sampler")
    } else {
        let place = m.globals[global].place;
        m[place].ty = ty(first);
        cx.resources[index].role = first;
        place
    };
    if let Some(role) = first {
        lowered.samplers[role as usize] = place;
    }
    for role in roles {
        let suffix = if role == SamplerRole::Comparison { "comparison" } else { "non_filtering" };
        lowered.samplers[role as usize] = add(m, cx, Some(role), suffix);
    }
}

//! Gives each texture and sampler the type that its uses need, and splits the combined ones.

use spirea_back::lower::handles::{LoweredHandle, Uses, find_uses, lower_samplers};
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_back::resource::{Access, Resource};
use spirea_ir::{Dim, Kind, Marks, Module, Result, Scalar, Space, Texture, Type};

use super::images;
use crate::context::Context;
use crate::formats::StorageFormat;

pub(super) fn lower_handles(m: &mut Module, cx: &mut Context) -> Result {
    if !m.globals.values().iter().any(|global| global.space == Space::Handle) {
        return Ok(());
    }
    let (uses, samples, users) = find_uses(m);
    let mut lowered = m.globals.side_table::<LoweredHandle>();
    for mut resource in std::mem::take(&mut cx.resources) {
        let global = resource.global;
        let uses = uses[resource.global];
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
    lower_samplers(m, &mut cx.resources, &samples, &mut lowered);
    images::lower_images(m, cx, &users, &lowered)?;
    for (global, lowered) in lowered.iter() {
        let place = m.globals[global].place;
        m[place].ty = lowered.texture.map_or(m.ty(place), Type::Texture);
    }
    Ok(())
}

fn texture_type(
    m: &Module,
    cx: &mut Context,
    resource: &mut Resource,
    declared: Texture,
    uses: Uses,
) -> Result<Texture> {
    let refuse =
        |what: &str, help: &str| Err(m.refuse(UNSUPPORTED_TEXTURE, format_args!("WGSL has no {what}")).help(help));
    let options = cx.options_of(resource);
    // What WGSL's depth textures cannot do, and its 1D textures.
    let needs_color = uses.is_biased || uses.has_color_gathered;
    let needs_2d = uses.has_sample_operands || uses.has_levels;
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
        let format = StorageFormat::of(format).or(chosen).filter(|_| !declared.is_multisampled);
        cx.formats.extend(format.map(|format| (resource.global, format)));
        resource.access = match (uses.is_read, uses.is_written) {
            (true, true) => Access::ReadWrite,
            (false, true) => Access::Write,
            _ if uses.first.is_none() && m[m.globals[resource.global].place].marks.contains(Marks::NON_READABLE) => {
                Access::Write
            }
            _ => Access::Read,
        };
        match format {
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
    texture.is_depth = uses.is_compared || options.is_depth || declared.is_depth && can_be_depth && !needs_color;
    if texture.is_depth && (needs_color || !can_be_depth) {
        let what = "depth textures that are 3D, are not of floats, or are sampled with a bias or gradients";
        return refuse(what, "bind the texture a second time for the uses that do not compare");
    }
    let is_widened = resource.descriptor().is_some_and(|it| cx.agreement.widened.contains(&it));
    match declared.dim {
        Dim::Dim1D if needs_2d || is_widened || declared.is_arrayed || texture.is_depth => {
            texture.dim = Dim::Dim2D;
        }
        Dim::Cube if declared.storage.is_some() => (texture.dim, texture.is_arrayed) = (Dim::Dim2D, true),
        Dim::SubpassData if !declared.is_arrayed => texture.dim = Dim::Dim2D,
        Dim::Dim3D if declared.is_arrayed => return refuse("arrays of 3D textures", "use one taller 3D texture"),
        Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube => {}
        Dim::Buffer => return refuse("texel buffers of this kind", "use a storage buffer"),
        dim => return refuse(&format!("{dim} images of this kind"), "use a 2D texture"),
    }
    if texture.is_multisampled && texture.dim != Dim::Dim2D {
        return refuse("multisampled textures that are not 2D", "use a 2D texture");
    }
    Ok(texture)
}

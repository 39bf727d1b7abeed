//! Makes storage buffers of texel buffers, and of the images that are used atomically.

use rustc_hash::FxHashMap;
use spirea_back::descriptor::Descriptor;
use spirea_back::lower::texels::keep_texels_in_buffers;
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_back::resource::Resource;
use spirea_ir::analysis::Usage;
use spirea_ir::{Binding, Dim, Has, ImageFormat, Kind, Module, Op, Result, Texture, Type};

use crate::context::Context;
use crate::formats::StorageFormat;

fn texture_of(m: &Module, resource: &Resource) -> Option<Texture> {
    match m.ty(m.globals[resource.global].place) {
        Type::Texture(texture) | Type::Combined(texture) => Some(texture),
        _ => None,
    }
}

pub(super) fn lower_texels(m: &mut Module, cx: &mut Context) -> Result {
    let is_texel_buffer = |it: &Resource| texture_of(m, it).is_some_and(|texture| texture.dim == Dim::Buffer);
    let is_asked_for = cx.options.descriptors.values().any(|it| it.is_image_buffer);
    if !m.has(Has::RARE) && !is_asked_for && !cx.resources.iter().any(is_texel_buffer) {
        return Ok(());
    }
    let atomics = atomic_images(m)?;
    let usage = Usage::of(m);
    let mut layouts = Vec::new();
    for resource in &cx.resources {
        let Some((texture, descriptor)) = texture_of(m, resource).zip(resource.descriptor()) else { continue };
        let options = cx.options_of(resource);
        let atomic = atomics.get(&descriptor).copied();
        let is_image =
            (atomic.is_some() || options.is_image_buffer && texture.storage.is_some()) && fits_in_buffer(texture);
        if !is_image && (texture.dim != Dim::Buffer || !fits_in_buffer(texture)) {
            continue;
        }
        let declared = texture.storage.and_then(StorageFormat::of);
        let default = cx.options.storage_format.filter(|_| usage.is_written(resource.global));
        match (declared.or(options.storage_format).or(atomic).or(default), usage.globals[resource.global].first_use) {
            (Some(format), _) => {
                cx.texel_formats.insert(resource.global, format);
                layouts.push((resource.global, format.layout()));
            }
            (None, Some(origin)) => {
                m.origin = origin;
                let Descriptor { set, binding } = descriptor;
                let error = m
                    .refuse(UNSUPPORTED_TEXTURE, "WGSL keeps these texels in a storage buffer, and needs their format");
                return Err(error.help(format_args!("`--storage-format {set}:{binding}=FORMAT` gives it")));
            }
            (None, None) => {}
        }
    }
    if layouts.is_empty() { Ok(()) } else { keep_texels_in_buffers(m, &layouts) }
}

fn fits_in_buffer(texture: Texture) -> bool {
    !texture.is_multisampled && texture.texel.bits == 32
}

/// Each descriptor that is used atomically, with the one format that it can then have.
fn atomic_images(m: &mut Module) -> Result<FxHashMap<Descriptor, StorageFormat>> {
    let mut found = FxHashMap::default();
    let mut misfit = None;
    m.visit_all(|_, value| {
        let texel = m.arg(value, 0);
        if m.op(texel) != Op::Texel {
            return;
        }
        let image = m.arg(texel, 0);
        match (m.op(value), m.ty(image), m.global_of(image).and_then(|global| m.globals[global].binding)) {
            (Op::Atomic(..), Type::Texture(texture), Some(Binding { set, binding })) if fits_in_buffer(texture) => {
                let format = match texture.texel.kind {
                    Kind::Float => ImageFormat::R32f,
                    Kind::Signed => ImageFormat::R32i,
                    _ => ImageFormat::R32ui,
                };
                found.extend(StorageFormat::of(format).map(|format| (Descriptor { set, binding }, format)));
            }
            _ => misfit = misfit.or(Some(value)),
        }
    });
    let Some(misfit) = misfit else { return Ok(found) };
    m.origin = m[misfit].origin;
    let message = "WGSL has no atomics on images, and a buffer stands in only for one with a single sample of 32 bits";
    Err(m.refuse(UNSUPPORTED_TEXTURE, message).help("use a 32-bit scalar in a storage buffer"))
}

//! Makes buffers of the images whose atomics Metal lacks: all before MSL 3.1, and from then on cubes and those of floats.

use spirea_back::descriptor::Descriptor;
use spirea_back::lower::texels::{TexelLayout, keep_texels_in_buffers};
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_ir::{Binding, Dim, Edit, Has, ImageFormat, Kind, Module, Op, Result, Texture, Type, Value};

use crate::context::Context;
use crate::options::Version;

pub(super) fn keep_images_in_buffers(m: &mut Module, cx: &mut Context) -> Result {
    let mut wanted = [&cx.options.image_buffers[..], &cx.agreement.image_buffers].concat();
    if m.has(Has::ATOMIC) && m.has(Has::RARE) {
        m.try_rewrite_all(|m, value| {
            let texel = m.arg(value, 0);
            if m.op(texel) == Op::Texel {
                wanted.extend(buffer_for(m, cx, m.arg(texel, 0))?.filter(|it| !wanted.contains(it)));
            }
            Ok(Edit::Keep)
        })?;
    }
    let mut layouts = Vec::new();
    for resource in cx.resources.iter().filter(|_| !wanted.is_empty()) {
        if let Some(descriptor) = resource.descriptor().filter(|it| wanted.contains(it))
            && let Type::Texture(texture) = m.ty(m.globals[resource.global].place)
            && let Some(layout) = layout(texture)
        {
            layouts.push((resource.global, layout));
            cx.image_buffers.push(descriptor);
        }
    }
    if layouts.is_empty() { Ok(()) } else { keep_texels_in_buffers(m, &layouts) }
}

/// The descriptor that must be a buffer for an atomic on `image`, if any.
fn buffer_for(m: &Module, cx: &Context, image: Value) -> Result<Option<Descriptor>> {
    let Some(texture) =
        (if let Type::Texture(texture) = m.ty(image) { layout(texture).and(Some(texture)) } else { None })
    else {
        let error = m.refuse(UNSUPPORTED_TEXTURE, "MSL has atomics only on texels that are one sample of 32 bits");
        return Err(error.help("use a 32-bit scalar in a storage buffer"));
    };
    let is_native = texture.texel.is_integer() && texture.dim != Dim::Cube;
    if is_native && cx.options.version >= Version::V3_1 {
        return Ok(None);
    } else if let Op::Global(global) = m.op(image) {
        return Ok(m.globals[global].binding.map(|Binding { set, binding }| Descriptor { set, binding }));
    } else if is_native {
        cx.require(m, Version::V3_1, UNSUPPORTED_TEXTURE, "atomics on an array of images")?;
    }
    let error = m.refuse(UNSUPPORTED_TEXTURE, "MSL has no atomics on an array of cubes, or of images of floats");
    Err(error.help("give each image a binding of its own"))
}

/// That of a storage image which a buffer can stand for. With no format, it has the only one that atomics allow.
fn layout(texture: Texture) -> Option<TexelLayout> {
    let format = texture.storage.filter(|_| !texture.is_multisampled && texture.texel.bits == 32)?;
    TexelLayout::of(match (format, texture.texel.kind) {
        (ImageFormat::Unknown, Kind::Float) => ImageFormat::R32f,
        (ImageFormat::Unknown, Kind::Signed) => ImageFormat::R32i,
        (ImageFormat::Unknown, _) => ImageFormat::R32ui,
        _ => format,
    })
}

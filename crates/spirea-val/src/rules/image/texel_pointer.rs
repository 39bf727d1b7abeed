//! Pointers to texels, through which atomics reach an image.

use spirea_spirv::analysis::Scalar;
use spirea_spirv::grammar::{Capability, Dim, ImageFormat, Op, StorageClass};

use super::handle::Handle;
use super::{IMAGE_FORMAT, IMAGE_MULTISAMPLING, TEXEL_TYPE};
use crate::rules::atomic::is_half_vector;
use crate::rules::prelude::*;

pub(super) fn texel_pointer<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let result = inst.result_type().pointer_in(&[StorageClass::Image])?;
    let (image, position, vuid) = if inst.op() == Op::ImageTexelPointer {
        (inst.operand(0).declared_by(&[Op::TypePointer])?.pointee(), 1, "StandaloneSpirv-OpImageTexelPointer-04658")
    } else {
        inst.operand(1).declared_by(&[Op::TypeUntypedPointerKHR])?;
        (inst.type_operand(0)?, 2, "StandaloneSpirv-OpUntypedImageTexelPointerEXT-11416")
    };
    let image = Handle::new(image, Op::TypeImage)?;
    let halves = halves_in_texel(&image).filter(|_| cx.has(Capability::AtomicFloat16VectorNV));
    let texel = result.pointee();
    if texel.exists() && !(is_half_vector(texel.ty) && halves == Some(texel.count())) {
        let wanted = format_args!("be the image's sampled type, {}", image.sampled_type);
        texel.must(texel.ty == image.sampled_type, wanted).code(TEXEL_TYPE)?;
    }
    image.lacks_dim(&[Dim::SubpassData, Dim::TileImageDataEXT])?;
    if image.is_arrayed {
        image.has_dim(&[Dim::Dim1D, Dim::Dim2D, Dim::Cube])?;
    }
    image.spans(inst.operand(position).is(I32.or_vector())?, image.texel_axes())?;

    let sample = inst.operand(position + 1).is(INT)?;
    ensure!(
        image.is_multisampled || cx.constant_u64(sample.value()) == Some(0),
        sample,
        IMAGE_MULTISAMPLING,
        "{sample} must be the constant 0, since the image is not multisampled"
    );

    use ImageFormat::*;
    const ATOMIC: [ImageFormat; 5] = [R32i, R32ui, R32f, R64i, R64ui];
    if cx.is_vulkan() && halves.is_none() && !ATOMIC.contains(&image.format) {
        let message = format_args!("atomics need an image of format {}, not {}", any_of(&ATOMIC), image.format);
        return Err(image.with_type(error(image.subject, IMAGE_FORMAT, message))).vuid(vuid);
    }
    Ok(())
}

/// The number of 16-bit floats in a texel, where one atomic can work on them all.
fn halves_in_texel(image: &Handle<'_>) -> Option<u32> {
    match (image.format, image.sampled_type.scalar()) {
        (ImageFormat::Rg16f, Scalar::Float) => Some(2),
        (ImageFormat::Rgba16f, Scalar::Float) => Some(4),
        _ => None,
    }
}

//! The instructions that ask about an image.

use spirea_spirv::grammar::{Dim, Op, StorageClass};

use super::handle::{Handle, SAMPLED, WITH_LEVELS};
use super::{IMAGE_MULTISAMPLING, IMAGE_USAGE};
use crate::rules::derivative;
use crate::rules::prelude::*;

/// `OpImageQueryFormat` and `OpImageQueryOrder`.
pub(super) fn channels<'v>(inst: &'v Inst<'v>) -> Result {
    inst.result_type().is(INT)?;
    queried(inst, Op::TypeImage)?.lacks_dim(&[Dim::TileImageDataEXT]).done()
}

pub(super) fn size<'v>(inst: &'v Inst<'v>) -> Result {
    let image = queried(inst, Op::TypeImage)?;
    image.lacks_dim(&[Dim::SubpassData, Dim::TileImageDataEXT])?;
    let has_levels = WITH_LEVELS.contains(&image.dim) && !image.is_multisampled && image.sampled == SAMPLED;
    image.must(!has_levels, IMAGE_USAGE, "have no levels of detail").help("use `OpImageQuerySizeLod`")?;
    gives_size(&image)
}

pub(super) fn size_of_level<'v>(inst: &'v Inst<'v>) -> Result {
    let image = with_levels(inst, Op::TypeImage)?;
    image.single_sampled().help("use `OpImageQuerySize`")?;
    gives_size(&image)?;
    inst.operand(1).is(I32).done()
}

pub(super) fn level_of_detail<'v>(inst: &'v Inst<'v>) -> Result {
    inst.result_type().is(FLOAT.vector(2))?;
    let image = with_levels(inst, Op::TypeSampledImage)?;
    image.is_addressed_by(inst.operand(1).is(F32.or_vector())?, image.axes())?;
    derivative::has_neighbours(inst)
}

pub(super) fn levels<'v>(inst: &'v Inst<'v>) -> Result {
    inst.result_type().is(INT)?;
    with_levels(inst, Op::TypeImage).done()
}

pub(super) fn samples<'v>(inst: &'v Inst<'v>) -> Result {
    inst.result_type().is(INT)?;
    let image = queried(inst, Op::TypeImage)?;
    image.has_dim(&[Dim::Dim2D])?.must(image.is_multisampled, IMAGE_MULTISAMPLING, "be multisampled").done()
}

fn queried<'v>(inst: &'v Inst<'v>, declared_by: Op) -> Result<Handle<'v>> {
    let image = Handle::operand(inst, declared_by)?;
    if let Some(load) = image.subject.source().filter(|source| source.op() == Op::Load) {
        let is_attachment = inst.cx.type_of(load.id(0)).storage_class() == Some(StorageClass::TileAttachmentQCOM);
        ensure!(!is_attachment, image.subject, IMAGE_USAGE,
            "{} is a tile attachment, which cannot be queried", image.subject;
            .vuid("StandaloneSpirv-TileAttachmentQCOM-10697").related(load.place_of(0), "loaded here"));
    }
    Ok(image)
}

fn with_levels<'v>(inst: &'v Inst<'v>, declared_by: Op) -> Result<Handle<'v>> {
    let image = queried(inst, declared_by)?;
    image
        .has_dim(WITH_LEVELS)?
        .must(image.sampled == SAMPLED || !inst.cx.is_vulkan(), IMAGE_USAGE, "have `Sampled` 1 in Vulkan")
        .vuid("StandaloneSpirv-OpImageQuerySizeLod-04659")?;
    Ok(image)
}

/// A size has a component for each axis, or for each of a cube's face, and one for the layers.
fn gives_size(image: &Handle<'_>) -> Result {
    let axes = if image.dim == Dim::Cube { 2 } else { image.axes() };
    image.spans(image.subject.inst.result_type().is(INT.or_vector())?, axes + u32::from(image.is_arrayed))
}

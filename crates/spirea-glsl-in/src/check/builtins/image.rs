//! The signatures and rules of queries, loads and stores of images.

use spirea_spirv::grammar::{Dim, Op};

use super::call::Call;
use super::signature::{input, output};
use crate::builtins::functions::image::{axes, has_levels, image_of};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{INT, UINT, VEC2, VOID};
use crate::check::Checker;
use crate::check::overload::{Parameter, Signature};
use crate::extensions::Extension::*;
use crate::qualifiers::Flags;
use crate::types::{Image, ImageClass, Scalar, Type};

/// The first argument, if it is a storage image or else a texture, as `is_storage` asks.
fn first_image(arguments: &[Type], is_storage: bool) -> Option<Image> {
    let image = image_of(*arguments.first()?)?;
    (image.class != ImageClass::Attachment && (image.class == ImageClass::Storage) == is_storage).then_some(image)
}

/// A storage image as the first argument, with the parameters that name one of its texels.
pub(super) fn texel_parameters(arguments: &[Type]) -> Option<(Image, impl Iterator<Item = Parameter> + use<>)> {
    let image = first_image(arguments, true)?;
    // The layers and the faces of a cube array share one coordinate.
    let coordinate = Type::vector(Scalar::I32, (axes(image) + u32::from(image.is_arrayed)).min(3));
    Some((image, [Type::Image(image), coordinate].into_iter().chain(image.is_multisampled.then_some(INT)).map(input)))
}

pub(super) fn size_signature(is_storage: bool, it: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, is_storage)?;
    let count = if image.dim == Dim::Cube { 2 } else { axes(image) } + u32::from(image.is_arrayed);
    let parameters = [Type::Image(image)].into_iter().chain(has_levels(image).then_some(INT));
    Some(it.signature(Type::vector(Scalar::I32, count), parameters.map(input)))
}

pub(super) fn samples_signature(is_storage: bool, it: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, is_storage).filter(|image| image.is_multisampled)?;
    Some(it.signature(INT, [input(Type::Image(image))]))
}

pub(super) fn levels_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, false).filter(|&image| has_levels(image))?;
    Some(overload.signature(INT, [input(Type::Image(image))]))
}

pub(super) fn lod_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, false).filter(|&it| has_levels(it) && it.class == ImageClass::Combined)?;
    Some(overload.signature(VEC2, [Type::Image(image), Type::vector(Scalar::F32, axes(image))].map(input)))
}

pub(super) fn access_signature(has_level: bool, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (image, parameters) = texel_parameters(arguments)?;
    if has_level && (image.is_multisampled || matches!(image.dim, Dim::Rect | Dim::Buffer)) {
        return None;
    }
    let texel = Type::vector(image.texel, 4);
    let (result, last) = match overload.lowering {
        Around(Op::ImageWrite, _) => (VOID, Some(input(texel))),
        Around(Op::ImageSparseRead, _) if axes(image) == 1 => return None,
        Around(Op::ImageSparseRead, _) => (INT, Some(output(texel))),
        _ => (texel, None),
    };
    Some(overload.signature(result, parameters.chain(has_level.then(|| input(INT))).chain(last)))
}

pub(super) fn subpass_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = image_of(*arguments.first()?).filter(|image| image.dim == Dim::SubpassData)?;
    Some(attachment_signature(overload, image, image.is_multisampled))
}

pub(super) fn tile_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = image_of(*arguments.first()?).filter(|image| image.dim == Dim::TileImageDataEXT)?;
    Some(attachment_signature(overload, image, arguments.len() > 1))
}

pub(super) fn fragment_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let is_read = |it: &Image| it.is_multisampled && matches!(it.class, ImageClass::Combined | ImageClass::Attachment);
    let image = image_of(*arguments.first()?).filter(is_read)?;
    let coordinate = (image.dim == Dim::Dim2D).then(|| Type::vector(Scalar::I32, 2 + u32::from(image.is_arrayed)));
    let is_mask = matches!(overload.lowering, Around(Op::FragmentMaskFetchAMD, _));
    let parameters = [Type::Image(image)].into_iter().chain(coordinate).chain((!is_mask).then_some(UINT));
    Some(overload.signature(if is_mask { UINT } else { Type::vector(image.texel, 4) }, parameters.map(input)))
}

fn attachment_signature(overload: &'static Overload, image: Image, has_sample: bool) -> Signature {
    let parameters = [Type::Image(image)].into_iter().chain(has_sample.then_some(INT));
    overload.signature(Type::vector(image.texel, 4), parameters.map(input))
}

/// Reports a texture that has no sampler, unless the extension allows that.
pub(super) fn require_sampler(cx: &mut Checker, call: &Call) {
    if image_of(call.ty(cx, 0)).is_some_and(|image| image.class == ImageClass::Texture) {
        call.require_extension(cx, &[EXT_samplerless_texture_functions], "on a texture with no sampler");
    }
}

pub(super) fn check_access(cx: &mut Checker, call: &Call) {
    let is_store = matches!(call.lowering, Around(Op::ImageWrite, _));
    call.require_access(cx, 0, if is_store { Flags::READ_ONLY } else { Flags::WRITE_ONLY });
}

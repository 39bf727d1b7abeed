//! Images: their types, and the instructions that sample, read, write and query them.

mod access;
mod handle;
mod operands;
mod processing;
mod query;
mod sampled;
mod texel_pointer;
mod types;

pub(super) use sampled::{sampled_images_stay_in_their_blocks, use_rule};

use spirea_diagnostic::codes;
use spirea_spirv::grammar::Op;

use crate::rules::prelude::*;

codes! {
    /// The operands of `OpTypeImage` do not describe an image that this environment has.
    ///
    /// `Depth` and `Sampled` are 0, 1 or 2, and `Arrayed` and `MS` are 0 or 1. Subpass inputs and tile images are read
    /// without a sampler and have no format. Vulkan's texels are 32-bit floats or 32 or 64-bit integers, and it must be
    /// known whether an image is sampled. OpenCL's images have `void` texels and an access qualifier.
    IMAGE_TYPE = "image-type";
    /// An image's format does not fit the type of its texels, or what is done with it.
    ///
    /// In Vulkan the format and the sampled type agree on being float or integer and on their width. Each access agrees
    /// with the format on signedness, which `SignExtend` and `ZeroExtend` can set. Atomics need a format with a single
    /// channel of 32 or 64 bits.
    IMAGE_FORMAT = "image-format";
    /// An instruction does not work on images of this dimensionality.
    ///
    /// For example, cubes cannot be fetched from or offset, only 2D, cube and rectangle images can be gathered from,
    /// and buffers and rectangles have no levels of detail.
    IMAGE_DIMENSION = "image-dimension";
    /// An instruction treats a multisampled image as a single-sampled one, or the other way round.
    ///
    /// A multisampled image has one level and cannot be filtered. Each fetch, read and write of it names a sample with
    /// the `Sample` operand, which no other image takes.
    IMAGE_MULTISAMPLING = "image-multisampling";
    /// A storage image is used as a sampled one, or the other way round.
    ///
    /// An image type with `Sampled` 1 is for sampling and `OpImageFetch`. One with `Sampled` 2 is for `OpImageRead`,
    /// `OpImageWrite` and atomics.
    IMAGE_USAGE = "image-usage";
    /// A coordinate, an offset, a gradient or a size has the wrong number of components for its image.
    ///
    /// There is one for each of the image's dimensions. A coordinate has one more for the layer of an array, or for the
    /// divisor of a projection. A subpass input is only read at the constant (0, 0).
    IMAGE_COORDINATE = "image-coordinate";
    /// The texels of an instruction do not have the image's sampled type.
    TEXEL_TYPE = "texel-type";
    /// An image operand is on an instruction that does not take it, or does not go with the other operands.
    ///
    /// `Bias` is for an implicit level of detail, and either `Lod` or `Grad` for an explicit one. There is at most one
    /// kind of offset. Vulkan allows an `Offset` that is not constant only on gathers, unless the device has
    /// `maintenance8`.
    IMAGE_OPERAND = "image-operand";
    /// The result of `OpSampledImage` is used as if it were an ordinary value.
    ///
    /// It may only go straight to an instruction that takes a sampled image, in the same block. It cannot be stored,
    /// selected, merged by `OpPhi` or passed to a function: do that with the image and the sampler, and combine them
    /// where they are used.
    SAMPLED_IMAGE_USE = "sampled-image-use";
    /// A texture is not decorated for the image processing instruction that uses it, or the other way round.
    ///
    /// Weights are loaded from a variable with `WeightTextureQCOM`, and blocks to match from one with
    /// `BlockMatchTextureQCOM`. No other image instruction may use such a texture.
    IMAGE_PROCESSING = "image-processing";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypeImage => types::image_type,
        TypeSampledImage => types::sampled_image_type,
        SampledImage => sampled::combine,
        Image => sampled::extract,
        ImageTexelPointer | UntypedImageTexelPointerEXT => texel_pointer::texel_pointer,
        ImageSparseTexelsResident => |inst| inst.result_type().is(BOOL).and(inst.operand(0).is(INT)).done(),
        ImageQueryFormat | ImageQueryOrder => query::channels,
        ImageQuerySize => query::size,
        ImageQuerySizeLod => query::size_of_level,
        ImageQueryLod => query::level_of_detail,
        ImageQueryLevels => query::levels,
        ImageQuerySamples => query::samples,
        ColorAttachmentReadEXT => access::read_color_attachment,
        DepthAttachmentReadEXT => |inst| access::read_attachment(inst.result_type().is(F32)?, 0),
        StencilAttachmentReadEXT => |inst| access::read_attachment(inst.result_type().is(I32)?, 0),
        ImageSampleWeightedQCOM => processing::sample_weighted,
        ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM => processing::match_blocks,
        ImageBlockMatchGatherSSDQCOM | ImageBlockMatchGatherSADQCOM => processing::match_blocks,
        ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM => processing::match_windows,
        _ => return access::rule(op),
    })
}

//! Queries of textures and images, loads and stores of images, tensors and attachments, and what texture
//! lookups share with them.

use spirea_spirv::grammar::{Dim, Op};

use super::stage::DERIVATIVE_STAGES;
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, Types, custom, fixed};
use crate::builtins::shorthand::{BOOL, FLOAT, INT, UINT};
use crate::extensions::Extension::*;
use crate::types::{Image, ImageClass, Type};

pub(super) const IMAGES: Availability = since(420, 310).or(&[ARB_shader_image_load_store]);
const SIZES: Availability = since(430, 310).or(&[ARB_shader_image_size]);
const SAMPLES: Availability = since(450, NEVER).or(&[ARB_shader_texture_image_samples]);
const LEVELS: Availability = since(430, NEVER);
const SPARSE: Availability = with(&[ARB_sparse_texture2]);
const TILES: Availability = with(&[EXT_shader_tile_image]).only_in(Stages::FRAGMENT);

const QUERY_LOD: Overload = custom(Form::Lod, Around(Op::ImageQueryLod, Recipe::Query))
    .checked(Rule::Derivatives("on a texture"))
    .in_full_precision();

pub(super) const FUNCTIONS: &[Row] = &[
    (
        "textureSize",
        &[querying(custom(Form::Size { is_storage: false }, Around(Op::ImageQuerySize, Recipe::Query)), ALWAYS)],
    ),
    (
        "imageSize",
        &[querying(custom(Form::Size { is_storage: true }, Around(Op::ImageQuerySize, Recipe::Query)), SIZES)],
    ),
    (
        "textureSamples",
        &[querying(custom(Form::Samples { is_storage: false }, Around(Op::ImageQuerySamples, Recipe::Query)), SAMPLES)],
    ),
    (
        "imageSamples",
        &[querying(custom(Form::Samples { is_storage: true }, Around(Op::ImageQuerySamples, Recipe::Query)), SAMPLES)],
    ),
    ("textureQueryLevels", &[querying(custom(Form::Levels, Around(Op::ImageQueryLevels, Recipe::Query)), LEVELS)]),
    (
        "textureQueryLod",
        &[QUERY_LOD.available(since(400, NEVER).or(&[ARB_texture_query_lod]).only_in(DERIVATIVE_STAGES))],
    ),
    ("textureQueryLOD", &[QUERY_LOD.available(with(&[ARB_texture_query_lod]).only_in(DERIVATIVE_STAGES))]),
    ("imageLoad", &[accessing(Op::ImageRead, IMAGES)]),
    ("imageStore", &[accessing(Op::ImageWrite, IMAGES)]),
    ("sparseImageLoadARB", &[accessing(Op::ImageSparseRead, SPARSE)]),
    ("imageLoadLodAMD", &[accessing_level(Op::ImageRead)]),
    ("imageStoreLodAMD", &[accessing_level(Op::ImageWrite)]),
    ("sparseImageLoadLodAMD", &[accessing_level(Op::ImageSparseRead)]),
    ("fragmentMaskFetchAMD", &[fetching_fragment(Op::FragmentMaskFetchAMD).in_full_precision()]),
    ("fragmentFetchAMD", &[fetching_fragment(Op::FragmentFetchAMD).as_precise_as_first()]),
    ("tensorReadARM", &[accessing_elements(Op::TensorReadARM)]),
    ("tensorWriteARM", &[accessing_elements(Op::TensorWriteARM)]),
    (
        "tensorSizeARM",
        &[custom(Form::TensorSize, Core(Op::TensorQuerySizeARM))
            .available(with(&[ARM_tensors]))
            .checked(Rule::TensorSize)
            .in_full_precision()],
    ),
    ("sparseTexelsResidentARB", &[fixed(BOOL, &[INT], Core(Op::ImageSparseTexelsResident)).available(SPARSE)]),
    (
        "subpassLoad",
        &[custom(Form::Subpass, Around(Op::ImageRead, Recipe::SubpassLoad))
            .available(ALWAYS.only_in(Stages::FRAGMENT))
            .as_precise_as_first()],
    ),
    (
        "colorAttachmentReadEXT",
        &[custom(Form::Tile, Core(Op::ColorAttachmentReadEXT)).available(TILES).as_precise_as_first()],
    ),
    ("depthAttachmentReadEXT", &tile_reading(FLOAT, Op::DepthAttachmentReadEXT)),
    ("stencilAttachmentReadEXT", &tile_reading(UINT, Op::StencilAttachmentReadEXT)),
];

const fn querying(overload: Overload, availability: Availability) -> Overload {
    overload.available(availability).checked(Rule::Sampler).in_full_precision()
}

const fn accessing(op: Op, availability: Availability) -> Overload {
    custom(Form::TexelAccess { has_level: false }, Around(op, Recipe::TexelAccess))
        .available(availability)
        .checked(Rule::TexelAccess)
        .as_precise_as_first()
}

const fn accessing_level(op: Op) -> Overload {
    let types = Types::Custom(Form::TexelAccess { has_level: true });
    Overload { types, ..accessing(op, with(&[AMD_shader_image_load_store_lod])) }
}

const fn fetching_fragment(op: Op) -> Overload {
    custom(Form::FragmentFetch, Around(op, Recipe::FragmentFetch)).available(with(&[AMD_shader_fragment_mask]))
}

const fn accessing_elements(op: Op) -> Overload {
    custom(Form::ElementAccess, Around(op, Recipe::ElementAccess))
        .available(with(&[ARM_tensors]))
        .checked(Rule::ElementAccess)
}

const fn tile_reading(result: Type, op: Op) -> [Overload; 2] {
    [fixed(result, &[], Core(op)).available(TILES), fixed(result, &[INT], Core(op)).available(TILES)]
}

pub(crate) fn image_of(ty: Type) -> Option<Image> {
    match ty {
        Type::Image(image) => Some(image),
        _ => None,
    }
}

/// How many coordinates name a place in one layer.
pub(crate) fn axes(image: Image) -> u32 {
    match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

pub(crate) fn has_levels(image: Image) -> bool {
    image.class != ImageClass::Storage && !image.is_multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer)
}

//! Queries of textures and images, loads and stores of images and attachments, and what texture lookups share with them.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, Dim, ImageFormat, ImageOperands, Op};
use spirea_spirv::{Id, Version, words};

use super::stage::{DERIVATIVE_STAGES, require_derivatives};
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::{finish, split};
use crate::builtins::overload::{Overload, Row, custom, fixed, input, output};
use crate::builtins::shorthand::*;
use crate::check::{Checker, Parameter, Signature};
use crate::emit::{Emitter, Output};
use crate::extensions::Extension::*;
use crate::tree::{ExprId, Flags, Number};
use crate::types::{Image, ImageClass, Scalar, Type};

pub(super) const IMAGES: Availability = since(420, 310).or(&[ARB_shader_image_load_store]);
const SIZES: Availability = since(430, 310).or(&[ARB_shader_image_size]);
const SAMPLES: Availability = since(450, NEVER).or(&[ARB_shader_texture_image_samples]);
const LEVELS: Availability = since(430, NEVER);
const SPARSE: Availability = with(&[ARB_sparse_texture2]);
const TILES: Availability = with(&[EXT_shader_tile_image]).only_in(Stages::FRAGMENT);

const QUERY_LOD: Overload = custom(lod_signature, Around(Op::ImageQueryLod, query))
    .checked(|cx, call| require_derivatives(cx, call, "on a texture"))
    .in_full_precision();

pub(super) const FUNCTIONS: &[Row] = &[
    ("textureSize", &[querying(custom(size_signature::<false>, Around(Op::ImageQuerySize, query)), ALWAYS)]),
    ("imageSize", &[querying(custom(size_signature::<true>, Around(Op::ImageQuerySize, query)), SIZES)]),
    ("textureSamples", &[querying(custom(samples_signature::<false>, Around(Op::ImageQuerySamples, query)), SAMPLES)]),
    ("imageSamples", &[querying(custom(samples_signature::<true>, Around(Op::ImageQuerySamples, query)), SAMPLES)]),
    ("textureQueryLevels", &[querying(custom(levels_signature, Around(Op::ImageQueryLevels, query)), LEVELS)]),
    (
        "textureQueryLod",
        &[QUERY_LOD.available(since(400, NEVER).or(&[ARB_texture_query_lod]).only_in(DERIVATIVE_STAGES))],
    ),
    ("textureQueryLOD", &[QUERY_LOD.available(with(&[ARB_texture_query_lod]).only_in(DERIVATIVE_STAGES))]),
    ("imageLoad", &[accessing(Op::ImageRead, IMAGES)]),
    ("imageStore", &[accessing(Op::ImageWrite, IMAGES)]),
    ("sparseImageLoadARB", &[accessing(Op::ImageSparseRead, SPARSE)]),
    ("sparseTexelsResidentARB", &[fixed(BOOL, &[INT], Core(Op::ImageSparseTexelsResident)).available(SPARSE)]),
    (
        "subpassLoad",
        &[custom(subpass_signature, Around(Op::ImageRead, subpass_load))
            .available(ALWAYS.only_in(Stages::FRAGMENT))
            .as_precise_as_first()],
    ),
    (
        "colorAttachmentReadEXT",
        &[custom(tile_signature, Core(Op::ColorAttachmentReadEXT)).available(TILES).as_precise_as_first()],
    ),
    ("depthAttachmentReadEXT", &tile_reading(FLOAT, Op::DepthAttachmentReadEXT)),
    ("stencilAttachmentReadEXT", &tile_reading(UINT, Op::StencilAttachmentReadEXT)),
];

const fn querying(overload: Overload, availability: Availability) -> Overload {
    overload.available(availability).checked(require_sampler).in_full_precision()
}

const fn accessing(op: Op, availability: Availability) -> Overload {
    custom(access_signature, Around(op, access)).available(availability).checked(check_access).as_precise_as_first()
}

const fn tile_reading(result: Type, op: Op) -> [Overload; 2] {
    [fixed(result, &[], Core(op)).available(TILES), fixed(result, &[INT], Core(op)).available(TILES)]
}

pub(super) fn image_of(ty: Type) -> Option<Image> {
    match ty {
        Type::Image(image) => Some(image),
        _ => None,
    }
}

/// How many coordinates name a place in one layer.
pub(super) fn axes(image: Image) -> u32 {
    match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

pub(super) fn has_levels(image: Image) -> bool {
    image.class != ImageClass::Storage && !image.is_multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer)
}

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

fn size_signature<const IS_STORAGE: bool>(_: &Checker, it: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, IS_STORAGE)?;
    let count = if image.dim == Dim::Cube { 2 } else { axes(image) } + u32::from(image.is_arrayed);
    let parameters = [Type::Image(image)].into_iter().chain(has_levels(image).then_some(INT));
    Some(it.signature(Type::vector(Scalar::I32, count), parameters.map(input)))
}

fn samples_signature<const IS_STORAGE: bool>(
    _: &Checker,
    it: &'static Overload,
    arguments: &[Type],
) -> Option<Signature> {
    let image = first_image(arguments, IS_STORAGE).filter(|image| image.is_multisampled)?;
    Some(it.signature(INT, [input(Type::Image(image))]))
}

fn levels_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, false).filter(|&image| has_levels(image))?;
    Some(overload.signature(INT, [input(Type::Image(image))]))
}

fn lod_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = first_image(arguments, false).filter(|&it| has_levels(it) && it.class == ImageClass::Combined)?;
    Some(overload.signature(VEC2, [Type::Image(image), Type::vector(Scalar::F32, axes(image))].map(input)))
}

fn access_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (image, parameters) = texel_parameters(arguments)?;
    let texel = Type::vector(image.texel, 4);
    let (result, last) = match overload.lowering {
        Around(Op::ImageWrite, _) => (VOID, Some(input(texel))),
        Around(Op::ImageSparseRead, _) if axes(image) == 1 => return None,
        Around(Op::ImageSparseRead, _) => (INT, Some(output(texel))),
        _ => (texel, None),
    };
    Some(overload.signature(result, parameters.chain(last)))
}

fn subpass_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = image_of(*arguments.first()?).filter(|image| image.dim == Dim::SubpassData)?;
    Some(attachment_signature(overload, image, image.is_multisampled))
}

fn tile_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let image = image_of(*arguments.first()?).filter(|image| image.dim == Dim::TileImageDataEXT)?;
    Some(attachment_signature(overload, image, arguments.len() > 1))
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

fn check_access(cx: &mut Checker, call: &Call) {
    let is_store = matches!(call.lowering, Around(Op::ImageWrite, _));
    call.require_access(cx, 0, if is_store { Flags::READ_ONLY } else { Flags::WRITE_ONLY });
}

/// The optional operands of an image instruction, which SPIR-V wants in the order of their bits.
#[derive(Default)]
pub(super) struct TexelOperands {
    mask: u32,
    values: SmallVec<[(u32, Id); 4]>,
}

impl TexelOperands {
    pub(super) fn add(&mut self, kind: ImageOperands, value: Id) {
        self.mask |= kind.bits();
        self.values.insert(self.values.partition_point(|it| it.0 <= kind.bits()), (kind.bits(), value));
    }

    /// Adds what an image's memory qualifiers say about each access.
    pub(super) fn add_access(&mut self, emitter: &mut Emitter, flags: Flags, is_store: bool) {
        let mut mask = ImageOperands::empty();
        let is_non_temporal = flags.contains(Flags::NON_TEMPORAL) && emitter.module.version >= Version::V1_6;
        mask.set(ImageOperands::Nontemporal, is_non_temporal);
        if emitter.shader.has_vulkan_memory_model {
            mask.set(ImageOperands::VolatileTexel, flags.contains(Flags::VOLATILE));
            mask.set(ImageOperands::NonPrivateTexel, flags.contains(Flags::NON_PRIVATE));
            if let Some(scope) = emitter.coherence_scope(flags) {
                self.add(
                    if is_store { ImageOperands::MakeTexelAvailable } else { ImageOperands::MakeTexelVisible },
                    scope,
                );
                mask |= ImageOperands::NonPrivateTexel;
            }
        }
        self.mask |= mask.bits();
    }

    pub(super) fn append_to(self, operands: &mut impl Extend<u32>) {
        if self.mask != 0 {
            operands.extend([self.mask].into_iter().chain(self.values.iter().map(|(_, value)| value.0)));
        }
    }
}

/// The image in a handle, which may have a sampler too.
pub(super) fn without_sampler(emitter: &mut Emitter, handle: Id, image: Image) -> Id {
    let texture = Type::Image(Image { class: ImageClass::Texture, ..image });
    if image.class != ImageClass::Combined || !emitter.keeps_sampler(image) {
        return handle;
    }
    let result = emitter.op(Op::Image, texture, &[handle]);
    if emitter.is_non_uniform(handle) {
        emitter.mark_non_uniform(result);
    }
    result
}

/// Adds an instruction that gives a texel. A sparse one writes the texel to `output`, and gives its residency.
pub(super) fn read_texel(emitter: &mut Emitter, op: Op, texel: Type, operands: &[u32], output: Option<Output>) -> Id {
    let Some(output) = output else { return emitter.op(op, texel, operands) };
    let pair_type = emitter.tuple_type(&[INT, texel]);
    let pair = emitter.op_typed(op, pair_type, operands);
    let [residency, value] = split(emitter, pair, [INT, texel]);
    emitter.store_converted(&output, value, texel);
    residency
}

fn query(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let Some(image) = image_of(emitter.shader[arguments[0]].ty) else { return Id::NONE };
    let handle = emitter.handle(arguments[0]);
    let mut operands = emitter.values(&arguments[1..]);
    let handle = emitter.use_handle(handle);
    operands.insert(0, if op == Op::ImageQueryLod { handle } else { without_sampler(emitter, handle, image) });
    emitter.module.capability(Capability::ImageQuery);
    emitter.op(
        if op == Op::ImageQuerySize && has_levels(image) { Op::ImageQuerySizeLod } else { op },
        result,
        &operands,
    )
}

fn access(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let place = emitter.place(arguments[0]);
    let Some(image) = image_of(place.ty) else { return Id::NONE };
    let is_store = op == Op::ImageWrite;
    if place.form.format == ImageFormat::Unknown {
        use Capability::{StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat};
        emitter.module.capability(if is_store {
            StorageImageWriteWithoutFormat
        } else {
            StorageImageReadWithoutFormat
        });
    }
    let mut operands = SmallVec::<[u32; 8]>::from_slice(words![emitter.load(&place), emitter.value(arguments[1])]);
    let mut extra = TexelOperands::default();
    if image.is_multisampled {
        extra.add(ImageOperands::Sample, emitter.value(arguments[2]));
    }
    let last = arguments[arguments.len() - 1];
    if is_store {
        operands.push(emitter.value(last).0);
    }
    extra.add_access(emitter, place.flags, is_store);
    extra.append_to(&mut operands);
    match op {
        Op::ImageSparseRead => {
            let output = emitter.output(last);
            read_texel(emitter, op, Type::vector(image.texel, 4), &operands, Some(output))
        }
        _ => finish(emitter, op, result, &operands),
    }
}

fn subpass_load(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let values = emitter.values(arguments);
    let here = emitter.constant(IVEC2, &[Number::default(); 2]);
    match values.get(1) {
        Some(&sample) => emitter.op(op, result, words![values[0], here, ImageOperands::Sample.bits(), sample]),
        None => emitter.op(op, result, &[values[0], here]),
    }
}

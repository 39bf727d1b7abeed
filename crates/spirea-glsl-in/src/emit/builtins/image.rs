//! The instructions of queries, loads and stores of images and tensors.

use smallvec::SmallVec;
use spirea_spirv::builder::Word;
use spirea_spirv::grammar::{Capability, Dim, ImageFormat, ImageOperands, Op};
use spirea_spirv::{Id, Version, words};

use super::{finish, split};
use crate::builtins::functions::image::{has_levels, image_of};
use crate::builtins::shorthand::{INT, IVEC2};
use crate::emit::{Emitter, Output};
use crate::ids::ExprId;
use crate::qualifiers::Flags;
use crate::tree::Number;
use crate::types::{Image, ImageClass, Scalar, Type};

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
pub(super) fn read_texel(
    emitter: &mut Emitter,
    op: Op,
    texel: Type,
    operands: &[impl Word],
    output: Option<Output>,
) -> Id {
    let stored = if texel.scalar() == Some(Scalar::F16) { texel.with_scalar(Scalar::F32) } else { texel };
    let Some(output) = output else {
        let value = emitter.op(op, stored, operands);
        return emitter.convert(value, stored, texel);
    };
    let pair_type = emitter.tuple_type(&[INT, stored]);
    let pair = emitter.op_typed(op, pair_type, operands);
    let [residency, value] = split(emitter, pair, [INT, stored]);
    let value = emitter.convert(value, stored, texel);
    emitter.store_converted(&output, value, texel);
    residency
}

pub(super) fn query(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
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

pub(super) fn access(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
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
    } else if arguments.len() > 2 + usize::from(op != Op::ImageRead) {
        emitter.module.capability(Capability::ImageReadWriteLodAMD);
        extra.add(ImageOperands::Lod, emitter.value(arguments[2]));
    }
    let last = arguments[arguments.len() - 1];
    if is_store {
        let (texel, ty) = (emitter.value(last), emitter.shader[last].ty);
        operands.push(emitter.convert(texel, ty, ty.with_scalar(image.stored_texel())).0);
    }
    extra.add_access(emitter, place.flags, is_store);
    extra.append_to(&mut operands);
    match op {
        Op::ImageSparseRead => {
            let output = emitter.output(last);
            read_texel(emitter, op, Type::vector(image.texel, 4), &operands, Some(output))
        }
        Op::ImageRead => read_texel(emitter, op, result, &operands, None),
        _ => finish(emitter, op, result, &operands),
    }
}

pub(super) fn subpass_load(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let values = emitter.values(arguments);
    let here = emitter.constant(IVEC2, &[Number::default(); 2]);
    let mut operands = SmallVec::<[u32; 4]>::from_slice(words![values[0], here]);
    if let Some(&sample) = values.get(1) {
        operands.extend_from_slice(words![ImageOperands::Sample.bits(), sample]);
    }
    read_texel(emitter, op, result, &operands, None)
}

pub(super) fn fetch_fragment(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let Some(image) = image_of(emitter.shader[arguments[0]].ty) else { return Id::NONE };
    let handle = emitter.handle(arguments[0]);
    let mut operands = emitter.values(&arguments[1..]);
    if image.dim == Dim::SubpassData {
        operands.insert(0, emitter.constant(IVEC2, &[Number::default(); 2]));
    }
    let handle = emitter.use_handle(handle);
    operands.insert(0, without_sampler(emitter, handle, image));
    read_texel(emitter, op, result, &operands, None)
}

/// An instruction that may have several textures. Each is combined after all arguments are evaluated.
pub(super) fn process(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let handles: SmallVec<[_; 5]> = arguments.iter().map(|&argument| emitter.handle(argument)).collect();
    let operands: SmallVec<[_; 5]> = handles.into_iter().map(|handle| emitter.use_handle(handle)).collect();
    emitter.op(op, result, &operands)
}

pub(super) fn access_elements(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let Type::StorageTensor(scalar, _) = shader[arguments[0]].ty else { return Id::NONE };
    let mut operands =
        SmallVec::<[u32; 6]>::from_slice(words![emitter.value(arguments[0]), emitter.value(arguments[1])]);
    let output = (op == Op::TensorReadARM).then(|| emitter.output(arguments[2]));
    if output.is_none() {
        operands.push(emitter.value(arguments[2]).0);
    }
    operands.extend(arguments.get(3).map(|&mask| emitter.literal(mask)));
    operands.extend(arguments.get(4).map(|&value| emitter.value(value).0));
    let Some(output) = output else { return finish(emitter, op, result, &operands) };
    let ty = Some(shader[arguments[2]].ty).filter(|ty| ty.is_array()).unwrap_or(Type::Scalar(scalar));
    let value = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, value, ty);
    Id::NONE
}

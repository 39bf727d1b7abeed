//! Functions that sample, fetch and gather texels. One description of a function's parameters serves to choose, to
//! check and to emit it.

use bitflags::bitflags;
use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, Dim, ImageOperands, Op};
use spirea_spirv::{Id, words};

use super::image::{TexelOperands, axes, has_levels, image_of, read_texel, require_sampler, without_sampler};
use super::stage::{DERIVATIVE_STAGES, has_derivatives, require_derivatives};
use crate::availability::{ALWAYS, Availability, NEVER, since, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering;
use crate::builtins::overload::{Overload, Row, custom, input, output};
use crate::builtins::shorthand::*;
use crate::check::{Checker, Signature};
use crate::emit::Emitter;
use crate::extensions::Extension::*;
use crate::tree::{Constness, ExprId, Swizzle};
use crate::types::{Image, ImageClass, Scalar, Size, Type};

bitflags! {
    /// The words in a function's name.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(in crate::builtins) struct Lookup: u16 {
        const FETCH = 1 << 0;
        const GATHER = 1 << 1;
        const PROJ = 1 << 2;
        const LOD = 1 << 3;
        const GRAD = 1 << 4;
        const OFFSET = 1 << 5;
        const OFFSETS = 1 << 6;
        const CLAMP = 1 << 7;
        const SPARSE = 1 << 8;
    }
}

/// The overloads of the function with these words in its name.
macro_rules! lookup {
    ($($word:ident)*) => {
        &[Lookup::empty()$(.union(Lookup::$word))*.overload()]
    };
}

pub(super) const FUNCTIONS: &[Row] = &[
    ("texture", lookup!()),
    ("textureOffset", lookup!(OFFSET)),
    ("textureLod", lookup!(LOD)),
    ("textureLodOffset", lookup!(LOD OFFSET)),
    ("textureGrad", lookup!(GRAD)),
    ("textureGradOffset", lookup!(GRAD OFFSET)),
    ("textureProj", lookup!(PROJ)),
    ("textureProjOffset", lookup!(PROJ OFFSET)),
    ("textureProjLod", lookup!(PROJ LOD)),
    ("textureProjLodOffset", lookup!(PROJ LOD OFFSET)),
    ("textureProjGrad", lookup!(PROJ GRAD)),
    ("textureProjGradOffset", lookup!(PROJ GRAD OFFSET)),
    ("texelFetch", lookup!(FETCH)),
    ("texelFetchOffset", lookup!(FETCH OFFSET)),
    ("textureGather", lookup!(GATHER)),
    ("textureGatherOffset", lookup!(GATHER OFFSET)),
    ("textureGatherOffsets", lookup!(GATHER OFFSETS)),
    ("textureClampARB", lookup!(CLAMP)),
    ("textureOffsetClampARB", lookup!(OFFSET CLAMP)),
    ("textureGradClampARB", lookup!(GRAD CLAMP)),
    ("textureGradOffsetClampARB", lookup!(GRAD OFFSET CLAMP)),
    ("sparseTextureARB", lookup!(SPARSE)),
    ("sparseTextureOffsetARB", lookup!(SPARSE OFFSET)),
    ("sparseTextureLodARB", lookup!(SPARSE LOD)),
    ("sparseTextureLodOffsetARB", lookup!(SPARSE LOD OFFSET)),
    ("sparseTextureGradARB", lookup!(SPARSE GRAD)),
    ("sparseTextureGradOffsetARB", lookup!(SPARSE GRAD OFFSET)),
    ("sparseTexelFetchARB", lookup!(SPARSE FETCH)),
    ("sparseTexelFetchOffsetARB", lookup!(SPARSE FETCH OFFSET)),
    ("sparseTextureGatherARB", lookup!(SPARSE GATHER)),
    ("sparseTextureGatherOffsetARB", lookup!(SPARSE GATHER OFFSET)),
    ("sparseTextureGatherOffsetsARB", lookup!(SPARSE GATHER OFFSETS)),
    ("sparseTextureClampARB", lookup!(SPARSE CLAMP)),
    ("sparseTextureOffsetClampARB", lookup!(SPARSE OFFSET CLAMP)),
    ("sparseTextureGradClampARB", lookup!(SPARSE GRAD CLAMP)),
    ("sparseTextureGradOffsetClampARB", lookup!(SPARSE GRAD OFFSET CLAMP)),
];

const FULL_GATHER: Availability = since(400, 310).or(&[ARB_gpu_shader5]);
const VARYING_GATHER: Availability = since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);

/// From `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`.
const TEXEL_OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

/// What a parameter after the texture is for. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Coordinate,
    Reference,
    Lod,
    Sample,
    GradientX,
    GradientY,
    Offset,
    Offsets,
    MinLod,
    Texel,
    Bias,
    Component,
}

impl Lookup {
    const fn overload(self) -> Overload {
        let availability = match () {
            () if self.contains(Self::CLAMP.union(Self::GRAD)) => with(&[ARB_sparse_texture_clamp]),
            () if self.contains(Self::CLAMP) => with(&[ARB_sparse_texture_clamp]).only_in(DERIVATIVE_STAGES),
            () if self.contains(Self::SPARSE) => with(&[ARB_sparse_texture2]),
            () if self.contains(Self::OFFSETS) => VARYING_GATHER,
            () if self.contains(Self::GATHER) => since(400, 310).or(&[ARB_texture_gather, ARB_gpu_shader5]),
            () => ALWAYS,
        };
        custom(signature, Lowering::Lookup(self)).available(availability).checked(check).as_precise_as_first()
    }

    /// Whether the level of detail comes from derivatives, in a stage that has them.
    fn is_implicit(self) -> bool {
        !self.intersects(Self::FETCH | Self::GATHER | Self::LOD | Self::GRAD)
    }

    fn takes(self, image: Image) -> bool {
        let excluded = |is_so: bool, words: Self| is_so && self.intersects(words);
        let has_handle = match image.class {
            ImageClass::Combined if image.is_multisampled || image.dim == Dim::Buffer => self.contains(Self::FETCH),
            ImageClass::Combined => true,
            ImageClass::Texture => self.contains(Self::FETCH),
            ImageClass::Storage | ImageClass::Attachment => false,
        };
        has_handle
            && !excluded(image.dim == Dim::Cube, Self::FETCH | Self::PROJ | Self::OFFSET | Self::OFFSETS)
            && !excluded(image.dim == Dim::Dim1D, Self::GATHER | Self::SPARSE)
            && !excluded(image.dim == Dim::Dim3D, Self::GATHER)
            && !excluded(image.dim == Dim::Buffer, Self::OFFSET | Self::SPARSE)
            && !excluded(image.is_multisampled, Self::OFFSET)
            && !excluded(image.is_arrayed, Self::PROJ)
            && !excluded(image.is_shadow, Self::FETCH)
    }

    /// Which component of the coordinate holds the depth to compare with, if one does.
    fn packed_reference(self, image: Image) -> Option<u32> {
        let index = (axes(image) + u32::from(image.is_arrayed)).max(2);
        (image.is_shadow && !self.contains(Self::GATHER) && index < 4).then_some(index)
    }

    /// The roles of all parameters after the texture. Only the last may be optional.
    fn roles(self, image: Image) -> SmallVec<[Role; 8]> {
        let has_levels = has_levels(image);
        let possible = [
            (Role::Coordinate, true),
            (Role::Reference, image.is_shadow && self.packed_reference(image).is_none()),
            (Role::Lod, self.contains(Self::LOD) || self.contains(Self::FETCH) && has_levels),
            (Role::Sample, image.is_multisampled),
            (Role::GradientX, self.contains(Self::GRAD)),
            (Role::GradientY, self.contains(Self::GRAD)),
            (Role::Offset, self.contains(Self::OFFSET)),
            (Role::Offsets, self.contains(Self::OFFSETS)),
            (Role::MinLod, self.contains(Self::CLAMP)),
            (Role::Texel, self.contains(Self::SPARSE)),
            (Role::Bias, self.is_implicit() && has_levels),
            (Role::Component, self.contains(Self::GATHER) && !image.is_shadow),
        ];
        possible.into_iter().filter_map(|(role, is_present)| is_present.then_some(role)).collect()
    }

    fn texel_type(self, image: Image) -> Type {
        if image.is_shadow && !self.contains(Self::GATHER) { FLOAT } else { Type::vector(image.texel, 4) }
    }

    fn coordinate_type(self, image: Image, given: Option<Type>) -> Type {
        let count = match self.packed_reference(image) {
            _ if self.contains(Self::PROJ) => {
                if image.is_shadow || given.and_then(Type::components) == Some(4) {
                    4
                } else {
                    axes(image) + 1
                }
            }
            Some(index) => index + 1,
            None => axes(image) + u32::from(image.is_arrayed),
        };
        Type::vector(if self.contains(Self::FETCH) { Scalar::I32 } else { Scalar::F32 }, count)
    }

    fn opcode(self, is_shadow: bool, is_explicit: bool) -> Op {
        use Op::*;
        let [plain, sparse, projective] = match (is_shadow, is_explicit) {
            _ if self.contains(Self::FETCH) => [ImageFetch, ImageSparseFetch, Nop],
            (false, _) if self.contains(Self::GATHER) => [ImageGather, ImageSparseGather, Nop],
            (true, _) if self.contains(Self::GATHER) => [ImageDrefGather, ImageSparseDrefGather, Nop],
            (false, false) => [ImageSampleImplicitLod, ImageSparseSampleImplicitLod, ImageSampleProjImplicitLod],
            (false, true) => [ImageSampleExplicitLod, ImageSparseSampleExplicitLod, ImageSampleProjExplicitLod],
            (true, false) => {
                [ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod, ImageSampleProjDrefImplicitLod]
            }
            (true, true) => {
                [ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod, ImageSampleProjDrefExplicitLod]
            }
        };
        match () {
            () if self.contains(Self::SPARSE) => sparse,
            () if self.contains(Self::PROJ) => projective,
            () => plain,
        }
    }

    pub(in crate::builtins) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId]) -> Id {
        let shader = emitter.shader;
        let Some(image) = image_of(shader[arguments[0]].ty) else { return Id::NONE };
        let handle = emitter.handle(arguments[0]);
        let mut operands = SmallVec::<[u32; 12]>::from_slice(&[0]);
        let mut extra = TexelOperands::default();
        let mut output = None;
        for (role, &argument) in self.roles(image).into_iter().zip(&arguments[1..]) {
            if role == Role::Texel {
                output = Some(emitter.output(argument));
                continue;
            }
            let value = emitter.value(argument);
            match role {
                Role::Coordinate => self.push_coordinate(emitter, image, (value, shader[argument].ty), &mut operands),
                Role::Reference | Role::Component | Role::Texel => operands.push(value.0),
                Role::Lod => extra.add(ImageOperands::Lod, value),
                Role::Sample => extra.add(ImageOperands::Sample, value),
                Role::GradientX | Role::GradientY => extra.add(ImageOperands::Grad, value),
                Role::Offset if shader[argument].constness == Constness::Runtime => {
                    emitter.module.capability(Capability::ImageGatherExtended);
                    extra.add(ImageOperands::Offset, value);
                }
                Role::Offset => extra.add(ImageOperands::ConstOffset, value),
                Role::Offsets => {
                    emitter.module.capability(Capability::ImageGatherExtended);
                    extra.add(ImageOperands::ConstOffsets, value);
                }
                Role::MinLod => {
                    emitter.module.capability(Capability::MinLod);
                    extra.add(ImageOperands::MinLod, value);
                }
                Role::Bias => extra.add(ImageOperands::Bias, value),
            }
        }
        if self.contains(Self::GATHER) && operands.len() == 2 {
            operands.push(emitter.int(0).0);
        }
        let is_explicit = !self.is_implicit() || !has_derivatives(shader, emitter.stage);
        if is_explicit && self.is_implicit() {
            extra.add(ImageOperands::Lod, emitter.filled(FLOAT, 0));
        }
        let mut handle = emitter.use_handle(handle);
        if self.contains(Self::FETCH) {
            handle = without_sampler(emitter, handle, image);
        }
        operands[0] = handle.0;
        extra.add_access(emitter, shader.flags(arguments[0]), false);
        extra.append_to(&mut operands);
        read_texel(emitter, self.opcode(image.is_shadow, is_explicit), self.texel_type(image), &operands, output)
    }

    /// Adds the coordinate as SPIR-V wants it, and the depth to compare with if that is in it.
    fn push_coordinate(
        self,
        emitter: &mut Emitter,
        image: Image,
        given: (Id, Type),
        operands: &mut SmallVec<[u32; 12]>,
    ) {
        let (coordinate, ty) = given;
        let axes = axes(image) as u8;
        if self.contains(Self::PROJ) && ty == VEC4 && axes < 3 {
            // The divisor comes straight after the axes.
            let components = if axes == 1 { [0, 3, 0, 0] } else { [0, 1, 3, 0] };
            operands.push(emitter.swizzle(coordinate, ty, Swizzle { components, len: axes + 1 }).0);
        } else {
            operands.push(coordinate.0);
        }
        if let Some(index) = self.packed_reference(image) {
            operands.push(emitter.op(Op::CompositeExtract, FLOAT, words![coordinate, index]).0);
        }
    }
}

fn signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let Lowering::Lookup(lookup) = overload.lowering else { return None };
    let image = image_of(*arguments.first()?).filter(|&image| lookup.takes(image))?;
    let mut signature = overload.signature(lookup.texel_type(image), [input(Type::Image(image))]);
    for role in lookup.roles(image) {
        let given = arguments.get(signature.parameters.len()).copied();
        signature.parameters.push(input(match role {
            Role::Bias | Role::Component if given.is_none() => break,
            Role::Coordinate => lookup.coordinate_type(image, given),
            Role::Lod if lookup.contains(Lookup::FETCH) => INT,
            Role::Reference | Role::Lod | Role::MinLod | Role::Bias => FLOAT,
            Role::Sample | Role::Component => INT,
            Role::GradientX | Role::GradientY => Type::vector(Scalar::F32, axes(image)),
            Role::Offset => Type::vector(Scalar::I32, axes(image)),
            Role::Offsets => given.filter(|&ty| {
                cx.shader.types.array(ty).is_some_and(|it| it.element == IVEC2 && it.size == Size::new(4))
            })?,
            Role::Texel => {
                signature.parameters.push(output(std::mem::replace(&mut signature.result, INT)));
                continue;
            }
        }));
    }
    Some(signature)
}

fn check(cx: &mut Checker, call: &Call) {
    let (Lowering::Lookup(lookup), Some(image)) = (call.lowering, image_of(call.ty(cx, 0))) else { return };
    if image.dim != Dim::Buffer {
        require_sampler(cx, call);
    }
    let is_gather = lookup.contains(Lookup::GATHER);
    if is_gather && image.is_shadow {
        cx.require(&FULL_GATHER, call.span, format_args!("`{}` on a `{image}`", call.name));
    }
    let require_shadow_lod = |cx: &mut Checker| {
        call.require_extension(cx, &[EXT_texture_shadow_lod], format_args!("in this form, on a `{image}`,"));
    };
    let has_wide_reference = image.is_shadow && axes(image) + u32::from(image.is_arrayed) > 2;
    for (index, role) in (1..call.arguments.len()).zip(lookup.roles(image)) {
        match role {
            Role::Lod if has_wide_reference => require_shadow_lod(cx),
            Role::Bias => {
                require_derivatives(cx, call, "with a bias");
                if has_wide_reference && image.is_arrayed {
                    require_shadow_lod(cx);
                }
            }
            Role::MinLod if lookup.is_implicit() => require_derivatives(cx, call, "with a clamp"),
            Role::Offset if is_gather && cx.shader[call.arguments[index]].constness == Constness::Runtime => {
                cx.require(&VARYING_GATHER, call.span, format_args!("`{}` with a varying offset", call.name));
            }
            Role::Offset if !is_gather => {
                if has_wide_reference && lookup.is_implicit() && !cx.is_available(&since(0, NEVER), call.span) {
                    require_shadow_lod(cx);
                }
                check_offset(cx, call, index);
            }
            Role::Offsets => call.require_known(cx, index, Constness::Specialized, "array of offsets"),
            Role::Component => {
                cx.require(&FULL_GATHER, call.span, format_args!("`{}` with a component", call.name));
                call.require_known(cx, index, Constness::Specialized, "component");
                if cx.shader.constant_int(call.arguments[index]).is_some_and(|it| !(0..4).contains(&it)) {
                    call.reject_argument(cx, index, "gathers component 0, 1, 2 or 3");
                }
            }
            _ => {}
        }
    }
}

fn check_offset(cx: &mut Checker, call: &Call, index: usize) {
    if !cx.has(EXT_texture_offset_non_const, call.span) {
        call.require_known(cx, index, Constness::Specialized, "offset");
    }
    let offsets = cx.shader.constant(call.arguments[index]).unwrap_or_default();
    if offsets.iter().any(|offset| !TEXEL_OFFSETS.contains(&offset.int())) {
        let (least, most) = TEXEL_OFFSETS.into_inner();
        call.reject_argument(cx, index, format_args!("takes offsets from {least} to {most}"));
    }
}

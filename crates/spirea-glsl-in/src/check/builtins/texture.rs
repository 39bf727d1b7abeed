//! The signatures and rules of texture lookups.

use spirea_spirv::grammar::Dim;

use super::call::Call;
use super::image::require_sampler;
use super::signature::{input, output};
use super::stage::require_derivatives;
use crate::availability::{Availability, NEVER, since};
use crate::builtins::functions::image::{axes, image_of};
use crate::builtins::functions::texture::{FOOTPRINTS, Lookup, Role, VARYING_GATHER};
use crate::builtins::lowering::Lowering;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{BOOL, FLOAT, INT, IVEC2};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::extensions::Extension::*;
use crate::tree::Constness;
use crate::types::{Image, ImageClass, Scalar, Size, Type};

const FULL_GATHER: Availability = since(400, 310).or(&[ARB_gpu_shader5]);

/// From `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`.
const TEXEL_OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

impl Lookup {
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
            && !excluded(image.is_shadow, Self::FETCH | Self::FOOTPRINT | Self::PATTERN)
            && !excluded(image.is_shadow && self.contains(Self::GATHER), Self::LOD)
            && !excluded(image.dim != Dim::Dim2D, Self::PATTERN)
            && !excluded(image.is_arrayed || !matches!(image.dim, Dim::Dim2D | Dim::Dim3D), Self::FOOTPRINT)
            && !excluded(image.dim == Dim::Dim3D && self.contains(Self::GRAD), Self::FOOTPRINT)
    }

    fn coordinate_type(self, image: Image, given: Option<Type>) -> Type {
        let is_widest = self.contains(Self::PROJ) && given.and_then(Type::components) == Some(4);
        let count = if is_widest { 4 } else { self.coordinate_length(image) };
        Type::vector(if self.contains(Self::FETCH) { Scalar::I32 } else { Scalar::F32 }, count)
    }
}

pub(super) fn signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let Lowering::Lookup(lookup) = overload.lowering else { return None };
    let image = image_of(*arguments.first()?).filter(|&image| lookup.takes(image))?;
    let lookup = match arguments.get(1) {
        Some(&coordinate) if coordinate.scalar() == Some(Scalar::F16) => lookup.for_coordinate(image, coordinate),
        _ => lookup,
    };
    let mut signature = overload.signature(lookup.texel_type(image), [input(Type::Image(image))]);
    for role in lookup.roles(image) {
        let given = arguments.get(signature.parameters.len()).copied();
        signature.parameters.push(input(match role {
            Role::Bias | Role::Component if given.is_none() => break,
            Role::Coordinate => lookup.coordinate_type(image, given),
            Role::Lod if lookup.contains(Lookup::FETCH) => INT,
            Role::Reference | Role::Lod | Role::MinLod | Role::Bias => FLOAT,
            Role::Sample | Role::Component | Role::Granularity => INT,
            Role::Coarse => BOOL,
            Role::Footprint => {
                signature.parameters.push(output(given.filter(|&ty| is_footprint(cx, ty, image))?));
                signature.result = BOOL;
                continue;
            }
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

fn is_footprint(cx: &Checker, ty: Type, image: Image) -> bool {
    matches!(ty, Type::Struct(id) if FOOTPRINTS.contains(&(cx.shader.types[id].name, axes(image))))
}

pub(super) fn check(cx: &mut Checker, call: &Call) {
    let (Lowering::Lookup(lookup), Some(image)) = (call.lowering, image_of(call.ty(cx, 0))) else { return };
    let lookup = lookup.for_coordinate(image, call.ty(cx, 1));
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
                if is_gather {
                    call.require_extension(cx, &[AMD_texture_gather_bias_lod], "with a bias");
                }
                if has_wide_reference && image.is_arrayed {
                    require_shadow_lod(cx);
                }
            }
            Role::MinLod if lookup.is_implicit() => require_derivatives(cx, call, "with a clamp"),
            Role::Offset if lookup.intersects(Lookup::PATTERN) => {}
            Role::Offset if is_gather && cx.shader[call.arguments[index]].constness == Constness::Runtime => {
                cx.require(&VARYING_GATHER, call.span, format_args!("`{}` with a varying offset", call.name));
            }
            Role::Offset if !is_gather => {
                if has_wide_reference && lookup.is_implicit() && !cx.context.is_available(&since(0, NEVER), call.span) {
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

//! GLSL's built-in variables.

use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Binary, BuiltIn, GlobalId, Io, Length, Module, Result, Scalar, Space, Stage, Type, Value};

use crate::context::Context;
use crate::features::Feature;

const VEC2: Type = Scalar::F32.times(2);
const VEC3: Type = Scalar::F32.times(3);
const VEC4: Type = Scalar::F32.times(4);
const UVEC3: Type = Scalar::U32.times(3);
const UVEC4: Type = Scalar::U32.times(4);

/// A built-in's name, its type or that of its elements, and what it needs.
type Row = (&'static str, Type, Option<Feature>);

fn output(built_in: BuiltIn, stage: Stage) -> Option<Row> {
    use {BuiltIn::*, Stage::*};
    Some(match (stage, built_in) {
        (Vertex, Position) => ("gl_Position", VEC4, None),
        (Vertex, PointSize) => ("gl_PointSize", Type::F32, None),
        (Vertex, ClipDistance) => ("gl_ClipDistance", Type::F32, Some(Feature::ClipDistances)),
        (Vertex, CullDistance) => ("gl_CullDistance", Type::F32, Some(Feature::CullDistances)),
        (Vertex, Layer) => ("gl_Layer", Type::I32, Some(Feature::LayerOutput)),
        (Vertex, ViewportIndex) => ("gl_ViewportIndex", Type::I32, Some(Feature::LayerOutput)),
        (Vertex, PrimitiveShadingRateKHR) => ("gl_PrimitiveShadingRateEXT", Type::I32, Some(Feature::ShadingRate)),
        (Fragment, FragDepth) => ("gl_FragDepth", Type::F32, None),
        (Fragment, SampleMask) => ("gl_SampleMask", Type::I32, Some(Feature::SampleVariables)),
        (Fragment, FragStencilRefEXT) => ("gl_FragStencilRefARB", Type::I32, Some(Feature::StencilExport)),
        _ => return None,
    })
}

fn input(built_in: BuiltIn, stage: Stage, is_vulkan: bool) -> Option<Row> {
    use {BuiltIn::*, Stage::*};
    Some(match (stage, built_in) {
        (Vertex, VertexIndex) => (if is_vulkan { "gl_VertexIndex" } else { "gl_VertexID" }, Type::I32, None),
        (Vertex, InstanceIndex) => (if is_vulkan { "gl_InstanceIndex" } else { "gl_InstanceID" }, Type::I32, None),
        (Vertex, BaseVertex) => ("gl_BaseVertex", Type::I32, None),
        (Vertex, BaseInstance) => ("gl_BaseInstance", Type::I32, None),
        (Vertex, DrawIndex) => ("gl_DrawID", Type::I32, None),
        (Fragment, FragCoord) => ("gl_FragCoord", VEC4, None),
        (Fragment, FrontFacing) => ("gl_FrontFacing", Type::BOOL, None),
        (Fragment, PointCoord) => ("gl_PointCoord", VEC2, None),
        (Fragment, ClipDistance) => ("gl_ClipDistance", Type::F32, Some(Feature::ClipDistances)),
        (Fragment, CullDistance) => ("gl_CullDistance", Type::F32, Some(Feature::CullDistances)),
        (Fragment, PrimitiveId) => ("gl_PrimitiveID", Type::I32, Some(Feature::PrimitiveId)),
        (Fragment, Layer) => ("gl_Layer", Type::I32, Some(Feature::LayerInput)),
        (Fragment, ViewportIndex) => ("gl_ViewportIndex", Type::I32, Some(Feature::ViewportInput)),
        (Fragment, HelperInvocation) => ("gl_HelperInvocation", Type::BOOL, Some(Feature::Helpers)),
        (Fragment, SampleId) => ("gl_SampleID", Type::I32, Some(Feature::SampleVariables)),
        (Fragment, SamplePosition) => ("gl_SamplePosition", VEC2, Some(Feature::SampleVariables)),
        (Fragment, SampleMask) => ("gl_SampleMaskIn", Type::I32, Some(Feature::SampleMaskInput)),
        (Fragment, ShadingRateKHR) => ("gl_ShadingRateEXT", Type::I32, Some(Feature::ShadingRate)),
        (Fragment, FragSizeEXT) => ("gl_FragSizeEXT", Scalar::I32.times(2), Some(Feature::Density)),
        (Fragment, FragInvocationCountEXT) => ("gl_FragInvocationCountEXT", Type::I32, Some(Feature::Density)),
        (Fragment, BaryCoordKHR) => ("gl_BaryCoordEXT", VEC3, Some(Feature::Barycentrics)),
        (Fragment, BaryCoordNoPerspKHR) => ("gl_BaryCoordNoPerspEXT", VEC3, Some(Feature::Barycentrics)),
        (Compute, NumWorkgroups) => ("gl_NumWorkGroups", UVEC3, None),
        (Compute, WorkgroupSize) => ("gl_WorkGroupSize", UVEC3, None),
        (Compute, WorkgroupId) => ("gl_WorkGroupID", UVEC3, None),
        (Compute, LocalInvocationId) => ("gl_LocalInvocationID", UVEC3, None),
        (Compute, GlobalInvocationId) => ("gl_GlobalInvocationID", UVEC3, None),
        (Compute, LocalInvocationIndex) => ("gl_LocalInvocationIndex", Type::U32, None),
        (Compute, NumSubgroups) => ("gl_NumSubgroups", Type::U32, Some(Feature::Subgroups)),
        (Compute, SubgroupId) => ("gl_SubgroupID", Type::U32, Some(Feature::Subgroups)),
        (Vertex | Fragment, ViewIndex) => ("gl_ViewIndex", Type::I32, Some(Feature::Multiview)),
        (_, DeviceIndex) => ("gl_DeviceIndex", Type::I32, Some(Feature::DeviceGroups)),
        (_, SubgroupSize) => ("gl_SubgroupSize", Type::U32, Some(Feature::Subgroups)),
        (_, SubgroupLocalInvocationId) => ("gl_SubgroupInvocationID", Type::U32, Some(Feature::Subgroups)),
        (_, SubgroupEqMask) => ("gl_SubgroupEqMask", UVEC4, Some(Feature::Ballots)),
        (_, SubgroupGeMask) => ("gl_SubgroupGeMask", UVEC4, Some(Feature::Ballots)),
        (_, SubgroupGtMask) => ("gl_SubgroupGtMask", UVEC4, Some(Feature::Ballots)),
        (_, SubgroupLeMask) => ("gl_SubgroupLeMask", UVEC4, Some(Feature::Ballots)),
        (_, SubgroupLtMask) => ("gl_SubgroupLtMask", UVEC4, Some(Feature::Ballots)),
        _ => return None,
    })
}

/// Where the value of a built-in input comes from.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// A place, whose bits may be of another type.
    Place(Value),
    Sum([Value; 2]),
    /// With its Y turned over.
    Flipped(Value),
    Zero,
}

impl Reading {
    pub(super) fn load(self, m: &mut Module, ty: Type) -> Value {
        let value = match self {
            Self::Zero => return m.zero(ty),
            Self::Place(place) => m.load(place),
            Self::Sum(places) => {
                let [first, second] = places.map(|place| m.load(place));
                m.binary(Binary::Add, first, second)
            }
            Self::Flipped(place) => {
                let point = m.load(place);
                let (x, y, one) = (m.part(point, 0), m.part(point, 1), m.number(Type::F32, 1.0));
                let flipped = m.binary(Binary::Subtract, one, y);
                m.construct(VEC2, &[x, flipped])
            }
        };
        if m.types.as_array(ty).is_none() {
            return m.convert(value, ty);
        }
        // No driver has more than 32 samples.
        let word = m.types.part(ty, 0);
        m.construct_with(
            ty,
            |m, at| if m.constant_index(at) == Some(0) { m.convert(value, word) } else { m.zero(word) },
        )
    }
}

/// `None` if the variable is GLSL's own.
pub(super) fn lower_input(
    m: &mut Module,
    cx: &mut Context,
    id: GlobalId,
    built_in: BuiltIn,
) -> Result<Option<Reading>> {
    let declared = m.globals[id].place;
    let row = input(built_in, m.entry_points[0].stage, cx.is_vulkan());
    let row = row.filter(|row| fits(m, m.ty(declared), built_in, row.1)).ok_or_else(|| refuse(m, built_in))?;
    let reading = match built_in {
        BuiltIn::ShadingRateKHR | BuiltIn::DeviceIndex if !cx.is_vulkan() => Reading::Zero,
        BuiltIn::InstanceIndex if !cx.is_vulkan() => {
            Reading::Sum([variable(m, cx, id, built_in, row, false), base_instance(m, cx)])
        }
        BuiltIn::PointCoord if cx.options.flip_point_coord && !cx.is_vulkan() => {
            Reading::Flipped(variable(m, cx, id, built_in, row, false))
        }
        _ => Reading::Place(match DrawParameter::of(built_in).filter(|&it| comes_from_host(cx, it)) {
            Some(parameter) => uniform(m, cx, parameter),
            None => variable(m, cx, id, built_in, row, is_alike(m, declared, built_in, row.1)),
        }),
    };
    Ok(Some(reading).filter(|it| !matches!(*it, Reading::Place(place) if place == declared)))
}

/// The place of GLSL's own variable. If that is another than the module's, it must be given its value.
pub(super) fn lower_output(m: &mut Module, cx: &mut Context, id: GlobalId, built_in: BuiltIn) -> Result<Value> {
    let declared = m.globals[id].place;
    let row = output(built_in, m.entry_points[0].stage).filter(|row| fits(m, m.ty(declared), built_in, row.1));
    let row = row.ok_or_else(|| refuse(m, built_in))?;
    Ok(variable(m, cx, id, built_in, row, is_alike(m, declared, built_in, row.1)))
}

fn is_array(built_in: BuiltIn) -> bool {
    matches!(built_in, BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::SampleMask)
}

/// Only Vulkan's rules hold a built-in to its type.
fn fits(m: &Module, declared: Type, built_in: BuiltIn, ty: Type) -> bool {
    let part = if is_array(built_in) { m.types.as_array(declared).map(|array| array.element) } else { Some(declared) };
    part.is_some_and(|it| it == ty || it.is_integer() && ty.is_integer() && it.components() == ty.components())
}

fn is_alike(m: &Module, declared: Value, built_in: BuiltIn, ty: Type) -> bool {
    built_in != BuiltIn::SampleMask && m.types.without_arrays(m.ty(declared)) == ty
}

/// Declares GLSL's variable, as the module's own if that `is_alike`. Of a sample mask, returns the first word.
fn variable(m: &mut Module, cx: &mut Context, id: GlobalId, built_in: BuiltIn, row: Row, is_alike: bool) -> Value {
    let (name, ty, feature) = row;
    if feature == Some(Feature::Ballots) {
        cx.features.need(m, Feature::Subgroups);
    }
    feature.into_iter().for_each(|feature| cx.features.need(m, feature));
    let name = m.add_name(name);
    let is_mask = built_in == BuiltIn::SampleMask;
    let ty = if is_mask { m.types.array(ty, Length::Fixed(1)) } else { ty };
    let own = if is_alike { id } else { m.add_global(name, ty, m.globals[id].space) };
    m.globals[own].io = Io { built_in: Some(built_in), ..m.globals[id].io };
    cx.interface.push(own);
    let place = m.globals[own].place;
    m[place].name = name;
    if is_mask { m.member(place, 0) } else { place }
}

/// OpenGL's `gl_BaseVertex` is 0 in a draw without indices, where Vulkan's is the first vertex.
fn comes_from_host(cx: &Context, parameter: DrawParameter) -> bool {
    let is_built_in = matches!(parameter, DrawParameter::BaseInstance | DrawParameter::DrawIndex);
    !(cx.is_vulkan() || is_built_in && cx.features.has(Feature::DrawParameters))
}

fn base_instance(m: &mut Module, cx: &mut Context) -> Value {
    if comes_from_host(cx, DrawParameter::BaseInstance) {
        return uniform(m, cx, DrawParameter::BaseInstance);
    }
    predeclared(m, BuiltIn::BaseInstance)
}

/// The place of an input that a lowering reads, and that needs no extension.
pub(super) fn predeclared(m: &mut Module, built_in: BuiltIn) -> Value {
    let stage = if built_in == BuiltIn::BaseInstance { Stage::Vertex } else { Stage::Fragment };
    let Some((name, ty, _)) = input(built_in, stage, false) else { unreachable!("no lowering reads {built_in}") };
    let name = m.add_name(name);
    let global = m.add_global(name, ty, Space::Input);
    m.globals[global].io.built_in = Some(built_in);
    m.globals[global].place
}

fn uniform(m: &mut Module, cx: &mut Context, parameter: DrawParameter) -> Value {
    let known = cx.draw_parameters.iter().find(|it| it.0 == parameter).map(|it| it.1);
    let global = known.unwrap_or_else(|| {
        let name = m.add_name(format!("spirea_{}", parameter.name()));
        let global = m.add_global(name, Type::I32, Space::Uniform);
        cx.draw_parameters.push((parameter, global));
        global
    });
    m.globals[global].place
}

#[cold]
fn refuse(m: &Module, built_in: BuiltIn) -> Diagnostic {
    m.refuse(UNSUPPORTED_INTERFACE, format_args!("GLSL has no {built_in} built-in of this type in this stage"))
        .help("build a variant of the shader that does without it")
}

//! The built-in variables that WGSL has.

use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{BuiltIn, Io, Kind, Module, Name, Scalar, Space, Stage, Type};
use spirea_wgsl_spec::{BuiltInValue, Direction, Enable, Stages, UniformAcross, ValueType};

use crate::context::Context;

pub(super) struct Native {
    pub name: &'static str,
    pub ty: Type,
    pub enable: Option<Enable>,
    /// Whether WGSL knows that it is the same across a workgroup.
    pub is_uniform: bool,
}

const POSITION: Type = Scalar::F32.times(4);

pub(super) fn native(built_in: BuiltIn) -> Option<Native> {
    let value = BuiltInValue::of(built_in).next()?;
    let ty = match value.ty {
        ValueType::Bool => Type::BOOL,
        ValueType::U32 => Type::U32,
        ValueType::F32 => Type::F32,
        ValueType::Vec3U => Scalar::U32.times(3),
        ValueType::Vec4F => POSITION,
        // Its type is the variable's own.
        ValueType::Distances => Type::Void,
    };
    let is_uniform = value.uniform_across == UniformAcross::Workgroup;
    Some(Native { name: value.name, ty, enable: value.enable, is_uniform })
}

/// Whether `stage` has a built-in as a variable of this space and type. Only Vulkan's rules make sure of that.
pub(super) fn fits(m: &Module, built_in: BuiltIn, stage: Stage, space: Space, ty: Type) -> bool {
    use {BuiltIn::*, Space::*, Stage::*};
    let stages = match stage {
        Vertex => Stages::VERTEX,
        Fragment => Stages::FRAGMENT,
        _ => Stages::COMPUTE,
    };
    let direction = if space == Input { Direction::Input } else { Direction::Output };
    let is_here = match built_in {
        SamplePosition | ShadingRateKHR => (stage, space) == (Fragment, Input),
        _ => BuiltInValue::of(built_in).any(|it| it.is_in(stages, direction)),
    };
    let unsigned =
        |ty: Type| if ty.is_integer() && ty.is_scalar_or_vector() { ty.with_kind(Kind::Unsigned) } else { ty };
    let element = m.types.as_array(ty).map(|array| unsigned(array.element));
    match (built_in, native(built_in)) {
        (SamplePosition, _) => is_here && ty == Scalar::F32.times(2),
        (ShadingRateKHR, _) => is_here && unsigned(ty) == Type::U32,
        (_, None) => true,
        (ClipDistance, _) => is_here && element == Some(Type::F32),
        (SampleMask, _) => is_here && element == Some(Type::U32),
        (_, Some(native)) => is_here && unsigned(ty) == native.ty,
    }
}

impl Native {
    pub(super) fn varying(&self, m: &mut Module, cx: &mut Context, name: Name, io: Io) -> Varying {
        self.enable.into_iter().for_each(|enable| cx.enable(enable));
        let name = if name == Name::NONE { m.add_name(self.name) } else { name };
        let io = Io { is_invariant: io.is_invariant && self.ty == POSITION, ..Io::default() };
        Varying { name, ty: self.ty, built_in: Some(self.name), io, is_blend_source: false, origin: m.origin }
    }
}

pub(super) fn refuse(m: &Module, built_in: BuiltIn) -> Diagnostic {
    use BuiltIn::*;
    let help = match built_in {
        PointCoord => "`--point-quads` draws each point as an instanced quad, which has it",
        ClipDistance | CullDistance => "pass the distance as an ordinary varying, and discard by it",
        Layer | ViewportIndex => "draw once for each layer or viewport",
        BaryCoordKHR | BaryCoordNoPerspKHR => "pass each corner's weights as an ordinary varying",
        _ if native(built_in).is_some_and(|it| it.enable != Some(Enable::Subgroups)) => {
            "use it only in the stage, and with the type, that Vulkan gives it"
        }
        _ => "build a variant of the shader that does without it",
    };
    let which = if native(built_in).is_some() { " of this type in this stage" } else { "" };
    m.refuse(UNSUPPORTED_INTERFACE, format_args!("WGSL has no {built_in} built-in{which}")).help(help)
}

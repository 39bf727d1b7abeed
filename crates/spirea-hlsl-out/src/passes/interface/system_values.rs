//! The built-in variables that are system values.

use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{BuiltIn, Io, Module, Name, Result, Scalar, Space, Stage, Type};

use crate::context::Context;
use crate::model::ShaderModel;

pub(super) struct SystemValue {
    semantic: &'static str,
    /// For a variable that the source does not name.
    name: &'static str,
    pub(super) ty: Type,
    first_model: ShaderModel,
    /// What a device needs for it.
    feature: Option<&'static str>,
}

pub(super) const FOUR_FLOATS: Type = Scalar::F32.times(4);

const fn usual(semantic: &'static str, name: &'static str, ty: Type) -> SystemValue {
    SystemValue { semantic, name, ty, first_model: ShaderModel::FIRST, feature: None }
}

const fn optional(value: SystemValue, first_model: ShaderModel, feature: &'static str) -> SystemValue {
    SystemValue { first_model, feature: Some(feature), ..value }
}

pub(super) const POSITION: SystemValue = usual("SV_Position", "position", FOUR_FLOATS);

/// Those that pass from one stage to the next are in [`between`](super::between).
pub(super) fn system_value(built_in: BuiltIn, stage: Stage, space: Space) -> Option<SystemValue> {
    use {BuiltIn::*, Space::*, Stage::*};
    const IDS: Type = Scalar::U32.times(3);
    const WEIGHTS: Type = Scalar::F32.times(3);
    let (six, spaces) = (ShaderModel::six, ShaderModel::SPACES);
    let word = |semantic, name| usual(semantic, name, Type::U32);
    Some(match (built_in, stage, space) {
        (VertexIndex, Vertex, Input) => word("SV_VertexID", "vertex_id"),
        (InstanceIndex, Vertex, Input) => word("SV_InstanceID", "instance_id"),
        (BaseVertex, Vertex, Input) => {
            optional(usual("SV_StartVertexLocation", "base_vertex", Type::I32), six(8), "EXTENDED_COMMAND_INFO")
        }
        (BaseInstance, Vertex, Input) => {
            optional(word("SV_StartInstanceLocation", "base_instance"), six(8), "EXTENDED_COMMAND_INFO")
        }
        (ViewIndex, Vertex | Fragment, Input) => optional(word("SV_ViewID", "view_id"), six(1), "VIEW_ID"),
        (Position, Vertex, Output) | (FragCoord, Fragment, Input) => POSITION,
        (PrimitiveShadingRateKHR, Vertex, Output) | (ShadingRateKHR, Fragment, Input) => {
            optional(word("SV_ShadingRate", "shading_rate"), six(4), "SHADING_RATE")
        }
        (FrontFacing, Fragment, Input) => usual("SV_IsFrontFace", "is_front_face", Type::BOOL),
        (PrimitiveId, Fragment, Input) => word("SV_PrimitiveID", "primitive_id"),
        (SampleId, Fragment, Input) => word("SV_SampleIndex", "sample_index"),
        (SampleMask, Fragment, _) => word("SV_Coverage", "coverage"),
        (FullyCoveredEXT, Fragment, Input) => {
            optional(word("SV_InnerCoverage", "is_covered"), spaces, "INNER_COVERAGE")
        }
        (BaryCoordKHR, Fragment, Input) => {
            optional(usual("SV_Barycentrics", "weights", WEIGHTS), six(1), "BARYCENTRICS")
        }
        (BaryCoordNoPerspKHR, Fragment, Input) => {
            optional(usual("SV_Barycentrics1", "weights", WEIGHTS), six(1), "BARYCENTRICS")
        }
        (FragDepth, Fragment, Output) => usual("SV_Depth", "depth", Type::F32),
        (FragStencilRefEXT, Fragment, Output) => optional(word("SV_StencilRef", "stencil"), spaces, "STENCIL_REF"),
        (LocalInvocationId, Compute, Input) => usual("SV_GroupThreadID", "group_thread_id", IDS),
        (LocalInvocationIndex, Compute, Input) => word("SV_GroupIndex", "group_index"),
        (GlobalInvocationId, Compute, Input) => usual("SV_DispatchThreadID", "dispatch_thread_id", IDS),
        (WorkgroupId, Compute, Input) => usual("SV_GroupID", "group_id", IDS),
        _ => return None,
    })
}

impl SystemValue {
    pub(super) fn is_in(&self, model: ShaderModel) -> bool {
        model >= self.first_model
    }

    pub(super) fn is(&self, varying: &Varying) -> bool {
        varying.built_in == Some(self.semantic)
    }

    pub(super) fn varying(&self, m: &mut Module, cx: &mut Context, name: Name, io: Io) -> Result<Varying> {
        cx.require(m, self.first_model, self.semantic)?;
        cx.features.extend(self.feature);
        let name = if name == Name::NONE { m.add_name(self.name) } else { name };
        Ok(Varying { name, ty: self.ty, built_in: Some(self.semantic), io, is_blend_source: false, origin: m.origin })
    }
}

pub(super) fn refuse(m: &Module, built_in: BuiltIn) -> Diagnostic {
    let help = match built_in {
        BuiltIn::PointCoord => "`--point-quads` draws each point as an instanced quad, which has it",
        _ => "build a variant of the shader that does without it",
    };
    let message = format_args!("HLSL has no {built_in} built-in of this type in this stage");
    m.refuse(UNSUPPORTED_INTERFACE, message).help(help)
}

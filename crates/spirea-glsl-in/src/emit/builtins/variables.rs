//! What using a built-in variable asks of the device.

use spirea_spirv::Version;
use spirea_spirv::grammar::BuiltIn::{
    self, FragInvocationCountEXT, FragSizeEXT, FragStencilRefEXT, Layer, PointSize, ViewportIndex,
};
use spirea_spirv::grammar::{Capability, ExecutionMode, Extension};

use crate::builtins::is_about_subgroup;
use crate::emit::Emitter;
use crate::extensions::Extension::{EXT_fragment_invocation_density, NV_viewport_array2};
use crate::options::Stage;

/// Declares what using a variable, or a member of a block, takes in this stage. The checker adds `DepthReplacing`.
pub(crate) fn use_variable(emitter: &mut Emitter, built_in: BuiltIn) {
    use Stage::{Fragment, Geometry, TessellationControl, TessellationEvaluation, Vertex};
    let version = emitter.module.version;
    let capability = match (built_in, emitter.stage) {
        (PointSize, Geometry) => Capability::GeometryPointSize,
        (PointSize, TessellationControl | TessellationEvaluation) => Capability::TessellationPointSize,
        (Layer | ViewportIndex, Vertex | TessellationEvaluation) if version < Version::V1_5 => {
            Capability::ShaderViewportIndexLayerEXT
        }
        (Layer, Vertex | TessellationEvaluation) => Capability::ShaderLayer,
        (ViewportIndex, Vertex | TessellationEvaluation) => Capability::ShaderViewportIndex,
        (ViewportIndex, Geometry | Fragment) => Capability::MultiViewport,
        _ if is_about_subgroup(built_in) && version < Version::V1_3 => Capability::SubgroupBallotKHR,
        (FragSizeEXT | FragInvocationCountEXT, _) if !emitter.extensions.contains(EXT_fragment_invocation_density) => {
            emitter.module.extension(Extension::SPV_NV_shading_rate);
            Capability::FragmentDensityEXT
        }
        (Layer, TessellationControl) if emitter.extensions.contains(NV_viewport_array2) => {
            Capability::ShaderViewportIndexLayerEXT
        }
        (FragStencilRefEXT, _) => {
            emitter.mode(ExecutionMode::StencilRefReplacingEXT);
            Capability::StencilExportEXT
        }
        _ => return emitter.module.satisfy(built_in.info().requires()),
    };
    emitter.module.capability(capability);
}

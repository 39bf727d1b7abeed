//! What the stage asks of the device, where several extensions could give it.

use spirea_spirv::grammar::{Capability, ExecutionModel, Extension};

use super::Emitter;
use crate::availability::Stages;
use crate::extensions::Extension::KHR_compute_shader_derivatives;
use crate::options::Stage;

impl Emitter<'_> {
    /// Where several extensions of SPIR-V have a capability, declares the one that the source has asked the device for.
    pub(super) fn choose_extensions(&mut self) {
        if Stages::RAY_TRACING.has(self.stage) {
            self.module.capability(Capability::RayTracingKHR);
            self.module.extension(Extension::SPV_KHR_ray_tracing);
        }
        let has_derivatives = self.shader.has_derivatives(self.stage) && self.stage != Stage::Fragment;
        if has_derivatives && !self.extensions.contains(KHR_compute_shader_derivatives) {
            self.module.extension(Extension::SPV_NV_compute_shader_derivatives);
        }
    }

    pub(super) fn execution_model(&self) -> ExecutionModel {
        match self.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessellationControl => ExecutionModel::TessellationControl,
            Stage::TessellationEvaluation => ExecutionModel::TessellationEvaluation,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
            Stage::Task => ExecutionModel::TaskEXT,
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
        }
    }
}

//! Operands that are scopes.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{Capability, MemoryModel, Scope};

use super::pattern::I32;
use super::subject::Subject;
use super::undeclared::needs;
use super::{Refine, Result, ensure, error};

codes! {
    /// A scope or a set of memory semantics is not known when the shader is compiled.
    ///
    /// With the `Shader` capability these operands must come from `OpConstant`. With `CooperativeMatrixNV` they
    /// may also come from specialization constants.
    SYNCHRONIZATION_NOT_CONSTANT = "synchronization-not-constant";
    /// A scope operand holds a number that names no scope.
    UNKNOWN_SCOPE = "unknown-scope";
    /// An instruction cannot run together across this execution scope.
    ///
    /// `OpGroupNonUniform*` instructions work across a subgroup. In Vulkan all others work across a subgroup or a
    /// workgroup, and the second only in stages that have workgroups.
    EXECUTION_SCOPE = "execution-scope";
    /// Vulkan does not have this memory scope.
    ///
    /// It has no `CrossDevice` scope, and Vulkan 1.0 has `Subgroup` only with the subgroup ballot or vote extension.
    MEMORY_SCOPE = "memory-scope";
}

pub(crate) const HAVE_WORKGROUPS: Stages = Stages::WORKGROUP.or(Stages::TESS_CONTROL);

impl Subject<'_> {
    /// The value of a scope or of memory semantics, unless it is set later.
    pub(super) fn synchronization_word(self) -> Result<Option<u32>> {
        let cx = self.inst.cx;
        let id = self.is(I32)?.value();
        let value = cx.constant_u32(id);
        if value.is_none() && cx.has(Capability::Shader) {
            let may_specialize = cx.has(Capability::CooperativeMatrixNV);
            let is_allowed = may_specialize && cx.op_of(id).is_constant();
            let wanted = if may_specialize { "a constant in a shader" } else { "an `OpConstant` in a shader" };
            self.require_id(is_allowed, wanted).code(SYNCHRONIZATION_NOT_CONSTANT)?;
        }
        Ok(value)
    }

    /// The operand is a scope of any use. Gives its value, unless that is set later.
    pub(crate) fn scope(self) -> Result<Option<Scope>> {
        let Some(word) = self.synchronization_word()? else { return Ok(None) };
        let scope = Scope::from_word(word);
        ensure!(scope.is_some(), self, UNKNOWN_SCOPE, "{self} is {word}, which is not a scope");
        Ok(scope)
    }

    /// The operand says which invocations run the instruction together.
    pub(crate) fn execution_scope(self) -> Result<Option<Scope>> {
        let Some(scope) = self.scope()? else { return Ok(None) };
        if scope != Scope::Subgroup && self.inst.cx.is_vulkan() {
            ensure!(scope == Scope::Workgroup, self, EXECUTION_SCOPE,
                "{self} must be the Workgroup or Subgroup scope in Vulkan, but it is {scope}";
                .vuid("StandaloneSpirv-None-04636"));
            let feature = "the Workgroup execution scope";
            self.inst.feature_only_in(HAVE_WORKGROUPS, feature).vuid("StandaloneSpirv-None-04637")?;
        }
        Ok(Some(scope))
    }

    /// The operand says which invocations a memory access is ordered for.
    pub(crate) fn memory_scope(self) -> Result<Option<Scope>> {
        let Some(scope) = self.scope()? else { return Ok(None) };
        let cx = self.inst.cx;
        let needed = match scope {
            Scope::QueueFamily => Some(Capability::VulkanMemoryModel),
            Scope::Device if cx.has(Capability::VulkanMemoryModel) => Some(Capability::VulkanMemoryModelDeviceScope),
            _ => None,
        };
        if let Some(needed) = needed {
            needs(cx, self, format_args!("{self} is the {scope} scope, which"), &[needed])?;
        }
        if cx.is_vulkan() {
            self.vulkan_memory_scope(scope)?;
        }
        Ok(Some(scope))
    }

    fn vulkan_memory_scope(self, scope: Scope) -> Result {
        let inst = self.inst;
        let cx = self.inst.cx;
        match scope {
            Scope::CrossDevice => {
                Err(error(self, MEMORY_SCOPE, format_args!("{self} is the CrossDevice scope, which Vulkan lacks")))
                    .vuid("StandaloneSpirv-None-04638")
            }
            Scope::Subgroup if cx.env().api_version() == (1, 0) => {
                const WITH_SUBGROUPS: &[Capability] = &[Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR];
                ensure!(cx.features.has_any(WITH_SUBGROUPS), self, MEMORY_SCOPE,
                    "{self} is the Subgroup scope, but Vulkan 1.0 has no subgroups by default";
                    .vuid("StandaloneSpirv-SubgroupVoteKHR-07951")
                    .help("target Vulkan 1.1, or declare the SubgroupBallotKHR or SubgroupVoteKHR capability"));
                Ok(())
            }
            Scope::ShaderCallKHR => inst
                .feature_only_in(Stages::RAY_TRACING, "the ShaderCallKHR memory scope")
                .vuid("StandaloneSpirv-None-04640"),
            Scope::Workgroup => {
                inst.feature_only_in(HAVE_WORKGROUPS, "the Workgroup memory scope")
                    .vuid("StandaloneSpirv-None-07321")?;
                if cx.features.memory_model == Some(MemoryModel::GLSL450) {
                    inst.feature_only_in(
                        Stages::WORKGROUP,
                        "under the GLSL450 memory model, the Workgroup memory scope",
                    )
                    .vuid("StandaloneSpirv-ExecutionModel-07320")?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

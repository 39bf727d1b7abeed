//! Compares sets of rules, so that one pass over a module can answer for several.

use spirea_spirv::{Api, TargetEnv};

use crate::{Limits, Options};

impl Options {
    /// Whether every module that is valid under these rules is certain to be valid under `other`.
    #[doc(hidden)]
    pub fn implies(&self, other: &Self) -> bool {
        self == other || self.and(other).is_some_and(|both| both == self.spelled_out())
    }

    /// Rules that imply both these and `other`. Most environments of different APIs have none.
    #[doc(hidden)]
    pub fn and(&self, other: &Self) -> Option<Self> {
        let a = self.spelled_out();
        let b = other.spelled_out();
        Some(Self {
            target_env: stricter(a.target_env, b.target_env)?,
            limits: a.limits.lowest(&b.limits),
            relax_logical_pointer: a.relax_logical_pointer && b.relax_logical_pointer,
            relax_block_layout: a.relax_block_layout && b.relax_block_layout,
            uniform_buffer_standard_layout: a.uniform_buffer_standard_layout && b.uniform_buffer_standard_layout,
            scalar_block_layout: a.scalar_block_layout && b.scalar_block_layout,
            workgroup_scalar_block_layout: a.workgroup_scalar_block_layout && b.workgroup_scalar_block_layout,
            skip_block_layout: a.skip_block_layout && b.skip_block_layout,
            relax_struct_store: a.relax_struct_store && b.relax_struct_store,
            allow_local_size_id: a.allow_local_size_id && b.allow_local_size_id,
            allow_offset_texture_operand: a.allow_offset_texture_operand && b.allow_offset_texture_operand,
            allow_vulkan_32_bit_bitwise: a.allow_vulkan_32_bit_bitwise && b.allow_vulkan_32_bit_bitwise,
            before_hlsl_legalization: a.before_hlsl_legalization && b.before_hlsl_legalization,
            buffer_descriptor_layout: same(a.buffer_descriptor_layout, b.buffer_descriptor_layout)?,
            image_descriptor_layout: same(a.image_descriptor_layout, b.image_descriptor_layout)?,
            sampler_descriptor_layout: same(a.sampler_descriptor_layout, b.sampler_descriptor_layout)?,
            tensor_descriptor_layout: same(a.tensor_descriptor_layout, b.tensor_descriptor_layout)?,
        })
    }

    /// The same rules, with each switch on that the environment or another switch makes idle.
    fn spelled_out(&self) -> Self {
        let mut all = self.clone();
        let version = self.target_env.api_version();
        // These switches lift only rules of Vulkan.
        let is_other_api = self.target_env.api() != Api::Vulkan;
        all.relax_block_layout |= is_other_api || version >= (1, 1);
        all.scalar_block_layout |= is_other_api;
        all.workgroup_scalar_block_layout |= is_other_api;
        all.uniform_buffer_standard_layout |= all.scalar_block_layout;
        all.allow_local_size_id |= is_other_api || version >= (1, 3);
        all.allow_offset_texture_operand |= is_other_api;
        all.allow_vulkan_32_bit_bitwise |= is_other_api;
        all
    }
}

impl Limits {
    fn lowest(&self, other: &Self) -> Self {
        Self {
            struct_members: self.struct_members.min(other.struct_members),
            struct_depth: self.struct_depth.min(other.struct_depth),
            local_variables: self.local_variables.min(other.local_variables),
            global_variables: self.global_variables.min(other.global_variables),
            switch_branches: self.switch_branches.min(other.switch_branches),
            function_args: self.function_args.min(other.function_args),
            control_flow_nesting_depth: self.control_flow_nesting_depth.min(other.control_flow_nesting_depth),
            access_chain_indexes: self.access_chain_indexes.min(other.access_chain_indexes),
            id_bound: self.id_bound.min(other.id_bound),
        }
    }
}

fn same<T: PartialEq>(a: T, b: T) -> Option<T> {
    (a == b).then_some(a)
}

fn stricter(a: TargetEnv, b: TargetEnv) -> Option<TargetEnv> {
    if takes_all_of(b, a) { Some(a) } else { takes_all_of(a, b).then_some(b) }
}

/// A newer Vulkan takes what an older one does, and Vulkan only adds rules to those of SPIR-V.
fn takes_all_of(wide: TargetEnv, narrow: TargetEnv) -> bool {
    let reads_it = wide.spirv_version() >= narrow.spirv_version();
    match (wide.api(), narrow.api()) {
        (Api::Vulkan, Api::Vulkan) => reads_it && wide.api_version() >= narrow.api_version(),
        (Api::Universal, Api::Universal | Api::Vulkan) => reads_it,
        _ => wide == narrow,
    }
}

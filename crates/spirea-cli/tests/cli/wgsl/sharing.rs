//! Memory that invocations share.

use super::run_glsl;

#[test]
fn a_device_barrier_is_refused_only_for_what_other_workgroups_can_see() {
    let source = |qualifier: &str| {
        format!(
            "#extension GL_KHR_memory_scope_semantics : require
            #pragma use_vulkan_memory_model
            layout(binding = 0) {qualifier} buffer Data {{ uint a, b; }};
            void main() {{ a = 1; memoryBarrierBuffer(); a = b; }}"
        )
    };
    assert!(run_glsl(&source("workgroupcoherent"), "--target-env vulkan1.2", 0).codes().is_empty());
    assert_eq!(run_glsl(&source("devicecoherent"), "--target-env vulkan1.2", 3).codes(), ["device-barrier"]);
}

#[test]
fn a_workgroup_block_overlaps_nothing_until_a_second_is_used() {
    let source = |body: &str| {
        format!(
            "#extension GL_EXT_shared_memory_block : require
            shared Words {{ uint word; }};
            shared Floats {{ float real; }};
            void main() {{ {body} }}"
        )
    };
    run_glsl(&source("word = 1;"), "--target-env vulkan1.2", 0).has(": Words;");
    run_glsl(&source("word = 1; real = 2.0;"), "--target-env vulkan1.2", 0).has("shared_words[0] = 0x40000000u");
}

//! Lengths that constants and options give to arrays.

use serde_json::json;

use super::*;

#[test]
fn the_range_follows_the_expression_of_a_length() {
    let range = |length: &str| {
        let source = format!(
            "layout(constant_id = 0) const uint N = 4000;
            layout(constant_id = 1) const uint M = 2;
            layout(binding = 0) buffer Out {{ uint o[]; }};
            void main() {{ uint list[{length}]; list[o[0]] = 1; o[1] = list[o[2]]; }}"
        );
        run_glsl(&source, "", 0).reflected("overrides")[0]["range"].clone()
    };
    assert_eq!(range("N / 8"), json!({"min": 8.0, "max": 4007.0}));
    assert_eq!(range("N * M"), json!({"min": 1.0, "max": 4000.0}));
    assert_eq!(range("4004 - N"), json!({"min": 4000.0, "max": 4003.0}));
    assert_eq!(range("N > 100 ? 2 : 3"), json!({"min": 101.0, "max": 4_294_967_295.0}));
    assert_eq!(range("N > 100 ? 3 : 2"), json!(null));
}

#[test]
fn the_workgroup_limit_follows_a_vector_of_constants() {
    let source = "layout(constant_id = 0) const uint W = 80;
        const uvec2 TILE = uvec2(W, W) + uvec2(0, 20);
        shared float tile[TILE.x * TILE.y];
        void main() { tile[gl_WorkGroupID.x] = 1.0; }";
    let line = run_glsl(source, "", 0);
    assert_eq!(line.reflected("requiredLimits"), &json!({"maxComputeWorkgroupStorageSize": 32_000}));
}

#[test]
fn array_length_must_cover_each_constant_index() {
    let source = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 1) buffer Part { uint x; } parts[];
        void main() { parts[gl_WorkGroupID.x].x = parts[5].x; }";
    assert!(run_glsl(source, "--array-length 0:1=5", 3).message().contains("leaves out element 5"));
    assert_eq!(run_glsl(source, "--array-length 0:1=6", 0).bindings(0).len(), 6);
}

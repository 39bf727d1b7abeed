//! What `--reflect` tells the host.

use serde_json::json;

use super::shader::TEXTURE;
use super::shader::Use::*;
use super::*;

#[test]
fn a_whole_reflection() {
    let shader = Shader::vertex()
        .input("%ivec3", "Location 2")
        .input("%int", "BuiltIn VertexIndex")
        .output("%vec2", "Location 1, NoPerspective, Centroid")
        .buffer_at("Uniform", "DescriptorSet 1, Binding 5", 20, &[Read])
        .constant(7, 3, None);
    let expected = json!({
        "entryPoints": [{
            "name": "main", "sourceName": "main", "stage": "vertex", "workgroupSize": null, "pointQuads": null,
            "vertexAttributes": [{"shaderLocation": 2, "format": "sint32x3", "name": ""}],
            "varyings": [{
                "location": 1, "type": "f32", "components": 2, "interpolation": "linear", "sampling": "centroid",
                "carries": null, "name": "",
            }],
            "colorOutputs": [], "builtInInputs": ["vertex_index"], "builtInOutputs": ["position"],
        }],
        "bindGroups": [{"entries": []}, {"entries": [{
            "binding": 5, "visibility": 1,
            "buffer": {"type": "uniform", "hasDynamicOffset": false, "minBindingSize": 24},
            "name": "bound", "changes": [], "texelFormat": null,
            "source": {"kind": "descriptor", "set": 1, "binding": 5, "element": 0, "part": "main"},
        }]}],
        "immediateSize": 0,
        "overrides": [{
            "key": "7", "id": 7, "name": "setting", "type": "i32", "default": 3.0, "defaultStandsFor": null,
            "range": null,
        }],
        "drawParameters": [], "printFormats": [],
        "fixedConstants": [], "requiredFeatures": [], "requiredLimits": {}, "languageFeatures": [],
    });
    assert_eq!(translate(&shader, "").0["reflection"], expected);
}

#[test]
fn an_entry_point_that_wgsl_cannot_name_has_both_names() {
    let line = translate(&Shader::default().and("Fragment", "loop"), "");
    line.has("fn loop_1(");
    assert_eq!([&line.entry_point()["name"], &line.entry_point()["sourceName"]], ["loop_1", "loop"]);
}

#[test]
fn an_override_whose_id_is_too_large_is_set_by_name() {
    let line = translate(&Shader::fragment().constant(70_000, 1, None), "");
    assert_eq!(line.reflected("overrides")[0]["key"], line.reflected("overrides")[0]["name"]);
}

#[test]
fn visibility_and_access_follow_use() {
    let shader = Shader::vertex()
        .buffer("StorageBuffer", 0, 0, &[Read])
        .buffer("StorageBuffer", 1, 0, &[])
        .and("Fragment", "shade")
        .buffer("StorageBuffer", 0, 8, &[Read])
        .buffer("StorageBuffer", 2, 0, &[Write]);
    let line = translate(&shader, "");
    assert_eq!([0, 1, 2].map(|binding| &line.entry(binding)["visibility"]), [3, 0, 2]);
    assert_eq!([0, 2].map(|binding| &line.entry(binding)["buffer"]["type"]), ["read-only-storage", "storage"]);
    assert_eq!(line.entry(0)["buffer"]["minBindingSize"], 12);
}

#[test]
fn a_texture_takes_as_many_formats_as_its_use_allows() {
    for (operands, it, texture, sampler) in [
        (TEXTURE, Sample, "float", "filtering"),
        (TEXTURE, Read, "unfilterable-float", "filtering"),
        (TEXTURE, Compare, "depth", "comparison"),
        ("%float 2D 1 0 0 1 Unknown", Sample, "depth", "non-filtering"),
        ("%float 2D 0 0 1 1 Unknown", Read, "unfilterable-float", "filtering"),
        ("%uint 2D 0 0 0 1 Unknown", Gather, "uint", "non-filtering"),
    ] {
        let line = translate(&Shader::fragment().image(0, operands, &[it]), "");
        assert_eq!([&line.entry(0)["texture"]["sampleType"], &line.entry(100)["sampler"]["type"]], [texture, sampler]);
    }
}

#[test]
fn changes_say_what_the_host_must_do_differently() {
    for (operands, it, change, kind, dimension) in [
        ("%float SubpassData 0 0 0 2 Unknown", Read, "input-attachment-as-texture", "texture", "2d"),
        ("%float 2D 0 0 0 2 Unknown", Read, "storage-image-as-texture", "texture", "2d"),
        ("%float 1D 0 1 0 1 Unknown", Sample, "1d-as-2d", "texture", "2d-array"),
        ("%float Cube 0 0 0 2 Rgba8", Write, "cube-as-2d-array", "storageTexture", "2d-array"),
    ] {
        let line = translate(&Shader::fragment().image(0, operands, &[it]), "");
        assert_eq!(line.entry(0)["changes"], json!([change]));
        assert_eq!(line.entry(0)[kind]["viewDimension"], dimension);
    }
}

#[test]
fn a_storage_texture_needs_features_by_its_format_and_access() {
    let (tier1, tier2) = ("texture-formats-tier1", "texture-formats-tier2");
    for (format, uses, access, features, codes) in [
        ("Rgba8", &[Write][..], "write-only", &[][..], &[][..]),
        ("R32f", &[Read, Write], "read-write", &[], &[]),
        ("Rg16f", &[Read], "read-only", &[tier1], &[]),
        ("Rgba16f", &[Read, Write], "read-write", &[tier2], &[]),
        ("Rg32f", &[Read, Write], "read-write", &[tier2], &["unbindable-format"]),
    ] {
        let line = translate(&Shader::fragment().image(0, &format!("%float 2D 0 0 0 2 {format}"), uses), "");
        assert_eq!(line.entry(0)["storageTexture"]["access"], access);
        assert_eq!(line.reflected("requiredFeatures"), &json!(features), "{format}");
        assert_eq!(line.codes(), codes);
    }
}

#[test]
fn extensions_of_wgsl_are_features() {
    let blending = translate(&Shader::fragment().output("%vec4", "Location 0, Index 1"), "");
    assert_eq!(blending.reflected("requiredFeatures"), &json!(["dual-source-blending"]));
    assert_eq!(blending.entry_point()["colorOutputs"][1]["blendSource"], 1);
    let subgroups = translate(&Shader::compute("1 1 1").input("%uint", "BuiltIn SubgroupId"), "");
    assert_eq!(subgroups.reflected("requiredFeatures"), &json!(["subgroups"]));
    assert_eq!(subgroups.reflected("languageFeatures"), &json!(["subgroup_id"]));
}

#[test]
fn only_limits_above_the_defaults_are_listed() {
    let buffers =
        |count, uses| (0..count).fold(Shader::fragment(), |it, binding| it.buffer("Uniform", binding, 0, uses));
    let in_set = |set| Shader::fragment().buffer_at("Uniform", &format!("DescriptorSet {set}, Binding 0"), 0, &[Read]);
    for (shader, limits) in [
        (buffers(12, &[Read]), json!({})),
        (buffers(13, &[]), json!({})),
        (buffers(12, &[Read]).push_constant(0), json!({"maxUniformBuffersPerShaderStage": 13})),
        (in_set(3), json!({})),
        (in_set(4), json!({"maxBindGroups": 5})),
        (Shader::fragment().buffer("Uniform", 1000, 0, &[Read]), json!({"maxBindingsPerBindGroup": 1001})),
        (Shader::fragment().buffer("Uniform", 0, 65_536, &[Read]), json!({"maxUniformBufferBindingSize": 65_540})),
        (Shader::vertex().input("%float", "Location 16"), json!({"maxVertexAttributes": 17})),
        (Shader::vertex().output("%float", "Location 15"), json!({})),
        (Shader::fragment().input("%float", "Location 19"), json!({"maxInterStageShaderVariables": 20})),
        (Shader::fragment().output("%float", "Location 8"), json!({"maxColorAttachments": 9})),
        (Shader::compute("16 16 1"), json!({})),
        (
            Shader::compute("4 1 128"),
            json!({"maxComputeWorkgroupSizeZ": 128, "maxComputeInvocationsPerWorkgroup": 512}),
        ),
        (Shader::compute("1 1 1").constant(0, 2048, Some("Workgroup")), json!({})),
        (
            Shader::compute("1 1 1").constant(0, 2049, Some("Workgroup")),
            json!({"maxComputeWorkgroupStorageSize": 16_400}),
        ),
    ] {
        assert_eq!(translate(&shader, "").reflected("requiredLimits"), &limits);
    }
}

#[test]
fn entry_points_that_disagree_about_a_descriptor_get_a_warning() {
    let shader =
        Shader::fragment().buffer("Uniform", 0, 0, &[Read]).and("Fragment", "other").image(0, TEXTURE, &[Read]);
    assert_eq!(translate(&shader, "").codes(), ["layout-conflict"]);
    let alone = translate(&shader, "--only other");
    assert_eq!(alone.entry(0)["texture"]["viewDimension"], "2d");
    assert!(alone.codes().is_empty());
}

//! What the reflection tells a host of the buffers and varyings that stand for what WebGPU lacks.

use serde_json::json;

use super::shader::TEXTURE;
use super::shader::Use::{Gather, Read, Sample};
use super::{Line, Shader, link, run_glsl, translate};
use crate::sandbox::Sandbox;

const INTEGERS: &str = "%uint 2D 0 0 0 1 Unknown";

#[test]
fn a_vertex_shader_of_points_says_how_to_draw_its_quads() {
    let points = Shader::vertex().output("%float", "BuiltIn PointSize");
    let line = translate(&points, "--point-quads --built-in-location 2");
    let quads =
        json!({"topology": "triangle-strip", "vertexCount": 4, "stepMode": "instance", "viewportSizeOffset": 16});
    assert_eq!(line.entry_point()["pointQuads"], quads);
    let varying = &line.entry_point()["varyings"][0];
    assert_eq!(json!([varying["location"], varying["carries"]]), json!([4, "PointCoord"]));
    assert_eq!(*line.reflected("drawParameters"), json!([{"name": "viewport_size", "offset": 16}]));
    assert_eq!(line.entry(998)["buffer"]["minBindingSize"], 32);
    assert!(translate(&Shader::vertex(), "--point-quads").entry_point()["pointQuads"].is_null());
}

#[test]
fn point_coord_leaves_the_other_varyings_as_they_are() {
    let fragment = Shader::fragment().input("%float", "Location 0").input("%vec2", "BuiltIn PointCoord");
    translate(&fragment, "--point-quads").has("@location(0) input: f32").has("@location(13) point_coord: vec2f");
}

#[test]
fn a_sampler_of_integers_is_a_buffer_and_has_a_twin_where_it_also_gathers() {
    let [samples, gathers] =
        [(Shader::vertex(), Sample), (Shader::fragment(), Gather)].map(|(shader, it)| shader.image(0, INTEGERS, &[it]));
    let alone = translate(&samples, "");
    assert_eq!(
        json!([alone.entry(100)["buffer"]["type"], alone.entry(100)["changes"]]),
        json!(["uniform", ["sampler-as-buffer"]])
    );
    for line in link([&samples, &gathers], "--slot 0:0:state=0:7", 0) {
        assert_eq!(line.entry(100)["sampler"]["type"], "non-filtering");
        assert_eq!(line.entry(7)["source"]["part"], "sampler-state");
    }
}

#[test]
fn a_texel_buffer_has_the_format_that_the_option_gives() {
    let source = "layout(binding = 0) uniform samplerBuffer texels; layout(binding = 1) buffer Out { vec4 result; };
        void main() { result = texelFetch(texels, 3); }";
    let line = run_glsl(source, "--storage-format 0:0=rgba8snorm", 0);
    let entry = line.has("unpack4x8snorm").entry(0);
    let described = json!([entry["buffer"]["type"], entry["changes"], entry["texelFormat"]]);
    assert_eq!(described, json!(["read-only-storage", ["texel-buffer-as-buffer"], "rgba8snorm"]));
    assert!(line.codes().is_empty());
}

#[test]
fn linking_keeps_an_image_in_a_buffer_for_the_shader_that_only_reads_it() {
    let source = |body| {
        format!(
            "#version 450\nlayout(binding = 0, r32ui) uniform uimage2D heads;
        layout(binding = 1) buffer Out {{ uint result; }}; void main() {{ result = {body}; }}"
        )
    };
    let sandbox = Sandbox::new()
        .file("a.comp", source("imageAtomicAdd(heads, ivec2(1), 1u)"))
        .file("b.comp", source("imageLoad(heads, ivec2(1)).x"));
    for line in sandbox.run("wgsl --link --reflect --format json a.comp b.comp").exits(0).lines().into_iter().map(Line)
    {
        assert_eq!(line.has("heads: ImageBuffer").entry(0)["changes"], json!(["image-as-buffer"]));
    }
}

#[test]
fn an_infinite_default_has_a_finite_one_that_stands_for_it() {
    let source =
        "layout(constant_id = 0) const float LOW = -1.0 / 0.0; layout(binding = 0) buffer Out { float result; };
        void main() { result = LOW; }";
    let line = run_glsl(source, "", 0);
    let constant = &line.reflected("overrides")[0];
    assert_eq!(constant["defaultStandsFor"], "-Infinity");
    assert_eq!(constant["default"].as_f64().map(|it| it as f32), Some(f32::MAX.next_down()));
}

#[test]
fn unused_resources_are_dropped_on_request_and_the_rest_keep_their_slots() {
    let vertex = Shader::vertex().buffer("Uniform", 0, 0, &[Read]).image(1, TEXTURE, &[]).image(2, TEXTURE, &[]);
    let fragment =
        Shader::fragment().buffer("Uniform", 0, 0, &[]).image(1, TEXTURE, &[Sample]).image(3, TEXTURE, &[Read]);
    assert_eq!(translate(&fragment, "").bindings(0), [0, 1, 3, 101, 103]);
    assert_eq!(translate(&fragment, "--drop-unused").bindings(0), [1, 3, 101]);
    for line in link([&vertex, &fragment], "--drop-unused", 0) {
        assert_eq!(line.bindings(0), [0, 1, 3, 101]);
    }
}

//! What `--link` reconciles, and what it refuses.

use serde_json::json;

use super::shader::TEXTURE;
use super::shader::Use::*;
use super::*;

/// Links, and checks that the two stages then have one layout and the same varyings.
#[track_caller]
fn linked(first: &Shader, second: &Shader, options: &str) -> [Line; 2] {
    let lines = link([first, second], options, 0);
    let without_names = |list: &Value| -> Vec<Value> {
        let mut all = items(list).to_vec();
        all.iter_mut().for_each(|it| it["name"] = Value::Null);
        all
    };
    let [a, b] = lines.each_ref().map(|line| {
        let groups: Vec<_> =
            items(line.reflected("bindGroups")).iter().map(|it| without_names(&it["entries"])).collect();
        let shared = ["immediateSize", "requiredFeatures", "requiredLimits"].map(|field| line.reflected(field));
        (groups, shared, without_names(&line.entry_point()["varyings"]))
    });
    assert_eq!(a, b);
    lines
}

/// The message at each side of a conflict.
#[track_caller]
fn conflict(first: &Shader, second: &Shader) -> [String; 2] {
    link([first, second], "", 3).map(|line| {
        assert_eq!(line.codes(), ["link-conflict"]);
        assert!(line.0["diagnostics"][0]["line"].is_u64());
        line.message().to_owned()
    })
}

fn varying([written, output]: [&str; 2], [read, input]: [&str; 2]) -> [Line; 2] {
    let vertex = Shader::vertex().output(written, &format!("Location 0, {output}"));
    linked(&vertex, &Shader::fragment().input(read, &format!("Location 0, {input}")), "")
}

#[test]
fn the_fragment_shader_decides_the_interpolation() {
    varying(["%vec2", ""], ["%vec2", "Flat"])[0].has("@location(0) @interpolate(flat)");
    varying(["%vec2", "Centroid"], ["%vec2", "NoPerspective, Sample"])[0].has("@interpolate(linear, sample)");
    assert_eq!(
        varying(["%vec2", "Flat"], ["%vec2", ""])[0].entry_point()["varyings"][0]["interpolation"],
        "perspective"
    );
}

#[test]
fn a_wider_output_loses_its_last_components() {
    let [vertex, fragment] = varying(["%vec4", ""], ["%vec3", ""]);
    vertex.has("4.0).xyz)");
    assert!(fragment.codes().is_empty());
    varying(["%vec4", ""], ["%vec2", "Component 1"])[0].has("4.0).xyz)");
}

#[test]
fn a_narrower_output_is_filled_with_zeros() {
    let [vertex, fragment] = varying(["%vec2", ""], ["%vec3", ""]);
    vertex.has("2.0), 0.0)");
    assert_eq!(fragment.codes(), ["unwritten-input"]);
}

#[test]
fn an_output_that_starts_past_the_input_gives_zeros() {
    varying(["%vec2", "Component 2"], ["%vec2", ""])[0].has("vec2f(0.0)");
}

#[test]
fn an_input_that_nothing_writes_is_zero() {
    let fragment = Shader::fragment().input("%uvec2", "Location 3, Flat");
    let [fragment, vertex] = linked(&fragment, &Shader::vertex(), "");
    vertex.has("@location(3) @interpolate(flat) unwritten: vec2u");
    assert_eq!(fragment.codes(), ["unwritten-input"]);
}

#[test]
fn integers_take_the_signedness_of_the_input() {
    varying(["%ivec2", ""], ["%uvec2", "Flat"])[0].has("vec2u(");
}

#[test]
fn a_float_cannot_be_read_as_an_integer() {
    let vertex = Shader::vertex().output("%float", "Location 2");
    assert_eq!(
        conflict(&vertex, &Shader::fragment().input("%int", "Location 2, Flat")),
        [
            "location 2 is written as `f32` here, and read as flat `i32` in another shader",
            "location 2 is read as flat `i32` here, and written as `f32` in another shader",
        ]
    );
}

#[test]
fn the_stages_of_one_module_are_linked_too() {
    let shader = Shader::vertex().output("%vec4", "Location 0").and("Fragment", "shade").input("%vec2", "Location 0");
    assert_eq!(translate(&shader, "--link").entry_point()["varyings"][0]["components"], 2);
    let shader = shader.and("Fragment", "other").input("%vec3", "Location 0");
    assert_eq!(refuse(&shader, "--link").codes(), ["link-conflict"; 2]);
    translate(&shader, "--link --only main --only other").has("4.0).xyz)");
}

#[test]
fn the_layout_has_every_stage_and_the_largest_size() {
    let vertex = Shader::vertex().buffer("Uniform", 0, 60, &[Read]).push_constant(0).image(1, TEXTURE, &[Read]);
    let fragment = Shader::fragment().push_constant(28).image(1, TEXTURE, &[Sample]);
    let [vertex, fragment] = linked(&vertex, &fragment, "");
    assert_eq!([0, 1, 101, 999].map(|binding| &vertex.entry(binding)["visibility"]), [1, 3, 2, 3]);
    assert_eq!(vertex.entry(999)["buffer"]["minBindingSize"], 32);
    assert_eq!(vertex.entry(1)["texture"]["sampleType"], "float");
    assert!(vertex.entry(0)["name"].is_string() && fragment.entry(0)["name"].is_null());
}

#[test]
fn push_constants_are_immediates_in_all_stages_or_in_none() {
    let vertex = Shader::vertex().push_constant(0);
    assert_eq!(
        linked(&vertex, &Shader::fragment().push_constant(12), "--immediates")[0].reflected("immediateSize"),
        16
    );
    let [vertex, _] = linked(&vertex, &Shader::fragment().push_constant_array(), "--immediates");
    vertex.has("@binding(999) var<uniform>");
    assert_eq!(vertex.reflected("immediateSize"), 0);
}

#[test]
fn a_texture_that_one_stage_compares_is_depth_in_both() {
    let (vertex, fragment) =
        (Shader::vertex().image(0, TEXTURE, &[Sample]), Shader::fragment().image(0, TEXTURE, &[Compare]));
    let [vertex, fragment] = linked(&vertex, &fragment, "");
    vertex.has("texture_depth_2d");
    fragment.has("@binding(200) var");
    assert_eq!([100, 200].map(|binding| &vertex.entry(binding)["sampler"]["type"]), ["non-filtering", "comparison"]);
}

#[test]
fn a_texture_with_a_use_that_depth_textures_lack_cannot_be_compared() {
    let vertex = Shader::vertex().image(0, TEXTURE, &[SampleGradient]);
    let [message, _] = conflict(&vertex, &Shader::fragment().image(0, TEXTURE, &[Compare]));
    assert_eq!(message, "set 0, binding 0 is a 2d texture of float here, and a 2d texture of depth in another shader");
}

#[test]
fn a_1d_texture_becomes_2d_in_both_stages() {
    let line = "%float 1D 0 0 0 1 Unknown";
    let vertex = Shader::vertex().image(0, line, &[Read]);
    translate(&vertex, "").has("texture_1d");
    linked(&vertex, &Shader::fragment().image(0, line, &[Sample]), "")[0].has("texture_2d");
}

#[test]
fn what_one_shader_writes_is_read_write_in_both() {
    let with =
        |it| Shader::compute("1 1 1").buffer("StorageBuffer", 0, 0, &[it]).image(1, "%float 2D 0 0 0 2 Unknown", &[it]);
    for line in linked(&with(Read), &with(Write), "--storage-format r32float") {
        line.has("@binding(0) var<storage, read_write>").has("texture_storage_2d<r32float, read_write>");
        assert_eq!(line.entry(1)["changes"], json!([]));
    }
}

#[test]
fn a_vertex_shader_cannot_share_what_is_written() {
    let [vertex, _] = conflict(
        &Shader::vertex().buffer("StorageBuffer", 2, 0, &[Read]),
        &Shader::fragment().buffer("StorageBuffer", 2, 0, &[Write]),
    );
    assert_eq!(
        vertex,
        "set 0, binding 2 is a read-only storage buffer here, and a writable storage buffer in another shader"
    );
}

#[test]
fn a_descriptor_cannot_be_two_kinds_of_resource() {
    let fragment = Shader::fragment().image(0, TEXTURE, &[Sample]);
    let [_, message] = conflict(&Shader::vertex().image(0, "%float Cube 0 0 0 1 Unknown", &[Sample]), &fragment);
    assert_eq!(
        message,
        "set 0, binding 0 is a 2d texture of float here, and a cube texture of float in another shader"
    );
    conflict(&Shader::vertex().buffer("Uniform", 0, 0, &[Read]), &fragment);
}

#[test]
fn what_a_stage_only_declares_counts_for_nothing() {
    let vertex = Shader::vertex().buffer("Uniform", 0, 0, &[]);
    let [vertex, _] = linked(&vertex, &Shader::fragment().image(0, TEXTURE, &[Compare]), "");
    assert_eq!(vertex.entry(0)["texture"]["sampleType"], "depth");
    assert_eq!(vertex.entry(0)["visibility"], 2);
}

#[test]
fn irregular_slots_agree_and_avoid_the_other_stage() {
    let vertex = Shader::vertex().image(300, TEXTURE, &[Sample]).buffer("Uniform", 101, 0, &[Read]);
    let fragment = Shader::fragment().image(1, TEXTURE, &[Sample]).image(300, TEXTURE, &[Sample]);
    let [vertex, fragment] = linked(&vertex, &fragment, "");
    assert_eq!(vertex.bindings(0), [1, 101, 300, 996, 997]);
    assert_eq!([101, 996, 997].map(|binding| &vertex.entry(binding)["visibility"]), [1, 3, 2]);
    assert!(vertex.codes().is_empty() && fragment.codes().is_empty());
}

#[test]
fn nothing_is_written_unless_every_stage_translates() {
    let sandbox = Sandbox::new().file("a.spvasm", Shader::vertex().text()).file("b.spvasm", "OpNop");
    let run = sandbox.run("wgsl --link a.spvasm b.spvasm --out-dir out --format json").exits(1);
    assert_eq!(run.column("status"), ["invalid", "invalid"]);
    assert_eq!(sandbox.files(), ["a.spvasm", "b.spvasm"]);
}

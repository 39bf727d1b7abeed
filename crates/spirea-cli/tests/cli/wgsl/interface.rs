//! Inputs and outputs, of stages that are translated apart.

use serde_json::json;

use super::shader::Use::Write;
use super::{Shader, items, translate};

#[test]
fn an_input_of_a_sample_makes_the_shader_run_for_each() {
    for shader in [
        Shader::fragment().unread_input("%int", "BuiltIn SampleId, Flat"),
        Shader::fragment().unread_input("%vec2", "BuiltIn SamplePosition"),
        Shader::fragment().unread_input("%vec2", "Location 0, Sample"),
        Shader::fragment().input("%int", "Location 0, Flat, Sample"),
    ] {
        assert_eq!(translate(&shader, "").entry_point()["builtInInputs"], json!(["sample_index"]));
        translate(&shader.buffer("StorageBuffer", 0, 0, &[Write]), "").has("if sample_index >= 32u {");
    }
}

#[test]
fn only_the_entry_point_that_lists_it_runs_for_each_sample() {
    let shader = Shader::fragment().unread_input("%vec2", "Location 0, Sample").and("Fragment", "other");
    let line = translate(&shader.input("%vec4", "BuiltIn FragCoord"), "");
    let built_ins: Vec<_> = items(line.reflected("entryPoints")).iter().map(|it| &it["builtInInputs"]).collect();
    assert_eq!(built_ins, [&json!(["sample_index"]), &json!(["position"])]);
}

#[test]
fn a_shared_location_has_the_type_that_both_stages_declare() {
    let [first, rest] = ["Location 1, Component 0", "Location 1, Component 1"];
    let vertex = Shader::vertex().output("%uvec2", rest).output("%int", first);
    let [first, rest] = [first, rest].map(|it| format!("{it}, Flat"));
    for shader in [
        vertex,
        Shader::fragment().input("%int", &first).unread_input("%uvec2", &rest),
        Shader::fragment().unread_input("%int", &first).input("%uvec2", &rest).unread_input("%vec4", "Location 0"),
    ] {
        let line = translate(&shader, "");
        let [varying] = items(&line.entry_point()["varyings"]) else { panic!("{}", line.0) };
        assert_eq!((&varying["type"], &varying["components"]), (&json!("i32"), &json!(3)));
    }
}

#[test]
fn a_narrow_colour_gets_four_channels_and_is_opaque() {
    let line = translate(&Shader::fragment().output("%vec3", "Location 1").output("%uint", "Location 2"), "");
    line.has("vec4f(vec3f(1.0, 2.0, 3.0), 1.0)").has("vec4u(1u, 0u, 0u, 1u)");
    assert!(items(&line.entry_point()["colorOutputs"]).iter().all(|it| it["components"] == 4));
}

//! The rule that places bindings.

use serde_json::json;

use super::shader::TEXTURE;
use super::shader::Use::*;
use super::*;

#[test]
fn each_kind_of_new_binding_has_its_place() {
    let shader = Shader::vertex()
        .buffer("Uniform", 0, 0, &[Read])
        .image(1, TEXTURE, &[Sample, Compare])
        .images(2, TEXTURE, Some(3), &[Sample])
        .push_constant(0)
        .input("%int", "BuiltIn BaseVertex");
    let line = translate(&shader, "");
    assert_eq!(line.bindings(0), [0, 1, 2, 101, 102, 232, 266, 267, 268, 269, 998, 999]);
    let source = |binding, element, part| json!({"kind": "descriptor", "set": 0, "binding": binding, "element": element, "part": part});
    assert_eq!(line.entry(101)["source"], source(1, 0, "sampler"));
    assert_eq!(line.entry(232)["source"], source(1, 0, "comparison-sampler"));
    assert_eq!(line.entry(268)["source"], source(2, 2, "main"));
    assert_eq!(line.entry(269)["source"], source(2, 2, "sampler"));
    assert_eq!(line.entry(998)["source"], json!({"kind": "draw-parameters"}));
    assert_eq!(line.entry(999)["source"], json!({"kind": "push-constants"}));
    assert!(line.codes().is_empty());
}

#[test]
fn stages_agree_without_seeing_each_other() {
    let shared = |shader: Shader| shader.images(3, TEXTURE, Some(2), &[Sample]).push_constant(0);
    let vertex = translate(&shared(Shader::vertex().buffer("Uniform", 7, 0, &[Read])), "");
    let fragment = translate(&shared(Shader::fragment().image(0, TEXTURE, &[Sample])), "");
    for binding in [3, 103, 298, 299, 999] {
        assert_eq!(vertex.entry(binding)["source"], fragment.entry(binding)["source"]);
    }
}

#[test]
fn the_rule_has_room_for_sixteen_elements_at_each_of_the_first_24_bindings() {
    let shader =
        (0..24).fold(Shader::fragment(), |it, binding| it.images(binding, TEXTURE, Some(16), &[Sample, Compare]));
    let line = translate(&shader, "");
    assert_eq!(line.bindings(0).len(), 24 * (2 * 16 + 1));
    assert!(line.bindings(0).iter().all(|&binding| binding < 1000));
    assert!(line.codes().is_empty());
}

#[test]
fn a_descriptor_keeps_its_slot_and_the_new_binding_gives_way() {
    let line = translate(&Shader::fragment().image(1, TEXTURE, &[Sample]).buffer("Uniform", 101, 0, &[Read]), "");
    assert_eq!(line.entry(101)["buffer"]["type"], "uniform");
    assert_eq!(line.entry(997)["source"]["part"], "sampler");
    assert_eq!(line.codes(), ["irregular-slot"]);
}

#[test]
fn a_sampler_beyond_the_rule_takes_a_free_slot() {
    let line = translate(&Shader::fragment().image(500, TEXTURE, &[Sample]).image(997, TEXTURE, &[Sample]), "");
    assert_eq!(line.bindings(0), [500, 995, 996, 997]);
}

#[test]
fn a_texture_and_a_sampler_at_one_binding_are_placed_as_a_combined_one() {
    assert_eq!(translate(&Shader::fragment().separate(4, 4, Sample), "").bindings(0), [4, 104]);
    assert_eq!(translate(&Shader::fragment().separate(4, 5, Sample), "").bindings(0), [4, 5]);
}

#[test]
fn variables_that_share_a_sampler_may_differ_in_comparing() {
    let line = translate(&Shader::fragment().separate(1, 0, Sample).separate(2, 0, Compare), "");
    assert_eq!(line.entry(0)["sampler"]["type"], "filtering");
    assert_eq!(line.entry(200)["sampler"]["type"], "comparison");
}

#[test]
fn a_group_that_no_device_has_is_refused() {
    let shader = Shader::fragment().buffer_at("Uniform", "DescriptorSet 4000000000, Binding 0", 0, &[Read]);
    assert_eq!(refuse(&shader, "").codes(), ["unsupported-resource"]);
    translate(&shader, "--group 4000000000=1").has("@group(1) @binding(0)");
}

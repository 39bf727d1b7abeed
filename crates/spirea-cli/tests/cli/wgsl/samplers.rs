//! Which samplers filter, and which textures they need to be filterable.

use serde_json::{Value, json};

use super::shader::TEXTURE;
use super::shader::Use::{Compare, Sample};
use super::{Line, Shader, link, translate};

/// The type and the part of the sampler at a binding.
fn sampler(line: &Line, binding: u32) -> Value {
    json!([line.entry(binding)["sampler"]["type"], line.entry(binding)["source"]["part"]])
}

fn sample_type(line: &Line, binding: u32) -> &Value {
    &line.entry(binding)["texture"]["sampleType"]
}

#[test]
fn a_texture_that_cannot_be_filtered_gets_a_twin_of_a_shared_sampler() {
    let shader = Shader::fragment().separate(1, 0, Sample).separate(2, 0, Sample);
    for (options, other) in [("--depth 0:2", "depth"), ("--unfilterable 0:2", "unfilterable-float")] {
        let line = translate(&shader, options);
        assert_eq!(sampler(&line, 0), json!(["filtering", "main"]));
        assert_eq!(sampler(&line, 201), json!(["non-filtering", "non-filtering-sampler"]));
        assert_eq!([sample_type(&line, 1), sample_type(&line, 2)], ["float", other]);
    }
    assert_eq!(translate(&shader, "--depth 0:2 --slot 0:0:non-filtering=0:7").bindings(0), [0, 1, 2, 7]);
    assert_eq!(translate(&shader, "--depth 0:1 --depth 0:2").bindings(0), [0, 1, 2]);
}

#[test]
fn linking_gives_each_role_of_a_sampler_its_slot() {
    let vertex = Shader::vertex().separate(2, 0, Sample).separate(3, 0, Compare);
    for line in link([&vertex, &Shader::fragment().separate(1, 0, Sample)], "--depth 0:2", 0) {
        assert_eq!(sampler(&line, 0), json!(["filtering", "main"]));
        assert_eq!(sampler(&line, 200), json!(["comparison", "comparison-sampler"]));
        assert_eq!(sampler(&line, 201), json!(["non-filtering", "non-filtering-sampler"]));
        assert_eq!([0, 200, 201].map(|it| line.entry(it)["visibility"].clone()), [2, 1, 1]);
    }
}

#[test]
fn textures_that_share_a_binding_are_each_filtered() {
    let shader = Shader::fragment().image(0, TEXTURE, &[Sample]).image(0, "%float Cube 0 0 0 1 Unknown", &[Sample]);
    let line = translate(&shader, "");
    assert_eq!([sample_type(&line, 0), sample_type(&line, 997)], ["float", "float"]);
}

//! Each option of `spirea wgsl`.

use serde_json::json;

use super::shader::TEXTURE;
use super::shader::Use::*;
use super::*;

#[test]
fn reflect_writes_a_file_beside_each_output() {
    let sandbox = Sandbox::new().file("a.frag.spvasm", Shader::fragment().push_constant(0).text());
    let line = sandbox.run("wgsl a.frag.spvasm --reflect --out-dir out --format json").exits(0).lines().remove(0);
    assert_eq!(sandbox.files(), ["a.frag.spvasm", "out/a.frag.json", "out/a.frag.wgsl"]);
    assert_eq!(serde_json::from_str::<Value>(&sandbox.text("out/a.frag.json")).unwrap(), line["reflection"]);
    assert!(sandbox.run("wgsl a.frag.spvasm --format json").lines()[0].get("reflection").is_none());
    sandbox.run("wgsl a.frag.spvasm --reflect").exits(2).complains("needs an output file");
}

#[test]
fn only_leaves_out_the_other_entry_points() {
    let shader = Shader::vertex().and("Fragment", "shade").and("Fragment", "mask");
    let names = |options| -> Vec<_> {
        items(translate(&shader, options).reflected("entryPoints")).iter().map(|it| it["name"].clone()).collect()
    };
    assert_eq!(names(""), ["main", "shade", "mask"]);
    assert_eq!(names("--only mask,main"), ["main", "mask"]);
    assert!(refuse(&shader, "--only other").message().contains("no entry point named `other`"));
}

#[test]
fn y_is_negated_unless_the_last_flag_keeps_it() {
    let shader = Shader::vertex().input("%float", "Location 0");
    let negations = |options| translate(&shader, options).0["text"].as_str().unwrap().matches(", -").count();
    assert_eq!(["", "--flip-y", "--no-flip-y --flip-y"].map(negations), [1; 3]);
    assert_eq!(["--no-flip-y", "--flip-y --no-flip-y"].map(negations), [0; 2]);
}

#[test]
fn immediates_take_the_place_of_a_buffer() {
    let line = translate(&Shader::fragment().push_constant(124), "--immediates");
    line.has("var<immediate>");
    assert_eq!(line.reflected("bindGroups"), &json!([]));
    assert_eq!(line.reflected("immediateSize"), 128);
    assert_eq!(line.reflected("requiredLimits"), &json!({"maxImmediateSize": 128}));
    assert_eq!(line.reflected("languageFeatures"), &json!(["immediate_address_space"]));
}

#[test]
fn strict_refuses_an_approximation_unless_it_is_allowed() {
    let source = "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"here\"); }";
    assert_eq!(run_glsl(source, "", 0).codes(), ["debug-printf"]);
    assert_eq!(run_glsl(source, "--strict", 3).codes(), ["debug-printf"]);
    assert_eq!(run_glsl(source, "--strict --allow abort,debug-printf", 0).codes(), ["debug-printf"]);
}

#[test]
fn spec_const_sets_defaults_and_the_room_of_arrays() {
    let shader = Shader::fragment().constant(1, 3, None).constant(2, 4, Some("Private"));
    assert_eq!(translate(&shader, "").reflected("overrides")[1]["range"], json!({"min": 1.0, "max": 4.0}));
    let line = translate(&shader, "--spec-const 1=-7 --spec-const 2=0x10");
    assert_eq!(line.reflected("overrides")[0]["default"], -7.0);
    assert_eq!(line.reflected("overrides")[0]["range"], json!(null));
    assert_eq!(line.reflected("overrides")[1]["range"], json!({"min": 1.0, "max": 16.0}));
    assert!(line.codes().is_empty());
}

#[test]
fn group_moves_a_set_with_its_new_bindings() {
    let line = translate(&Shader::fragment().image(1, TEXTURE, &[Sample]).push_constant(0), "--group 0=2");
    assert_eq!([0, 1, 2].map(|group| line.bindings(group)), [vec![999], vec![], vec![1, 101]]);
}

#[test]
fn slot_places_any_binding() {
    let shader = Shader::vertex()
        .images(1, TEXTURE, Some(2), &[Sample, Compare])
        .push_constant(0)
        .input("%int", "BuiltIn DrawIndex");
    let sources =
        ["0:1", "0:1:sampler", "0:1:comparison", "0:1:1", "0:1:1:sampler", "push-constants", "draw-parameters"];
    let options: Vec<_> = sources.iter().enumerate().map(|(index, it)| format!("--slot {it}=1:{index}")).collect();
    let line = translate(&shader, &options.join(" "));
    assert_eq!([line.bindings(0), line.bindings(1)], [vec![], vec![0, 1, 2, 3, 4, 5, 6]]);
    assert_eq!(line.reflected("bindGroups")[1]["entries"][4]["source"]["element"], 1);
    assert!(refuse(&shader, "--slot push-constants=0:1").message().contains("two resources at group 0, binding 1"));
}

#[test]
fn depth_and_unfilterable_keep_the_sampler_from_filtering() {
    let shader = Shader::fragment().image(0, TEXTURE, &[Sample]);
    for (option, texture, sampler) in [
        ("", "float", "filtering"),
        ("--depth 0:0", "depth", "non-filtering"),
        ("--unfilterable 0:0", "unfilterable-float", "non-filtering"),
        ("--unfilterable 0:1", "float", "filtering"),
    ] {
        let line = translate(&shader, option);
        assert_eq!([&line.entry(0)["texture"]["sampleType"], &line.entry(100)["sampler"]["type"]], [texture, sampler]);
    }
}

#[test]
fn dynamic_offset_marks_one_buffer() {
    let shader = Shader::fragment().buffer("Uniform", 0, 0, &[Read]).buffer("Uniform", 1, 0, &[Read]);
    let line = translate(&shader, "--dynamic-offset 0:1");
    assert_eq!([0, 1].map(|binding| &line.entry(binding)["buffer"]["hasDynamicOffset"]), [false, true]);
}

#[test]
fn storage_format_is_for_all_images_or_for_one() {
    let formatless = "%float 2D 0 0 0 2 Unknown";
    let shader = Shader::fragment().image(0, formatless, &[Write]).image(1, formatless, &[Write]);
    assert_eq!(refuse(&shader, "").codes(), ["unsupported-texture"]);
    let line = translate(&shader, "--storage-format rgba16float --storage-format 0:1=bgra8unorm");
    assert_eq!([0, 1].map(|binding| &line.entry(binding)["storageTexture"]["format"]), ["rgba16float", "bgra8unorm"]);
    assert_eq!(line.reflected("requiredFeatures"), &json!(["bgra8unorm-storage"]));
}

#[test]
fn array_length_sizes_an_array_of_descriptors() {
    let shader = Shader::fragment().images(0, TEXTURE, Some(0), &[Sample]);
    assert_eq!(refuse(&shader, "").codes(), ["unsupported-resource"]);
    assert_eq!(translate(&shader, "--array-length 0:0=2").bindings(0), [0, 100, 202, 203]);
}

#[test]
fn a_malformed_option_is_a_usage_error() {
    for (option, words) in [
        ("--group 1", "there is no `=`"),
        ("--slot 0:1:texture=0:0", "`0:1:texture` is not SET:BINDING[:ELEMENT]"),
        ("--depth 3", "`3` is not SET:BINDING"),
        ("--spec-const 0=inf", "not a finite number"),
        ("--storage-format rgb8", "not one of WebGPU's storage formats"),
        ("--allow everything", "point-size"),
    ] {
        run(&[&Shader::fragment()], option).exits(2).complains(words);
    }
}

//! What the public types promise: their traits, and their serialized forms.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde_json::json;
use spirea::wgsl::{Approximation, Descriptor, Part, Slot, Source};
use spirea::{Input, ReflectOptions, TargetEnv, ValidateOptions, glsl, wgsl};

fn from_json<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).unwrap()
}

fn refusal<T: DeserializeOwned + Debug>(text: &str) -> String {
    serde_json::from_str::<T>(text).unwrap_err().to_string()
}

/// It is enough that this compiles.
const _: () = {
    const fn data<T: Clone + Debug + Send + Sync>() {}
    const fn options<T: Clone + Debug + Default + DeserializeOwned + Send + Sync>() {}
    const fn error<T: Clone + std::error::Error + Send + Sync + 'static>() {}
    const fn owned<T: Clone + Debug + Send + Sync + 'static>() {}

    data::<(Input, spirea::Diagnostic, spirea::Code, spirea::Disassembly, spirea::reflection::Reflection)>();
    owned::<spirea::Module>();
    data::<(glsl::Compilation, glsl::Preprocessed, glsl::Includer, wgsl::Translation)>();
    options::<(ValidateOptions, ReflectOptions, spirea::AssembleOptions, spirea::DisassembleOptions)>();
    options::<(glsl::Options, wgsl::Options)>();
    error::<spirea::Error>();
    error::<spirea::ParseError>();
    error::<wgsl::LinkError>();
};

#[test]
fn what_is_left_out_keeps_its_default() {
    assert_eq!(from_json::<ValidateOptions>(r#"{"limits": {}}"#), ValidateOptions::default());
    assert_eq!(from_json::<ReflectOptions>(r#"{"validation": {}}"#), ReflectOptions::default());
    assert_eq!(from_json::<wgsl::Options>(r#"{"validation": {}}"#), wgsl::Options::default());
    assert_eq!(from_json::<spirea::DisassembleOptions>("{}"), spirea::DisassembleOptions::default());
    assert_eq!(from_json::<glsl::Options>("{}").entry_point, "main");
}

#[test]
fn the_translators_options_deserialize() {
    let mut expected = wgsl::Options::default();
    let descriptor = Descriptor { set: 0, binding: 3 };
    expected.flip_y = false;
    expected.allow.push(Approximation::ShadowLevel);
    expected.spec_constants.insert(7, 0.5);
    expected.groups.insert(4, 1);
    expected.slots.insert(Source::PushConstants, Slot { group: 2, binding: 0 });
    expected.slots.insert(Source::Descriptor { descriptor, element: 2, part: Part::Sampler }, Slot::default());
    expected.descriptors.entry(descriptor).or_default().storage_format = "r32uint".parse().ok();
    expected.validation.target_env = TargetEnv::Vulkan1_1;
    expected.validation.scalar_block_layout = false;
    let text = r#"{
        "flipY": false, "allow": ["shadow-level"], "specConstants": {"7": 0.5}, "groups": {"4": 1},
        "slots": {"push-constants": {"group": 2, "binding": 0}, "0:3:2:sampler": {"group": 0, "binding": 0}},
        "descriptors": {"0:3": {"storageFormat": "r32uint"}},
        "validation": {"targetEnv": "vulkan1.1", "scalarBlockLayout": false}
    }"#;
    assert_eq!(from_json::<wgsl::Options>(text), expected);
}

#[test]
fn the_compilers_options_deserialize() {
    let options: glsl::Options = from_json(r#"{"stage": "frag", "targetEnv": "spv1.4", "defines": {"N": "4"}}"#);
    assert_eq!((options.stage, options.target_env), (Some(glsl::Stage::Fragment), TargetEnv::Universal1_4));
    assert_eq!(options.defines, [("N".to_owned(), "4".to_owned())]);
}

#[test]
fn what_is_unknown_is_refused_by_name() {
    for (refusal, expected) in [
        (refusal::<wgsl::Options>(r#"{"flip_y": true}"#), "unknown field `flip_y`"),
        (refusal::<wgsl::Options>(r#"{"validation": {"env": 1}}"#), "unknown field `env`"),
        (refusal::<wgsl::Options>(r#"{"allow": ["all"]}"#), "`all` is not an approximation"),
        (refusal::<wgsl::Options>(r#"{"descriptors": {"3": {}}}"#), "`3` is not SET:BINDING"),
        (refusal::<glsl::Options>(r#"{"stage": "pixel"}"#), "`pixel` is not a stage"),
        (refusal::<glsl::Options>(r#"{"includer": null}"#), "unknown field `includer`"),
    ] {
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_diagnostic_serializes_only_the_fields_that_it_has() {
    let error = spirea::assemble("\n  OpFoo", &spirea::AssembleOptions::default()).unwrap_err();
    let found = &error.diagnostics()[0];
    let mut fields = serde_json::to_value(found).unwrap();
    fields.as_object_mut().unwrap().remove("help");
    let expected =
        json!({"severity": "error", "code": found.code(), "message": found.message(), "line": 2, "column": 3});
    assert_eq!(fields, expected);
    assert_eq!(json!(error.kind()), "invalid");
}

#[test]
fn an_error_displays_with_the_name_of_its_glsl() {
    let options: glsl::Options = from_json(r#"{"fileName": "a.comp"}"#);
    for source in ["#version 450\nvoid main() { x; }", "#version 450\nshared double x; void main() { x += x; }"] {
        let error = spirea::to_wgsl(Input::glsl(source, &options), &wgsl::Options::default()).unwrap_err();
        assert!(error.to_string().contains("--> a.comp"), "{error}");
        assert_eq!(error.to_string(), error.render("a.comp", false));
    }
}

#[test]
fn the_formats_of_a_reflection_decode_a_buffer_of_prints() {
    let source = r#"#version 450
        #extension GL_EXT_debug_printf : require
        void main() { debugPrintfEXT("%u of %1.1v2f", gl_LocalInvocationIndex, vec2(gl_NumWorkGroups)); }"#;
    let compiling = from_json::<glsl::Options>(r#"{"stage": "comp"}"#);
    let options = from_json::<wgsl::Options>(r#"{"debugPrintf": true, "reflect": true}"#);
    let translation = spirea::to_wgsl(Input::glsl(source, &compiling), &options).unwrap();
    let formats = translation.reflection.unwrap().print_formats;
    let words = [4, formats[0].id, 7, 2f32.to_bits(), 1f32.to_bits(), 0];
    let printed = wgsl::decode_printf(&formats, &words.map(u32::to_le_bytes).concat());
    assert_eq!((printed.messages, printed.is_truncated), (vec!["7 of 2.0, 1.0".to_owned()], false));
}

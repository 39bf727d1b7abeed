use insta::assert_snapshot;
use spirea_text::Style;

use crate::{SHADER, text};

fn listing(source: &str) -> String {
    text(source, |options| options.style = Style::Glslang)
}

fn last_line(source: &str) -> String {
    listing(source).lines().last().unwrap().trim().to_owned()
}

#[test]
fn shader() {
    assert_snapshot!(listing(SHADER));
}

#[test]
fn some_names_are_the_older_ones() {
    assert_eq!(last_line("OpCapability VulkanMemoryModel"), "Capability VulkanMemoryModelKHR");
    assert_eq!(last_line("OpDecorate %a NonUniform"), "Decorate 1 DecorationNonUniformEXT");
    assert_eq!(last_line("OpDecorate %a BuiltIn LaunchIdNV"), "Decorate 1 BuiltIn LaunchIdKHR");
    assert_eq!(last_line("OpDemoteToHelperInvocation"), "DemoteToHelperInvocationEXT");
}

#[test]
fn an_image_type_is_in_words() {
    let line = last_line("%f = OpTypeFloat 16 %i = OpTypeImage %f Cube 1 1 0 2 Rgba8");
    assert!(line.ends_with("TypeImage 1(float16_t) Cube depth array nonsampled format:Rgba8"), "{line}");
}

#[test]
fn constant_data_is_a_string_only_if_it_is_encoded_text() {
    let data = |decoration: &str, width: u32, words: &str| {
        let types = format!("%unit = OpTypeInt {width} 0 %array = OpTypeArray %unit %length");
        let line = last_line(&format!("OpDecorate %array {decoration} {types} %c = OpConstantDataKHR %array {words}"));
        line.split_once("ConstantDataKHR ").unwrap().1.trim().to_owned()
    };
    assert_eq!(data("UTFEncodedKHR", 8, "0x21a9c368"), "\"hé!\"");
    assert_eq!(data("UTFEncodedKHR", 16, "0xe90068 0x21"), "\"hé!\"");
    assert_eq!(data("UTFEncodedKHR", 32, "0x68 0xe9 0x21 0"), "\"hé!\"");
    assert_eq!(data("RelaxedPrecision", 8, "104 33"), "104 33");
}

#[test]
fn a_long_name_is_not_repeated_in_full() {
    let source = format!("OpName %a \"{}\"\n%a = OpTypeVoid", "x".repeat(100_000));
    assert_eq!(last_line(&source).matches('x').count(), 1024);
}

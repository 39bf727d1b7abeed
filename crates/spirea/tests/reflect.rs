//! Reflection of the modules in `reflect/`, and of types that would be huge if written out.

use std::fmt::Write;

use spirea::reflection::Reflection;
use spirea::{Input, ReflectOptions};

fn reflect(text: &str) -> Reflection {
    spirea::reflect(Input::assembly(text), &ReflectOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn descriptors() {
    insta::assert_snapshot!(reflect(include_str!("reflect/resources.spvasm")));
}

#[test]
fn inputs_and_outputs() {
    insta::assert_snapshot!(reflect(include_str!("reflect/interface.spvasm")));
}

#[test]
fn layouts() {
    insta::assert_snapshot!(reflect(include_str!("reflect/layouts.spvasm")));
}

/// The field names are promised, so a change to this snapshot may only add to it.
#[test]
fn json() {
    let modules = [
        include_str!("reflect/resources.spvasm"),
        include_str!("reflect/interface.spvasm"),
        include_str!("reflect/layouts.spvasm"),
    ];
    let mut lines = String::new();
    for module in modules {
        for (field, value) in serde_json::to_value(reflect(module)).unwrap().as_object().unwrap() {
            for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                writeln!(lines, "{field}: {item}").unwrap();
            }
        }
        lines.push('\n');
    }
    insta::assert_snapshot!(lines);
}

/// A module whose one buffer holds `%t{depth}`, where `level` gives the decorations and the declaration of each `%t`.
fn nested(depth: u32, level: impl Fn(u32) -> (String, String)) -> String {
    let (decorations, types): (String, String) = (1..=depth).map(level).unzip();
    format!(
        "; Version: 1.3
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main \"main\"
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        OpDecorate %Block Block
        OpMemberDecorate %Block 0 Offset 0
        {decorations}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %t0 = OpTypeInt 32 0
        %one = OpConstant %t0 1
        {types}
        %Block = OpTypeStruct %t{depth}
        %pointer = OpTypePointer StorageBuffer %Block
        %buffer = OpVariable %pointer StorageBuffer
        %main = OpFunction %void None %signature
        %start = OpLabel
        OpReturn
        OpFunctionEnd"
    )
}

#[test]
fn a_struct_is_described_once_however_often_it_is_nested() {
    let reflection = reflect(&nested(28, |level| {
        let (inner, half) = (level - 1, 2u32 << level);
        let offsets = format!("OpMemberDecorate %t{level} 0 Offset 0\nOpMemberDecorate %t{level} 1 Offset {half}\n");
        (offsets, format!("%t{level} = OpTypeStruct %t{inner} %t{inner}\n"))
    }));
    assert_eq!((reflection.types.len(), reflection.descriptors[0].size), (30, Some(4 << 28)));
}

#[test]
fn deep_arrays_need_no_deep_stack_and_have_short_names() {
    let reflection = reflect(&nested(20_000, |level| {
        (format!("OpDecorate %t{level} ArrayStride 4\n"), format!("%t{level} = OpTypeArray %t{} %one\n", level - 1))
    }));
    assert_eq!(reflection.descriptors[0].size, Some(4));
    assert!(reflection.types.iter().all(|ty| ty.name.len() < 40));
}

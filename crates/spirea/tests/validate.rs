//! What validation does with modules that are too large or too sparse to keep as files.

use spirea::{AssembleOptions, Input, ValidateOptions};

#[test]
fn ids_may_be_far_apart() {
    let text = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %4000000 "main"
        OpExecutionMode %4000000 LocalSize 1 1 1
        %7 = OpTypeVoid
        %900001 = OpTypeFunction %7
        %4000000 = OpFunction %7 None %900001
        %123456 = OpLabel
        OpReturn
        OpFunctionEnd"#;
    let mut options = AssembleOptions::default();
    options.preserve_numeric_ids = true;
    let words = spirea::assemble(text, &options).unwrap();
    assert_eq!(words[3], 4_000_001);
    spirea::validate(&words, &ValidateOptions::default()).unwrap();
}

#[test]
fn a_run_reports_the_first_twenty_errors() {
    let mut text = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n".to_owned();
    text.extend((100..200).map(|width| format!("%int{width} = OpTypeInt {width} 0\n")));
    let error = spirea::validate(Input::assembly(&text), &ValidateOptions::default()).unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().filter_map(|diagnostic| diagnostic.line()).collect();
    assert_eq!(lines, Vec::from_iter(4..24));
}

//! What the fuzzer has found in the calls themselves. `limits.rs` has what it takes a large input to show.

use spirea::glsl::{Options, Stage};
use spirea::{Error, ErrorKind, Input, Module, TargetEnv};

fn error_in(stage: Stage, source: &str) -> Error {
    let mut options = Options::default();
    (options.stage, options.target_env) = (Some(stage), TargetEnv::Vulkan1_2);
    spirea::compile(source, &options).unwrap_err()
}

#[test]
fn a_line_of_source_cannot_steer_the_terminal() {
    let shown = error_in(Stage::Compute, "#version 450\nint a\u{9b}2J\x1b\u{202e};").to_string();
    assert!(shown.contains("int a") && !shown.contains(['\u{9b}', '\x1b', '\u{202e}']), "{}", shown.escape_debug());
}

#[test]
fn more_mesh_outputs_than_declared_are_the_fault_of_the_source() {
    let source = "#version 450
        #extension GL_EXT_mesh_shader : require
        layout(triangles, max_vertices = 2, max_primitives = 1) out;
        void main() { SetMeshOutputsEXT(24, 1); }";
    let error = error_in(Stage::Mesh, source);
    let found = &error.diagnostics()[0];
    assert_eq!((error.kind(), found.code()), (ErrorKind::Invalid, "mesh-output-count"));
    assert_eq!((found.file(), found.line(), found.column()), (None, Some(4), Some(23)));
    assert!(error.to_string().contains("4 |         void main() { SetMesh"), "{error}");
}

#[test]
fn a_file_that_a_label_names_cannot_steer_the_terminal() {
    let source = "#version 450
        #extension GL_GOOGLE_cpp_style_line_directive : require
        #line 1 \"a\x1b[2J\"
        int a;
        #line 1 \"b\"
        int a;";
    let shown = error_in(Stage::Compute, source).to_string();
    assert!(shown.contains(r"(a\u{1b}[2J:1)"), "{}", shown.escape_debug());
}

/// A compute shader with a `%uint`, its `%zero`, and a variable `%out` of the type `%held` that `globals` declare.
fn optimized(capability: &str, globals: &str, code: &str) -> Result<Module, Error> {
    let text = format!(
        "OpCapability Shader
        {capability}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\" %out
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        {globals}
        %pointer = OpTypePointer Workgroup %held
        %out = OpVariable %pointer Workgroup
        %main = OpFunction %void None %action
        %start = OpLabel
        {code}
        OpReturn
        OpFunctionEnd"
    );
    spirea::optimize(Input::assembly(&text), &Default::default())
}

#[test]
fn a_length_that_is_computed_to_be_zero_is_the_fault_of_the_input() {
    let globals = "%length = OpSpecConstantOp %uint IMul %zero %zero
        %held = OpTypeArray %uint %length
        %null = OpConstantNull %held";
    let error = optimized("", globals, "OpStore %out %null").unwrap_err();
    assert_eq!((error.kind(), error.diagnostics()[0].code()), (ErrorKind::Invalid, "opt-specialization"));
}

#[test]
fn a_vector_that_no_constant_could_list_is_not_folded() {
    let capability = "OpCapability LongVectorEXT\nOpExtension \"SPV_EXT_long_vector\"";
    let globals = "%held = OpTypeVector %uint 65535\n%null = OpConstantNull %held";
    let module = optimized(capability, globals, "%ones = OpNot %held %null\nOpStore %out %ones").unwrap();
    assert!(spirea::disassemble(&module, &Default::default()).unwrap().to_string().contains("OpNot"));
}

#[test]
fn a_function_that_declares_too_few_parameters_keeps_its_type() {
    let code = "%a = OpVariable %local Function
        %b = OpVariable %local Function
        %got = OpFunctionCall %uint %first %a %b
        %signed = OpBitcast %held %got
        OpStore %out %signed
        OpReturn
        OpFunctionEnd
        %first = OpFunction %uint DontInline %of_two
        %only = OpFunctionParameter %local
        %body = OpLabel
        %value = OpLoad %uint %only
        OpReturnValue %value
        OpFunctionEnd
        %rest = OpFunction %void None %action
        %empty = OpLabel";
    let globals = "%held = OpTypeInt 32 1
        %local = OpTypePointer Function %uint
        %of_two = OpTypeFunction %uint %local %local";
    let module = optimized("", globals, code).unwrap();
    assert!(spirea::disassemble(&module, &Default::default()).unwrap().to_string().contains("OpFunctionCall"));
}

#[test]
fn the_choice_among_entry_points_is_refused_once() {
    let text = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "a"
        OpEntryPoint GLCompute %main "b"
        OpEntryPoint GLCompute %main "c"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %main = OpFunction %void None %action
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#;
    let words = spirea::assemble(text, &Default::default()).unwrap();
    let error = spirea::to_glsl(&words, &Default::default()).unwrap_err();
    assert_eq!(error.diagnostics().iter().map(|it| it.code()).collect::<Vec<_>>(), ["unsupported-entry-point"]);
}

#[test]
fn no_phi_chooses_an_address_under_logical_addressing() {
    let text = r#"OpCapability Shader
        OpCapability PhysicalStorageBufferAddresses
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %out
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %kept AliasedPointer
        OpDecorate %out AliasedPointer
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %bool = OpTypeBool
        %flag = OpSpecConstantTrue %bool
        %address = OpTypePointer PhysicalStorageBuffer %uint
        %local = OpTypePointer Function %address
        %shared = OpTypePointer Workgroup %address
        %out = OpVariable %shared Workgroup
        %main = OpFunction %void None %action
        %start = OpLabel
        %kept = OpVariable %local Function
        OpSelectionMerge %end None
        OpBranchConditional %flag %then %end
        %then = OpLabel
        %first = OpLoad %address %out
        OpStore %kept %first
        OpBranch %end
        %end = OpLabel
        %last = OpLoad %address %kept
        OpStore %out %last
        OpReturn
        OpFunctionEnd"#;
    let module = spirea::optimize(Input::assembly(text), &Default::default()).unwrap();
    assert!(!spirea::disassemble(&module, &Default::default()).unwrap().to_string().contains("OpPhi"));
}

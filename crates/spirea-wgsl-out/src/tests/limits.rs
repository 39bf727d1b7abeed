//! Modules too large to keep as files. Each must be answered without a stack overflow or endless work.

use super::case::Input;
use crate::Options;

/// The WGSL, or the refusal's code and message.
fn translate(assembly: &str) -> Result<String, String> {
    let options = Options::default();
    let input = Input::new(&assembly.lines().map(str::trim).collect::<Vec<_>>(), "GLCompute", &options);
    let outcome = crate::translate(&input.module, &options);
    outcome.map(|it| it.text).map_err(|errors| {
        let error = &errors[0];
        assert!(error.help.is_some(), "`{}` has no workaround", error.message);
        format!("{}: {}", error.code.name, error.message)
    })
}

#[track_caller]
fn assert_too_complex(assembly: &str, reason: &str) {
    let refusal = translate(assembly).err().unwrap_or_default();
    assert!(refusal.starts_with("too-complex") && refusal.contains(reason), "{refusal}");
}

/// The lines for each step from 1 to `count`, given the numbers of the step before and of this one.
fn steps(count: u32, lines: impl Fn(u32, u32) -> String) -> String {
    (1..=count).map(|step| lines(step - 1, step) + "\n").collect()
}

fn nested_branches(depth: u32) -> String {
    let opening = steps(depth, |_, it| {
        format!("OpSelectionMerge %end{it} None\nOpBranchConditional %p %in{it} %end{it}\n%in{it} = OpLabel")
    });
    let closing = steps(depth, |it, _| format!("OpStore %first %n\nOpBranch %end{0}\n%end{0} = OpLabel", depth - it));
    opening + &closing
}

fn deepest_indent(wgsl: &str) -> usize {
    wgsl.lines().map(|line| (line.len() - line.trim_start().len()) / 4).max().unwrap()
}

#[test]
fn branches_nest_as_deeply_as_spirv_allows() {
    assert_eq!(deepest_indent(&translate(&nested_branches(48)).unwrap()), 49);
    let wgsl = translate(&nested_branches(1023)).unwrap();
    assert_eq!((deepest_indent(&wgsl), wgsl.matches("got.first =").count()), (18, 1023));
}

#[test]
fn no_array_is_written_out_with_more_than_2047_elements() {
    let elements = |element: &str| format!(" {element}").repeat(3000);
    let (literals, loads) = (elements("%u32_7"), elements("%n"));
    let wgsl = translate(&format!(
        "%Long = OpTypeArray %u32 %u32_3000
        %table = OpConstantComposite %Long{literals}
        %Holder = OpTypeStruct %Long
        %holder = OpConstantComposite %Holder %table
        %constant = OpVariable %Private_Long Private %table
        %written = OpVariable %Private_Holder Private %holder
        %list = OpCompositeConstruct %Long{loads}
        %member = OpAccessChain %Private_Long %written %u32_0
        OpStore %member %list
        %place = OpAccessChain %Private_u32 %constant %n
        %item = OpLoad %u32 %place
        OpStore %first %item"
    ))
    .unwrap();
    assert!(wgsl.lines().all(|line| line.matches(',').count() <= 2047));
    assert!(wgsl.contains("got.first = constant[given.n / 300u][given.n % 300u];"), "{}", &wgsl[wgsl.len() - 300..]);
}

#[test]
fn types_that_deepen_one_use_at_a_time_are_refused() {
    let arrays = steps(1000, |last, it| {
        format!(
            "%t{it} = OpTypeArray %t{last} %u32_1
            %v{it} = OpCompositeConstruct %t{it} %v{last}"
        )
    });
    assert_too_complex(&format!("%t0 = OpTypeInt 32 1\n%v0 = OpBitcast %t0 %n\n{arrays}"), "types nest");
}

#[test]
fn a_copy_of_structs_that_double_is_refused() {
    let doubling = |name| {
        let structs = steps(20, |last, it| format!("%{name}{it} = OpTypeStruct %{name}{last} %{name}{last}"));
        format!("%{name}0 = OpTypeStruct %u32\n{structs}")
    };
    let copy = "%zero = OpConstantNull %a20\n%copy = OpCopyLogical %b20 %zero";
    assert_too_complex(&(doubling("a") + &doubling("b") + copy), "members");
}

#[test]
fn a_long_sum_is_split_into_short_expressions() {
    let sums = steps(5000, |last, it| format!("%v{it} = OpIAdd %u32 %v{last} %n"));
    let wgsl = translate(&format!("%v0 = OpIAdd %u32 %m %n\n{sums}OpStore %first %v5000")).unwrap();
    assert!(wgsl.lines().all(|line| line.len() < 1000));
}

#[test]
fn a_long_chain_of_swizzles_through_variables_needs_no_stack() {
    let swaps = steps(10_000, |last, it| {
        format!(
            "%_t{it} = OpVariable %Function_vec2 Function
            %s{it} = OpVectorShuffle %vec2 %v{last} %v{last} 1 0
            OpStore %_t{it} %s{it}
            %v{it} = OpLoad %vec2 %_t{it}"
        )
    });
    let end = "%end = OpCompositeExtract %f32 %v10000 1\nOpStore %real %end";
    let wgsl = translate(&format!("%v0 = OpCopyObject %vec2 %uv\n{swaps}{end}")).unwrap();
    assert!(wgsl.contains("got.real = given.uv.y;"), "{}", &wgsl[..500]);
}

#[test]
fn a_deep_chain_of_calls_needs_no_stack() {
    let function = |it, body: String| {
        format!("%f{it} = OpFunction %void None %action\n%l{it} = OpLabel\n{body}OpReturn\nOpFunctionEnd")
    };
    let callers = steps(3000, |last, it| function(it, format!("%c{it} = OpFunctionCall %void %f{last}\n")));
    let wgsl = translate(&format!("{}\n{callers}%c = OpFunctionCall %void %f3000", function(0, String::new())));
    assert_eq!(wgsl.unwrap().matches("fn ").count(), 3002);
}

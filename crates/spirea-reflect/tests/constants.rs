//! The default lengths of arrays whose lengths are expressions.

use std::fmt::Write;

use spirea_spirv::Module;

/// The default of `%length`, which `constants` defines. `%size` is (80, 3), and `%w` and `%h` are its components.
fn length(constants: &str) -> Option<u64> {
    let text = format!(
        "OpCapability Shader
        OpCapability Int16
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main \"main\" %samplers
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %w SpecId 0
        OpDecorate %h SpecId 1
        OpDecorate %samplers DescriptorSet 0
        OpDecorate %samplers Binding 0
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %short = OpTypeInt 16 1
        %bool2 = OpTypeVector %bool 2
        %uint2 = OpTypeVector %uint 2
        %short2 = OpTypeVector %short 2
        %zero = OpConstant %uint 0
        %w = OpSpecConstant %uint 80
        %h = OpSpecConstant %uint 3
        %size = OpSpecConstantComposite %uint2 %w %h
        {constants}
        %sampler = OpTypeSampler
        %array = OpTypeArray %sampler %length
        %pointer = OpTypePointer UniformConstant %array
        %samplers = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %signature
        %start = OpLabel
        OpReturn
        OpFunctionEnd"
    );
    let words = spirea_text::assemble(&text, &Default::default()).unwrap().words;
    let module = spirea_val::validate(Module::from_words(words).unwrap(), &Default::default());
    let module = module.unwrap_or_else(|rejected| panic!("{:?}", rejected.errors));
    spirea_reflect::reflect(&module).descriptors[0].count.as_ref().unwrap().value
}

#[test]
fn through_a_shuffle_and_a_product_of_vectors() {
    let constants = "
        %null = OpConstantNull %uint2
        %turned = OpSpecConstantOp %uint2 VectorShuffle %null %size 3 2
        %area = OpSpecConstantOp %uint2 IMul %size %turned
        %length = OpSpecConstantOp %uint CompositeExtract %area 1";
    assert_eq!(length(constants), Some(240));
}

#[test]
fn through_a_choice_of_each_component() {
    let constants = "
        %turned = OpSpecConstantComposite %uint2 %h %w
        %less = OpSpecConstantOp %bool2 ULessThan %size %turned
        %least = OpSpecConstantOp %uint2 Select %less %size %turned
        %x = OpSpecConstantOp %uint CompositeExtract %least 0
        %y = OpSpecConstantOp %uint CompositeExtract %least 1
        %length = OpSpecConstantOp %uint IAdd %x %y";
    assert_eq!(length(constants), Some(6));
}

#[test]
fn through_conversions_of_vectors() {
    let constants = "
        %narrow = OpSpecConstantOp %short2 SConvert %size
        %negated = OpSpecConstantOp %short2 SNegate %narrow
        %wide = OpSpecConstantOp %uint2 UConvert %negated
        %length = OpSpecConstantOp %uint CompositeExtract %wide 0";
    assert_eq!(length(constants), Some(65536 - 80));
}

#[test]
fn through_an_insertion_into_a_huge_null_array() {
    let constants = "
        %many = OpConstant %uint 2000000000
        %huge = OpTypeArray %uint2 %many
        %null = OpConstantNull %huge
        %changed = OpSpecConstantOp %huge CompositeInsert %w %null 1999999999 1
        %x = OpSpecConstantOp %uint CompositeExtract %changed 1999999999 0
        %y = OpSpecConstantOp %uint CompositeExtract %changed 1999999999 1
        %length = OpSpecConstantOp %uint ISub %y %x";
    assert_eq!(length(constants), Some(80));
}

#[test]
fn an_undefined_component_spoils_only_itself() {
    let quotient = |index| {
        length(&format!(
            "%divisor = OpSpecConstantComposite %uint2 %h %zero
            %quotient = OpSpecConstantOp %uint2 UDiv %size %divisor
            %length = OpSpecConstantOp %uint CompositeExtract %quotient {index}"
        ))
    };
    assert_eq!([0, 1].map(quotient), [Some(26), None]);
}

#[test]
fn the_work_on_a_chain_of_insertions_is_bounded() {
    let chain = |count: u32| {
        let mut text = "%v0 = OpSpecConstantComposite %uint2 %w %h\n".to_owned();
        for link in 1..=count {
            writeln!(text, "%v{link} = OpSpecConstantOp %uint2 CompositeInsert %h %v{} 1", link - 1).unwrap();
            writeln!(text, "%x{link} = OpSpecConstantOp %uint CompositeExtract %v{link} 0").unwrap();
        }
        length(&format!("{text} %length = OpSpecConstantOp %uint IAdd %x{count} %h"))
    };
    assert_eq!([1000, 5000].map(chain), [Some(83), None]);
}

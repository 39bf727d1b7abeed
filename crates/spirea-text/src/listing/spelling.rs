//! Where the listing spells a name differently from the grammar. Most are the names that an extension first gave.

use spirea_spirv::grammar::{Enumerant, Op, OperandKind};

pub(super) fn op(op: Op) -> &'static str {
    match op {
        Op::HitObjectGetHitKindNV => "HitObjectGetFrontFaceNV",
        Op::HitObjectReorderExecuteShaderEXT => "HitObjectReorderExecuteEXT",
        Op::DecorateString
        | Op::MemberDecorateString
        | Op::DemoteToHelperInvocation
        | Op::GroupNonUniformPartitionEXT
        | Op::TypeVectorIdEXT
        | Op::CooperativeMatrixConvertUseEXT
        | Op::CooperativeMatrixPerElementOpEXT
        | Op::CooperativeMatrixReduceEXT
        | Op::SDot
        | Op::UDot
        | Op::SUDot
        | Op::SDotAccSat
        | Op::UDotAccSat
        | Op::SUDotAccSat => &op.info().aliases()[0]["Op".len()..],
        _ => &op.info().name()["Op".len()..],
    }
}

pub(super) fn enumerant(kind: OperandKind, enumerant: Enumerant) -> &'static str {
    let own = OWN_NAMES.iter().find(|&&(of, name, _)| of == kind && name == enumerant.name());
    match (own, enumerant.aliases()) {
        (Some(&(.., spelling)), _) => spelling,
        (None, &[alias, ..]) if !is_current(enumerant.name()) => alias,
        _ if kind == OperandKind::CooperativeMatrixOperands => enumerant.name().trim_start_matches("Matrix"),
        _ => enumerant.name(),
    }
}

/// Whether the listing uses this name although it has an older one.
fn is_current(name: &str) -> bool {
    match name {
        "FragSizeEXT" | "FragInvocationCountEXT" | "FragmentDensityEXT" | "SplitBarrierEXT" => true,
        "RayTracingOpacityMicromapKHR" => false,
        _ => name.ends_with("KHR") || name.ends_with("ALTERA"),
    }
}

/// The spellings that the grammar does not have at all.
const OWN_NAMES: &[(OperandKind, &str, &str)] = {
    use OperandKind::{BuiltIn, Capability, Decoration, ExecutionMode, LoopControl};
    &[
        (BuiltIn, "HitLSSRadiiNV", "HitLLSSRadiiNV"),
        (BuiltIn, "WarpMaxIDARM", "BuiltInWarpMaxIDARM"),
        (Capability, "Shader64BitIndexingEXT", "CapabilityShader64BitIndexingEXT"),
        (ExecutionMode, "MaximallyReconvergesKHR", "MaximallyReconverges"),
        (ExecutionMode, "SubgroupUniformControlFlowKHR", "SubgroupUniformControlFlow"),
        (LoopControl, "MultipleWaitQueuesQCOM", ""),
        (Decoration, "FPRoundingMode", "FP Rounding Mode"),
        (Decoration, "FPFastMathMode", "FP Fast Math Mode"),
        (Decoration, "LinkageAttributes", "Linkage Attributes"),
        (Decoration, "AliasedPointer", "DecorationAliasedPointerEXT"),
        (Decoration, "RestrictPointer", "DecorationRestrictPointerEXT"),
        (Decoration, "NonUniform", "DecorationNonUniformEXT"),
        (Decoration, "CounterBuffer", "DecorationHlslCounterBufferGOOGLE"),
        (Decoration, "UserSemantic", "DecorationHlslSemanticGOOGLE"),
        (Decoration, "WeightTextureQCOM", "DecorationWeightTextureQCOM"),
        (Decoration, "BlockMatchSamplerQCOM", "DecorationBlockMatchSamplerQCOM"),
        (Decoration, "BlockMatchTextureQCOM", "DecorationBlockMatchTextureQCOM"),
        (Decoration, "HitObjectShaderRecordBufferNV", "DecorationHitObjectShaderRecordBufferNV"),
        (Decoration, "HitObjectShaderRecordBufferEXT", "DecorationHitObjectShaderRecordBufferEXT"),
        (Decoration, "CooperativeMatrixTransposeEXT", "DecorationCooperativeMatrixTransposeEXT"),
        (
            Decoration,
            "SaturatedToLargestFloat8NormalConversionEXT",
            "DecorationSaturatedToLargestFloat8NormalConversionEXT",
        ),
    ]
};

//! What each instruction does besides giving its result.

use crate::by_opcode;
use crate::grammar::{Class, GlslOp, Op};

/// How freely an instruction may be moved, merged or removed, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The result depends on the operands alone, and no operands make it undefined behaviour.
    Total,
    /// The result depends on the operands alone, but it must not run where the program would not have run it.
    Partial,
    /// It reads a sampled image.
    Texture,
    /// It reads the operands of the neighbouring invocations, and perhaps a sampled image.
    Derivative,
    /// It reads something that changes: memory, a ray query, or which invocations are active.
    Observes,
    /// It writes or orders memory, but of the invocation's own only what its operands point to.
    Shared,
    /// It may do anything. So may every instruction that this table does not know.
    Opaque,
}

impl Op {
    /// For an extended instruction this is [`Effect::Opaque`]: ask its set.
    #[inline]
    pub const fn effect(self) -> Effect {
        static EFFECTS: [Effect; Op::ALL.len()] = by_opcode!(effect);
        EFFECTS[self as usize]
    }
}

impl GlslOp {
    pub fn effect(self) -> Effect {
        match self {
            Self::Modf | Self::Frexp => Effect::Shared,
            Self::InterpolateAtCentroid | Self::InterpolateAtSample | Self::InterpolateAtOffset => Effect::Derivative,
            _ => Effect::Total,
        }
    }
}

#[rustfmt::skip]
const fn effect(op: Op) -> Effect {
    use Op::*;
    match op {
        Undef | AccessChain | InBoundsAccessChain | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV
        | ImageSparseTexelsResident => Effect::Total,

        UDiv | SDiv | UMod | SRem | SMod | ConvertFToU | ConvertFToS | VectorExtractDynamic | VectorInsertDynamic
        | BitFieldInsert | BitFieldSExtract | BitFieldUExtract | Phi | PtrAccessChain | InBoundsPtrAccessChain
        | ArrayLength | ImageTexelPointer | SampledImage | Image | ImageQuerySizeLod | ImageQuerySize
        | ImageQueryLevels | ImageQuerySamples | CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV
        | ConvertUToAccelerationStructureKHR | CreateTensorLayoutNV | TensorLayoutSetDimensionNV
        | TensorLayoutSetStrideNV | TensorLayoutSliceNV | TensorLayoutSetClampValueNV | TensorLayoutSetBlockSizeNV
        | CreateTensorViewNV | TensorViewSetDimensionNV | TensorViewSetStrideNV | TensorViewSetClipNV => Effect::Partial,

        ImageSampleExplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjExplicitLod
        | ImageSampleProjDrefExplicitLod | ImageFetch | ImageSparseSampleExplicitLod
        | ImageSparseSampleDrefExplicitLod | ImageSparseFetch => Effect::Texture,

        // With a bias, a gather has an implicit level.
        ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageSampleProjImplicitLod
        | ImageSampleProjDrefImplicitLod | ImageQueryLod | ImageSparseSampleImplicitLod
        | ImageSparseSampleDrefImplicitLod | ImageGather | ImageDrefGather | ImageSparseGather
        | ImageSparseDrefGather => Effect::Derivative,

        Load | ImageRead | ImageSparseRead | IsHelperInvocationEXT | RayQueryGetIntersectionTypeKHR
        | RayQueryGetRayTMinKHR | RayQueryGetRayFlagsKHR | RayQueryGetIntersectionTKHR
        | RayQueryGetIntersectionInstanceCustomIndexKHR | RayQueryGetIntersectionInstanceIdKHR
        | RayQueryGetIntersectionGeometryIndexKHR | RayQueryGetIntersectionPrimitiveIndexKHR
        | RayQueryGetIntersectionBarycentricsKHR | RayQueryGetIntersectionFrontFaceKHR
        | RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => Effect::Observes,

        Store | CopyMemory | ImageWrite | CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => Effect::Shared,

        // These are in the chapters of pure instructions, but exchange values between invocations.
        CompositeConstructCoopMatQCOM | CompositeExtractCoopMatQCOM | CooperativeMatrixConvertUseEXT
        | CooperativeMatrixTransposeNV => Effect::Observes,

        CompositeConstructContinuedINTEL | ConditionalCopyObjectINTEL => Effect::Opaque,

        _ => match op.info().class() {
            Class::Arithmetic | Class::Bit | Class::Composite | Class::Conversion | Class::RelationalAndLogical => {
                Effect::Total
            }
            Class::Derivative => Effect::Derivative,
            Class::NonUniform => Effect::Observes,
            Class::Atomic | Class::Barrier => Effect::Shared,
            _ => Effect::Opaque,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_instruction_with_a_result_can_be_free_of_effects() {
        let removable = Op::ALL.iter().filter(|op| op.effect() <= Effect::Observes);
        assert_eq!(removable.filter(|op| !op.info().has_result()).count(), 0);
        assert_eq!(Op::TraceRayKHR.effect(), Effect::Opaque);
    }
}

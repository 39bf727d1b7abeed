//! Which decorations the import understands. Any other gets the module refused.

use spirea_spirv::analysis::Applied;
use spirea_spirv::grammar::Decoration::*;

use super::*;

impl Importer<'_> {
    pub(super) fn check_decorations(&mut self) -> Result {
        for applied in self.spirv.decorations.all() {
            self.m.origin = applied.instruction;
            match applied.kind {
                // Read where their targets are imported.
                SpecId | Block | BufferBlock | RowMajor | ColMajor | ArrayStride | MatrixStride | Offset | BuiltIn
                | Location | Component | Index | Flat | NoPerspective | Centroid | Sample | Invariant | Binding
                | DescriptorSet | NonReadable => {}
                // Permissions and promises, which a translation need not use.
                RelaxedPrecision | Restrict | RestrictPointer | NonWritable | Uniform | UniformId | NoSignedWrap
                | NoUnsignedWrap | Alignment | AlignmentId | MaxByteOffset | MaxByteOffsetId => {}
                // The IR assumes these of all shared memory and of every index.
                Aliased | AliasedPointer | Coherent | Volatile | NonUniform => {}
                // For the host or for tools.
                InputAttachmentIndex | UserSemantic | UserTypeGOOGLE | CounterBuffer => {}
                // These count only under the `Xfb` mode, which is refused.
                XfbBuffer | XfbStride => {}
                NoContraction | FPFastMathMode => self.drop_feature(Dropped::NoContraction),
                kind => {
                    let message = format_args!("the {kind} decoration has no translation");
                    return Err(self
                        .m
                        .refuse(UNSUPPORTED_DECORATION, message)
                        .help("remove the qualifier that gives it"));
                }
            }
        }
        Ok(())
    }
}

pub(super) fn io(decorations: &[Applied]) -> Io {
    let mut io = Io::default();
    for applied in decorations {
        match applied.kind {
            BuiltIn => io.built_in = crate::BuiltIn::from_word(applied.value),
            Location => io.location = Some(applied.value),
            Component => io.component = applied.value.min(3) as u8,
            Index => io.blend_source = applied.value.min(2) as u8,
            Flat => io.interpolation = Interpolation::Flat,
            NoPerspective => io.interpolation = io.interpolation.max(Interpolation::Linear),
            Centroid => io.sampling = io.sampling.max(Sampling::Centroid),
            Sample => io.sampling = Sampling::Sample,
            Invariant => io.is_invariant = true,
            _ => {}
        }
    }
    io
}

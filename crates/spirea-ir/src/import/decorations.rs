//! Which decorations the import understands. Any other is refused, once something uses its target.

use spirea_spirv::analysis::Applied;
use spirea_spirv::grammar::Decoration::{self, *};
use spirea_spirv::grammar::FPFastMathMode as FloatMode;

use super::*;

/// The decorations that few modules have, so that no other module pays for a look at each instruction's.
#[derive(Default)]
pub(super) struct Unusual {
    /// The first unknown decoration of each id that has one.
    unknown: FxHashMap<Id, Applied>,
    /// Whether the result of an instruction may have an unknown one, or one that restricts arithmetic.
    pub is_on_results: bool,
}

impl Unusual {
    pub(super) fn find(spirv: &Program<'_>, omissions: &Omissions) -> Self {
        let mut found = Self::default();
        for applied in spirv.decorations.all().iter().filter(|it| !is_usual(it.kind)) {
            found.is_on_results = true;
            if !matches!(applied.kind, NoContraction | FPFastMathMode) && !omissions.covers(spirv, applied.instruction)
            {
                found.unknown.entry(applied.target).or_insert(*applied);
            }
        }
        found
    }
}

fn is_usual(kind: Decoration) -> bool {
    match kind {
        // Read where their targets are imported.
        SpecId | Block | BufferBlock | RowMajor | ColMajor | ArrayStride | MatrixStride | Offset | BuiltIn
        | Location | Component | Index | Flat | NoPerspective | Centroid | Sample | Invariant | Binding
        | DescriptorSet | NonReadable | Coherent | Volatile => true,
        // Permissions and promises, which a translation need not use.
        RelaxedPrecision | Restrict | RestrictPointer | NonWritable | Uniform | UniformId | NoSignedWrap
        | NoUnsignedWrap | Alignment | AlignmentId | MaxByteOffset | MaxByteOffsetId => true,
        // The IR assumes these of all shared memory and of every index.
        Aliased | AliasedPointer | NonUniform => true,
        // For the host or for tools.
        InputAttachmentIndex | UserSemantic | UserTypeGOOGLE | CounterBuffer => true,
        // These count only under the `Xfb` mode, which is refused.
        XfbBuffer | XfbStride => true,
        _ => false,
    }
}

impl Importer<'_> {
    pub(super) fn check_decorations(&self, id: Id) -> Result {
        let Some(Applied { kind, instruction, .. }) = self.unusual.unknown.get(&id) else { return Ok(()) };
        let error = self.m.refuse(UNSUPPORTED_DECORATION, format_args!("the {kind} decoration has no translation"));
        Err(error.at(self.spirv.inst(*instruction)).help("remove the qualifier that gives it"))
    }

    /// Applies the decorations of an instruction to what it has built, which starts at `first` of the pending values.
    pub(super) fn decorate_result(&mut self, result: Id, first: usize) -> Result {
        self.check_decorations(result)?;
        let mut is_precise = self.spirv.decorations.has(result, NoContraction);
        if let Some(mode) = self.spirv.decorations.value(result, FPFastMathMode).map(FloatMode::from_bits_retain) {
            let allows = |freedom| mode.contains(FloatMode::Fast) || mode.contains(freedom);
            is_precise |= !allows(FloatMode::AllowContract | FloatMode::AllowReassoc);
            if !allows(FloatMode::NotNaN | FloatMode::NotInf | FloatMode::NSZ) {
                self.drop_feature(Dropped::FloatMode);
            }
        }
        if is_precise {
            self.m.contents |= Has::PRECISE;
            self.m.mark_pending(first, Marks::PRECISE);
        }
        Ok(())
    }

    pub(super) fn decorated_variable(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        self.check_decorations(inst.result())?;
        let variable = self.global_variable(inst)?;
        let pointee = self.spirv.ty(inst.type_id()).pointee().id();
        if self.is_coherent(inst.result()) || self.known[pointee].extent.has_coherent_member {
            self.m[variable].marks |= Marks::COHERENT;
        }
        Ok(variable)
    }

    /// Whether a variable, or a member of a struct, is declared to be shared with other workgroups.
    pub(super) fn is_coherent(&self, id: Id) -> bool {
        let decorations = &self.spirv.decorations;
        [Coherent, Volatile].into_iter().any(|kind| decorations.has_anywhere(id, kind))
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

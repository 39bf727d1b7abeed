//! Which decorations the import understands. Any other is refused, once something uses its target.

use rustc_hash::FxHashMap;
use spirea_spirv::analysis::Applied;
use spirea_spirv::grammar::Decoration::*;
use spirea_spirv::grammar::{Decoration, FPFastMathMode as FloatMode};
use spirea_spirv::{Id, Program};

use super::Importer;
use super::omissions::Omissions;
use crate::refusal::UNSUPPORTED_DECORATION;
use crate::{Dropped, Has, Interpolation, Io, Marks, Module, Op, Result, Sampling, Value};

/// The decorations that few modules have, so that no other module pays for a look at each instruction's.
#[derive(Default)]
pub(super) struct Unusual {
    /// The first unknown decoration of each id that has one.
    unknown: FxHashMap<Id, Applied>,
    /// Whether the result of an instruction may have an unknown one, or one that becomes a mark.
    pub is_on_results: bool,
    has_marks: bool,
    /// Whether a float of an [encoding](super::encoded_floats) has been imported. Each result then needs a look too.
    pub has_encodings: bool,
}

impl Unusual {
    pub(super) fn find(spirv: &Program<'_>, omissions: &Omissions) -> Self {
        let mut found = Self::default();
        for applied in spirv.decorations.all().iter().filter(|it| !is_usual(it.kind)) {
            let mark = mark(applied.kind);
            found.has_marks |= !mark.is_empty();
            found.is_on_results |= !mark.intersects(OF_MEMORY);
            if mark.is_empty() && applied.kind != FPFastMathMode && !omissions.covers(spirv, applied.instruction) {
                found.unknown.entry(applied.target).or_insert(*applied);
            }
        }
        found
    }
}

const OF_MEMORY: Marks = Marks::COHERENT.union(Marks::VOLATILE).union(Marks::NON_WRITABLE).union(Marks::NON_READABLE);

fn mark(kind: Decoration) -> Marks {
    match kind {
        NoContraction => Marks::PRECISE,
        RelaxedPrecision => Marks::RELAXED,
        NonUniform => Marks::NON_UNIFORM,
        Coherent => Marks::COHERENT,
        Volatile => Marks::VOLATILE,
        NonWritable => Marks::NON_WRITABLE,
        NonReadable => Marks::NON_READABLE,
        _ => Marks::empty(),
    }
}

pub(super) fn marks(decorations: &[Applied]) -> Marks {
    decorations.iter().map(|applied| mark(applied.kind)).collect()
}

fn is_usual(kind: Decoration) -> bool {
    match kind {
        // Read where their targets are imported.
        SpecId | Block | BufferBlock | RowMajor | ColMajor | ArrayStride | MatrixStride | Offset | BuiltIn
        | Location | Component | Index | Flat | NoPerspective | Centroid | Sample | Invariant | Binding
        | DescriptorSet | InputAttachmentIndex => true,
        // Permissions and promises, which a translation need not use.
        Restrict | RestrictPointer | Uniform | UniformId | NoSignedWrap | NoUnsignedWrap | Alignment | AlignmentId
        | MaxByteOffset | MaxByteOffsetId => true,
        // The IR assumes this of all shared memory.
        Aliased | AliasedPointer => true,
        // For the host or for tools.
        UserSemantic | UserTypeGOOGLE | CounterBuffer => true,
        // These count only under the `Xfb` mode, which no target has.
        XfbBuffer | XfbStride => true,
        _ => false,
    }
}

impl Importer<'_> {
    #[inline]
    pub(super) fn check_decorations(&self, id: Id) -> Result {
        if self.unusual.unknown.is_empty() { Ok(()) } else { self.refuse_unknown_decoration(id) }
    }

    #[cold]
    fn refuse_unknown_decoration(&self, id: Id) -> Result {
        let Some(Applied { kind, instruction, .. }) = self.unusual.unknown.get(&id) else { return Ok(()) };
        let error = self.m.refuse(UNSUPPORTED_DECORATION, format_args!("the {kind} decoration has no translation"));
        Err(error.at(self.spirv.inst(*instruction)).help("remove the qualifier that gives it"))
    }

    pub(super) fn marks(&self, id: Id) -> Marks {
        if self.unusual.has_marks { marks(self.spirv.decorations.of(id)) } else { Marks::empty() }
    }

    /// Applies the decorations of `result` to its `value`, and to what was built for it from the pending value `first` on.
    pub(super) fn decorate_result(&mut self, result: Id, value: Value, first: usize) -> Result {
        self.check_decorations(result)?;
        if self.unusual.has_encodings {
            self.check_use_of_encodings(self.spirv.inst(self.m.origin))?;
        }
        let mut marks = self.marks(result);
        if let Some(mode) = self.spirv.decorations.value(result, FPFastMathMode).map(FloatMode::from_bits_retain) {
            let allows = |freedom| mode.contains(FloatMode::Fast) || mode.contains(freedom);
            if !allows(FloatMode::AllowContract | FloatMode::AllowReassoc) {
                marks |= Marks::PRECISE;
            }
            if !allows(FloatMode::NotNaN | FloatMode::NotInf | FloatMode::NSZ) {
                self.drop_feature(Dropped::FloatMode);
            }
        }
        if marks.contains(Marks::PRECISE) {
            self.m.contents |= Has::PRECISE;
        }
        self.m.mark_pending(first, marks & (Marks::PRECISE | Marks::RELAXED));
        if marks.contains(Marks::NON_UNIFORM) {
            mark_non_uniform(&mut self.m, value);
        }
        Ok(())
    }
}

/// Passes build places again, so the mark of one goes to its indices.
fn mark_non_uniform(m: &mut Module, value: Value) {
    match m.op(value) {
        op if op.is_derived_place() => m.arg_list(value).into_iter().for_each(|part| mark_non_uniform(m, part)),
        op if op.is_literal() || op.is_place() || op == Op::Absent => {}
        _ => m[value].marks |= Marks::NON_UNIFORM,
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

//! Instructions and blocks, for the function that is being written.

use spirea_spirv::builder::{Builder, Instructions, Word};
use spirea_spirv::grammar::{Capability, GlslOp, Op, SourceLanguage, StorageClass};
use spirea_spirv::{Id, words};

use super::types::Known;
use crate::options::Options;
use crate::source::{Lines, Span};
use crate::typed::Module;
use crate::types::Numeric;

// SPIR-V's universal limits, with room for what is written after a check.
const MOST_IDS: u32 = 4_000_000;
const MOST_LOCALS: usize = 500_000;
const MOST_WORDS: usize = 1 << 25;
/// The control of a selection, a loop or a function that asks for nothing.
pub(super) const NO_CONTROL: u32 = 0;

pub(super) struct Code<'m, 'a> {
    pub module: &'m Module<'a>,
    source: &'m str,
    pub builder: Builder,
    pub known: Known,
    /// The block that is open. After a jump there is none.
    pub block: Option<Id>,
    /// Whether instructions become specialization constants.
    pub is_specializing: bool,
    /// The function's variables, which go before its other instructions once it is complete.
    locals: Instructions,
    local_count: usize,
    start_of_body: usize,
    glsl: Id,
    lines: Option<LineTracker<'m>>,
}

struct LineTracker<'m> {
    lines: Lines<'m>,
    file: Id,
    /// The line in force. The end of a block ends it.
    current: Option<u32>,
}

/// A loop over a range of `u32`.
pub(super) struct Count {
    pub index: Id,
    next: Id,
    step: Id,
    header: Id,
    continuing: Id,
    merge: Id,
}

impl<'m, 'a> Code<'m, 'a> {
    pub(super) fn new(module: &'m Module<'a>, source: &'m str, options: &Options) -> Self {
        let mut builder = Builder::new(options.target_env.spirv_version());
        builder.capability(Capability::Shader);
        builder.functions = Instructions::with_capacity(3 * module.nodes.len());
        let lines = options.debug_info.then(|| {
            let name = options.file_name.as_deref().unwrap_or("<input>");
            let file = builder.source_file(SourceLanguage::WGSL, 0, name, source);
            LineTracker { lines: Lines::of(source), file, current: None }
        });
        let (known, locals) = (Known::default(), Instructions::default());
        Self {
            module,
            source,
            builder,
            known,
            block: None,
            is_specializing: false,
            locals,
            local_count: 0,
            start_of_body: 0,
            glsl: Id::NONE,
            lines,
        }
    }

    pub(super) fn text(&self, span: Span) -> &'m str {
        &self.source[span.range()]
    }

    /// Whether the module has outgrown SPIR-V, so that all work on it is to stop.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        let words = self.builder.functions.len() + self.builder.names.len() + self.builder.entry_points.len();
        self.builder.bound() > MOST_IDS || words > MOST_WORDS || self.local_count > MOST_LOCALS
    }

    /// An instruction that has a result.
    #[inline]
    pub(super) fn op(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        if self.is_specializing {
            return self.specialization(op, ty, operands.iter().map(|it| it.to_word()).collect());
        }
        let id = self.builder.id();
        self.builder.functions.push_parts(op, words![ty, id], operands);
        id
    }

    #[cold]
    fn specialization(&mut self, op: Op, ty: Id, mut operands: Vec<u32>) -> Id {
        if op == Op::CompositeConstruct {
            return self.builder.global(Op::SpecConstantComposite, Some(ty), &operands);
        }
        operands.insert(0, op.word());
        self.builder.global(Op::SpecConstantOp, Some(ty), &operands)
    }

    /// The same, for a result that is a scalar, a vector or a matrix.
    #[inline]
    pub(super) fn compute(&mut self, op: Op, ty: Numeric, operands: &[Id]) -> Id {
        let ty = self.numeric(ty);
        self.op(op, ty, operands)
    }

    pub(super) fn extract(&mut self, ty: Numeric, composite: Id, index: u32) -> Id {
        let ty = self.numeric(ty);
        self.op(Op::CompositeExtract, ty, words![composite, index])
    }

    /// A scalar in each component of `ty`.
    pub(super) fn splat(&mut self, ty: Numeric, scalar: Id) -> Id {
        if ty.is_scalar() { scalar } else { self.compute(Op::CompositeConstruct, ty, &[scalar; 4][..ty.count()]) }
    }

    pub(super) fn glsl(&mut self, op: GlslOp, ty: Numeric, operands: &[Id]) -> Id {
        let ty = self.numeric(ty);
        self.extended(op, ty, operands)
    }

    pub(super) fn extended(&mut self, op: GlslOp, ty: Id, operands: &[Id]) -> Id {
        if self.glsl == Id::NONE {
            self.glsl = self.builder.import("GLSL.std.450");
        }
        let id = self.builder.id();
        self.builder.functions.push_parts(Op::ExtInst, words![ty, id, self.glsl, op.word()], operands);
        id
    }

    /// An instruction that has no result.
    #[inline]
    pub(super) fn effect(&mut self, op: Op, operands: &[impl Word]) {
        self.builder.functions.push(op, operands);
    }

    /// A variable of the function.
    pub(super) fn local(&mut self, ty: Id, initializer: Option<Id>) -> Id {
        let (pointer, id) = (self.builder.pointer_type(StorageClass::Function, ty), self.builder.id());
        self.locals.push_parts(Op::Variable, words![pointer, id, StorageClass::Function], initializer.as_slice());
        self.local_count += 1;
        id
    }

    pub(super) fn begin_body(&mut self) {
        let label = self.builder.id();
        self.label(label);
        self.lines.iter_mut().for_each(|it| it.current = None);
        self.start_of_body = self.builder.functions.len();
    }

    pub(super) fn end_body(&mut self) {
        self.builder.functions.insert(self.start_of_body, &mut self.locals);
        self.effect(Op::FunctionEnd, words![]);
    }

    pub(super) fn labels<const N: usize>(&mut self) -> [Id; N] {
        [(); N].map(|()| self.builder.id())
    }

    pub(super) fn label(&mut self, label: Id) {
        self.effect(Op::Label, &[label]);
        self.block = Some(label);
    }

    /// Ends the open block, and says whether there was one.
    pub(super) fn end_block(&mut self, op: Op, operands: &[impl Word]) -> bool {
        let is_open = self.block.take().is_some();
        if is_open {
            self.effect(op, operands);
            self.lines.iter_mut().for_each(|it| it.current = None);
        }
        is_open
    }

    pub(super) fn branch(&mut self, to: Id) -> bool {
        self.end_block(Op::Branch, &[to])
    }

    /// Starts a selection.
    pub(super) fn choose(&mut self, condition: Id, accept: Id, reject: Id, merge: Id) {
        self.effect(Op::SelectionMerge, words![merge, NO_CONTROL]);
        self.end_block(Op::BranchConditional, &[condition, accept, reject]);
    }

    /// Opens the block after a construct. SPIR-V needs it even if nothing leads there.
    pub(super) fn merge(&mut self, label: Id, is_reached: bool) {
        self.label(label);
        if !is_reached {
            self.end_block(Op::Unreachable, words![]);
        }
    }

    /// Starts code that runs only if `condition` holds. [`Self::end_if`] takes the result.
    pub(super) fn begin_if(&mut self, condition: Id) -> Id {
        let [accept, merge] = self.labels();
        self.choose(condition, accept, merge, merge);
        self.label(accept);
        merge
    }

    pub(super) fn end_if(&mut self, merge: Id) {
        self.branch(merge);
        self.label(merge);
    }

    pub(super) fn begin_count(&mut self, start: Id, end: Id, step: Id) -> Count {
        let ([header, body, continuing, merge, next], before) = (self.labels(), self.block.unwrap_or_default());
        self.branch(header);
        self.label(header);
        let index = self.compute(Op::Phi, Numeric::U32, &[start, before, next, continuing]);
        let goes_on = self.compute(Op::ULessThan, Numeric::BOOL, &[index, end]);
        self.effect(Op::LoopMerge, words![merge, continuing, NO_CONTROL]);
        self.end_block(Op::BranchConditional, &[goes_on, body, merge]);
        self.label(body);
        Count { index, next, step, header, continuing, merge }
    }

    /// Like [`Self::begin_count`], over the indices of an array of this length.
    pub(super) fn begin_indices(&mut self, length: u32) -> Count {
        let [start, end, step] = [0, length, 1].map(|it| self.u32(it));
        self.begin_count(start, end, step)
    }

    pub(super) fn end_count(&mut self, Count { index, next, step, header, continuing, merge }: Count) {
        self.branch(continuing);
        self.label(continuing);
        let ty = self.numeric(Numeric::U32);
        self.effect(Op::IAdd, &[ty, next, index, step]);
        self.branch(header);
        self.label(merge);
    }

    #[inline]
    pub(super) fn has_lines(&self) -> bool {
        self.lines.is_some()
    }

    /// Attributes the instructions that follow to the line of `span`.
    #[inline]
    pub(super) fn line(&mut self, span: Span) {
        if self.has_lines() && self.block.is_some() {
            self.move_to(span);
        }
    }

    #[cold]
    pub(super) fn move_to(&mut self, span: Span) {
        let Some(tracker) = &mut self.lines else { return };
        let line = tracker.lines.line(span);
        if tracker.current.replace(line.number) != Some(line.number) {
            self.builder.functions.push(Op::Line, words![tracker.file, line.number, tracker.lines.column(&line, span)]);
        }
    }

    /// A new global, at the line of `span`.
    pub(super) fn global_at(&mut self, span: Span, op: Op, ty: Id, operands: &[u32]) -> Id {
        let Some(LineTracker { lines, file, .. }) = &self.lines else {
            return self.builder.global(op, Some(ty), operands);
        };
        let line = lines.line(span);
        self.builder.globals.push(Op::Line, words![*file, line.number, lines.column(&line, span)]);
        let id = self.builder.global(op, Some(ty), operands);
        self.builder.globals.push(Op::NoLine, words![]);
        id
    }
}

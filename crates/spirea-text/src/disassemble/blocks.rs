//! The depth and the order of blocks in structured control flow. The module need not be valid.

use std::ops::Range;

use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, Inst, Module};

use super::DisassembleOptions;

/// A block, or the instructions between two functions' blocks.
pub(super) struct Span {
    pub instructions: Range<u32>,
    /// `None` outside a block.
    depth: Option<usize>,
}

impl Span {
    /// The spaces that nesting puts before an instruction of this span.
    pub(super) fn indent_of(&self, op: Op) -> usize {
        self.depth.map_or(0, |depth| 2 * (depth + usize::from(op != Op::Label)))
    }
}

/// SPIR-V lets control flow nest 1023 deep, and each level indents twice. Deeper would only make the text quadratic.
const GREATEST_DEPTH: usize = 2 * 1024;
/// As in spirv-dis, a conditional `break` indents what follows. It opens no construct, so any number can be in a row.
const GREATEST_DEPTH_BY_EXITS: usize = 2 * 256;

/// Every instruction of `module` once, in the order in which to show them.
pub(super) fn arrange(module: &Module<'_>, options: &DisassembleOptions) -> Vec<Span> {
    if !options.nested_indent && !options.reorder_blocks {
        return vec![Span { instructions: 0..module.instruction_count(), depth: None }];
    }
    let mut spans = Vec::new();
    let mut labels = Vec::new();
    let mut shown = 0;
    for inst in module.instructions() {
        match inst.op() {
            Op::Label => labels.push(inst.index()),
            Op::FunctionEnd if !labels.is_empty() => {
                spans.push(Span { instructions: shown..labels[0], depth: None });
                shown = inst.index();
                labels.push(shown);
                Function::new(module, &labels).arrange(options.reorder_blocks, &mut spans);
                labels.clear();
            }
            _ => {}
        }
    }
    spans.push(Span { instructions: shown..module.instruction_count(), depth: None });
    spans
}

struct Function<'a> {
    module: &'a Module<'a>,
    /// The first instruction of each block, and then the function's end.
    starts: &'a [u32],
    depths: Vec<Option<usize>>,
}

/// The blocks that one block leads to.
#[derive(Default)]
struct Exits {
    merge: Option<usize>,
    continue_target: Option<usize>,
    targets: Vec<usize>,
    /// How much deeper the targets are.
    descent: usize,
}

impl<'a> Function<'a> {
    fn new(module: &'a Module<'a>, starts: &'a [u32]) -> Self {
        Self { module, starts, depths: vec![None; starts.len() - 1] }
    }

    fn arrange(mut self, reorder: bool, spans: &mut Vec<Span>) {
        let mut order = self.walk();
        order.extend((0..self.depths.len()).filter(|&block| self.depths[block].is_none()));
        if !reorder {
            order.sort_unstable();
        }
        let span = |block| Span { instructions: self.instructions(block), depth: self.depths[block].or(Some(0)) };
        spans.extend(order.into_iter().map(span));
    }

    /// Gives each reachable block its depth, and returns those blocks in reverse post-order.
    fn walk(&mut self) -> Vec<usize> {
        enum Step {
            Enter(usize),
            Leave(usize),
        }
        let mut order = Vec::new();
        let mut entered = vec![false; self.depths.len()];
        let mut steps = vec![Step::Enter(0)];
        self.depths[0] = Some(0);
        while let Some(step) = steps.pop() {
            match step {
                Step::Leave(block) => order.push(block),
                Step::Enter(block) if entered[block] => {}
                Step::Enter(block) => {
                    entered[block] = true;
                    let exits = self.exits(block);
                    self.nest(block, &exits);
                    // What is entered first is left first, and so is shown last.
                    steps.push(Step::Leave(block));
                    steps.extend(
                        exits.targets.into_iter().chain(exits.continue_target).chain(exits.merge).map(Step::Enter),
                    );
                }
            }
        }
        order.reverse();
        order
    }

    fn nest(&mut self, block: usize, exits: &Exits) {
        let depth = self.depths[block].unwrap_or(0);
        let greatest = if exits.merge.is_some() { GREATEST_DEPTH } else { GREATEST_DEPTH_BY_EXITS.max(depth) };
        let of_header = exits.merge.map(|it| (it, 0)).into_iter().chain(exits.continue_target.map(|it| (it, 1)));
        for (successor, descent) in of_header.chain(exits.targets.iter().map(|&it| (it, exits.descent))) {
            self.depths[successor].get_or_insert((depth + descent).min(greatest));
        }
    }

    fn exits(&self, block: usize) -> Exits {
        let mut last = self.module.range(self.instructions(block)).rev();
        let Some(branch) = last.next() else { return Exits::default() };
        let merge = last.next().filter(|inst| matches!(inst.op(), Op::LoopMerge | Op::SelectionMerge));
        let targets =
            |inst: Inst<'_>, skipped| inst.id_operands().skip(skipped).filter_map(|(_, id)| self.block(id)).collect();
        let (targets, descent) = match branch.op() {
            Op::Branch => (targets(branch, 0), if merge.is_some_and(|it| it.op() == Op::LoopMerge) { 2 } else { 0 }),
            Op::BranchConditional | Op::Switch => (targets(branch, 1), 2),
            _ => (Vec::new(), 0),
        };
        Exits {
            merge: merge.and_then(|merge| self.block(merge.id(0))),
            continue_target: merge.filter(|it| it.op() == Op::LoopMerge).and_then(|it| self.block(it.id(1))),
            targets,
            descent,
        }
    }

    fn instructions(&self, block: usize) -> Range<u32> {
        self.starts[block]..self.starts[block + 1]
    }

    fn block(&self, label: Id) -> Option<usize> {
        self.starts.binary_search(&self.module.def_index(label)?).ok()
    }
}

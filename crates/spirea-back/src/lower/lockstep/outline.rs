//! Where the instructions of one function stand, where its jumps lead, and what writes its variables.

use rustc_hash::FxHashMap;
use spirea_ir::{Block, FunctionId, Module, Op, Value};

/// A point where invocations that have parted meet again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Return,
    /// Just after this construct.
    After(Value),
    /// The end of one block of this construct. For a loop, that is where `Continue` leads.
    EndOfBlock(Value),
}

#[derive(Default)]
pub(super) struct Outline {
    /// The construct around each instruction, or nothing at the top of the function.
    pub parents: FxHashMap<Value, Value>,
    pub targets: FxHashMap<Value, Label>,
    pub jumps: FxHashMap<Label, Vec<Value>>,
    /// For each local variable.
    pub writes: FxHashMap<Value, Vec<Value>>,
    /// For each local variable, a block that it keeps nothing beyond, and how deep that is.
    homes: FxHashMap<Value, (Block, usize)>,
    open_blocks: Vec<Block>,
}

impl Outline {
    pub(super) fn of(m: &Module, function: FunctionId) -> Self {
        let mut outline = Self::default();
        outline.add_block(m, m.functions[function].body, Value::NONE, Value::NONE);
        outline
    }

    /// How many constructs are around all that `variable` is used for.
    pub(super) fn depth_of(&self, variable: Value) -> usize {
        self.homes[&variable].1
    }

    fn add_block(&mut self, m: &Module, block: Block, parent: Value, innermost_loop: Value) {
        self.open_blocks.push(block);
        for &value in &m.blocks[block] {
            let op = m.op(value);
            self.parents.insert(value, parent);
            let target = match op {
                Op::Return => Some(Label::Return),
                Op::Break(construct) => Some(Label::After(construct)),
                Op::BreakIf => Some(Label::After(innermost_loop)),
                Op::Continue => Some(Label::EndOfBlock(innermost_loop)),
                _ => None,
            };
            if let Some(target) = target {
                self.targets.insert(value, target);
                self.jumps.entry(target).or_default().push(value);
            }
            for place in m.args(value).filter(|&arg| m.op(m.root(arg)) == Op::Local) {
                self.add_mention(m.root(place), op == Op::Store && m.op(place) == Op::Local);
                if op != Op::Load {
                    self.writes.entry(m.root(place)).or_default().push(value);
                }
            }
            for child in m.children(value) {
                self.add_block(m, child, value, if let Op::Loop(..) = op { value } else { innermost_loop });
            }
        }
        self.open_blocks.pop();
    }

    fn add_mention(&mut self, variable: Value, sets_all_of_it: bool) {
        let open = &self.open_blocks;
        let depth = if sets_all_of_it { open.len() - 1 } else { 0 };
        let home = self.homes.entry(variable).or_insert((open[depth], depth));
        if open.get(home.1) != Some(&home.0) {
            *home = (open[0], 0);
        }
    }
}

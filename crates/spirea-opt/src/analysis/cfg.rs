//! The edges between a function's blocks, and how its constructs nest.
//!
//! The blocks must be in structured order, as `edit::reorder` leaves them. A construct is then the range of blocks from
//! its header up to its merge block.

use std::cell::OnceCell;
use std::ops::Range;

use spirea_spirv::analysis::Dominators;
use spirea_spirv::grammar::Op;

use crate::form::{Function, Module};

/// A selection or a loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Construct {
    pub header: usize,
    pub merge: usize,
    /// Only a loop has one.
    pub continue_target: Option<usize>,
    pub is_switch: bool,
}

impl Construct {
    pub(crate) fn blocks(self) -> Range<usize> {
        self.header..self.merge
    }

    pub(crate) fn is_loop(self) -> bool {
        self.continue_target.is_some()
    }
}

/// A list of blocks for each block.
#[derive(Debug)]
pub(super) struct Lists {
    /// Where each list starts in this, and where the last ends, and then the lists.
    words: Vec<u32>,
}

impl Lists {
    /// Puts the second of each pair in the list of the first, in order.
    pub(super) fn new(count: usize, pairs: &[(u32, u32)]) -> Self {
        let mut words = vec![0; count + 1 + pairs.len()];
        let slots = &mut words[..];
        pairs.iter().for_each(|&(owner, _)| slots[owner as usize] += 1);
        let mut end = count as u32 + 1;
        for slot in &mut slots[..=count] {
            end += *slot;
            *slot = end;
        }
        for &(owner, item) in pairs.iter().rev() {
            slots[owner as usize] -= 1;
            slots[slots[owner as usize] as usize] = item;
        }
        Self { words }
    }

    pub(super) fn of(&self, owner: usize) -> &[u32] {
        let words = &self.words[..];
        &words[words[owner] as usize..words[owner + 1] as usize]
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The merge block of a header, and otherwise 0.
    merge: u32,
    continue_target: Option<u32>,
    parent: Option<u32>,
    depth: u32,
    /// While edges are gathered, it tells when a block branches here twice.
    last_source: Option<u32>,
    is_switch: bool,
    is_in_loop: bool,
    is_merge: bool,
    is_continue_target: bool,
    is_reachable: bool,
}

#[derive(Debug)]
pub(crate) struct Cfg {
    nodes: Vec<Node>,
    pub(super) successors: Lists,
    predecessors: Lists,
    is_structured: bool,
    pub(super) dominators: OnceCell<Dominators>,
}

impl Cfg {
    pub(crate) fn new(module: &mut Module, function: &Function) -> Self {
        function.number_blocks(module);
        let count = function.blocks.len();
        let mut nodes = vec![Node::default(); count];
        let mut edges = Vec::with_capacity(2 * (count - 1));
        let mut parent = None;
        nodes[0].is_reachable = true;
        for (block, index) in function.blocks.iter().zip(0..) {
            let terminator = &module[block.terminator];
            for target in terminator.targets().map(|label| module[label].position()) {
                if nodes[target].last_source.replace(index) != Some(index) {
                    edges.push((index, target as u32));
                    nodes[target].is_reachable |= nodes[index as usize].is_reachable;
                }
            }
            while let Some(header) = parent.map(|header: u32| nodes[header as usize]).filter(|it| it.merge <= index) {
                parent = header.parent;
            }
            let depth = parent.map_or(0, |header| nodes[header as usize].depth + 1);
            let is_in_loop = parent.is_some_and(|header| nodes[header as usize].is_in_loop);
            let node = &mut nodes[index as usize];
            node.is_in_loop = is_in_loop || block.is_loop_header(module);
            node.parent = parent;
            node.depth = depth;
            let Some(merge) = block.merge.map(|merge| &module[merge]) else { continue };
            let position = |operand| module[merge.id(operand)].position() as u32;
            node.merge = position(0);
            node.continue_target = (merge.op == Op::LoopMerge).then(|| position(1));
            node.is_switch = terminator.op == Op::Switch;
            if let Some(target) = node.continue_target {
                nodes[target as usize].is_continue_target = true;
            }
            nodes[position(0) as usize].is_merge = true;
            parent = Some(index);
        }
        let successors = Lists::new(count, &edges);
        edges.iter_mut().for_each(|(source, target)| std::mem::swap(source, target));
        let predecessors = Lists::new(count, &edges);
        Self { nodes, successors, predecessors, is_structured: module.traits.is_shader, dominators: OnceCell::new() }
    }

    /// Whether every cycle and every branch belongs to a construct. A kernel's need not.
    pub(crate) fn is_structured(&self) -> bool {
        self.is_structured
    }

    /// Whether `block` is a loop's header, or inside a loop.
    pub(crate) fn is_in_loop(&self, block: usize) -> bool {
        self.nodes[block].is_in_loop
    }

    pub(crate) fn block_count(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn successors(&self, block: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.successors.of(block).iter().map(|&it| it as usize)
    }

    pub(crate) fn predecessors(
        &self,
        block: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
        self.predecessors.of(block).iter().map(|&it| it as usize)
    }

    pub(crate) fn only_predecessor(&self, block: usize) -> Option<usize> {
        match self.predecessors.of(block) {
            &[only] => Some(only as usize),
            _ => None,
        }
    }

    /// Only a merge block or a continue target can be unreachable.
    pub(crate) fn is_reachable(&self, block: usize) -> bool {
        self.nodes[block].is_reachable
    }

    pub(crate) fn is_merge(&self, block: usize) -> bool {
        self.nodes[block].is_merge
    }

    pub(crate) fn is_continue_target(&self, block: usize) -> bool {
        self.nodes[block].is_continue_target
    }

    /// The construct that `block` is the header of.
    pub(crate) fn construct(&self, block: usize) -> Option<Construct> {
        let Node { merge, continue_target, is_switch, .. } = self.nodes[block];
        let continue_target = continue_target.map(|it| it as usize);
        (merge != 0).then_some(Construct { header: block, merge: merge as usize, continue_target, is_switch })
    }

    /// Outer ones come before those inside them.
    pub(crate) fn constructs(&self) -> impl DoubleEndedIterator<Item = Construct> {
        (0..self.block_count()).filter_map(|block| self.construct(block))
    }

    pub(crate) fn loops(&self) -> impl DoubleEndedIterator<Item = Construct> {
        self.constructs().filter(|construct| construct.is_loop())
    }

    /// The header of the innermost construct around `block`. A header is not inside its own.
    pub(crate) fn parent(&self, block: usize) -> Option<usize> {
        self.nodes[block].parent.map(|header| header as usize)
    }

    /// The constructs around `block`, innermost first.
    pub(crate) fn enclosing(&self, block: usize) -> impl Iterator<Item = Construct> {
        std::iter::successors(self.parent(block), |&header| self.parent(header)).filter_map(|it| self.construct(it))
    }

    /// Whether `block` is in the continue construct of any loop.
    pub(crate) fn is_in_continue(&self, block: usize) -> bool {
        let mut around = self.construct(block).into_iter().chain(self.enclosing(block));
        around.any(|construct| construct.continue_target.is_some_and(|target| target <= block))
    }

    /// How many constructs are around `block`.
    pub(crate) fn depth(&self, block: usize) -> u32 {
        self.nodes[block].depth
    }

    /// Whether `source` reaches its successor as the plain end of the construct of `header`: not by a condition, nor
    /// from inside another construct.
    pub(crate) fn ends(&self, source: usize, header: usize) -> bool {
        let is_at_top = source == header || (self.parent(source) == Some(header) && self.construct(source).is_none());
        is_at_top && self.successors(source).len() == 1
    }
}

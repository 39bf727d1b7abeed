//! Lays a long chain of nested `if`s out as several short ones, since parsers limit how deeply statements nest.
//!
//! A variable counts the levels of the chain that have been entered. Each piece of the chain, and what follows the inner
//! `if` at each level, is then a statement of its own under a test of that count.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_diagnostic::Diagnostic;

use crate::{Binary, Block, Has, Module, Op, Result, Type, Value, too_complex};

/// Constructs that nest no deeper than this are left as they are.
pub(crate) const SHALLOW: u32 = 48;
/// How deeply constructs may nest afterwards. It bounds the stack that any later pass needs.
pub(crate) const MAX_DEPTH: u32 = 200;
/// The levels in one piece of a chain.
const PIECE: usize = 16;

/// This comes first of all passes.
pub fn unnest_branches(m: &mut Module) -> Result {
    if !m.has(Has::DEEP_NESTING) {
        return Ok(());
    }
    for function in m.live_functions() {
        let mut shape = Shape::default();
        let body = m.functions[function].body;
        shape.measure(m, body, Value::NONE);
        shape.unnest(m, body, 0)?;
    }
    Ok(())
}

pub(crate) fn too_deep(m: &Module, what: &str, limit: u32) -> Diagnostic {
    too_complex(m, format_args!("{what} nest more than {limit} deep")).help("flatten the nesting")
}

#[derive(Default)]
struct Shape {
    /// For each construct, the most that nest within each other there, itself included.
    heights: FxHashMap<Value, u32>,
    /// The constructs that some `Break` leaves. Nothing can move out of those.
    left: FxHashSet<Value>,
}

impl Shape {
    /// Returns the greatest height in a block of `owner`. An `if` needs no `Break` at the end of one, so that goes.
    fn measure(&mut self, m: &mut Module, block: Block, owner: Value) -> u32 {
        if matches!(m.op(owner), Op::If(..)) && m.blocks[block].last().map(|&last| m.op(last)) == Some(Op::Break(owner))
        {
            m.blocks[block].pop();
        }
        let mut greatest = 0;
        for index in 0..m.blocks[block].len() {
            let value = m.blocks[block][index];
            if let Op::Break(construct) = m.op(value) {
                self.left.insert(construct);
            }
            let mut height = 0;
            for child in m.children(value) {
                height = height.max(1 + self.measure(m, child, value));
                self.heights.insert(value, height);
            }
            greatest = greatest.max(height);
        }
        greatest
    }

    fn height(&self, value: Value) -> u32 {
        self.heights.get(&value).copied().unwrap_or(0)
    }

    fn unnest(&mut self, m: &mut Module, block: Block, depth: u32) -> Result {
        let mark = m.begin();
        for value in m.blocks[block].clone() {
            let levels = if depth + self.height(value) > SHALLOW { self.chain(m, value) } else { Vec::new() };
            if levels.len() < PIECE {
                m.place(value);
                continue;
            }
            let pieces = m.block(|m| lay_out(m, value, &levels));
            self.measure(m, pieces, Value::NONE);
            m.splice(pieces);
        }
        m.finish(mark, block);
        for value in m.blocks[block].clone() {
            if depth + self.height(value) <= SHALLOW {
                continue;
            } else if depth > MAX_DEPTH {
                m.origin = m[value].origin;
                return Err(too_deep(m, "branches and loops", MAX_DEPTH));
            }
            for child in m.children(value) {
                self.unnest(m, child, depth + 1)?;
            }
        }
        Ok(())
    }

    /// The way down from `branch` to its deepest `if`: each block on it, with the index of the next `if` in that.
    fn chain(&self, m: &Module, mut branch: Value) -> Vec<(Block, usize)> {
        let is_link = |value: Value| matches!(m.op(value), Op::If(..)) && !self.left.contains(&value);
        let mut levels = Vec::new();
        while is_link(branch) {
            let inside = m.children(branch).into_iter().flat_map(|it| (0..m.blocks[it].len()).map(move |at| (it, at)));
            let deepest = inside.max_by_key(|&(block, index)| self.height(m.blocks[block][index]));
            let Some((block, index)) = deepest.filter(|&(block, index)| self.height(m.blocks[block][index]) > 0) else {
                break;
            };
            levels.push((block, index));
            branch = m.blocks[block][index];
        }
        levels
    }
}

fn lay_out(m: &mut Module, branch: Value, levels: &[(Block, usize)]) {
    m.origin = m[branch].origin;
    let entered = m.named_local("entered", Type::U32);
    let none = m.u32(0);
    m.store(entered, none);
    m.place(branch);
    let if_entered = |m: &mut Module, level: usize, contents: Vec<Value>| {
        let count = m.load(entered);
        let is_entered = m.binary_with(Binary::GreaterEqual, count, level as u32);
        m.if_then(is_entered, |m| contents.into_iter().for_each(|value| m.place(value)));
    };
    let mut tails = Vec::new();
    for (level, &(block, index)) in (1..).zip(levels) {
        let tail = m.blocks[block].split_off(index + 1);
        let starts_piece = level % PIECE == 0;
        if starts_piece {
            let head = std::mem::take(&mut m.blocks[block]);
            if_entered(m, level, head);
        }
        if starts_piece || !tail.is_empty() {
            let count = m.u32(level as u32);
            m.prepend(block, |m| m.store(entered, count));
        }
        tails.push((level, tail));
    }
    for (level, tail) in tails.into_iter().rev().filter(|it| !it.1.is_empty()) {
        if_entered(m, level, tail);
    }
}

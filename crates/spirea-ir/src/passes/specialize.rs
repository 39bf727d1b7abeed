//! Copies a function for each set of global variables that is passed to it.
//!
//! Afterwards every texture, sampler and global is named where it is used, so later passes never follow one through a
//! call. A reference parameter is always a whole local variable, and no two of one call are the same variable.

use rustc_hash::FxHashMap;

use crate::*;

/// One piece of the arguments of a call. Calls with the same pieces share a copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    Passed(Type),
    /// The variable that is already passed at this position.
    Repeated(usize),
    Global(GlobalId),
    ConstantIndex(u64),
    /// The next so many pieces make one place.
    Place(usize),
}

#[derive(Default)]
struct Shape {
    pieces: Vec<Piece>,
    passed: Values,
}

pub fn specialize_calls(m: &mut Module) -> Result {
    if !m.has(Has::REFERENCE) {
        return Ok(());
    }
    let mut copies: FxHashMap<(FunctionId, Vec<Piece>), FunctionId> = FxHashMap::default();
    let mut pending: Vec<_> = m.entry_points.iter().map(|entry| entry.function).collect();
    while let Some(caller) = pending.pop() {
        m.try_rewrite(m.functions[caller].body, &mut |m, call| {
            let Op::Call(callee) = m.op(call) else { return Ok(Edit::Keep) };
            let mut shape = Shape::default();
            m.args(call).for_each(|argument| shape.add(m, argument));
            let Shape { pieces, passed } = shape;
            let is_plain = pieces.iter().all(|piece| matches!(piece, Piece::Passed(_)));
            let copy = *copies.entry((callee, pieces)).or_insert_with(|| {
                pending.push(if is_plain { callee } else { specialize(m, callee, call, &passed) });
                pending[pending.len() - 1]
            });
            m[call].op = Op::Call(copy);
            m.set_args(call, &passed);
            m.check_growth().map(|()| Edit::Keep)
        })?;
    }
    m.order_calls();
    Ok(())
}

impl Shape {
    fn add(&mut self, m: &Module, argument: Value) {
        let repeated = self.passed.iter().position(|&passed| passed == argument);
        match m.op(argument) {
            Op::Global(global) => self.pieces.push(Piece::Global(global)),
            Op::Access | Op::Combine => {
                self.pieces.push(Piece::Place(m.args(argument).len()));
                for part in m.args(argument) {
                    match m.op(part) {
                        Op::Constant(index) => self.pieces.push(Piece::ConstantIndex(index)),
                        _ => self.add(m, part),
                    }
                }
            }
            op if op.is_place()
                && let Some(position) = repeated =>
            {
                self.pieces.push(Piece::Repeated(position));
            }
            _ => {
                self.pieces.push(Piece::Passed(m.ty(argument)));
                self.passed.push(argument);
            }
        }
    }
}

/// A copy of `callee` that takes `passed`, and builds from them what `call` gives it.
fn specialize(m: &mut Module, callee: FunctionId, call: Value, passed: &[Value]) -> FunctionId {
    let original = m.functions[callee].clone();
    let params: Values = (passed.iter())
        .map(|&value| m.make(if m.op(value).is_place() { Op::Reference } else { Op::Param }, m.ty(value), &[]))
        .collect();
    let (mut copies, mut next) = (FxHashMap::default(), 0);
    for (index, &old) in original.params.iter().enumerate() {
        let argument = m.arg(call, index);
        let new = m.map_operand(argument, &mut |m, part| match m.op(part) {
            Op::Global(_) => part,
            Op::Constant(_) if part != argument => part,
            op if op.is_place()
                && let Some(earlier) = passed[..next].iter().position(|&it| it == part) =>
            {
                params[earlier]
            }
            _ => {
                next += 1;
                params[next - 1]
            }
        });
        if params.contains(&new) {
            m[new].name = m[old].name;
        }
        copies.insert(old, new);
    }
    let body = copy_block(m, original.body, &mut copies);
    m.functions.push(Function { params, body, ..original })
}

fn copy_block(m: &mut Module, block: Block, copies: &mut FxHashMap<Value, Value>) -> Block {
    m.block(|m| {
        for old in m.blocks[block].clone() {
            let new = m.copy(old);
            copies.insert(old, new);
            m.map_inputs(new, &mut |m, input| match m.op(input) {
                Op::Local => *copies.entry(input).or_insert_with(|| m.copy(input)),
                _ => copies.get(&input).copied().unwrap_or(input),
            });
            m[new].op = match m.op(old) {
                Op::If(then, otherwise) => Op::If(copy_block(m, then, copies), copy_block(m, otherwise, copies)),
                Op::Loop(body, continuing) => Op::Loop(copy_block(m, body, copies), copy_block(m, continuing, copies)),
                Op::Switch(cases) => {
                    let mut cases = m.cases[cases].clone();
                    cases.iter_mut().for_each(|case| case.body = copy_block(m, case.body, copies));
                    Op::Switch(m.cases.push(cases))
                }
                Op::Break(construct) => Op::Break(copies[&construct]),
                op => op,
            };
            m.place(new);
        }
    })
}

//! Copies a function for each set of global variables that is passed to it.
//!
//! Afterwards every texture, sampler and global is named where it is used, so later passes never follow one through a
//! call. A reference parameter is always a whole local variable, and no two of one call are the same variable.

use rustc_hash::FxHashMap;

use crate::{Edit, Function, FunctionId, GlobalId, Has, Module, Op, Result, Type, Value, Values};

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
    let mut copies = FxHashMap::default();
    let mut next = 0;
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
    let body = m.copy_block(original.body, &mut copies);
    m.functions.push(Function { params, body, ..original })
}

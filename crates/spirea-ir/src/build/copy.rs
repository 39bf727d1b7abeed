//! Copies of blocks and functions.

use rustc_hash::FxHashMap;

use crate::{Block, Function, FunctionId, Module, Op, Value, Values};

impl Module {
    /// A copy of `function` that nothing calls yet.
    pub fn copy_function(&mut self, function: FunctionId) -> FunctionId {
        let original = self.functions[function].clone();
        let params: Values = original.params.iter().map(|&param| self.copy(param)).collect();
        let mut copies = original.params.iter().copied().zip(params.iter().copied()).collect();
        let body = self.copy_block(original.body, &mut copies);
        self.functions.push(Function { params, body, ..original })
    }

    /// A copy of `block` with variables of its own. `copies` has what stands for each value, and gains the new ones.
    pub(crate) fn copy_block(&mut self, block: Block, copies: &mut FxHashMap<Value, Value>) -> Block {
        self.block(|m| {
            for old in m.blocks[block].clone() {
                let new = m.copy(old);
                copies.insert(old, new);
                m.map_inputs(new, &mut |m, input| match m.op(input) {
                    Op::Local => *copies.entry(input).or_insert_with(|| m.copy(input)),
                    _ => copies.get(&input).copied().unwrap_or(input),
                });
                m[new].op = match m.op(old) {
                    Op::If(then, otherwise) => Op::If(m.copy_block(then, copies), m.copy_block(otherwise, copies)),
                    Op::Loop(body, step) => Op::Loop(m.copy_block(body, copies), m.copy_block(step, copies)),
                    Op::Switch(cases) => {
                        let mut cases = m.cases[cases].clone();
                        cases.iter_mut().for_each(|case| case.body = m.copy_block(case.body, copies));
                        Op::Switch(m.cases.push(cases))
                    }
                    Op::Break(construct) => Op::Break(copies[&construct]),
                    op => op,
                };
                m.place(new);
            }
        })
    }
}

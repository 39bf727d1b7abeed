//! Which functions call which.

use rustc_hash::FxHashMap;
use spirea_spirv::grammar::Op;
use spirea_spirv::{Effect, Id};

use crate::form::{Function, Marks, Module, Section};

/// Functions are named by their indices in the module.
#[derive(Debug)]
pub(crate) struct Calls {
    indices: FxHashMap<Id, usize>,
    /// For each function, how many instructions that can run call it.
    pub counts: Vec<usize>,
    /// For each function, whether something other than a call needs it, so that it must stay as it is declared.
    pub is_root: Vec<bool>,
    /// For each function, whether an entry point alone needs it. It then runs once in an invocation.
    pub runs_once: Vec<bool>,
    /// The functions that can run. Each comes after those that it calls, unless there is recursion.
    pub bottom_up: Vec<usize>,
}

impl Calls {
    pub(crate) fn new(module: &Module) -> Self {
        let functions = &module.functions;
        let indices: FxHashMap<Id, usize> = functions.iter().map(|function| function.id).zip(0..).collect();
        let named_by = |id: Id| module[id].ids().filter(|&it| module[it].op == Op::Function).map(|it| indices[&it]);
        let is_kept = |function: &Function| {
            module[function.id].marks.intersects(Marks::LINKED | Marks::SPECIAL) || !function.leading.is_empty()
        };
        let mut is_root: Vec<bool> = functions.iter().map(is_kept).collect();
        let mut callees = vec![Vec::new(); functions.len()];
        for (function, callees) in functions.iter().zip(&mut callees) {
            for id in function.code().filter(|&id| module[id].op.effect() == Effect::Opaque) {
                if module[id].op == Op::FunctionCall {
                    callees.push(indices[&module[id].id(0)]);
                } else if !module.is_debug_note(&module[id]) {
                    named_by(id).for_each(|named| is_root[named] = true);
                }
            }
        }
        let leading = functions.iter().flat_map(|function| &function.leading);
        let globals = module[Section::Globals].iter().chain(&module[Section::Trailer]).chain(leading);
        globals.flat_map(|&id| named_by(id)).for_each(|named| is_root[named] = true);

        let entry_points: Vec<usize> = module[Section::EntryPoints].iter().flat_map(|&id| named_by(id)).collect();
        let roots = (0..functions.len()).filter(|&index| is_root[index]).chain(entry_points.iter().copied());
        let bottom_up = postorder(roots, &callees);
        let mut counts = vec![0; functions.len()];
        bottom_up.iter().flat_map(|&caller| &callees[caller]).for_each(|&callee| counts[callee] += 1);
        let mut runs_once = vec![false; functions.len()];
        entry_points.iter().for_each(|&entry| runs_once[entry] = !is_root[entry] && counts[entry] == 0);
        entry_points.iter().for_each(|&entry| is_root[entry] = true);
        Self { indices, counts, is_root, runs_once, bottom_up }
    }

    pub(crate) fn index(&self, function: Id) -> usize {
        self.indices[&function]
    }
}

fn postorder(roots: impl Iterator<Item = usize>, callees: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::with_capacity(callees.len());
    let mut is_seen = vec![false; callees.len()];
    let mut path = Vec::new();
    for root in roots {
        let mut next = Some(root);
        loop {
            match next {
                Some(index) if !std::mem::replace(&mut is_seen[index], true) => {
                    path.push((index, callees[index].iter()));
                }
                Some(_) => {}
                None => order.extend(path.pop().map(|(index, _)| index)),
            }
            let Some((_, rest)) = path.last_mut() else { break };
            next = rest.next().copied();
        }
    }
    order
}

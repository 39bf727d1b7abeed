//! Which functions call which.

use smallvec::{SmallVec, smallvec};
use spirea_arena::{SmallMap, few};
use spirea_spirv::grammar::Op;
use spirea_spirv::{Effect, Id, by_opcode};

use crate::form::{Function, Marks, Module, Section};

/// Most modules have few functions.
type Few<T> = SmallVec<[T; 4]>;

/// Functions are named by their indices in the module.
#[derive(Debug)]
pub(crate) struct Calls {
    indices: SmallMap<Id, usize>,
    /// For each function, how many instructions that can run call it.
    pub counts: Few<usize>,
    /// For each function, whether something other than a call needs it, so that it must stay as it is declared.
    pub is_root: Few<bool>,
    /// For each function, whether an entry point alone needs it. It then runs once in an invocation.
    pub runs_once: Few<bool>,
    /// The functions that can run. Each comes after those that it calls, unless there is recursion.
    pub bottom_up: Few<usize>,
}

impl Calls {
    pub(crate) fn new(module: &Module) -> Self {
        let functions = &module.functions;
        let indices = index_by_id(functions);
        let named_by = |id: Id| module[id].ids().filter(|&it| module[it].op == Op::Function).map(|it| indices[it]);
        let is_kept = |function: &Function| {
            module[function.id].marks.intersects(Marks::LINKED | Marks::SPECIAL) || !function.leading.is_empty()
        };
        let mut is_root: Few<bool> = few(functions.iter().map(is_kept));
        let leading = functions.iter().flat_map(|function| &function.leading);
        let globals = module[Section::Globals].iter().chain(&module[Section::Trailer]).chain(leading);
        static MAY_NAME: [bool; Op::ALL.len()] = by_opcode!(|op| {
            matches!(op, Op::ConstantFunctionPointerINTEL) || !(op.is_constant() || op.is_type() || op.is_variable())
        });
        let may_name = |&&id: &&Id| MAY_NAME[module[id].op as usize];
        globals.filter(may_name).flat_map(|&id| named_by(id)).for_each(|named| is_root[named] = true);

        let entry_points: Few<usize> = few(module[Section::EntryPoints].iter().flat_map(|&id| named_by(id)));
        // A shader cannot call an entry point, so its code needs no search.
        if let ([0], [is_root]) = (&entry_points[..], &is_root[..])
            && module.traits.is_shader
        {
            let (counts, runs_once) = (smallvec![0], smallvec![!is_root]);
            return Self { indices, counts, is_root: smallvec![true], runs_once, bottom_up: smallvec![0] };
        }
        let roots = few((0..functions.len()).filter(|&index| is_root[index]).chain(entry_points.iter().copied()));
        let mut counts: Few<usize> = smallvec![0; functions.len()];
        let bottom_up = postorder(functions.len(), roots, |caller| {
            let mut needed = Few::new();
            functions[caller].code().filter(|&id| module[id].op.effect() == Effect::Opaque).for_each(|id| {
                for callee in named_by(id).filter(|_| !module.is_debug_note(&module[id])) {
                    let is_call = module[id].op == Op::FunctionCall && module[id].id(0) == functions[callee].id;
                    counts[callee] += usize::from(is_call);
                    is_root[callee] |= !is_call;
                    needed.push(callee);
                }
            });
            needed
        });
        let mut runs_once: Few<bool> = smallvec![false; functions.len()];
        entry_points.iter().for_each(|&entry| runs_once[entry] = !is_root[entry] && counts[entry] == 0);
        entry_points.iter().for_each(|&entry| is_root[entry] = true);
        Self { indices, counts, is_root, runs_once, bottom_up }
    }

    /// The same facts, once `module` has lost the functions that cannot run.
    pub(crate) fn without_dead(self, module: &Module) -> Self {
        let mut live = self.bottom_up.clone();
        live.sort_unstable();
        let renumbered = |index: usize| live.binary_search(&index).ok();
        Self {
            indices: index_by_id(&module.functions),
            counts: live.iter().map(|&index| self.counts[index]).collect(),
            is_root: live.iter().map(|&index| self.is_root[index]).collect(),
            runs_once: live.iter().map(|&index| self.runs_once[index]).collect(),
            bottom_up: self.bottom_up.into_iter().filter_map(renumbered).collect(),
        }
    }

    pub(crate) fn index(&self, function: Id) -> Option<usize> {
        self.indices.get(function).copied()
    }
}

fn index_by_id(functions: &[Function]) -> SmallMap<Id, usize> {
    let mut indices = SmallMap::default();
    functions.iter().enumerate().for_each(|(index, function)| _ = indices.insert(function.id, index));
    indices
}

/// `needs` is asked once for each function that is reached.
fn postorder(count: usize, roots: Few<usize>, mut needs: impl FnMut(usize) -> Few<usize>) -> Few<usize> {
    let mut order = Few::with_capacity(count);
    let mut is_seen: Few<bool> = smallvec![false; count];
    let mut path: Few<_> = smallvec![(None, roots)];
    while let Some((function, rest)) = path.last_mut() {
        match rest.pop() {
            Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push((Some(next), needs(next))),
            Some(_) => {}
            None => {
                order.extend(*function);
                path.pop();
            }
        }
    }
    order
}

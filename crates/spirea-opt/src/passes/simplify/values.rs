//! Value numbering: an instruction that equals one that dominates it is not needed.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use super::memory::Version;
use crate::analysis::{Cfg, Dominance};
use crate::form::{Inst, Marks, Module, Operand};

/// What a result depends on besides the operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// The label of the block, for what holds only there.
    pub block: Id,
    pub memory: Version,
}

#[derive(Clone, Copy, Debug)]
struct Value {
    id: Id,
    block: u32,
    context: Context,
}

#[derive(Debug)]
pub(super) struct Values<'a> {
    table: HashTable<Value>,
    cfg: &'a Cfg,
    block: usize,
}

impl<'a> Values<'a> {
    pub(super) fn new(cfg: &'a Cfg, capacity: usize) -> Self {
        Self { table: HashTable::with_capacity(capacity), cfg, block: 0 }
    }

    pub(super) fn enter(&mut self, block: usize) {
        self.block = block;
    }

    pub(super) fn find_or_add(&mut self, module: &Module, id: Id, context: Context) -> Option<Id> {
        let inst = &module[id];
        if inst.marks.contains(Marks::SPECIAL) {
            return None;
        }
        let new = Value { id, block: self.block as u32, context };
        let is_equal = |old: &Value| old.context == context && are_equal(&module[old.id], inst);
        match self.table.entry(hash(inst, context), is_equal, |old| hash(&module[old.id], old.context)) {
            Entry::Occupied(old) if can_serve(self.cfg, old.get().block as usize, self.block, inst) => {
                return Some(old.get().id);
            }
            Entry::Occupied(old) => *old.into_mut() = new,
            Entry::Vacant(vacancy) => drop(vacancy.insert(new)),
        }
        None
    }
}

/// Whether the result of `inst` in the block `earlier` can stand for it in `block`.
///
/// A load does not serve beyond its loop. Invocations leave a loop at different times, so a driver would have to keep for
/// each what it could have loaded once for all, and lavapipe can crash on that.
fn can_serve(cfg: &Cfg, earlier: usize, block: usize, inst: &Inst) -> bool {
    let leaves_loop = || {
        let mut around = cfg.construct(earlier).into_iter().chain(cfg.enclosing(earlier));
        cfg.is_in_loop(earlier) && around.find(|it| it.is_loop()).is_some_and(|it| !it.blocks().contains(&block))
    };
    Dominance::new(cfg).dominates(earlier, block) && !(inst.op == Op::Load && earlier != block && leaves_loop())
}

fn hash(inst: &Inst, context: Context) -> u64 {
    let mut hasher = FxHasher::default();
    (inst.op, inst.ty, context).hash(&mut hasher);
    match *inst.list() {
        // In either order, since they may commute.
        [Operand::Id(left), Operand::Id(right)] => (left.min(right), left.max(right)).hash(&mut hasher),
        ref operands => Operand::hash_slice(operands, &mut hasher),
    }
    hasher.finish()
}

fn are_equal(old: &Inst, new: &Inst) -> bool {
    let has_operands = old.list() == new.list() || commuted(new).is_some_and(|it| old.list() == it);
    // `NonUniform` is passed on to the value that stays.
    old.op == new.op
        && old.ty == new.ty
        && old.marks - Marks::NON_UNIFORM == new.marks - Marks::NON_UNIFORM
        && has_operands
}

/// The operands in the other order, if that gives the same result.
pub(super) fn commuted(inst: &Inst) -> Option<[Operand; 2]> {
    use Op::*;
    let commutes = matches!(
        inst.op,
        IAdd | IMul
            | FAdd
            | FMul
            | Dot
            | BitwiseAnd
            | BitwiseOr
            | BitwiseXor
            | LogicalAnd
            | LogicalOr
            | LogicalEqual
            | LogicalNotEqual
            | IEqual
            | INotEqual
            | FOrdEqual
            | FUnordNotEqual
    );
    commutes.then(|| [inst.operands[1], inst.operands[0]])
}

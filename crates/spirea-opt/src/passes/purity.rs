//! Finds the functions that do nothing but give a result. A call of one writes no memory, and goes if it is unused.

use spirea_spirv::grammar::{Op, StorageClass};
use spirea_spirv::{Effect, Id};

use crate::analysis::Cfg;
use crate::form::{Block, Function, Marks, Module};

/// The functions that it calls must have been judged.
pub(crate) fn run(module: &mut Module, function: &Function, cfg: &Cfg) -> bool {
    let is_own = |pointer: Id| {
        module[module.root(pointer)].op == Op::Variable && module.storage_class(pointer) == Some(StorageClass::Function)
    };
    let is_unseen = |id: Id| {
        let inst = &module[id];
        match inst.op {
            Op::Store => is_own(inst.id(0)) && module.is_plain_access(inst),
            _ => module.effect(inst) <= Effect::Observes || module.is_debug_note(inst),
        }
    };
    let goes_on = |block: &Block| {
        use Op::{Branch, BranchConditional, Return, ReturnValue, Switch, Unreachable};
        matches!(module[block.terminator].op, Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable)
    };
    let is_pure = function.code().all(is_unseen)
        && function.blocks.iter().all(goes_on)
        && cfg.is_structured()
        && cfg.loops().all(|it| cfg.is_reachable(it.merge));
    module[function.id].marks.set(Marks::PURE, is_pure);
    is_pure
}

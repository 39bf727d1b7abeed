//! An `if` whose arms only compute a few values runs both, and selects.

use spirea_spirv::grammar::{Op, SelectionControl, StorageClass};
use spirea_spirv::{Effect, Id, Version};

use super::simplify;
use crate::analysis::{Cfg, Construct};
use crate::form::{Block, Function, Inst, Marks, Module};

/// The most instructions of both arms together, which then always run.
const MOST_SPECULATED: usize = 6;
const MOST_SPECULATED_ON_REQUEST: usize = 64;
const MOST_SELECTS: usize = 8;

pub(crate) fn run(module: &mut Module, function: &mut Function, cfg: &mut Cfg) -> bool {
    let mut is_changed = false;
    let mut has_replaced = false;
    for construct in cfg.constructs().filter(|it| !it.is_loop() && !it.is_switch) {
        if let Some(arms) = arms(module, function, cfg, construct) {
            has_replaced |= convert(module, function, construct, arms);
            is_changed = true;
        }
    }
    if is_changed {
        function.drop_cleared_blocks();
        if has_replaced {
            function.tidy(module);
        }
        *cfg = Cfg::new(module, function);
    }
    is_changed
}

/// The blocks that the merge block is entered from when the condition is true and false, if the `if` can be converted.
fn arms(module: &Module, function: &Function, cfg: &Cfg, construct: Construct) -> Option<[usize; 2]> {
    let Construct { header, merge, .. } = construct;
    let block = &function.blocks[header];
    let control: SelectionControl = module[block.merge?].get(1)?;
    let target = |operand| module.position(module[block.terminator].id(operand));
    let arms = [target(1), target(2)].map(|arm| if arm == merge { header } else { arm });
    let is_simple = |&arm: &usize| {
        let is_one_block = cfg.only_predecessor(arm).is_some() && function.blocks[arm].phis.is_empty();
        arm == header || (is_one_block && function.blocks[arm].merge.is_none() && cfg.successors(arm).eq([merge]))
    };
    let phis = &function.blocks[merge].phis;
    let is_selectable = |&phi: &Id| {
        let ty = module[phi].ty;
        module.scalar(module.lane_type(ty)).is_some() && !module[phi].marks.contains(Marks::SPECIAL)
    };
    let has_shape = arms[0] != arms[1] && arms.iter().all(is_simple) && cfg.predecessors(merge).len() == 2;
    if !has_shape || control.contains(SelectionControl::DontFlatten) || phis.len() > MOST_SELECTS {
        return None;
    }
    let limit = if control.contains(SelectionControl::Flatten) { MOST_SPECULATED_ON_REQUEST } else { MOST_SPECULATED };
    let bodies = arms.iter().filter(|&&arm| arm != header).flat_map(|&arm| &function.blocks[arm].body);
    let mut code = bodies.map(|&id| &module[id]).filter(|inst| !module.is_debug_note(inst));
    let is_cheap = code.by_ref().take(limit).all(|inst| can_speculate(module, inst)) && code.next().is_none();
    (is_cheap && phis.iter().all(is_selectable)).then_some(arms)
}

fn can_speculate(module: &Module, inst: &Inst) -> bool {
    if inst.op == Op::Load {
        // An index may be out of bounds, and a descriptor unbound, on the path that the program avoids.
        let pointer = &module[inst.id(0)];
        let is_fixed = pointer.op == Op::Variable
            || (pointer.is_chain()
                && pointer.operands.len() == 2
                && module[module.pointee(pointer.id(0))].op == Op::TypeStruct
                && module[pointer.id(0)].op == Op::Variable);
        let class = module.storage_class(inst.id(0));
        return is_fixed
            && matches!(class, Some(StorageClass::Input | StorageClass::PushConstant))
            && module.is_plain_access(inst);
    }
    // An operation on a cooperative matrix needs its control flow.
    let is_own = |ty: Id| !matches!(module[ty].op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV);
    let picks_members = || inst.ids_from(1).all(|index| module[index].is_constant());
    // A promise such as `NoSignedWrap` may hold only under the condition.
    module.effect(inst) == Effect::Total
        && is_own(inst.ty)
        && !inst.marks.contains(Marks::SPECIAL)
        && (!inst.is_chain() || picks_members())
}

/// Says whether a phi was replaced by another value.
fn convert(module: &mut Module, function: &mut Function, construct: Construct, arms: [usize; 2]) -> bool {
    let Construct { header, merge, .. } = construct;
    let branch = function.blocks[header].terminator;
    let condition = module.resolve(module[branch].id(0));
    let mut body = std::mem::take(&mut function.blocks[header].body);
    for arm in arms {
        // What a debugger is told in an arm holds only there.
        body.extend(function.blocks[arm].body.drain(..).filter(|&id| !module.is_debug_note(&module[id])));
    }
    let mut has_replaced = false;
    for phi in std::mem::take(&mut function.blocks[merge].phis) {
        let from = |arm: usize| module[phi].incoming().find(|&(_, label)| label == function.blocks[arm].label);
        let [yes, no] = arms.map(|arm| from(arm).unwrap_or_default().0).map(|value| module.resolve(value));
        let mut condition = condition;
        if let Some(lanes) = module.lanes(module[phi].ty).filter(|_| module.header.version < Version::V1_4) {
            let ty = module.vector_type(module[condition].ty, lanes);
            let splat = Inst::new(Op::CompositeConstruct, ty, (0..lanes).map(|_| condition));
            condition = module.add(splat.beside(&module[branch]));
            body.push(condition);
        }
        module[phi].rewrite(Op::Select, [condition, yes, no]);
        module[phi].place = module[branch].place;
        match simplify::apply_rules(module, phi) {
            Some(value) => module.replace(phi, value),
            None => body.push(phi),
        }
        has_replaced |= module[phi].is_removed();
    }
    module[branch].rewrite(Op::Branch, [function.blocks[merge].label]);
    function.blocks[header].body = body;
    function.blocks[header].merge = None;
    arms.into_iter().filter(|&arm| arm != header).for_each(|arm| function.blocks[arm] = Block::default());
    has_replaced
}

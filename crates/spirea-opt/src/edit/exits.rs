//! Making every value leave a loop through a phi, so that the loop can be given more exits.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use crate::analysis::{Cfg, Construct};
use crate::form::{Block, Function, Inst, List, Marks, Module, Operand};

/// The most values that a phi may have: an instruction has at most 65,535 words.
const MOST_EXITS: usize = 1 << 14;

/// Gives each loop a new merge block, which has a phi for each value that is used after the loop, and branches to the
/// old one. The loops must not overlap. The new blocks are added at the end, and their indices are returned. A loop
/// gets none if a handle or a logical pointer leaves it, or if `can_afford` refuses its index and its number of phis.
pub(crate) fn close_loops(
    module: &mut Module,
    function: &mut Function,
    cfg: &Cfg,
    loops: &[Construct],
    mut can_afford: impl FnMut(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let escapes = escapes(module, function, loops);
    let mut is_closable: Vec<bool> = loops.iter().map(|it| cfg.predecessors(it.merge).len() <= MOST_EXITS).collect();
    for escape in &escapes {
        is_closable[escape.from] &=
            module.is_data(module[escape.value].ty) || module.is_debug_note(&module[escape.user]);
    }
    let mut counts = vec![0; loops.len()];
    let mut seen = FxHashSet::default();
    escapes.iter().filter(|escape| seen.insert(escape.value)).for_each(|escape| counts[escape.from] += 1);
    for (index, is_closable) in is_closable.iter_mut().enumerate() {
        let phis = &function.blocks[loops[index].merge].phis;
        *is_closable &= phis.iter().all(|&phi| module.is_data(module[phi].ty));
        *is_closable = *is_closable && can_afford(index, counts[index] + phis.len());
    }
    let exits =
        |index: usize| cfg.predecessors(loops[index].merge).filter(move |it| loops[index].blocks().contains(it));
    let mut phis = vec![List::new(); loops.len()];
    let mut phi_of = FxHashMap::default();
    for Escape { user, operand, value, from } in escapes.into_iter().filter(|it| is_closable[it.from]) {
        if !module.is_data(module[value].ty) {
            module.remove(user);
            continue;
        }
        let phi = *phi_of.entry(value).or_insert_with(|| {
            let incoming = exits(from).flat_map(|source| [value, function.blocks[source].label]);
            let phi = module.add(Inst::new(Op::Phi, module[value].ty, incoming));
            module.inherit_precision(phi, value);
            if module[value].marks.contains(Marks::NON_UNIFORM) {
                module.mark_non_uniform(phi);
            }
            phis[from].push(phi);
            phi
        });
        module[user].operands[operand] = phi.into();
    }
    let close = |(index, phis): (usize, List)| {
        is_closable[index].then(|| add_merge_block(module, function, loops[index], exits(index), phis))
    };
    phis.into_iter().enumerate().map(close).collect()
}

/// A use of a loop's value after the loop.
struct Escape {
    user: Id,
    operand: usize,
    value: Id,
    /// The index of the loop.
    from: usize,
}

fn escapes(module: &mut Module, function: &Function, loops: &[Construct]) -> Vec<Escape> {
    // By position, so for labels too.
    let mut owners = vec![None; function.number(module)];
    for (index, construct) in loops.iter().enumerate() {
        for block in &function.blocks[construct.blocks()] {
            block.insts().chain([block.label]).for_each(|id| owners[module.position(id)] = Some(index));
        }
    }
    let owner = |id: Id| owners.get(module.position(id)).copied().flatten();
    let mut escapes = Vec::new();
    // A use comes after its definition, but for one on a back edge, which a phi of a loop around it has.
    let first = loops.iter().map(|construct| construct.header).min().unwrap_or_default();
    for (index, block) in function.blocks.iter().enumerate() {
        for user in block.insts().take(if index < first { block.phis.len() } else { usize::MAX }) {
            let inst = &module[user];
            for (operand, &value) in inst.operands.iter().enumerate() {
                let Operand::Id(value) = value else { continue };
                // A phi uses its value at the end of the block that it comes from.
                let site = if inst.op == Op::Phi { inst.id(operand + 1) } else { block.label };
                if let Some(from) = owner(value)
                    && module[value].op != Op::Label
                    && owner(site) != Some(from)
                {
                    escapes.push(Escape { user, operand, value, from });
                }
            }
        }
    }
    escapes
}

fn add_merge_block(
    module: &mut Module,
    function: &mut Function,
    construct: Construct,
    exits: impl Iterator<Item = usize>,
    mut phis: List,
) -> usize {
    let old = &function.blocks[construct.merge];
    let label = module.add_label();
    for &phi in &old.phis {
        let is_exit = |&(_, source): &(Id, Id)| construct.blocks().contains(&module.position(source));
        let (inside, outside): (Vec<_>, Vec<_>) = module[phi].incoming().partition(is_exit);
        let inner = module.add(module[phi].clone());
        module[inner].rewrite(Op::Phi, inside.into_iter().flat_map(<[Id; 2]>::from));
        module[phi].rewrite(Op::Phi, outside.into_iter().chain([(inner, label)]).flat_map(<[Id; 2]>::from));
        phis.push(inner);
    }
    let branches = exits.map(|source| function.blocks[source].terminator);
    branches.chain(function.blocks[construct.header].merge).for_each(|id| module[id].substitute(old.label, label));
    let block = Block { phis, ..Block::branching(module, label, old.label) };
    function.blocks.push(block);
    function.blocks.len() - 1
}

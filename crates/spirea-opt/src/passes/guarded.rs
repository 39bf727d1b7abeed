//! Some operands are invalid as constants, though the same value is allowed at run time on a path that is never taken:
//! `if (i > 0) a[i - 1]` has the index -1 once its loop is unrolled. Such a constant is put behind a copy.

use spirea_spirv::Id;
use spirea_spirv::grammar::{ExecutionMode, Op, RayFlags};

use crate::form::{Inst, Module, Section};

pub(crate) fn run(module: &mut Module) {
    let is_negative = |(_, inst): (Id, &Inst)| has_sign_bit(inst) && module[inst.ty].op == Op::TypeInt;
    if module.traits.has_bounded_operands || module.section(Section::Globals).any(is_negative) {
        guard(module);
    }
}

fn has_sign_bit(constant: &Inst) -> bool {
    constant.op == Op::Constant && (constant.word(0) | constant.word(1)) >> 31 != 0
}

fn guard(module: &mut Module) {
    let limit = |mode: ExecutionMode| {
        let modes = module.section(Section::Modes).filter(|(_, inst)| inst.get(1) == Some(mode));
        modes.map(|(_, inst)| i128::from(inst.word(2))).min().unwrap_or(i128::MAX)
    };
    let mesh_limits = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT].map(limit);
    for index in 0..module.functions.len() {
        module.edit(index, |module, function| {
            for block in &mut function.blocks {
                if block.body.iter().all(|&id| invalid_operand(module, &module[id], mesh_limits).is_none()) {
                    continue;
                }
                for id in std::mem::take(&mut block.body) {
                    while let Some(operand) = invalid_operand(module, &module[id], mesh_limits) {
                        let constant = module[id].id(operand);
                        let copy =
                            module.add(Inst::new(Op::CopyObject, module[constant].ty, [constant]).beside(&module[id]));
                        module[id].operands[operand] = copy.into();
                        block.body.push(copy);
                    }
                    block.body.push(id);
                }
            }
        });
    }
}

#[inline]
fn invalid_operand(module: &Module, inst: &Inst, mesh_limits: [i128; 2]) -> Option<usize> {
    let constant = |id: Id| module.number(id).map(|number| number.to_i128());
    let check = |operand: usize, is_invalid: &dyn Fn(i128) -> bool| constant(inst.id(operand)).is_some_and(is_invalid);
    let needs_micromaps = |flags: i128| flags as u32 & RayFlags::ForceOpacityMicromap2StateKHR.bits() != 0;
    match inst.op {
        Op::AccessChain | Op::InBoundsAccessChain | Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
            let is_negative =
                |&operand: &usize| has_sign_bit(&module[inst.id(operand)]) && check(operand, &|index| index < 0);
            (1..inst.operands.len()).find(is_negative)
        }
        Op::SetMeshOutputsEXT => (0..2).find(|&operand| check(operand, &|count| count > mesh_limits[operand])),
        Op::CopyMemorySized => check(2, &|size| size <= 0).then_some(2),
        Op::TraceRayKHR => check(1, &needs_micromaps).then_some(1),
        Op::RayQueryInitializeKHR => check(2, &needs_micromaps).then_some(2),
        _ => None,
    }
}

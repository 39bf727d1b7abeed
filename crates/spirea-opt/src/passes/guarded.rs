//! Some operands are invalid as constants, though the same value is allowed at run time on a path that is never taken:
//! `if (i > 0) a[i - 1]` has the index -1 once its loop is unrolled. Such a constant is put behind a copy.
//! So is an undefined pointer, which may be passed or copied but not itself accessed.

use spirea_spirv::Id;
use spirea_spirv::grammar::{Capability, ExecutionMode, GatherModes, Op, RayFlags};

use crate::form::{Inst, Marks, Module, Operand, Section};

pub(crate) fn run(module: &mut Module) {
    let is_negative = |(_, inst): (Id, &Inst)| has_sign_bit(inst) && module[inst.ty].op == Op::TypeInt;
    if module.traits.has_bounded_operands || module.section(Section::Globals).any(is_negative) {
        guard(module);
    }
}

fn has_sign_bit(constant: &Inst) -> bool {
    constant.op == Op::Constant && (constant.word(0) | constant.word(1)) >> 31 != 0
}

fn is_undefined_pointer(module: &Module, value: &Inst) -> bool {
    value.op == Op::Undef && matches!(module[value.ty].op, Op::TypePointer | Op::TypeUntypedPointerKHR)
}

/// What the module's modes and capabilities allow.
struct Bounds {
    mesh_outputs: [i128; 2],
    has_linear_gather: bool,
    has_other_gathers: bool,
}

impl Bounds {
    fn of(module: &Module) -> Self {
        let limit = |mode: ExecutionMode| {
            let modes = module.section(Section::Modes).filter(|(_, inst)| inst.get(1) == Some(mode));
            modes.map(|(_, inst)| i128::from(inst.word(2))).min().unwrap_or(i128::MAX)
        };
        let has = |wanted: Capability| module.section(Section::Capabilities).any(|(_, it)| it.get(0) == Some(wanted));
        Self {
            mesh_outputs: [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT].map(limit),
            has_linear_gather: has(Capability::ImageGatherLinearQCOM),
            has_other_gathers: has(Capability::ImageGatherExtendedModesQCOM),
        }
    }

    fn has_gather(&self, mode: u32) -> bool {
        match GatherModes::from_word(mode) {
            Some(GatherModes::Gather4x1QCOM) => self.has_linear_gather,
            Some(_) => self.has_other_gathers,
            None => false,
        }
    }
}

fn guard(module: &mut Module) {
    let bounds = Bounds::of(module);
    for index in 0..module.functions.len() {
        module.edit(index, |module, function| {
            for block in &mut function.blocks {
                if block.body.iter().all(|&id| invalid_operand(module, &module[id], &bounds).is_none()) {
                    continue;
                }
                for id in std::mem::take(&mut block.body) {
                    while let Some(operand) = invalid_operand(module, &module[id], &bounds) {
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
fn invalid_operand(module: &Module, inst: &Inst, bounds: &Bounds) -> Option<usize> {
    let constant = |id: Id| module.number(id).map(|number| number.to_i128());
    let check = |operand: usize, is_invalid: &dyn Fn(i128) -> bool| constant(inst.id(operand)).is_some_and(is_invalid);
    let needs_micromaps = |flags: i128| flags as u32 & RayFlags::ForceOpacityMicromap2StateKHR.bits() != 0;
    let leaves_block = |pointee: Id, element: usize| {
        let is_block = module[pointee].marks.intersects(Marks::BLOCK | Marks::BUFFER_BLOCK);
        (is_block && check(element, &|steps| steps != 0)).then_some(element)
    };
    let negative_from = |first: usize| {
        let is_negative =
            |&operand: &usize| has_sign_bit(&module[inst.id(operand)]) && check(operand, &|index| index < 0);
        (first..inst.operands.len()).find(is_negative)
    };
    match inst.op {
        Op::AccessChain | Op::InBoundsAccessChain | Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
            negative_from(1)
        }
        Op::PtrAccessChain => leaves_block(module.pointee(inst.id(0)), 1).or_else(|| negative_from(2)),
        Op::InBoundsPtrAccessChain => negative_from(2),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
            leaves_block(inst.id(0), 2).or_else(|| negative_from(3))
        }
        Op::ImageGatherQCOM => check(3, &|mode| !bounds.has_gather(mode as u32)).then_some(3),
        Op::SetMeshOutputsEXT => (0..2).find(|&operand| check(operand, &|count| count > bounds.mesh_outputs[operand])),
        Op::CopyMemorySized => check(2, &|size| size <= 0 || module.traits.is_shader && size % 4 != 0).then_some(2),
        Op::TraceRayKHR => check(1, &needs_micromaps).then_some(1),
        Op::RayQueryInitializeKHR => check(2, &needs_micromaps).then_some(2),
        Op::CopyObject | Op::FunctionCall | Op::ExtInst => None,
        _ if module.traits.has_bounded_operands && module.traits.is_logical => inst
            .operands
            .iter()
            .position(|it| matches!(*it, Operand::Id(id) if is_undefined_pointer(module, &module[id]))),
        _ => None,
    }
}

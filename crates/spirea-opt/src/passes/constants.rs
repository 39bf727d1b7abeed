//! Sets and freezes specialization constants, computes what depends only on constants, and merges equal ones.

use spirea_diagnostic::{Diagnostic, Place};
use spirea_spirv::Id;
use spirea_spirv::grammar::{Decoration, Op};

use super::simplify;
use crate::codes::SPECIALIZATION;
use crate::form::{Inst, Marks, Module, Section};
use crate::options::{Options, SpecValue};

/// The module must be as it was read, so that errors can point into it.
pub(crate) fn specialize(module: &mut Module, options: &Options) -> Result<(), Diagnostic> {
    if !options.specializes() {
        return Ok(());
    }
    for id in module[Section::Globals].clone() {
        if !matches!(module[id].op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse) {
            continue;
        }
        let spec_id = module.decoration(id, Decoration::SpecId).map(|note| note.word(2));
        if let Some((spec_id, value)) = spec_id.and_then(|it| options.spec_constants.get_key_value(&it)) {
            set_default(module, id, *spec_id, *value)?;
        }
        if options.freeze_spec_constants {
            module[id].op = frozen(module[id].op);
            module.retain_notes(id, |note| !matches!(note.decoration(), Some((Decoration::SpecId, _))));
        }
    }
    Ok(())
}

fn set_default(module: &mut Module, id: Id, spec_id: u32, value: SpecValue) -> Result<(), Diagnostic> {
    let ty = module[id].ty;
    let Some(number) = module.scalar(ty).and_then(|scalar| value.to_number(scalar)) else {
        let message = format!("specialization constant {spec_id} cannot hold {value}");
        return Err(Diagnostic::invalid(SPECIALIZATION, message).at(Place { instruction: id.0 - 1, word: None }));
    };
    let constant = module.constant_inst(ty, number);
    let specializable = [Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse];
    let op = specializable.into_iter().find(|&op| frozen(op) == constant.op).unwrap_or(Op::SpecConstant);
    module[id].rewrite(op, constant.operands);
    Ok(())
}

fn frozen(op: Op) -> Op {
    match op {
        Op::SpecConstant => Op::Constant,
        Op::SpecConstantTrue => Op::ConstantTrue,
        Op::SpecConstantFalse => Op::ConstantFalse,
        Op::SpecConstantComposite => Op::ConstantComposite,
        Op::SpecConstantCompositeReplicateEXT => Op::ConstantCompositeReplicateEXT,
        op => op,
    }
}

/// It also readies the module for making constants, so it comes before the passes over functions.
pub(crate) fn run(module: &mut Module) {
    let mut has_replaced = false;
    for id in module.take_globals() {
        if has_replaced {
            module.resolve_operands(id);
            module[id].ty = module.resolve(module[id].ty);
        }
        let equal = match module[id].op {
            Op::SpecConstantOp => compute(module, id),
            Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT => {
                if module[id].ids().all(|part| module[part].is_constant()) {
                    module[id].op = frozen(module[id].op);
                }
                module.offer(id)
            }
            // Equal pointer types may still be told apart, as by a forward declaration.
            Op::TypePointer | Op::TypeUntypedPointerKHR => module.offer(id).and(None),
            _ => module.offer(id),
        };
        match equal {
            Some(equal) => module.replace(id, equal),
            None => module[Section::Globals].push(id),
        }
        has_replaced |= equal.is_some();
    }
    if has_replaced {
        module.tidy_all();
    }
}

/// The constant that an `OpSpecConstantOp` gives, if its operands are constants.
fn compute(module: &mut Module, id: Id) -> Option<Id> {
    let inst = &module[id];
    let is_plain = (inst.marks - Marks::RELAXED).is_empty();
    (is_plain && inst.ids().all(|operand| module[operand].is_constant())).then_some(())?;
    let operation = Inst::new(Op::from_word(inst.word(0))?, inst.ty, inst.operands[1..].iter().copied());
    let operation = module.add(operation);
    simplify::constant(module, operation)
}

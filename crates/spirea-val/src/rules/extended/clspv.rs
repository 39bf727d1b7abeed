//! NonSemantic.ClspvReflection.

use std::ops::RangeInclusive;

use spirea_spirv::Inst as Raw;
use spirea_spirv::grammar::{ClspvReflectionOp, ExecutionModel, ExtSet, OperandInfo, Quantifier};

use super::reference::{ANY, NUMBER, Reference, STRING, gives_nothing};
use super::signature::FIRST;
use super::{CLSPV_REFLECTION, since};
use crate::rules::entry_points::entry_points_of;
use crate::rules::prelude::*;

use ClspvReflectionOp::*;

const VERSIONS: RangeInclusive<u64> = 1..=7;

/// The last instruction of each version from the first on. Those of later versions are not checked.
const LAST_OF_VERSION: [ClspvReflectionOp; 5] = [
    PropertyRequiredWorkgroupSize,
    SpecConstantSubgroupMaxSize,
    ImageArgumentInfoChannelDataTypeUniform,
    ArgumentUniformTexelBuffer,
    PrintfBufferPointerPushConstant,
];

const KERNEL: Reference = Reference { wanted: "a `Kernel` of the same import", holds: |user, it| is(user, it, Kernel) };
const ARGUMENT_INFO: Reference =
    Reference { wanted: "an `ArgumentInfo` of the same import", holds: |user, it| is(user, it, ArgumentInfo) };

fn is(user: &Inst<'_>, source: Raw<'_>, op: ClspvReflectionOp) -> bool {
    source.extended() == Some((ExtSet::ClspvReflection, op.word())) && source.id(0) == user.id(0)
}

/// Throughout this set, an operand's name says what it refers to.
fn reference(op: ClspvReflectionOp, operand: &OperandInfo) -> Reference {
    match operand.name() {
        "Kernel" if op == Kernel => ANY,
        "Kernel" | "Decl" => KERNEL,
        "ArgInfo" => ARGUMENT_INFO,
        "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => STRING,
        _ => NUMBER,
    }
}

pub(super) fn check<'v>(inst: &'v Inst<'v>, opcode: u32) -> Result {
    let op = ClspvReflectionOp::from_word(opcode);
    let first_version = (1..).zip(LAST_OF_VERSION).find(|&(_, last)| op.is_some_and(|op| op <= last)).map(|it| it.0);
    since(inst, "", first_version.unwrap_or(1), VERSIONS)?;
    gives_nothing(inst)?;
    let (Some(op), Some(info), Some(_)) = (op, inst.extended_info(), first_version) else { return Ok(()) };

    let repeated = info.operands().last().filter(|last| last.quantifier == Quantifier::Any);
    for (position, operand) in
        (FIRST..inst.args().len()).zip(info.operands().iter().chain(repeated.into_iter().cycle()))
    {
        reference(op, operand).check(inst, position).code(CLSPV_REFLECTION)?;
    }
    if op == Kernel { kernel(inst) } else { Ok(()) }
}

fn kernel<'v>(inst: &'v Inst<'v>) -> Result {
    if inst.has(FIRST + 2) {
        since(inst, " with more than a function and a name", 5, VERSIONS)?;
    }
    let cx = inst.cx;
    let function = inst.id(FIRST);
    let entries = || entry_points_of(cx, function);
    ensure!(
        entries().next().is_some() && entries().all(|entry| entry.model == ExecutionModel::GLCompute),
        inst.place_of(FIRST),
        CLSPV_REFLECTION,
        "{function} is described as a kernel, so it must be an entry point of the GLCompute model alone"
    );
    let Some(name) = cx.def(inst.id(FIRST + 1)).map(|string| string.string(0)) else { return Ok(()) };
    ensure!(
        entries().any(|entry| entry.name(cx.module()) == name),
        inst.place_of(FIRST + 1),
        CLSPV_REFLECTION,
        "the kernel is called \"{name}\", but no entry point of {function} has that name"
    );
    Ok(())
}

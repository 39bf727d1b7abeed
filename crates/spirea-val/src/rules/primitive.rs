//! The instructions with which geometry, task and mesh shaders emit their work.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{ExecutionMode, Op, StorageClass};

use crate::rules::prelude::*;

codes! {
    /// `OpSetMeshOutputsEXT` sets more vertices or primitives than the entry point has room for.
    ///
    /// The `OutputVertices` and `OutputPrimitivesEXT` execution modes give the most that it may set.
    MESH_OUTPUT_COUNT = "mesh-output-count";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        EmitVertex | EndPrimitive => |inst| inst.only_in(Stages::GEOMETRY),
        EmitStreamVertex | EndStreamPrimitive => |inst| {
            inst.operand(0).is(INT)?.constant()?;
            inst.only_in(Stages::GEOMETRY)
        },
        EmitMeshTasksEXT => |inst| {
            (0..3).try_for_each(|axis| inst.operand(axis).is(U32).done())?;
            if inst.has(3) {
                let payload = inst.operand(3).result_of(&[Variable, UntypedVariableKHR])?;
                payload.pointer_in(&[StorageClass::TaskPayloadWorkgroupEXT])?;
            }
            inst.only_in(Stages::TASK_EXT)
        },
        SetMeshOutputsEXT => |inst| {
            inst.only_in(Stages::MESH_EXT)?;
            output_count(inst.operand(0), self::ExecutionMode::OutputVertices)?;
            output_count(inst.operand(1), self::ExecutionMode::OutputPrimitivesEXT)
        },
        _ => return None,
    })
}

fn output_count(operand: Subject<'_>, mode: ExecutionMode) -> Result {
    let cx = operand.is(U32)?.inst.cx;
    let Some(count) = cx.constant_u32(operand.value()) else { return Ok(()) };
    operand.inst.for_each_entry_point(|entry| {
        let Some(limit) = entry.mode(cx.module(), mode) else { return Ok(()) };
        ensure!(count <= limit.word(2), operand, MESH_OUTPUT_COUNT,
            "{operand} is {count}, but {mode} allows at most {}", limit.word(2);
            .related(limit.place_of(2), "the limit"));
        Ok(())
    })
}

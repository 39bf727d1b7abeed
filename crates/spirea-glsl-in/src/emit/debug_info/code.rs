//! Puts scopes, lines and declarations into the finished code, where SPIR-V allows them.

use std::mem;

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::builder::InstructionTooLong;
use spirea_spirv::grammar::Op;
use spirea_spirv::grammar::ShaderDebugOp::{self, DebugLine, DebugNoLine, DebugScope};

use super::writer::Writer;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Location {
    pub scope: Id,
    /// The source and the line. What only joins statements has none, or a debugger would stop in a branch not taken.
    pub line: Option<[Id; 2]>,
}

/// From the word `at` on, the code is at `location`.
pub(super) struct Mark {
    pub at: usize,
    pub location: Location,
    /// What to add there.
    pub instruction: Option<(ShaderDebugOp, SmallVec<[Id; 3]>)>,
}

pub(super) fn insert(writer: &mut Writer, marks: &[Mark]) -> Result<(), InstructionTooLong> {
    let code = mem::take(&mut writer.emitter.module.functions);
    let mut marks = marks.iter().peekable();
    let mut wanted = Location::default();
    let mut in_force = Location::default();
    let mut previous = Op::Nop;
    let mut at = 0;
    for (op, operands) in code.split()? {
        if op == Op::Label {
            in_force = Location::default();
        } else if may_come_between(previous, op) {
            while let Some(mark) = marks.next_if(|mark| mark.at <= at) {
                wanted = mark.location;
                if let Some((op, operands)) = &mark.instruction {
                    move_to(writer, &mut in_force, wanted);
                    writer.in_code(*op, operands);
                }
            }
            // The branch that ends a statement's last block belongs to that statement.
            if !(op == Op::Branch && wanted.line.is_none() && in_force.line.is_some()) {
                move_to(writer, &mut in_force, wanted);
            }
        }
        writer.emitter.module.functions.push(op, operands);
        previous = op;
        at += 1 + operands.len();
    }
    Ok(())
}

fn may_come_between(previous: Op, next: Op) -> bool {
    !matches!(previous, Op::SelectionMerge | Op::LoopMerge)
        && !matches!(next, Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Variable | Op::Phi | Op::Line)
}

fn move_to(writer: &mut Writer, in_force: &mut Location, wanted: Location) {
    if in_force.scope != wanted.scope {
        writer.in_code(DebugScope, &[wanted.scope]);
    }
    match wanted.line {
        line if line == in_force.line => {}
        Some([source, line]) => {
            // A step is a whole line.
            let column = writer.number(0);
            writer.in_code(DebugLine, &[source, line, line, column, column]);
        }
        None => writer.in_code(DebugNoLine, &[]),
    }
    *in_force = wanted;
}

//! Finds the arithmetic that feeds `precise` variables.

use rustc_hash::FxHashMap;

use crate::ids::{ExprId, VariableId};
use crate::qualifiers::Flags;
use crate::tree::{ExprKind, Shader};

/// Marks what is assigned to a `precise` target, then what is assigned to the variables which that reads, and so on.
#[cold]
pub(super) fn spread(shader: &mut Shader) {
    let mut pending = Vec::new();
    let mut assignments = FxHashMap::<VariableId, Vec<ExprId>>::default();
    for (id, expr) in shader.exprs.iter() {
        match expr.kind {
            _ if expr.is_precise => pending.push(id),
            ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => match shader.root(target) {
                _ if shader.flags(target).contains(Flags::PRECISE) => pending.push(id),
                Some(root) => assignments.entry(root).or_default().push(id),
                None => {}
            },
            _ => {}
        }
    }
    while let Some(id) = pending.pop() {
        shader.exprs[id].is_precise = true;
        match shader[id].kind {
            ExprKind::Variable(variable) => pending.extend(assignments.remove(&variable).unwrap_or_default()),
            kind => shader
                .for_each_operand(kind, |operand| pending.extend((!shader[operand].is_precise).then_some(operand))),
        }
    }
}

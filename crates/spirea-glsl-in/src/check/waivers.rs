//! Accesses that `writeonly` or `readonly` forbids, but that glslang compiles and shipped shaders make.
//!
//! Each gives a warning, and the module leaves the qualifier out, so that no driver relies on it.

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::codes;
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::Flags;
use crate::source::Report;
use crate::tree::{ExprKind, Shader};
use crate::types::{StructId, Type};

/// The qualifiers to leave out. They stay until the end, since other accesses that they forbid are still errors.
#[derive(Default)]
pub(super) struct Waivers {
    members: FxHashSet<(StructId, u32, Flags)>,
    variables: Vec<(VariableId, Flags)>,
}

impl Waivers {
    /// Lets `expr` be accessed in spite of `qualifier`, if it is in a block and has that. Says whether it does.
    #[cold]
    pub(super) fn waive(&mut self, shader: &Shader, cx: &mut Context, expr: ExprId, qualifier: Flags) -> bool {
        if !shader.flags(expr).contains(qualifier) {
            return false;
        }
        let Some((block, index)) = block_member_around(shader, expr) else { return false };
        if self.members.insert((block, index, qualifier)) {
            self.variables.extend(shader.root(expr).map(|root| (root, qualifier)));
            let member = &shader.types[block].members[index as usize];
            let access = if qualifier == Flags::WRITE_ONLY { "reads" } else { "writes" };
            let keyword = qualifier.keyword().unwrap_or_default();
            let message = format!("this {access} `{}`, which is `{keyword}`", member.name);
            let report =
                Report::warning(codes::ACCESS, shader[expr].span, message).related(member.span, "declared here");
            cx.report(report.note(format!("it is compiled as if it were not `{keyword}`")));
        }
        true
    }

    pub(super) fn finish(&mut self, shader: &mut Shader) {
        for &(block, index, qualifier) in &self.members {
            shader.types.member_flags(block, index).remove(qualifier);
        }
        for &(variable, qualifier) in &self.variables {
            shader[variable].qualifiers.flags.remove(qualifier);
        }
    }
}

/// The member of a block that `part` is, or is in.
fn block_member_around(shader: &Shader, mut part: ExprId) -> Option<(StructId, u32)> {
    loop {
        part = match shader[part].kind {
            ExprKind::Member(base, index)
                if let Type::Struct(id) = shader[base].ty
                    && shader.types[id].block.is_some() =>
            {
                return Some((id, index));
            }
            ExprKind::Member(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle(base, _)
            | ExprKind::NonUniform(base) => base,
            _ => return None,
        };
    }
}

//! Accesses that `writeonly` or `readonly` forbids, but that glslang compiles and shipped shaders make.
//!
//! Each gives a warning, and the module leaves the qualifier out, so that no driver relies on it.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::codes;
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::Flags;
use crate::source::Report;
use crate::tree::ExprKind;
use crate::types::{StructId, Type};

/// The qualifiers to leave out. They stay until the end, since other accesses that they forbid are still errors.
#[derive(Default)]
pub(super) struct Waivers {
    members: FxHashSet<(StructId, u32, Flags)>,
    variables: Vec<(VariableId, Flags)>,
}

impl Checker<'_> {
    /// Lets `expr` be accessed in spite of `qualifier`, if it is in a block and has that. Says whether it does.
    pub(crate) fn waive(&mut self, expr: ExprId, qualifier: Flags) -> bool {
        if !self.shader.flags(expr).contains(qualifier) {
            return false;
        }
        let Some((block, index)) = self.block_member_around(expr) else { return false };
        if self.waivers.members.insert((block, index, qualifier)) {
            self.waivers.variables.extend(self.shader.root(expr).map(|root| (root, qualifier)));
            let member = &self.shader.types[block].members[index as usize];
            let access = if qualifier == Flags::WRITE_ONLY { "reads" } else { "writes" };
            let keyword = qualifier.keyword().unwrap_or_default();
            let message = format!("this {access} `{}`, which is `{keyword}`", member.name);
            let report = Report::warning(codes::ACCESS, self.span(expr), message).related(member.span, "declared here");
            self.report(report.note(format!("it is compiled as if it were not `{keyword}`")));
        }
        true
    }

    /// The member of a block that `part` is, or is in.
    fn block_member_around(&self, mut part: ExprId) -> Option<(StructId, u32)> {
        loop {
            part = match self.shader[part].kind {
                ExprKind::Member(base, index)
                    if let Type::Struct(id) = self.ty(base)
                        && self.shader.types[id].block.is_some() =>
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

    pub(super) fn finish_waivers(&mut self) {
        for &(block, index, qualifier) in &self.waivers.members {
            self.shader.types.member_flags(block, index).remove(qualifier);
        }
        for &(variable, qualifier) in &self.waivers.variables {
            self.shader[variable].qualifiers.flags.remove(qualifier);
        }
    }
}

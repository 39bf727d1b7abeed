//! Names, sources and lines.

use spirea_diagnostic::codes;
use spirea_spirv::grammar::Op;

use super::composite::has_member;
use crate::rules::prelude::*;

codes! {
    /// `OpMemberName` names a member that its struct does not have.
    MEMBER_NAME = "member-name";
    /// `OpSourceContinued` does not follow the `OpSource` that it continues.
    SOURCE_CONTINUED = "source-continued";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        MemberName => |inst| has_member(inst, 1, MEMBER_NAME, inst.type_operand(0)?.declared_by(&[TypeStruct])?.ty),
        Line => |inst| inst.operand(0).result_of(&[String]).done(),
        SourceContinued => |inst| {
            let continues = inst.previous().is_some_and(|it| matches!(it.op(), Source | SourceContinued));
            ensure!(
                continues,
                inst,
                SOURCE_CONTINUED,
                "`OpSourceContinued` must directly follow the source that it continues"
            );
            Ok(())
        },
        _ => return None,
    })
}

//! The memory at device addresses, which has a layout as a storage buffer does.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Edit, Module, Op, Result};

use super::LayoutRules;
use super::cursor::Cursor;
use super::plan::Planner;
use crate::refusal::UNSUPPORTED_RESOURCE;

/// Gives each `Deref` a type whose bytes are where the host put them, for a target that packs vectors.
pub fn lower_addressed_memory(m: &mut Module, rules: LayoutRules) -> Result {
    let mut planner = Planner::new(rules);
    let mut cursors = FxHashMap::default();
    m.try_rewrite_all(|m, access| {
        let place = m.arg(access, 0);
        let memory = m.root(place);
        if m.op(memory) != Op::Deref {
            return Ok(Edit::Keep);
        }
        let refuse = |m: &Module| refuse_layout(m, rules, "at a device address");
        if let Entry::Vacant(entry) = cursors.entry(memory) {
            let plan = planner.plan_packed(m, m.ty(memory)).ok_or_else(|| refuse(m))?;
            entry.insert(Cursor::typed(m, memory, plan, &planner));
        }
        let cursor = cursors[&memory].follow(m, &planner, place);
        if m.op(access) != Op::AddressOf {
            return Ok(cursor.convert(m, &planner, access));
        }
        let start = cursor.start().ok_or_else(|| refuse(m))?;
        m.set_arg(access, 0, start);
        Ok(Edit::Keep)
    })
}

pub(super) fn refuse_layout(m: &Module, rules: LayoutRules, whereabouts: &str) -> Diagnostic {
    let language = rules.types.target.language;
    m.refuse(UNSUPPORTED_RESOURCE, format_args!("no type of {language} has this layout, which it needs {whereabouts}"))
        .help("use the std140, std430 or scalar layout with column-major matrices and no doubles, or one plain buffer")
}

//! Fixes the specialization constants that cannot be function constants.
//!
//! A function constant cannot size an array. The host sets the size of a threadgroup, so it can follow a constant that
//! is a dimension, but not an expression of them.

use rustc_hash::FxHashSet;
use spirea_back::lower::lengths::{WorkgroupLengths, lower_specialized_lengths};
use spirea_back::lower::overrides::check_default_lengths;
use spirea_back::refusal::FIXED_CONSTANT;
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::OverrideValues;
use spirea_ir::{Edit, EntryPoint, FixedConstant, Module, Op, Result, Value};

use crate::context::Context;

const MAX_INDEX: u32 = 65_535;

pub(super) fn fix_constants(m: &mut Module, cx: &mut Context) -> Result {
    check_default_lengths(m)?;
    lower_specialized_lengths(m, WorkgroupLengths::Fixed);
    if m.blocks[m.overrides].is_empty() {
        return Ok(());
    }
    let mut lengths = Vec::new();
    for index in 0..m.entry_points.len() {
        m.rewrite(m.functions[m.entry_points[index].function].body, |m, value| {
            if m.op(value) != Op::Require {
                return Edit::Keep;
            }
            lengths.push(m.arg(value, 0));
            Edit::Remove
        });
    }
    fix_all_behind(m, cx, lengths, "an array's length depends on it");

    let sizes = m.entry_points.iter().flat_map(|entry| entry.workgroup_size).map(|size| m.resolve(size));
    let computed = sizes.filter(|&size| constant_behind(m, size).is_none()).collect();
    fix_all_behind(m, cx, computed, "the size of the threadgroup is computed from it");

    let is_out_of_range = |&it: &Value| matches!(m.op(it), Op::Override(id) if id > MAX_INDEX);
    let out_of_range = m.blocks[m.overrides].iter().copied().filter(is_out_of_range).collect();
    fix_all_behind(m, cx, out_of_range, "no function constant has so high an index");
    Ok(())
}

/// The size of a kernel's threadgroups at the defaults, and the function constant that sets each dimension if one does.
pub(crate) fn threadgroup_size(m: &Module, entry: &EntryPoint) -> ([u32; 3], [Option<u32>; 3]) {
    let defaults = OverrideValues::defaults(m);
    let size = entry.workgroup_size.map(|it| defaults.get(m, it).map_or(1, |bits| bits as u32));
    (size, entry.workgroup_size.map(|it| constant_behind(m, m.resolve(it))))
}

/// The id of the override that `value` is, whatever its signedness.
fn constant_behind(m: &Module, mut value: Value) -> Option<u32> {
    while matches!(m.op(value), Op::Bitcast | Op::Let) {
        value = m.arg(value, 0);
    }
    if let Op::Override(id) = m.op(value) { Some(id) } else { None }
}

/// Gives each override that one of `pending` depends on its default for good.
fn fix_all_behind(m: &mut Module, cx: &mut Context, mut pending: Vec<Value>, reason: &str) {
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Op::Override(id) = m.op(value) else {
            pending.extend(m.args(value).filter(|&it| !m.op(it).is_literal() && seen.insert(it)));
            continue;
        };
        m[value].op = Op::Let;
        cx.fixed_constants.push(FixedConstant { id, value });
        if !cx.options.spec_constants.contains_key(&id) {
            let default = m.literal_numbers(m.arg(value, 0)).map_or(0.0, |numbers| numbers[0]);
            let message = format_args!("specialization constant {id} is fixed at {default}, since {reason}");
            let warning = Diagnostic::warning(FIXED_CONSTANT, message).at(m[value].origin);
            cx.report.warnings.push(warning.help(format_args!("`--spec-const {id}=VALUE` chooses the value")));
        }
    }
}

//! Specialization constants. Vulkan keeps them, and in OpenGL they are constants with their defaults.

use rustc_hash::FxHashMap;
use spirea_back::lower::lengths::{WorkgroupLengths, lower_specialized_lengths};
use spirea_back::lower::overrides::fix_overrides;
use spirea_back::refusal::{FIXED_CONSTANT, UNSUPPORTED_OPERATION};
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::OverrideValues;
use spirea_ir::passes::remove_dead_code;
use spirea_ir::{Edit, Global, Length, Module, Op, Result, Scalar, Type, Value};

use super::entry_point::at_start;
use crate::context::Context;

pub(super) fn lower_constants(m: &mut Module, cx: &mut Context) -> Result {
    if m.blocks[m.overrides].is_empty() {
        return Ok(());
    }
    for &value in &m.blocks[m.overrides] {
        if let (Op::Override(id), Some(default)) = (m.op(value), m.literal_numbers(m.arg(value, 0))) {
            cx.constants.push((id, m[value].name, default[0]));
        }
    }
    cx.constants.sort_by_key(|it| it.0);
    if !cx.is_vulkan() {
        fix_overrides(m)?;
        compute_in_functions(m, |m, value| !is_plain_constant(m, value));
        return Ok(());
    }
    name_workgroup_size(m, cx);
    compute_in_functions(m, is_beyond_specialization);
    if let Some(&value) = m.blocks[m.overrides].iter().find(|&&value| is_beyond_specialization(m, value)) {
        m.origin = m[value].origin;
        let error = m.refuse(UNSUPPORTED_OPERATION, "GLSL cannot compute the length of an array with this operation");
        return Err(error.help("fix the constants first, with `spirea opt --freeze-spec-const`"));
    }
    if let Some(value) = whole_specialized_array(m) {
        let message =
            "GLSL cannot copy an array whose length is specialized, so such arrays keep their default lengths";
        warn(cx, m[value].origin, message);
        lower_specialized_lengths(m, WorkgroupLengths::Overridable);
        m.rewrite_all(|m, value| if m.op(value) == Op::Require { Edit::Remove } else { Edit::Keep });
    }
    Ok(())
}

/// Whether it names a literal that no emulation will change.
fn is_plain_constant(m: &Module, value: Value) -> bool {
    let is_word = m.ty(value).scalar().is_some_and(|it| matches!(it.bits, 1 | 32));
    is_word && matches!(m.op(value), Op::Override(_) | Op::Let) && m.op(m.arg(value, 0)).is_literal()
}

/// Whether GLSL writes it with a function, which makes no specialization constant.
fn is_beyond_specialization(m: &Module, value: Value) -> bool {
    let (ty, operand) = (m.ty(value), m.ty(m.arg(value, 0)));
    match m.op(value) {
        Op::Math(_) => true,
        Op::Bitcast => !ty.is_integer() || !operand.is_integer(),
        Op::Select => operand != Type::BOOL,
        Op::Binary(_) | Op::Not => matches!(ty, Type::Vector(Scalar::BOOL, _)),
        _ => false,
    }
}

/// Has each function compute for itself the constants that `cannot_stay`, and all that depend on them.
fn compute_in_functions(m: &mut Module, cannot_stay: fn(&Module, Value) -> bool) {
    let mut moves = m.value_table::<bool>();
    for &value in &m.blocks[m.overrides] {
        moves[value] = cannot_stay(m, value) || m.args(value).any(|operand| moves[operand]);
    }
    // A length, and whatever it is computed from, has no function to go to.
    for array in m.types.arrays.values() {
        if let Length::Specialized { value, .. } = array.length {
            moves[m.resolve(value)] = false;
        }
    }
    for &value in m.blocks[m.overrides].iter().rev() {
        if !moves[value] {
            m.args(value).for_each(|operand| moves[operand] = false);
        }
    }
    let moved: Vec<_> = m.blocks[m.overrides].extract_if(.., |value| moves[*value]).collect();
    if moved.is_empty() {
        return;
    }
    for id in m.globals.handles() {
        let Global { place, initializer, .. } = m.globals[id];
        if moves.get(m.resolve(initializer)) == Some(&true) {
            m.globals[id].initializer = Value::NONE;
            at_start(m, |m| m.store(place, initializer));
        }
    }
    for function in m.live_functions() {
        if m.is_overgrown() {
            return;
        }
        let body = m.functions[function].body;
        let mut copies = FxHashMap::default();
        m.prepend(body, |m| {
            for &value in &moved {
                let copy = m.copy(value);
                m[copy].op = if let Op::Override(_) = m.op(value) { Op::Let } else { m.op(value) };
                copies.insert(value, copy);
                m.place(copy);
            }
        });
        m.rewrite(body, |m, value| {
            m.map_inputs(value, &mut |_, input| copies.get(&input).copied().unwrap_or(input));
            Edit::Keep
        });
    }
    remove_dead_code(m);
}

fn warn(cx: &mut Context, origin: u32, message: &str) {
    let help = "`--spec-const ID=VALUE` chooses another default";
    cx.report.warnings.push(Diagnostic::warning(FIXED_CONSTANT, message).at(origin).help(help));
}

/// A dimension is a literal, or the id of a constant.
fn name_workgroup_size(m: &mut Module, cx: &mut Context) {
    for axis in 0..3 {
        let size = m.resolve(m.entry_points[0].workgroup_size[axis]);
        let uncast = if m.op(size) == Op::Bitcast { m.arg(size, 0) } else { size };
        m.entry_points[0].workgroup_size[axis] = match m.op(uncast) {
            Op::Absent | Op::Constant(_) | Op::Override(_) => uncast,
            _ => {
                warn(
                    cx,
                    m[size].origin,
                    "GLSL cannot compute a workgroup's size from constants, so it keeps its default",
                );
                OverrideValues::defaults(m).literal(m, size).unwrap_or_else(|| m.u32(1))
            }
        };
    }
}

/// The first instruction that takes such an array as a value, or passes one to a function.
fn whole_specialized_array(m: &Module) -> Option<Value> {
    let is_specialized = |length| matches!(length, Length::Specialized { .. });
    if !m.types.arrays.values().iter().any(|array| is_specialized(array.length)) {
        return None;
    }
    let holds_one = |value| {
        m.types.find(m.ty(value), |ty: Type| m.types.as_array(ty).is_some_and(|it| is_specialized(it.length))).is_some()
    };
    let mut found = None;
    m.visit_all(|_, value| {
        let is_whole =
            |operand| (!m.op(operand).is_place() || matches!(m.op(value), Op::Call(_))) && holds_one(operand);
        if found.is_none() && (holds_one(value) || m.args(value).any(is_whole)) {
            found = Some(value);
        }
    });
    found
}

/// Until now, passes have gone by the default lengths.
pub(super) fn state_specialized_lengths(m: &mut Module) {
    for id in m.types.arrays.handles() {
        if let Length::Specialized { value, .. } = m.types.arrays[id].length {
            m.types.set_length(id, Length::Override(value));
        }
    }
}

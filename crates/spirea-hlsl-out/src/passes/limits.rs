//! Refuses the variables that are larger than a compiler takes.

use spirea_ir::analysis::Usage;
use spirea_ir::{Module, Op, Result, Space, Type, too_complex};

use crate::context::Context;

const MAX_GROUP_BYTES: u64 = 32 * 1024;
/// FXC gives each element of an array a register of its own.
const MAX_REGISTERS: u32 = 4096;

pub(super) fn check_limits(m: &mut Module, cx: &mut Context) -> Result {
    if m.globals.values().iter().any(|global| global.space == Space::Workgroup) {
        check_group_memory(m)?;
    }
    let is_long = |m: &Module, ty| matches!(ty, Type::Array(_)) && m.types.part_count(ty) > Some(MAX_REGISTERS);
    if !cx.model().is_for_fxc() || !m.types.arrays.handles().any(|id| is_long(m, Type::Array(id))) {
        return Ok(());
    }
    let mut first = None;
    m.visit_all(|_, value| {
        m.inputs(value, &mut |input| {
            let is_private = !matches!(m.op(input), Op::Global(id) if m.globals[id].space != Space::Private);
            if first.is_none() && is_private && m.types.find(m.ty(input), |it| is_long(m, it)).is_some() {
                first = Some(m[value].origin);
            }
        });
    });
    let Some(origin) = first else { return Ok(()) };
    m.origin = origin;
    let error = too_complex(m, format_args!("FXC has room for {MAX_REGISTERS} elements in a thread's own array"));
    Err(error.help("keep the array in a storage buffer, or use `--shader-model 6.0`"))
}

fn check_group_memory(m: &mut Module) -> Result {
    let usage = Usage::of(m);
    for entry in &m.entry_points {
        let globals = usage.globals_of(m, entry.function).into_iter().map(|id| m.globals[id]);
        let size: u64 = globals.filter(|it| it.space == Space::Workgroup).map(|it| bytes(m, m.ty(it.place))).sum();
        if size > MAX_GROUP_BYTES {
            m.origin = entry.origin;
            let message =
                format_args!("a thread group has {MAX_GROUP_BYTES} bytes of memory, and this one needs {size}");
            return Err(
                too_complex(m, message).help("use less; from model 6.2 a 16-bit number takes only its own size")
            );
        }
    }
    Ok(())
}

/// The support pass has bounded the number of parts.
fn bytes(m: &Module, ty: Type) -> u64 {
    match ty {
        Type::BOOL => 4,
        Type::Scalar(scalar) => scalar.bytes().into(),
        Type::Struct(_) => m.types.members(ty).iter().map(|member| bytes(m, member.ty)).sum(),
        _ => m.types.part_count(ty).map_or(0, |count| u64::from(count) * bytes(m, m.types.part(ty, 0))),
    }
}

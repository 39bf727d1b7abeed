//! Refuses the values, and the variables of an invocation, that are larger than Chrome makes a pipeline for.

use spirea_ir::{Module, Op, Result, Space, Type, Value, unsupported_type};

use crate::sizes::Sizes;

const MAX_BYTES: u64 = 1 << 16;

pub(super) fn check_value_sizes(m: &mut Module) -> Result {
    let Some((user, bytes)) = find_oversized(m) else { return Ok(()) };
    m.origin = m[user].origin;
    let message = format_args!("WebGPU allows a value or an invocation's variable {MAX_BYTES} bytes, not {bytes}");
    Err(unsupported_type(m, message).help("keep the data in a storage buffer, and access one element at a time"))
}

/// The first instruction that makes or uses one, with its size.
fn find_oversized(m: &Module) -> Option<(Value, u64)> {
    let mut sizes = Sizes::new(m, None);
    let mut composites = m.types.arrays.handles().map(Type::Array).chain(m.types.structs.handles().map(Type::Struct));
    if composites.all(|ty| sizes.of(ty) <= MAX_BYTES) {
        return None;
    }
    let mut found = None;
    m.visit_all(|_, user| {
        let mut check = |value: Value| {
            let is_limited = !matches!(m.op(value), Op::Global(id) if m.globals[id].space != Space::Private);
            let bytes = sizes.of(m.ty(value));
            found = found.or((is_limited && bytes > MAX_BYTES).then_some((user, bytes)));
        };
        check(user);
        m.inputs(user, &mut check);
    });
    found
}

//! Finds outputs that can hold only one number, and so need nothing of the target.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::{FunctionId, GlobalId, Module, Op, Space, Value};

/// Whether each number that `functions` put in `global`, or find there, is certainly `number`.
pub fn holds_only(m: &Module, functions: &[FunctionId], global: GlobalId, number: f64) -> bool {
    let writes = writes(m, functions);
    let mut pending = vec![m.globals[global].place];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        let written = writes.get(&value).into_iter().flatten();
        match m.op(value) {
            Op::Local => pending.extend(written),
            Op::Global(id) if matches!(m.globals[id].space, Space::Output | Space::Private) => {
                pending.extend(written);
                pending.extend(m.globals[id].initializer.get());
            }
            Op::Load => pending.push(m.root(m.arg(value, 0))),
            Op::Select => pending.extend(m.args(value).skip(1)),
            Op::Zero if number == 0.0 => {}
            _ if m.literal_numbers(value).is_some_and(|all| all.iter().all(|&it| it == number)) => {}
            _ => return false,
        }
    }
    true
}

/// For each variable, the values that are stored in it, and the other instructions that may write it.
fn writes(m: &Module, functions: &[FunctionId]) -> FxHashMap<Value, Vec<Value>> {
    let mut writes = FxHashMap::<_, Vec<_>>::default();
    for &function in functions {
        m.visit(m.functions[function].body, &mut |value| {
            let written = match m.op(value) {
                Op::Load => return,
                Op::Store => m.arg(value, 1),
                _ => value,
            };
            for place in m.args(value).filter(|&arg| m.op(arg).is_place()) {
                writes.entry(m.root(place)).or_default().push(written);
            }
        });
    }
    writes
}

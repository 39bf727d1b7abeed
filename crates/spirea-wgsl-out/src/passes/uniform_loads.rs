//! Mends the barriers that stand under a condition from workgroup memory, and refuses those that cannot be mended.
//!
//! A load of workgroup memory that all invocations make together can be made uniform. It then waits for the workgroup.

use rustc_hash::FxHashSet;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Edit, Effects, FunctionId, Module, Op, Result, Space, Type, Value, Values};

use super::uniformity::{Divergence, Mending, Subject, UNIFORM_LOAD, VARIES, analyse};
use super::variable_causes::CALLER;
use crate::context::Context;
use crate::refusal::NON_UNIFORM_BARRIER;

pub(super) fn prove_barriers_uniform(m: &mut Module, cx: &Context) -> Result {
    let mut mending = Mending::default();
    if analyse(m, cx, Subject::Barriers, &mending).is_ok() {
        return Ok(());
    }
    // A function that already waits asks nothing new of its callers by waiting more.
    mending.may_wait = waiting_functions(m);
    let mended = try_mending(m, cx, &mut mending).or_else(|_| {
        add_twins(m, &mut mending);
        try_mending(m, cx, &mut mending)
    });
    // No call leads to a twin yet.
    let mended = mended.map_err(|divergence| refuse(m, &divergence)).inspect_err(|_| _ = m.order_calls())?;
    m.rewrite_all(|m, value| match m.op(value) {
        _ if !mended.contains(&value) => Edit::Keep,
        Op::Call(callee) => {
            m[value].op = Op::Call(mending.twins[&callee]);
            Edit::Keep
        }
        _ => Edit::Replace(load_uniformly(m, m.arg(value, 0))),
    });
    m.order_calls();
    Ok(())
}

/// Mending a load whose address depends on a parameter asks the callers for a uniform argument, so that comes second.
fn try_mending(m: &Module, cx: &Context, mending: &mut Mending) -> std::result::Result<FxHashSet<Value>, Divergence> {
    mending.allowed = CALLER;
    analyse(m, cx, Subject::Barriers, mending).or_else(|divergence| {
        mending.allowed = !VARIES;
        analyse(m, cx, Subject::Barriers, mending).map_err(|_| divergence)
    })
}

fn waiting_functions(m: &Module) -> FxHashSet<FunctionId> {
    let mut waiting: FxHashSet<_> = m.entry_points.iter().map(|entry| entry.function).collect();
    m.visit_all(|function, value| match m.op(value) {
        Op::Barrier(_) => _ = waiting.insert(function),
        Op::Call(callee) if waiting.contains(&callee) => _ = waiting.insert(function),
        _ => {}
    });
    waiting
}

/// Gives a twin to each function that reads workgroup memory and does not wait, since some of its calls may not either.
fn add_twins(m: &mut Module, mending: &mut Mending) {
    let mut order = Vec::new();
    for function in m.live_functions() {
        let mut reads = false;
        m.visit(m.functions[function].body, &mut |value| {
            reads |= match m.op(value) {
                Op::Call(callee) => mending.twins.contains_key(&callee),
                Op::Store => false,
                _ => m.global_of(m.arg(value, 0)).is_some_and(|global| m.globals[global].space == Space::Workgroup),
            };
        });
        order.push(function);
        if reads && !mending.may_wait.contains(&function) {
            let twin = m.copy_function(function);
            m.functions[twin].name = m.derive_name(m.functions[function].name, "uniform");
            mending.twins.insert(function, twin);
            mending.may_wait.insert(twin);
            order.push(twin);
        }
    }
    m.call_order = order.into();
}

/// WGSL has no pointer to a component, so this loads its vector.
fn load_uniformly(m: &mut Module, place: Value) -> Value {
    let path: Values = m.path(place).collect();
    let whole = path.split_last().map(|(&last, outer)| (m.access(m.root(place), outer), last));
    match whole.filter(|it| matches!(m.ty(it.0), Type::Vector(..))) {
        Some((vector, component)) => {
            let vector = load_uniformly(m, vector);
            m.extract(vector, component)
        }
        None => {
            let ty = m.ty(place).held();
            m.call_intrinsic(UNIFORM_LOAD, Effects::all(), ty, &[place])
        }
    }
}

fn refuse(m: &Module, &Divergence { barrier, branch }: &Divergence) -> Diagnostic {
    let mut error = m
        .refuse(NON_UNIFORM_BARRIER, "WGSL cannot see that every invocation reaches this barrier")
        .at(m[barrier].origin)
        .help("make the branches around it depend only on uniforms, read-only buffers and the workgroup's id");
    if branch != Value::NONE {
        error = error.related(m[branch].origin, "this condition may differ between invocations");
    }
    let (mut exit, mut holds_barrier) = (None, false);
    for child in m.children(branch) {
        m.visit(child, &mut |value| {
            exit = exit.or(m.op(value).is_jump().then_some(value));
            holds_barrier |= value == barrier;
        });
    }
    match exit.filter(|&exit| !holds_barrier && m[exit].origin != m[branch].origin) {
        Some(exit) => error.related(m[exit].origin, "so some may leave here"),
        None => error,
    }
}

//! Demotion to a helper. OpenGL has only `discard`, after which the neighbours' derivatives are undefined.
//!
//! So a shader with derivatives sets a flag instead, writes no memory while that is set, and discards as it returns.

use spirea_ir::{Binary, BuiltIn, Edit, Effects, Image, Module, Op, Result, Space, Stage, Type, Value};

use super::entry_point::at_each_exit;
use crate::context::Context;
use crate::features::Feature;

pub(super) fn lower_demotion(m: &mut Module, cx: &mut Context) -> Result {
    if m.entry_points[0].stage != Stage::Fragment {
        return Ok(());
    }
    let mut first = None;
    m.visit_all(|_, value| first = first.or(matches!(m.op(value), Op::Demote | Op::IsHelper).then_some(value)));
    let Some(first) = first else { return Ok(()) };
    m.origin = m[first].origin;
    if cx.is_vulkan() {
        cx.features.need(m, Feature::Demote);
        let ask = |m: &mut Module| m.call_intrinsic("helperInvocationEXT", Effects::all(), Type::BOOL, &[]);
        m.rewrite_all(|m, value| if asks_for_helper(m, value) { Edit::Replace(ask(m)) } else { Edit::Keep });
        return Ok(());
    }
    let mut needs_helpers = false;
    m.visit_all(|_, value| needs_helpers |= m.effects(value) == Effects::CONVERGES || asks_for_helper(m, value));
    if needs_helpers {
        defer_discard(m);
    }
    Ok(())
}

fn asks_for_helper(m: &Module, value: Value) -> bool {
    let is_built_in = |id| m.globals[id].io.built_in == Some(BuiltIn::HelperInvocation);
    m.op(value) == Op::IsHelper || m.op(value) == Op::Load && m.global_of(m.arg(value, 0)).is_some_and(is_built_in)
}

fn writes_memory(m: &Module, value: Value) -> bool {
    match m.op(value) {
        Op::Store => m.global_of(m.arg(value, 0)).is_some_and(|id| m.globals[id].space == Space::Storage),
        op => matches!(op, Op::Atomic(..) | Op::Image(Image::Store)),
    }
}

fn defer_discard(m: &mut Module) {
    let name = m.add_name("is_demoted");
    let global = m.add_global(name, Type::BOOL, Space::Private);
    m.globals[global].initializer = m.bool(false);
    let flag = m.globals[global].place;
    m.rewrite_all(|m, value| {
        if m.op(value) == Op::Demote {
            let set = m.bool(true);
            m.store(flag, set);
            Edit::Remove
        } else if asks_for_helper(m, value) {
            let (was_helper, is_demoted) = (m.read_built_in(BuiltIn::HelperInvocation, Type::BOOL), m.load(flag));
            Edit::Replace(m.binary(Binary::Or, was_helper, is_demoted))
        } else if writes_memory(m, value) {
            let is_demoted = m.load(flag);
            let is_alive = m.not(is_demoted);
            m.if_then(is_alive, |m| m.place(value));
            Edit::Remove
        } else {
            Edit::Keep
        }
    });
    at_each_exit(m, true, |m| {
        let is_demoted = m.load(flag);
        m.if_then(is_demoted, |m| m.statement(Op::Kill, &[]));
    });
}

//! Keeps a flag that says whether a fragment is a helper, and has writes wait on it.
//!
//! Some GPUs go on writing after `discard_fragment`. In a helper no compare-exchange succeeds, so its loop would not end.

use spirea_ir::analysis::Usage;
use spirea_ir::{Atomic, BuiltIn, Edit, Effects, Global, Has, Image, Module, Op, Result, Space, Stage, Type, Value};

use super::atomics::needs_loop;
use super::memory::is_on_device;
use crate::context::Context;

pub(super) fn keep_helpers_from_writing(m: &mut Module, cx: &mut Context) -> Result {
    let may_matter = |it: &Global| match it.space {
        Space::Storage => true,
        Space::Handle => matches!(m.types.without_arrays(m.ty(it.place)), Type::Texture(it) if it.storage.is_some()),
        _ => it.io.built_in == Some(BuiltIn::HelperInvocation),
    };
    if !m.entry_points.iter().any(|entry| entry.stage == Stage::Fragment)
        || !m.has(Has::RARE | Has::OTHER_WIDTH) && !m.globals.values().iter().any(may_matter)
    {
        return Ok(());
    }
    let (mut discards, mut writes, mut asks) = (false, false, false);
    m.visit_all(|_, value| {
        discards |= m.op(value) == Op::Demote;
        writes |= is_write(m, value);
        asks |= is_question(m, value) || needs_loop(m, cx, value);
    });
    if !(asks || discards && writes) {
        return Ok(());
    }
    let flag = add_flag(m, asks);
    let is_in_fragment_shader = Usage::of(m).reached_from(m, |stage| stage == Stage::Fragment);
    for function in m.live_functions().into_iter().filter(|&it| is_in_fragment_shader[it]) {
        m.rewrite(m.functions[function].body, |m, value| {
            if m.op(value) == Op::Demote {
                let set = m.bool(true);
                m.store(flag, set);
            } else if is_question(m, value) {
                return Edit::Replace(m.load(flag));
            } else if discards && is_write(m, value) || needs_loop(m, cx, value) {
                return Edit::Replace(unless(m, flag, value));
            }
            Edit::Keep
        });
    }
    Ok(())
}

fn is_write(m: &Module, value: Value) -> bool {
    match m.op(value) {
        Op::Store => is_on_device(m, m.arg(value, 0)),
        Op::Atomic(op, _) => op != Atomic::Load,
        op => op == Op::Image(Image::Store),
    }
}

fn is_question(m: &Module, value: Value) -> bool {
    let is_built_in = |global| m.globals[global].io.built_in == Some(BuiltIn::HelperInvocation);
    match m.op(value) {
        Op::Load => m.ty(value) == Type::BOOL && m.global_of(m.arg(value, 0)).is_some_and(is_built_in),
        op => op == Op::IsHelper,
    }
}

/// Without `covers_helpers_from_start`, only a discard sets it.
fn add_flag(m: &mut Module, covers_helpers_from_start: bool) -> Value {
    let name = m.add_name("is_helper");
    let global = m.add_global(name, Type::BOOL, Space::Private);
    let flag = m.globals[global].place;
    for index in 0..m.entry_points.len() {
        if covers_helpers_from_start && m.entry_points[index].stage == Stage::Fragment {
            m.origin = m.entry_points[index].origin;
            m.prepend(m.functions[m.entry_points[index].function].body, |m| {
                let is_helper = m.call_intrinsic("simd_is_helper_thread", Effects::CONVERGES, Type::BOOL, &[]);
                m.store(flag, is_helper);
            });
        }
    }
    flag
}

/// Does `write` only where `flag` is clear, and gives its result.
fn unless(m: &mut Module, flag: Value, write: Value) -> Value {
    let (copy, ty) = (m.copy(write), m.ty(write));
    let result = (ty != Type::Void).then(|| m.named_local("previous", ty));
    let is_helper = m.load(flag);
    let is_live = m.not(is_helper);
    m.if_then(is_live, |m| {
        m.place(copy);
        result.into_iter().for_each(|result| m.store(result, copy));
    });
    result.map_or(Value::NONE, |result| m.load(result))
}

//! Turns barriers into WGSL's three, each of which waits for the workgroup and orders one kind of memory.

use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_back::resource::Access;
use spirea_ir::analysis::{Scopes, Usage};
use spirea_ir::{Edit, Effects, Has, Module, Op, Result, Scope, Space, Stage, Type, Value};

use super::lockstep::mask_divergence;
use super::uniform_loads::prove_barriers_uniform;
use crate::context::Context;

pub(super) fn lower_barriers(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::BARRIER) {
        return Ok(());
    }
    let writes = |space| cx.resources.iter().any(|it| it.access != Access::Read && m.globals[it.global].space == space);
    let (writes_buffers, writes_images) = (writes(Space::Storage), writes(Space::Handle));
    let is_in_graphics = Usage::of(m).reached_from(m, |stage| stage != Stage::Compute);
    for function in m.live_functions() {
        let is_compute = !is_in_graphics[function];
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Barrier(mut barrier) = m.op(value) else { return Ok(Edit::Keep) };
            // Memory that nothing writes needs no order.
            let is_shared = barrier.scope != Scope::Invocation;
            barrier.orders_workgroup &= is_shared && is_compute;
            barrier.orders_buffers &= is_shared && writes_buffers;
            barrier.orders_images &= is_shared && writes_images;
            let orders_resources = barrier.orders_buffers || barrier.orders_images;
            if !orders_resources && !barrier.orders_workgroup && barrier.waits < Some(Scope::Workgroup) {
                return Ok(Edit::Remove);
            }
            if !is_compute {
                let error = m.refuse(UNSUPPORTED_OPERATION, "WGSL has barriers only in compute shaders");
                return Err(error.help("split the work into two passes"));
            }
            m[value].op = Op::Barrier(barrier);
            Ok(Edit::Keep)
        })?;
    }
    let mut proof = prove_barriers_uniform(m, cx);
    if proof.is_err() && !cx.deferrable_barriers.is_empty() {
        defer_barriers(m, cx);
        proof = prove_barriers_uniform(m, cx);
    }
    if proof.is_err() {
        mask_divergence(m, cx);
        prove_barriers_uniform(m, cx)?;
    }
    emit_calls(m);
    Ok(())
}

/// A barrier that only orders memory may stand in any branch, but WGSL's all wait. So those that wait do its work.
fn defer_barriers(m: &mut Module, cx: &Context) {
    let mut workgroup = false;
    let mut buffers = false;
    let mut images = false;
    m.rewrite_all(|m, value| match m.op(value) {
        Op::Barrier(barrier) if cx.deferrable_barriers.contains(&value) => {
            workgroup |= barrier.orders_workgroup;
            buffers |= barrier.orders_buffers;
            images |= barrier.orders_images;
            Edit::Remove
        }
        _ => Edit::Keep,
    });
    m.rewrite_all(|m, value| {
        if let Op::Barrier(barrier) = &mut m[value].op {
            barrier.orders_workgroup |= workgroup;
            barrier.orders_buffers |= buffers;
            barrier.orders_images |= images;
        }
        Edit::Keep
    });
}

fn emit_calls(m: &mut Module) {
    // The calls since the last instruction of another kind. One of each is enough.
    let mut run = Vec::new();
    let mut previous = Value::NONE;
    let scopes = Scopes::of(m);
    m.rewrite_all(|m, value| {
        let Op::Barrier(barrier) = m.op(value) else { return Edit::Keep };
        if !scopes.sees(value, previous) || scopes.position(value) != scopes.position(previous) + 1 {
            run.clear();
        }
        previous = value;
        let only_waits = !barrier.orders_buffers && !barrier.orders_images;
        let calls = [
            ("storageBarrier", barrier.orders_buffers),
            ("textureBarrier", barrier.orders_images),
            ("workgroupBarrier", barrier.orders_workgroup || only_waits),
        ];
        for (name, is_needed) in calls {
            if is_needed && !run.contains(&name) {
                run.push(name);
                m.call_intrinsic(name, Effects::all(), Type::Void, &[]);
            }
        }
        Edit::Remove
    });
}

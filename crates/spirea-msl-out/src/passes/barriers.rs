//! Leaves only barriers that wait. Metal has no other, so those also order the memory of the ones that do not.

use rustc_hash::FxHashSet;
use spirea_back::approximation::Approximation;
use spirea_back::lower::device_barriers::{check_device_barriers, is_coherent};
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::analysis::Usage;
use spirea_ir::{Barrier, Edit, Has, Module, Op, Result, Scope, Stage, Value};

use crate::context::Context;

pub(super) fn lower_barriers(m: &mut Module, cx: &mut Context) -> Result {
    let mut deferrable = check_device_barriers(m, &cx.resources, &mut cx.report)?;
    add_neighbours_of_waits(m, &mut deferrable);
    let has_coherent_addresses = has_coherent_addresses(m);
    let usage = Usage::of(m);
    let is_in_vertex_shader = usage.reached_from(m, |stage| stage == Stage::Vertex);
    let is_in_compute = usage.reached_from(m, |stage| stage == Stage::Compute);
    let mut deferred = Vec::new();
    for function in m.live_functions() {
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Barrier(barrier) = m.op(value) else { return Ok(Edit::Keep) };
            let orders_addresses = has_coherent_addresses && barrier.orders_buffers && barrier.scope == Scope::Device;
            if orders_addresses || !is_in_compute[function] && !waits(barrier) {
                cx.report.approximate(m, Approximation::DeviceBarrier)?;
            }
            if waits(barrier) && is_in_vertex_shader[function] {
                let error = m.refuse(UNSUPPORTED_OPERATION, "MSL has no barriers in vertex functions");
                return Err(error.help("do this work in a compute shader"));
            } else if waits(barrier) {
                return Ok(Edit::Keep);
            } else if is_in_compute[function] && !deferrable.contains(&value) {
                cx.report.approximate(m, Approximation::RelaxedAtomics)?;
            }
            deferred.push(barrier);
            Ok(Edit::Remove)
        })?;
    }
    let Some(deferred) = deferred.into_iter().reduce(also_ordering) else { return Ok(()) };
    m.rewrite_all(|m, value| {
        if let Op::Barrier(barrier) = &mut m[value].op {
            *barrier = also_ordering(*barrier, deferred);
        }
        Edit::Keep
    });
    Ok(())
}

fn waits(barrier: Barrier) -> bool {
    barrier.waits > Some(Scope::Invocation)
}

fn also_ordering(barrier: Barrier, other: Barrier) -> Barrier {
    Barrier {
        orders_workgroup: barrier.orders_workgroup || other.orders_workgroup,
        orders_buffers: barrier.orders_buffers || other.orders_buffers,
        orders_images: barrier.orders_images || other.orders_images,
        ..barrier
    }
}

/// Adds the barriers that have nothing but others between them and one that waits for the whole workgroup.
fn add_neighbours_of_waits(m: &Module, deferrable: &mut FxHashSet<Value>) {
    let is_barrier = |value: Value| matches!(m.op(value), Op::Barrier(_));
    let is_wait = |&value: &Value| matches!(m.op(value), Op::Barrier(it) if it.waits >= Some(Scope::Workgroup));
    let runs = m.blocks.values().iter().flat_map(|block| block.chunk_by(|&a, &b| is_barrier(a) && is_barrier(b)));
    deferrable.extend(runs.filter(|run| run.iter().any(is_wait)).flatten());
}

/// Whether other workgroups may see some access at a device address.
pub(super) fn has_coherent_addresses(m: &Module) -> bool {
    let mut found = false;
    if m.has(Has::OTHER_WIDTH) {
        m.visit_all(|_, access| {
            let place = m.arg(access, 0);
            if m.op(m.root(place)) == Op::Deref {
                let member = |(ty, index)| m.types.members(ty).get(m.constant_index(index)? as usize);
                let mut members = m.steps(place).filter_map(member);
                found |= is_coherent(m[access].marks) || members.any(|it| is_coherent(it.marks));
            }
        });
    }
    found
}

//! Finds whether a barrier for the whole device orders anything that one for the workgroup would not.
//!
//! Workgroups can pass data to each other only through a coherent resource that the shader both writes and reads.

use rustc_hash::FxHashMap;
use spirea_back::approximation::Approximation;
use spirea_back::descriptor::Source;
use spirea_back::resource::Resource;
use spirea_ir::analysis::Usage;
use spirea_ir::{Atomic, Edit, Has, Image, Marks, Module, Op, Result, Scope, Space, Stage, Value};

use crate::context::Context;

pub(super) fn check_device_barriers(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::BARRIER) {
        return Ok(());
    }
    let channels = find_channels(m, cx);
    let (has_buffer, has_image) = (channels.contains(&Space::Storage), channels.contains(&Space::Handle));
    let is_in_compute = Usage::of(m).reached_from(m, |stage| stage == Stage::Compute);
    for function in m.live_functions() {
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Barrier(barrier) = m.op(value) else { return Ok(Edit::Keep) };
            let orders_channel = barrier.orders_buffers && has_buffer || barrier.orders_images && has_image;
            if !is_in_compute[function] {
                // There is no workgroup to order memory for.
                return Ok(if orders_channel || barrier.waits.is_some() { Edit::Keep } else { Edit::Remove });
            } else if orders_channel && barrier.scope == Scope::Device {
                cx.report.approximate(m, Approximation::DeviceBarrier)?;
            }
            Ok(Edit::Keep)
        })?;
    }
    Ok(())
}

#[derive(Default)]
struct Traffic {
    is_coherent: bool,
    is_read: bool,
    is_written: bool,
}

/// The space of each descriptor that can carry data between workgroups. Several variables may be one descriptor.
fn find_channels(m: &Module, cx: &Context) -> Vec<Space> {
    let is_coherent = |marks: Marks| marks.intersects(Marks::COHERENT | Marks::VOLATILE);
    let has_such_member = |ty| m.types.members(ty).iter().any(|member| is_coherent(member.marks));
    let is_declared_so =
        |variable: Value| is_coherent(m[variable].marks) || m.types.find(m.ty(variable), has_such_member).is_some();
    let describe = |it: &Resource| (it.global, (it.source, is_declared_so(m.globals[it.global].place)));
    let sources: FxHashMap<_, _> = cx.resources.iter().map(describe).collect();
    let mut traffic = FxHashMap::<(Source, Space), Traffic>::default();
    m.visit_all(|_, access| {
        let Some(global) = m.global_of(m.arg(access, 0)).filter(|global| sources.contains_key(global)) else { return };
        let op = m.op(access);
        let (reads, writes) = match op {
            Op::Load | Op::Image(Image::Load) | Op::Atomic(Atomic::Load, _) => (true, false),
            Op::Store | Op::Image(Image::Store) | Op::Atomic(Atomic::Store, _) => (false, true),
            Op::Atomic(..) => (true, true),
            _ => return,
        };
        let (source, is_declared_coherent) = sources[&global];
        let seen = traffic.entry((source, m.globals[global].space)).or_default();
        seen.is_coherent |= is_declared_coherent || is_coherent(m[access].marks);
        // Atomic loads and stores have no use but to pass data on.
        seen.is_coherent |= matches!(op, Op::Atomic(Atomic::Load | Atomic::Store, _));
        seen.is_read |= reads;
        seen.is_written |= writes;
    });
    traffic.into_iter().filter(|(_, it)| it.is_coherent && it.is_read && it.is_written).map(|(key, _)| key.1).collect()
}

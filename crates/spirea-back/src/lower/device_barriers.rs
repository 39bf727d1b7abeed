//! Finds what each barrier's order of memory can matter to.
//!
//! Workgroups can pass data to each other only through a channel: a coherent resource that the shader both writes and
//! reads. Within a workgroup, invocations learn of a write by waiting for each other, or from an atomic's result.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::analysis::{TypeSearch, Usage};
use spirea_ir::{
    Atomic, Edit, FunctionId, GlobalId, Has, Image, Marks, Module, Op, Result, Scope, Space, Stage, Value,
};

use crate::approximation::Approximation;
use crate::descriptor::Source;
use crate::report::Report;
use crate::resource::Resource;

/// The kinds of resource that are channels for some entry point.
#[derive(Clone, Copy, Default)]
struct Channels {
    buffer: bool,
    image: bool,
}

/// For a target that orders memory only within a workgroup. Returns the barriers that only order memory, and whose work
/// can wait until the workgroup next does.
pub fn check_device_barriers(m: &mut Module, resources: &[Resource], report: &mut Report) -> Result<FxHashSet<Value>> {
    let mut deferrable = FxHashSet::default();
    let usage = Usage::of(m);
    let declarations = declarations(m, resources);
    let mut channels = m.functions.small_table::<Channels>();
    for entry in &m.entry_points {
        let functions = usage.functions_of(m, entry.function);
        let spaces = find_channels(m, &functions, &declarations);
        for function in functions {
            channels[function].buffer |= spaces.contains(&Space::Storage);
            channels[function].image |= spaces.contains(&Space::Handle);
        }
    }
    let is_in_compute = usage.reached_from(m, |stage| stage == Stage::Compute);
    let signals = uses_result_of_atomic(m);
    for function in m.live_functions() {
        let Channels { buffer, image } = channels[function];
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Barrier(barrier) = m.op(value) else { return Ok(Edit::Keep) };
            let orders_channel = barrier.orders_buffers && buffer || barrier.orders_images && image;
            if !is_in_compute[function] {
                // There is no workgroup to order memory for.
                return Ok(if orders_channel || barrier.waits.is_some() { Edit::Keep } else { Edit::Remove });
            }
            if orders_channel && barrier.scope == Scope::Device {
                report.approximate(m, Approximation::DeviceBarrier)?;
            }
            if barrier.waits.is_none() && !(signals && (orders_channel || barrier.orders_workgroup)) {
                deferrable.insert(value);
            }
            Ok(Edit::Keep)
        })?;
    }
    Ok(deferrable)
}

fn uses_result_of_atomic(m: &Module) -> bool {
    let mut is_used = false;
    if m.has(Has::ATOMIC) {
        m.visit_all(|_, value| m.inputs(value, &mut |input| is_used |= matches!(m.op(input), Op::Atomic(..))));
    }
    is_used
}

pub fn is_coherent(marks: Marks) -> bool {
    marks.intersects(Marks::COHERENT | Marks::VOLATILE)
}

/// For each resource, its source and whether it is declared coherent.
type Declarations = FxHashMap<GlobalId, (Source, bool)>;

fn declarations(m: &Module, resources: &[Resource]) -> Declarations {
    let mut is_coherent = declared_coherence(m);
    resources.iter().map(|it| (it.global, (it.source, is_coherent(m.globals[it.global].place)))).collect()
}

/// Tells of a variable whether it, or a member in it, is coherent or volatile.
pub fn declared_coherence(m: &Module) -> impl FnMut(Value) -> bool {
    let mut members = TypeSearch::new(&|types, ty| types.members(ty).iter().any(|member| is_coherent(member.marks)));
    move |variable| is_coherent(m[variable].marks) || members.finds(&m.types, m.ty(variable))
}

#[derive(Default)]
struct Traffic {
    is_coherent: bool,
    is_read: bool,
    is_written: bool,
}

/// The space of each descriptor that `functions` make a channel of. Several variables may be one descriptor.
#[cold]
fn find_channels(m: &Module, functions: &[FunctionId], sources: &Declarations) -> Vec<Space> {
    let mut traffic = FxHashMap::<(Source, Space), Traffic>::default();
    let mut record = |access| {
        let (place, _) = m.texture_and_sampler(m.arg(access, 0));
        let Some(global) = m.global_of(place).filter(|global| sources.contains_key(global)) else { return };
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
    };
    functions.iter().for_each(|&function| m.visit(m.functions[function].body, &mut record));
    traffic.into_iter().filter(|(_, it)| it.is_coherent && it.is_read && it.is_written).map(|(key, _)| key.1).collect()
}

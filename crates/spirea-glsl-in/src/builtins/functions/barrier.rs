//! Barriers for execution and for memory.

use spirea_spirv::grammar::{MemorySemantics as Semantics, Op, Scope};

use super::semantics::{ALL_MEMORY, WITH_PEERS};
use super::subgroup::BASIC;
use crate::availability::{Availability, Stages, since, with};
use crate::builtins::lowering::Lowering;
use crate::builtins::overload::{Overload, Row, Rule, fixed};
use crate::builtins::shorthand::{INT, VOID};
use crate::extensions::Extension::*;

/// A barrier, with the scope and the memory that it has when a call names none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    pub op: Op,
    pub scope: Scope,
    pub memory: Semantics,
}

const BUFFERS: Semantics = Semantics::UniformMemory;
const IMAGES: Semantics = Semantics::ImageMemory;
const SHARED: Semantics = Semantics::WorkgroupMemory;
const CORE: Availability = since(420, 310).or(&[ARB_shader_image_load_store, ARB_compute_shader]);
const IN_WORKGROUP: Availability = CORE.only_in(Stages::WORKGROUP);
const SCOPED: Availability = with(&[KHR_memory_scope_semantics]);
const SPLIT: Availability = with(&[EXT_split_barrier]).only_in(Stages::WORKGROUP);

pub(super) const FUNCTIONS: &[Row] = &[
    (
        "barrier",
        &[plain(Op::ControlBarrier, Scope::Workgroup, SHARED, since(0, 0).only_in(WITH_PEERS))
            .checked(Rule::BarrierPlace)],
    ),
    ("controlBarrier", &[scoped(Op::ControlBarrier, SCOPED)]),
    ("controlBarrierArrive", &split(Op::ControlBarrierArriveEXT)),
    ("controlBarrierWait", &split(Op::ControlBarrierWaitEXT)),
    ("memoryBarrier", &[on_memory(Scope::Device, ALL_MEMORY, CORE), scoped(Op::MemoryBarrier, SCOPED)]),
    ("memoryBarrierBuffer", &[on_memory(Scope::Device, BUFFERS, CORE)]),
    ("memoryBarrierImage", &[on_memory(Scope::Device, IMAGES, CORE)]),
    ("memoryBarrierShared", &[on_memory(Scope::Device, SHARED, IN_WORKGROUP)]),
    ("groupMemoryBarrier", &[on_memory(Scope::Workgroup, ALL_MEMORY, IN_WORKGROUP)]),
    ("subgroupBarrier", &[in_subgroup(Op::ControlBarrier, ALL_MEMORY, BASIC)]),
    ("subgroupMemoryBarrier", &[in_subgroup(Op::MemoryBarrier, ALL_MEMORY, BASIC)]),
    ("subgroupMemoryBarrierBuffer", &[in_subgroup(Op::MemoryBarrier, BUFFERS, BASIC)]),
    ("subgroupMemoryBarrierImage", &[in_subgroup(Op::MemoryBarrier, IMAGES, BASIC)]),
    ("subgroupMemoryBarrierShared", &[in_subgroup(Op::MemoryBarrier, SHARED, BASIC.only_in(Stages::WORKGROUP))]),
];

const fn plain(op: Op, scope: Scope, memory: Semantics, availability: Availability) -> Overload {
    fixed(VOID, &[], Lowering::Barrier(Barrier { op, scope, memory })).available(availability)
}

const fn on_memory(scope: Scope, memory: Semantics, availability: Availability) -> Overload {
    plain(Op::MemoryBarrier, scope, memory, availability)
}

const fn in_subgroup(op: Op, memory: Semantics, availability: Availability) -> Overload {
    plain(op, Scope::Subgroup, memory, availability).checked(Rule::Subgroups)
}

const fn scoped(op: Op, availability: Availability) -> Overload {
    let parameters: &[_] = if matches!(op, Op::MemoryBarrier) { &[INT; 3] } else { &[INT; 4] };
    let barrier = Barrier { op, scope: Scope::Device, memory: Semantics::empty() };
    fixed(VOID, parameters, Lowering::Barrier(barrier)).available(availability).checked(Rule::ScopedBarrier)
}

const fn split(op: Op) -> [Overload; 2] {
    [plain(op, Scope::Workgroup, SHARED, SPLIT), scoped(op, SPLIT)]
}

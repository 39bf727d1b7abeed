//! Barriers for execution and for memory.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::{MemorySemantics as Semantics, Op, Scope};

use super::semantics::{
    ALL_MEMORY, WITH_PEERS, check_execution_scope, check_memory_order, scope, semantics, widest_scope,
};
use super::subgroup::{BASIC, require_subgroups};
use crate::Stage;
use crate::availability::{Availability, Stages, since, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::{Lowering, finish};
use crate::builtins::overload::{Overload, Row, fixed};
use crate::builtins::shorthand::*;
use crate::check::Checker;
use crate::codes;
use crate::emit::Emitter;
use crate::extensions::Extension::*;
use crate::tree::ExprId;

/// A barrier, with the scope and the memory that it has when a call names none.
#[derive(Clone, Copy, Debug)]
pub(in crate::builtins) struct Barrier {
    op: Op,
    scope: Scope,
    memory: Semantics,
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
        &[plain(Op::ControlBarrier, Scope::Workgroup, SHARED, since(0, 0).only_in(WITH_PEERS)).checked(check_place)],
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
    plain(op, Scope::Subgroup, memory, availability).checked(require_subgroups)
}

const fn scoped(op: Op, availability: Availability) -> Overload {
    let parameters: &[_] = if matches!(op, Op::MemoryBarrier) { &[INT; 3] } else { &[INT; 4] };
    let barrier = Barrier { op, scope: Scope::Device, memory: Semantics::empty() };
    fixed(VOID, parameters, Lowering::Barrier(barrier)).available(availability).checked(check_scoped)
}

const fn split(op: Op) -> [Overload; 2] {
    [plain(op, Scope::Workgroup, SHARED, SPLIT), scoped(op, SPLIT)]
}

impl Barrier {
    pub(in crate::builtins) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId]) -> Id {
        let mut operands = SmallVec::<[Id; 3]>::new();
        let semantics = match arguments.split_last_chunk::<2>() {
            Some((scopes, given)) => {
                operands.extend(scopes.iter().map(|&argument| scope(emitter, argument)));
                semantics(emitter.shader, given)
            }
            None => {
                let (memory_scope, semantics) = self.defaults(emitter);
                if self.op != Op::MemoryBarrier {
                    operands.push(emitter.scope(self.scope));
                }
                operands.push(emitter.scope(memory_scope));
                semantics
            }
        };
        operands.push(emitter.uint(semantics.bits()));
        finish(emitter, self.op, VOID, &operands)
    }

    /// The memory scope and the semantics of a call with no arguments.
    fn defaults(self, emitter: &Emitter) -> (Scope, Semantics) {
        let order = match self.op {
            Op::ControlBarrierArriveEXT => Semantics::Release,
            Op::ControlBarrierWaitEXT => Semantics::Acquire,
            _ => Semantics::AcquireRelease,
        };
        match (self.scope, emitter.stage) {
            (Scope::Workgroup, Stage::TessellationControl) if emitter.shader.has_vulkan_memory_model => {
                (Scope::Workgroup, order | Semantics::OutputMemory)
            }
            (Scope::Workgroup, Stage::TessellationControl) => (Scope::Invocation, Semantics::empty()),
            (Scope::Device, _) => (widest_scope(emitter.shader), order | self.memory),
            (scope, _) => (scope, order | self.memory),
        }
    }
}

fn check_scoped(cx: &mut Checker, call: &Call) {
    let Lowering::Barrier(barrier) = call.lowering else { return };
    if barrier.op != Op::MemoryBarrier {
        check_execution_scope(cx, call, 0);
    }
    check_memory_order(cx, call, barrier.op, call.arguments.len() - 3);
}

fn check_place(cx: &mut Checker, call: &Call) {
    if cx.stage == Stage::TessellationControl {
        require_top_of_main(cx, call);
    }
}

/// Reports a call that some invocations might not reach, or reach twice.
pub(super) fn require_top_of_main(cx: &mut Checker, call: &Call) {
    let place = match () {
        () if !cx.is_in_main => "outside `main`",
        () if cx.control_depth > 0 => "in a branch or a loop",
        () if cx.has_returned => "after a `return`",
        () => return,
    };
    cx.error(codes::CONTROL_FLOW, call.span, format!("a {} shader cannot call `{}` {place}", cx.stage, call.name));
}

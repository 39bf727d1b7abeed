//! The signatures and rules of scopes and memory semantics.

use spirea_spirv::grammar::{MemorySemantics as Semantics, Op, Scope};

use super::call::Call;
use crate::availability::Stages;
use crate::builtins::functions::semantics::{STORAGE, WITH_PEERS};
use crate::check::Checker;
use crate::options::Stage;

const ACQUIRING: Semantics = Semantics::Acquire.union(Semantics::AcquireRelease);
const RELEASING: Semantics = Semantics::Release.union(Semantics::AcquireRelease);
const ORDERS: Semantics = ACQUIRING.union(RELEASING);
const MODIFIERS: Semantics = Semantics::MakeAvailable.union(Semantics::MakeVisible).union(Semantics::Volatile);

/// Checks a scope, and gives it if this stage has it.
fn check_scope(cx: &mut Checker, call: &Call, index: usize) -> Option<Scope> {
    let scope = Scope::from_word(call.constant(cx, index, "scope")? as u32);
    let stages = match scope {
        None | Some(Scope::CrossDevice) => Stages::empty(),
        Some(Scope::Workgroup) => WITH_PEERS,
        Some(Scope::ShaderCallKHR) => Stages::RAY_TRACING,
        Some(_) => Stages::all(),
    };
    if !stages.has(cx.stage) {
        let fault = format!("needs a `gl_Scope*` value that the {} stage has", cx.stage);
        call.reject_argument(cx, index, fault);
        return None;
    }
    scope
}

pub(super) fn check_execution_scope(cx: &mut Checker, call: &Call, index: usize) {
    if check_scope(cx, call, index).is_some_and(|scope| !matches!(scope, Scope::Workgroup | Scope::Subgroup)) {
        call.reject_argument(cx, index, "waits only for a workgroup or a subgroup");
    }
}

/// Checks the scope at `index` with the storage classes and semantics after it, and gives those. A module uses
/// Vulkan's memory model if it names anything that only that model has.
pub(super) fn check_memory_order(cx: &mut Checker, call: &Call, op: Op, index: usize) -> Option<Semantics> {
    let scope = check_scope(cx, call, index);
    let semantics = check_semantics(cx, call, op, index + 1);
    match scope? {
        Scope::QueueFamily => cx.shader.has_vulkan_memory_model = true,
        Scope::Workgroup if cx.stage == Stage::TessellationControl => cx.shader.has_vulkan_memory_model = true,
        Scope::Invocation if semantics?.intersects(ORDERS) => {
            call.reject_argument(cx, index, "can only be relaxed within one invocation");
        }
        _ => {}
    }
    semantics
}

/// Checks the storage classes at `index` and the semantics after them, and gives them together.
pub(super) fn check_semantics(cx: &mut Checker, call: &Call, op: Op, index: usize) -> Option<Semantics> {
    let [storage, order] = [(index, "storage class"), (index + 1, "semantics")]
        .map(|(index, what)| call.constant(cx, index, what).map(|it| Semantics::from_bits_retain(it as u32)));
    let storage = storage?;
    let order = order?;
    if let Some(fault) = fault(op, storage, order) {
        call.reject_argument(cx, index + 1, fault);
        return None;
    }
    cx.shader.has_vulkan_memory_model |= (storage | order).intersects(MODIFIERS | Semantics::OutputMemory);
    Some(storage | order)
}

fn fault(op: Op, storage: Semantics, order: Semantics) -> Option<&'static str> {
    let is_barrier =
        matches!(op, Op::MemoryBarrier | Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
    let (acquires, releases) = (order.intersects(ACQUIRING), order.intersects(RELEASING));
    let is_ordered = acquires || releases;
    let faults = [
        (!STORAGE.contains(storage), "takes only `gl_StorageSemantics*` values as its storage classes"),
        (!(ORDERS | MODIFIERS).contains(order), "takes only `gl_Semantics*` values as its semantics"),
        ((order & ORDERS).bits().count_ones() > 1, "takes only one of acquire, release and acquire-release"),
        (acquires && matches!(op, Op::AtomicStore | Op::ControlBarrierArriveEXT), "cannot acquire"),
        (releases && matches!(op, Op::AtomicLoad | Op::ControlBarrierWaitEXT), "cannot release"),
        (!is_ordered && op == Op::MemoryBarrier, "must acquire or release"),
        (is_ordered && storage.is_empty(), "needs a storage class to acquire or release"),
        (!is_ordered && !storage.is_empty(), "takes no storage class when it is relaxed"),
        (order.contains(Semantics::MakeAvailable) && !releases, "must release to make writes available"),
        (order.contains(Semantics::MakeVisible) && !acquires, "must acquire to make writes visible"),
        (order.contains(Semantics::Volatile) && is_barrier, "cannot be volatile"),
    ];
    faults.into_iter().find_map(|(is_so, fault)| is_so.then_some(fault))
}

/// Checks the semantics of a compare-and-swap that fails against those of one that succeeds.
pub(super) fn check_unequal(cx: &mut Checker, call: &Call, equal: Semantics, unequal: Semantics) {
    let is_stronger = unequal.intersects(ACQUIRING) && !equal.intersects(ACQUIRING)
        || !equal.contains(unequal & (STORAGE | Semantics::MakeVisible));
    let fault = match () {
        () if unequal.intersects(RELEASING) => "cannot release when the values differ",
        () if is_stronger => "cannot have stronger semantics when the values differ than when they are equal",
        () if (equal ^ unequal).contains(Semantics::Volatile) => "must be volatile in both outcomes or in neither",
        () => return,
    };
    call.reject_argument(cx, call.arguments.len() - 1, fault);
}

//! Operands that are memory semantics.

use spirea_diagnostic::codes;
use spirea_spirv::grammar::{Capability, Class, MemoryModel, MemorySemantics as Bits, Op, Scope};

use super::subject::Subject;
use super::undeclared::needs;
use super::{Done, Inst, Result, ensure, names, one_of};
use crate::context::Context;

codes! {
    /// Memory semantics ask for an order that the instruction cannot have.
    ///
    /// They hold at most one of `Acquire`, `Release`, `AcquireRelease` and `SequentiallyConsistent`; with none, the
    /// order is relaxed. What only reads cannot release, and what only writes cannot acquire. Vulkan has no
    /// `SequentiallyConsistent`, and no relaxed `OpMemoryBarrier`.
    MEMORY_ORDER = "memory-order";
    /// A bit of memory semantics lacks what it depends on.
    ///
    /// `MakeAvailable` is part of a release and `MakeVisible` of an acquire. `Volatile` is for atomics. In Vulkan,
    /// semantics name an order and the memory that it applies to, or neither.
    MEMORY_SEMANTICS = "memory-semantics";
    /// The semantics of a failed compare-exchange ask for more than those of a successful one.
    ///
    /// When the comparison fails nothing is written, so `Unequal` cannot release. It may only hold what `Equal` holds,
    /// and the two agree on `Volatile`.
    UNEQUAL_SEMANTICS = "unequal-semantics";
}

const ACQUIRING: Bits = Bits::Acquire.union(Bits::AcquireRelease);
const RELEASING: Bits = Bits::Release.union(Bits::AcquireRelease);
const ORDERS: Bits = ACQUIRING.union(RELEASING).union(Bits::SequentiallyConsistent);
const VULKAN_MEMORY: Bits =
    Bits::UniformMemory.union(Bits::WorkgroupMemory).union(Bits::ImageMemory).union(Bits::OutputMemory);

const CAPABILITIES: [(Bits, Capability); 5] = [
    (Bits::UniformMemory, Capability::Shader),
    (Bits::OutputMemory, Capability::VulkanMemoryModel),
    (Bits::MakeAvailable, Capability::VulkanMemoryModel),
    (Bits::MakeVisible, Capability::VulkanMemoryModel),
    (Bits::Volatile, Capability::VulkanMemoryModel),
];

/// Each bit that is part of an acquire or a release, with the orders that have one.
const PARTS: [(Bits, Bits, &str); 2] = [
    (Bits::MakeAvailable, RELEASING, "StandaloneSpirv-MemorySemantics-10872"),
    (Bits::MakeVisible, ACQUIRING, "StandaloneSpirv-MemorySemantics-10873"),
];

/// The orders that make no sense for `op`, and Vulkan's rule that says so.
fn forbidden_orders(op: Op, is_vulkan: bool) -> (Bits, &'static str) {
    match op {
        Op::AtomicStore | Op::AtomicFlagClear => (ACQUIRING, "StandaloneSpirv-MemorySemantics-10867"),
        Op::AtomicLoad => (RELEASING, "StandaloneSpirv-MemorySemantics-10868"),
        Op::ControlBarrierArriveEXT if is_vulkan => (ACQUIRING, "StandaloneSpirv-MemorySemantics-13556"),
        Op::ControlBarrierWaitEXT if is_vulkan => (RELEASING, "StandaloneSpirv-MemorySemantics-13557"),
        _ => (Bits::empty(), ""),
    }
}

/// Vulkan's rules for semantics also hold wherever its memory model does.
fn follows_vulkan(cx: &Context<'_>) -> bool {
    cx.is_vulkan() || cx.features.memory_model == Some(MemoryModel::Vulkan)
}

impl<'v> Inst<'v> {
    /// A memory scope is at `position`, and its semantics follow.
    pub(crate) fn orders_memory(&'v self, position: usize) -> Result {
        let scope = self.operand(position).memory_scope()?;
        self.operand(position + 1).memory_semantics(scope).done()
    }
}

impl Subject<'_> {
    /// The operand is memory semantics for an access at `scope`. Gives its value, unless that is set later.
    pub(crate) fn memory_semantics(self, scope: Option<Scope>) -> Result<Option<Bits>> {
        let bits = self.semantics()?;
        bits.map_or(Ok(()), |bits| self.fits_scope(bits, scope))?;
        Ok(bits)
    }

    /// The operand is the semantics of a compare-exchange that fails, where `equal` is that of one that succeeds.
    pub(crate) fn unequal_semantics(self, equal: Option<Bits>, scope: Option<Scope>) -> Result {
        let Some(bits) = self.semantics()? else { return Ok(()) };
        ensure!(!bits.intersects(RELEASING), self, UNEQUAL_SEMANTICS,
            "{self} has {}, but a failed comparison writes nothing to release", names(bits & RELEASING);
            .vuid("StandaloneSpirv-UnequalMemorySemantics-10875"));
        if let Some(equal) = equal {
            let mut allowed = equal;
            if equal.intersects(ORDERS) {
                allowed |= Bits::Acquire;
            }
            if !follows_vulkan(self.inst.cx) {
                allowed |= VULKAN_MEMORY;
            }
            let limited = [(ORDERS, 10876), (VULKAN_MEMORY, 10877), (Bits::MakeVisible, 10878)];
            for (group, vuid) in limited {
                let extra = bits & group.difference(allowed);
                ensure!(extra.is_empty(), self, UNEQUAL_SEMANTICS, "{self} has {}, which `Equal` lacks", names(extra);
                    .vuid(format_args!("StandaloneSpirv-UnequalMemorySemantics-{vuid}")));
            }
            ensure!(!(bits ^ equal).contains(Bits::Volatile), self, UNEQUAL_SEMANTICS,
                "{self} and `Equal` must both have Volatile or both lack it";
                .vuid("StandaloneSpirv-UnequalMemorySemantics-10879"));
        }
        self.fits_scope(bits, scope)
    }

    fn semantics(self) -> Result<Option<Bits>> {
        let Some(bits) = self.synchronization_word()?.map(Bits::from_bits_retain) else { return Ok(None) };
        self.order(bits)?;
        for (bit, capability) in CAPABILITIES {
            if bits.contains(bit) {
                needs(self.inst.cx, self, format_args!("{self} has {}, which", names(bit)), &[capability])?;
            }
        }
        for (bit, orders, vuid) in PARTS {
            ensure!(!bits.contains(bit) || bits.intersects(orders), self, MEMORY_SEMANTICS,
                "{self} has {}, so it also needs {}", names(bit), one_of(orders); .vuid(vuid));
        }
        ensure!(!bits.contains(Bits::Volatile) || self.inst.op().info().class() == Class::Atomic, self, MEMORY_SEMANTICS,
            "{self} has Volatile, which is only for atomic instructions";
            .vuid("StandaloneSpirv-MemorySemantics-13551"));
        Ok(Some(bits))
    }

    fn order(self, bits: Bits) -> Result {
        let op = self.inst.op();
        let is_vulkan = follows_vulkan(self.inst.cx);
        let order = bits & ORDERS;
        let memory = bits & VULKAN_MEMORY;
        ensure!(order.bits().count_ones() <= 1, self, MEMORY_ORDER,
            "{self} may have one memory order, but it has {}", names(order);
            .vuid("StandaloneSpirv-MemorySemantics-10865"));
        ensure!(!is_vulkan || order != Bits::SequentiallyConsistent, self, MEMORY_ORDER,
            "{self} has SequentiallyConsistent, which Vulkan lacks";
            .vuid("StandaloneSpirv-MemorySemantics-10866").help("Vulkan's strongest order is AcquireRelease"));
        let (forbidden, vuid) = forbidden_orders(op, is_vulkan);
        ensure!(!order.intersects(forbidden), self, MEMORY_ORDER,
            "{self} has {}, but the instruction cannot {}", names(order),
            if forbidden == ACQUIRING { "acquire" } else { "release" }; .vuid(vuid));
        if is_vulkan && order.is_empty() {
            ensure!(op != Op::MemoryBarrier, self, MEMORY_ORDER, "{self} has no memory order, so it orders nothing";
                .vuid("StandaloneSpirv-MemorySemantics-10869").help("add Acquire, Release or AcquireRelease"));
            ensure!(memory.is_empty(), self, MEMORY_SEMANTICS, "{self} has {} but no memory order", names(memory);
                .vuid("StandaloneSpirv-MemorySemantics-10871")
                .help("add Acquire, Release or AcquireRelease, or use 0 for a relaxed access"));
        } else if is_vulkan {
            ensure!(!memory.is_empty(), self, MEMORY_SEMANTICS, "{self} has {} but no memory to order", names(order);
                .vuid("StandaloneSpirv-MemorySemantics-10870").help(format_args!("add {}", one_of(VULKAN_MEMORY))));
        }
        Ok(())
    }

    fn fits_scope(self, bits: Bits, scope: Option<Scope>) -> Result {
        let must_be_relaxed = scope == Some(Scope::Invocation) && follows_vulkan(self.inst.cx);
        ensure!(!must_be_relaxed || !bits.intersects(ORDERS), self, MEMORY_ORDER,
            "{self} must be relaxed at the Invocation scope, but it has {}", names(bits & ORDERS);
            .vuid("StandaloneSpirv-None-04641"));
        Ok(())
    }
}

//! The scopes and memory semantics that atomic operations and barriers take as arguments.

use spirea_spirv::grammar::MemorySemantics as Semantics;

use crate::availability::Stages;

pub(super) const ALL_MEMORY: Semantics =
    Semantics::UniformMemory.union(Semantics::WorkgroupMemory).union(Semantics::ImageMemory);
pub(crate) const STORAGE: Semantics = ALL_MEMORY.union(Semantics::OutputMemory);

/// The stages whose invocations can wait for the others of a workgroup or a patch.
pub(crate) const WITH_PEERS: Stages = Stages::WORKGROUP.union(Stages::TESSELLATION_CONTROL);

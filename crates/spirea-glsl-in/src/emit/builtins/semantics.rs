//! The instructions of scopes and memory semantics.

use spirea_spirv::Id;
use spirea_spirv::grammar::{MemorySemantics as Semantics, Scope};

use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::tree::Shader;

/// The scope that a checked argument names.
pub(super) fn scope(emitter: &mut Emitter, argument: ExprId) -> Id {
    let scope = emitter.shader.constant_int(argument).and_then(|value| Scope::from_word(value as u32));
    emitter.scope(scope.unwrap_or(Scope::Device))
}

/// The scope of the functions that name none.
pub(super) fn widest_scope(shader: &Shader) -> Scope {
    if shader.has_vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
}

/// The union of checked arguments.
pub(super) fn semantics(shader: &Shader, arguments: &[ExprId]) -> Semantics {
    let values = arguments.iter().filter_map(|&argument| shader.constant_int(argument));
    Semantics::from_bits_retain(values.fold(0, |all, value| all | value as u32))
}

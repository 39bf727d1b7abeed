//! The instructions of barriers.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::{MemorySemantics as Semantics, Op, Scope};

use super::finish;
use super::semantics::{scope, semantics, widest_scope};
use crate::builtins::functions::barrier::Barrier;
use crate::builtins::shorthand::VOID;
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::options::Stage;

impl Barrier {
    pub(super) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId]) -> Id {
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

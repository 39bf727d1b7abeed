//! The instructions of atomic operations.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, Extension as SpirvExtension, MemorySemantics, Op};
use spirea_spirv::{Id, words};

use super::finish;
use super::semantics::{scope, semantics, widest_scope};
use crate::builtins::functions::atomic::{Atomic, Parts};
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::qualifiers::Flags;
use crate::types::{Scalar, Type};

impl Atomic {
    pub(super) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId], result: Type) -> Id {
        let shader = emitter.shader;
        let parts = self.parts(|index| arguments.get(index).map(|&it| shader[it].ty));
        let place = emitter.place(arguments[0]);
        let mut pointer = emitter.pointer(&place);
        if parts.first_value > 1 {
            pointer = texel_pointer(emitter, pointer, parts.ty, &arguments[1..parts.first_value]);
        }
        let values = emitter.values(&arguments[parts.first_value..parts.scope]);
        let scope = match arguments.get(parts.scope) {
            Some(&argument) => scope(emitter, argument),
            None => emitter.scope(widest_scope(shader)),
        };
        let mut operands = SmallVec::<[Id; 6]>::from_slice(&[pointer, scope]);
        for outcome in 0..parts.outcomes() {
            let given = arguments.get(parts.scope + 1 + 2 * outcome..).and_then(|rest| rest.get(..2));
            let mut semantics = semantics(shader, given.unwrap_or_default());
            if shader.has_vulkan_memory_model && place.flags.contains(Flags::VOLATILE) {
                semantics |= MemorySemantics::Volatile;
            }
            operands.push(emitter.uint(semantics.bits()));
        }
        // SPIR-V has the value to compare with last.
        operands.extend(values.into_iter().rev());
        parts.declare_needs(emitter);
        if parts.ty.is_vector() {
            // NVIDIA's capability is enough here. `finish` would add the extension that scalars need.
            let (ty, id) = (emitter.type_id(result), emitter.module.id());
            emitter.code().push_parts(parts.op, words![ty, id], &operands);
            return id;
        }
        finish(emitter, parts.op, result, &operands)
    }
}

impl Parts {
    fn declare_needs(&self, emitter: &mut Emitter) {
        use Capability::*;
        emitter.compute_with(Type::Scalar(self.scalar));
        let by_width = |choices: [Capability; 3]| choices[self.scalar.bits().ilog2() as usize - 4];
        match (self.op, self.scalar) {
            _ if self.ty.is_vector() => emitter.module.capability(AtomicFloat16VectorNV),
            (Op::AtomicFAddEXT, _) => {
                emitter.module.capability(by_width([AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT]));
                emitter.module.extension(SpirvExtension::SPV_EXT_shader_atomic_float_add);
            }
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => {
                let choices = [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT];
                emitter.module.capability(by_width(choices));
            }
            (_, Scalar::I64 | Scalar::U64) => emitter.module.capability(Int64Atomics),
            _ => {}
        }
    }
}

fn texel_pointer(emitter: &mut Emitter, image: Id, texel: Type, arguments: &[ExprId]) -> Id {
    let values = emitter.values(arguments);
    let sample = values.get(1).copied().unwrap_or_else(|| emitter.uint(0));
    let texel = emitter.type_id(texel);
    let pointer = emitter.texel_pointer(texel, [image, values[0], sample]);
    if emitter.is_non_uniform(image) {
        emitter.mark_non_uniform(pointer);
    }
    pointer
}

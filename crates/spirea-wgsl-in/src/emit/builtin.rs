//! Calls of built-in functions, and those that have to do with memory or with other invocations.

use smallvec::SmallVec;
use spirea_spirv::builder::Word;
use spirea_spirv::grammar::{Capability, MemorySemantics, Op, Scope, StorageClass};
use spirea_spirv::{Id, Version};

use super::Emitter;
use super::expr::Operand;
use crate::builtins::{BuiltinId, Operation, Subgroup};
use crate::operator::Binary;
use crate::source::Span;
use crate::syntax::NodeId;
use crate::types::{Numeric, Scalar, Type};

/// The memory semantics of every atomic operation.
const RELAXED: u32 = 0;

impl Emitter<'_, '_> {
    pub(super) fn builtin(&mut self, id: NodeId, builtin: BuiltinId, arguments: &[NodeId]) -> Operand {
        let (ty, numeric) = (self.module.nodes[id].ty, self.numeric_of(id));
        let result = match builtin.get().operation {
            Operation::Real(op, _) | Operation::Real2(op, _) => {
                let operands = self.ids(arguments);
                self.code.glsl(op, numeric, &operands)
            }
            Operation::Numeric(math) => return Operand::Value(self.math(math, arguments, ty)),
            Operation::Geometric(geometry) => self.geometry(geometry, arguments, numeric),
            Operation::Bits(function) => self.bits(function, arguments, numeric),
            Operation::Pack(packing) => self.pack(packing, arguments[0]),
            Operation::Unpack(packing) => self.unpack(packing, arguments[0], numeric),
            Operation::Bitcast => {
                let value = self.id(arguments[0]);
                self.code.cast(value, self.numeric_of(arguments[0]), numeric)
            }
            Operation::Derivative(op) => {
                self.code.builder.enable(op);
                let operands = self.ids(arguments);
                self.code.compute(op, numeric, &operands)
            }
            Operation::Texture(function) => self.texture(function, arguments, numeric),
            Operation::Atomic(signed, unsigned) => self.atomic([signed, unsigned], arguments, ty),
            Operation::WideAtomic(op) => self.atomic([op, op], arguments, ty),
            Operation::Barrier(memory) => {
                self.barrier(memory);
                return Operand::Nothing;
            }
            Operation::UniformLoad => self.uniform_load(arguments, ty),
            Operation::Subgroup(function) => {
                self.require_subgroups(self.span(id));
                self.subgroup(function, arguments, numeric)
            }
            Operation::ArrayLength => {
                let array = self.place(arguments[0]);
                match array.view {
                    Some(view) => self.length_of_view(array.ty, view),
                    None => self.runtime_length(&array),
                }
            }
            Operation::BufferLength => self.place(arguments[0]).view.map_or(Id::NONE, |it| it.end),
            Operation::BufferView | Operation::BufferArrayView => {
                let viewed = if let Type::Pointer(pointer) = ty { self.module.types[pointer].target } else { ty };
                let view = self.view_as(self.place(arguments[0]), viewed, arguments[1], arguments.get(2).copied());
                return self.add_place(view);
            }
        };
        result.into()
    }

    pub(super) fn barrier(&mut self, memory: MemorySemantics) {
        let scope = self.code.u32(Scope::Workgroup.word());
        let semantics = self.code.u32((memory | MemorySemantics::AcquireRelease).bits());
        self.code.effect(Op::ControlBarrier, &[scope, scope, semantics]);
    }

    fn uniform_load(&mut self, arguments: &[NodeId], ty: Type) -> Id {
        let place = self.place(arguments[0]);
        self.barrier(MemorySemantics::WorkgroupMemory);
        let value = if let Type::Atomic(_) = place.ty {
            self.atomic([Op::AtomicLoad; 2], arguments, ty)
        } else {
            self.load(place)
        };
        self.barrier(MemorySemantics::WorkgroupMemory);
        value
    }

    fn atomic(&mut self, [signed, unsigned]: [Op; 2], arguments: &[NodeId], result: Type) -> Id {
        let place = self.place(arguments[0]);
        let Type::Atomic(value_type) = place.ty else { unreachable!("the checker found an atomic") };
        let (op, ty) = (if value_type.scalar == Scalar::I32 { signed } else { unsigned }, self.code.ty(place.ty));
        let scope = if place.class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
        let (pointer, scope, relaxed) = (self.pointer(&place, ty), self.code.u32(scope.word()), self.code.u32(RELAXED));
        match *self.ids(&arguments[1..]) {
            [value] if op == Op::AtomicStore => {
                self.code.effect(op, &[pointer, scope, relaxed, value]);
                Id::NONE
            }
            [mut value] => {
                if value_type.is_vector() {
                    self.code.builder.capability(Capability::Int64Atomics);
                    value = self.code.op(Op::Bitcast, ty, &[value]);
                }
                self.code.op(op, ty, &[pointer, scope, relaxed, value])
            }
            [expected, value] => {
                let old = self.code.op(op, ty, &[pointer, scope, relaxed, relaxed, value, expected]);
                let (is_exchanged, result) =
                    (self.code.operate(Binary::Equal, value_type, old, expected), self.code.ty(result));
                self.code.op(Op::CompositeConstruct, result, &[old, is_exchanged])
            }
            _ => self.code.op(op, ty, &[pointer, scope, relaxed]),
        }
    }

    pub(super) fn require_subgroups(&mut self, span: Span) {
        self.code.builder.capability(Capability::GroupNonUniform);
        if self.code.builder.version < Version::V1_3 {
            self.refuse(span, "subgroups need SPIR-V 1.3", "compile for Vulkan 1.1 or later");
        }
    }

    fn subgroup(&mut self, function: Subgroup, arguments: &[NodeId], result: Numeric) -> Id {
        let mut operands = SmallVec::<[u32; 4]>::from_slice(&[self.code.u32(Scope::Subgroup.word()).0]);
        let op = match function {
            Subgroup::Arithmetic([signed, unsigned, float], grouping) => {
                operands.push(grouping.to_word());
                match result.scalar {
                    Scalar::I32 => signed,
                    Scalar::U32 => unsigned,
                    _ => float,
                }
            }
            Subgroup::Vote(op) | Subgroup::Broadcast(op, _) | Subgroup::Relative(op) => op,
            Subgroup::Elect => Op::GroupNonUniformElect,
            Subgroup::Shuffle => Op::GroupNonUniformShuffle,
            Subgroup::QuadSwap(_) => Op::GroupNonUniformQuadSwap,
        };
        operands.extend(arguments.first().map(|&value| self.id(value).0));
        if let Subgroup::QuadSwap(direction) = function {
            operands.push(self.code.u32(direction).0);
        } else if let Some(&which) = arguments.get(1) {
            operands.push(self.unsigned(which).0);
        }
        self.code.builder.enable(op);
        let ty = self.code.numeric(result);
        self.code.op(op, ty, &operands)
    }

    /// The bits of an integer, or of a vector of them, as unsigned. A constant scalar stays one.
    pub(super) fn unsigned(&mut self, node: NodeId) -> Id {
        let ty = self.numeric_of(node);
        if let Some(constant) = self.module.numbers(node).filter(|_| ty.is_scalar()) {
            return self.code.u32(constant.numbers[0].bits() as u32);
        }
        let value = self.id(node);
        self.code.cast(value, ty, ty.of(Scalar::U32))
    }
}

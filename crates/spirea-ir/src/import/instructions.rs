//! The instructions inside a block: memory and calls here, the rest by their class.

use spirea_spirv::grammar::{Class, MemoryAccess, Op as Spv, OperandKind};
use spirea_spirv::{Id, Inst as SpvInst};

use super::arithmetic::Operands;
use super::synchronization::scope;
use super::{Importer, arithmetic};
use crate::refusal::{UNSUPPORTED_DECORATION, UNSUPPORTED_POINTER};
use crate::{Has, Marks, Module, Op, Result, Scope, Type, Value};

impl Importer<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, inst: SpvInst<'_>) -> Result {
        self.m.origin = inst.index();
        let first_built = self.m.pending.len();
        let value = self.result(inst)?;
        if self.unusual.is_on_results {
            self.decorate_result(inst.result(), value, first_built)?;
        }
        if value != Value::NONE {
            let known = &mut self.known[inst.result()];
            known.value = value;
            if known.name != 0
                && self.m[value].origin == inst.index()
                && inst.op() != Spv::Phi
                && !self.m.op(value).floats()
            {
                self.give_name(value, inst.result());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn result(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        Ok(match inst.op() {
            Spv::Nop | Spv::Line | Spv::NoLine | Spv::SelectionMerge | Spv::LoopMerge => Value::NONE,
            // Hints.
            Spv::AssumeTrueKHR | Spv::LifetimeStart | Spv::LifetimeStop => Value::NONE,
            Spv::CopyObject | Spv::ExpectKHR => self.operand(inst, 0)?,
            Spv::Undef => self.constant(inst)?,
            Spv::Variable => self.local_variable(inst)?,
            Spv::Phi if self.is_logical_pointer(inst.type_id()) => self.load_pointer_phi(inst)?,
            Spv::Select if self.is_logical_pointer(inst.type_id()) => self.select_pointer(inst)?,
            Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain if self.is_logical_pointer(inst.type_id()) => {
                self.offset_pointer(inst)?
            }
            Spv::PtrEqual | Spv::PtrNotEqual | Spv::PtrDiff => self.compare_pointers(inst)?,
            Spv::Phi => {
                let variable = self.phi_variable(inst)?;
                self.m.load(variable)
            }
            Spv::AccessChain | Spv::InBoundsAccessChain => {
                let base = self.place(inst, 0)?;
                let place = if let &[index] = inst.words_from(1) {
                    let index = self.value(Id(index))?;
                    self.m.access(base, &[index])
                } else {
                    let indices = self.operands_from(inst, 1)?;
                    self.m.access(base, &indices)
                };
                self.pointer_to(place)
            }
            Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain => self.offset_address(inst)?,
            Spv::ConvertUToPtr | Spv::ConvertPtrToU => self.convert_address(inst)?,
            Spv::ImageTexelPointer => {
                let operands = [self.place(inst, 0)?, self.operand(inst, 1)?, self.operand(inst, 2)?];
                let ty = self.ty(self.spirv.ty(inst.type_id()).pointee().id())?;
                self.m.make(Op::Texel, ty, &operands)
            }
            Spv::Load => {
                let marks = self.memory_operands(inst, 1)?;
                let place = self.place(inst, 0)?;
                if self.m.types.without_arrays(self.m.ty(place)).is_handle() {
                    return self.loaded_handle(inst, place);
                }
                let value = self.m.load(place);
                self.m[value].marks = marks;
                value
            }
            Spv::Store | Spv::CopyMemory => {
                let marks = self.memory_operands(inst, 2)?;
                let first_built = self.m.pending.len();
                let place = self.place(inst, 0)?;
                let value = match inst.op() {
                    Spv::Store => self.operand(inst, 1)?,
                    _ => self.place(inst, 1).map(|source| self.m.load(source))?,
                };
                let is_composite = matches!(self.m.ty(value), Type::Struct(_) | Type::Array(_));
                let value = if is_composite { self.copy_logical(value, self.m.ty(place))? } else { value };
                let store = self.m.emit(Op::Store, Type::Void, &[place, value]);
                if matches!(self.m.ty(value), Type::Scalar(_))
                    && matches!(self.m.op(place), Op::Access)
                    && self.spirv.op_of(inst.id(1)) == Spv::CompositeExtract
                {
                    self.m[store].marks = Marks::SWIZZLED;
                    self.m.contents |= Has::SWIZZLED_STORE;
                }
                self.m.mark_pending(first_built, marks);
                Value::NONE
            }
            Spv::ArrayLength => {
                let block = self.place(inst, 0)?;
                let member = self.m.u32(inst.word(1));
                let ty = self.ty(inst.type_id())?;
                let array = self.m.access(block, &[member]);
                let length = self.m.emit(Op::ArrayLength, Type::U32, &[array]);
                self.m.convert(length, ty)
            }
            Spv::FunctionCall => self.call(inst)?,
            Spv::DemoteToHelperInvocation => {
                self.m.statement(Op::Demote, &[]);
                Value::NONE
            }
            Spv::IsHelperInvocationEXT => self.m.emit(Op::IsHelper, Type::BOOL, &[]),
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => self.extended(inst)?,
            Spv::CompositeExtract => {
                self.ty(inst.type_id())?;
                let whole = self.operand(inst, 0)?;
                arithmetic::extract(&mut self.m, whole, inst.words_from(1))
            }
            op if let Some((op, kind)) = arithmetic::binary(op) => {
                let ty = self.ty(inst.type_id())?;
                let left = self.operand(inst, 0)?;
                let right = self.operand(inst, 1)?;
                arithmetic::signed_binary(&mut self.m, op, kind, ty, left, right)
            }
            op => match op.info().class() {
                Class::Image => self.image(inst)?,
                Class::Atomic => self.atomic(inst)?,
                Class::Barrier => self.barrier(inst)?,
                Class::NonUniform | Class::Group => self.subgroup(inst)?,
                class @ (Class::Arithmetic
                | Class::Bit
                | Class::Composite
                | Class::Conversion
                | Class::Derivative
                | Class::RelationalAndLogical) => {
                    if class == Class::Derivative {
                        self.m.contents |= Has::DERIVATIVE;
                    }
                    let ty = self.data_type(inst.type_id())?;
                    self.operation(op, ty, Operands { inst, first: 0 })?
                }
                _ if op == Spv::UntypedAccessChainKHR => self.heap_element(inst)?,
                _ if op == Spv::BufferPointerEXT => self.heap_buffer(inst)?,
                _ => return self.ray_query(inst).unwrap_or_else(|| Err(self.unsupported(inst))),
            },
        })
    }

    #[inline(always)]
    pub(super) fn place(&mut self, inst: SpvInst<'_>, position: usize) -> Result<Value> {
        let place = self.operand(inst, position)?;
        if self.m.op(place).is_place() {
            return Ok(place);
        } else if self.m.ty(place) == Type::Address {
            return self.dereference(place, inst.id(position));
        }
        Err(self
            .m
            .refuse(UNSUPPORTED_POINTER, format_args!("{} does not lead to a variable", inst.id(position)))
            .help("pass the variable itself, not a pointer that was computed"))
    }

    /// What the memory operands, which start at `position` if there are any, ask of an access.
    #[inline(always)]
    fn memory_operands(&self, inst: SpvInst<'_>, position: usize) -> Result<Marks> {
        if !inst.has(position) {
            return Ok(Marks::empty());
        }
        let hints = MemoryAccess::Aligned | MemoryAccess::Nontemporal;
        let coherent =
            MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible | MemoryAccess::NonPrivatePointer;
        let masks = inst.operands().filter(|it| it.kind == OperandKind::MemoryAccess);
        let asked = MemoryAccess::from_bits_retain(masks.fold(0, |all, it| all | it.words[0]));
        if !(hints | coherent | MemoryAccess::Volatile).contains(asked) {
            return Err(self
                .m
                .refuse(UNSUPPORTED_DECORATION, "a memory operand has no translation")
                .help("build a variant of the shader that does without it"));
        }
        Ok(self.access_marks(inst, asked.intersects(coherent), asked.contains(MemoryAccess::Volatile)))
    }

    /// A coherent access that names no scope may be made available to any.
    pub(super) fn access_marks(&self, inst: SpvInst<'_>, is_coherent: bool, is_volatile: bool) -> Marks {
        let mut marks = if is_volatile { Marks::VOLATILE } else { Marks::empty() };
        if is_coherent {
            let ids = inst.operands().filter(|it| it.kind == OperandKind::IdScope).map(|it| Id(it.words[0]));
            let widest = ids.map(|id| self.spirv.constant_u32(id).map_or(Scope::Device, scope)).max();
            marks |=
                if widest.is_some_and(|it| it < Scope::Device) { Marks::WORKGROUP_COHERENT } else { Marks::COHERENT };
        }
        marks
    }

    fn call(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let callee = self.functions.get(&inst.id(0)).copied().unwrap_or_else(|| self.declare_function(inst.id(0)));
        self.functions.insert(inst.id(0), callee);
        let ty = self.data_type(inst.type_id())?;
        let arguments = self.operands_from(inst, 1)?;
        Ok(self.m.emit(Op::Call(callee), ty, &arguments))
    }

    /// `value` as a type of the same shape whose structs are other ones.
    pub(super) fn copy_logical(&mut self, value: Value, ty: Type) -> Result<Value> {
        fn copy(m: &mut Module, value: Value, ty: Type) -> Value {
            if m.ty(value) == ty {
                return value;
            }
            m.construct_with(ty, |m, index| {
                let part = m.extract(value, index);
                copy(m, part, m.part_type(ty, index))
            })
        }
        let copied = copy(&mut self.m, value, ty);
        self.m.check_growth().map(|()| copied)
    }
}

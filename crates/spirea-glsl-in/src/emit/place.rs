//! Places in memory. An access chain is built only when something is loaded or stored.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, Dim, MemoryAccess, Op, Scope, StorageClass};
use spirea_spirv::{Id, words};

use super::limits::PLACE_LEVELS;
use super::{Binding, Emitter, Form, Memory, builtins};
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::{Flags, Qualifiers, Storage};
use crate::tree::{ExprKind, Number, Swizzle};
use crate::types::{Contents, ImageClass, Layout, Packing, Scalar, Type};

#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// A pointer, and the indices into what it points to.
    chain: SmallVec<[Id; 4]>,
    /// Applies to the vector of type `ty`.
    swizzle: Option<Swizzle>,
    pub ty: Type,
    pub form: Form,
    pub class: StorageClass,
    /// The memory qualifiers of the variable and of the members on the way.
    pub flags: Flags,
    /// What a physical address is a multiple of.
    pub alignment: u32,
    pub is_non_uniform: bool,
    /// In a heap the pointer has no type, and this is what the indices go into.
    pub(super) heap_type: Id,
    /// What it needs if it is not uniform, when it has been chosen at run time from an array of resources.
    non_uniform_indexing: Option<Capability>,
}

/// The l-value of an `out` argument, which may have a wider type than its parameter.
pub(crate) struct Output {
    place: Place,
    pub ty: Type,
}

impl Place {
    pub(super) fn new(Memory { pointer, class, form }: Memory, ty: Type) -> Self {
        Self {
            chain: SmallVec::from_slice(&[pointer]),
            swizzle: None,
            ty,
            form,
            class,
            flags: Flags::empty(),
            alignment: 0,
            is_non_uniform: false,
            heap_type: Id::NONE,
            non_uniform_indexing: None,
        }
    }

    /// Whether this is all of a variable.
    pub(super) fn is_whole(&self) -> bool {
        self.chain.len() == 1 && self.swizzle.is_none()
    }

    fn advance(&mut self, index: Id, ty: Type, offset: u32) {
        self.chain.push(index);
        self.ty = ty;
        if offset != 0 {
            self.alignment = self.alignment.min(1 << offset.trailing_zeros());
        }
    }
}

impl Emitter<'_> {
    /// Whether `expr` is in memory, so that it has a [`Place`].
    pub(crate) fn is_in_memory(&mut self, expr: ExprId) -> bool {
        match self.shader[self.shader.whole(expr)].kind {
            ExprKind::Variable(variable) => {
                self.shader[variable].is_in_heap() || matches!(self.binding(variable), Binding::Memory(_))
            }
            ExprKind::Dereference(_) => true,
            _ => false,
        }
    }

    /// Where `expr` is. A value that is not in memory is copied to a temporary.
    pub(crate) fn place(&mut self, expr: ExprId) -> Place {
        self.counts.depth += PLACE_LEVELS;
        let place = self.find_place(expr);
        self.counts.depth -= PLACE_LEVELS;
        place
    }

    fn find_place(&mut self, expr: ExprId) -> Place {
        let shader = self.shader;
        match shader[expr].kind {
            ExprKind::Variable(id) if shader[id].storage.is_heap() => self.heap_block(id),
            ExprKind::Dereference(handle) if let Type::Descriptor(block) = shader[handle].ty => {
                self.buffer_in_heap(handle, block)
            }
            ExprKind::Variable(id) if let Binding::Memory(memory) = self.binding(id) => self.variable_place(id, memory),
            ExprKind::Dereference(reference) => {
                let pointer = self.value(reference);
                let class = StorageClass::PhysicalStorageBuffer;
                let place = Place::new(Memory { pointer, class, form: Form::PLAIN }, shader[expr].ty);
                let alignment = shader.types.block(place.ty).map_or(1, |(_, block)| block.alignment);
                Place { alignment, flags: shader.reference_flags(reference), ..place }
            }
            ExprKind::Member(base, index) => {
                let mut place = self.place(base);
                self.enter_member(&mut place, index);
                place
            }
            ExprKind::Index(base, index)
                if let ExprKind::Variable(array) = shader[base].kind
                    && shader[array].is_in_heap() =>
            {
                self.heap_element(array, index)
            }
            ExprKind::Index(base, index) => {
                let mut place = self.place(base);
                let index_id = self.index(index);
                place.is_non_uniform |= shader[index].is_non_uniform;
                if shader.constant(index).is_none() {
                    self.enable_indexing(&mut place);
                }
                self.enter_element(&mut place, index_id);
                place
            }
            ExprKind::Swizzle(base, mut swizzle) => {
                let mut place = self.place(base);
                if let Some(inner) = place.swizzle.take() {
                    swizzle.components = swizzle.components.map(|it| inner.components[usize::from(it)]);
                }
                match *swizzle.as_slice() {
                    [component] => {
                        let index = self.uint(component.into());
                        self.enter_element(&mut place, index);
                    }
                    _ => place.swizzle = Some(swizzle),
                }
                place
            }
            ExprKind::NonUniform(inner) if self.is_in_memory(inner) => {
                Place { is_non_uniform: true, ..self.place(inner) }
            }
            ExprKind::Constant => {
                let value = self.value(expr);
                self.table(value, shader[expr].ty)
            }
            _ => {
                let value = self.value(expr);
                self.spill(value, shader[expr].ty)
            }
        }
    }

    #[inline]
    pub(super) fn variable_place(&self, id: VariableId, memory: Memory) -> Place {
        let variable = &self.shader[id];
        let mut place = Place::new(memory, variable.ty);
        let flags = variable.qualifiers.flags;
        place.is_non_uniform = flags.contains(Flags::NON_UNIFORM);
        // The qualifiers of a reference are about what it points to.
        if !flags.is_empty() && !matches!(self.shader.types.innermost(variable.ty), Type::Reference(_)) {
            place.flags = flags;
        }
        place
    }

    /// An index of 32 or 64 bits, since access chains read every index as signed.
    fn index(&mut self, expr: ExprId) -> Id {
        let value = self.value(expr);
        let ty = self.shader[expr].ty;
        match ty {
            Type::Scalar(scalar) if scalar.bits() < 32 => {
                self.convert(value, ty, Type::Scalar(Scalar::integer(32, scalar.is_signed())))
            }
            Type::UINT
                if self.shader.promotes_unsigned_indices
                    && self.shader.constant_int(expr).is_none_or(|it| it > i32::MAX.into()) =>
            {
                self.convert(value, ty, Type::Scalar(Scalar::U64))
            }
            _ => value,
        }
    }

    /// A new variable that holds `value`.
    pub(crate) fn spill(&mut self, value: Id, ty: Type) -> Place {
        let place = self.temporary(ty);
        self.store(&place, value);
        place
    }

    /// The variable that holds a constant, for all who index it.
    #[cold]
    fn table(&mut self, constant: Id, ty: Type) -> Place {
        let class = StorageClass::Private;
        let pointer = self.tables.get(&constant).copied().unwrap_or_else(|| {
            let pointee = self.type_id(ty);
            let pointer = self.global_variable(class, pointee, Some(constant), None);
            self.module.name(pointer, "table");
            self.tables.insert(constant, pointer);
            pointer
        });
        Place::new(Memory { pointer, class, form: Form::PLAIN }, ty)
    }

    pub(super) fn enter_member(&mut self, place: &mut Place, index: u32) {
        let types = &self.shader.types;
        let Type::Struct(id) = place.ty else { return };
        let member = &types[id].members[index as usize];
        let layout = types[id].block.map_or(place.form.layout, |block| Layout::new(block.packing));
        let offset = match place.alignment {
            0 => 0,
            _ => types.place_members(id, layout)[index as usize].0,
        };
        if let Some(built_in) = member.qualifiers.built_in {
            builtins::use_variable(self, built_in);
        }
        place.form.layout = layout.of_member(member);
        place.form.format = member.qualifiers.format;
        place.flags |= member.qualifiers.flags;
        place.advance(self.int(index as i32), member.ty, offset);
    }

    /// Narrows a place to one element, column or component.
    pub(crate) fn enter_element(&mut self, place: &mut Place, mut index: Id) {
        if let Some(swizzle) = place.swizzle.take() {
            let components = swizzle.components.map(|it| Number::from_int(it.into(), Scalar::U32));
            let components = self.constant(Type::vector(Scalar::U32, swizzle.len.into()), &components);
            index = self.op(Op::VectorExtractDynamic, Type::UINT, &[components, index]);
        }
        let types = &self.shader.types;
        let stride = match (place.alignment, place.ty) {
            (0, _) => 0,
            (_, Type::Matrix { scalar, .. }) if place.form.layout.is_row_major => scalar.bits() / 8,
            _ => types.extent(place.ty, place.form.layout).stride,
        };
        place.advance(index, types.part(place.ty, 0), stride);
    }

    /// Declares what it takes to choose one of an array of resources at run time.
    fn enable_indexing(&mut self, place: &mut Place) {
        use Capability::*;
        let types = &self.shader.types;
        let (dynamic, non_uniform) = match types.innermost(place.ty) {
            _ if !place.ty.is_array() => return,
            Type::Image(image) => match (image.class, image.dim) {
                (ImageClass::Attachment, _) => {
                    (Some(InputAttachmentArrayDynamicIndexing), InputAttachmentArrayNonUniformIndexing)
                }
                (ImageClass::Storage, Dim::Buffer) => {
                    (Some(StorageTexelBufferArrayDynamicIndexing), StorageTexelBufferArrayNonUniformIndexing)
                }
                (_, Dim::Buffer) => {
                    (Some(UniformTexelBufferArrayDynamicIndexing), UniformTexelBufferArrayNonUniformIndexing)
                }
                (ImageClass::Storage, _) => (None, StorageImageArrayNonUniformIndexing),
                _ => (None, SampledImageArrayNonUniformIndexing),
            },
            Type::Sampler { .. } => (None, SampledImageArrayNonUniformIndexing),
            Type::StorageTensor(..) => (None, StorageTensorArrayNonUniformIndexingARM),
            ty => match types.block(ty).map(|(_, block)| block.storage) {
                Some(Storage::Uniform) => (None, UniformBufferArrayNonUniformIndexing),
                Some(Storage::Buffer) => (None, StorageBufferArrayNonUniformIndexing),
                _ => return,
            },
        };
        place.non_uniform_indexing = Some(non_uniform);
        if let Some(capability) = dynamic.filter(|_| !place.is_non_uniform) {
            self.module.capability(capability);
        }
    }

    /// The pointer to a place. A swizzle of several components has none, and gives that of its vector.
    #[inline]
    pub(crate) fn pointer(&mut self, place: &Place) -> Id {
        if let [whole] = place.chain[..] { whole } else { self.access_chain(place) }
    }

    fn access_chain(&mut self, place: &Place) -> Id {
        if place.heap_type != Id::NONE {
            return self.heap_pointer(place, &place.chain);
        }
        let pointee = self.type_in(place.ty, place.form);
        let ty = self.module.pointer_type(place.class, pointee);
        let pointer = self.op_typed(Op::AccessChain, ty, &place.chain);
        if place.flags.intersects(Flags::PURPOSE) {
            // A handle's purpose is read from the pointer that it is loaded through.
            self.decorate_flags(pointer, place.ty, place.flags & Flags::PURPOSE);
        }
        if place.is_non_uniform {
            self.mark_non_uniform(pointer);
            if let Some(capability) = place.non_uniform_indexing {
                self.module.capability(capability);
            }
        }
        pointer
    }

    #[cold]
    pub(super) fn decorate_flags(&mut self, pointer: Id, ty: Type, flags: Flags) {
        let mut qualifiers = Qualifiers::NONE;
        qualifiers.flags = flags;
        self.decorate_declaration(pointer, None, ty, &qualifiers);
    }

    /// Builds a place's access chain now, so that a load and a store share it.
    pub(super) fn pin(&mut self, place: &mut Place) {
        place.chain[0] = self.pointer(place);
        place.chain.truncate(1);
    }

    /// The pointer to an expression that is in memory, or else its value.
    pub(super) fn pointer_or_value(&mut self, expr: ExprId) -> Id {
        if self.is_in_memory(expr) {
            let place = self.place(expr);
            self.pointer(&place)
        } else {
            self.value(expr)
        }
    }

    /// The pointer to a variable in memory, if it is a scalar or a vector that takes a bare `OpLoad` or `OpStore`.
    #[inline]
    fn plain_pointer(&self, id: VariableId) -> Option<Id> {
        let (variable, Binding::Memory(memory)) = (&self.shader[id], self.bindings[id.index()]) else { return None };
        let is_plain = matches!(variable.ty, Type::Scalar(_) | Type::Vector(..))
            && memory.form.layout.packing == Packing::None
            && !variable.qualifiers.flags.intersects(Flags::NON_UNIFORM | Flags::MEMORY)
            && !self.shader.has_vulkan_memory_model;
        is_plain.then_some(memory.pointer)
    }

    /// The value of a variable that has a [`Self::plain_pointer`].
    #[inline]
    pub(super) fn load_plainly(&mut self, id: VariableId) -> Option<Id> {
        let pointer = self.plain_pointer(id)?;
        let ty = self.type_id(self.shader[id].ty);
        Some(self.op_typed(Op::Load, ty, &[pointer]))
    }

    /// The [`Self::plain_pointer`] of `target`, if that is a whole variable.
    pub(super) fn plain_target(&mut self, target: ExprId) -> Option<Id> {
        let ExprKind::Variable(id) = self.shader[target].kind else { return None };
        self.binding(id);
        self.plain_pointer(id)
    }

    pub(crate) fn load(&mut self, place: &Place) -> Id {
        let mut operands = [self.pointer(place).0; 4];
        let count = 1 + self.write_memory_operands(place, false, &mut operands[1..]);
        if !matches!(place.ty, Type::Scalar(_) | Type::Vector(..)) {
            self.compute_with(place.ty);
        }
        let stored_type = self.type_in(place.ty, place.form);
        let stored = self.op_typed(Op::Load, stored_type, &operands[..count]);
        if place.is_non_uniform {
            self.mark_non_uniform(stored);
        }
        let value = self.change_layout(stored, place.ty, place.form.layout, Layout::NONE);
        place.swizzle.map_or(value, |swizzle| self.swizzle(value, place.ty, swizzle))
    }

    pub(crate) fn store(&mut self, place: &Place, value: Id) {
        if let Some(swizzle) = place.swizzle {
            // Each component is stored alone: another invocation may be writing the others.
            for (source, &target) in (0..).zip(swizzle.as_slice()) {
                let mut part = Place { swizzle: None, ..place.clone() };
                let index = self.uint(target.into());
                self.enter_element(&mut part, index);
                let component = self.op(Op::CompositeExtract, part.ty, words![value, source]);
                self.store(&part, component);
            }
            return;
        }
        let stored = self.change_layout(value, place.ty, Layout::NONE, place.form.layout);
        let mut operands = [self.pointer(place).0, stored.0, 0, 0, 0];
        let count = 2 + self.write_memory_operands(place, true, &mut operands[2..]);
        self.instruction(Op::Store, &operands[..count]);
    }

    /// Evaluates an `out` argument of a built-in function.
    pub(crate) fn output(&mut self, argument: ExprId) -> Output {
        Output { place: self.place(argument), ty: self.shader[argument].ty }
    }

    /// The value that an `inout` argument has.
    pub(crate) fn load_output(&mut self, output: &Output) -> Id {
        self.load(&output.place)
    }

    /// Stores a value of type `ty` to an `out` argument.
    pub(crate) fn store_converted(&mut self, output: &Output, value: Id, ty: Type) {
        let value = self.convert(value, ty, output.ty);
        self.store(&output.place, value);
    }

    /// Puts [`Self::memory_operands`] in `room`, and gives their count.
    fn write_memory_operands(&mut self, place: &Place, is_store: bool, room: &mut [u32]) -> usize {
        let is_bare =
            place.alignment == 0 && !self.shader.has_vulkan_memory_model && !place.flags.contains(Flags::NON_TEMPORAL);
        if is_bare { 0 } else { self.copy_memory_operands(place, is_store, room) }
    }

    #[cold]
    fn copy_memory_operands(&mut self, place: &Place, is_store: bool, room: &mut [u32]) -> usize {
        let operands = self.memory_operands(place, is_store);
        room[..operands.len()].copy_from_slice(&operands);
        operands.len()
    }

    /// The mask and operands that a load or a store of `place` ends with, if any.
    #[cold]
    pub(crate) fn memory_operands(&mut self, place: &Place, is_store: bool) -> SmallVec<[u32; 3]> {
        let types = &self.shader.types;
        let mut operands = SmallVec::from_slice(&[0]);
        let mut access = MemoryAccess::empty();
        if place.alignment != 0 {
            access |= MemoryAccess::Aligned;
            operands.push(place.alignment.max(types.extent(place.ty, Layout::new(Packing::Scalar)).alignment));
        }
        let flags = match place.class {
            _ if types.contents(place.ty).contains(Contents::OPAQUE) => Flags::empty(),
            StorageClass::Workgroup => place.flags | Flags::WORKGROUP_COHERENT,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => place.flags,
            _ => place.flags & Flags::VOLATILE,
        };
        access.set(MemoryAccess::Nontemporal, flags.contains(Flags::NON_TEMPORAL));
        if self.shader.has_vulkan_memory_model {
            access.set(MemoryAccess::Volatile, flags.contains(Flags::VOLATILE));
            access.set(MemoryAccess::NonPrivatePointer, flags.contains(Flags::NON_PRIVATE));
            if place.class != StorageClass::Input
                && let Some(scope) = self.coherence_scope(flags)
            {
                let made = if is_store { MemoryAccess::MakePointerAvailable } else { MemoryAccess::MakePointerVisible };
                access |= made | MemoryAccess::NonPrivatePointer;
                operands.push(scope.0);
            }
        }
        operands[0] = access.bits();
        if access.is_empty() { SmallVec::new() } else { operands }
    }

    /// The scope in which memory with these qualifiers is coherent, under Vulkan's memory model.
    pub(crate) fn coherence_scope(&mut self, flags: Flags) -> Option<Id> {
        let scopes = [
            (Flags::DEVICE_COHERENT, Scope::Device),
            (Flags::COHERENT | Flags::VOLATILE | Flags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
            (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
            (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
            (Flags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
        ];
        scopes.into_iter().find(|&(any, _)| flags.intersects(any)).map(|(_, scope)| self.scope(scope))
    }

    /// The constant for a scope.
    pub(crate) fn scope(&mut self, scope: Scope) -> Id {
        if scope == Scope::Device && self.shader.has_vulkan_memory_model {
            self.module.capability(Capability::VulkanMemoryModelDeviceScope);
        }
        self.uint(scope.word())
    }

    /// The length of the runtime array that `expr` is: the last member of a block.
    pub(super) fn runtime_length(&mut self, block: ExprId, member: u32, ty: Type) -> Id {
        let place = self.place(block);
        let pointer = self.pointer(&place);
        self.op(Op::ArrayLength, ty, words![pointer, member])
    }
}

//! Global variables and the decorations of declarations.

use smallvec::SmallVec;
use spirea_spirv::builder::string_words;
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, Extension, Op, StorageClass};
use spirea_spirv::{Id, Version, words};

use super::{Binding, Emitter, Form, Memory, builtins};
use crate::ids::{ExprId, VariableId};
use crate::options::Stage;
use crate::qualifiers::{Flags, Qualifiers, Slot, Storage};
use crate::tree::ExprKind;
use crate::types::{Contents, Scalar, Type};

const FLAG_DECORATIONS: &[(Flags, Decoration)] = &[
    (Flags::INVARIANT, Decoration::Invariant),
    (Flags::FLAT, Decoration::Flat),
    (Flags::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Flags::PER_VERTEX, Decoration::PerVertexKHR),
    (Flags::CENTROID, Decoration::Centroid),
    (Flags::SAMPLE, Decoration::Sample),
    (Flags::PATCH, Decoration::Patch),
    (Flags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Flags::COHERENT.union(Flags::VOLATILE), Decoration::Coherent),
    (Flags::VOLATILE, Decoration::Volatile),
    (Flags::RESTRICT, Decoration::Restrict),
    (Flags::READ_ONLY, Decoration::NonWritable),
    (Flags::WRITE_ONLY, Decoration::NonReadable),
    (Flags::EXPLICIT, Decoration::ExplicitInterpAMD),
    (Flags::PER_VIEW, Decoration::PerViewNV),
    (Flags::PER_TASK, Decoration::PerTaskNV),
    (Flags::PASSTHROUGH, Decoration::PassthroughNV),
    (Flags::VIEWPORT_RELATIVE, Decoration::ViewportRelativeNV),
    (Flags::OVERRIDE_COVERAGE, Decoration::OverrideCoverageNV),
    (Flags::WEIGHTS, Decoration::WeightTextureQCOM),
    (Flags::MATCHED_TEXTURE, Decoration::BlockMatchTextureQCOM),
    (Flags::MATCHED_SAMPLER, Decoration::BlockMatchSamplerQCOM),
];

const SLOT_DECORATIONS: &[(Slot, Decoration)] = &[
    (Slot::Location, Decoration::Location),
    (Slot::Component, Decoration::Component),
    (Slot::Index, Decoration::Index),
    (Slot::Set, Decoration::DescriptorSet),
    (Slot::Binding, Decoration::Binding),
    (Slot::InputAttachment, Decoration::InputAttachmentIndex),
    (Slot::Stream, Decoration::Stream),
    (Slot::XfbBuffer, Decoration::XfbBuffer),
    (Slot::XfbStride, Decoration::XfbStride),
    (Slot::XfbOffset, Decoration::Offset),
    (Slot::SecondaryViewOffset, Decoration::SecondaryViewportRelativeNV),
    (Slot::Bank, Decoration::BankNV),
    (Slot::MemberOffset, Decoration::MemberOffsetNV),
];

impl Emitter<'_> {
    /// Declares, in the order of the source, what is used and whatever else a host can see.
    pub(super) fn globals(&mut self) {
        for (index, variable) in self.shader.variables.iter().enumerate() {
            let is_wanted = match variable.storage {
                Storage::Local | Storage::Parameter(_) => false,
                _ if variable.is_in_heap() => false,
                _ => !variable.is_optional || variable.first_use.is_some(),
            };
            if is_wanted && !self.is_full() {
                self.binding(VariableId::new(index));
            }
        }
        if let Some(size) = self.shader.specialized_workgroup_size {
            let size = self.value(size);
            self.module.decorate(size, Decoration::BuiltIn, words![BuiltIn::WorkgroupSize]);
        }
    }

    /// What a variable has become, declaring it if this is its first use.
    #[inline]
    pub(super) fn binding(&mut self, id: VariableId) -> Binding {
        if let Binding::Pending = self.bindings[id.index()] {
            self.declare_variable(id);
        }
        self.bindings[id.index()]
    }

    fn declare_variable(&mut self, id: VariableId) {
        self.bindings[id.index()] = match self.shader[id].storage {
            Storage::Specialized => Binding::Value(self.specialization_constant(id)),
            Storage::Local | Storage::Parameter(_) if self.shader[id].ty != Type::RayQuery => self.declare_local(id),
            _ => self.declare_global(id),
        };
    }

    /// The pointer to a variable that is in memory.
    pub(crate) fn variable_pointer(&mut self, id: VariableId) -> Id {
        match self.binding(id) {
            Binding::Memory(memory) => memory.pointer,
            Binding::Value(_) | Binding::Pending => Id::NONE,
        }
    }

    pub(super) fn storage_class(&self, storage: Storage, ty: Type) -> StorageClass {
        let has_buffer_class = self.module.version >= Version::V1_3 || self.shader.prefers_storage_buffer_class;
        match storage {
            Storage::Uniform if self.shader.types.block(ty).is_none() => StorageClass::UniformConstant,
            Storage::Buffer if !has_buffer_class => StorageClass::Uniform,
            _ => storage.class(),
        }
    }

    fn declare_global(&mut self, id: VariableId) -> Binding {
        let types = &self.shader.types;
        let variable = &self.shader[id];
        let ty = variable.ty;
        let qualifiers = &variable.qualifiers;
        let is_tile = qualifiers.flags.contains(Flags::TILE_ATTACHMENT);
        let class = if is_tile { StorageClass::TileAttachmentQCOM } else { self.storage_class(variable.storage, ty) };
        let pointee = self.type_in(ty, Form::of(variable));
        let initializer = variable.initializer.map(|value| self.value(value));
        let pointer = self.global_variable(class, pointee, initializer, Some(id));
        self.module.name(pointer, variable.name);
        self.decorate_declaration(pointer, None, ty, qualifiers);
        self.decorate_aliasing(pointer, ty, qualifiers.flags);
        match types.block(ty) {
            Some(_) if variable.storage == Storage::Shared => self.module.decorate(pointer, Decoration::Aliased, &[]),
            Some(_) => {}
            None => self.enable_storage(variable.storage, class, ty, qualifiers.flags),
        }
        if types.is_unsized(ty) {
            self.module.capability(Capability::RuntimeDescriptorArray);
        }
        if let Some(built_in) = qualifiers.built_in {
            builtins::use_variable(self, built_in);
        }
        Binding::Memory(Memory { pointer, class, form: Form::of(variable) })
    }

    pub(super) fn global_variable(
        &mut self,
        class: StorageClass,
        pointee: Id,
        initializer: Option<Id>,
        declared: Option<VariableId>,
    ) -> Id {
        self.counts.globals += 1;
        let ty = self.module.pointer_type(class, pointee);
        let operands = [class.word(), initializer.unwrap_or_default().0];
        let operands = &operands[..1 + usize::from(initializer.is_some())];
        let pointer = match declared {
            Some(id) => self.global_at(self.shader[id].span, |module| module.global(Op::Variable, Some(ty), operands)),
            None => self.module.global(Op::Variable, Some(ty), operands),
        };
        if self.module.version >= Version::V1_4 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(pointer);
        }
        pointer
    }

    /// Says whether the references that a variable holds may point to the same memory as others.
    pub(super) fn decorate_aliasing(&mut self, pointer: Id, ty: Type, flags: Flags) {
        if let Type::Reference(_) = self.shader.types.innermost(ty) {
            let is_restrict = flags.contains(Flags::RESTRICT);
            let decoration = if is_restrict { Decoration::RestrictPointer } else { Decoration::AliasedPointer };
            self.module.decorate(pointer, decoration, &[]);
        }
    }

    /// Declares what it takes to keep `ty` in this kind of memory.
    pub(super) fn enable_storage(&mut self, storage: Storage, class: StorageClass, ty: Type, flags: Flags) {
        use Capability::*;
        if class == StorageClass::StorageBuffer && self.module.version < Version::V1_3 {
            self.module.extension(Extension::SPV_KHR_storage_buffer_storage_class);
        }
        if flags.contains(Flags::PER_PRIMITIVE) && self.stage == Stage::Fragment {
            self.enable_mesh_inputs();
        }
        let is_shared_block = storage == Storage::Shared && self.shader.types.block(ty).is_some();
        if is_shared_block {
            self.module.capability(WorkgroupMemoryExplicitLayoutKHR);
        }
        let (for_8_bits, for_16_bits) = match class {
            StorageClass::Uniform if storage == Storage::Buffer => {
                (UniformAndStorageBuffer8BitAccess, StorageBuffer16BitAccess)
            }
            StorageClass::Uniform => (UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess),
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (StorageBuffer8BitAccess, StorageBuffer16BitAccess)
            }
            StorageClass::PushConstant => (StoragePushConstant8, StoragePushConstant16),
            StorageClass::Input | StorageClass::Output => (Int8, StorageInputOutput16),
            _ if is_shared_block => {
                (WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR)
            }
            _ => return self.compute_with(ty),
        };
        let contents = self.shader.types.contents(ty);
        if contents.intersects(Contents::INT8 | Contents::FLOAT8) {
            self.module.capability(for_8_bits);
        }
        if contents.intersects(Contents::INT16 | Contents::FLOAT16 | Contents::BFLOAT16) {
            self.module.capability(for_16_bits);
        }
        if is_shared_block {
            self.compute_with(ty);
        }
    }

    /// Decorates a variable, or a member of the struct `target`.
    pub(super) fn decorate_declaration(&mut self, target: Id, member: Option<u32>, ty: Type, qualifiers: &Qualifiers) {
        let mut flags = qualifiers.flags;
        if self.shader.has_vulkan_memory_model {
            // Each access says these instead.
            flags -= Flags::COHERENT | Flags::VOLATILE;
        }
        if let Type::Reference(_) = self.shader.types.innermost(ty)
            && member.is_none()
        {
            flags -= Flags::MEMORY;
        }
        let is_relaxed = qualifiers.precision.is_relaxed();
        let mut decorate = |decoration, operands: &[u32]| match member {
            Some(member) => self.module.decorate_member(target, member, decoration, operands),
            None => self.module.decorate(target, decoration, operands),
        };
        if is_relaxed {
            decorate(Decoration::RelaxedPrecision, &[]);
        }
        if let Some(built_in) = qualifiers.built_in {
            decorate(Decoration::BuiltIn, words![built_in]);
            if flags.contains(Flags::VOLATILE) {
                // An input changes without being coherent.
                flags -= Flags::VOLATILE;
                decorate(Decoration::Volatile, &[]);
            }
        }
        if !flags.is_empty() {
            FLAG_DECORATIONS.iter().filter(|row| flags.intersects(row.0)).for_each(|row| decorate(row.1, &[]));
        }
        if qualifiers.has_slots() {
            for &(slot, decoration) in SLOT_DECORATIONS {
                if let Some(value) = qualifiers.get(slot) {
                    decorate(decoration, &[value]);
                }
            }
        }
        if qualifiers.built_in == Some(BuiltIn::PrimitiveShadingRateKHR) {
            // Unlike the other members of built-in blocks, this needs its capability even if it is never used.
            self.module.capability(Capability::FragmentShadingRateKHR);
        }
        if !qualifiers.spirv.is_empty() {
            self.decorate_as_written(target, member, qualifiers);
        }
    }

    /// The decorations of `spirv_decorate` and its like.
    #[cold]
    fn decorate_as_written(&mut self, target: Id, member: Option<u32>, qualifiers: &Qualifiers) {
        let shader = self.shader;
        for written in &shader.spirv_decorations[qualifiers.spirv] {
            let mut op = if member.is_some() { Op::MemberDecorate } else { Op::Decorate };
            let mut operands: SmallVec<[u32; 8]> = [target.0].into_iter().chain(member).collect();
            operands.push(written.decoration.word());
            for &operand in &written.operands {
                match shader[operand].kind {
                    ExprKind::String(text) => {
                        op = if member.is_some() { Op::MemberDecorateString } else { Op::DecorateString };
                        operands.extend(string_words(&shader.strings[text]));
                    }
                    _ if written.takes_ids => {
                        op = Op::DecorateId;
                        operands.push(self.pointer_or_value(operand).0);
                    }
                    _ => operands.push(self.literal(operand)),
                }
            }
            self.module.decorations.push(op, &operands);
        }
    }

    /// A constant scalar as the word of a literal operand.
    pub(super) fn literal(&self, expr: ExprId) -> u32 {
        let scalar = self.shader[expr].ty.scalar().unwrap_or(Scalar::U32);
        self.shader.constant(expr).map_or(0, |value| value[0].encode(scalar) as u32)
    }
}

//! Arrays of resources, and blocks, that lie in a descriptor heap.

mod layout;

use rustc_hash::FxHashMap;
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, Op, StorageClass};
use spirea_spirv::{Id, Version, words};

use super::place::Place;
use super::{Emitter, Form, Memory};
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::{Flags, Slot, Storage};
use crate::types::{Layout, Packing, Scalar, StructId, Type};

/// The heaps' variables and the arrays that view them, each declared when it is first needed.
#[derive(Default)]
pub(super) struct Heaps {
    variables: Vec<(BuiltIn, Id)>,
    arrays: FxHashMap<VariableId, Id>,
    /// The type of the image that each untyped pointer points to.
    images: FxHashMap<Id, Id>,
    structs: FxHashMap<(StructId, Layout), layout::Laid>,
    /// An array of bytes, to move a pointer by an offset.
    bytes: Id,
}

impl Emitter<'_> {
    /// One resource of an array that is declared `descriptor_heap`.
    #[cold]
    pub(super) fn heap_element(&mut self, array: VariableId, index: ExprId) -> Place {
        let shader = self.shader;
        let variable = &self.shader[array];
        let ty = shader.types.part(variable.ty, 0);
        let form = Form::of(variable);
        let resource = self.type_in(ty, form);
        let class = match variable.storage {
            Storage::Buffer => StorageClass::StorageBuffer,
            storage => self.storage_class(storage, ty),
        };
        let is_buffer = class != StorageClass::UniformConstant;
        let descriptor = if is_buffer { self.module.ty(Op::TypeBufferEXT, words![class]) } else { resource };
        let heap =
            self.heap(if let Type::Sampler { .. } = ty { BuiltIn::SamplerHeapEXT } else { BuiltIn::ResourceHeapEXT });
        let heap = self.moved_by_offset(heap, array);
        let operands = [self.heap_array(array, descriptor), heap, self.value(index)];
        let untyped = self.untyped_pointer(StorageClass::UniformConstant);
        let mut pointer = self.op_typed(Op::UntypedAccessChainKHR, untyped, &operands);
        if is_buffer {
            let typed = self.module.pointer_type(class, resource);
            pointer = self.op_typed(Op::BufferPointerEXT, typed, &[pointer]);
        } else {
            self.heaps.images.insert(pointer, resource);
        }
        let mut place = Place::new(Memory { pointer, class, form }, ty);
        place.flags = variable.qualifiers.flags;
        place
    }

    /// A `resourceheap` or a `samplerheap` block.
    #[cold]
    pub(super) fn heap_block(&mut self, id: VariableId) -> Place {
        let variable = &self.shader[id];
        let heap = self.heap(if variable.storage == Storage::SamplerHeap {
            BuiltIn::SamplerHeapEXT
        } else {
            BuiltIn::ResourceHeapEXT
        });
        let pointer = self.moved_by_offset(heap, id);
        let mut place =
            Place::new(Memory { pointer, class: StorageClass::UniformConstant, form: Form::PLAIN }, variable.ty);
        place.heap_type = self.lay_out(variable.ty, Layout::new(Packing::Scalar), &variable.qualifiers).id;
        place
    }

    /// The pointer to a part of such a block.
    #[cold]
    pub(super) fn heap_pointer(&mut self, place: &Place, chain: &[Id]) -> Id {
        let untyped = self.untyped_pointer(StorageClass::UniformConstant);
        let pointer = self.op_typed(Op::UntypedAccessChainKHR, untyped, &[&[place.heap_type], chain].concat());
        if let Type::Image(_) = place.ty {
            let image = self.type_in(place.ty, place.form);
            self.heaps.images.insert(pointer, image);
        }
        pointer
    }

    /// The buffer that a descriptor in such a block describes.
    #[cold]
    pub(super) fn buffer_in_heap(&mut self, descriptor: ExprId, block: StructId) -> Place {
        let handle = self.place(descriptor);
        let address = self.pointer(&handle);
        let (class, ty) = (self.descriptor_class(block), Type::Struct(block));
        let pointee = self.type_id(ty);
        let pointer_type = self.module.pointer_type(class, pointee);
        let pointer = self.op_typed(Op::BufferPointerEXT, pointer_type, &[address]);
        let mut place = Place::new(Memory { pointer, class, form: Form::PLAIN }, ty);
        place.flags = handle.flags & Flags::MEMORY;
        self.decorate_flags(pointer, ty, place.flags);
        place
    }

    pub(super) fn descriptor_class(&self, block: StructId) -> StorageClass {
        self.shader.types[block].block.map_or(StorageClass::Uniform, |block| block.storage.class())
    }

    /// The place in `heap` where a variable starts.
    fn moved_by_offset(&mut self, heap: Id, variable: VariableId) -> Id {
        let offset = self.shader[variable].qualifiers.get(Slot::HeapOffset).map(|it| ExprId::new(it as usize));
        let Some(offset) = offset.filter(|&it| self.shader.constant_int(it) != Some(0)) else { return heap };
        if self.heaps.bytes == Id::NONE {
            self.module.capability(Capability::Int8);
            let byte = self.type_id(Type::Scalar(Scalar::U8));
            self.heaps.bytes = self.module.global(Op::TypeRuntimeArray, None, &[byte]);
            self.module.decorate(self.heaps.bytes, Decoration::ArrayStride, &[1]);
        }
        let operands = [self.heaps.bytes, heap, self.value(offset)];
        let untyped = self.untyped_pointer(StorageClass::UniformConstant);
        self.op_typed(Op::UntypedAccessChainKHR, untyped, &operands)
    }

    /// The pointer to one texel of an image, which may be in a heap.
    pub(crate) fn texel_pointer(&mut self, texel: Id, [image, coordinate, sample]: [Id; 3]) -> Id {
        match self.heaps.images.get(&image).copied() {
            Some(image_type) => {
                let ty = self.untyped_pointer(StorageClass::Image);
                self.op_typed(Op::UntypedImageTexelPointerEXT, ty, &[image_type, image, coordinate, sample])
            }
            None => {
                let ty = self.module.pointer_type(StorageClass::Image, texel);
                self.op_typed(Op::ImageTexelPointer, ty, &[image, coordinate, sample])
            }
        }
    }

    fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.module.ty(Op::TypeUntypedPointerKHR, words![class])
    }

    fn heap(&mut self, built_in: BuiltIn) -> Id {
        if let Some(&(_, heap)) = self.heaps.variables.iter().find(|(known, _)| *known == built_in) {
            return heap;
        }
        self.module.capability(Capability::DescriptorHeapEXT);
        self.module.capability(Capability::UntypedPointersKHR);
        let ty = self.untyped_pointer(StorageClass::UniformConstant);
        let heap = self.module.global(Op::UntypedVariableKHR, Some(ty), &[StorageClass::UniformConstant]);
        self.module.name(heap, if built_in == BuiltIn::SamplerHeapEXT { "sampler_heap" } else { "resource_heap" });
        self.module.decorate(heap, Decoration::BuiltIn, words![built_in]);
        if self.module.version >= Version::V1_4 {
            self.interface.push(heap);
        }
        self.heaps.variables.push((built_in, heap));
        heap
    }

    fn heap_array(&mut self, variable: VariableId, descriptor: Id) -> Id {
        if let Some(&array) = self.heaps.arrays.get(&variable) {
            return array;
        }
        let stride = match self.shader[variable].qualifiers.get(Slot::DescriptorStride) {
            Some(stride) => self.uint(stride),
            None => {
                let uint = self.type_id(Type::UINT);
                self.module.constant(Op::ConstantSizeOfEXT, uint, &[descriptor])
            }
        };
        let array = self.module.global(Op::TypeRuntimeArray, None, &[descriptor]);
        self.module.decorations.push(Op::DecorateId, words![array, Decoration::ArrayStrideIdEXT, stride]);
        self.heaps.arrays.insert(variable, array);
        array
    }
}

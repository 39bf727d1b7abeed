//! Arrays of resources that lie in a descriptor heap.

use rustc_hash::FxHashMap;
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, Op, StorageClass};
use spirea_spirv::{Id, Version, words};

use super::place::Place;
use super::{Emitter, Form, Memory};
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::{Slot, Storage};
use crate::types::Type;

/// The heaps' variables and the arrays that view them, each declared when it is first needed.
#[derive(Default)]
pub(super) struct Heaps {
    variables: Vec<(BuiltIn, Id)>,
    arrays: FxHashMap<VariableId, Id>,
    /// The type of the image that each untyped pointer points to.
    images: FxHashMap<Id, Id>,
}

impl Emitter<'_> {
    /// One resource of an array that is declared `descriptor_heap`.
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

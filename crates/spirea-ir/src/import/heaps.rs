//! Descriptor heaps. Each type that a heap is read as becomes an array variable of its own.

use spirea_spirv::grammar::{BuiltIn, Decoration, Op as Spv, StorageClass};
use spirea_spirv::{Id, Inst as SpvInst};

use super::{Extras, Importer};
use crate::{Global, Length, Name, Result, Space, Type, Value};

impl Importer<'_> {
    /// The heap that `chain` goes into, if it picks one of a row of descriptors that lie side by side.
    fn heap_of(&self, chain: SpvInst<'_>) -> Option<BuiltIn> {
        let spirv = self.spirv;
        let is_pick = chain.op() == Spv::UntypedAccessChainKHR && chain.has(2) && !chain.has(3);
        let heap = BuiltIn::from_word(spirv.decorations.value(chain.id(1), Decoration::BuiltIn)?)?;
        let stride = spirv.def(Id(spirv.decorations.value(chain.id(0), Decoration::ArrayStrideIdEXT)?))?;
        let is_tight = stride.op() == Spv::ConstantSizeOfEXT && stride.id(0) == spirv.ty(chain.id(0)).element().id();
        (is_pick && is_tight && self.admits(Extras::HEAPS)).then_some(heap)
    }

    /// The descriptor of a buffer has no value: `OpBufferPointerEXT` looks at its chain.
    #[cold]
    pub(super) fn heap_element(&mut self, chain: SpvInst<'_>) -> Result<Value> {
        let heap = self.heap_of(chain).ok_or_else(|| self.unsupported(chain))?;
        let element = self.spirv.ty(chain.id(0)).element();
        if element.op() == Spv::TypeBufferEXT {
            return Ok(Value::NONE);
        }
        let ty = self.ty(element.id())?;
        if !ty.is_handle() {
            return Err(self.unsupported(chain));
        }
        self.in_heap(chain, heap, ty, Space::Handle)
    }

    /// A pointer into a heap has no type, so no validator compares the load with the view.
    pub(super) fn loaded_handle(&mut self, load: SpvInst<'_>, place: Value) -> Result<Value> {
        if self.spirv.type_of(load.id(0)).op() == Spv::TypeUntypedPointerKHR
            && self.ty(load.type_id())? != self.m.ty(place)
        {
            return Err(self.malformed("a descriptor is picked as one type and loaded as another"));
        }
        Ok(place)
    }

    #[cold]
    pub(super) fn heap_buffer(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let (chain, pointer) = (self.def(inst.id(0))?, self.spirv.ty(inst.type_id()));
        let heap = self.heap_of(chain).filter(|_| pointer.pointee().exists()).ok_or_else(|| self.unsupported(inst))?;
        let block = self.data_type(pointer.pointee().id())?;
        let space =
            if pointer.storage_class() == Some(StorageClass::Uniform) { Space::Uniform } else { Space::Storage };
        self.in_heap(chain, heap, block, space)
    }

    fn in_heap(&mut self, chain: SpvInst<'_>, heap: BuiltIn, element: Type, space: Space) -> Result<Value> {
        let index = self.operand(chain, 2)?;
        let m = &mut self.m;
        let ty = m.types.array(element, Length::Runtime);
        let is_view = |it: &Global| it.io.built_in == Some(heap) && it.space == space && m.ty(it.place) == ty;
        let known = m.globals.iter().find(|it| is_view(it.1)).map(|it| it.0);
        let view = known.unwrap_or_else(|| m.add_global(Name::NONE, ty, space));
        m.globals[view].io.built_in = Some(heap);
        let place = m.globals[view].place;
        self.m[place].name = self.name(chain.id(1));
        Ok(self.m.access(place, &[index]))
    }
}

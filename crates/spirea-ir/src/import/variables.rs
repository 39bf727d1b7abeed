//! Variables.

use spirea_spirv::grammar::{Decoration, StorageClass};

use super::*;

impl Importer<'_> {
    /// Imports each resource that can be, used or not, since the host binds them all.
    pub(super) fn resources(&mut self) {
        for applied in self.spirv.decorations.all().iter().filter(|it| it.kind == Decoration::Binding) {
            // One that fails here fails again, and is reported, where it is used.
            _ = self.value(applied.target);
        }
    }

    pub(super) fn global_variable(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let (id, decorations) = (inst.result(), &self.spirv.decorations);
        let pointee = self.spirv.ty(inst.type_id()).pointee();
        let block = pointee.without_arrays().id();
        let space = match inst.get(0).unwrap_or(StorageClass::Private) {
            StorageClass::Private => Space::Private,
            StorageClass::Workgroup if !self.aliases_workgroup_blocks(id) => Space::Workgroup,
            StorageClass::Uniform if !decorations.has(block, Decoration::BufferBlock) => Space::Uniform,
            StorageClass::Uniform | StorageClass::StorageBuffer => Space::Storage,
            StorageClass::PushConstant => Space::PushConstant,
            StorageClass::UniformConstant => Space::Handle,
            StorageClass::Input => Space::Input,
            StorageClass::Output => Space::Output,
            StorageClass::Workgroup => {
                let error =
                    self.m.refuse(UNSUPPORTED_POINTER, "workgroup blocks that share memory have no translation");
                return Err(error.help("declare one block, and convert between the types with bit casts"));
            }
            class => return Err(unsupported_type(&self.m, format_args!("{class} variables have no translation"))),
        };
        let ty = if space == Space::Handle { self.ty(pointee.id())? } else { self.data_type(pointee.id())? };
        let initializer = if inst.has(1) { self.operand(inst, 1)? } else { Value::NONE };
        let name = self.name(id);
        let global = self.m.add_global(name, ty, space);
        let slot = |kind| decorations.value(id, kind);
        self.m.globals[global] = Global {
            binding: (slot(Decoration::DescriptorSet).zip(slot(Decoration::Binding)))
                .map(|(set, binding)| Binding { set, binding }),
            io: decorations::io(decorations.of(id)),
            initializer,
            is_write_only: decorations.has(id, Decoration::NonReadable),
            ..self.m.globals[global]
        };
        Ok(self.m.globals[global].place)
    }

    /// All the blocks in workgroup memory start at the same address, and must then say so.
    fn aliases_workgroup_blocks(&self, variable: Id) -> bool {
        let decorations = &self.spirv.decorations;
        decorations.has(self.spirv.type_of(variable).pointee().id(), Decoration::Block)
            && decorations.has(variable, Decoration::Aliased)
    }

    pub(super) fn local_variable(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let ty = self.data_type(self.spirv.ty(inst.type_id()).pointee().id())?;
        let name = self.name(inst.result());
        let local = self.m.local(name, ty);
        if inst.has(1) {
            let initializer = self.operand(inst, 1)?;
            self.m.store(local, initializer);
        }
        Ok(local)
    }
}

//! Variables.

use spirea_spirv::analysis::Contains;
use spirea_spirv::grammar::{Capability, Decoration, StorageClass};
use spirea_spirv::{Id, Inst as SpvInst};

use super::{Importer, decorations};
use crate::refusal::UNSUPPORTED_DECORATION;
use crate::{Binding, Global, Has, Io, Marks, Result, Space, Type, Value, unsupported_type};

impl Importer<'_> {
    /// Imports each resource that can be, used or not, since the host binds them all.
    pub(super) fn resources(&mut self) {
        for applied in self.spirv.decorations.all().iter().filter(|it| it.kind == Decoration::Binding) {
            // One that fails here fails again, and is reported, where it is used.
            _ = self.value(applied.target);
        }
    }

    pub(super) fn global_variable(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let id = inst.result();
        let decorations = &self.spirv.decorations;
        self.check_decorations(id)?;
        let pointee = self.spirv.ty(inst.type_id()).pointee();
        let block = pointee.without_arrays().id();
        let space = match inst.get(0).unwrap_or(StorageClass::Private) {
            StorageClass::Private => Space::Private,
            StorageClass::Workgroup => Space::Workgroup,
            StorageClass::Uniform if !decorations.has(block, Decoration::BufferBlock) => Space::Uniform,
            StorageClass::Uniform | StorageClass::StorageBuffer => Space::Storage,
            StorageClass::PushConstant => Space::PushConstant,
            StorageClass::UniformConstant => Space::Handle,
            StorageClass::Input => Space::Input,
            StorageClass::Output => Space::Output,
            class => {
                return Err(unsupported_type(&self.m, format_args!("{class} variables have no translation"))
                    .help("keep the data in a storage buffer"));
            }
        };
        let ty = if space == Space::Handle { self.ty(pointee.id())? } else { self.data_type(pointee.id())? };
        if matches!(space, Space::Input | Space::Output) && pointee.contains(Contains::BFLOAT16 | Contains::SMALL_FLOAT)
        {
            return Err(self.refuse_encoding(pointee, "between stages"));
        }
        let own = decorations.of(id);
        let slot = |kind| own.iter().find(|it| it.kind == kind).map(|it| it.value);
        let io = decorations::io(own);
        // OpenGL has no sets.
        let binding = slot(Decoration::Binding)
            .map(|binding| Binding { set: slot(Decoration::DescriptorSet).unwrap_or(0), binding });
        self.check_reachable_by_host(space, ty, block, binding, io)?;
        let initializer = if inst.has(1) { self.operand(inst, 1)? } else { Value::NONE };
        let name = self.name(id);
        let global = self.m.add_global(name, ty, space);
        let place = self.m.globals[global].place;
        let attachment = slot(Decoration::InputAttachmentIndex);
        self.m.globals[global] = Global { place, space, binding, io, initializer, attachment };
        self.m[place].marks = self.marks(id);
        if space == Space::Workgroup && self.aliases_workgroup_blocks(id) {
            self.m[place].marks |= Marks::OVERLAPS;
            self.m.contents |= Has::RARE;
        }
        Ok(place)
    }

    /// Vulkan demands all this, but other environments match variables by their names.
    fn check_reachable_by_host(&self, space: Space, ty: Type, block: Id, binding: Option<Binding>, io: Io) -> Result {
        let m = &self.m;
        let inner = self.m.types.without_arrays(ty);
        let is_block =
            || [Decoration::Block, Decoration::BufferBlock].iter().any(|&it| self.spirv.decorations.has(block, it));
        let is_placed = |io: Io| io.location.is_some() || io.built_in.is_some();
        let has_banks = || self.spirv.features.has(Capability::PushConstantBanksNV);
        let loose = || unsupported_type(m, "data from the host is not in a block").help("put it in a uniform block");
        let missing = |what| {
            let error = m.refuse(UNSUPPORTED_DECORATION, format_args!("the variable has no {what} decoration"));
            error.help("give it one in the source, with a `layout` qualifier")
        };
        Err(match space {
            _ if io.built_in.is_some() && !matches!(space, Space::Input | Space::Output) => m
                .refuse(UNSUPPORTED_DECORATION, "the variable is a built-in, but neither an input nor an output")
                .help("remove its BuiltIn decoration"),
            Space::Handle if !inner.is_handle() => loose(),
            Space::Uniform | Space::Storage | Space::PushConstant if !is_block() => loose(),
            Space::PushConstant if has_banks() && m.globals.iter().any(|it| it.1.space == space) => {
                unsupported_type(m, "push constants are in more than one block").help("put them all in one")
            }
            Space::Uniform | Space::Storage | Space::Handle if binding.is_none() => missing("Binding"),
            Space::Input | Space::Output
                if !is_placed(io) && !m.types.members(inner).iter().any(|it| is_placed(it.io)) =>
            {
                missing("Location")
            }
            _ => return Ok(()),
        })
    }

    /// All the blocks in workgroup memory start at the same address, and must then say so.
    #[cold]
    fn aliases_workgroup_blocks(&self, variable: Id) -> bool {
        let decorations = &self.spirv.decorations;
        decorations.has(self.spirv.type_of(variable).pointee().id(), Decoration::Block)
            && decorations.has(variable, Decoration::Aliased)
    }

    pub(super) fn local_variable(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let ty = self.data_type(self.spirv.ty(inst.type_id()).pointee().id())?;
        let name = self.name(inst.result());
        let local = self.m.local(name, ty);
        self.m[local].marks = self.marks(inst.result());
        if inst.has(1) {
            let initializer = self.operand(inst, 1)?;
            self.m.store(local, initializer);
        }
        Ok(local)
    }
}

//! What the host binds.

use spirea_ir::{Binding, FlagTable, Global, GlobalId, Layout, Member, Module, Space, Type};

use crate::descriptor::{Descriptor, Part, Slot, Source};

/// A global that the host binds, or one piece of it.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub global: GlobalId,
    pub source: Source,
    /// The target sets this last. What the host gives without a binding has none.
    pub slot: Option<Slot>,
    pub access: Access,
    /// The fewest bytes that a buffer may have.
    pub min_size: u32,
    /// Of a sampler that is used.
    pub role: Option<SamplerRole>,
    /// Of a texture: whether a filtering sampler reads it.
    pub is_filtered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

/// What a sampler is used for. Each role needs a binding, and the least keeps the descriptor's own slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SamplerRole {
    Filtering,
    /// It reads a texture that the target cannot filter.
    NonFiltering,
    Comparison,
    /// It samples a texture of integers, which the shader does itself. The host gives its state in a uniform buffer.
    State,
}

impl SamplerRole {
    pub const ALL: [Self; 4] = [Self::Filtering, Self::NonFiltering, Self::Comparison, Self::State];
}

impl Resource {
    pub fn new(global: GlobalId, source: Source) -> Self {
        Self { global, source, slot: None, access: Access::Read, min_size: 0, role: None, is_filtered: false }
    }

    /// Each resource of a module that has just been imported, used or not.
    pub fn all(m: &Module) -> Vec<Self> {
        let resource = |(id, global): (GlobalId, &Global)| match (global.space, global.binding) {
            // The host binds a heap as a whole.
            _ if global.io.built_in.is_some() => None,
            (Space::PushConstant, _) => Some(Self::new(id, Source::PushConstants)),
            (Space::Uniform | Space::Storage | Space::Handle, binding) => {
                let Binding { set, binding } = binding.unwrap_or_default();
                let descriptor = Descriptor { set, binding };
                Some(Self::new(id, Source::Descriptor { descriptor, element: 0, part: Part::Main }))
            }
            _ => None,
        };
        m.globals.iter().filter_map(resource).collect()
    }

    pub fn descriptor(&self) -> Option<Descriptor> {
        if let Source::Descriptor { descriptor, .. } = self.source { Some(descriptor) } else { None }
    }
}

/// For each global, whether it is a resource that nothing writes.
pub fn read_only(m: &Module, resources: &[Resource]) -> FlagTable<GlobalId> {
    let mut is_read_only = m.globals.flag_table();
    resources.iter().for_each(|resource| is_read_only[resource.global] = resource.access == Access::Read);
    is_read_only
}

/// A member of a buffer that a lowering adds: its name, its type and its offset.
pub(crate) type Field = (&'static str, Type, u32);

/// The type of such a buffer. An array in it has no gaps.
pub(crate) fn block_type(m: &mut Module, name: &str, fields: &[Field]) -> Type {
    let member = |&(name, ty, offset): &Field| {
        let stride = m.types.as_array(ty).map(|array| 4 * array.element.components());
        let layout = Layout { offset, strides: stride.into_iter().collect(), is_row_major: false };
        Member { layout: Some(layout), ..Member::new(m.add_name(name), ty) }
    };
    let members = fields.iter().map(member).collect();
    let name = m.add_name(name);
    m.types.add_struct(name, members)
}

//! The uniforms and the blocks that the text declares.

use spirea_back::descriptor::Source;
use spirea_ir::{GlobalId, Marks, StructId, Texture, Value};

use crate::layout::BlockLayout;

/// One declaration of something that the host binds.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub global: GlobalId,
    /// A view of a descriptor heap has none.
    pub source: Option<Source>,
    pub form: Form,
    /// Its binding point or unit, which is chosen last.
    pub number: u32,
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Block(Block),
    /// A texture with a sampler, as one uniform. It is of depth if it compares.
    Sampler {
        texture: Texture,
        sampler: Option<Source>,
    },
    Image(Texture),
    /// What only Vulkan has, and declares by its own type.
    Plain,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// Stands for the block's name, which is not that of its variable or of any struct.
    pub label: Value,
    /// With no fields, the variable is an array of words, and the block's only member.
    pub layout: BlockLayout,
}

/// The block through which a struct at a device address is reached.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub pointee: StructId,
    pub block: Block,
    pub alignment: u32,
    pub marks: Marks,
}

//! What a source declares to its host. The reader finds it, and the writer's crate puts it in WebGPU's terms.

use crate::built_in_values::Stages;
use crate::extensions::Enable;
use crate::formats::{Channel, TexelFormat};

#[derive(Debug)]
pub struct Interface<'a> {
    pub enables: Vec<Enable>,
    /// Those that it lists with `requires`, and those that it uses.
    pub language_extensions: Vec<&'static str>,
    pub entry_points: Vec<EntryPoint<'a>>,
    pub resources: Vec<Resource<'a>>,
    pub overrides: Vec<Override<'a>>,
}

/// Its sizes are with every override at its default.
#[derive(Debug)]
pub struct EntryPoint<'a> {
    pub name: &'a str,
    pub stage: Stages,
    pub workgroup_size: Option<[u32; 3]>,
    pub workgroup_bytes: u64,
    pub immediate_bytes: u32,
    pub inputs: Vec<Varying<'a>>,
    pub outputs: Vec<Varying<'a>>,
    /// Those that it statically accesses, as indices into [`Interface::resources`].
    pub resources: Vec<usize>,
}

#[derive(Debug)]
pub struct Varying<'a> {
    pub name: &'a str,
    pub scalar: ScalarType,
    /// Or the elements of an array.
    pub components: u32,
    pub built_in: Option<&'static str>,
    pub location: Option<u32>,
    pub blend_source: Option<u32>,
    pub interpolation: &'static str,
    pub sampling: &'static str,
}

#[derive(Debug)]
pub struct Resource<'a> {
    pub name: &'a str,
    pub group: u32,
    pub binding: u32,
    pub kind: ResourceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKind {
    /// A storage buffer has an access mode, and a uniform buffer has none.
    Buffer {
        access: Option<Access>,
        min_bytes: u64,
    },
    /// It `may_filter` unless it samples a texture of depths or of integers.
    Sampler {
        compares: bool,
        may_filter: bool,
    },
    /// One of depths has no channel.
    Texture {
        dimension: Dimension,
        channel: Option<Channel>,
        is_sampled: bool,
    },
    StorageTexture {
        dimension: Dimension,
        format: TexelFormat,
        access: Access,
    },
    ExternalTexture,
}

#[derive(Debug)]
pub struct Override<'a> {
    pub name: &'a str,
    pub scalar: ScalarType,
    pub spec_id: u32,
    /// Whether that is its `@id`.
    pub has_id: bool,
    pub default: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    Bool,
    I32,
    U32,
    F32,
    F16,
}

named! {
    Access:
    Read = "read", Write = "write", ReadWrite = "read_write",
}

named! {
    Dimension:
    D1 = "1d", D2 = "2d", D2Array = "2d_array", D3 = "3d", Cube = "cube", CubeArray = "cube_array",
    Multisampled = "multisampled_2d",
}

impl Dimension {
    pub fn is_arrayed(self) -> bool {
        matches!(self, Self::D2Array | Self::CubeArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// How many numbers give its size, without its layers.
    pub fn axes(self) -> u8 {
        match self {
            Self::D1 => 1,
            Self::D3 => 3,
            _ => 2,
        }
    }

    /// How many numbers give a place in one layer.
    pub fn coordinates(self) -> u8 {
        if self.is_cube() { 3 } else { self.axes() }
    }
}

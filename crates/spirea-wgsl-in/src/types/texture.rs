//! Textures.

use std::fmt;

use spirea_wgsl_spec::{Channel, TexelFormat};

use super::{Access, Scalar};

spirea_wgsl_spec::named! {
    Dimension:
    D1 = "1d", D2 = "2d", D2Array = "2d_array", D3 = "3d", Cube = "cube", CubeArray = "cube_array",
    Multisampled = "multisampled_2d",
}

impl Dimension {
    pub(crate) fn is_arrayed(self) -> bool {
        matches!(self, Self::D2Array | Self::CubeArray)
    }

    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// How many numbers give its size, without its layers.
    pub(crate) fn axes(self) -> u8 {
        match self {
            Self::D1 => 1,
            Self::D3 => 3,
            _ => 2,
        }
    }

    /// How many numbers give a place in one layer.
    pub(crate) fn coordinates(self) -> u8 {
        if self.is_cube() { 3 } else { self.axes() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureKind {
    Sampled(Scalar),
    Depth,
    Storage(TexelFormat, Access),
    External,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub dimension: Dimension,
    pub kind: TextureKind,
}

impl Texture {
    /// What a shader sees of each channel.
    pub(crate) fn texel(self) -> Scalar {
        match self.kind {
            TextureKind::Sampled(scalar) => scalar,
            TextureKind::Storage(format, _) if format.channel() == Channel::Signed => Scalar::I32,
            TextureKind::Storage(format, _) if format.channel() == Channel::Unsigned => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    pub(crate) fn access(self) -> Access {
        if let TextureKind::Storage(_, access) = self.kind { access } else { Access::Read }
    }

    /// Whether it has mip levels that a shader can name.
    pub(crate) fn has_levels(self) -> bool {
        matches!(self.kind, TextureKind::Sampled(_) | TextureKind::Depth) && self.dimension != Dimension::Multisampled
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = self.dimension;
        match self.kind {
            TextureKind::Sampled(scalar) => write!(f, "texture_{dimension}<{scalar}>"),
            TextureKind::Depth => write!(f, "texture_depth_{dimension}"),
            TextureKind::Storage(format, access) => {
                write!(f, "texture_storage_{dimension}<{}, {access}>", format.name())
            }
            TextureKind::External => f.write_str("texture_external"),
        }
    }
}

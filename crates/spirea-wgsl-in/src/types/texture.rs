//! Textures.

use std::fmt;

use spirea_wgsl_spec::{Channel, TexelFormat};

use super::{Access, Dimension, Scalar};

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

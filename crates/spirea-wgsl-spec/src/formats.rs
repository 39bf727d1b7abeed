//! The texel formats of storage textures.

use spirea_spirv::grammar::ImageFormat::{self, *};

/// SPIR-V has no BGRA format, so that one has none.
#[rustfmt::skip]
const FORMATS: &[(Option<ImageFormat>, &str)] = &[
    (Some(Rgba8), "rgba8unorm"), (Some(Rgba8Snorm), "rgba8snorm"), (Some(Rgba8ui), "rgba8uint"), (Some(Rgba8i), "rgba8sint"),
    (Some(Rg8), "rg8unorm"), (Some(Rg8Snorm), "rg8snorm"), (Some(Rg8ui), "rg8uint"), (Some(Rg8i), "rg8sint"),
    (Some(R8), "r8unorm"), (Some(R8Snorm), "r8snorm"), (Some(R8ui), "r8uint"), (Some(R8i), "r8sint"),
    (Some(Rgba16), "rgba16unorm"), (Some(Rgba16Snorm), "rgba16snorm"), (Some(Rgba16ui), "rgba16uint"),
    (Some(Rgba16i), "rgba16sint"), (Some(Rgba16f), "rgba16float"),
    (Some(Rg16), "rg16unorm"), (Some(Rg16Snorm), "rg16snorm"), (Some(Rg16ui), "rg16uint"), (Some(Rg16i), "rg16sint"),
    (Some(Rg16f), "rg16float"),
    (Some(R16), "r16unorm"), (Some(R16Snorm), "r16snorm"), (Some(R16ui), "r16uint"), (Some(R16i), "r16sint"),
    (Some(R16f), "r16float"),
    (Some(Rgba32ui), "rgba32uint"), (Some(Rgba32i), "rgba32sint"), (Some(Rgba32f), "rgba32float"),
    (Some(Rg32ui), "rg32uint"), (Some(Rg32i), "rg32sint"), (Some(Rg32f), "rg32float"),
    (Some(R32ui), "r32uint"), (Some(R32i), "r32sint"), (Some(R32f), "r32float"),
    (Some(Rgb10A2), "rgb10a2unorm"), (Some(Rgb10a2ui), "rgb10a2uint"), (Some(R11fG11fB10f), "rg11b10ufloat"),
    (None, "bgra8unorm"),
];

/// A format that WebGPU has for storage textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TexelFormat(u8);

/// What a shader sees of each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Float,
    Signed,
    Unsigned,
}

impl TexelFormat {
    pub const ALL: [Self; FORMATS.len()] = {
        let mut all = [Self(0); FORMATS.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = Self(index as u8);
            index += 1;
        }
        all
    };

    pub const fn name(self) -> &'static str {
        FORMATS[self.0 as usize].1
    }

    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().as_bytes() == name)
    }

    pub fn spirv(self) -> Option<ImageFormat> {
        FORMATS[usize::from(self.0)].0
    }

    pub fn from_spirv(format: ImageFormat) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.spirv() == Some(format))
    }

    pub fn channel(self) -> Channel {
        match self.name().as_bytes() {
            [.., b'u', b'i', b'n', b't'] => Channel::Unsigned,
            [.., b's', b'i', b'n', b't'] => Channel::Signed,
            _ => Channel::Float,
        }
    }
}

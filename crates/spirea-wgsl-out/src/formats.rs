//! The formats of storage textures.

use std::fmt;
use std::str::FromStr;

use spirea_back::lower::texels::TexelLayout;
use spirea_back::resource::Access;
use spirea_diagnostic::parse;
use spirea_diagnostic::parse::ParseError;
use spirea_ir::ImageFormat::*;
use spirea_ir::{ImageFormat, Scalar};

/// A format that WebGPU has for storage textures. It parses from, and displays as, names like `rgba8unorm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StorageFormat(&'static str);

/// SPIR-V has no BGRA format, so only an option can ask for that one.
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

impl StorageFormat {
    /// WebGPU's name for it.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Every format, for its type in TypeScript.
    #[cfg(feature = "typescript")]
    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|row| Self(row.1))
    }

    pub(crate) fn of(format: ImageFormat) -> Option<Self> {
        FORMATS.iter().find(|row| row.0 == Some(format)).map(|row| Self(row.1))
    }

    pub(crate) fn layout(self) -> TexelLayout {
        let format = FORMATS.iter().find(|row| row.1 == self.0).and_then(|row| row.0);
        format.and_then(TexelLayout::of).unwrap_or(TexelLayout::BGRA8)
    }

    /// The feature that a device needs to have storage textures of this format.
    pub(crate) fn feature(self) -> Option<&'static str> {
        match self.0 {
            "bgra8unorm" => Some("bgra8unorm-storage"),
            "rgba16uint" | "rgba16sint" | "rgba16float" => None,
            name if name.starts_with("rgba8") || name.contains("32") => None,
            _ => Some("texture-formats-tier1"),
        }
    }

    /// Whether every device lets one shader both read and write it.
    pub(crate) fn is_read_write(self) -> bool {
        self.0.starts_with("r32")
    }

    /// Whether some device lets a shader use it in this way.
    pub(crate) fn allows(self, access: Access) -> bool {
        let has_one_or_four_channels =
            self.0.starts_with("rgba") || !self.0.starts_with("rg") && self.0 != "bgra8unorm";
        let is_rare = self.0.ends_with("snorm") || self.0.ends_with("16unorm");
        match access {
            Access::Write => true,
            Access::Read => self.0 != "bgra8unorm",
            Access::ReadWrite => has_one_or_four_channels && !is_rare,
        }
    }

    /// What a shader sees of each channel.
    pub(crate) fn texel(self) -> Scalar {
        match &self.0[self.0.len() - "uint".len()..] {
            "uint" => Scalar::U32,
            "sint" => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

impl fmt::Display for StorageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl FromStr for StorageFormat {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        let expected = "one of WebGPU's storage formats, such as rgba8unorm, rgba16float or r32uint";
        FORMATS.iter().find(|row| row.1 == name).map(|row| Self(row.1)).ok_or_else(|| parse::unexpected(name, expected))
    }
}

spirea_diagnostic::deserialize_by_parsing!(StorageFormat);

pub(crate) fn is_format_name(name: &[u8]) -> bool {
    let has_ending = name.ends_with(b"norm") || name.ends_with(b"int") || name.ends_with(b"float");
    has_ending && FORMATS.iter().any(|row| row.1.as_bytes() == name)
}

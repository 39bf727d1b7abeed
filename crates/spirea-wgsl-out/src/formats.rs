//! The formats of storage textures.

use std::fmt;
use std::str::FromStr;

use spirea_back::lower::texels::TexelLayout;
use spirea_back::resource::Access;
use spirea_diagnostic::parse;
use spirea_diagnostic::parse::ParseError;
use spirea_ir::{ImageFormat, Scalar};
use spirea_wgsl_spec::{Channel, TexelFormat};

/// A format that WebGPU has for storage textures. It parses from, and displays as, names like `rgba8unorm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StorageFormat(&'static str);

impl StorageFormat {
    /// WebGPU's name for it.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Every format, for its type in TypeScript.
    #[cfg(feature = "typescript")]
    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        TexelFormat::ALL.into_iter().map(Self::from)
    }

    pub(crate) fn of(format: ImageFormat) -> Option<Self> {
        TexelFormat::from_spirv(format).map(Self::from)
    }

    fn texel_format(self) -> Option<TexelFormat> {
        TexelFormat::from_name(self.0.as_bytes())
    }

    pub(crate) fn layout(self) -> TexelLayout {
        let format = self.texel_format().and_then(TexelFormat::spirv);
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
        match self.texel_format().map(TexelFormat::channel) {
            Some(Channel::Unsigned) => Scalar::U32,
            Some(Channel::Signed) => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

#[doc(hidden)]
impl From<TexelFormat> for StorageFormat {
    fn from(format: TexelFormat) -> Self {
        Self(format.name())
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
        TexelFormat::from_name(name.as_bytes()).map(Self::from).ok_or_else(|| parse::unexpected(name, expected))
    }
}

spirea_diagnostic::deserialize_by_parsing!(StorageFormat);

pub(crate) fn is_format_name(name: &[u8]) -> bool {
    let has_ending = name.ends_with(b"norm") || name.ends_with(b"int") || name.ends_with(b"float");
    has_ending && TexelFormat::from_name(name).is_some()
}

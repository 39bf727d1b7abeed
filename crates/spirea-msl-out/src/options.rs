//! What the caller can ask of a translation.

use std::collections::BTreeMap;
use std::str::FromStr;

use spirea_back::descriptor::{Descriptor, Source};
use spirea_diagnostic::parse::{self, ParseError};

spirea_back::target_options! {
    /// How to translate. The default is for Metal 3.0 on macOS, with each descriptor bound by itself.
    #[cfg_attr(feature = "typescript", ts(rename = "MslOptions"))]
    pub struct Options {
        /// The version of the language.
        pub version: Version = Version::V3_0,
        /// The system, which sets how many textures a function can have.
        pub platform: Platform = Platform::MacOs,
        /// Take the depth of a position as OpenGL's, from -w to w, and move it to Metal's range.
        pub depth_from_opengl: bool = false,
        /// Read each subpass input from the colour attachment of its index, and not from a texture. It takes an Apple GPU.
        pub framebuffer_fetch: bool = false,
        /// The descriptor sets that are each bound as one argument buffer.
        pub argument_buffers: Vec<u32> = Vec::new(),
        /// The index for each binding that is not to go where the rule puts it. That of an array is its first element's.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, number>"))]
        pub slots: BTreeMap<Source, u32> = BTreeMap::new(),
        /// The storage images that are kept in buffers, as they must be where another shader needs that for its atomics.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "descriptors"))]
        #[cfg_attr(feature = "typescript", ts(type = "string[]"))]
        pub image_buffers: Vec<Descriptor> = Vec::new(),
    }
}

#[cfg(feature = "serde")]
fn descriptors<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Descriptor>, D::Error> {
    let texts = <Vec<String> as serde::Deserialize>::deserialize(deserializer)?;
    texts.iter().map(|text| text.parse().map_err(serde::de::Error::custom)).collect()
}

spirea_back::words! {
    /// A version of MSL. It parses from, and displays as, its number.
    #[derive(PartialOrd, Ord)]
    #[cfg_attr(feature = "typescript", ts(rename = "MslVersion"))]
    pub enum Version {
        V2_3 = "2.3",
        V2_4 = "2.4",
        V3_0 = "3.0",
        V3_1 = "3.1",
    }

    /// A system that has Metal. It parses from, and displays as, its name.
    #[cfg_attr(feature = "typescript", ts(rename = "MslPlatform"))]
    pub enum Platform {
        MacOs = "macos",
        Ios = "ios",
    }
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse::choice(text, &[Self::V2_3, Self::V2_4, Self::V3_0, Self::V3_1], Self::name, "a version of MSL")
    }
}

impl FromStr for Platform {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse::choice(text, &[Self::MacOs, Self::Ios], Self::name, "a platform")
    }
}

spirea_diagnostic::deserialize_by_parsing!(Version);
spirea_diagnostic::deserialize_by_parsing!(Platform);

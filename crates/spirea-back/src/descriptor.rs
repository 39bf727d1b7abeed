//! The names of descriptors, of their pieces and of slots, with the spellings that options use.

use std::fmt;
use std::str::FromStr;

use spirea_diagnostic::parse::{ParseError, unexpected};

/// A descriptor of the SPIR-V module. It parses from `SET:BINDING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Descriptor {
    /// Its `DescriptorSet`.
    pub set: u32,
    /// Its `Binding`.
    pub binding: u32,
}

/// Where a binding of a translation is. It parses from `GROUP:BINDING`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(deny_unknown_fields))]
pub struct Slot {
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
}

/// What the host binds at a slot.
///
/// It parses from `SET:BINDING[:ELEMENT][:sampler|:comparison|:non-filtering|:state]`, `push-constants`,
/// `draw-parameters`, `debug-printf`, `buffer-sizes` or `set:SET`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "kind", rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BindingSource"))]
#[non_exhaustive]
pub enum Source {
    /// A descriptor, or one piece of it.
    Descriptor {
        /// Which descriptor.
        #[cfg_attr(feature = "serde", serde(flatten))]
        descriptor: Descriptor,
        /// Which element of an array of descriptors, and 0 for any other.
        element: u32,
        /// Which piece of that element.
        part: Part,
    },
    /// A uniform buffer with the bytes of the push constants.
    PushConstants,
    /// A uniform buffer of what the shader cannot know of its draw, such as the base vertex. The reflection lists them.
    DrawParameters,
    /// A storage buffer for the messages of debug printf. Its first four bytes must start as zeros.
    DebugPrintf,
    /// A buffer with the size in bytes of each buffer whose length the shader asks for. The reflection lists them.
    BufferSizes,
    /// Metal's argument buffer with the descriptors of one set.
    ArgumentBuffer {
        /// Their `DescriptorSet`.
        set: u32,
    },
}

/// The pieces that a translation splits one descriptor into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BindingPart"))]
#[non_exhaustive]
pub enum Part {
    /// The buffer, texture or sampler itself; of a combined image sampler, the texture.
    Main,
    /// The sampler of a combined image sampler.
    Sampler,
    /// The comparing twin of a sampler that is used both to compare and not to.
    ComparisonSampler,
    /// The twin of a sampler that filters one texture and also reads one that WebGPU cannot filter. Its filters must
    /// all be `nearest`.
    NonFilteringSampler,
    /// The twin of a sampler that samples a texture of integers and is also used otherwise: a uniform buffer of its state.
    SamplerState,
}

const ADDED: &[(Source, &str)] = &[
    (Source::PushConstants, "push-constants"),
    (Source::DrawParameters, "draw-parameters"),
    (Source::DebugPrintf, "debug-printf"),
    (Source::BufferSizes, "buffer-sizes"),
];

const PARTS: &[(Part, &str)] = &[
    (Part::Sampler, "sampler"),
    (Part::ComparisonSampler, "comparison"),
    (Part::NonFilteringSampler, "non-filtering"),
    (Part::SamplerState, "state"),
];

const SOURCE_FORMS: &str = "SET:BINDING[:ELEMENT][:sampler|:comparison|:non-filtering|:state], push-constants, draw-parameters or debug-printf";

fn pair(text: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(':')?;
    first.parse().ok().zip(second.parse().ok())
}

impl FromStr for Descriptor {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (set, binding) = pair(text).ok_or_else(|| unexpected(text, "SET:BINDING, two whole numbers"))?;
        Ok(Self { set, binding })
    }
}

impl FromStr for Slot {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (group, binding) = pair(text).ok_or_else(|| unexpected(text, "GROUP:BINDING, two whole numbers"))?;
        Ok(Self { group, binding })
    }
}

/// As it is parsed.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::ArgumentBuffer { set } = self {
            return write!(f, "set:{set}");
        }
        let Self::Descriptor { descriptor: Descriptor { set, binding }, element, part } = *self else {
            return f.write_str(ADDED.iter().find(|it| it.0 == *self).map_or("", |it| it.1));
        };
        write!(f, "{set}:{binding}")?;
        if element != 0 {
            write!(f, ":{element}")?;
        }
        PARTS.iter().find(|it| it.0 == part).map_or(Ok(()), |it| write!(f, ":{}", it.1))
    }
}

impl FromStr for Source {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if let Some(&(added, _)) = ADDED.iter().find(|it| it.1 == text) {
            return Ok(added);
        } else if let Some(Ok(set)) = text.strip_prefix("set:").map(str::parse) {
            return Ok(Self::ArgumentBuffer { set });
        }
        let with_part = |&(part, name): &(Part, &str)| Some((text.strip_suffix(name)?.strip_suffix(':')?, part));
        let (numbers, part) = PARTS.iter().find_map(with_part).unwrap_or((text, Part::Main));
        let (descriptor, element) = numbers.rsplit_once(':').filter(|it| it.0.contains(':')).unwrap_or((numbers, "0"));
        match (descriptor.parse(), element.parse()) {
            (Ok(descriptor), Ok(element)) => Ok(Self::Descriptor { descriptor, element, part }),
            _ => Err(unexpected(text, SOURCE_FORMS)),
        }
    }
}

//! How numbers and texels are stored.

use ash::vk::Format as Vk;
use half::f16;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Number {
    F32,
    F16,
    U32,
    I32,
    U16,
    I16,
    U8,
    I8,
    Unorm8,
    Snorm8,
    Unorm16,
}

use Number::*;

impl Number {
    pub fn size(self) -> usize {
        match self {
            F32 | U32 | I32 => 4,
            F16 | U16 | I16 | Unorm16 => 2,
            U8 | I8 | Unorm8 | Snorm8 => 1,
        }
    }

    /// The 32-bit type that holds it in a shader.
    pub fn widened(self) -> Self {
        match self {
            U32 | U16 | U8 => U32,
            I32 | I16 | I8 => I32,
            _ => F32,
        }
    }

    pub fn is_integer(self) -> bool {
        self.widened() != F32
    }

    /// The stored integer that stands for 1.
    pub fn scale(self) -> f64 {
        match self {
            Unorm8 => 255.0,
            Snorm8 => 127.0,
            Unorm16 => 65535.0,
            _ => 1.0,
        }
    }

    pub fn write(self, value: f64, bytes: &mut [u8]) {
        let bits = match self {
            F32 => (value as f32).to_bits(),
            F16 => f16::from_f64(value).to_bits().into(),
            Unorm8 | Unorm16 => (value.abs().min(1.0) * self.scale()).round() as u32,
            Snorm8 => (value.clamp(-1.0, 1.0) * self.scale()).round() as i32 as u32,
            _ => value as i64 as u32,
        };
        bytes[..self.size()].copy_from_slice(&bits.to_le_bytes()[..self.size()]);
    }

    pub fn read(self, bytes: &[u8]) -> f64 {
        let bits = bytes[..self.size()].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let unused_bits = 32 - 8 * self.size();
        match self {
            F32 => f32::from_bits(bits).into(),
            F16 => f16::from_bits(bits as u16).into(),
            I32 | I16 | I8 | Snorm8 => f64::from((bits << unused_bits) as i32 >> unused_bits) / self.scale(),
            _ => f64::from(bits) / self.scale(),
        }
    }
}

/// A texture format. It is serialized as WebGPU's name for it.
#[derive(Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    spirv_name: &'static str,
    pub vulkan: Vk,
    pub number: Number,
    pub channels: usize,
}

const fn row(name: &'static str, spirv_name: &'static str, vulkan: Vk, number: Number, channels: usize) -> Format {
    Format { name, spirv_name, vulkan, number, channels }
}

pub const DEPTH16: Format = row("depth16unorm", "", Vk::D16_UNORM, Unorm16, 1);
pub const DEPTH32: Format = row("depth32float", "", Vk::D32_SFLOAT, F32, 1);

/// The storage formats of core WebGPU, and the further ones that targets need.
const FORMATS: &[Format] = &[
    row("rgba8unorm", "Rgba8", Vk::R8G8B8A8_UNORM, Unorm8, 4),
    row("rgba8snorm", "Rgba8Snorm", Vk::R8G8B8A8_SNORM, Snorm8, 4),
    row("rgba8uint", "Rgba8ui", Vk::R8G8B8A8_UINT, U8, 4),
    row("rgba8sint", "Rgba8i", Vk::R8G8B8A8_SINT, I8, 4),
    row("r16float", "R16f", Vk::R16_SFLOAT, F16, 1),
    row("rg16float", "Rg16f", Vk::R16G16_SFLOAT, F16, 2),
    row("rgba16float", "Rgba16f", Vk::R16G16B16A16_SFLOAT, F16, 4),
    row("rgba16uint", "Rgba16ui", Vk::R16G16B16A16_UINT, U16, 4),
    row("rgba16sint", "Rgba16i", Vk::R16G16B16A16_SINT, I16, 4),
    row("r32float", "R32f", Vk::R32_SFLOAT, F32, 1),
    row("r32uint", "R32ui", Vk::R32_UINT, U32, 1),
    row("r32sint", "R32i", Vk::R32_SINT, I32, 1),
    row("rg32float", "Rg32f", Vk::R32G32_SFLOAT, F32, 2),
    row("rg32uint", "Rg32ui", Vk::R32G32_UINT, U32, 2),
    row("rg32sint", "Rg32i", Vk::R32G32_SINT, I32, 2),
    row("rgba32float", "Rgba32f", Vk::R32G32B32A32_SFLOAT, F32, 4),
    row("rgba32uint", "Rgba32ui", Vk::R32G32B32A32_UINT, U32, 4),
    row("rgba32sint", "Rgba32i", Vk::R32G32B32A32_SINT, I32, 4),
    DEPTH16,
    DEPTH32,
    // Only for texel buffers. A packed texel counts as one integer.
    row("r8uint", "R8ui", Vk::R8_UINT, U8, 1),
    row("rg8snorm", "Rg8Snorm", Vk::R8G8_SNORM, Snorm8, 2),
    row("r16sint", "R16i", Vk::R16_SINT, I16, 1),
    row("rgba16unorm", "Rgba16", Vk::R16G16B16A16_UNORM, Unorm16, 4),
    row("bgra8unorm", "", Vk::B8G8R8A8_UNORM, Unorm8, 4),
    row("rgb10a2unorm", "Rgb10A2", Vk::A2B10G10R10_UNORM_PACK32, U32, 1),
    row("rgb10a2uint", "Rgb10a2ui", Vk::A2B10G10R10_UINT_PACK32, U32, 1),
    row("rg11b10ufloat", "R11fG11fB10f", Vk::B10G11R11_UFLOAT_PACK32, U32, 1),
];

impl Format {
    /// The format with this name in WebGPU or in SPIR-V.
    pub fn named(name: &str) -> Result<Self, String> {
        let found = FORMATS.iter().find(|format| format.name == name || format.spirv_name == name);
        found.copied().ok_or_else(|| format!("core WebGPU has no storage format {name}"))
    }

    pub fn of(number: Number, channels: usize) -> Self {
        let found = FORMATS.iter().find(|format| (format.number, format.channels) == (number, channels));
        *found.expect("the table has each format that a plan asks for")
    }

    pub fn is_depth(self) -> bool {
        self.name.starts_with("depth")
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

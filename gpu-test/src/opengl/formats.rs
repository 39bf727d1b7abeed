//! OpenGL's names for the test's formats.

use anyhow::{Context, Result};
use gl::types::GLenum;

use crate::format::{Format, Number};

#[derive(Clone, Copy)]
pub struct GlFormat {
    pub internal: GLenum,
    /// The next two describe texels in the host's memory.
    pub channels: GLenum,
    pub number: GLenum,
}

/// For each kind of number, its type and the formats of one, two and four channels.
const ROWS: &[(Number, GLenum, [GLenum; 3])] = &[
    (Number::F32, gl::FLOAT, [gl::R32F, gl::RG32F, gl::RGBA32F]),
    (Number::F16, gl::HALF_FLOAT, [gl::R16F, gl::RG16F, gl::RGBA16F]),
    (Number::U32, gl::UNSIGNED_INT, [gl::R32UI, gl::RG32UI, gl::RGBA32UI]),
    (Number::I32, gl::INT, [gl::R32I, gl::RG32I, gl::RGBA32I]),
    (Number::U16, gl::UNSIGNED_SHORT, [gl::R16UI, gl::RG16UI, gl::RGBA16UI]),
    (Number::I16, gl::SHORT, [gl::R16I, gl::RG16I, gl::RGBA16I]),
    (Number::U8, gl::UNSIGNED_BYTE, [gl::R8UI, gl::RG8UI, gl::RGBA8UI]),
    (Number::I8, gl::BYTE, [gl::R8I, gl::RG8I, gl::RGBA8I]),
    (Number::Unorm8, gl::UNSIGNED_BYTE, [gl::R8, gl::RG8, gl::RGBA8]),
    (Number::Snorm8, gl::BYTE, [gl::R8_SNORM, gl::RG8_SNORM, gl::RGBA8_SNORM]),
    (Number::Unorm16, gl::UNSIGNED_SHORT, [gl::R16, gl::RG16, gl::RGBA16]),
];

impl GlFormat {
    pub fn of(format: Format) -> Result<Self> {
        let &(_, number, internals) =
            ROWS.iter().find(|it| it.0 == format.number).context("there is no such format")?;
        let column = format.channels.ilog2() as usize;
        let (internal, channels) = match format.name {
            "depth16unorm" => (gl::DEPTH_COMPONENT16, gl::DEPTH_COMPONENT),
            "depth32float" => (gl::DEPTH_COMPONENT32F, gl::DEPTH_COMPONENT),
            // These are only for texel buffers, whose texels are never copied.
            "rgb10a2unorm" => (gl::RGB10_A2, gl::NONE),
            "rgb10a2uint" => (gl::RGB10_A2UI, gl::NONE),
            "rg11b10ufloat" => (gl::R11F_G11F_B10F, gl::NONE),
            _ if format.number.is_integer() => {
                (internals[column], [gl::RED_INTEGER, gl::RG_INTEGER, gl::RGBA_INTEGER][column])
            }
            _ => (internals[column], [gl::RED, gl::RG, gl::RGBA][column]),
        };
        Ok(Self { internal, channels, number })
    }
}

//! The types of images and of sampled images.

use spirea_spirv::Version;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Capability, Dim, ImageFormat, Op};

use super::handle::{Handle, SAMPLED, STORAGE};
use super::{IMAGE_DIMENSION, IMAGE_FORMAT, IMAGE_TYPE, IMAGE_USAGE};
use crate::rules::prelude::*;

/// The positions of the operands of `OpTypeImage`.
const DIM: usize = 1;
const DEPTH: usize = 2;
const ARRAYED: usize = 3;
const MS: usize = 4;
const USAGE: usize = 5;
const FORMAT: usize = 6;
const ACCESS: usize = 7;

pub(super) fn image_type<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let texel = inst.type_operand(0)?;
    let Some(image) = cx.ty(inst.result()).image() else { return Ok(()) };
    let limit = |position, allowed: &[u32], condition: &str| {
        let operand = inst.operand(position);
        let found = inst.word(position);
        ensure!(
            allowed.contains(&found),
            operand,
            IMAGE_TYPE,
            "{operand} must be {}{condition}, but it is {found}",
            any_of(allowed)
        );
        Ok(())
    };

    if cx.is_vulkan() {
        texel.is_any(&[F32, I32.bits(64)]).code(IMAGE_TYPE).vuid("StandaloneSpirv-OpTypeImage-04656")?;
    } else if texel.form() != Form::Void {
        texel.must(!cx.is_opencl(), "be `OpTypeVoid` in OpenCL").code(IMAGE_TYPE)?;
        texel.must(NUMBER.matches(texel.ty), "be an integer or float scalar, or `OpTypeVoid`").code(IMAGE_TYPE)?;
    }
    limit(DEPTH, &[0, 1, 2], "")?;
    limit(ARRAYED, &[0, 1], "")?;
    limit(MS, &[0, 1], "")?;
    limit(USAGE, &[0, SAMPLED, STORAGE], "")?;

    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        limit(USAGE, &[STORAGE], " for an attachment").vuid("StandaloneSpirv-OpTypeImage-06214")?;
        ensure!(
            image.format == ImageFormat::Unknown,
            inst.place_of(FORMAT),
            IMAGE_TYPE,
            "the format of a {} image must be Unknown, but it is {}",
            image.dim,
            image.format
        );
    } else if image.is_multisampled && image.sampled == STORAGE {
        needs(cx, inst.place_of(MS), "a multisampled storage image", &[Capability::StorageImageMultisample])?;
    }
    if image.dim == Dim::TileImageDataEXT {
        texel.is(NUMBER).code(IMAGE_TYPE)?;
        limit(DEPTH, &[0], " for a tile image")?;
        limit(ARRAYED, &[0], " for a tile image")?;
    }

    if cx.is_opencl() {
        if !matches!(image.dim, Dim::Dim1D | Dim::Dim2D) {
            limit(ARRAYED, &[0], " in OpenCL unless the image is 1D or 2D")?;
        }
        limit(MS, &[0], " in OpenCL")?;
        limit(USAGE, &[0], " in OpenCL")?;
        ensure!(inst.has(ACCESS), inst, IMAGE_TYPE, "in OpenCL, an image type needs an access qualifier");
    } else if cx.is_vulkan() {
        limit(USAGE, &[SAMPLED, STORAGE], " in Vulkan").vuid("StandaloneSpirv-OpTypeImage-04657")?;
        if image.dim == Dim::SubpassData {
            limit(ARRAYED, &[0], " for a subpass input in Vulkan").vuid("StandaloneSpirv-OpTypeImage-06214")?;
        }
        ensure!(image.dim != Dim::Rect, inst.place_of(DIM), IMAGE_TYPE, "Vulkan has no Rect images";
            .vuid("StandaloneSpirv-OpTypeImage-09638"));
        if let Some(channel) = Channel::of(image.format) {
            let wanted = channel.scalar();
            texel
                .must(wanted.matches(texel.ty), format_args!("be {wanted} for the format {}", image.format))
                .code(IMAGE_FORMAT)
                .vuid("StandaloneSpirv-Image-04965")?;
        }
    }
    Ok(())
}

/// How a shader sees the channels of a format.
#[derive(Clone, Copy)]
pub(super) enum Channel {
    Float,
    Int { is_signed: bool, bits: u8 },
}

impl Channel {
    pub(super) fn of(format: ImageFormat) -> Option<Self> {
        use ImageFormat::*;
        Some(match format {
            Unknown => return None,
            Rgba32i | Rgba16i | Rgba8i | Rg32i | Rg16i | Rg8i | R32i | R16i | R8i => {
                Self::Int { is_signed: true, bits: 32 }
            }
            Rgba32ui | Rgba16ui | Rgba8ui | Rg32ui | Rg16ui | Rg8ui | R32ui | R16ui | R8ui | Rgb10a2ui => {
                Self::Int { is_signed: false, bits: 32 }
            }
            R64i | R64ui => Self::Int { is_signed: format == R64i, bits: 64 },
            _ => Self::Float,
        })
    }

    /// Signedness is left out, since each access can set it.
    fn scalar(self) -> Pattern {
        match self {
            Self::Float => F32,
            Self::Int { bits, .. } => INT.bits(bits),
        }
    }
}

pub(super) fn sampled_image_type<'v>(inst: &'v Inst<'v>) -> Result {
    let image = Handle::new(inst.type_operand(0)?, Op::TypeImage)?;
    image
        .must(image.sampled != STORAGE, IMAGE_USAGE, "be an image that can be sampled")
        .vuid("StandaloneSpirv-OpTypeImage-04657")?;
    let is_allowed = image.dim != Dim::Buffer || inst.cx.version() < Version::V1_6;
    image.must(is_allowed, IMAGE_DIMENSION, "not be Buffer from SPIR-V 1.6 on").done()
}

//! The optional image operands of an instruction that reads or writes texels.

use spirea_diagnostic::Place;
use spirea_spirv::analysis::{Form, Scalar};
use spirea_spirv::grammar::{Capability, Dim, ImageOperands as Mask, Op, OperandKind, bits};

use super::access::{Access, Kind};
use super::handle::{Handle, WITH_LEVELS};
use super::types::Channel;
use super::{IMAGE_DIMENSION, IMAGE_FORMAT, IMAGE_MULTISAMPLING, IMAGE_OPERAND};
use crate::rules::prelude::*;

const OFFSETS: Mask = Mask::ConstOffset.union(Mask::Offset).union(Mask::ConstOffsets).union(Mask::Offsets);

struct Operands<'a, 'v> {
    inst: &'v Inst<'v>,
    image: &'a Handle<'v>,
    access: Access,
    mask: Mask,
    /// Of the mask.
    place: Place,
}

pub(super) fn check(image: &Handle<'_>, access: Access) -> Result {
    let inst = image.subject.inst;
    // The mask is the last operand that the grammar lists.
    let mut position = inst.op().info().operands().len() - 1;
    let mask = inst.get(position).unwrap_or_default();
    let operands = Operands { inst, image, access, mask, place: inst.place_of(position) };
    operands.signedness()?;
    operands.go_together()?;
    position += 1;
    for bit in bits(mask.bits()) {
        operands.check(Mask::from_bits_retain(bit), position)?;
        position += OperandKind::ImageOperands.enumerant(bit).map_or(0, |it| it.operands().len());
    }
    Ok(())
}

impl Operands<'_, '_> {
    fn go_together(&self) -> Result {
        let Self { image, mask, place, .. } = *self;
        ensure!(
            !image.is_multisampled || mask.contains(Mask::Sample),
            image.subject,
            IMAGE_MULTISAMPLING,
            "`{}` on {image} needs the Sample image operand",
            self.inst.name()
        );
        for rivals in [OFFSETS, Mask::Lod | Mask::Grad] {
            let given = mask & rivals;
            ensure!(
                given.bits().count_ones() <= 1,
                place,
                IMAGE_OPERAND,
                "`{}` may have only one of {}",
                self.inst.name(),
                one_of(given)
            );
        }
        Ok(())
    }

    /// Checks one `operand`, whose values start at `position`.
    fn check(&self, operand: Mask, position: usize) -> Result {
        let Self { inst, image, access, mask, .. } = *self;
        let cx = inst.cx;
        let kind = access.kind;
        let value = inst.operand(position);
        let only_for = |holds: bool, what: &str| {
            ensure!(
                holds,
                self.place,
                IMAGE_OPERAND,
                "`{}` does not take {}, which is for {what}",
                inst.name(),
                names(operand)
            );
            Ok(())
        };
        match operand {
            Mask::Bias => {
                only_for(kind == Kind::ImplicitLod || self.is_gather_with_levels(), "an implicit level of detail")?;
                value.is(F32)?;
                self.has_levels(operand)
            }
            Mask::Lod => {
                let is_allowed = match kind {
                    Kind::ExplicitLod | Kind::Fetch => true,
                    Kind::Read | Kind::Write => cx.has(Capability::ImageReadWriteLodAMD),
                    _ => self.is_gather_with_levels(),
                };
                only_for(is_allowed, "an explicit level of detail or a fetch")?;
                value.is(if access.uses_sampler() { F32 } else { I32 })?;
                self.has_levels(operand)
            }
            Mask::Grad => {
                only_for(kind == Kind::ExplicitLod, "an explicit level of detail")?;
                image.spans(value.is(F32.or_vector())?, image.axes())?;
                image.spans(inst.operand(position + 1).is(F32.or_vector())?, image.axes())
            }
            Mask::MinLod => {
                only_for(
                    kind == Kind::ImplicitLod || mask.contains(Mask::Grad),
                    "an implicit level of detail or Grad",
                )?;
                value.is(F32)?;
                self.has_levels(operand)
            }
            Mask::ConstOffset => {
                let is_allowed = !cx.is_opencl() || !matches!(inst.op(), Op::ImageRead | Op::ImageSampleExplicitLod);
                only_for(is_allowed, "environments other than OpenCL")?;
                self.offset(operand, value)?;
                value.constant().done()
            }
            Mask::Offset => {
                self.offset(operand, value)?;
                let is_relaxed = cx.options.allow_offset_texture_operand || cx.options.before_hlsl_legalization;
                only_for(kind == Kind::Gather || !cx.is_vulkan() || is_relaxed, "gathers in Vulkan")
                    .vuid("RuntimeSpirv-Offset-10213")
                    .help("use ConstOffset, or pass `--allow-offset-texture-operand` for a device with `maintenance8`")
            }
            Mask::ConstOffsets => {
                only_for(kind == Kind::Gather, "gathers")?;
                self.is_flat(operand)?;
                value.is(I32.vector(2).array_of(4))?.fixed_length()?.constant().done()
            }
            Mask::Sample => {
                only_for(!access.uses_sampler(), "fetching, reading and writing")?;
                image.must(image.is_multisampled, IMAGE_MULTISAMPLING, "be multisampled to take Sample")?;
                value.is(I32).done()
            }
            Mask::MakeTexelAvailable => {
                only_for(kind == Kind::Write, "writes").and_then(|()| self.shares(operand, value))
            }
            Mask::MakeTexelVisible => only_for(kind == Kind::Read, "reads").and_then(|()| self.shares(operand, value)),
            _ => Ok(()),
        }
    }

    /// `SPV_AMD_texture_gather_bias_lod` lets a plain gather choose its level.
    fn is_gather_with_levels(&self) -> bool {
        matches!(self.inst.op(), Op::ImageGather | Op::ImageSparseGather)
            && self.inst.cx.has(Capability::ImageGatherBiasLodAMD)
    }

    fn has_levels(&self, operand: Mask) -> Result {
        let image = self.image;
        let wanted = format_args!("be {} to take {}", any_of(WITH_LEVELS), names(operand));
        image.must(WITH_LEVELS.contains(&image.dim), IMAGE_DIMENSION, wanted)?;
        let wanted = format_args!("have one sample for each texel to take {}", names(operand));
        image.must(!image.is_multisampled, IMAGE_MULTISAMPLING, wanted).done()
    }

    fn is_flat(&self, operand: Mask) -> Result {
        let wanted = format_args!("not be Cube to take {}", names(operand));
        self.image.must(self.image.dim != Dim::Cube, IMAGE_DIMENSION, wanted).done()
    }

    fn offset(&self, operand: Mask, offset: Subject<'_>) -> Result {
        self.is_flat(operand)?;
        self.image.spans(offset.is(I32.or_vector())?, self.image.axes())
    }

    /// The texel is made available or visible at `scope`.
    fn shares(&self, operand: Mask, scope: Subject<'_>) -> Result {
        ensure!(
            self.mask.contains(Mask::NonPrivateTexel),
            self.place,
            IMAGE_OPERAND,
            "`{}` has {}, so it also needs NonPrivateTexel",
            self.inst.name(),
            names(operand)
        );
        scope.memory_scope().done()
    }

    fn signedness(&self) -> Result {
        let Self { inst, image, mask, .. } = *self;
        let (sign_extends, zero_extends) = (mask.contains(Mask::SignExtend), mask.contains(Mask::ZeroExtend));
        if inst.cx.is_vulkan()
            && let Some(Channel::Int { is_signed, .. }) = Channel::of(image.format)
            && is_signed != (sign_extends || !zero_extends && image.sampled_type.is_signed())
        {
            let (format, access) = if is_signed { ("signed", "unsigned") } else { ("unsigned", "signed") };
            let name = inst.name();
            let found = image.format;
            let message = format_args!("`{name}` takes the texels as {access}, but their format, {found}, is {format}");
            return Err(image.with_type(error(image.subject, IMAGE_FORMAT, message)))
                .vuid("StandaloneSpirv-Image-04965")
                .help(format_args!("use a sampled type that is {format}, with no SignExtend or ZeroExtend"));
        }
        let result = inst.result_type();
        if matches!(result.form(), Form::Scalar | Form::Vector) {
            let is_integer = result.scalar() == Scalar::Int;
            result.must(!sign_extends || is_integer, "be made of integers to go with SignExtend")?;
            let is_unsigned = is_integer && !result.is_signed();
            result.must(!zero_extends || is_unsigned, "be made of unsigned integers to go with ZeroExtend")?;
        }
        Ok(())
    }
}

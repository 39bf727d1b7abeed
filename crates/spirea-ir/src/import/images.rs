//! Image instructions.

use spirea_spirv::Inst as SpvInst;
use spirea_spirv::grammar::{ImageOperands, Op as Spv, OperandKind, bits};

use super::Importer;
use crate::refusal::UNSUPPORTED_DECORATION;
use crate::{Array, Dim, Has, Image, ImageArgs, ImageFormat, Kind, Length, Op, Result, Type, Value};

type Field = fn(&mut ImageArgs) -> &mut Value;

const COORDINATE: Field = |args| &mut args.coordinate;
const REFERENCE: Field = |args| &mut args.reference;
const LEVEL: Field = |args| &mut args.level;

/// The ordinary form of a sparse access.
fn without_residency(op: Spv) -> Option<Spv> {
    use Spv::*;
    Some(match op {
        ImageSparseSampleImplicitLod => ImageSampleImplicitLod,
        ImageSparseSampleExplicitLod => ImageSampleExplicitLod,
        ImageSparseSampleDrefImplicitLod => ImageSampleDrefImplicitLod,
        ImageSparseSampleDrefExplicitLod => ImageSampleDrefExplicitLod,
        ImageSparseGather => ImageGather,
        ImageSparseDrefGather => ImageDrefGather,
        ImageSparseFetch => ImageFetch,
        ImageSparseRead => ImageRead,
        _ => return None,
    })
}

/// What an instruction does, and which operands it has after the image and before the optional ones.
fn signature(op: Spv) -> Option<(Image, &'static [Field])> {
    use Spv::*;
    Some(match op {
        ImageSampleImplicitLod | ImageSampleExplicitLod => (crate::Image::Sample, &[COORDINATE]),
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod => (crate::Image::Sample, &[COORDINATE, REFERENCE]),
        ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => (crate::Image::SampleProjected, &[COORDINATE]),
        ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => {
            (crate::Image::SampleProjected, &[COORDINATE, REFERENCE])
        }
        ImageGather => (crate::Image::Gather, &[COORDINATE, |args| &mut args.component]),
        ImageDrefGather => (crate::Image::Gather, &[COORDINATE, REFERENCE]),
        ImageFetch | ImageRead => (crate::Image::Load, &[COORDINATE]),
        ImageWrite => (crate::Image::Store, &[COORDINATE, |args| &mut args.texel]),
        ImageQuerySize => (crate::Image::Size, &[]),
        ImageQuerySizeLod => (crate::Image::Size, &[LEVEL]),
        ImageQueryLod => (crate::Image::QueryLevel, &[COORDINATE]),
        ImageQueryLevels => (crate::Image::Levels, &[]),
        ImageQuerySamples => (crate::Image::Samples, &[]),
        _ => return None,
    })
}

/// The operands that one bit of the mask brings.
fn optional_operands(flag: ImageOperands) -> Option<&'static [Field]> {
    Some(match flag {
        ImageOperands::Bias => &[|args| &mut args.bias],
        ImageOperands::Lod => &[LEVEL],
        ImageOperands::MinLod => &[|args| &mut args.min_level],
        ImageOperands::Grad => &[|args| &mut args.gradient_x, |args| &mut args.gradient_y],
        ImageOperands::ConstOffset | ImageOperands::Offset => &[|args| &mut args.offset],
        ImageOperands::ConstOffsets | ImageOperands::Offsets => &[|args| &mut args.offsets],
        ImageOperands::Sample => &[|args| &mut args.sample],
        // Coherence is a mark, and the rest are hints. An extension must agree with the image's type or format.
        ImageOperands::MakeTexelAvailable
        | ImageOperands::MakeTexelVisible
        | ImageOperands::NonPrivateTexel
        | ImageOperands::VolatileTexel
        | ImageOperands::Nontemporal
        | ImageOperands::SignExtend
        | ImageOperands::ZeroExtend => &[],
        _ => return None,
    })
}

impl Importer<'_> {
    pub(super) fn image(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        match inst.op() {
            Spv::Image => return self.place(inst, 0),
            Spv::SampledImage => {
                let ty = self.ty(inst.type_id())?;
                let parts = [self.place(inst, 0)?, self.place(inst, 1)?];
                return Ok(self.m.make(Op::Combine, ty, &parts));
            }
            Spv::ImageSparseTexelsResident => {
                let code = self.operand(inst, 0)?;
                let code = self.m.with_kind(code, Kind::Unsigned);
                return Ok(self.m.emit(Op::IsResident, Type::BOOL, &[code]));
            }
            _ => {}
        }
        let ordinary = without_residency(inst.op());
        let opcode = ordinary.unwrap_or(inst.op());
        let (op, required) = signature(opcode).ok_or_else(|| self.unsupported(inst))?;
        let mut args = ImageArgs { image: self.place(inst, 0)?, ..ImageArgs::default() };
        let mut position = self.image_operands(inst, 1, required, &mut args)? + 1;
        let mask = ImageOperands::from_bits_retain(inst.word(position - 1));
        for bit in bits(inst.word(position - 1)) {
            let enumerant = OperandKind::ImageOperands.enumerant(bit);
            let fields = optional_operands(ImageOperands::from_bits_retain(bit)).ok_or_else(|| {
                let name = enumerant.map_or("", |it| it.name());
                self.m
                    .refuse(UNSUPPORTED_DECORATION, format_args!("the {name} image operand has no translation"))
                    .help("build a variant of the shader that does without it")
            })?;
            self.image_operands(inst, position, fields, &mut args)?;
            position += enumerant.map_or(0, |it| it.operands().len());
        }
        self.check_image_operands(opcode, op, &args)?;
        self.check_extension(mask, args.image)?;
        let ty = if op == Image::Store { Type::Void } else { self.ty(inst.type_id())? };
        let mut texel = ty;
        if ordinary.is_some() {
            self.m.contents |= Has::SPARSE;
            args.residency = self.m.named_local("residency", Type::U32);
            texel = self.m.types.part(ty, 1);
        }
        let value = self.m.emit(Op::Image(op), texel, &args.operands());
        let (is_coherent, is_volatile) =
            (mask.contains(ImageOperands::NonPrivateTexel), mask.contains(ImageOperands::VolatileTexel));
        self.m[value].marks = self.access_marks(inst, is_coherent, is_volatile);
        if ordinary.is_some() {
            let code = self.m.load(args.residency);
            let code = self.m.bitcast(code, self.m.types.part(ty, 0));
            return Ok(self.m.construct(ty, &[code, value]));
        }
        Ok(if op == Image::Store { Value::NONE } else { value })
    }

    /// Without a format, only the type of the texels can say whether the host binds signed or unsigned ones.
    fn check_extension(&self, mask: ImageOperands, image: Value) -> Result {
        let (Type::Texture(texture) | Type::Combined(texture)) = self.m.ty(image) else { return Ok(()) };
        let other =
            if texture.texel.kind == Kind::Signed { ImageOperands::ZeroExtend } else { ImageOperands::SignExtend };
        if !mask.contains(other) || texture.storage.is_some_and(|format| format != ImageFormat::Unknown) {
            return Ok(());
        }
        let error = self.m.refuse(UNSUPPORTED_DECORATION, "a texel is extended against the signedness of its image");
        Err(error.help("declare the image with the signedness of its texels, and cast the result"))
    }

    fn check_image_operands(&self, opcode: Spv, op: Image, args: &ImageArgs) -> Result {
        use Spv::*;
        let m = &self.m;
        let is_explicit = matches!(
            opcode,
            ImageSampleExplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjExplicitLod
                | ImageSampleProjDrefExplicitLod
        );
        let are_offsets = |ty| {
            m.types.as_array(ty).is_some_and(|Array { element, length }| {
                length == Length::Fixed(4) && element.is_integer() && element.components() == 2
            })
        };
        let is_buffer = matches!(m.ty(args.image), Type::Texture(it) | Type::Combined(it) if it.dim == Dim::Buffer);
        let fault = if is_explicit && args.level == Value::NONE && args.gradient_x == Value::NONE {
            "a sample at an explicit level has neither a level nor gradients"
        } else if matches!(op, crate::Image::Load | crate::Image::Store) && !m.ty(args.coordinate).is_integer() {
            "the coordinate of a texel is not an integer"
        } else if is_buffer && !matches!(op, crate::Image::Load | crate::Image::Store | crate::Image::Size) {
            "a texel buffer is sampled"
        } else if args.offsets.get().is_some_and(|offsets| !are_offsets(m.ty(offsets))) {
            "the offsets are not an array of four pairs of integers"
        } else {
            return Ok(());
        };
        Err(self.malformed(fault))
    }

    /// Fills `fields` from `first` on, and returns the position after them.
    fn image_operands(
        &mut self,
        inst: SpvInst<'_>,
        first: usize,
        fields: &[Field],
        args: &mut ImageArgs,
    ) -> Result<usize> {
        for (position, field) in (first..).zip(fields) {
            *field(args) = self.operand(inst, position)?;
        }
        Ok(first + fields.len())
    }
}

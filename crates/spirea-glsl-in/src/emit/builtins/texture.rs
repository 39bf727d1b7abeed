//! The instructions of texture lookups.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, ImageOperands, Op};
use spirea_spirv::{Id, words};

use super::image::{TexelOperands, read_texel, without_sampler};
use crate::builtins::functions::image::{axes, image_of};
use crate::builtins::functions::texture::{Lookup, Role};
use crate::builtins::shorthand::FLOAT;
use crate::emit::{Emitter, Output};
use crate::ids::ExprId;
use crate::tree::{Constness, Swizzle};
use crate::types::{Image, Type};

impl Lookup {
    fn opcode(self, is_shadow: bool, is_explicit: bool) -> Op {
        use Op::*;
        let [plain, sparse, projective] = match (is_shadow, is_explicit) {
            _ if self.contains(Self::FOOTPRINT) => return ImageSampleFootprintNV,
            _ if self.intersects(Self::PATTERN) => return ImageGatherQCOM,
            _ if self.contains(Self::FETCH) => [ImageFetch, ImageSparseFetch, Nop],
            (false, _) if self.contains(Self::GATHER) => [ImageGather, ImageSparseGather, Nop],
            (true, _) if self.contains(Self::GATHER) => [ImageDrefGather, ImageSparseDrefGather, Nop],
            (false, false) => [ImageSampleImplicitLod, ImageSparseSampleImplicitLod, ImageSampleProjImplicitLod],
            (false, true) => [ImageSampleExplicitLod, ImageSparseSampleExplicitLod, ImageSampleProjExplicitLod],
            (true, false) => {
                [ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod, ImageSampleProjDrefImplicitLod]
            }
            (true, true) => {
                [ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod, ImageSampleProjDrefExplicitLod]
            }
        };
        match () {
            () if self.contains(Self::SPARSE) => sparse,
            () if self.contains(Self::PROJ) => projective,
            () => plain,
        }
    }

    pub(super) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId]) -> Id {
        let shader = emitter.shader;
        let Some(image) = image_of(shader[arguments[0]].ty) else { return Id::NONE };
        self.for_coordinate(image, shader[arguments[1]].ty).emit_on(emitter, image, arguments)
    }

    fn emit_on(self, emitter: &mut Emitter, image: Image, arguments: &[ExprId]) -> Id {
        let shader = emitter.shader;
        let handle = emitter.handle(arguments[0]);
        let mut operands = SmallVec::<[u32; 12]>::from_slice(&[0]);
        let mut extra = TexelOperands::default();
        let mut output = None;
        for (role, &argument) in self.roles(image).into_iter().zip(&arguments[1..]) {
            if matches!(role, Role::Texel | Role::Footprint) {
                output = Some(emitter.output(argument));
                continue;
            }
            let value = emitter.value(argument);
            if self.contains(Self::GATHER) && matches!(role, Role::Lod | Role::Bias) {
                emitter.module.capability(Capability::ImageGatherBiasLodAMD);
            }
            match role {
                Role::Coordinate => self.push_coordinate(emitter, image, (value, shader[argument].ty), &mut operands),
                Role::Reference
                | Role::Component
                | Role::Granularity
                | Role::Coarse
                | Role::Texel
                | Role::Footprint => operands.push(value.0),
                Role::Lod => extra.add(ImageOperands::Lod, value),
                Role::Sample => extra.add(ImageOperands::Sample, value),
                Role::GradientX | Role::GradientY => extra.add(ImageOperands::Grad, value),
                Role::Offset if shader[argument].constness == Constness::Runtime => {
                    emitter.module.capability(Capability::ImageGatherExtended);
                    extra.add(ImageOperands::Offset, value);
                }
                Role::Offset => extra.add(ImageOperands::ConstOffset, value),
                Role::Offsets => {
                    emitter.module.capability(Capability::ImageGatherExtended);
                    extra.add(ImageOperands::ConstOffsets, value);
                }
                Role::MinLod => {
                    emitter.module.capability(Capability::MinLod);
                    extra.add(ImageOperands::MinLod, value);
                }
                Role::Bias => extra.add(ImageOperands::Bias, value),
            }
        }
        if self.contains(Self::GATHER) && operands.len() == 2 {
            operands.push(emitter.int(0).0);
        }
        if let Some(pattern) = self.pattern() {
            use Capability::{ImageGatherExtendedModesQCOM, ImageGatherLinearQCOM};
            emitter.module.capability(if self.contains(Self::LINE) {
                ImageGatherLinearQCOM
            } else {
                ImageGatherExtendedModesQCOM
            });
            operands.push(emitter.int(pattern as i32).0);
        }
        let is_explicit = !self.is_implicit() || !shader.has_derivatives(emitter.stage);
        if is_explicit && self.is_implicit() {
            extra.add(ImageOperands::Lod, emitter.filled(FLOAT, 0));
        }
        let mut handle = emitter.use_handle(handle);
        if self.contains(Self::FETCH) {
            handle = without_sampler(emitter, handle, image);
        }
        operands[0] = handle.0;
        extra.add_access(emitter, shader.flags(arguments[0]), false);
        extra.append_to(&mut operands);
        let op = self.opcode(image.is_shadow, is_explicit);
        match output {
            Some(output) if self.contains(Self::FOOTPRINT) => read_footprint(emitter, op, &operands, &output),
            _ => read_texel(emitter, op, self.texel_type(image), &operands, output),
        }
    }

    /// Adds the coordinate as SPIR-V wants it, and the depth to compare with if that is in it.
    fn push_coordinate(
        self,
        emitter: &mut Emitter,
        image: Image,
        given: (Id, Type),
        operands: &mut SmallVec<[u32; 12]>,
    ) {
        let (coordinate, ty) = given;
        let axes = axes(image) as u8;
        if self.contains(Self::PROJ)
            && let Some(last) = ty.components().map(|count| count as u8 - 1).filter(|&last| last > axes)
        {
            // The divisor comes straight after the axes.
            let components = if axes == 1 { [0, last, 0, 0] } else { [0, 1, last, 0] };
            operands.push(emitter.swizzle(coordinate, ty, Swizzle { components, len: axes + 1 }).0);
        } else {
            operands.push(coordinate.0);
        }
        if let Some(index) = self.packed_reference(image) {
            operands.push(emitter.op(Op::CompositeExtract, FLOAT, words![coordinate, index]).0);
        }
    }
}

/// The instruction gives whether there is one level, and then the members of the footprint.
fn read_footprint(emitter: &mut Emitter, op: Op, operands: &[u32], output: &Output) -> Id {
    let Type::Struct(id) = output.ty else { return Id::NONE };
    let members = emitter.shader.types[id].members.iter().map(|member| member.ty);
    let types: Vec<_> = [Type::BOOL].into_iter().chain(members).collect();
    let tuple_type = emitter.tuple_type(&types);
    let tuple = emitter.op_typed(op, tuple_type, operands);
    let parts: Vec<_> =
        (0..).zip(types).map(|(index, ty)| emitter.op(Op::CompositeExtract, ty, words![tuple, index])).collect();
    let footprint = emitter.op(Op::CompositeConstruct, output.ty, &parts[1..]);
    emitter.store_converted(output, footprint, output.ty);
    parts[0]
}

//! The instructions that read or write texels.

use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{Capability, Dim, GatherModes, ImageFormat, Op};

use super::handle::{Handle, SAMPLED, STORAGE};
use super::{IMAGE_COORDINATE, IMAGE_DIMENSION, IMAGE_OPERAND, IMAGE_USAGE, operands};
use crate::rules::derivative;
use crate::rules::prelude::*;

/// What an instruction does to an image. Its many opcodes are the combinations of these.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub kind: Kind,
    /// It compares depths with a reference.
    compares: bool,
    /// It divides the coordinate by its last component.
    projects: bool,
    /// It gives a residency code beside the texel.
    is_sparse: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    ImplicitLod,
    ExplicitLod,
    Gather,
    Fetch,
    Read,
    Write,
}

impl Access {
    #[rustfmt::skip]
    pub(super) const fn of(op: Op) -> Option<Self> {
        use Kind::*;
        use Op::*;
        let (kind, compares, projects, is_sparse) = match op {
            ImageSampleImplicitLod           => (ImplicitLod, false, false, false),
            ImageSampleExplicitLod           => (ExplicitLod, false, false, false),
            ImageSampleDrefImplicitLod       => (ImplicitLod, true,  false, false),
            ImageSampleDrefExplicitLod       => (ExplicitLod, true,  false, false),
            ImageSampleProjImplicitLod       => (ImplicitLod, false, true,  false),
            ImageSampleProjExplicitLod       => (ExplicitLod, false, true,  false),
            ImageSampleProjDrefImplicitLod   => (ImplicitLod, true,  true,  false),
            ImageSampleProjDrefExplicitLod   => (ExplicitLod, true,  true,  false),
            ImageGather | ImageGatherQCOM    => (Gather,      false, false, false),
            ImageDrefGather                  => (Gather,      true,  false, false),
            ImageFetch                       => (Fetch,       false, false, false),
            ImageRead                        => (Read,        false, false, false),
            ImageWrite                       => (Write,       false, false, false),
            ImageSparseSampleImplicitLod     => (ImplicitLod, false, false, true),
            ImageSparseSampleExplicitLod     => (ExplicitLod, false, false, true),
            ImageSparseSampleDrefImplicitLod => (ImplicitLod, true,  false, true),
            ImageSparseSampleDrefExplicitLod => (ExplicitLod, true,  false, true),
            ImageSparseGather                => (Gather,      false, false, true),
            ImageSparseDrefGather            => (Gather,      true,  false, true),
            ImageSparseFetch                 => (Fetch,       false, false, true),
            ImageSparseRead                  => (Read,        false, false, true),
            _ => return None,
        };
        Some(Self { kind, compares, projects, is_sparse })
    }

    pub(super) fn uses_sampler(self) -> bool {
        matches!(self.kind, Kind::ImplicitLod | Kind::ExplicitLod | Kind::Gather)
    }
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    match Access::of(op) {
        Some(_) => Some(|inst| Access::of(inst.op()).map_or(Ok(()), |access| check(inst, access))),
        None => None,
    }
}

const FLOATS: Pattern = F32.or_vector();
const INTEGERS_OR_FLOATS: Pattern = NUMBER.bits(32).or_vector();
const FOUR_CHANNELS: Pattern = NUMBER.vector(4);

fn check<'v>(inst: &'v Inst<'v>, access: Access) -> Result {
    let texel = match access.kind {
        Kind::Write => inst.operand(2),
        _ if access.is_sparse => {
            let result = inst.result_type().struct_of(2)?;
            result.member(0).is(INT)?;
            result.member(1)
        }
        _ => inst.result_type(),
    };
    let image = Handle::operand(inst, if access.uses_sampler() { Op::TypeSampledImage } else { Op::TypeImage })?;
    match access.kind {
        Kind::ImplicitLod | Kind::ExplicitLod => sample(&image, texel, access)?,
        Kind::Gather => gather(&image, texel, access)?,
        Kind::Fetch => fetch(&image, texel)?,
        Kind::Read => read(&image, texel, access)?,
        Kind::Write => write(&image, texel)?,
    }
    operands::check(&image, access)?;
    if access.kind == Kind::ImplicitLod { derivative::has_neighbours(inst) } else { Ok(()) }
}

fn sample(image: &Handle<'_>, texel: Subject<'_>, access: Access) -> Result {
    texel.is(if access.compares { NUMBER } else { FOUR_CHANNELS })?;
    if access.projects {
        image.has_dim(&[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Rect])?;
        image.must(!image.is_arrayed, IMAGE_DIMENSION, "have no layers")?;
    }
    through_sampler(image, texel, access)
}

fn gather(image: &Handle<'_>, texel: Subject<'_>, access: Access) -> Result {
    let inst = texel.is(FOUR_CHANNELS)?.inst;
    image.has_dim(&[Dim::Dim2D, Dim::Cube, Dim::Rect]).vuid("StandaloneSpirv-OpImage-04777")?;
    through_sampler(image, texel, access)?;
    if !access.compares {
        let component = inst.operand(2).is(I32)?;
        if inst.cx.is_vulkan() {
            component.constant().vuid("StandaloneSpirv-OpImageGather-04664")?;
        }
    }
    if inst.op() == Op::ImageGatherQCOM { gather_mode(inst.operand(3)) } else { Ok(()) }
}

/// What sampling and gathering share.
fn through_sampler(image: &Handle<'_>, texel: Subject<'_>, access: Access) -> Result {
    let inst = texel.inst;
    image.single_sampled()?;
    if access.compares {
        image.holds(texel)?;
        inst.operand(2).is(F32)?;
        if inst.cx.is_vulkan() {
            image.lacks_dim(&[Dim::Dim3D]).vuid("StandaloneSpirv-OpImage-04777")?;
        }
    } else {
        image.can_hold(texel)?;
    }
    let takes_integers = matches!(inst.op(), Op::ImageSampleExplicitLod | Op::ImageSparseSampleExplicitLod);
    let coordinate = inst.operand(1).is(if takes_integers { INTEGERS_OR_FLOATS } else { FLOATS })?;
    image.is_addressed_by(coordinate, image.axes() + u32::from(image.is_arrayed || access.projects))
}

fn gather_mode(operand: Subject<'_>) -> Result {
    let cx = operand.is(I32)?.inst.cx;
    let Some(word) = cx.constant_u32(operand.value()) else { return Ok(()) };
    let Some(mode) = GatherModes::from_word(word) else {
        return Err(error(operand, IMAGE_OPERAND, format_args!("{operand} is {word}, which is not a gather mode")));
    };
    let needed = match mode {
        GatherModes::Gather4x1QCOM => Capability::ImageGatherLinearQCOM,
        _ => Capability::ImageGatherExtendedModesQCOM,
    };
    needs(cx, operand, format_args!("the gather mode `{mode}`"), &[needed])
}

fn fetch(image: &Handle<'_>, texel: Subject<'_>) -> Result {
    image.can_hold(texel.is(FOUR_CHANNELS)?)?;
    image.lacks_dim(&[Dim::Cube])?.must(image.sampled == SAMPLED, IMAGE_USAGE, "have `Sampled` 1")?;
    image.is_addressed_by(texel.inst.operand(1).is(I32.or_vector())?, image.texel_axes())
}

fn read(image: &Handle<'_>, texel: Subject<'_>, access: Access) -> Result {
    let inst = texel.is(NUMBER.or_vector())?.inst;
    let cx = texel.inst.cx;
    if cx.is_vulkan() {
        texel.is(FOUR_CHANNELS).vuid("StandaloneSpirv-Result-04780")?;
    } else if cx.is_opencl() {
        texel.is(if image.depth == 0 { FOUR_CHANNELS } else { FLOAT })?;
    }
    image.lacks_dim(&[Dim::TileImageDataEXT])?;
    without_sampler(image, texel)?;
    if image.dim != Dim::SubpassData {
        return has_format_or(image, Capability::StorageImageReadWithoutFormat);
    }
    image.must(!access.is_sparse, IMAGE_DIMENSION, "not be SubpassData")?;
    let coordinate = inst.operand(1);
    ensure!(is_origin(coordinate), coordinate, IMAGE_COORDINATE,
        "{coordinate} must be the constant (0, 0): a subpass input is read where the fragment is";
        .vuid("StandaloneSpirv-SubpassData-04660"));
    inst.feature_only_in(Stages::FRAGMENT, "reading a subpass input")
}

fn is_origin(coordinate: Subject<'_>) -> bool {
    coordinate.source().is_some_and(|source| match source.op() {
        Op::ConstantNull => true,
        Op::ConstantComposite => {
            coordinate.count() == 2 && source.ids_from(0).all(|id| coordinate.inst.cx.constant_u64(id) == Some(0))
        }
        _ => false,
    })
}

fn write(image: &Handle<'_>, texel: Subject<'_>) -> Result {
    let inst = texel.is(NUMBER.or_vector())?.inst;
    image.lacks_dim(&[Dim::SubpassData, Dim::TileImageDataEXT])?;
    without_sampler(image, texel)?;
    ensure!(
        !inst.cx.is_opencl() || !inst.has(3),
        inst.place_of(3),
        IMAGE_OPERAND,
        "in OpenCL, `OpImageWrite` takes no image operands"
    );
    has_format_or(image, Capability::StorageImageWriteWithoutFormat)
}

/// What reading and writing share.
fn without_sampler(image: &Handle<'_>, texel: Subject<'_>) -> Result {
    image.can_hold(texel)?;
    image.must(image.sampled != SAMPLED, IMAGE_USAGE, "be a storage image")?;
    if image.sampled == STORAGE {
        match image.dim {
            Dim::Dim1D => image_needs(image, Capability::Image1D)?,
            Dim::Rect => image_needs(image, Capability::ImageRect)?,
            Dim::Buffer => image_needs(image, Capability::ImageBuffer)?,
            Dim::Cube if image.is_arrayed => image_needs(image, Capability::ImageCubeArray)?,
            _ => {}
        }
        if image.is_multisampled && image.is_arrayed {
            image_needs(image, Capability::ImageMSArray)?;
        }
    }
    image.is_addressed_by(texel.inst.operand(1).is(INTEGERS_OR_FLOATS)?, image.texel_axes())
}

fn image_needs(image: &Handle<'_>, capability: Capability) -> Result {
    let inst = image.subject.inst;
    needs(inst.cx, image.subject, format_args!("`{}` on {image}", inst.op()), &[capability])
}

fn has_format_or(image: &Handle<'_>, capability: Capability) -> Result {
    let inst = image.subject.inst;
    let cx = image.subject.inst.cx;
    if image.format != ImageFormat::Unknown || !cx.is_vulkan() {
        return Ok(());
    }
    needs(cx, image.subject, format_args!("`{}` on an image of Unknown format", inst.op()), &[capability])
        .refine(|error| image.with_type(error))
        .help(format_args!("add `OpCapability {capability}`, or give the image's type a format"))
}

pub(super) fn read_color_attachment<'v>(inst: &'v Inst<'v>) -> Result {
    let texel = inst.result_type().is(NUMBER.or_vector())?;
    Handle::operand(inst, Op::TypeImage)?.has_dim(&[Dim::TileImageDataEXT])?.holds(texel)?;
    read_attachment(texel, 1)
}

/// Reads `texel` from the tile, with an optional sample number at `position`.
pub(super) fn read_attachment(texel: Subject<'_>, position: usize) -> Result {
    texel.inst.operands_from(position).try_for_each(|sample| sample.is(I32).done())?;
    texel.inst.only_in(Stages::FRAGMENT)
}

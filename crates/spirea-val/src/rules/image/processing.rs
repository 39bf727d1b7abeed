//! The textures of `SPV_QCOM_image_processing`, which decorations set apart for their instructions.

use spirea_spirv::Inst as Raw;
use spirea_spirv::grammar::{Decoration, Op};

use super::IMAGE_PROCESSING;
use crate::rules::prelude::*;

/// The positions of the operands of `OpSampledImage`.
const TEXTURE: usize = 0;
const SAMPLER: usize = 1;
/// The positions of the target and the reference of a block match.
const BLOCKS: [usize; 2] = [0, 2];

pub(super) fn sample_weighted<'v>(inst: &'v Inst<'v>) -> Result {
    is_decorated(inst.operand(2), TEXTURE, Decoration::WeightTextureQCOM)
}

pub(super) fn match_blocks<'v>(inst: &'v Inst<'v>) -> Result {
    BLOCKS.into_iter().try_for_each(|at| is_decorated(inst.operand(at), TEXTURE, Decoration::BlockMatchTextureQCOM))
}

pub(super) fn match_windows<'v>(inst: &'v Inst<'v>) -> Result {
    match_blocks(inst)?;
    BLOCKS.into_iter().try_for_each(|at| is_decorated(inst.operand(at), SAMPLER, Decoration::BlockMatchSamplerQCOM))
}

/// The operand of an ordinary image instruction is not one of these textures.
#[inline]
pub(super) fn is_not_reserved(image: Subject<'_>) -> Result {
    let decorations = &image.inst.cx.decorations;
    for kind in [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM] {
        if decorations.uses(kind)
            && let Some(load) = load_of(image, TEXTURE)
        {
            ensure!(!decorations.has(load.id(0), kind), image, IMAGE_PROCESSING,
                "{image} comes from {}, which {kind} keeps for image processing instructions", load.id(0);
                .related(load.place_of(0), "loaded here"));
        }
    }
    Ok(())
}

fn is_decorated(image: Subject<'_>, part: usize, kind: Decoration) -> Result {
    let Some(load) = load_of(image, part) else {
        return Err(error(image, IMAGE_PROCESSING, format_args!("{image} must be loaded from a variable with {kind}")));
    };
    ensure!(image.inst.cx.decorations.has(load.id(0), kind), load.place_of(0), IMAGE_PROCESSING,
        "{} needs the {kind} decoration, since `{}` uses it", load.id(0), image.inst.name();
        .related(image, "used here"));
    Ok(())
}

/// The load of a combined `image`, or of one `part` of it if `OpSampledImage` put it together.
fn load_of(image: Subject<'_>, part: usize) -> Option<Raw<'_>> {
    let mut source = image.source()?;
    if source.op() == Op::SampledImage {
        source = image.inst.cx.program.def(source.id(part))?;
    }
    (source.op() == Op::Load).then_some(source)
}

//! Sampled images that a function puts together, and what it may do with them.

use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Capability, Op};

use super::SAMPLED_IMAGE_USE;
use super::access::Access;
use super::handle::Handle;
use crate::rules::Uses;
use crate::rules::prelude::*;

/// `OpSampledImage`.
pub(super) fn combine<'v>(inst: &'v Inst<'v>) -> Result {
    let result = Handle::new(inst.result_type(), Op::TypeSampledImage)?;
    let image = Handle::new(inst.operand(0), Op::TypeImage)?;
    // Whether it is a depth image may differ: the sampler decides that.
    let key = |it: &Handle<'v>| (it.sampled_type, it.dim, it.is_arrayed, it.is_multisampled, it.sampled, it.format);
    let matches = key(&image) == key(&result) && image.access == result.access;
    image.subject.like(result.subject.element(), matches, "the same type, but for `Depth`, as")?;
    inst.operand(1).declared_by(&[Op::TypeSampler]).done()
}

/// `OpImage`.
pub(super) fn extract<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type().declared_by(&[Op::TypeImage])?;
    result.same_type_as(Handle::operand(inst, Op::TypeSampledImage)?.subject.element()).done()
}

fn takes_sampled_image(op: Op) -> bool {
    use Op::*;
    match op {
        CopyObject | Image | ImageQueryLod | ImageSampleFootprintNV | ImageSampleWeightedQCOM | ImageBoxFilterQCOM => {
            true
        }
        ImageBlockMatchSSDQCOM | ImageBlockMatchWindowSSDQCOM | ImageBlockMatchGatherSSDQCOM => true,
        ImageBlockMatchSADQCOM | ImageBlockMatchWindowSADQCOM | ImageBlockMatchGatherSADQCOM => true,
        _ => Access::of(op).is_some_and(Access::uses_sampler),
    }
}

pub(crate) const fn use_rule(op: Op) -> Option<UseRule> {
    match op {
        Op::SampledImage => Some(check_user),
        _ => None,
    }
}

fn check_user<'v>(user: &'v Inst<'v>, position: usize, source: spirea_spirv::Inst<'v>) -> Result {
    // What comes earlier is a name, a decoration or a loop's phi, whose own rule says if it may carry a handle.
    let is_allowed = takes_sampled_image(user.op())
        || user.index() < source.index()
        || user.op() == Op::Store && user.cx.has(Capability::BindlessTextureNV);
    ensure!(is_allowed, user.place_of(position), SAMPLED_IMAGE_USE,
        "`{}` cannot take {}, the result of `OpSampledImage`", user.name(), source.result();
        .related(source.place_of_result(), "defined here"));
    Ok(())
}

pub(crate) fn sampled_images_stay_in_their_blocks<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    if !cx.types().any(|ty| ty.form() == Form::Sampler) {
        return;
    }
    let mut block_start = 0;
    for inst in cx.functions.all().iter().flat_map(|function| cx.range(function.range.clone())) {
        if inst.op() == Op::Label {
            block_start = inst.index();
        } else if takes_sampled_image(inst.op()) {
            errors.check(combined_since(block_start, inst));
        }
    }
}

fn combined_since(block_start: u32, user: spirea_spirv::Inst<'_>) -> Result {
    for (position, id) in user.id_operands() {
        if let Some(source) = user.module().def(id).filter(|source| source.op() == Op::SampledImage) {
            ensure!(source.index() > block_start, user.place_of(position), SAMPLED_IMAGE_USE,
                "`{}` uses {id}, which `OpSampledImage` made in another block", user.name();
                .related(source.place_of_result(), "defined here")
                .help("repeat the `OpSampledImage` in this block"));
        }
    }
    Ok(())
}

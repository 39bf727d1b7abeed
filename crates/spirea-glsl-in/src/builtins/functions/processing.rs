//! Qualcomm's image processing: filters, and the matching of blocks of texels.

use spirea_spirv::grammar::Dim;
use spirea_spirv::grammar::Op::{self, *};

use crate::availability::{Availability, with};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Overload, Row, Rule, fixed};
use crate::builtins::shorthand::{UVEC2, VEC2, VEC4};
use crate::extensions::Extension::{QCOM_image_processing, QCOM_image_processing2};
use crate::types::{Image, ImageClass, Scalar, Type};

const FIRST: Availability = with(&[QCOM_image_processing]);
const SECOND: Availability = with(&[QCOM_image_processing2]);
const TEXTURE: Type = sampler(Dim::Dim2D, false);

pub(super) const FUNCTIONS: &[Row] = &[
    (
        "textureWeightedQCOM",
        &[
            processing(&[TEXTURE, VEC2, sampler(Dim::Dim2D, true)], ImageSampleWeightedQCOM, FIRST),
            processing(&[TEXTURE, VEC2, sampler(Dim::Dim1D, true)], ImageSampleWeightedQCOM, FIRST),
        ],
    ),
    ("textureBoxFilterQCOM", &[processing(&[TEXTURE, VEC2, VEC2], ImageBoxFilterQCOM, FIRST)]),
    ("textureBlockMatchSADQCOM", &[matching(ImageBlockMatchSADQCOM, FIRST)]),
    ("textureBlockMatchSSDQCOM", &[matching(ImageBlockMatchSSDQCOM, FIRST)]),
    ("textureBlockMatchWindowSADQCOM", &[matching(ImageBlockMatchWindowSADQCOM, SECOND)]),
    ("textureBlockMatchWindowSSDQCOM", &[matching(ImageBlockMatchWindowSSDQCOM, SECOND)]),
    ("textureBlockMatchGatherSADQCOM", &[matching(ImageBlockMatchGatherSADQCOM, SECOND)]),
    ("textureBlockMatchGatherSSDQCOM", &[matching(ImageBlockMatchGatherSSDQCOM, SECOND)]),
];

const fn sampler(dim: Dim, is_arrayed: bool) -> Type {
    let class = ImageClass::Combined;
    Type::Image(Image { class, texel: Scalar::F32, dim, is_arrayed, is_multisampled: false, is_shadow: false })
}

const fn processing(parameters: &'static [Type], op: Op, availability: Availability) -> Overload {
    fixed(VEC4, parameters, Around(op, Recipe::Process)).available(availability).checked(Rule::Processed)
}

const fn matching(op: Op, availability: Availability) -> Overload {
    processing(&[TEXTURE, UVEC2, TEXTURE, UVEC2, UVEC2], op, availability)
}

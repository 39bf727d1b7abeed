//! Functions that sample, fetch and gather texels. One description of a function's parameters serves to choose, to
//! check and to emit it.

use bitflags::bitflags;
use smallvec::SmallVec;

use super::image::{axes, has_levels};
use super::stage::DERIVATIVE_STAGES;
use crate::availability::{ALWAYS, Availability, since, with};
use crate::builtins::lowering::Lowering;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom};
use crate::extensions::Extension::*;
use crate::types::{Image, Scalar, Type};

bitflags! {
    /// The words in a function's name.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Lookup: u16 {
        const FETCH = 1 << 0;
        const GATHER = 1 << 1;
        const PROJ = 1 << 2;
        const LOD = 1 << 3;
        const GRAD = 1 << 4;
        const OFFSET = 1 << 5;
        const OFFSETS = 1 << 6;
        const CLAMP = 1 << 7;
        const SPARSE = 1 << 8;
        const FOOTPRINT = 1 << 9;
        // The patterns that Qualcomm's functions gather in, in the order of SPIR-V's modes.
        const LINE = 1 << 10;
        const DIAMOND = 1 << 11;
        const HORIZONTAL = 1 << 12;
        const VERTICAL = 1 << 13;
        const PATTERN = 0b1111 << 10;
        /// In no name: the depth to compare with follows a coordinate of halves, which would round it.
        const APART = 1 << 14;
    }
}

/// The overloads of the function with these words in its name.
macro_rules! lookup {
    ($($word:ident)*) => {
        &[Lookup::empty()$(.union(Lookup::$word))*.overload()]
    };
}

pub(super) const FUNCTIONS: &[Row] = &[
    ("texture", lookup!()),
    ("textureOffset", lookup!(OFFSET)),
    ("textureLod", lookup!(LOD)),
    ("textureLodOffset", lookup!(LOD OFFSET)),
    ("textureGrad", lookup!(GRAD)),
    ("textureGradOffset", lookup!(GRAD OFFSET)),
    ("textureProj", lookup!(PROJ)),
    ("textureProjOffset", lookup!(PROJ OFFSET)),
    ("textureProjLod", lookup!(PROJ LOD)),
    ("textureProjLodOffset", lookup!(PROJ LOD OFFSET)),
    ("textureProjGrad", lookup!(PROJ GRAD)),
    ("textureProjGradOffset", lookup!(PROJ GRAD OFFSET)),
    ("texelFetch", lookup!(FETCH)),
    ("texelFetchOffset", lookup!(FETCH OFFSET)),
    ("textureGather", lookup!(GATHER)),
    ("textureGatherOffset", lookup!(GATHER OFFSET)),
    ("textureGatherOffsets", lookup!(GATHER OFFSETS)),
    ("textureClampARB", lookup!(CLAMP)),
    ("textureOffsetClampARB", lookup!(OFFSET CLAMP)),
    ("textureGradClampARB", lookup!(GRAD CLAMP)),
    ("textureGradOffsetClampARB", lookup!(GRAD OFFSET CLAMP)),
    ("sparseTextureARB", lookup!(SPARSE)),
    ("sparseTextureOffsetARB", lookup!(SPARSE OFFSET)),
    ("sparseTextureLodARB", lookup!(SPARSE LOD)),
    ("sparseTextureLodOffsetARB", lookup!(SPARSE LOD OFFSET)),
    ("sparseTextureGradARB", lookup!(SPARSE GRAD)),
    ("sparseTextureGradOffsetARB", lookup!(SPARSE GRAD OFFSET)),
    ("sparseTexelFetchARB", lookup!(SPARSE FETCH)),
    ("sparseTexelFetchOffsetARB", lookup!(SPARSE FETCH OFFSET)),
    ("sparseTextureGatherARB", lookup!(SPARSE GATHER)),
    ("sparseTextureGatherOffsetARB", lookup!(SPARSE GATHER OFFSET)),
    ("sparseTextureGatherOffsetsARB", lookup!(SPARSE GATHER OFFSETS)),
    ("sparseTextureClampARB", lookup!(SPARSE CLAMP)),
    ("sparseTextureOffsetClampARB", lookup!(SPARSE OFFSET CLAMP)),
    ("sparseTextureGradClampARB", lookup!(SPARSE GRAD CLAMP)),
    ("sparseTextureGradOffsetClampARB", lookup!(SPARSE GRAD OFFSET CLAMP)),
    ("textureGatherLodAMD", lookup!(GATHER LOD)),
    ("textureGatherLodOffsetAMD", lookup!(GATHER LOD OFFSET)),
    ("textureGatherLodOffsetsAMD", lookup!(GATHER LOD OFFSETS)),
    ("sparseTextureGatherLodAMD", lookup!(SPARSE GATHER LOD)),
    ("sparseTextureGatherLodOffsetAMD", lookup!(SPARSE GATHER LOD OFFSET)),
    ("sparseTextureGatherLodOffsetsAMD", lookup!(SPARSE GATHER LOD OFFSETS)),
    ("textureGather4x1QCOM", lookup!(GATHER LINE)),
    ("textureGather4x1OffsetQCOM", lookup!(GATHER LINE OFFSET)),
    ("textureGatherDQCOM", lookup!(GATHER DIAMOND)),
    ("textureGatherDOffsetQCOM", lookup!(GATHER DIAMOND OFFSET)),
    ("textureGatherH2QCOM", lookup!(GATHER HORIZONTAL)),
    ("textureGatherH2OffsetQCOM", lookup!(GATHER HORIZONTAL OFFSET)),
    ("textureGatherV2QCOM", lookup!(GATHER VERTICAL)),
    ("textureGatherV2OffsetQCOM", lookup!(GATHER VERTICAL OFFSET)),
    ("textureFootprintNV", lookup!(FOOTPRINT)),
    ("textureFootprintClampNV", lookup!(FOOTPRINT CLAMP)),
    ("textureFootprintLodNV", lookup!(FOOTPRINT LOD)),
    ("textureFootprintGradNV", lookup!(FOOTPRINT GRAD)),
    ("textureFootprintGradClampNV", lookup!(FOOTPRINT GRAD CLAMP)),
];
/// The structs that describe a footprint, by the number of axes.
pub(crate) const FOOTPRINTS: [(&str, u32); 2] = [("gl_TextureFootprint2DNV", 2), ("gl_TextureFootprint3DNV", 3)];

pub(crate) const VARYING_GATHER: Availability =
    since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);

/// What a parameter after the texture is for. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Coordinate,
    Reference,
    Lod,
    Sample,
    GradientX,
    GradientY,
    Offset,
    Offsets,
    MinLod,
    Granularity,
    Coarse,
    Footprint,
    Texel,
    Component,
    Bias,
}

impl Lookup {
    const fn overload(self) -> Overload {
        let availability = match () {
            () if self.contains(Self::FOOTPRINT) => with(&[NV_shader_texture_footprint]),
            () if self.intersects(Self::PATTERN) => with(&[QCOM_image_processing3]),
            () if self.contains(Self::GATHER.union(Self::LOD)) => with(&[AMD_texture_gather_bias_lod]),
            () if self.contains(Self::CLAMP.union(Self::GRAD)) => with(&[ARB_sparse_texture_clamp]),
            () if self.contains(Self::CLAMP) => with(&[ARB_sparse_texture_clamp]).only_in(DERIVATIVE_STAGES),
            () if self.contains(Self::SPARSE) => with(&[ARB_sparse_texture2]),
            () if self.contains(Self::OFFSETS) => VARYING_GATHER,
            () if self.contains(Self::GATHER) => since(400, 310).or(&[ARB_texture_gather, ARB_gpu_shader5]),
            () => ALWAYS,
        };
        custom(Form::Lookup, Lowering::Lookup(self)).available(availability).checked(Rule::Lookup).as_precise_as_first()
    }

    /// Whether the level of detail comes from derivatives, in a stage that has them.
    pub(crate) fn is_implicit(self) -> bool {
        !self.intersects(Self::FETCH | Self::GATHER | Self::LOD | Self::GRAD)
    }

    /// Which component of the coordinate holds the depth to compare with, if one does.
    pub(crate) fn packed_reference(self, image: Image) -> Option<u32> {
        let index = (axes(image) + u32::from(image.is_arrayed)).max(2);
        (image.is_shadow && !self.intersects(Self::GATHER | Self::APART) && index < 4).then_some(index)
    }

    /// The form of the function for a coordinate that is too short to hold the depth, if the texture has one.
    pub(crate) fn for_coordinate(self, image: Image, coordinate: Type) -> Self {
        let is_apart = image.texel == Scalar::F16
            && self.packed_reference(image).is_some()
            && coordinate.components() == Some((self | Self::APART).coordinate_length(image));
        if is_apart { self | Self::APART } else { self }
    }

    /// How many components the coordinate has. A projective one may always have four.
    pub(crate) fn coordinate_length(self, image: Image) -> u32 {
        let least = if self.contains(Self::APART) { 2 } else { 1 };
        match self.packed_reference(image) {
            Some(_) if self.contains(Self::PROJ) => 4,
            Some(index) => index + 1,
            None => (axes(image) + u32::from(image.is_arrayed)).max(least) + u32::from(self.contains(Self::PROJ)),
        }
    }

    /// The roles of all parameters after the texture. A component and a bias are optional.
    pub(crate) fn roles(self, image: Image) -> SmallVec<[Role; 8]> {
        let has_levels = has_levels(image);
        let gathers_color = self.contains(Self::GATHER) && !image.is_shadow;
        let possible = [
            (Role::Coordinate, true),
            (Role::Reference, image.is_shadow && self.packed_reference(image).is_none()),
            (Role::Lod, self.contains(Self::LOD) || self.contains(Self::FETCH) && has_levels),
            (Role::Sample, image.is_multisampled),
            (Role::GradientX, self.contains(Self::GRAD)),
            (Role::GradientY, self.contains(Self::GRAD)),
            (Role::Offset, self.contains(Self::OFFSET)),
            (Role::Offsets, self.contains(Self::OFFSETS)),
            (Role::MinLod, self.contains(Self::CLAMP)),
            (Role::Granularity, self.contains(Self::FOOTPRINT)),
            (Role::Coarse, self.contains(Self::FOOTPRINT)),
            (Role::Footprint, self.contains(Self::FOOTPRINT)),
            (Role::Texel, self.contains(Self::SPARSE)),
            (Role::Component, gathers_color),
            (
                Role::Bias,
                has_levels && (self.is_implicit() || gathers_color && !self.intersects(Self::LOD | Self::PATTERN)),
            ),
        ];
        possible.into_iter().filter_map(|(role, is_present)| is_present.then_some(role)).collect()
    }

    /// The mode of `OpImageGatherQCOM`, if that is the instruction.
    pub(crate) fn pattern(self) -> Option<u32> {
        let bits = (self & Self::PATTERN).bits();
        (bits != 0).then(|| bits.trailing_zeros() - Self::LINE.bits().trailing_zeros())
    }

    pub(crate) fn texel_type(self, image: Image) -> Type {
        Type::vector(image.texel, if image.is_shadow && !self.contains(Self::GATHER) { 1 } else { 4 })
    }
}

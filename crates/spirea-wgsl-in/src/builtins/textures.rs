//! The parameters of the texture functions, which follow from the texture's type.

use smallvec::SmallVec;

use crate::types::{Access, Dimension, Numeric, Scalar, Texture, TextureKind, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureFunction {
    Dimensions,
    NumLayers,
    NumLevels,
    NumSamples,
    Load,
    Store,
    Gather,
    GatherCompare,
    Sample,
    SampleBias,
    SampleCompare,
    SampleCompareLevel,
    SampleGrad,
    SampleLevel,
    SampleBaseClampToEdge,
}

/// What an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Component,
    Texture,
    Sampler,
    Coordinates,
    Layer,
    Level,
    Sample,
    Bias,
    Reference,
    GradientX,
    GradientY,
    Offset,
    Texel,
}

impl Role {
    pub(crate) const COUNT: usize = Self::Texel as usize + 1;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub role: Role,
    pub ty: Type,
    /// Whether it takes `u32` in place of `i32` too.
    pub takes_unsigned: bool,
}

pub(crate) struct Signature {
    pub parameters: SmallVec<[Parameter; 8]>,
    pub is_last_optional: bool,
    pub result: Type,
}

impl Signature {
    fn takes(&mut self, role: Role, ty: impl Into<Type>) {
        self.parameters.push(Parameter { role, ty: ty.into(), takes_unsigned: false });
    }

    fn takes_integers(&mut self, role: Role, count: u8) {
        self.parameters.push(Parameter { role, ty: Scalar::I32.times(count).into(), takes_unsigned: true });
    }
}

impl TextureFunction {
    pub(crate) fn has_derivatives(self) -> bool {
        matches!(self, Self::Sample | Self::SampleBias | Self::SampleCompare)
    }

    pub(crate) fn compares(self) -> bool {
        matches!(self, Self::GatherCompare | Self::SampleCompare | Self::SampleCompareLevel)
    }

    pub(crate) fn gathers(self) -> bool {
        matches!(self, Self::Gather | Self::GatherCompare)
    }

    fn takes(self, texture: Texture) -> bool {
        let Texture { dimension, kind } = texture;
        let is_filterable = texture.has_levels() && texture.texel() == Scalar::F32;
        match self {
            Self::Dimensions => true,
            Self::NumLayers => dimension.is_arrayed(),
            Self::NumLevels => texture.has_levels(),
            Self::NumSamples => dimension == Dimension::Multisampled,
            Self::Load => !dimension.is_cube() && texture.access() != Access::Write,
            Self::Store => texture.access() != Access::Read,
            Self::Gather => texture.has_levels() && dimension.axes() == 2,
            Self::GatherCompare | Self::SampleCompare | Self::SampleCompareLevel => {
                is_filterable && kind == TextureKind::Depth
            }
            Self::Sample | Self::SampleLevel => is_filterable,
            Self::SampleBias | Self::SampleGrad => {
                is_filterable && kind != TextureKind::Depth && dimension != Dimension::D1
            }
            Self::SampleBaseClampToEdge => {
                dimension == Dimension::D2 && matches!(kind, TextureKind::Sampled(Scalar::F32) | TextureKind::External)
            }
        }
    }

    /// The overloads for `texture`, if there are any.
    pub(crate) fn signature(self, texture: Texture) -> Option<Signature> {
        if !self.takes(texture) {
            return None;
        }
        let (dimension, is_depth) = (texture.dimension, texture.kind == TextureKind::Depth);
        let texel = texture.texel().times(if is_depth && !self.gathers() { 1 } else { 4 });
        let mut signature = Signature { parameters: SmallVec::new(), is_last_optional: false, result: texel.into() };
        if self == Self::Gather && !is_depth {
            signature.takes_integers(Role::Component, 1);
        }
        signature.takes(Role::Texture, Type::Texture(texture));
        match self {
            Self::NumLayers | Self::NumLevels | Self::NumSamples => signature.result = Type::U32,
            Self::Dimensions => {
                signature.result = Scalar::U32.times(dimension.axes()).into();
                if texture.has_levels() {
                    signature.takes_integers(Role::Level, 1);
                    signature.is_last_optional = true;
                }
            }
            Self::Load | Self::Store => self.add_address(&mut signature, texture),
            _ => self.add_sampling(&mut signature, dimension, is_depth),
        }
        Some(signature)
    }

    fn add_address(self, signature: &mut Signature, texture: Texture) {
        signature.takes_integers(Role::Coordinates, texture.dimension.axes());
        if texture.dimension.is_arrayed() {
            signature.takes_integers(Role::Layer, 1);
        }
        if self == Self::Store {
            signature.takes(Role::Texel, signature.result);
            signature.result = Type::Void;
        } else if texture.has_levels() {
            signature.takes_integers(Role::Level, 1);
        } else if texture.dimension == Dimension::Multisampled {
            signature.takes_integers(Role::Sample, 1);
        }
    }

    fn add_sampling(self, signature: &mut Signature, dimension: Dimension, is_depth: bool) {
        let coordinates = Scalar::F32.times(dimension.coordinates());
        signature.takes(Role::Sampler, Type::Sampler { compares: self.compares() });
        signature.takes(Role::Coordinates, coordinates);
        if dimension.is_arrayed() {
            signature.takes_integers(Role::Layer, 1);
        }
        match self {
            Self::SampleBias => signature.takes(Role::Bias, Numeric::F32),
            Self::SampleLevel if is_depth => signature.takes_integers(Role::Level, 1),
            Self::SampleLevel => signature.takes(Role::Level, Numeric::F32),
            Self::SampleGrad => {
                signature.takes(Role::GradientX, coordinates);
                signature.takes(Role::GradientY, coordinates);
            }
            _ if self.compares() => signature.takes(Role::Reference, Numeric::F32),
            _ => {}
        }
        if !dimension.is_cube() && dimension != Dimension::D1 && self != Self::SampleBaseClampToEdge {
            signature.takes(Role::Offset, coordinates.of(Scalar::I32));
            signature.is_last_optional = true;
        }
    }
}

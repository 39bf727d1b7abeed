//! GLSL's types. A [`Type`] is a small value that static tables can hold; [`Types`] interns what does not fit in one.

mod image;
mod layout;
mod members;
mod scalar;
mod table;

pub(crate) use image::{Image, ImageClass};
pub(crate) use layout::{Layout, Packing};
pub(crate) use scalar::{Family, Scalar};
pub(crate) use table::{
    Array, Block, Contents, CooperativeMatrix, Member, SpirvOperand, SpirvType, Struct, Tensor, Types,
};

use spirea_arena::Key;

use crate::ids::FunctionId;
use crate::qualifiers::Vendor;

pub(crate) type StructId = Key<Struct<'static>>;

/// The length of an array or of a vector, or a parameter of a cooperative matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Size(u32);

impl Size {
    pub(crate) const UNSIZED: Self = Self(u32::MAX);
    /// Values from here on number the specialization constant expressions in [`Types`].
    const FIRST_SPECIALIZED: u32 = 1 << 31;

    pub(crate) const fn new(size: u32) -> Self {
        debug_assert!(size < Self::FIRST_SPECIALIZED);
        Self(size)
    }

    /// The size, unless it is missing or specialized.
    pub(crate) const fn fixed(self) -> Option<u32> {
        if self.0 < Self::FIRST_SPECIALIZED { Some(self.0) } else { None }
    }
}

/// The `repr` puts the component type of every numeric variant in the same byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(crate) enum Type {
    /// The type of whatever has already been reported, so that one fault gives one error.
    Error,
    Void,
    Scalar(Scalar),
    /// A size other than 2, 3 or 4 makes a long vector.
    Vector(Scalar, Size),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Array(Key<Array>),
    /// A struct or a block.
    Struct(StructId),
    /// The address of a `buffer_reference` block.
    Reference(StructId),
    /// The descriptor of a `buffer_type` block.
    Descriptor(StructId),
    Image(Image),
    Sampler {
        is_shadow: bool,
    },
    AccelerationStructure,
    RayQuery,
    HitObject(Vendor),
    /// `tensorARM`, with its rank.
    StorageTensor(Scalar, Size),
    CooperativeMatrix(Scalar, Key<CooperativeMatrix>),
    CooperativeVector(Scalar, Size),
    Spirv(Key<SpirvType<'static>>),
    /// The name of a function, which only some built-in functions take.
    Function(FunctionId),
    /// A string literal, which only some built-in functions take.
    String,
}

impl Type {
    pub(crate) const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub(crate) const INT: Self = Self::Scalar(Scalar::I32);
    pub(crate) const UINT: Self = Self::Scalar(Scalar::U32);
    pub(crate) const FLOAT: Self = Self::Scalar(Scalar::F32);

    /// A vector, or for one component a scalar.
    pub(crate) const fn vector(scalar: Scalar, size: u32) -> Self {
        if size == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, Size::new(size)) }
    }

    /// The component type of a scalar, vector, matrix or cooperative type.
    pub(crate) const fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar)
            | Self::Vector(scalar, _)
            | Self::Matrix { scalar, .. }
            | Self::CooperativeVector(scalar, _)
            | Self::CooperativeMatrix(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// The same shape with another component type.
    pub(crate) const fn with_scalar(self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(_, size) => Self::Vector(scalar, size),
            Self::Matrix { columns, rows, .. } => Self::Matrix { scalar, columns, rows },
            Self::CooperativeMatrix(_, shape) => Self::CooperativeMatrix(scalar, shape),
            Self::CooperativeVector(_, size) => Self::CooperativeVector(scalar, size),
            _ => self,
        }
    }

    /// The number of components of a scalar, a matrix, or a vector of fixed size.
    pub(crate) const fn components(self) -> Option<u32> {
        match self {
            Self::Scalar(_) => Some(1),
            Self::Vector(_, size) => size.fixed(),
            Self::Matrix { columns, rows, .. } => Some(columns as u32 * rows as u32),
            _ => None,
        }
    }

    pub(crate) const fn is_error(self) -> bool {
        matches!(self, Self::Error)
    }

    pub(crate) const fn is_void(self) -> bool {
        matches!(self, Self::Void)
    }

    pub(crate) const fn is_scalar(self) -> bool {
        matches!(self, Self::Scalar(_))
    }

    pub(crate) const fn is_vector(self) -> bool {
        matches!(self, Self::Vector(..))
    }

    pub(crate) const fn is_matrix(self) -> bool {
        matches!(self, Self::Matrix { .. })
    }

    pub(crate) const fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// Whether it is a handle to a resource, which cannot be copied.
    pub(crate) const fn is_opaque(self) -> bool {
        matches!(
            self,
            Self::Image(_)
                | Self::Sampler { .. }
                | Self::AccelerationStructure
                | Self::StorageTensor(..)
                | Self::Descriptor(_)
        ) || self.is_ray_state()
    }

    /// Whether it is an opaque type that the shader declares for itself, and that functions change in place.
    pub(crate) const fn is_ray_state(self) -> bool {
        matches!(self, Self::RayQuery | Self::HitObject(_))
    }

    pub(crate) const fn is_cooperative(self) -> bool {
        matches!(self, Self::CooperativeMatrix(..) | Self::CooperativeVector(..))
    }
}

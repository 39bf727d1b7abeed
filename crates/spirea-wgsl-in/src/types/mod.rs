//! Types. Most are small values, and the rest are handles into [`Types`], which keeps each once.

mod numeric;
mod table;
mod texture;

pub(crate) use numeric::{Numeric, Scalar, Scalars};
pub(crate) use spirea_wgsl_spec::interface::{Access, Dimension};
pub(crate) use table::{Has, Member, Record, Struct, Types};
pub(crate) use texture::{Texture, TextureKind};

spirea_arena::handles! {
    ArrayId,
    StructId,
    PointerId,
    /// An override-expression that gives a length.
    LengthId,
}

spirea_wgsl_spec::named! {
    /// An address space that a source can name.
    Space:
    Function = "function", Private = "private", Workgroup = "workgroup", Uniform = "uniform", Storage = "storage",
    Immediate = "immediate",
}

impl Space {
    /// Whether the host sees its bytes.
    pub(crate) fn is_host_shared(self) -> bool {
        matches!(self, Self::Uniform | Self::Storage | Self::Immediate)
    }

    pub(crate) fn default_access(self) -> Access {
        if self.is_host_shared() { Access::Read } else { Access::ReadWrite }
    }
}

/// What a reference or a pointer refers to, apart from its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Memory {
    pub space: Space,
    pub access: Access,
}

impl Memory {
    pub(crate) fn is_writable(self) -> bool {
        self.access != Access::Read
    }
}

/// The elements of an array, or the bytes of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    Override(LengthId),
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    pub memory: Memory,
    pub target: Type,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// Of something whose error has been reported.
    #[default]
    Error,
    /// Of a call that gives nothing.
    Void,
    Numeric(Numeric),
    Atomic(Numeric),
    Array(ArrayId),
    Struct(StructId),
    Pointer(PointerId),
    Buffer(Length),
    Texture(Texture),
    Sampler {
        compares: bool,
    },
}

impl Type {
    pub(crate) const BOOL: Self = Self::Numeric(Numeric::BOOL);
    pub(crate) const U32: Self = Self::Numeric(Numeric::U32);
    pub(crate) const F32: Self = Self::Numeric(Numeric::F32);

    pub(crate) fn numeric(self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(numeric) } else { None }
    }

    /// The scalar type that this is.
    pub(crate) fn scalar(self) -> Option<Scalar> {
        self.numeric().filter(|it| it.is_scalar()).map(|it| it.scalar)
    }

    pub(crate) fn is_handle(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Sampler { .. })
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Numeric(scalar.times(1))
    }
}

//! Scalars, vectors and matrices.

use std::fmt;

use spirea_number::Float;
use spirea_wgsl_spec::Extent;

spirea_wgsl_spec::named! {
    /// They are in the order in which overload resolution prefers them.
    Scalar:
    Bool = "bool", AbstractInt = "{integer}", I32 = "i32", U32 = "u32", AbstractFloat = "{float}", F32 = "f32",
    F16 = "f16",
}

impl Scalar {
    pub(crate) fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    pub(crate) fn is_integer(self) -> bool {
        Scalars::INTEGER.has(self)
    }

    pub(crate) fn is_float(self) -> bool {
        self >= Self::AbstractFloat
    }

    pub(crate) fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            _ => self,
        }
    }

    /// The types that this becomes automatically, itself among them.
    pub(crate) fn conversions(self) -> Scalars {
        match self {
            Self::AbstractInt => Scalars::NUMBER,
            Self::AbstractFloat => Scalars::FLOAT,
            _ => Scalars::only(self),
        }
    }

    /// The type of its constants.
    #[inline]
    pub(crate) const fn number_type(self) -> spirea_number::Scalar {
        use spirea_number::Scalar as Number;
        match self {
            Self::Bool => Number::Bool,
            Self::AbstractInt => Number::Signed(64),
            Self::I32 => Number::Signed(32),
            Self::U32 => Number::Unsigned(32),
            Self::AbstractFloat => Number::Float(Float::Double),
            Self::F32 => Number::Float(Float::Single),
            Self::F16 => Number::Float(Float::Half),
        }
    }

    pub(crate) fn of_number(ty: spirea_number::Scalar) -> Self {
        use spirea_number::Scalar as Number;
        match ty {
            Number::Bool => Self::Bool,
            Number::Signed(64) => Self::AbstractInt,
            Number::Signed(_) => Self::I32,
            Number::Unsigned(_) => Self::U32,
            Number::Float(Float::Double) => Self::AbstractFloat,
            Number::Float(Float::Single) => Self::F32,
            Number::Float(_) => Self::F16,
        }
    }

    /// The greatest finite value of a floating-point type.
    pub(crate) fn greatest_float(self) -> f64 {
        match self {
            Self::F16 => 65504.0,
            Self::F32 => f32::MAX.into(),
            _ => f64::MAX,
        }
    }

    /// The least and the greatest number of this floating-point type that the integer type `to` can hold.
    pub(crate) fn convertible_range(self, to: Self) -> (f64, f64) {
        let (least, greatest) = match (self, to) {
            (Self::F32, Self::I32) => (i32::MIN.into(), (i32::MAX as f32).next_down().into()),
            (Self::F32, _) => (0.0, (u32::MAX as f32).next_down().into()),
            (_, Self::I32) => (i32::MIN.into(), i32::MAX.into()),
            _ => (0.0, u32::MAX.into()),
        };
        (f64::max(least, -self.greatest_float()), f64::min(greatest, self.greatest_float()))
    }

    pub(crate) fn bytes(self) -> u32 {
        if self == Self::F16 { 2 } else { 4 }
    }

    /// A vector of these, or this itself for a size of 1.
    pub(crate) const fn times(self, size: u8) -> Numeric {
        Numeric { scalar: self, rows: size, columns: 1 }
    }
}

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scalars(u8);

impl Scalars {
    pub(crate) const BOOL: Self = Self::only(Scalar::Bool);
    pub(crate) const F32: Self = Self::only(Scalar::F32);
    pub(crate) const WORD: Self = Self::only(Scalar::I32).with(Scalar::U32);
    pub(crate) const INTEGER: Self = Self::WORD.with(Scalar::AbstractInt);
    pub(crate) const FLOAT: Self = Self::F32.with(Scalar::F16).with(Scalar::AbstractFloat);
    pub(crate) const SIGNED: Self = Self::FLOAT.with(Scalar::I32).with(Scalar::AbstractInt);
    pub(crate) const NUMBER: Self = Self::SIGNED.with(Scalar::U32);
    pub(crate) const ANY: Self = Self::NUMBER.with(Scalar::Bool);
    pub(crate) const CONCRETE_NUMBER: Self = Self::WORD.with(Scalar::F32).with(Scalar::F16);
    pub(crate) const CONCRETE: Self = Self::CONCRETE_NUMBER.with(Scalar::Bool);

    pub(crate) const fn only(scalar: Scalar) -> Self {
        Self(1 << scalar as u8)
    }

    pub(crate) const fn with(self, scalar: Scalar) -> Self {
        Self(self.0 | Self::only(scalar).0)
    }

    pub(crate) fn has(self, scalar: Scalar) -> bool {
        self.0 & Self::only(scalar).0 != 0
    }

    /// The types that both have.
    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The one with the lowest conversion rank, among types that one value can become.
    pub(crate) fn best(self) -> Option<Scalar> {
        Scalar::ALL.get(self.0.trailing_zeros() as usize).copied()
    }
}

/// A scalar, a vector, which has one column, or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeric {
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
}

impl Numeric {
    pub(crate) const BOOL: Self = Scalar::Bool.times(1);
    pub(crate) const U32: Self = Scalar::U32.times(1);
    pub(crate) const F32: Self = Scalar::F32.times(1);

    pub(crate) fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub(crate) fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    pub(crate) fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// How many scalars it has.
    pub(crate) fn count(self) -> usize {
        usize::from(self.rows * self.columns)
    }

    /// The same shape, of another scalar.
    pub(crate) const fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub(crate) fn component(self) -> Self {
        self.scalar.times(1)
    }

    pub(crate) fn column(self) -> Self {
        self.scalar.times(self.rows)
    }

    /// What indexing gives, and how many of those there are.
    pub(crate) fn parts(self) -> (Self, u32) {
        if self.is_matrix() { (self.column(), self.columns.into()) } else { (self.component(), self.rows.into()) }
    }

    pub(crate) fn extent(self) -> Extent {
        let column = Extent::vector(self.scalar.bytes().into(), self.rows.into());
        if self.is_matrix() { column.repeated(self.columns.into()) } else { column }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { scalar, rows: 1, .. } => scalar.fmt(f),
            Self { scalar, rows, columns: 1 } => write!(f, "vec{rows}<{scalar}>"),
            Self { scalar, rows, columns } => write!(f, "mat{columns}x{rows}<{scalar}>"),
        }
    }
}

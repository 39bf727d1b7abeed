//! Sets of numeric and Boolean types, as data that can describe itself.

use std::fmt;

use spirea_spirv::analysis::{Form, Scalar, Type};

use super::any_of;

pub(crate) const BOOL: Pattern = Pattern::scalar(Scalar::Bool);
/// An integer of either signedness.
pub(crate) const INT: Pattern = Pattern::scalar(Scalar::Int);
pub(crate) const UINT: Pattern = Pattern { signed: Some(false), ..INT };
pub(crate) const FLOAT: Pattern = Pattern::scalar(Scalar::Float);
pub(crate) const NUMBER: Pattern = INT.or_scalar(Scalar::Float);
pub(crate) const ANY_SCALAR: Pattern = NUMBER.or_scalar(Scalar::Bool);
/// A 32-bit integer of either signedness.
pub(crate) const I32: Pattern = INT.bits(32);
pub(crate) const U32: Pattern = UINT.bits(32);
pub(crate) const F32: Pattern = FLOAT.bits(32);

/// Built from a scalar outwards: `F32.vector(3).array()` is an array of 3-component vectors of 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// A bit for each [`Scalar`].
    scalars: u8,
    signed: Option<bool>,
    /// The allowed widths, which are powers of two, added up. 0 allows any.
    widths: u8,
    /// A bit for each [`Form`].
    forms: u8,
    /// A vector's components or a matrix's rows. Here and below, 0 allows any.
    components: u8,
    columns: u8,
    array_length: Option<u8>,
}

impl Pattern {
    const fn scalar(scalar: Scalar) -> Self {
        let forms = 1 << Form::Scalar as u8;
        Self {
            scalars: 1 << scalar as u8,
            signed: None,
            widths: 0,
            forms,
            components: 0,
            columns: 0,
            array_length: None,
        }
    }

    const fn or_scalar(self, scalar: Scalar) -> Self {
        Self { scalars: self.scalars | 1 << scalar as u8, ..self }
    }

    /// Allows this width, beside any that were given before.
    pub(crate) const fn bits(self, width: u8) -> Self {
        Self { widths: self.widths | width, ..self }
    }

    /// Only this form, which is at most [`Form::Tensor`].
    pub(crate) const fn only(self, form: Form) -> Self {
        Self { forms: 1 << form as u8, ..self }
    }

    pub(crate) const fn or(self, form: Form) -> Self {
        Self { forms: self.forms | 1 << form as u8, ..self }
    }

    pub(crate) const fn or_vector(self) -> Self {
        self.or(Form::Vector)
    }

    pub(crate) const fn any_vector(self) -> Self {
        self.only(Form::Vector)
    }

    pub(crate) const fn vector(self, components: u8) -> Self {
        Self { components, ..self.any_vector() }
    }

    pub(crate) const fn matrix(self, columns: u8, rows: u8) -> Self {
        Self { columns, components: rows, ..self.only(Form::Matrix) }
    }

    /// An `OpTypeArray` of any length.
    pub(crate) const fn array(self) -> Self {
        self.array_of(0)
    }

    pub(crate) const fn array_of(self, length: u8) -> Self {
        Self { array_length: Some(length), ..self }
    }

    #[inline]
    pub(crate) fn matches(self, ty: Type<'_>) -> bool {
        // Most patterns are constants with no sizes, and then this is all that is compiled.
        let has_sizes = self.array_length.is_some() || self.components != 0 || self.columns != 0;
        if has_sizes { self.matches_with_sizes(ty) } else { self.has_kind(ty) }
    }

    #[inline]
    fn has_kind(self, ty: Type<'_>) -> bool {
        self.has_form(ty.form())
            && self.has_scalar(ty.scalar())
            && self.signed.is_none_or(|signed| ty.is_signed() == signed)
            && self.has_width(ty.bits())
    }

    #[inline(never)]
    fn matches_with_sizes(self, mut ty: Type<'_>) -> bool {
        if let Some(length) = self.array_length {
            if ty.form() != Form::Array || length != 0 && ty.length().is_some_and(|found| found != length.into()) {
                return false;
            }
            ty = ty.element();
        }
        let fits = |wanted: u8, found: u32| wanted == 0 || u32::from(wanted) == found;
        self.has_kind(ty)
            && match ty.form() {
                Form::Vector => fits(self.components, ty.count()),
                Form::Matrix => fits(self.columns, ty.count()) && fits(self.components, ty.element().count()),
                _ => true,
            }
    }

    #[inline]
    fn has_width(self, width: u32) -> bool {
        let is_listed = width.is_power_of_two() && width & u32::from(self.widths) != 0;
        self.widths == 0 || is_listed
    }

    #[inline]
    fn has_form(self, form: Form) -> bool {
        u32::from(self.forms) >> form as u32 & 1 != 0
    }

    #[inline]
    fn has_scalar(self, scalar: Scalar) -> bool {
        self.scalars >> scalar as u8 & 1 != 0
    }

    fn scalar_words(self) -> String {
        let widths: Vec<_> = (0..8).map(|bit| 1 << bit).filter(|width| self.widths & width != 0).collect();
        let width = if widths.is_empty() { String::new() } else { format!("{}-bit ", any_of(&widths)) };
        let sign = self.signed.map_or("", |signed| if signed { "signed " } else { "unsigned " });
        let all = [(Scalar::Int, "integer"), (Scalar::Float, "float"), (Scalar::Bool, "Boolean")];
        let scalars: Vec<_> = all.iter().filter(|it| self.has_scalar(it.0)).map(|it| it.1).collect();
        format!("{width}{sign}{}", any_of(&scalars))
    }

    fn form_words(self) -> String {
        let vector = match self.components {
            0 => "vector".to_owned(),
            count => format!("vector of {count} components"),
        };
        let matrix = match (self.columns, self.components) {
            (0, _) => "matrix".to_owned(),
            (columns, rows) => format!("matrix of {columns} columns and {rows} rows"),
        };
        let all = [
            (Form::Scalar, "scalar"),
            (Form::Vector, &vector),
            (Form::Matrix, &matrix),
            (Form::CooperativeMatrix, "cooperative matrix"),
            (Form::Tensor, "tensor"),
        ];
        let forms: Vec<_> = all.iter().filter(|it| self.has_form(it.0)).map(|it| it.1).collect();
        any_of(&forms).to_string()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.array_length {
            Some(0) => write!(f, "an array, each element ")?,
            Some(length) => write!(f, "an array of {length} elements, each ")?,
            None => {}
        }
        let scalar = self.scalar_words();
        let article = if scalar.starts_with(['i', 'u', '8']) { "an" } else { "a" };
        write!(f, "{article} {scalar} {}", self.form_words())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_describe_themselves() {
        assert_eq!(UINT.or_vector().to_string(), "an unsigned integer scalar or vector");
        assert_eq!(FLOAT.bits(16).bits(32).vector(3).to_string(), "a 16 or 32-bit float vector of 3 components");
        assert_eq!(F32.array_of(4).to_string(), "an array of 4 elements, each a 32-bit float scalar");
    }
}

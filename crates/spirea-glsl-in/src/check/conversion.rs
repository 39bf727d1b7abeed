//! Implicit conversions.

use super::Checker;
use crate::availability::Availability;
use crate::codes;
use crate::extensions::Extension::*;
use crate::ids::ExprId;
use crate::parse::{FLOAT16, INT8, INT16};
use crate::source::{Report, Span};
use crate::tree::ExprKind;
use crate::types::{Contents, Scalar, Type};

/// What it takes to compute with each narrow type.
const ARITHMETIC: [(Contents, &Availability); 3] =
    [(Contents::INT8, &INT8), (Contents::INT16, &INT16), (Contents::FLOAT16, &FLOAT16)];

impl Checker<'_> {
    /// Whether `from` converts to `to` implicitly.
    pub(crate) fn converts(&self, from: Type, to: Type, span: Span) -> bool {
        match (from, to.scalar()) {
            _ if from == to => true,
            (Type::Scalar(source) | Type::Vector(source, _) | Type::Matrix { scalar: source, .. }, Some(target)) => {
                from.with_scalar(target) == to && self.scalar_converts(source, target, span)
            }
            _ => false,
        }
    }

    pub(super) fn scalar_converts(&self, from: Scalar, to: Scalar, span: Span) -> bool {
        if !from.widens_to(to) {
            return from == to;
        }
        let extensions = self.source.extensions.at(span);
        let has_explicit_types = || {
            extensions.contains_any(&[
                EXT_shader_explicit_arithmetic_types_int8,
                EXT_shader_explicit_arithmetic_types_int16,
                EXT_shader_explicit_arithmetic_types_int32,
                EXT_shader_explicit_arithmetic_types_int64,
                EXT_shader_explicit_arithmetic_types_float16,
                EXT_shader_explicit_arithmetic_types_float32,
                EXT_shader_explicit_arithmetic_types_float64,
            ])
        };
        let is_in_version = match (from, to) {
            _ if from.is_encoded() => true,
            _ if from.bits() < 32 => extensions.contains_any(&[AMD_gpu_shader_half_float, AMD_gpu_shader_int16]),
            _ if self.version.is_es() => extensions.contains(EXT_shader_implicit_conversions),
            (Scalar::I32, Scalar::U32) => self.version.number >= 400 || extensions.contains(ARB_gpu_shader5),
            _ => true,
        };
        is_in_version || has_explicit_types()
    }

    /// The component type that two operands meet in.
    pub(super) fn common_scalar(&self, a: Scalar, b: Scalar, span: Span) -> Option<Scalar> {
        if a == b { Some(a) } else { self.wider_scalar(a, b, span) }
    }

    #[inline(never)]
    fn wider_scalar(&self, a: Scalar, b: Scalar, span: Span) -> Option<Scalar> {
        [(a, b), (b, a)].into_iter().find(|&(from, to)| self.scalar_converts(from, to, span)).map(|(_, to)| to)
    }

    /// Converts with no check that the conversion is implicit.
    #[inline]
    pub(super) fn cast(&mut self, expr: ExprId, to: Type) -> ExprId {
        if self.ty(expr) == to { expr } else { self.conversion(expr, to, self.span(expr)) }
    }

    /// Gives a value and not a variable, even where it changes nothing.
    pub(super) fn conversion(&mut self, expr: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.ty(expr);
        if let Type::Reference(_) = from
            && to.scalar().is_some()
            && let Some(constant) = self.fold_addresses(ExprKind::Convert(expr), to, span)
        {
            return constant;
        }
        let stored = [to, from].into_iter().find(|&ty| from != to && self.is_only_stored(ty, span));
        let Some(scalar) = stored.and_then(Type::scalar) else { return self.node(ExprKind::Convert(expr), to, span) };
        // Without its arithmetic a narrow type has no constants, and converts only to and from its kind in 32 bits.
        let wide = to.with_scalar(scalar.in_32_bits());
        if stored == Some(to) {
            let operand = self.cast(expr, wide);
            let narrowed = self.leaf(ExprKind::Convert(operand), to, span);
            self.shader.exprs[narrowed].assigns = self.shader[operand].assigns;
            return narrowed;
        }
        let widened = self.node(ExprKind::Convert(expr), wide, span);
        self.cast(widened, to)
    }

    /// Whether `ty` is a scalar or a vector of 8 or 16 bits that the extensions only let be stored.
    pub(super) fn is_only_stored(&self, ty: Type, span: Span) -> bool {
        (ty.is_scalar() || ty.is_vector()) && self.holds(ty, Contents::NARROW) && self.lacks_arithmetic(ty, span)
    }

    #[inline(never)]
    fn lacks_arithmetic(&self, ty: Type, span: Span) -> bool {
        ARITHMETIC.iter().any(|&(contents, needs)| self.holds(ty, contents) && !self.context.is_available(needs, span))
    }

    pub(super) fn cast_components(&mut self, expr: ExprId, to: Scalar) -> ExprId {
        let ty = self.ty(expr);
        if ty.scalar() == Some(to) { expr } else { self.cast(expr, ty.with_scalar(to)) }
    }

    /// Converts implicitly, or reports that it cannot. `place` says what needs the type, such as "the result".
    #[inline]
    pub(super) fn coerce(&mut self, expr: ExprId, to: Type, place: &str) -> ExprId {
        if self.ty(expr) == to { expr } else { self.coerce_other(expr, to, place) }
    }

    #[inline(never)]
    fn coerce_other(&mut self, expr: ExprId, to: Type, place: &str) -> ExprId {
        let from = self.ty(expr);
        let span = self.span(expr);
        if self.converts(from, to, span) {
            return self.cast(expr, to);
        }
        if !from.is_error() && !to.is_error() {
            let message = format!("{place} needs {}, but this is {}", self.show(to), self.show(from));
            let report = Report::invalid(codes::TYPE_MISMATCH, span, message);
            let can_construct =
                to.components().is_some_and(|count| from.is_scalar() || from.components() >= Some(count));
            let help = format!("convert it with `{}(...)`", self.shader.types.show(to));
            self.report(if can_construct { report.help(help) } else { report });
        }
        self.poison(span)
    }

    /// Reports a type of 8 or 16 bits that the extensions only let be stored.
    #[inline]
    pub(super) fn require_arithmetic(&mut self, ty: Type, span: Span) {
        if self.holds(ty, Contents::NARROW) {
            self.require_narrow_arithmetic(ty, span);
        }
    }

    #[cold]
    fn require_narrow_arithmetic(&mut self, ty: Type, span: Span) {
        for (contents, needs) in ARITHMETIC {
            if self.holds(ty, contents) && !self.context.is_available(needs, span) {
                self.require(needs, span, format_args!("using {} outside a buffer", self.show(ty)));
            }
        }
    }
}

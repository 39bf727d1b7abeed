//! The attributes of inputs and outputs, as far as they can be checked without an entry point.

use rustc_hash::FxHashMap;
use spirea_arena::List;
use spirea_wgsl_spec::{BUILT_IN_VALUES, BuiltInValue, Enable, ValueType};

use super::{Checker, ensure};
use crate::codes;
use crate::source::{Outcome, Report, Span};
use crate::syntax::{Arguments, Attribute, AttributeKind, Name};
use crate::typed::{DepthMode, Interpolation, Io, Sampling};
use crate::types::{Length, Scalar, Struct, Type};

impl Checker<'_, '_> {
    /// What the attributes say of something of type `ty`, which is at `span`.
    pub(super) fn io(&mut self, attributes: List<Attribute>, ty: Type, span: Span) -> Outcome<Io> {
        let mut io = Io { span, ..Io::default() };
        let attributes = &self.syntax.attributes[attributes];
        for attribute in attributes {
            match (attribute.kind, attribute.arguments) {
                (AttributeKind::BuiltIn, Arguments::Words(name, mode)) => self.built_in(&mut io, name, mode, ty)?,
                (AttributeKind::Interpolate, Arguments::Words(kind, sampling)) => {
                    self.interpolation(&mut io, kind, sampling, ty)?;
                }
                (AttributeKind::Invariant, _) => io.is_invariant = true,
                (AttributeKind::Location, _) => {
                    io.span = attribute.span;
                    io.location = Some(self.number_in(attribute)?);
                    let is_passable = ty.numeric().is_some_and(|it| !it.is_matrix() && it.scalar != Scalar::Bool);
                    ensure!(
                        self,
                        is_passable,
                        INTERFACE,
                        io.span,
                        "a location holds a number or a vector of them, but this is {}",
                        self.show(ty)
                    );
                }
                (AttributeKind::BlendSource, _) => {
                    self.require(Enable::DualSourceBlending, attribute.span, "`@blend_src`")?;
                    io.blend_source = Some(self.number_in(attribute)?);
                    ensure!(self, io.blend_source <= Some(1), ATTRIBUTE, attribute.span, "`@blend_src` must be 0 or 1");
                }
                _ => {}
            }
        }
        for &Attribute { kind, span, .. } in attributes {
            let (has_partner, partner) = match kind {
                AttributeKind::Interpolate | AttributeKind::BlendSource => (io.location.is_some(), "@location"),
                AttributeKind::Invariant => (io.built_in.is_some_and(|it| it.name == "position"), "@builtin(position)"),
                _ => continue,
            };
            ensure!(self, has_partner, ATTRIBUTE, span, "`@{kind}` can be used only with `{partner}`");
        }
        Ok(io)
    }

    fn built_in(&mut self, io: &mut Io, name: Name, mode: Option<Name>, ty: Type) -> Outcome {
        let value = match BuiltInValue::named(self.syntax.text(name)).next() {
            Some(value) => value,
            None => {
                let names: Vec<_> = BUILT_IN_VALUES.iter().map(|it| it.name).collect();
                self.attribute_word(name, |_| None, &names, "a built-in value")?
            }
        };
        if let Some(enable) = value.enable {
            self.require(enable, name.span, format_args!("`{}`", value.name))?;
        }
        let wanted = match value.ty {
            ValueType::Bool => Type::BOOL,
            ValueType::U32 => Type::U32,
            ValueType::F32 => Type::F32,
            ValueType::Vec3U => Scalar::U32.times(3).into(),
            ValueType::Vec4F => Scalar::F32.times(4).into(),
            ValueType::Distances => self.types.array(Type::F32, Length::Fixed(self.types.count(ty).clamp(1, 8))),
        };
        ensure!(
            self,
            ty == wanted,
            INTERFACE,
            name.span,
            "`{}` must be {}, but this is {}",
            value.name,
            self.show(wanted),
            self.show(ty)
        );
        if let Some(mode) = mode {
            ensure!(
                self,
                value.name == "frag_depth",
                ATTRIBUTE,
                mode.span,
                "only `frag_depth` takes a second argument"
            );
            io.depth_mode = Some(self.attribute_word(mode, DepthMode::from_name, DepthMode::NAMES, "a depth mode")?);
        }
        io.span = name.span;
        io.built_in = Some(value);
        Ok(())
    }

    fn interpolation(&mut self, io: &mut Io, name: Name, sampling: Option<Name>, ty: Type) -> Outcome {
        let kind =
            self.attribute_word(name, Interpolation::from_name, Interpolation::NAMES, "a type of interpolation")?;
        let is_flat = kind == Interpolation::Flat;
        let is_integer = self.types.leaf(ty).is_some_and(Scalar::is_integer);
        ensure!(self, is_flat || !is_integer, INTERFACE, name.span, "an integer can only be `flat`");
        io.interpolation = Some(kind);
        if let Some(name) = sampling {
            let sampling = self.attribute_word(name, Sampling::from_name, Sampling::NAMES, "a kind of sampling")?;
            let is_of_vertex = matches!(sampling, Sampling::First | Sampling::Either);
            ensure!(self, is_flat == is_of_vertex, ATTRIBUTE, name.span, "`{kind}` cannot go with `{sampling}`");
            io.sampling = Some(sampling);
        }
        Ok(())
    }

    /// The locations of a struct's members.
    pub(super) fn check_locations(&mut self, declared: &Struct, ios: List<Io>) -> Outcome {
        let located = self.ios[ios].iter().zip(&declared.members).filter(|(io, _)| io.location.is_some());
        let located: Vec<_> = located.map(|(&io, member)| (io, member.ty)).collect();
        let Some(&(Io { span, .. }, _)) = located.iter().find(|it| it.0.blend_source.is_some()) else {
            return self.check_distinct(located.iter().map(|it| &it.0));
        };
        let has_source =
            |source| located.iter().any(|(io, _)| (io.location, io.blend_source) == (Some(0), Some(source)));
        let is_pair = located.len() == 2 && has_source(0) && has_source(1);
        ensure!(
            self,
            is_pair,
            INTERFACE,
            span,
            "with `@blend_src`, a struct's only locations are `@location(0)` for source 0 and for source 1"
        );
        ensure!(
            self,
            located[0].1 == located[1].1,
            INTERFACE,
            located[1].0.span,
            "both sources of blending must have one type"
        );
        Ok(())
    }

    pub(super) fn check_distinct<'i>(&mut self, ios: impl Iterator<Item = &'i Io>) -> Outcome {
        let mut seen = FxHashMap::default();
        for io in ios {
            if let Some(location) = io.location
                && let Some(first) = seen.insert((location, io.blend_source), io.span)
            {
                let report = Report::invalid(codes::INTERFACE, io.span, format!("location {location} is used twice"));
                return Err(self.reports.add(report.related(first, "first used here")));
            }
        }
        Ok(())
    }
}

//! Words for what decorations apply to.

use std::fmt::{self, Display};

use spirea_diagnostic::Place;
use spirea_spirv::Id;
use spirea_spirv::analysis::{Applied, Form, Type};
use spirea_spirv::grammar::{BuiltIn, Decoration};

use crate::context::Context;

impl<'v> Context<'v> {
    /// Whether `ty` is a struct decorated with `Block` or `BufferBlock`.
    #[inline]
    pub(crate) fn is_block(&self, ty: Type<'_>) -> bool {
        let is_mark = |it: &Applied| matches!(it.kind, Decoration::Block | Decoration::BufferBlock);
        ty.form() == Form::Struct && self.decorations.of(ty.id()).iter().any(is_mark)
    }

    /// Whether the variable `id` is one of the two descriptor heaps.
    pub(crate) fn is_heap(&self, id: Id) -> bool {
        matches!(self.decorations.built_in(id), Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
    }

    /// The first decoration of this kind on a member of `ty`.
    #[inline]
    pub(crate) fn on_any_member(&self, ty: Type<'_>, kind: Decoration) -> Option<&'v Applied> {
        self.program.decorations.with_members(ty.id()).iter().find(|it| it.kind == kind && it.member.is_some())
    }

    /// The decoration of this kind on `id` itself.
    #[inline]
    pub(crate) fn applied(&self, id: Id, kind: Decoration) -> Option<&'v Applied> {
        self.program.decorations.of(id).iter().find(|it| it.kind == kind)
    }

    /// Displays as "member 1 (`bias`)", or without the name where the module gives none.
    pub(crate) fn member_label(&self, id: Id, member: u32) -> impl Display {
        fmt::from_fn(move |f| match self.member_name_of(id, member).map(|inst| inst.string(2)) {
            Some(name) if !name.is_empty() => write!(f, "member {member} (`{name}`)"),
            _ => write!(f, "member {member}"),
        })
    }

    /// Displays as the id or the struct member that `applied` decorates.
    pub(crate) fn target_label(&self, applied: &Applied) -> impl Display {
        fmt::from_fn(move |f| match applied.member {
            Some(member) => write!(f, "{} of {}", self.member_label(applied.target, member), applied.target),
            None => applied.target.fmt(f),
        })
    }

    /// Where the id or the struct member that `applied` decorates is declared.
    pub(crate) fn target_place(&self, applied: &Applied) -> Place {
        self.place_of(applied.target, applied.member)
    }

    /// Where `id`, or one member of that struct, is declared.
    pub(crate) fn place_of(&self, id: Id, member: Option<u32>) -> Place {
        self.def(id)
            .map_or(Place::default(), |def| member.map_or(def.place_of_result(), |at| def.place_of(at as usize)))
    }

    /// The type of the data that `applied` is about: that of a member, of what a variable holds, or of a value.
    pub(crate) fn data_type(&self, applied: &Applied) -> Type<'v> {
        let program = self.program;
        let id = applied.target;
        match (applied.member, program.variable(id), program.type_of(id)) {
            (Some(member), ..) => program.ty(id).member(member),
            (_, Some(variable), _) => variable.ty,
            (.., ty) if ty.form() == Form::Pointer => ty.pointee(),
            (.., ty) => ty,
        }
    }
}

/// The element of an array, or else `ty` itself.
#[inline]
pub(crate) fn without_outer_array(ty: Type<'_>) -> Type<'_> {
    if ty.is_array() { ty.element() } else { ty }
}

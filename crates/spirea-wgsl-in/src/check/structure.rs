//! Structs and their layout.

use spirea_arena::List;
use spirea_wgsl_spec::{Extent, StructLayout};

use super::{Checker, ensure};
use crate::limits;
use crate::source::Outcome;
use crate::syntax::{self, AttributeKind, Name};
use crate::typed::Io;
use crate::types::{Has, Length, Member, Struct, Type};

impl<'a> Checker<'_, 'a> {
    pub(super) fn structure(&mut self, name: Name, list: List<syntax::Member>) -> Outcome<Type> {
        let members = &self.syntax.members[list];
        ensure!(self, !members.is_empty(), TYPE, name.span, "a struct needs at least one member");
        let most = limits::STRUCT_MEMBERS;
        ensure!(self, members.len() <= most, LIMIT, name.span, "this struct has more than {most} members");
        let mut declared = Struct::new(self.syntax.text(name), members.len());
        let mut layout = StructLayout::default();
        let mut ios = List::EMPTY;
        let mut outcome = Ok(());
        for (index, member) in members.iter().enumerate() {
            let added = self.add_member(&mut declared, &mut layout, member, index + 1 == members.len());
            outcome = added.map(|io| ios = self.ios.append(ios, io)).and(outcome);
        }
        outcome?;
        self.check_locations(&declared, ios)?;
        let id = self.types.add_struct(declared, layout.finish());
        self.member_ios.insert(id, ios);
        self.check_extent(Type::Struct(id), name.span).map(|()| Type::Struct(id))
    }

    fn add_member(
        &mut self,
        declared: &mut Struct<'a>,
        layout: &mut StructLayout,
        member: &syntax::Member,
        is_last: bool,
    ) -> Outcome<Io> {
        use AttributeKind::*;
        let (name, span) = (self.syntax.text(member.name), member.name.span);
        ensure!(
            self,
            declared.find(name).is_none(),
            REDECLARED,
            span,
            "`{}` already has a member `{name}`",
            declared.name
        );
        let ty = self.type_expr(member.ty)?;
        if let Type::Array(_) = ty
            && self.types.length(ty) == Length::Runtime
        {
            ensure!(self, is_last, TYPE, span, "only the last member can be an array without a length");
        } else {
            ensure!(
                self,
                self.types.has_fixed_footprint(ty),
                TYPE,
                span,
                "{} cannot be a member of a struct",
                self.show(ty)
            );
        }
        let allowed = [Align, Size, BuiltIn, Location, BlendSource, Interpolate, Invariant];
        self.admit(member.attributes, &allowed, "a member")?;
        let extent = self.member_extent(member, ty)?;
        declared.add(Member { name, ty, offset: layout.place(extent) as u32 });
        self.io(member.attributes, ty, span)
    }

    fn member_extent(&mut self, member: &syntax::Member, ty: Type) -> Outcome<Extent> {
        let Extent { mut size, mut alignment } = self.types.extent(ty);
        if let Some(attribute) = self.attribute(member.attributes, AttributeKind::Align) {
            let (asked, span) = (u64::from(self.number_in(attribute)?), attribute.span);
            ensure!(self, asked.is_power_of_two(), ATTRIBUTE, span, "an alignment must be a power of two");
            ensure!(
                self,
                asked >= alignment,
                ATTRIBUTE,
                span,
                "{} needs an alignment of at least {alignment}",
                self.show(ty)
            );
            alignment = asked;
        }
        if let Some(attribute) = self.attribute(member.attributes, AttributeKind::Size) {
            let (asked, span) = (u64::from(self.number_in(attribute)?), attribute.span);
            let is_fixed = !self.types.has(ty).contains(Has::RUNTIME_LENGTH);
            ensure!(self, is_fixed, ATTRIBUTE, span, "an array without a length cannot have `@size`");
            ensure!(self, asked >= size, ATTRIBUTE, span, "{} needs a size of at least {size}", self.show(ty));
            size = asked;
        }
        Ok(Extent { size, alignment })
    }
}

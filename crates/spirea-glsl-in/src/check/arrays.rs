//! Arrays that are declared without a size.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::builtins::MAX_VIEWS;
use crate::codes;
use crate::extensions::Extension;
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::{Flags, Storage};
use crate::source::{Report, Span};
use crate::tree::ExprKind;
use crate::types::{Contents, Size, StructId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Owner {
    Variable(VariableId),
    Member(StructId, u32),
}

/// The least size that the indices so far allow each unsized array: `UNSIZED` once one is not constant.
#[derive(Default)]
pub(super) struct Indexed(FxHashMap<Owner, Size>);

impl Indexed {
    fn size(&self, owner: Owner) -> Size {
        self.0.get(&owner).copied().unwrap_or(Size::new(1))
    }
}

pub(super) fn can_end_in_runtime_array(storage: Storage) -> bool {
    matches!(storage, Storage::Buffer | Storage::Physical) || storage.is_heap()
}

impl Checker<'_> {
    fn owner(&self, array: ExprId) -> Option<Owner> {
        match self.shader[array].kind {
            ExprKind::Variable(variable) => Some(Owner::Variable(variable)),
            ExprKind::Member(base, index) if let Type::Struct(id) = self.ty(base) => Some(Owner::Member(id, index)),
            // The views have a size, so what is left to size is the array in each.
            ExprKind::Index(views, _)
                if self.shader.flags(views).contains(Flags::PER_VIEW)
                    && let ExprKind::Member(..) = self.shader[views].kind =>
            {
                self.owner(views)
            }
            _ => None,
        }
    }

    /// Sizes the dimension of a `perviewNV` output that has an element for each view. It comes after `depth` others.
    pub(super) fn size_views(&mut self, ty: Type, flags: Flags, depth: u32, span: Span) -> Type {
        if flags.contains(Flags::PER_VIEW) { self.with_views(ty, depth, span) } else { ty }
    }

    #[cold]
    fn with_views(&mut self, ty: Type, depth: u32, span: Span) -> Type {
        let views = Size::new(MAX_VIEWS);
        match self.shader.types.array(ty) {
            Some(array) if depth > 0 => {
                let element = self.with_views(array.element, depth - 1, span);
                self.shader.types.array_of(element, array.size)
            }
            Some(array) if [Size::UNSIZED, views].contains(&array.size) => {
                self.shader.types.array_of(array.element, views)
            }
            _ if ty.is_error() => ty,
            _ => {
                self.error(
                    codes::ARRAY_SIZE,
                    span,
                    "what is `perviewNV` needs a dimension of size `gl_MaxMeshViewCountNV`, or of none",
                );
                Type::Error
            }
        }
    }

    /// The storage of the block that `owner` is the last member of.
    fn ends_block(&self, owner: Owner) -> Option<Storage> {
        let Owner::Member(id, index) = owner else { return None };
        let definition = &self.shader.types[id];
        Some(definition.block?.storage).filter(|_| index as usize + 1 == definition.members.len())
    }

    /// Whether an unsized array gets its size from the buffer that is bound.
    pub(super) fn is_runtime_array(&self, array: ExprId) -> bool {
        self.owner(array).and_then(|owner| self.ends_block(owner)).is_some_and(can_end_in_runtime_array)
    }

    pub(super) fn index_unsized(&mut self, array: ExprId, index: Option<i64>, span: Span) {
        let Some(owner) = self.owner(array).filter(|_| !self.is_runtime_array(array)) else { return };
        let may_stay_unsized = match owner {
            Owner::Variable(variable) if self.shader[variable].is_in_heap() => return,
            Owner::Variable(variable)
                if self.shader.is_arrayed(self.stage, &self.shader[variable]) && index.is_some() =>
            {
                return;
            }
            Owner::Variable(variable) => {
                matches!(self.shader[variable].storage, Storage::Uniform | Storage::Buffer)
                    && self.has(Extension::EXT_nonuniform_qualifier, span)
            }
            Owner::Member(..) => {
                self.ends_block(owner) == Some(Storage::Uniform)
                    && (self.has(Extension::EXT_uniform_buffer_unsized_array, span)
                        || self.has(Extension::EXT_nonuniform_qualifier, span))
            }
        };
        let size = match (index, self.indexed.size(owner).fixed()) {
            (Some(index), Some(so_far)) => Size::new(so_far.max(index as u32 + 1)),
            _ if may_stay_unsized => Size::UNSIZED,
            _ => {
                let report =
                    Report::invalid(codes::ARRAY_SIZE, span, "an array with no size can only have constant indices");
                return self.report(
                    report.help("give it a size, or for an array of resources enable `GL_EXT_nonuniform_qualifier`"),
                );
            }
        };
        self.indexed.0.insert(owner, size);
    }

    /// Gives a size to a variable that had none.
    pub(super) fn resize(&mut self, id: VariableId, size: Size, span: Span) {
        let needed = self.indexed.size(Owner::Variable(id)).fixed();
        if let (Some(size), Some(needed)) = (size.fixed(), needed)
            && size < needed
        {
            let message = format!("the size is {size}, but element {} has been used", needed - 1);
            self.error(codes::ARRAY_SIZE, span, message);
        }
        let element = self.shader.types.part(self.shader[id].ty, 0);
        self.shader[id].ty = self.shader.types.array_of(element, size);
        self.slots.claim_later_elements(&mut self.shader, &mut self.context, id, element, size);
    }

    /// Sizes the arrays that are still unsized by their greatest index.
    pub(super) fn finish_arrays(&mut self) {
        for id in (0..self.shader.variables.len()).map(VariableId::new) {
            let (ty, span) = (self.shader[id].ty, self.shader[id].span);
            if !self.holds(ty, Contents::UNSIZED) {
                continue;
            }
            if self.shader.types.is_unsized(ty) {
                self.resize(id, self.indexed.size(Owner::Variable(id)), span);
            }
            if let Some((block, _)) = self.shader.types.block(ty) {
                self.finish_members(block);
            }
        }
    }

    fn finish_members(&mut self, block: StructId) {
        let mut sized = Vec::new();
        for index in 0..self.shader.types[block].members.len() {
            let owner = Owner::Member(block, index as u32);
            let ty = self.shader.types[block].members[index].ty;
            if self.shader.types.is_unsized(ty) && !self.ends_block(owner).is_some_and(can_end_in_runtime_array) {
                let types = &mut self.shader.types;
                sized.push((index, types.array_of(types.part(ty, 0), self.indexed.size(owner))));
            } else if let Some(views) =
                self.shader.types.array(ty).filter(|it| self.shader.types.is_unsized(it.element))
            {
                let types = &mut self.shader.types;
                let each = types.array_of(types.part(views.element, 0), self.indexed.size(owner));
                sized.push((index, types.array_of(each, views.size)));
            }
        }
        if !sized.is_empty() {
            self.shader.types.edit_struct(block, |it| sized.iter().for_each(|&(index, ty)| it.members[index].ty = ty));
        }
    }
}

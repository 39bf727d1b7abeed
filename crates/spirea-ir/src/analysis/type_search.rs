//! Asks the same of many types, which may hold the same wide structs.

use crate::{SmallMap, StructId, Type, Types};

/// Like [`Types::find`], and goes through each struct once in all its searches.
pub struct TypeSearch<'a> {
    test: &'a dyn Fn(&Types, Type) -> bool,
    answers: SmallMap<StructId, bool>,
}

impl<'a> TypeSearch<'a> {
    pub fn new(test: &'a dyn Fn(&Types, Type) -> bool) -> Self {
        Self { test, answers: SmallMap::default() }
    }

    /// Whether the test holds for `ty` or a type inside it.
    pub fn finds(&mut self, types: &Types, ty: Type) -> bool {
        match ty {
            Type::Struct(id) => self.answers.get(id).copied().unwrap_or_else(|| {
                let answer = (self.test)(types, ty) || types.members(ty).iter().any(|it| self.finds(types, it.ty));
                *self.answers.get_or_insert(id, answer)
            }),
            Type::Array(id) => (self.test)(types, ty) || self.finds(types, types.arrays[id].element),
            _ => (self.test)(types, ty),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::TypeSearch;
    use crate::{Length, Member, Name, Type, Types};

    #[test]
    fn a_shared_struct_is_searched_once() {
        let mut types = Types::default();
        let holding = |ty| vec![Member::new(Name::NONE, ty)];
        let shared = types.add_struct(Name::NONE, holding(Type::F32));
        let array = types.array(shared, Length::Fixed(2));
        let blocks = [shared, array, Type::I32].map(|ty| types.add_struct(Name::NONE, holding(ty)));
        let floats = Cell::new(0);
        let is_float = |_: &Types, ty| {
            floats.set(floats.get() + u32::from(ty == Type::F32));
            ty == Type::F32
        };
        let mut search = TypeSearch::new(&is_float);
        assert_eq!(blocks.map(|block| search.finds(&types, block)), [true, true, false]);
        assert_eq!(floats.get(), 1);
    }
}

//! Variables, typed and untyped alike.

use super::{Program, Type};
use crate::grammar::{Op, StorageClass};
use crate::{Id, Inst};

/// An `OpVariable` or an `OpUntypedVariableKHR`.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'p> {
    pub id: Id,
    pub inst: Inst<'p>,
    pub class: StorageClass,
    /// The type of what it holds, which an untyped variable may leave out.
    pub ty: Type<'p>,
}

impl Program<'_> {
    /// The variable that `id` is, if it is one.
    #[inline]
    pub fn variable(&self, id: Id) -> Option<Variable<'_>> {
        let inst = self.def(id)?;
        let ty = match inst.op() {
            Op::Variable => self.ty(inst.type_id()).pointee(),
            Op::UntypedVariableKHR => self.ty(inst.id(1)),
            _ => return None,
        };
        Some(Variable { id, inst, class: inst.get(0)?, ty })
    }

    /// The variables outside functions, in the module's order.
    pub fn global_variables(&self) -> impl Iterator<Item = Variable<'_>> + Clone {
        self.global_variables_in(|_| true)
    }

    /// Only those of some storage classes. Most are inputs and outputs, which this passes over quickly.
    pub fn global_variables_in(
        &self,
        is_wanted: impl Fn(StorageClass) -> bool + Clone,
    ) -> impl Iterator<Item = Variable<'_>> + Clone {
        let wanted = self.global_variables.iter().filter(move |it| it.1.is_some_and(&is_wanted));
        wanted.filter_map(|&(id, _)| self.variable(id))
    }
}

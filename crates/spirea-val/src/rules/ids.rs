//! Where an id may be used, and the record of uses that later rules need.

use spirea_spirv::IdMap;

use crate::vocabulary::prelude::*;

codes! {
    /// An id is used, but no instruction defines it.
    UNDEFINED_ID = "undefined-id";
}

/// The first use of a global variable in one function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub variable: Id,
    pub instruction: u32,
}

/// Checks each id operand, and remembers what can only be judged later.
pub(crate) struct Uses {
    /// In the module's order.
    references: Vec<Reference>,
    /// For each global variable, the last instruction of `references` that uses it.
    last_reference: IdMap<u32>,
}

impl Uses {
    pub(crate) fn new(cx: &Context<'_>) -> Self {
        Self { references: Vec::with_capacity(16), last_reference: cx.id_map() }
    }

    /// The global variables that `function` itself uses, each once.
    pub(crate) fn references(&self, function: &Function) -> &[Reference] {
        let before = |index| self.references.partition_point(|it| it.instruction < index);
        &self.references[before(function.range.start)..before(function.range.end)]
    }

    #[inline]
    pub(crate) fn check<'v>(&mut self, inst: &'v Inst<'v>) -> Result {
        for (position, id) in inst.id_operands() {
            let Some(def) = inst.cx.def_index(id) else {
                return Err(error(inst.place_of(position), UNDEFINED_ID, format_args!("nothing defines {id}")));
            };
            if let Some(function) = inst.function
                && def < function.range.start
                && inst.cx.op_of(id).is_variable()
                && self.last_reference[id] < function.range.start
            {
                self.last_reference[id] = inst.index();
                self.references.push(Reference { variable: id, instruction: inst.index() });
            }
        }
        Ok(())
    }
}

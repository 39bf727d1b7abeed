//! What each access chain or copy of a pointer starts from.

use std::cell::OnceCell;

use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, IdMap, Module};

#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    /// A variable, a parameter, or whatever else gave a pointer that is neither a chain nor a copy.
    pub root: Id,
    /// Whether any access chain lies on the way from there.
    pub is_chained: bool,
}

/// Worked out when first asked for, since most modules never ask.
#[derive(Default)]
pub(crate) struct Origins(OnceCell<IdMap<Option<Origin>>>);

/// The position of the pointer that a chain or a copy starts from.
pub(crate) fn base_position(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        CopyObject | AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => Some(0),
        UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR
        | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR => Some(1),
        _ => None,
    }
}

/// Whether a chain has an `Element` before its indices.
pub(crate) fn has_element(op: Op) -> bool {
    use Op::*;
    matches!(op, PtrAccessChain | InBoundsPtrAccessChain | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR)
}

impl Origins {
    pub(crate) fn of(&self, module: &Module<'_>, pointer: Id) -> Origin {
        find(self.0.get_or_init(|| trace(module)), pointer)
    }
}

fn find(all: &IdMap<Option<Origin>>, pointer: Id) -> Origin {
    all[pointer].unwrap_or(Origin { root: pointer, is_chained: false })
}

fn trace(module: &Module<'_>) -> IdMap<Option<Origin>> {
    let mut all = module.id_map();
    for inst in module.instructions() {
        if let Some(position) = base_position(inst.op()) {
            let base = find(&all, inst.id(position));
            let is_chained = base.is_chained || inst.op() != Op::CopyObject;
            all[inst.result()] = Some(Origin { root: base.root, is_chained });
        }
    }
    all
}

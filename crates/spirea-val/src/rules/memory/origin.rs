//! What each access chain or copy of a pointer starts from.

use std::cell::OnceCell;

use spirea_spirv::IdMap;

use crate::vocabulary::prelude::*;

#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// A variable, a parameter, or whatever else gave a pointer that is neither a chain nor a copy.
    pub root: Id,
    /// Whether any access chain lies on the way from there.
    pub is_chained: bool,
}

/// Worked out when first asked for, since most modules never ask.
#[derive(Default)]
pub(crate) struct Origins(OnceCell<IdMap<Option<Origin>>>);

/// The position of the pointer that a chain or a copy starts from.
pub(super) fn base_position(op: Op) -> Option<usize> {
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
pub(super) fn has_element(op: Op) -> bool {
    use Op::*;
    matches!(op, PtrAccessChain | InBoundsPtrAccessChain | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR)
}

pub(super) fn origin(cx: &Context<'_>, pointer: Id) -> Origin {
    let find = |all: &IdMap<Option<Origin>>, id| all[id].unwrap_or(Origin { root: id, is_chained: false });
    let all = cx.origins.0.get_or_init(|| {
        let mut all = cx.id_map();
        for inst in cx.instructions() {
            if let Some(position) = base_position(inst.op()) {
                let base = find(&all, inst.id(position));
                all[inst.result()] =
                    Some(Origin { is_chained: base.is_chained || inst.op() != Op::CopyObject, ..base });
            }
        }
        all
    });
    find(all, pointer)
}

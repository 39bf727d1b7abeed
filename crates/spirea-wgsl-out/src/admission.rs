//! The stages, the execution modes and the overrides that WGSL has.

use spirea_back::admission::check_entry_point;
use spirea_ir::{Admission, Extras};

use crate::options::Options;

pub(crate) fn admission(options: &Options) -> Admission {
    Admission {
        check_entry_point: |m, entry| check_entry_point(m, entry, &[]),
        has_override_width: |bits| bits == 32,
        keeps_prints: options.debug_printf,
        extras: Extras::empty(),
    }
}

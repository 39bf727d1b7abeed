//! Makes a resource `read_write` where linked modules use it in different ways, since a layout has one access mode.

use spirea_back::resource::Access;
use spirea_ir::{Module, Result, Space};

use crate::context::Context;

pub(super) fn widen_shared_access(m: &mut Module, cx: &mut Context) -> Result {
    for resource in cx.resources.iter_mut().filter(|it| cx.agreement.read_write.contains(&it.source)) {
        if cx.formats.contains_key(&resource.global) || m.globals[resource.global].space == Space::Storage {
            resource.access = Access::ReadWrite;
        }
    }
    Ok(())
}

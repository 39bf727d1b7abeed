//! Makes a resource `read_write` where linked modules use it in different ways, since a layout has one access mode.

use super::prelude::*;

pub(super) fn widen_shared_access(m: &mut Module, cx: &mut Context<'_>) -> Result {
    for resource in cx.resources.iter_mut().filter(|it| cx.agreement.read_write.contains(&it.source)) {
        if resource.format.is_some() || m.globals[resource.global].space == Space::Storage {
            resource.access = Access::ReadWrite;
        }
    }
    Ok(())
}

//! The header, and the order of a module's sections.

use crate::vocabulary::prelude::*;

codes! {
    /// The module's version of SPIR-V is newer than the environment reads.
    MODULE_VERSION = "module-version";
}

pub(crate) fn check_layout(cx: &Context<'_>) -> Result {
    let (version, env) = (cx.version(), cx.env());
    if version > env.spirv_version() {
        let message = format!("the module is SPIR-V {version}, but {env} reads only up to {}", env.spirv_version());
        return Err(Diagnostic::invalid(MODULE_VERSION, message));
    }
    Ok(())
}

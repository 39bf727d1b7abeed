//! Facts about a module, worked out on request. Each holds until the next change.

mod override_values;
mod scopes;
mod usage;

pub use override_values::OverrideValues;
pub use scopes::Scopes;
pub use usage::{GlobalUse, Usage};

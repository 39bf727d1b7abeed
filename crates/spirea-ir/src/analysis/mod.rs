//! Facts about a module, worked out on request. Each holds until the next change.

mod override_values;
mod scopes;
mod type_search;
mod usage;

pub use override_values::OverrideValues;
pub use scopes::Scopes;
pub use type_search::TypeSearch;
pub use usage::{GlobalUse, Usage};

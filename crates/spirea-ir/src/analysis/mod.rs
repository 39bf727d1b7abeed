//! Facts about a module, worked out on request. Each holds until the next change.

mod scopes;
mod usage;

pub use scopes::Scopes;
pub use usage::{GlobalUse, Usage};

//! Passes that no one target owns. Each keeps the module's meaning.

mod choices;
mod dead_code;
mod exits;
mod fallthrough;
mod hoist;
mod pass_by_value;
mod promote;
mod residency;
mod specialize;
mod tidy;
mod unnest;

pub use choices::lower_choices;
pub use dead_code::{count_uses, remove_dead_code};
pub use exits::lower_long_exits;
pub use fallthrough::lower_fallthrough;
pub use hoist::hoist_escaping_values;
pub use pass_by_value::pass_by_value;
pub use promote::promote_variables;
pub use residency::drop_unread_residency;
pub use specialize::specialize_calls;
pub use tidy::tidy_control_flow;
pub use unnest::unnest_branches;
pub(crate) use unnest::{MAX_DEPTH, SHALLOW, too_deep};

//! The names that a module gives.

use spirea_spirv::{Id, Program};

/// A name, for a place other than its own. A long one is cut, or each mention would multiply it.
pub(crate) fn mention(name: &str) -> String {
    const MAX_BYTES: usize = 1024;
    if name.len() > MAX_BYTES {
        format!("{}…", &name[..name.floor_char_boundary(MAX_BYTES)])
    } else {
        name.to_owned()
    }
}

/// The `OpName` of `id`. Compilers give an empty one to what the source left unnamed.
pub(crate) fn name_of(program: &Program, id: Id) -> Option<String> {
    program.name_of(id).map(|inst| inst.string(1).into_owned()).filter(|name| !name.is_empty())
}

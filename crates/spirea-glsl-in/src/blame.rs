//! Tells a faulty source from one that fails for want of an extension.

use spirea_diagnostic::{Code, Diagnostic, Kind};

use crate::{codes, preprocess};

/// The errors that come of using what an extension gives, where it is missing.
const SYMPTOMS: &[&Code] = &[
    preprocess::USER_ERROR,
    codes::SYNTAX,
    codes::UNAVAILABLE,
    codes::WRONG_STAGE,
    codes::UNDECLARED,
    codes::RESERVED,
    codes::TYPE_MISMATCH,
    codes::OPERANDS,
    codes::OVERLOAD,
    codes::ARGUMENT,
    codes::CONSTRUCTOR,
    codes::INDEX,
    codes::NOT_CONSTANT,
    codes::DECLARATION,
    codes::QUALIFIER,
    codes::LAYOUT,
];

/// Makes a failed compilation a refusal, if it went without an extension that the source enables and its first error
/// may come of that. The errors stay, as spirea does not know what such an extension gives, and so cannot be sure.
#[cold]
pub fn blame_unsupported(found: &mut [Diagnostic]) {
    let is_ignored = |it: &Diagnostic| it.kind == Kind::Warning && it.code == codes::UNSUPPORTED;
    let first_error = found.iter().find(|it| it.kind == Kind::Invalid);
    if !first_error.is_some_and(|it| SYMPTOMS.contains(&it.code)) || !found.iter().any(is_ignored) {
        return;
    }
    for diagnostic in found {
        if is_ignored(diagnostic) {
            diagnostic.notes.push("the source does not compile without it, as the other errors show".to_owned());
            diagnostic.kind = Kind::Unsupported;
        } else if diagnostic.kind == Kind::Invalid {
            diagnostic.kind = Kind::Unsupported;
        }
    }
}

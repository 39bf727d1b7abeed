//! The caller's choice about warnings.

/// What becomes of the warnings about a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Warnings {
    /// They come with the result.
    #[default]
    Show,
    /// They are left out.
    Hide,
    /// Each is an error.
    Deny,
}

//! What the caller can ask of a translation.

spirea_back::target_options! {
    /// How to translate.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslOptions"))]
    pub struct Options {}
}

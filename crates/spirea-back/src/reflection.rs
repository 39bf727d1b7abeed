//! How every target declares the types of its reflection. The features are those of the crate that does so.

/// Declares structs, which serialize in camel case.
#[macro_export]
macro_rules! records {
    ($($(#[$meta:meta])* pub struct $name:ident $fields:tt)+) => {$(
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
        #[non_exhaustive]
        pub struct $name $fields
    )+};
}

/// Declares enums, with the word that each variant serializes as.
#[macro_export]
macro_rules! words {
    ($($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ })+) => {$(
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub enum $name {$(
            $(#[$doc])*
            #[doc = concat!("`", $word, "`")]
            #[cfg_attr(feature = "serde", serde(rename = $word))]
            $variant,
        )+}

        impl $name {
            /// Its spelling in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    )+};
}

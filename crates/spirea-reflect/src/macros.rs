//! Declares the public data with the attributes that all of it shares.

/// Whether a field is left out of the serialized form: only an empty `Option` is.
#[cfg(feature = "serde")]
pub(crate) trait Field {
    fn is_absent(&self) -> bool {
        false
    }
}

#[cfg(feature = "serde")]
mod fields {
    use super::Field;

    impl<T> Field for Option<T> {
        fn is_absent(&self) -> bool {
            self.is_none()
        }
    }
    impl<T> Field for Vec<T> {}
    impl Field for bool {}
    impl Field for u32 {}
    impl Field for usize {}
    impl Field for String {}
}

macro_rules! records {
    ($($(#[$meta:meta])+ pub struct $name:ident { $($(#[$field_meta:meta])+ pub $field:ident: $ty:ty,)+ })+) => {$(
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename_all = "camelCase", optional_fields))]
        $(#[$meta])+
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[$field_meta])+
            #[cfg_attr(feature = "serde", serde(skip_serializing_if = "crate::macros::Field::is_absent"))]
            pub $field: $ty,
        )+}

        #[cfg(feature = "serde")]
        impl crate::macros::Field for $name {}
    )+};
}

/// Enums that display and serialize as the given words.
macro_rules! choices {
    ($($(#[$meta:meta])+ pub enum $name:ident { $($variant:ident = $word:literal,)+ })+) => {$(
        $(#[$meta])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub enum $name {$(
            #[doc = concat!("`", $word, "`")]
            #[cfg_attr(feature = "serde", serde(rename = $word))]
            $variant,
        )+}

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $word,)+
                })
            }
        }

        #[cfg(feature = "serde")]
        impl crate::macros::Field for $name {}
    )+};
}

pub(crate) use {choices, records};

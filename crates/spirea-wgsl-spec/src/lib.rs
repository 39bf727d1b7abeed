//! The facts of WGSL that its reader and its writer share. This crate is internal: use the `spirea` crate.

/// Declares an enum whose variants each have a name in WGSL.
#[macro_export]
macro_rules! named {
    ($(#[$doc:meta])* $name:ident: $($variant:ident = $text:literal,)+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(unreachable_pub)]
        pub enum $name {
            $($variant,)+
        }

        #[allow(dead_code, unreachable_pub)]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const NAMES: &[&str] = &[$($text),+];

            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

mod built_in_values;
mod extensions;
mod formats;
pub mod interface;
mod keywords;
mod layout;

pub use built_in_values::{BUILT_IN_VALUES, BuiltInValue, Direction, Stages, UniformAcross, ValueType};
pub use extensions::{Enable, LANGUAGE_EXTENSIONS};
pub use formats::{Channel, TexelFormat};
pub use keywords::{Keyword, RESERVED};
pub use layout::{Extent, StructLayout, round_up};

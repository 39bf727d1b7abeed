//! The versions of GLSL.

use std::fmt;
use std::str::FromStr;

use spirea_back::report::Target;
use spirea_diagnostic::parse::{self, ParseError};

macro_rules! versions {
    ($($(#[$attribute:meta])* $variant:ident = $name:literal, $directive:literal, $number:literal;)+) => {
        /// A version of GLSL. It parses from, and displays as, `330`, `300es` or `vulkan`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Version {
            $($(#[$attribute])* $variant,)+
        }

        impl Version {
            /// Every version.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// What it parses from.
            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// What follows `#version`.
            pub(crate) fn directive(self) -> &'static str {
                [$($directive),+][self as usize]
            }

            pub(crate) fn number(self) -> u16 {
                [$($number),+][self as usize]
            }
        }
    };
}

versions! {
    /// OpenGL 3.3.
    Glsl330 = "330", "330", 330;
    /// OpenGL 4.0.
    Glsl400 = "400", "400", 400;
    /// OpenGL 4.1, the last of macOS.
    Glsl410 = "410", "410", 410;
    /// OpenGL 4.2.
    Glsl420 = "420", "420", 420;
    /// OpenGL 4.3.
    Glsl430 = "430", "430", 430;
    /// OpenGL 4.4.
    Glsl440 = "440", "440", 440;
    /// OpenGL 4.5.
    #[default]
    Glsl450 = "450", "450", 450;
    /// OpenGL 4.6.
    Glsl460 = "460", "460", 460;
    /// OpenGL ES 3.0 and WebGL 2.
    Es300 = "300es", "300 es", 300;
    /// OpenGL ES 3.1.
    Es310 = "310es", "310 es", 310;
    /// OpenGL ES 3.2.
    Es320 = "320es", "320 es", 320;
    /// GLSL 4.60 for Vulkan, which keeps the module's interface.
    Vulkan = "vulkan", "460", 460;
}

impl Version {
    pub(crate) fn is_es(self) -> bool {
        matches!(self, Self::Es300 | Self::Es310 | Self::Es320)
    }

    pub(crate) fn is_vulkan(self) -> bool {
        self == Self::Vulkan
    }

    pub(crate) fn target(self) -> Target {
        match self {
            Self::Vulkan => Target { language: "GLSL", api: "Vulkan" },
            _ if self.is_es() => Target { language: "GLSL ES", api: "OpenGL ES" },
            _ => Target { language: "GLSL", api: "OpenGL" },
        }
    }

    /// Its name in a message.
    pub(crate) fn title(self) -> String {
        let (major, minor) = (self.number() / 100, self.number() % 100);
        match self {
            Self::Vulkan => "GLSL for Vulkan".to_owned(),
            _ if self.is_es() => format!("GLSL ES {major}.{minor:02}"),
            _ => format!("GLSL {major}.{minor:02}"),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        parse::choice(name, Self::ALL, Self::name, "a version of GLSL")
    }
}

spirea_diagnostic::deserialize_by_parsing!(Version);

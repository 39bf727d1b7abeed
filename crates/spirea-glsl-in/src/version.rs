//! The versions of GLSL.

use std::fmt;

use crate::source::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    #[default]
    Core,
    Compatibility,
    Es,
}

/// What `#version` says. It displays as `450` or `310 es`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub number: u16,
    pub profile: Profile,
    pub span: Span,
}

impl Version {
    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether this is at least `desktop`, or in ES at least `es`.
    pub fn is_at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, if self.is_es() { " es" } else { "" })
    }
}

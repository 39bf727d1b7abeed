//! Target environments: the client API that will take a module, and the newest SPIR-V that it reads.

use std::fmt;
use std::str::FromStr;

use spirea_diagnostic::parse::{self, ParseError};

use crate::Version;

/// The client API of a [`TargetEnv`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Universal,
    Vulkan,
    OpenCl,
    OpenClEmbedded,
    OpenGl,
}

macro_rules! environments {
    ($($variant:ident = $name:literal, $api:ident $major:literal $minor:literal, $spirv:ident;)+) => {
        /// The environment whose rules a module must follow. It parses from, and displays as, names like `vulkan1.3`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TargetEnv {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
        }

        impl TargetEnv {
            /// Every environment.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            const fn row(self) -> (&'static str, Api, (u8, u8), Version) {
                match self {
                    $(Self::$variant => ($name, Api::$api, ($major, $minor), Version::$spirv),)+
                }
            }
        }
    };
}

environments! {
    Universal1_0 = "spv1.0", Universal 1 0, V1_0;
    Universal1_1 = "spv1.1", Universal 1 1, V1_1;
    Universal1_2 = "spv1.2", Universal 1 2, V1_2;
    Universal1_3 = "spv1.3", Universal 1 3, V1_3;
    Universal1_4 = "spv1.4", Universal 1 4, V1_4;
    Universal1_5 = "spv1.5", Universal 1 5, V1_5;
    Universal1_6 = "spv1.6", Universal 1 6, V1_6;
    Vulkan1_0 = "vulkan1.0", Vulkan 1 0, V1_0;
    Vulkan1_1 = "vulkan1.1", Vulkan 1 1, V1_3;
    Vulkan1_1Spirv1_4 = "vulkan1.1spv1.4", Vulkan 1 1, V1_4;
    Vulkan1_2 = "vulkan1.2", Vulkan 1 2, V1_5;
    Vulkan1_3 = "vulkan1.3", Vulkan 1 3, V1_6;
    Vulkan1_4 = "vulkan1.4", Vulkan 1 4, V1_6;
    OpenCl1_2 = "opencl1.2", OpenCl 1 2, V1_0;
    OpenCl2_0 = "opencl2.0", OpenCl 2 0, V1_0;
    OpenCl2_1 = "opencl2.1", OpenCl 2 1, V1_0;
    OpenCl2_2 = "opencl2.2", OpenCl 2 2, V1_2;
    OpenClEmbedded1_2 = "opencl1.2embedded", OpenClEmbedded 1 2, V1_0;
    OpenClEmbedded2_0 = "opencl2.0embedded", OpenClEmbedded 2 0, V1_0;
    OpenClEmbedded2_1 = "opencl2.1embedded", OpenClEmbedded 2 1, V1_0;
    OpenClEmbedded2_2 = "opencl2.2embedded", OpenClEmbedded 2 2, V1_2;
    OpenGl4_0 = "opengl4.0", OpenGl 4 0, V1_0;
    OpenGl4_1 = "opengl4.1", OpenGl 4 1, V1_0;
    OpenGl4_2 = "opengl4.2", OpenGl 4 2, V1_0;
    OpenGl4_3 = "opengl4.3", OpenGl 4 3, V1_0;
    OpenGl4_5 = "opengl4.5", OpenGl 4 5, V1_0;
}

impl TargetEnv {
    /// The name that `--target-env` takes.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    #[doc(hidden)]
    pub const fn api(self) -> Api {
        self.row().1
    }

    /// The major and minor version of the client API.
    #[doc(hidden)]
    pub const fn api_version(self) -> (u8, u8) {
        self.row().2
    }

    /// The newest SPIR-V that the environment reads.
    #[doc(hidden)]
    pub const fn spirv_version(self) -> Version {
        self.row().3
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for TargetEnv {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        parse::choice(name, Self::ALL, Self::name, "an environment")
    }
}

spirea_diagnostic::deserialize_by_parsing!(TargetEnv);

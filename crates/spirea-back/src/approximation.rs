//! The lowerings that can change a result.

use std::fmt;
use std::str::FromStr;

use spirea_diagnostic::parse::ParseError;
use spirea_diagnostic::{Code, codes, parse};

codes! {
    /// A point size other than 1 is dropped. WebGPU and Direct3D draw every point as one pixel.
    ///
    /// For larger points, `--point-quads` draws a quad for each. The result is the same if the pipeline draws no points.
    POINT_SIZE = "point-size";
    /// The driver may fuse and reorder arithmetic that the module restricts.
    ///
    /// Without this, WGSL keeps `precise` and `invariant`, at the cost of a few integer operations for each float one. A
    /// version of GLSL that lacks `precise` refuses it. Only MSL can keep a floating-point mode that preserves infinities,
    /// NaNs or the sign of zero, so the other targets refuse one.
    NO_CONTRACTION = "no-contraction";
    /// A debug printf is dropped.
    ///
    /// This approximation is on by default. In WGSL, `--debug-printf` writes the messages to a storage buffer, but for those
    /// of a vertex shader, which can write none.
    DEBUG_PRINTF = "debug-printf";
    /// A memory barrier for the whole device orders accesses only within the workgroup.
    ///
    /// WebGPU and Metal give no order between the workgroups of one dispatch. That matters only if the shader both writes
    /// and reads a coherent buffer or image. If the data stays in its workgroup, the result is the same. In MSL a memory
    /// barrier outside a compute shader needs this too, and is dropped.
    DEVICE_BARRIER = "device-barrier";
    /// `OpAbortKHR` only ends the invocation. The host learns nothing, and other invocations go on.
    ABORT = "abort";
    /// An atomic with acquire or release semantics becomes a relaxed one, the only kind in WGSL and MSL.
    ///
    /// In MSL a memory barrier that does not wait, and whose order an atomic may signal, needs this too.
    RELAXED_ATOMICS = "relaxed-atomics";
    /// A depth comparison ignores its level, bias or gradients.
    ///
    /// WGSL compares only at the implicit level or at level 0, as HLSL does before shader model 6.7 or 6.8. The
    /// result is the same for a texture with one mip level.
    SHADOW_LEVEL = "shadow-level";
    /// A sample ignores its minimum level of detail. WebGPU and OpenGL set that on the sampler.
    MIN_LEVEL = "min-level";
    /// The depth and stencil tests may run after a fragment shader that asks for them first.
    ///
    /// A hidden fragment then still writes to buffers, and a discarded one no longer writes depth.
    EARLY_FRAGMENT_TESTS = "early-fragment-tests";
    /// A shader that runs for each sample gets the pixel's centre as `FragCoord.xy`, where Vulkan gives it the sample's
    /// position.
    ///
    /// The result is the same if the shader rounds the coordinates down, or draws to one sample. For the exact place,
    /// pass the position as an input that is qualified `sample`.
    SAMPLE_POSITION = "sample-position";
}

macro_rules! approximations {
    ($($variant:ident = $code:ident, $is_default:literal, $lack:literal;)+) => {
        /// A lowering that can change a result. It parses from, and displays as, the code of its warning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Approximation {
            $(#[doc = concat!("Goes on although the target ", $lack, ".")] $variant,)+
        }

        impl Approximation {
            /// Every approximation.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its code, whether it is on by default, and what makes it needed, to follow a language's name.
            pub(crate) fn row(self) -> (&'static Code, bool, &'static str) {
                match self {
                    $(Self::$variant => ($code, $is_default, $lack),)+
                }
            }
        }
    };
}

approximations! {
    PointSize = POINT_SIZE, false, "cannot set the size of a point";
    NoContraction = NO_CONTRACTION, false, "leaves the mode of floating-point operations to the driver";
    DebugPrintf = DEBUG_PRINTF, true, "has no debug printf";
    DeviceBarrier = DEVICE_BARRIER, false, "orders coherent memory only within a workgroup";
    Abort = ABORT, false, "cannot abort";
    RelaxedAtomics = RELAXED_ATOMICS, false, "has no atomics that order other accesses";
    ShadowLevel = SHADOW_LEVEL, false, "compares depth only at the implicit level or at level 0";
    MinLevel = MIN_LEVEL, false, "cannot clamp the level of detail of one sample";
    EarlyFragmentTests = EARLY_FRAGMENT_TESTS, false, "cannot run the depth test before a shader with side effects";
    SamplePosition = SAMPLE_POSITION, false, "gives the centre of the pixel as the position of each of its samples";
}

impl Approximation {
    /// The code of its warning, which is also what `--allow` takes.
    pub fn name(self) -> &'static str {
        self.row().0.name
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Approximation {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        parse::choice(name, Self::ALL, Self::name, "an approximation")
    }
}

spirea_diagnostic::deserialize_by_parsing!(Approximation);

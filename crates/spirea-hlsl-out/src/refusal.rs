//! The warnings that only HLSL has.

use spirea_diagnostic::codes;

codes! {
    /// A fragment shader that is translated by itself reads a clip or cull distance, the layer or the viewport.
    ///
    /// Direct3D matches these by register, and they follow the last location of the vertex shader. So the stages link only
    /// if they have the same last location and the same of these built-ins. `--link` makes them so.
    UNLINKED_SIGNATURE = "unlinked-signature";
}

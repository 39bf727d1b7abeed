//! The refusals and warnings that only WGSL has.

use spirea_diagnostic::codes;

codes! {
    /// WGSL cannot see that every invocation of a workgroup reaches a memory barrier that an atomic may signal.
    ///
    /// WGSL's barriers all wait for the workgroup, and this one must not: another invocation may be waiting for the signal.
    /// WGSL counts as differing between invocations whatever comes from an invocation's ids, a writable buffer or
    /// texture, or an atomic.
    NON_UNIFORM_BARRIER = "non-uniform-barrier";
    /// A new binding could not go where the rule puts it, so its slot depends on the rest of the module.
    ///
    /// Another stage of the pipeline may place it elsewhere. Translate the stages together, or choose the slot.
    IRREGULAR_SLOT = "irregular-slot";
    /// Two entry points of a module use one descriptor as different kinds of resource, so no layout serves both.
    ///
    /// The WGSL is right for each. The reflection's layout fits only one of them.
    LAYOUT_CONFLICT = "layout-conflict";
    /// A fragment shader reads clip distances, which WGSL gives it only as varyings.
    ///
    /// Its vertex shader must pass them on: translate the two with `--link`, or each with `--clip-varyings`.
    UNLINKED_CLIP_DISTANCES = "unlinked-clip-distances";
    /// A storage texture is used in a way that WebGPU does not allow for its format.
    ///
    /// The WGSL is valid, but only a native implementation with features of its own can make a layout for it.
    UNBINDABLE_FORMAT = "unbindable-format";
}

//! The reasons why a target refuses a module that the IR can hold, or warns of it.

use spirea_diagnostic::codes;

codes! { pub:
    /// An entry point reads or writes something that no WGSL entry point can.
    ///
    /// WebGPU has no cull distances, layers, viewports or barycentrics, and no way to choose a shading rate. `PointCoord`
    /// needs `--point-quads`.
    UNSUPPORTED_INTERFACE = "unsupported-interface";
    /// A texture has a type, or is used in a way, that WGSL does not have.
    UNSUPPORTED_TEXTURE = "unsupported-texture";
    /// A buffer or a descriptor is used in a way that WebGPU does not allow.
    UNSUPPORTED_RESOURCE = "unsupported-resource";
    /// An operation is missing from WGSL, or from this stage of it.
    UNSUPPORTED_OPERATION = "unsupported-operation";
    /// A specialization constant is fixed at its default: it is a 64-bit integer, or has 8 or 16 bits and sizes an array.
    ///
    /// WGSL has no such `override`, so a pipeline that tries to set it fails. `--spec-const ID=VALUE` chooses the value,
    /// and silences this warning.
    FIXED_CONSTANT = "fixed-constant";
    /// Specialization constants with one id have different defaults, as `local_size_x_id = 0` beside `constant_id = 0` gives.
    ///
    /// They become one `override`, which is exact in every pipeline that sets it. Its default is the largest of theirs.
    /// `--spec-const ID=VALUE` chooses another, and silences this warning.
    SHARED_CONSTANT_ID = "shared-constant-id";
    /// Two linked shaders disagree about a varying or a descriptor, in a way that no translation can mend.
    ///
    /// Each of the two places gets this error.
    LINK_CONFLICT = "link-conflict";
    /// A fragment shader reads a varying, or components of one, that the linked vertex shader does not have.
    ///
    /// Vulkan leaves the value undefined. Here it is 0.
    UNWRITTEN_INPUT = "unwritten-input";
}

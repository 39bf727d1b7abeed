//! The reasons why a target refuses a module that the IR can hold, or warns of it.

use spirea_diagnostic::codes;

codes! { pub:
    /// An entry point reads or writes something that the target cannot pass to it or from it.
    ///
    /// For example, WebGPU has no cull distances, layers, viewports or barycentrics, and Metal no cull distances. In WGSL
    /// and HLSL, `PointCoord` needs `--point-quads`.
    UNSUPPORTED_INTERFACE = "unsupported-interface";
    /// A texture has a type, or is used in a way, that the target does not have.
    UNSUPPORTED_TEXTURE = "unsupported-texture";
    /// A buffer or a descriptor is used in a way that the target does not allow, or no slot is left for it.
    UNSUPPORTED_RESOURCE = "unsupported-resource";
    /// An operation is missing from the target's language, or from this version or stage of it.
    UNSUPPORTED_OPERATION = "unsupported-operation";
    /// A specialization constant is fixed at its default, since the target has no such constant that a pipeline can set.
    ///
    /// In WGSL it is a 64-bit integer, or has 8 or 16 bits and sizes an array. In MSL it sizes an array, a workgroup's size
    /// is computed from it, or its id is over 65,535. In Vulkan's GLSL it sizes an array that is copied, or a workgroup's
    /// size is computed from it. `--spec-const ID=VALUE` chooses the value.
    FIXED_CONSTANT = "fixed-constant";
    /// Specialization constants with one id have different defaults, as `local_size_x_id = 0` beside `constant_id = 0` gives.
    ///
    /// They become one constant, which is exact wherever it is set. Its default is the largest of theirs.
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

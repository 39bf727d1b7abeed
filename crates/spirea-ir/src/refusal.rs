//! The reasons why a valid module is not translated, whatever the target.

use spirea_diagnostic::{Diagnostic, codes};

codes! { pub:
    /// The module uses an instruction that has no translation.
    ///
    /// Ray tracing, sparse textures, cooperative matrices and vendors' extensions have no counterpart in the target.
    UNSUPPORTED_INSTRUCTION = "unsupported-instruction";
    /// The module uses a type that has no translation.
    ///
    /// Booleans, integers, and 16-bit and 32-bit floats are translated, in vectors of at most four components. Other
    /// types may stand in a buffer as long as the shader does not touch them.
    UNSUPPORTED_TYPE = "unsupported-type";
    /// The module uses a decoration or an operand that can change a result and has no translation.
    UNSUPPORTED_DECORATION = "unsupported-decoration";
    /// An entry point has a stage or an execution mode that has no translation.
    ///
    /// Vertex, fragment and compute shaders are translated.
    UNSUPPORTED_ENTRY_POINT = "unsupported-entry-point";
    /// The module treats a pointer, a texture or a sampler as data.
    ///
    /// Each access must name its variable. Pointers may be chosen, compared and passed to functions, but not stored,
    /// returned, null or made from addresses.
    UNSUPPORTED_POINTER = "unsupported-pointer";
    /// `--spec-const` gives a specialization constant a value that it cannot have.
    ///
    /// An integer must be whole and in range, a float must round to a finite one, and a Boolean is 0 or 1. No dimension of
    /// a workgroup may come to 0.
    CONSTANT_VALUE = "constant-value";
    /// The module nests too deeply, or would grow too much in translation.
    TOO_COMPLEX = "too-complex";
}

pub type Result<T = ()> = std::result::Result<T, Diagnostic>;

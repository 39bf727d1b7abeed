//! The codes of the parser's and the checker's diagnostics.

spirea_diagnostic::codes! {
    /// The tokens do not follow GLSL's grammar.
    SYNTAX = "glsl-syntax";
    /// Something is nested more deeply, or is larger, than the compiler or SPIR-V allows.
    LIMIT = "glsl-limit";
    /// A feature needs a later `#version` or an `#extension`.
    UNAVAILABLE = "glsl-unavailable";
    /// A feature does not exist in the shader's stage.
    WRONG_STAGE = "glsl-wrong-stage";
    /// A feature of OpenGL's GLSL that Vulkan does not have.
    ///
    /// Uniforms that are not handles belong in a block. Atomic counters, subroutines, the `shared` and `packed`
    /// layouts and the compatibility profile are gone.
    NOT_VULKAN = "glsl-not-vulkan";
    /// The source is valid, but uses a feature that spirea does not compile.
    UNSUPPORTED = "glsl-unsupported";
    /// No variable, function, type or member has this name here.
    UNDECLARED = "glsl-undeclared";
    /// A name is declared twice in one scope, or again in a way that contradicts the first.
    REDECLARED = "glsl-redeclared";
    /// A name is reserved for the language.
    RESERVED = "glsl-reserved";
    /// A value does not have, and does not convert to, the type that is needed.
    TYPE_MISMATCH = "glsl-type-mismatch";
    /// An operator does not take operands of these types.
    OPERANDS = "glsl-operands";
    /// No overload of a function takes these arguments, or several take them equally well.
    OVERLOAD = "glsl-overload";
    /// An argument of a built-in function breaks one of that function's rules.
    ARGUMENT = "glsl-argument";
    /// The arguments of a constructor or of an initializer list do not make up its type.
    CONSTRUCTOR = "glsl-constructor";
    /// An index or a swizzle is out of range, or its operand has no such parts.
    INDEX = "glsl-index";
    /// Something is written that can only be read, or read that can only be written.
    ///
    /// It is a warning where glslang compiles the access: `+=` and its like, an atomic function or an argument on a
    /// `writeonly` member of a buffer, and a write to a `readonly` member through a reference. The module then leaves
    /// the qualifier out.
    ACCESS = "glsl-access";
    /// A constant expression is needed.
    NOT_CONSTANT = "glsl-not-constant";
    /// A constant expression becomes NaN or infinite, though its operands are finite.
    ///
    /// Each step is rounded to its type, as it would be at run time, so a product of small floats can be 0. Write the
    /// literals as doubles, as in `1e-34lf`, to compute in 64 bits. Write `uintBitsToFloat(0x7f800000u)` for an infinity
    /// that is meant.
    NOT_FINITE = "glsl-not-finite";
    /// A local variable is read before anything can have been written to it, so its value is undefined.
    ///
    /// Many drivers happen to give 0, and others do not. Give the variable an initializer.
    UNSET = "glsl-unset";
    /// An array's size is missing, is not positive, or contradicts another.
    ARRAY_SIZE = "glsl-array-size";
    /// A declaration cannot have this type, or this initializer.
    DECLARATION = "glsl-declaration";
    /// A qualifier does not apply here, or contradicts another.
    QUALIFIER = "glsl-qualifier";
    /// A layout qualifier is unknown, is misplaced, or has a value that it cannot have.
    LAYOUT = "glsl-layout";
    /// A location or a binding is missing, or two declarations overlap.
    ///
    /// `--auto-map-locations` and `--auto-map-bindings` fill in those that are missing.
    SLOT = "glsl-slot";
    /// A type has no precision in GLSL ES, or cannot have one.
    PRECISION = "glsl-precision";
    /// A jump or a `case` label is out of place.
    CONTROL_FLOW = "glsl-control-flow";
    /// A function is called but not defined, calls itself, or is a `main` of the wrong form.
    FUNCTION = "glsl-function";
}

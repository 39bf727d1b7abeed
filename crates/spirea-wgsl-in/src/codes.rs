//! The codes of the WGSL compiler's diagnostics.

spirea_diagnostic::codes! {
    /// The text does not follow WGSL's grammar.
    SYNTAX = "wgsl-syntax";
    /// A literal is malformed, or its type cannot hold it.
    LITERAL = "wgsl-literal";
    /// A name is a reserved word, or starts with two underscores.
    RESERVED = "wgsl-reserved";
    /// Something in WGSL source is nested more deeply, or is larger, than the compiler or SPIR-V allows.
    LIMIT = "wgsl-source-limit";
    /// An extension is unknown, or a feature is used without its `enable`.
    ///
    /// Extensions that only one browser has behind a flag, such as those named `chromium_…`, are refused too.
    EXTENSION = "wgsl-extension";
    /// No declaration, member or component has this name here.
    UNDECLARED = "wgsl-undeclared";
    /// A name is declared twice in one scope, or in one struct.
    REDECLARED = "wgsl-redeclared";
    /// A declaration refers to itself, directly or through others.
    ///
    /// WGSL has no recursive functions, types or constants.
    CYCLE = "wgsl-cycle";
    /// A name is of the wrong kind for its place, such as a type where a value is needed.
    MISUSED_NAME = "wgsl-misused-name";
    /// A type is given the wrong parameters, or cannot be used here.
    TYPE = "wgsl-type";
    /// A value does not have the type that its place needs.
    ///
    /// Only numbers without a suffix are converted automatically. Convert any other with a constructor, as in `f32(n)`.
    MISMATCH = "wgsl-mismatch";
    /// An operator does not take operands of these types.
    OPERANDS = "wgsl-operands";
    /// A function or a constructor is called with the wrong arguments, or its result is not used.
    CALL = "wgsl-call";
    /// A value cannot be indexed in this way, or a constant index is out of bounds.
    INDEX = "wgsl-index";
    /// What is assigned to, or has its address taken, is not memory that allows it.
    ACCESS = "wgsl-access";
    /// A value must be known earlier than it is.
    ///
    /// A const-expression has only literals, `const`s, constructors and built-in functions. An override-expression may
    /// have `override`s too.
    NOT_CONSTANT = "wgsl-not-constant";
    /// A constant overflows, divides by zero, or is outside the domain of a function.
    CONSTANT = "wgsl-constant";
    /// A `const_assert` is false.
    ASSERTION = "wgsl-assertion";
    /// A declaration lacks a type, an initializer or an address space that it needs, or has one that it cannot.
    DECLARATION = "wgsl-declaration";
    /// An address space cannot hold this type, or does not have this access mode.
    ADDRESS_SPACE = "wgsl-address-space";
    /// An attribute is unknown, repeated or out of place, or has a wrong argument.
    ATTRIBUTE = "wgsl-attribute";
    /// A jump is out of place, a loop never ends, or a function can end without its result.
    CONTROL_FLOW = "wgsl-control-flow";
    /// The cases of a `switch` repeat a value, or do not have exactly one `default`.
    SWITCH = "wgsl-switch";
    /// A call passes a pointer to memory that the callee also reaches in another way, and one of the two is written.
    ALIASING = "wgsl-aliasing";
    /// An entry point's inputs, outputs or resources break a rule.
    INTERFACE = "wgsl-interface";
    /// An entry point uses something that its stage does not have.
    WRONG_STAGE = "wgsl-wrong-stage";
    /// An operation that invocations must do together may be reached by only some of them.
    ///
    /// Barriers, derivatives, `textureSample` and subgroup functions need uniform control flow. The labels follow the
    /// chain from a value that may differ between invocations to the call. Move the call out of the branch, or, for a
    /// sample, give its level or its gradients. `diagnostic(off, derivative_uniformity)` and
    /// `diagnostic(off, subgroup_uniformity)` turn those two rules off.
    UNIFORMITY = "wgsl-uniformity";
    /// A diagnostic filter names an unknown rule or severity, or conflicts with another.
    FILTER = "wgsl-filter";
    /// The source is valid, but it is nested more deeply than Chrome allows.
    ///
    /// Write a long chain of `else if` as a `switch`, and split a long expression with `let`.
    CHROME = "wgsl-chrome-limit";
    /// The WGSL is valid, but SPIR-V for this target cannot express it.
    UNSUPPORTED = "wgsl-unsupported";
    /// SPIR-V cannot record something that the WGSL says, so the host must see to it.
    NEEDS_HOST = "wgsl-needs-host";
}

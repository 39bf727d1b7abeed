//! The rules of the preprocessor.

spirea_diagnostic::codes! {
    /// GLSL has a character, number, string or comment that cannot be read.
    ///
    /// Outside comments and strings, GLSL is ASCII. An integer must fit its type, and is octal if it starts with 0.
    /// A float needs a point or an exponent before its suffix. A name has 1,024 characters at most.
    TOKEN = "glsl-token";

    /// A `//` comment swallows the next line.
    ///
    /// A backslash at the end of a line joins the next to it, even in a comment, so that line is not compiled. There is
    /// no warning if it is blank or another `//` comment.
    COMMENT = "glsl-continued-comment";

    /// A preprocessor directive is unknown, malformed or out of place.
    ///
    /// A directive starts its line, and each `#if` needs an `#endif` in the same file. In skipped text, `##else` and
    /// the other conditionals are followed in spite of the extra `#`, with a warning.
    DIRECTIVE = "glsl-directive";

    /// `#version` is missing, misplaced, or names a GLSL that Vulkan does not take.
    ///
    /// A shader starts with `#version`: 140 to 460, `310 es` or `320 es`. In ES, not even a comment may come first.
    VERSION = "glsl-version";

    /// An `#extension` directive cannot be followed, or asks for this warning.
    ///
    /// An extension that is not known is an error under `require`, and a warning otherwise. Some extensions need a
    /// newer `--target-env` than the default, which is Vulkan 1.0.
    EXTENSION = "glsl-extension-directive";

    /// A macro is defined or used wrongly.
    ///
    /// A macro is defined again only with the same text, takes as many arguments as it has parameters, and has no
    /// name that starts with `GL_`. What `##` joins must be one token.
    MACRO = "glsl-macro";

    /// The expression of an `#if`, `#elif` or `#line` cannot be evaluated.
    ///
    /// It holds integers, `defined` and C's operators other than assignments, `?:` and the comma. A name that is no
    /// macro counts as 0, except in ES, where it is an error.
    CONDITION = "glsl-condition";

    /// The source reached an `#error` directive.
    ///
    /// The message is the directive's own text.
    USER_ERROR = "glsl-error-directive";

    /// The file that an `#include` names cannot be read.
    ///
    /// A path in quotes is looked for beside the including file, then in each `-I` folder, and then beside the files
    /// that included that one. A path in angle brackets is looked for only in the `-I` folders. A path that starts with
    /// a slash and names no file is looked for without the slash.
    INCLUDE = "glsl-include";

    /// The stage of a GLSL source is not known.
    ///
    /// Name the file like `a.frag` or `a.frag.glsl`, write `#pragma shader_stage(fragment)`, or pass `-S frag`.
    STAGE = "glsl-stage";

    /// GLSL asks more of the preprocessor than it allows.
    ///
    /// Includes nest 64 deep and macro calls 256 deep. One compilation reads 64 MiB in 65,536 includes, and its
    /// macros handle 4,194,304 tokens, and it can have 1,048,576 after they are expanded. A file that includes itself needs
    /// `#pragma once` or a guard.
    LIMIT = "glsl-preprocessor-limit";
}

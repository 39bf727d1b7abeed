//! The words that an identifier cannot be.

use crate::formats::is_format_name;

/// WGSL's keywords and reserved words.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "NULL", "Self", "abstract", "active", "alias", "alignas", "alignof", "as", "asm", "asm_fragment", "async",
    "attribute", "auto", "await", "become", "binding_array", "break", "case", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment", "concept", "const",
    "const_assert", "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing", "crate",
    "debugger", "decltype", "default", "delete", "demote", "demote_to_helper", "diagnostic", "discard", "do",
    "dynamic_cast", "else", "enable", "enum", "explicit", "export", "extends", "extern", "external", "fallthrough",
    "false", "filter", "final", "finally", "fn", "for", "friend", "from", "fxgroup", "get", "goto", "groupshared",
    "highp", "if", "impl", "implements", "import", "inline", "instanceof", "interface", "layout", "let", "loop",
    "lowp", "macro", "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable",
    "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent",
    "noperspective", "null", "nullptr", "of", "operator", "override", "package", "packoffset", "partition", "pass",
    "patch", "pixelfragment", "precise", "precision", "premerge", "priv", "protected", "pub", "public", "readonly",
    "ref", "regardless", "register", "reinterpret_cast", "require", "requires", "resource", "restrict", "return",
    "self", "set", "shared", "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "struct",
    "subroutine", "super", "switch", "target", "template", "this", "thread_local", "throw", "trait", "true", "try",
    "type", "typedef", "typeid", "typename", "typeof", "union", "unless", "unorm", "unsafe", "unsized", "use",
    "using", "var", "varying", "virtual", "volatile", "wgsl", "where", "while", "with", "writeonly", "yield",
];

/// The names that WGSL declares and the writer may need. The functions that passes call are reserved as they appear.
#[rustfmt::skip]
const PREDECLARED: &[&str] = &[
    "abs", "acos", "acosh", "all", "any", "array", "asin", "asinh", "atan", "atan2", "atanh", "atomic", "bitcast",
    "bool", "ceil", "clamp", "cos", "cosh", "countOneBits", "cross", "degrees", "determinant", "distance", "dot",
    "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse", "dpdyFine", "exp", "exp2", "extractBits", "f16", "f32",
    "faceForward", "firstLeadingBit", "firstTrailingBit", "floor", "fma", "fract", "frexp", "function", "fwidth",
    "fwidthCoarse", "fwidthFine", "i32", "immediate", "insertBits", "inverseSqrt", "ldexp", "length", "log", "log2",
    "max", "min", "mix", "modf", "normalize", "pack2x16float", "pack2x16snorm", "pack2x16unorm", "pack4x8snorm",
    "pack4x8unorm", "pow", "private", "ptr", "quantizeToF16", "radians", "read", "read_write", "reflect", "refract",
    "reverseBits", "round", "sampler", "sampler_comparison", "select", "sign", "sin", "sinh", "smoothstep", "sqrt",
    "step", "storage", "tan", "tanh", "transpose", "trunc", "u32", "uniform", "unpack2x16float", "unpack2x16snorm",
    "unpack2x16unorm", "unpack4x8snorm", "unpack4x8unorm", "workgroup", "write",
];

/// Names are told apart by this alone: where two collide, one only gets a suffix that it did not need.
pub(super) const fn hash(mut name: &[u8]) -> u64 {
    let mut hash = 0x243f_6a88_85a3_08d3;
    while let [byte, rest @ ..] = name {
        (hash, name) = (mix(hash, *byte), rest);
    }
    hash
}

/// The hash of a name that is one byte longer.
pub(super) const fn mix(hash: u64, byte: u8) -> u64 {
    (hash ^ byte as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

/// Every listed word, in a hash table that is filled at compile time.
static WORDS: Words = Words([0; Words::SLOTS]).with(KEYWORDS, Words::KEYWORD).with(PREDECLARED, Words::PREDECLARED);

/// A slot holds 0, or the high bits of a hash above the kind of the word.
struct Words([u32; Self::SLOTS]);

impl Words {
    const SLOTS: usize = 1024;
    const KEYWORD: u32 = 1;
    const PREDECLARED: u32 = 2;
    const KINDS: u32 = Self::KEYWORD | Self::PREDECLARED;

    const fn with(mut self, mut words: &[&str], kind: u32) -> Self {
        while let [word, rest @ ..] = words {
            let (slot, mark) = self.find(hash(word.as_bytes()));
            (self.0[slot], words) = (mark | kind, rest);
        }
        self
    }

    /// The slot that holds `hash` or is free for it, and what it is held as.
    const fn find(&self, hash: u64) -> (usize, u32) {
        let (mut slot, mark) = (hash as usize % Self::SLOTS, (hash >> 32) as u32 & !Self::KINDS);
        while self.0[slot] != 0 && self.0[slot] & !Self::KINDS != mark {
            slot = (slot + 1) % Self::SLOTS;
        }
        (slot, mark)
    }
}

/// A struct's member hides nothing, so only keywords are reserved there.
pub(super) fn is_reserved(name: &str, hash: u64, is_member: bool) -> bool {
    match WORDS.0[WORDS.find(hash).0] & Words::KINDS {
        Words::KEYWORD => true,
        _ if is_member => false,
        kind => {
            kind == Words::PREDECLARED || is_type_name(name) || name.starts_with(['r', 'b']) && is_format_name(name)
        }
    }
}

fn is_type_name(name: &str) -> bool {
    let is_texture = |rest: &str| {
        ["1d", "2d", "3d", "cube", "depth_", "storage_", "multisampled_"].iter().any(|kind| rest.starts_with(kind))
            && ["d", "cube", "array"].iter().any(|ending| rest.ends_with(ending))
    };
    match name.as_bytes() {
        [b'v', b'e', b'c', b'2'..=b'4', suffix @ ..]
        | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', suffix @ ..] => {
            matches!(suffix, [] | [b'f' | b'h' | b'i' | b'u'])
        }
        _ => name.strip_prefix("texture_").is_some_and(is_texture),
    }
}

//! The words that an identifier cannot be.

use spirea_back::print::names::{NameRules, Namespace};
use spirea_back::print::words::Words;
use spirea_wgsl_spec::Keyword;

use crate::formats::is_format_name;

pub(super) const NAME_RULES: NameRules = NameRules { is_reserved, allows_double_underscore: true };

/// A struct's member hides nothing, so only keywords are reserved there.
fn is_reserved(name: &[u8], namespace: Namespace) -> bool {
    let is_declared = || PREDECLARED.contains(name) || is_type_name(name) || is_format_name(name);
    // Until lately this was reserved too, and some browsers still refuse it.
    let is_word = KEYWORDS.contains(name) || RESERVED.contains(name) || name == b"binding_array";
    is_word || namespace != Namespace::Struct && is_declared()
}

static KEYWORDS: Words = Words::new(Keyword::NAMES);
static RESERVED: Words = Words::new(spirea_wgsl_spec::RESERVED);

/// The names that WGSL declares and the writer may need. The functions that passes call are reserved as they appear.
#[rustfmt::skip]
static PREDECLARED: Words = Words::new(&[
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
]);

fn is_type_name(name: &[u8]) -> bool {
    let is_texture = |rest: &[u8]| {
        ["1d", "2d", "3d", "cube", "depth_", "storage_", "multisampled_"]
            .iter()
            .any(|kind| rest.starts_with(kind.as_bytes()))
            && ["d", "cube", "array"].iter().any(|ending| rest.ends_with(ending.as_bytes()))
    };
    match name {
        [b'v', b'e', b'c', b'2'..=b'4', suffix @ ..]
        | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', suffix @ ..] => {
            matches!(suffix, [] | [b'f' | b'h' | b'i' | b'u'])
        }
        _ => name.strip_prefix(b"texture_").is_some_and(is_texture),
    }
}

#[cfg(test)]
mod tests {
    use super::{Namespace, is_reserved};

    #[test]
    fn only_keywords_are_reserved_among_members() {
        let names = ["loop", "length", "vec3f", "rgba8unorm", "texture_2d", "color"].map(str::as_bytes);
        assert_eq!(names.map(|name| is_reserved(name, Namespace::Function)), [true, true, true, true, true, false]);
        assert_eq!(names.map(|name| is_reserved(name, Namespace::Struct)), [true, false, false, false, false, false]);
    }
}

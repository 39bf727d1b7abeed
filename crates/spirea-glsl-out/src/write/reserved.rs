//! The names that some version of GLSL, or an extension, keeps for itself.

use spirea_back::print::names::Namespace;
use spirea_back::print::words::Words;

pub(super) fn is_reserved(name: &[u8], namespace: Namespace) -> bool {
    KEYWORDS.contains(name)
        || namespace != Namespace::Struct && is_function(name)
        || namespace == Namespace::Module && UNCALLED_FUNCTIONS.contains(name)
        || is_type(name)
        || is_of_extension(name)
        || matches!(name, [b'g', b'l', b'_', ..] | [b'G', b'L', b'_', ..])
}

/// Extensions end their keywords and functions in a vendor's tag. `NV` also ends names such as `dotNV`, so is listed.
fn is_of_extension(name: &[u8]) -> bool {
    const TAGS: [&[u8]; 8] = [b"EXT", b"ARB", b"KHR", b"OES", b"AMD", b"ARM", b"QCOM", b"INTEL"];
    name.last().is_some_and(u8::is_ascii_uppercase)
        && name.first().is_some_and(u8::is_ascii_lowercase)
        && TAGS.iter().any(|tag| name.ends_with(tag))
}

/// A variable would hide the function, and GLSL ES lets no function share its name.
fn is_function(name: &[u8]) -> bool {
    let is_of_family =
        |family: &[u8]| name.strip_prefix(family).and_then(<[u8]>::first).is_some_and(u8::is_ascii_uppercase);
    FUNCTIONS.contains(name)
        || name.len() >= "subgroupOr".len() && [&b"subgroup"[..], b"rayQuery", b"sparse"].into_iter().any(is_of_family)
}

/// Vectors, matrices and opaque types are made of pieces, in far more ways than are worth a list.
fn is_type(name: &[u8]) -> bool {
    const SCALARS: [&str; 18] =
        ["", "i", "u", "b", "d", "h", "f", "i8", "u8", "i16", "u16", "f16", "i32", "u32", "f32", "i64", "u64", "f64"];
    const SHAPES: [&str; 9] = ["1D", "2D", "3D", "Cube", "Buffer", "Rect", "MS", "Array", "Shadow"];
    fn is_shape(text: &str) -> bool {
        text.is_empty() || SHAPES.iter().any(|piece| text.strip_prefix(piece).is_some_and(is_shape))
    }
    let is_size = |text: &str| matches!(text.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']);
    let is_stem = |stem: &str| {
        let opaque = ["sampler", "texture", "image"].iter().find_map(|class| stem.strip_prefix(class));
        ["vec", "mat"].iter().any(|class| stem.strip_prefix(class).is_some_and(is_size))
            || opaque.is_some_and(|shape| !shape.is_empty() && is_shape(shape))
            || stem.strip_prefix("subpassInput").is_some_and(is_shape)
    };
    let is_split_at = |at: usize| {
        let parts = str::from_utf8(name).ok().and_then(|name| name.split_at_checked(at));
        parts.is_some_and(|(scalar, stem)| is_stem(stem) && SCALARS.contains(&scalar))
    };
    let starts_stem = |start: &[u8; 3]| matches!(start, b"vec" | b"mat" | b"sam" | b"tex" | b"ima" | b"sub");
    name.array_windows().take(4).enumerate().any(|(at, start)| starts_stem(start) && is_split_at(at))
}

#[rustfmt::skip]
static KEYWORDS: Words = Words::new(&[
    "VULKAN", "accelerationStructureNV", "active", "asm", "atomic_uint", "attribute", "bfloat16_t", "bool", "break",
    "buffer", "case", "cast", "centroid", "char", "class", "coherent", "common", "const", "continue", "default",
    "defined", "demote", "devicecoherent", "discard", "do", "double", "else", "enum", "extern", "external", "false",
    "filter", "fixed", "flat", "float", "float16_t", "float32_t", "float64_t", "for", "goto", "half", "highp", "if",
    "in", "inline", "inout", "input", "int", "int16_t", "int32_t", "int64_t", "int8_t", "interface", "invariant",
    "layout", "long", "lowp", "mediump", "namespace", "noinline", "nonprivate", "nontemporal", "noperspective", "out",
    "output", "packed", "partition", "patch", "perprimitiveNV", "pervertexNV", "perviewNV", "precise", "precision",
    "public", "queuefamilycoherent", "readonly", "resource", "restrict", "return", "row_major", "sample", "sampler",
    "samplerShadow", "shadercallcoherent", "shared", "short", "sizeof", "smooth", "static", "struct",
    "subgroupcoherent", "subroutine", "superp", "switch", "taskNV", "template", "terminateInvocation", "this", "true",
    "typedef", "uint", "uint16_t", "uint32_t", "uint64_t", "uint8_t", "uniform", "union", "unsigned", "using",
    "varying", "void", "volatile", "while", "workgroupcoherent", "writeonly",
]);

#[rustfmt::skip]
static FUNCTIONS: Words = Words::new(&[
    "abs", "acos", "acosh", "all", "allInvocations", "allInvocationsEqual", "any", "anyInvocation", "asin", "asinh",
    "atan", "atanh", "atomicAdd", "atomicAnd", "atomicCompSwap", "atomicCounter", "atomicCounterAdd",
    "atomicCounterAnd", "atomicCounterCompSwap", "atomicCounterDecrement", "atomicCounterExchange",
    "atomicCounterIncrement", "atomicCounterMax", "atomicCounterMin", "atomicCounterOr", "atomicCounterSubtract",
    "atomicCounterXor", "atomicExchange", "atomicLoad", "atomicMax", "atomicMin", "atomicOr", "atomicStore",
    "atomicXor", "barrier", "bitCount", "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "ceil", "clamp",
    "controlBarrier", "cos", "cosh", "cross", "dFdx", "dFdxCoarse", "dFdxFine", "dFdy", "dFdyCoarse", "dFdyFine",
    "degrees", "determinant", "distance", "dot", "doubleBitsToInt64", "doubleBitsToUint64", "equal", "exp", "exp2",
    "faceforward", "findLSB", "findMSB", "float16BitsToInt16", "float16BitsToUint16", "floatBitsToInt",
    "floatBitsToUint", "floor", "fma", "fract", "frexp", "ftransform", "fwidth", "fwidthCoarse", "fwidthFine",
    "greaterThan", "greaterThanEqual", "groupMemoryBarrier", "imageAtomicAdd", "imageAtomicAnd", "imageAtomicCompSwap",
    "imageAtomicExchange", "imageAtomicMax", "imageAtomicMin", "imageAtomicOr", "imageAtomicXor", "imageLoad",
    "imageSamples", "imageSize", "imageStore", "imulExtended", "int16BitsToFloat16", "int64BitsToDouble",
    "intBitsToFloat", "interpolateAtCentroid", "interpolateAtOffset", "interpolateAtSample", "inverse", "inversesqrt",
    "isinf", "isnan", "ldexp", "length", "lessThan", "lessThanEqual", "log", "log2", "matrixCompMult", "max",
    "memoryBarrier", "memoryBarrierAtomicCounter", "memoryBarrierBuffer", "memoryBarrierImage", "memoryBarrierShared",
    "min", "mix", "mod", "modf", "noise1", "noise2", "noise3", "noise4", "normalize", "not", "notEqual", "outerProduct",
    "pack16", "pack32", "pack64", "packDouble2x32", "packFloat2x16", "packHalf2x16", "packSnorm2x16", "packSnorm4x8",
    "packUint2x16", "packUint2x32", "packUint4x16", "packUnorm2x16", "packUnorm4x8", "pow", "radians", "reflect",
    "refract", "round", "roundEven", "shadow1D", "shadow1DLod", "shadow1DProj", "shadow1DProjLod", "shadow2D",
    "shadow2DLod", "shadow2DProj", "shadow2DProjLod", "sign", "sin", "sinh", "smoothstep", "sqrt", "step",
    "subpassLoad", "tan", "tanh", "texelFetch", "texelFetchOffset", "texture", "texture1D", "texture1DLod",
    "texture1DProj", "texture1DProjLod", "texture2D", "texture2DLod", "texture2DProj", "texture2DProjLod", "texture3D",
    "texture3DLod", "texture3DProj", "texture3DProjLod", "textureCube", "textureCubeLod", "textureGather",
    "textureGatherOffset", "textureGatherOffsets", "textureGrad", "textureGradOffset", "textureLod", "textureLodOffset",
    "textureOffset", "textureProj", "textureProjGrad", "textureProjGradOffset", "textureProjLod",
    "textureProjLodOffset", "textureProjOffset", "textureQueryLOD", "textureQueryLevels", "textureQueryLod",
    "textureSamples", "textureSize", "transpose", "trunc", "uaddCarry", "uint16BitsToFloat16", "uint64BitsToDouble",
    "uintBitsToFloat", "umulExtended", "unpack16", "unpack32", "unpack8", "unpackDouble2x32", "unpackFloat2x16",
    "unpackHalf2x16", "unpackSnorm2x16", "unpackSnorm4x8", "unpackUint2x16", "unpackUint2x32", "unpackUint4x16",
    "unpackUnorm2x16", "unpackUnorm4x8", "usubBorrow",
]);

/// Those of extensions that no output uses. glslang lets no function repeat one, even where its extension is off.
#[rustfmt::skip]
static UNCALLED_FUNCTIONS: Words = Words::new(&[
    "absoluteDifference", "addSaturate", "average", "averageRounded", "countLeadingZeros", "countTrailingZeros",
    "halfBitsToInt16", "halfBitsToUint16", "int16BitsToHalf", "max3", "mid3", "min3", "multiply32x16", "packInt2x16",
    "packInt2x32", "packInt4x16", "subtractSaturate", "uint16BitsToHalf", "unpackInt2x16", "unpackInt2x32",
    "unpackInt4x16",
]);

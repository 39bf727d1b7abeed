//! The names that MSL keeps for itself.

use spirea_back::print::names::{NameRules, Namespace};
use spirea_back::print::words::Words;

pub(super) const NAME_RULES: NameRules = NameRules { is_reserved, allows_double_underscore: false };

/// Keywords, macros, and the types that members have.
#[rustfmt::skip]
static EVERYWHERE: Words = Words::new(&[
    "CHAR_BIT", "CHAR_MAX", "CHAR_MIN", "FP_ILOGB0", "FP_ILOGBNAN", "HUGE_VALBF", "HUGE_VALF", "HUGE_VALH", "INFINITY",
    "INT_MAX", "INT_MIN", "LONG_MAX", "LONG_MIN", "MAXBFLOAT", "MAXFLOAT", "MAXHALF", "NAN", "NULL", "SCHAR_MAX",
    "SCHAR_MIN", "SHRT_MAX", "SHRT_MIN", "UCHAR_MAX", "UINT_MAX", "ULONG_MAX", "USHRT_MAX", "alignas", "alignof", "and",
    "and_eq", "array", "as_type", "asm", "assert", "auto", "bitand", "bitor", "bool", "break", "case", "catch", "char",
    "char16_t", "char32_t", "char8_t", "class", "co_await", "co_return", "co_yield", "coherent", "compl", "concept",
    "const", "const_cast", "constant", "consteval", "constexpr", "constinit", "continue", "decltype", "default",
    "defined", "delete", "device", "do", "double", "dynamic_cast", "else", "enum", "explicit", "export", "extern",
    "false", "float", "for", "fragment", "friend", "goto", "if", "inline", "int", "interpolant", "interpolation",
    "kernel", "long", "mutable", "namespace", "new", "noexcept", "not", "not_eq", "nullptr", "object_data", "offsetof",
    "operator", "or", "or_eq", "private", "protected", "public", "ray_data", "raytracing", "register",
    "reinterpret_cast", "requires", "restrict", "return", "sampler", "short", "signed", "sizeof", "static",
    "static_assert", "static_cast", "struct", "switch", "template", "this", "thread", "thread_local", "threadgroup",
    "threadgroup_imageblock", "throw", "true", "try", "typedef", "typeid", "typename", "typeof", "union", "unsigned",
    "using", "vertex", "virtual", "void", "volatile", "wchar_t", "while", "xor", "xor_eq",
]);

/// What the output names in functions, which a variable would hide.
#[rustfmt::skip]
static CALLED: Words = Words::new(&[
    "abs", "access", "acos", "acosh", "all", "any", "asin", "asinh", "atan", "atanh",
    "atomic_compare_exchange_weak_explicit", "atomic_exchange_explicit", "atomic_fetch_add_explicit",
    "atomic_fetch_and_explicit", "atomic_fetch_max_explicit", "atomic_fetch_min_explicit", "atomic_fetch_or_explicit",
    "atomic_fetch_sub_explicit", "atomic_fetch_xor_explicit", "atomic_float", "atomic_int", "atomic_load_explicit",
    "atomic_store_explicit", "atomic_uint", "bias", "ceil", "clamp", "clz", "component", "cos", "cosh", "cross", "ctz",
    "depth2d", "depth2d_array", "depthcube", "depthcube_array", "determinant", "dfdx", "dfdy", "discard_fragment",
    "distance", "dot", "exp", "exp2", "extract_bits", "faceforward", "floor", "fma", "fmod", "fract", "frexp", "fwidth",
    "get_sample_position", "gradient2d", "gradient3d", "gradientcube", "insert_bits", "is_function_constant_defined",
    "ldexp", "length", "level", "log", "log2", "max", "mem_flags", "memory_order_relaxed", "min", "min_lod_clamp",
    "mix", "modf", "mulhi", "normalize", "pack_float_to_snorm2x16", "pack_float_to_snorm4x8", "pack_float_to_unorm2x16",
    "pack_float_to_unorm4x8", "popcount", "pow", "precise", "quad_broadcast", "quad_shuffle_xor", "reflect", "refract",
    "reverse_bits", "rint", "rsqrt", "select", "sign", "simd_all", "simd_and", "simd_any", "simd_ballot",
    "simd_broadcast", "simd_broadcast_first", "simd_is_first", "simd_is_helper_thread", "simd_max", "simd_min",
    "simd_or", "simd_prefix_exclusive_product", "simd_prefix_exclusive_sum", "simd_prefix_inclusive_product",
    "simd_prefix_inclusive_sum", "simd_product", "simd_shuffle", "simd_shuffle_down", "simd_shuffle_up",
    "simd_shuffle_xor", "simd_sum", "simd_vote", "simd_xor", "simdgroup_barrier", "sin", "sinh", "smoothstep",
    "sparse_color", "sqrt", "step", "tan", "texture2d", "texture2d_array", "texture2d_ms", "texture2d_ms_array",
    "texture3d", "texture_buffer", "texturecube", "texturecube_array", "threadgroup_barrier", "transpose", "trunc",
    "unpack_snorm2x16_to_float", "unpack_snorm4x8_to_float", "unpack_unorm2x16_to_float", "unpack_unorm4x8_to_float",
]);

/// The rest of the library. A name at program scope would clash with it, through `using namespace metal`.
#[rustfmt::skip]
static OF_LIBRARY: Words = Words::new(&[
    "absdiff", "add_const", "address", "addsat", "array_ref", "atan2", "atomic", "bool_constant", "border_color",
    "command_buffer", "compare_func", "compute_command", "compute_pipeline_state", "conditional", "conditional_t",
    "coord", "copysign", "cospi", "decay", "declval", "depth_stencil_state", "distance_squared", "divide", "enable_if",
    "enable_if_t", "exp10", "extent", "fabs", "false_type", "fast", "fdim", "filter", "fmax", "fmax3", "fmedian3",
    "fmin", "fmin3", "get_num_samples", "hadd", "ilogb", "imageblock", "imageblock_slice", "int16_t", "int32_t",
    "int64_t", "int8_t", "integral_constant", "interleave", "intptr_t", "is_arithmetic", "is_array", "is_class",
    "is_const", "is_empty", "is_enum", "is_floating_point", "is_function", "is_integral", "is_null_texture",
    "is_pointer", "is_reference", "is_same", "is_scalar", "is_signed", "is_union", "is_unsigned", "is_vector",
    "is_void", "is_volatile", "isfinite", "isinf", "isnan", "isnormal", "isordered", "isunordered", "length_squared",
    "lod_clamp", "log10", "mad24", "madhi", "madsat", "mag_filter", "main", "make_array_ref", "make_signed",
    "make_uniform", "make_unsigned", "matrix", "max3", "max_anisotropy", "median3", "memory_order", "mesh",
    "mesh_grid_properties", "metal", "min3", "min_filter", "mip_filter", "mul24", "nextafter", "nullptr_t",
    "numeric_limits", "packed_vec", "patch_control_point", "powr", "primitive_type", "ptrdiff_t", "r16snorm",
    "r16unorm", "r8snorm", "r8unorm", "r_address", "rank", "reduction", "remove_const", "remove_cv", "remove_reference",
    "render_command", "render_pipeline_state", "rg11b10f", "rg16snorm", "rg16unorm", "rg8snorm", "rg8unorm", "rgb10a2",
    "rgb9e5", "rgba16snorm", "rgba16unorm", "rgba8snorm", "rgba8unorm", "rhadd", "rotate", "round", "s_address",
    "saturate", "signbit", "sincos", "sinpi", "size_t", "srgba8unorm", "subsat", "t_address", "tanh", "tanpi",
    "texture", "topology", "true_type", "uint16_t", "uint32_t", "uint64_t", "uint8_t", "uintptr_t", "uniform", "vec",
    "visible_function_table",
]);

const SCALARS: [&str; 12] =
    ["bfloat", "bool", "char", "float", "half", "int", "long", "short", "uchar", "uint", "ulong", "ushort"];
const MACRO_PREFIXES: [&str; 6] = ["BFLT_", "DBL_", "FLT_", "HALF_", "METAL_", "M_"];
const LIBRARY_PREFIXES: [&str; 15] = [
    "atomic_",
    "depth2d",
    "depthcube",
    "memory_order_",
    "pack_float_",
    "pack_half_",
    "quad_",
    "simd_",
    "simdgroup_",
    "texture1d",
    "texture2d",
    "texture3d",
    "texture_buffer",
    "texturecube",
    "unpack_",
];

fn is_reserved(name: &[u8], namespace: Namespace) -> bool {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    EVERYWHERE.contains(name)
        || is_number_type(name)
        || name[0].is_ascii_uppercase() && starts_with_any(&MACRO_PREFIXES)
        || namespace != Namespace::Struct && CALLED.contains(name)
        || namespace == Namespace::Module && (OF_LIBRARY.contains(name) || starts_with_any(&LIBRARY_PREFIXES))
}

/// Such as `half`, `packed_uint3` or `float4x3`. Vectors of 8 and of 16 are reserved too.
fn is_number_type(name: &[u8]) -> bool {
    let name = name.strip_prefix(b"packed_").unwrap_or(name);
    let is_size = |size: &[u8]| matches!(size, [] | [b'2'..=b'4' | b'8'] | b"16" | [b'2'..=b'4', b'x', b'2'..=b'4']);
    SCALARS.iter().any(|scalar| name.strip_prefix(scalar.as_bytes()).is_some_and(is_size))
}

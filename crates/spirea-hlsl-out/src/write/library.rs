//! Definitions that the code may need, each written where it is first used.

use super::Writer;

/// Those that the prelude has.
#[derive(Default)]
pub(super) struct Declared(Vec<&'static str>);

/// FXC and HLSL 2018 choose between vectors with `?:`, which HLSL 2021 allows only on a scalar condition.
pub(super) const SELECT: &str = "\
#if __HLSL_VERSION < 2021
#define select(condition, a, b) ((condition) ? (a) : (b))
#endif";

pub(super) const RAY_DESC: &str = "\
RayDesc ray_desc(float3 origin, float least, float3 direction, float greatest) {
    RayDesc ray = {origin, least, direction, greatest};
    return ray;
}";

pub(super) const WORDS_OF_DOUBLE: &str = "\
uint2 words_of_double(double x) {
    uint2 words;
    asuint(x, words.x, words.y);
    return words;
}";

pub(super) const PACK_HALF_2X16: &str = "\
uint pack_half_2x16(float2 x) {
    uint2 halves = f32tof16(x);
    return halves.x | halves.y << 16;
}";

pub(super) const UNPACK_HALF_2X16: &str = "\
float2 unpack_half_2x16(uint bits) {
    return f16tof32(uint2(bits & 0xffffu, bits >> 16));
}";

/// Puts `definition` in the prelude, unless it is there. Returns the name that it defines, which is a reserved one.
pub(super) fn declare(w: &mut Writer<'_, '_>, definition: &'static str) -> &'static str {
    if !w.language.library.0.contains(&definition) {
        w.language.library.0.push(definition);
        w.in_prelude(|w| {
            definition.lines().for_each(|line| w.end_line(line));
            w.out.end_line();
        });
    }
    definition.split('(').next().and_then(|head| head.rsplit(' ').next()).unwrap_or_default()
}

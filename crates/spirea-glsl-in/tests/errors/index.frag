#version 450
void main() {
    float list[2];
    vec2 pair;
    list[2] = pair.z + pair.xg.x + list[0.5] + list[0][0];
}

//> 5:10 glsl-index: the index 2 is out of range for `float[2]`
//> 5:20 glsl-index: `vec2` has no component `z`
//> 5:29 glsl-index: `xg` is not a swizzle
//>     a swizzle has up to four letters, all from one of `xyzw`, `rgba` and `stpq`
//> 5:41 glsl-index: an index must be an integer, but this is `float`
//> 5:48 glsl-index: `float` cannot be indexed

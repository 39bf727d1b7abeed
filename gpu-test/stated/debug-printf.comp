// Right: a count of words, then each record's id and arguments. The fifth record has no room, and the sixth is not counted.
// Options: --debug-printf
// Given: 0 = 7 1.5 -2.0
// Expect: debug-printf = 17  _ 7 1.5 -2.0  _  _ 0 1 -7  _ 1 0 -7  _ 0
#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform Given { int count; float x, y; };
void main() {
    debugPrintfEXT("%d at %v2f", count, vec2(x, y));
    debugPrintfEXT("no arguments");
    for (uint i = 0; i < 4; i++) debugPrintfEXT("%u %u %d", i, i == 0, -count);
}

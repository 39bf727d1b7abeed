// 0.1 is a float: o[0..2] are 0xa0000000, 2 and 2.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
void main() {
    double tenth = 0.1;
    o[0] = unpackDouble2x32(tenth).x;
    o[1] = uint(-7 % 3);
    o[2] = uint(round(2.5));
}

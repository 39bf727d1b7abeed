// Reads and writes every kind of member under the layout LAYOUT, by literal and by varying indices.
#include "compute.glsl"

struct Inner { float a; vec3 b; int c[2]; };
struct Record {
    float scalar;
    vec3 triple;
    float scalars[3];
    vec2 pairs[3];
    mat2 square;
    mat3x2 wide;
    mat2x3 talls[2];
    mat4 full;
    Inner inners[2];
    uint last;
};
layout(binding = 3, LAYOUT) uniform Constants { float first; Record records[2]; } constants;
layout(binding = 4, LAYOUT) buffer Variables { float first; Record records[]; } variables;

float sum(Record r) {
    return r.scalar + 2 * r.triple.z + 3 * r.scalars[2] + 4 * r.pairs[1].y + 5 * r.square[1].x + 6 * r.wide[2].x
        + 7 * r.talls[1][0].z + 8 * r.full[3].y + 9 * r.inners[1].b.y + 10 * r.inners[1].c[1] + 11 * r.last;
}

#define READ(r) \
    put(vec4(r.triple[k], r.scalars[k], r.pairs[k][j], r.square[j][i])); \
    put(vec4(r.wide[k], r.square * vec2(1, 3))); \
    put(vec4(r.talls[j][i], r.talls[i][j][k])); \
    put(r.full[k] + r.full * vec4(1, 2, 3, 4)); \
    put(vec4(r.inners[j].b, r.inners[i].c[j])); \
    put(sum(r))

void main() {
    int i = below(2), j = below(2), k = below(3);
    READ(constants.records[i]);
    READ(variables.records[ID]);
    put(variables.records.length());
    vec4 v = real();
    if (ID % 4 == 0) {
        variables.records[ID] = constants.records[j];
    } else if (ID % 4 == 1) {
        variables.records[ID].triple[k] = v.x;
        variables.records[ID].scalars[k] = v.y;
        variables.records[ID].square[i][j] = v.z;
        variables.records[ID].wide[k] = v.zw;
        variables.records[ID].talls[i][j].zx = v.xy;
        variables.records[ID].inners[i].c[j] = k;
    } else {
        variables.records[ID].triple = v.xyz;
        variables.records[ID].wide = outerProduct(v.xy, v.yzw);
        variables.records[ID].full[k] = v;
        variables.records[ID].inners[j] = Inner(v.w, v.xyz, int[](i, k));
    }
}

// Votes, ballots, shuffles and quads.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_quad : require
#include "../include/compute.glsl"

void main() {
    vec4 v = real();
    uint lane = gl_SubgroupInvocationID, size = gl_SubgroupSize, same = subgroupBroadcastFirst(below(4));
    bool often = v.x > -3.5, half_the_time = v.y > 0;
    put(uvec4(lane, size, gl_SubgroupID, gl_NumSubgroups));
    // Only the bits of lanes that exist are defined.
    uvec4 lanes = subgroupBallot(true), ballot = subgroupBallot(half_the_time || lane == 2);
    put(gl_SubgroupEqMask); put(gl_SubgroupLtMask); put(gl_SubgroupLeMask); put(gl_SubgroupGtMask & lanes); put(gl_SubgroupGeMask & lanes);
    put(bvec4(subgroupElect(), subgroupAll(often), subgroupAny(!often), subgroupAllEqual(vec2(often, 1))));
    put(ballot); put(bvec4(subgroupInverseBallot(ballot), subgroupBallotBitExtract(ballot, lane ^ 3), false, false));
    put(uvec4(subgroupBallotBitCount(ballot), subgroupBallotInclusiveBitCount(ballot), subgroupBallotExclusiveBitCount(ballot), 0));
    put(uvec4(subgroupBallotFindLSB(ballot), subgroupBallotFindMSB(ballot), 0, 0));
    put(subgroupBroadcast(v, 3)); put(subgroupBroadcast(v, same)); put(subgroupShuffle(v, below(4)));
    put(subgroupShuffle(half_the_time, lane ^ 1)); put(subgroupShuffleXor(v, 2)); put(subgroupShuffleXor(v, same));
    put(mix(v, subgroupShuffleUp(v, 1), bvec4(lane >= 1))); put(mix(v, subgroupShuffleUp(v, same), bvec4(lane >= same)));
    put(mix(v, subgroupShuffleDown(v, 2), bvec4(lane + 2 < size))); put(mix(v, subgroupShuffleDown(v, same), bvec4(lane + same < size)));
    put(subgroupRotate(v, same)); put(subgroupClusteredRotate(v, same, 4));
    put(subgroupQuadBroadcast(v, 2)); put(subgroupQuadBroadcast(v, same));
    put(subgroupQuadSwapHorizontal(v)); put(subgroupQuadSwapVertical(v)); put(subgroupQuadSwapDiagonal(v));
}

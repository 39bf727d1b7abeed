// The numbers of an invocation, read in the entry point and in callees.
#version 460
layout(local_size_x = 3, local_size_y = 2, local_size_z = 4) in;
layout(binding = 0) buffer Numbers { uvec4 numbers[48][3]; };

uint flat_index() { return gl_WorkGroupID.x * 24 + gl_LocalInvocationIndex; }
uvec4 global() { return uvec4(gl_GlobalInvocationID, gl_NumWorkGroups.x); }

void main() {
    numbers[flat_index()][0] += 10 * global();
    numbers[flat_index()][1] += 10 * uvec4(gl_LocalInvocationID, gl_WorkGroupSize.z);
    numbers[flat_index()][2] += 10 * uvec4(gl_WorkGroupID, gl_NumWorkGroups.y);
}

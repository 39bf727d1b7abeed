#version 450
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float pair[2];
float none[0];
float open[];
void main() {
    open[gl_InvocationID] = float(open.length());
}

//> 4:31 glsl-array-size: `pair` has 2 elements, but the stage's layout gives it 3
//> 5:12 glsl-array-size: an array's size cannot be 0
//> 8:5 glsl-array-size: an array with no size can only have constant indices
//>     give it a size, or for an array of resources enable `GL_EXT_nonuniform_qualifier`
//> 8:35 glsl-array-size: the length of this array is not known here

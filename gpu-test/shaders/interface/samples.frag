// Shading for each sample, centroids, and the sample mask both ways.
// Not on OpenGL: each driver chooses where the centroid of a sample is.
#version 460
layout(location = 0) sample in vec4 at_sample;
layout(location = 1) centroid noperspective in vec4 at_centroid;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    first = fract(at_sample * 8) * (gl_SampleID + 1);
    second = at_centroid;
    gl_SampleMask[0] = int(gl_FragCoord.x) | 1;
}

#version 450

layout(local_size_x = 64) in;

struct Particle {
    vec4 position;
    vec4 velocity;
};

layout(set = 0, binding = 0) uniform Step {
    vec3 gravity;
    float seconds;
} frame;

layout(set = 0, binding = 1) buffer Particles {
    Particle particles[];
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= particles.length()) {
        return;
    }
    particles[i].velocity += vec4(frame.gravity * frame.seconds, 0.0);
    particles[i].position += particles[i].velocity * frame.seconds;
}

#version 450
#include "common.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow shadowMap;
layout(set = 1, binding = 0) uniform sampler2D albedoMap;

layout(location = 0) in Surface {
    vec3 position;
    vec3 normal;
    vec2 uv;
} surface;

layout(location = 0) out vec4 color;

const vec3 SUN = vec3(2.6, 2.1, 1.6);
const vec3 SKY = vec3(0.26, 0.36, 0.58);
const vec3 GROUND = vec3(0.20, 0.16, 0.15);

// How much of the sun a point sees, from a spiral of comparisons.
float sunlight(vec3 position) {
    const int TAPS = 32;
    vec3 clip = (frame.sun * vec4(position, 1.0)).xyz;
    float sum = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = 2.39996 * i;
        vec2 offset = 0.003 * sqrt((i + 0.5) / TAPS) * vec2(cos(angle), sin(angle));
        sum += texture(shadowMap, vec3(clip.xy * 0.5 + 0.5 + offset, clip.z));
    }
    return sum / TAPS;
}

// The light that comes from a direction, but for the sun's: the ground, the sky and a cool lamp.
vec3 surroundings(vec3 direction, float sharpness) {
    vec3 light = mix(GROUND, SKY, smoothstep(-1.0 / sharpness, 1.0 / sharpness, direction.y));
    float lamp = max(dot(direction, normalize(vec3(0.8, 0.55, -0.1))), 0.0);
    return light + vec3(0.15, 0.25, 0.4) * sharpness * pow(lamp, sharpness * 2.0);
}

void main() {
    vec3 normal = normalize(surface.normal);
    vec3 toEye = normalize(frame.eye - surface.position);
    vec3 albedo = texture(albedoMap, surface.uv).rgb * object.tint;

    vec3 sun = SUN * sunlight(surface.position + 0.06 * normal) * max(dot(normal, frame.toSun), 0.0);
    float highlight = 2.5 * pow(max(dot(normal, normalize(frame.toSun + toEye)), 0.0), 120.0);
    float fresnel = mix(0.05, 1.0, pow(1.0 - max(dot(normal, toEye), 0.0), 4.0));
    vec3 light = albedo * (sun + surroundings(normal, 1.0));
    light += object.gloss * (sun * highlight + 2.0 * fresnel * surroundings(reflect(-toEye, normal), 12.0));

    float distant = smoothstep(1.5, 9.0, length(surface.position.xz));
    color = vec4(mix(frame.haze, 1.0 - exp(-light), pow(1.0 - distant, 2.0)), 1.0);
}

// Inputs and outputs, a flipped Y, a buffer with a layout, and a discard that only demotes.
enable clip_distances, dual_source_blending, primitive_index;

struct Camera { view: mat4x4f, @size(32) tint: vec3f }
struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @builtin(clip_distances) distances: array<f32, 2>,
    @location(0) @interpolate(linear, centroid) uv: vec2f,
    @location(1) @interpolate(flat) instance: u32,
}
struct Colors {
    @location(0) @blend_src(0) color: vec4f,
    @location(0) @blend_src(1) weight: vec4f,
    @builtin(frag_depth, greater) depth: f32,
    @builtin(sample_mask) mask: u32,
}

@group(0) @binding(0) var<uniform> camera: Camera;
var<immediate> fade: f32;

@vertex fn place(@location(0) corner: vec3f, @builtin(instance_index) instance: u32) -> Varyings {
    return Varyings(camera.view * vec4(corner, 1), array(corner.x, corner.y), corner.xy, instance);
}

@fragment fn shade(@builtin(sample_mask) mask: u32, @builtin(primitive_index) primitive: u32) -> Colors {
    if primitive == 0 || fade < 0 {
        discard;
    }
    let whole = camera;
    return Colors(vec4(whole.tint, fade), vec4f(), 1, mask);
}

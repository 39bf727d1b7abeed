@group(0) @binding(0) var colors: texture_2d_array<f32>;
@group(0) @binding(1) var shadows: texture_depth_cube;
@group(0) @binding(2) var samples: texture_multisampled_2d<u32>;
@group(0) @binding(3) var video: texture_external;
@group(0) @binding(4) var image: texture_storage_2d<rg16float, write>;
@group(1) @binding(0) var linear: sampler;
@group(1) @binding(1) var closer: sampler_comparison;

fn shadow(map: texture_depth_cube, direction: vec3f) -> f32 {
    return textureSampleCompareLevel(map, closer, direction, 0.5);
}

@fragment fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) at: vec2i) {
    var color = textureSampleBias(colors, linear, uv, at.x, uv.x, vec2(1, -1)) * shadow(shadows, uv.xyx);
    color += textureLoad(colors, at, 0, at.y) + vec4f(textureLoad(samples, at, at.x));
    color += textureGather(1, colors, linear, uv, 2) + textureSampleBaseClampToEdge(video, linear, uv);
    textureStore(image, at, color);
}

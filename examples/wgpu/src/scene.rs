//! What is drawn, in Vulkan's conventions and with no word of WebGPU.

use std::f32::consts::{PI, TAU};

use glam::camera::rh::proj::vulkan;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

pub const HAZE: Vec3 = vec3(0.008, 0.012, 0.026);
pub const TEXTURE_SIZE: u32 = 256;

/// The bytes of `Frame` in `common.glsl`.
pub fn frame(aspect: f32) -> Vec<f32> {
    let (eye, to_sun) = (vec3(0.0, 3.3, 8.2), vec3(-0.62, 0.8, 0.42).normalize());
    let camera = vulkan::perspective(0.56, aspect, 0.5, 40.0) * look_at_mat4(eye, vec3(0.0, 1.15, 0.0), Vec3::Y);
    let sun = vulkan::orthographic(-7.0, 7.0, -7.0, 7.0, 1.0, 30.0) * look_at_mat4(to_sun * 12.0, Vec3::ZERO, Vec3::Y);
    let vectors = [eye, to_sun, HAZE].map(|vector| vector.extend(0.0).to_array());
    [&camera.to_cols_array(), &sun.to_cols_array(), vectors.as_flattened()].concat()
}

pub struct Object {
    pub mesh: Mesh,
    /// The linear colour at each point of the unit square.
    pub pattern: fn(Vec2) -> Vec3,
    /// The bytes of `Object` in `common.glsl`.
    pub push_constants: Vec<f32>,
}

pub fn objects() -> Vec<Object> {
    let object = |mesh, pattern, model: Mat4, tint: Vec3, gloss, repeats: Vec2| {
        let rest = [tint.x, tint.y, tint.z, gloss, repeats.x, repeats.y, 0.0, 0.0];
        Object { mesh, pattern, push_constants: [&model.to_cols_array()[..], &rest].concat() }
    };
    let floor = Mesh::of(1, 1, |at| vec3(at.x - 0.5, 0.0, 0.5 - at.y) * 24.0);
    let upright = Mat4::from_rotation_translation(Quat::from_rotation_y(-0.45), vec3(0.0, 1.66, 0.0));
    let mut objects = vec![
        object(floor, tiles as fn(_) -> _, Mat4::from_rotation_y(0.5), Vec3::ONE, 0.0, Vec2::splat(16.0)),
        object(Mesh::of(320, 32, knot), stripes, upright, vec3(1.0, 0.16, 0.24), 1.0, vec2(22.0, 2.0)),
    ];
    for (x, z, radius, tint) in [
        (-2.6, 0.5, 0.72, vec3(0.03, 0.5, 0.5)),
        (2.55, 0.9, 0.58, vec3(1.0, 0.45, 0.05)),
        (-1.3, 2.1, 0.3, vec3(1.0, 0.8, 0.6)),
        (3.0, -1.7, 0.42, vec3(0.3, 0.25, 1.0)),
    ] {
        let tilt = Quat::from_rotation_z(x * 0.2) * Quat::from_rotation_x(0.3);
        let model = Mat4::from_scale_rotation_translation(Vec3::splat(radius), tilt, vec3(x, radius, z));
        objects.push(object(Mesh::of(64, 32, sphere), stripes, model, tint, 1.0, vec2(6.0, 4.0)));
    }
    objects
}

/// The position, the normal and the texture coordinates.
pub struct Vertex([f32; 8]);

impl Vertex {
    /// By location.
    pub const OFFSETS: [u64; 3] = [0, 12, 24];
}

pub struct Mesh {
    pub vertices: Vec<f32>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A grid over the unit square, wrapped on a surface.
    fn of(columns: u32, rows: u32, surface: fn(Vec2) -> Vec3) -> Self {
        let vertex = |column, row| {
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            // Just off the edge, as a sphere has no slope at its poles.
            let slope = |step: Vec2| {
                let near = uv.clamp(Vec2::splat(0.002), Vec2::splat(0.998));
                (surface(near + step * 0.001) - surface(near - step * 0.001)).normalize()
            };
            let (position, normal) = (surface(uv), slope(Vec2::X).cross(slope(Vec2::Y)).normalize());
            Vertex([position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y])
        };
        let grid = |columns, rows| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
        let stride = columns + 1;
        let quad = |(column, row)| [0, 1, stride, 1, stride + 1, stride].map(|corner| row * stride + column + corner);
        Self {
            vertices: grid(stride, rows + 1).flat_map(|(column, row)| vertex(column, row).0).collect(),
            indices: grid(columns, rows).flat_map(quad).collect(),
        }
    }
}

fn sphere(at: Vec2) -> Vec3 {
    let (longitude, latitude) = (at.x * TAU, (at.y - 0.5) * PI);
    vec3(latitude.cos() * longitude.sin(), latitude.sin(), latitude.cos() * longitude.cos())
}

/// A tube along a trefoil.
fn knot(at: Vec2) -> Vec3 {
    let path = |t: f32| vec3(t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos(), -1.2 * (3.0 * t).sin());
    let (t, around) = (at.x * TAU, at.y * TAU);
    let along = (path(t + 0.01) - path(t - 0.01)).normalize();
    let side = along.cross(Vec3::Z).normalize();
    path(t) * 0.45 + (side * around.cos() + side.cross(along) * around.sin()) * 0.3
}

/// Overlapping circles.
fn tiles(at: Vec2) -> Vec3 {
    let circles = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE, Vec2::splat(0.5)].map(|centre| at.distance(centre) - 0.5);
    if circles.iter().any(|edge| edge.abs() < 0.012) {
        vec3(0.55, 0.42, 0.24)
    } else if circles.iter().filter(|&&edge| edge < 0.0).count() == 2 {
        vec3(0.05, 0.11, 0.2)
    } else {
        vec3(0.11, 0.2, 0.3)
    }
}

fn stripes(at: Vec2) -> Vec3 {
    match (at.x + at.y).fract() {
        ..0.6 => Vec3::splat(0.9),
        0.76..0.84 => Vec3::ONE,
        _ => Vec3::splat(0.22),
    }
}

/// The sRGB texels of a pattern, with all its mip levels.
pub fn texels(pattern: fn(Vec2) -> Vec3) -> Vec<u8> {
    let mut size = TEXTURE_SIZE;
    let centre = |index| (vec2((index % size) as f32, (index / size) as f32) + 0.5) / size as f32;
    let mut level: Vec<_> = (0..size * size).map(|index| pattern(centre(index))).collect();
    let mut bytes = Vec::new();
    while size > 0 {
        bytes.extend(level.iter().flat_map(|it| it.powf(1.0 / 2.2).extend(1.0).to_array().map(|c| (c * 255.0) as u8)));
        let half = size / 2;
        let average = |index: u32| {
            let corner = 2 * (index / half * size + index % half);
            [0, 1, size, size + 1].map(|step| level[(corner + step) as usize] / 4.0).iter().sum()
        };
        (level, size) = ((0..half * half).map(average).collect(), half);
    }
    bytes
}

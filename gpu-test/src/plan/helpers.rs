//! The shaders that complete a pipeline. Each is written twice, so that none depends on the translator.

use super::draws::{LARGEST_POINT, SIDE};
use super::interface::{Interface, Location};
use crate::format::{Format, Number};

pub struct Source {
    /// The extension of a GLSL file of its stage.
    pub stage: &'static str,
    pub glsl: String,
    pub wgsl: String,
}

/// A type's name in GLSL and in WGSL.
fn type_names(number: Number, width: usize) -> [String; 2] {
    let (scalar, prefix, wgsl) = match number {
        Number::U32 => ("uint", "u", "u32"),
        Number::I32 => ("int", "i", "i32"),
        _ => ("float", "", "f32"),
    };
    if width == 1 {
        [scalar.into(), wgsl.into()]
    } else {
        [format!("{prefix}vec{width}"), format!("vec{width}<{wgsl}>")]
    }
}

/// Declares `v{index}`, as a GLSL variable and as a member of a WGSL struct.
fn varying(index: u32, location: &Location, direction: &str) -> [String; 2] {
    let choose = |rows: &[(&str, &'static str, &'static str)], default| {
        rows.iter().find(|row| location.is(row.0)).map_or(("", default), |row| (row.1, row.2))
    };
    let kind = choose(&[("Flat", "flat", "flat"), ("NoPerspective", "noperspective", "linear")], "perspective");
    let samplings = [
        ("Either", "", "either"),
        ("Flat", "", "first"),
        ("Sample", "sample", "sample"),
        ("Centroid", "centroid", "centroid"),
    ];
    let sampling = choose(&samplings, "center");
    let [glsl, wgsl] = type_names(location.number, location.width());
    [
        format!("AT({index}) {} {} {direction} {glsl} v{index};\n", kind.0, sampling.0),
        format!("@location({index}) @interpolate({}, {}) v{index}: {wgsl},\n", kind.1, sampling.1),
    ]
}

/// A vertex shader that passes attribute 0 on as the position, and the next ones to the locations of `inputs`.
/// Its Y points down, as in Vulkan. With a location for `point_coord` it draws points, as large as they are deep.
pub fn feeder(inputs: &Interface, point_coord: Option<u32>) -> Source {
    let [mut globals, mut members, mut parameters, mut glsl_body, mut values] = <[String; 5]>::default();
    for (attribute, (&index, location)) in (1..).zip(&inputs.locations) {
        let [glsl_variable, wgsl_member] = varying(index, location, "out");
        let [glsl_attribute, wgsl_attribute] = type_names(location.number, 4);
        let value = format!("a{attribute}.{}", &"xyzw"[..location.width()]);
        globals += &format!("layout(location = {attribute}) in {glsl_attribute} a{attribute};\n{glsl_variable}");
        members += &wgsl_member;
        parameters += &format!(", @location({attribute}) a{attribute}: {wgsl_attribute}");
        glsl_body += &format!("v{index} = {value};\n");
        values += &format!(", {value}");
    }
    let mut position = "let position = a0;".to_owned();
    if let Some(location) = point_coord {
        glsl_body += &format!("gl_PointSize = a0.z / a0.w * {LARGEST_POINT:?};\n");
        members += &format!("@location({location}) coord: vec2f,\n");
        parameters += ", @builtin(vertex_index) corner: u32";
        values += ", coord";
        position = format!(
            "let coord = vec2f(vec2u(corner / 2, corner % 2));
            let position = a0 + vec4f((2 * coord - 1) * a0.z * {LARGEST_POINT} / {SIDE}, 0, 0);"
        );
    }
    let glsl = format!("layout(location = 0) in vec4 a0;\n{globals}void main() {{\ngl_Position = a0;\n{glsl_body}}}");
    let wgsl = format!(
        "struct Varyings {{\n@builtin(position) position: vec4f,\n{members}}}
        @vertex fn main(@location(0) a0: vec4f{parameters}) -> Varyings {{
            {position}
            return Varyings(position * vec4f(1, -1, 1, 1){values});
        }}"
    );
    Source { stage: "vert", glsl, wgsl }
}

/// A fragment shader that writes the bits of its position in the first band, and of one of `outputs` in each other.
/// With a location for `point_coord`, the last band has that in 8 bits: a rasterizer may move a corner by 1/256 of a pixel.
pub fn probe(outputs: &Interface, point_coord: Option<u32>, band_height: u32) -> Source {
    let [mut globals, mut members, mut glsl_cases, mut wgsl_cases] = <[String; 4]>::default();
    for (band, (&index, location)) in (1..).zip(&outputs.locations) {
        let [glsl_variable, wgsl_member] = varying(index, location, "in");
        let [glsl_type, wgsl_type] = type_names(location.number, 4);
        let components = |holder: &str| {
            let component = |component: u32| match location.mask >> component & 1 {
                0 => "0".to_owned(),
                _ if location.width() == 1 => format!("{holder}v{index}"),
                _ => format!("{holder}v{index}[{component}]"),
            };
            [0, 1, 2, 3].map(component).join(", ")
        };
        let to_bits = if location.number.is_integer() { "uvec4" } else { "floatBitsToUint" };
        globals += &glsl_variable;
        members += &wgsl_member;
        glsl_cases += &format!("if (band == {band}) bits = {to_bits}({glsl_type}({}));\n", components(""));
        let value = components("it.");
        wgsl_cases += &format!("if band == {band} {{ return bitcast<vec4u>({wgsl_type}({value})); }}\n");
    }
    if let Some(location) = point_coord {
        let band = 1 + outputs.locations.len();
        members += &format!("@location({location}) coord: vec2f,\n@builtin(front_facing) is_front: bool,\n");
        glsl_cases += &format!(
            "uvec3 bytes = uvec3(round(clamp(vec3(gl_PointCoord, gl_FrontFacing), 0.0, 1.0) * 255.0));
            if (band == {band}) bits = uvec4(bytes.x | bytes.y << 8 | bytes.z << 16);\n"
        );
        wgsl_cases +=
            &format!("if band == {band} {{ return vec4u(pack4x8unorm(vec4f(it.coord, f32(it.is_front), 0))); }}\n");
    }
    let glsl = format!(
        "{globals}layout(location = 0) out uvec4 bits;
        void main() {{
            int band = int(gl_FragCoord.y) / {band_height};
            bits = floatBitsToUint(gl_FragCoord);
            {glsl_cases}
        }}"
    );
    let wgsl = format!(
        "struct Varyings {{\n@builtin(position) position: vec4f,\n{members}}}
        @fragment fn main(it: Varyings) -> @location(0) vec4u {{
            let band = i32(it.position.y) / {band_height};
            {wgsl_cases}
            return bitcast<vec4u>(it.position);
        }}"
    );
    Source { stage: "frag", glsl, wgsl }
}

/// A fragment shader that gives each sample a value of its own, made from the varying at location 0.
pub fn painter(format: Format) -> Source {
    let [glsl_type, wgsl_type] = type_names(format.number.widened(), 4);
    let scale = if format.number.is_integer() { "4.0" } else { "1.0" };
    let (glsl_output, glsl_store, wgsl_result, wgsl_value) = if format.is_depth() {
        (String::new(), "gl_FragDepth = value.x".into(), "@builtin(frag_depth) f32".into(), "value.x".into())
    } else {
        let glsl_output = format!("layout(location = 0) out {glsl_type} color;");
        (
            glsl_output,
            format!("color = {glsl_type}(value)"),
            format!("@location(0) {wgsl_type}"),
            format!("{wgsl_type}(value)"),
        )
    };
    let glsl = format!(
        "layout(location = 0) in vec4 v0;
        {glsl_output}
        void main() {{
            vec4 value = fract(v0 + 0.1875 * float(gl_SampleID)) * {scale};
            {glsl_store};
        }}"
    );
    let wgsl = format!(
        "@fragment fn main(@location(0) v0: vec4f, @builtin(sample_index) index: u32) -> {wgsl_result} {{
            let value = fract(v0 + 0.1875 * f32(index)) * {scale};
            return {wgsl_value};
        }}"
    );
    Source { stage: "frag", glsl, wgsl }
}

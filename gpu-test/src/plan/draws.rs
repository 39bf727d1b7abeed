//! The draws that show what a vertex or fragment shader does.

use anyhow::{Result, ensure};

use super::interface::Interface;
use super::{Planner, helpers};
use crate::format::{DEPTH32, Format, Number};
use crate::job::{Attribute, CLEAR_COLOR, CLEAR_DEPTH, Color, Dimension, Draw, Level, Role, Span, Texture};
use crate::memory::{Fill, Output, Run};

/// The width and height of a target, or of one band of it.
pub const SIDE: u32 = 24;
pub const SAMPLES: u32 = 4;
const MAX_COLORS: u32 = 8;

/// The X, Y, depth and W of two triangles that cover the target and face opposite ways.
const COVER: [[f64; 4]; 6] = [
    [-1.0, -1.0, 0.2, 1.0],
    [1.3, -1.0, 0.4, 1.5],
    [-1.0, 1.1, 0.6, 0.75],
    [1.3, -1.0, 0.3, 1.25],
    [-1.0, 1.1, 0.7, 1.0],
    [1.0, 1.0, 0.5, 0.5],
];

/// The X and Y in pixels, the size and the W of points. No edge of one passes through the centre of a pixel.
const POINTS: [[f64; 4]; 5] = [
    [6.25, 6.25, 12.0, 1.0],
    [17.125, 7.75, 9.0, 2.0],
    [22.25, 20.25, 10.0, 0.5],
    [8.375, 17.25, 7.0, 1.5],
    [2.75, 21.75, 1.0, 1.0],
];
/// The size of such a point whose depth is 1.
pub const LARGEST_POINT: f64 = 16.0;

impl Planner<'_> {
    /// Draws scattered triangles or points once for the position and once for each output.
    pub(super) fn vertex(&mut self, inputs: &Interface, outputs: &Interface) -> Result<()> {
        let attributes = inputs.locations.iter().map(|(&location, it)| Attribute { location, number: it.number });
        let mut draw = Draw { attributes: attributes.collect(), is_y_up: !self.host.flips_y, ..Draw::default() };
        // A shader with no attributes looks its three corners up by index.
        (draw.first_vertex, draw.vertex_count) = if draw.attributes.is_empty() { (0, 3) } else { (2, 24) };
        draw.first_instance = 1;
        self.add_vertices(&mut draw, [Fill::Between(-1.0, 1.0), Fill::Between(0.7, 1.2)]);
        let point_coord = self.host.point_coord_location(self.job.entry_point_index, false);
        draw.is_points = point_coord.is_some();
        draw.bands = 1 + outputs.locations.len() as u32 + u32::from(draw.is_points);
        draw.fragment_helper = Some(self.helper(helpers::probe(outputs, point_coord, SIDE))?);

        let texture = self.add_target(Format::of(Number::U32, 4), [SIDE, draw.bands * SIDE], 1);
        draw.colors.push(Color { location: 0, texture, resolve: None, mask: 0b1111 });
        let texels = self.job.textures[texture].levels[0].texels;
        let size = texels.size / draw.bands as usize;
        let varyings = outputs.locations.iter().map(|(index, it)| (format!("output {index}"), it.number));
        let coord = point_coord.map(|_| ("point coordinate".into(), Number::Unorm8));
        let bands = [("position".into(), Number::F32)].into_iter().chain(varyings).chain(coord);
        for (band, (name, number)) in bands.enumerate() {
            self.watch(name, Span { offset: texels.offset + band * size, size }, number);
        }
        self.job.draws.push(draw);
        Ok(())
    }

    pub(super) fn fragment(&mut self, inputs: &Interface, outputs: &Interface) -> Result<()> {
        let point_coord = self.host.point_coord_location(self.job.entry_point_index, inputs.has("PointCoord"));
        let mut draw = self.cover(inputs, point_coord)?;
        draw.blends_two_sources = outputs.has_second_source;
        let tells_samples_apart = [inputs, outputs].iter().any(|it| it.has("SampleId") || it.has("SampleMask"))
            || inputs.has("SamplePosition")
            || inputs.locations.values().any(|it| it.is("Sample") || it.is("Centroid"));
        // WebGPU can resolve neither integers nor depths.
        let can_resolve = !outputs.has("FragDepth") && outputs.locations.values().all(|it| !it.number.is_integer());
        let is_multisampled = tells_samples_apart && can_resolve && !outputs.locations.is_empty();
        for (&location, output) in &outputs.locations {
            ensure!(location < MAX_COLORS, "a location is beyond the device's");
            // The mask leaves out the channels that have no output, which Vulkan leaves undefined.
            let format =
                Format::of(if is_multisampled { Number::F16 } else { output.number }, self.host.channels(location));
            let result = self.add_result(format!("color {location}"), format);
            let texture = if is_multisampled { self.add_target(format, [SIDE; 2], SAMPLES) } else { result };
            draw.colors.push(Color {
                location,
                texture,
                resolve: is_multisampled.then_some(result),
                mask: output.mask,
            });
        }
        if !is_multisampled {
            draw.depth = Some(self.add_result("depth".into(), DEPTH32));
        }
        self.job.draws.push(draw);
        Ok(())
    }

    /// A multisampled texture. Neither API can copy to one, so a draw fills it.
    pub(super) fn add_painted_texture(&mut self, format: Format) -> Result<usize> {
        let texture = self.add_target(format, [SIDE; 2], SAMPLES);
        let mut draw = self.cover(&Interface::one_vector(), None)?;
        draw.fragment_helper = Some(self.helper(helpers::painter(format))?);
        if format.is_depth() {
            draw.depth = Some(texture);
        } else {
            draw.colors.push(Color { location: 0, texture, resolve: None, mask: 0b1111 });
        }
        self.job.draws.push(draw);
        Ok(texture)
    }

    /// A draw over the whole target, with `inputs` varying across it. With a location for `point_coord`, it is of points.
    fn cover(&mut self, inputs: &Interface, point_coord: Option<u32>) -> Result<Draw> {
        let numbers = [Number::F32].into_iter().chain(inputs.locations.values().map(|it| it.number));
        let attributes = (0..).zip(numbers).map(|(location, number)| Attribute { location, number }).collect();
        let mut draw = Draw { attributes, bands: 1, is_points: point_coord.is_some(), ..Draw::default() };
        draw.vertex_helper = Some(self.helper(helpers::feeder(inputs, point_coord))?);
        let to_clip = |pixels: f64| 2.0 * pixels / f64::from(SIDE) - 1.0;
        let points = POINTS.map(|[x, y, size, w]| [to_clip(x), to_clip(y), size / LARGEST_POINT, w]);
        let positions = if draw.is_points { &points[..] } else { &COVER };
        draw.vertex_count = positions.len() as u32;
        let vertices = self.add_vertices(&mut draw, [Fill::Small; 2]);
        for (vertex, &[x, y, depth, w]) in positions.iter().enumerate() {
            let start = vertices.offset + vertex * vertices.size / positions.len();
            for (index, value) in [x * w, y * w, depth * w, w].into_iter().enumerate() {
                self.memory
                    .fill(Run { offset: start + 4 * index, count: 1, number: Number::F32 }, Fill::Exactly(value));
            }
        }
        Ok(draw)
    }

    /// `floats` fills the first three components of a float attribute, and the fourth.
    fn add_vertices(&mut self, draw: &mut Draw, floats: [Fill; 2]) -> Span {
        let count = (draw.first_vertex + draw.vertex_count) as usize * draw.attributes.len();
        let span = self.memory.allocate(16 * count);
        for (offset, &Attribute { number, .. }) in span.range().step_by(16).zip(draw.attributes.iter().cycle()) {
            let [xyz, w] = if number.is_integer() { [Fill::Small; 2] } else { floats };
            self.memory.fill(Run { offset, count: 3, number }, xyz);
            self.memory.fill(Run { offset: offset + 12, count: 1, number }, w);
        }
        draw.vertices = (count > 0).then_some(span);
        span
    }

    fn add_result(&mut self, name: String, format: Format) -> usize {
        let texture = self.add_target(format, [SIDE; 2], 1);
        self.watch(name, self.job.textures[texture].levels[0].texels, format.number);
        texture
    }

    pub(super) fn add_target(&mut self, format: Format, [width, height]: [u32; 2], samples: u32) -> usize {
        let texels = self.memory.allocate((width * height) as usize * format.channels * format.number.size());
        let clear = if format.is_depth() { CLEAR_DEPTH.into() } else { CLEAR_COLOR.into() };
        self.memory.fill(Run::over(texels, format.number), Fill::Exactly(clear));
        self.job.textures.push(Texture {
            dimension: Dimension::D2,
            is_arrayed: false,
            format,
            layers: 1,
            samples,
            role: Role::Target,
            levels: vec![Level { size: [width, height, 1], texels }],
        });
        self.job.textures.len() - 1
    }

    pub(super) fn watch(&mut self, name: String, span: Span, number: Number) {
        self.memory.outputs.push(Output { name, span, runs: vec![Run::over(span, number)] });
    }
}

//! The framebuffer, the state and the calls of one draw.

use anyhow::Result;

use super::created;
use super::program::Program;
use super::reflection::{Reflection, enumerant};
use super::resources::Resources;
use crate::format::Number;
use crate::job::{CLEAR_COLOR, CLEAR_DEPTH, Draw};

pub fn draw(draw: &Draw, program: &Program, resources: &Resources) -> Result<()> {
    let first = draw.colors.first().map(|it| it.texture).or(draw.depth).unwrap_or_default();
    let [width, height, _] = resources.job.textures[first].levels[0].size.map(|it| it as i32);
    let framebuffer = cleared_framebuffer(draw, resources);
    set_attributes(draw, resources);
    set_pipeline_state(draw);
    if let Some(reflection) = program.reflection {
        set_reflected_state(draw, program, reflection)?;
    }
    let band_height = height / draw.bands as i32;
    let mode = if draw.is_points { gl::POINTS } else { gl::TRIANGLES };
    let (start, count) = (draw.first_vertex as i32, draw.vertex_count as i32);
    for band in 0..draw.bands as i32 {
        unsafe {
            gl::Viewport(0, band * band_height, width, band_height);
            // OpenGL does not clip a wide point to the viewport.
            gl::Enable(gl::SCISSOR_TEST);
            gl::Scissor(0, band * band_height, width, band_height);
            gl::DrawArraysInstancedBaseInstance(mode, start, count, 1, draw.first_instance);
            gl::Disable(gl::SCISSOR_TEST);
        }
    }
    for (color, resolve) in draw.colors.iter().filter_map(|it| Some((it, it.resolve?))) {
        let resolved = created(|count, name| unsafe { gl::CreateFramebuffers(count, name) });
        let (w, h) = (width, height);
        unsafe {
            gl::NamedFramebufferTexture(resolved, gl::COLOR_ATTACHMENT0, resources.textures[resolve].name, 0);
            gl::NamedFramebufferReadBuffer(framebuffer, gl::COLOR_ATTACHMENT0 + color.location);
            gl::BlitNamedFramebuffer(framebuffer, resolved, 0, 0, w, h, 0, 0, w, h, gl::COLOR_BUFFER_BIT, gl::NEAREST);
        }
    }
    Ok(())
}

fn cleared_framebuffer(draw: &Draw, resources: &Resources) -> u32 {
    let framebuffer = created(|count, name| unsafe { gl::CreateFramebuffers(count, name) });
    let mut buffers = Vec::new();
    unsafe {
        gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
        for color in &draw.colors {
            let attachment = gl::COLOR_ATTACHMENT0 + color.location;
            gl::FramebufferTexture(gl::FRAMEBUFFER, attachment, resources.textures[color.texture].name, 0);
            buffers.resize(color.location as usize, gl::NONE);
            buffers.push(attachment);
        }
        if let Some(depth) = draw.depth {
            gl::FramebufferTexture(gl::FRAMEBUFFER, gl::DEPTH_ATTACHMENT, resources.textures[depth].name, 0);
        }
        gl::DrawBuffers(buffers.len() as i32, buffers.as_ptr());
        gl::ColorMask(gl::TRUE, gl::TRUE, gl::TRUE, gl::TRUE);
        gl::ClearBufferfv(gl::DEPTH, 0, &CLEAR_DEPTH);
        for color in &draw.colors {
            let index = color.location as i32;
            match resources.job.textures[color.texture].format.number.widened() {
                Number::U32 => gl::ClearBufferuiv(gl::COLOR, index, [CLEAR_COLOR; 4].as_ptr()),
                Number::I32 => gl::ClearBufferiv(gl::COLOR, index, [CLEAR_COLOR as i32; 4].as_ptr()),
                _ => gl::ClearBufferfv(gl::COLOR, index, [CLEAR_COLOR as f32; 4].as_ptr()),
            }
        }
    }
    framebuffer
}

fn set_attributes(draw: &Draw, resources: &Resources) {
    let array = created(|count, name| unsafe { gl::CreateVertexArrays(count, name) });
    let (start, stride) = (draw.vertices.map_or(0, |it| it.offset), 16 * draw.attributes.len());
    unsafe {
        gl::BindVertexArray(array);
        gl::BindVertexBuffer(0, resources.buffer, start as isize, stride as i32);
        for (offset, attribute) in (0..).step_by(16).zip(&draw.attributes) {
            match attribute.number {
                Number::U32 => gl::VertexAttribIFormat(attribute.location, 4, gl::UNSIGNED_INT, offset),
                Number::I32 => gl::VertexAttribIFormat(attribute.location, 4, gl::INT, offset),
                _ => gl::VertexAttribFormat(attribute.location, 4, gl::FLOAT, gl::FALSE, offset),
            }
            gl::VertexAttribBinding(attribute.location, 0);
            gl::EnableVertexAttribArray(attribute.location);
        }
    }
}

/// What the Vulkan pipeline states. The test's own shaders have Vulkan's depths and coordinates of points.
fn set_pipeline_state(draw: &Draw) {
    unsafe {
        // The order of a triangle's corners changes how its varyings round.
        gl::ProvokingVertex(gl::FIRST_VERTEX_CONVENTION);
        if draw.vertex_helper.is_some() {
            gl::Enable(gl::PROGRAM_POINT_SIZE);
        }
        if draw.fragment_helper.is_some() {
            gl::PointParameteri(gl::POINT_SPRITE_COORD_ORIGIN, gl::LOWER_LEFT as i32);
        }
        gl::Enable(gl::DEPTH_CLAMP);
        gl::Enable(gl::DEPTH_TEST);
        gl::DepthFunc(gl::ALWAYS);
        gl::ClipControl(gl::LOWER_LEFT, gl::ZERO_TO_ONE);
        if draw.blends_two_sources {
            gl::Enable(gl::BLEND);
            gl::BlendFuncSeparate(gl::ONE, gl::SRC1_COLOR, gl::ONE, gl::SRC1_ALPHA);
        }
        for color in &draw.colors {
            let [red, green, blue, alpha] = [0, 1, 2, 3].map(|channel| (color.mask >> channel & 1) as u8);
            gl::ColorMaski(color.location, red, green, blue, alpha);
        }
    }
}

fn set_reflected_state(draw: &Draw, program: &Program, reflection: &Reflection) -> Result<()> {
    let state = &reflection.state;
    unsafe {
        for name in &state.enable {
            gl::Enable(enumerant(name)?);
        }
        gl::MinSampleShading(1.0);
        gl::FrontFace(if state.reverses_front_face { gl::CW } else { gl::CCW });
        if let Some(name) = &state.clip_depth {
            gl::ClipControl(gl::LOWER_LEFT, enumerant(name)?);
        }
    }
    reflection.uniforms.iter().try_for_each(|uniform| match uniform.value.as_str() {
        "base_vertex" => program.set_uniform(&uniform.name, draw.first_vertex),
        "base_instance" => program.set_uniform(&uniform.name, draw.first_instance),
        _ => Ok(()),
    })
}

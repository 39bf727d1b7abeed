//! The runner for OpenGL. All that it knows of the translation comes from `spirea glsl --reflect`.

// Each `unsafe` here is a call of OpenGL or EGL, on the one thread that has the context.
#![allow(unsafe_code)]

mod draw;
mod formats;
mod program;
mod reflection;
mod resources;

use std::ffi::c_void;
use std::{fs, io, ptr};

use anyhow::{Context, Result, ensure};
use khronos_egl::{self as egl, DynamicInstance, EGL1_5};

use self::program::{Program, Subject};
use self::resources::Resources;
use crate::job::{Reply, Request};

/// `EGL_PLATFORM_SURFACELESS_MESA`
const SURFACELESS: egl::Enum = 0x31dd;

/// Answers each request on standard input.
pub fn serve() -> Result<()> {
    let egl = unsafe { DynamicInstance::<EGL1_5>::load_required() }.context("cannot load EGL")?;
    let display = unsafe { egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])? };
    egl.initialize(display)?;
    egl.bind_api(egl::OPENGL_API)?;
    gl::load_with(|name| egl.get_proc_address(name).map_or(ptr::null(), |function| function as *const c_void));
    for line in io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        // A new context has the default state, and takes all its objects with it.
        let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
        let no_config = unsafe { egl::Config::from_ptr(ptr::null_mut()) };
        let context = egl.create_context(display, no_config, None, &version)?;
        egl.make_current(display, None, None, Some(context))?;
        let reply = run(&request).map_or_else(|it| Reply::Failed(format!("{it:#}")), |()| Reply::Done);
        println!("{}", serde_json::to_string(&reply)?);
        egl.make_current(display, None, None, None)?;
        egl.destroy_context(display, context)?;
    }
    Ok(())
}

fn run(request: &Request) -> Result<()> {
    let job = &request.job;
    let subject = Subject::read(&request.module)?;
    let resources = Resources::new(job, &subject.reflection)?;
    let programs = job.draws.iter().map(|draw| Program::for_draw(draw, &subject)).collect::<Result<Vec<_>>>()?;
    let dispatch = job.dispatch.map(|_| Program::compute(&subject)).transpose()?.zip(job.dispatch);

    let mut blocks = fs::read(&request.input)?;
    for block in blocks.chunks_mut(job.memory_size) {
        resources.load(block);
        for (draw, program) in job.draws.iter().zip(&programs) {
            program.enter(&resources)?;
            draw::draw(draw, program, &resources)?;
        }
        if let Some((program, [x, y, z])) = &dispatch {
            program.enter(&resources)?;
            unsafe { gl::DispatchCompute(*x, *y, *z) };
        }
        resources.store(block);
        let error = unsafe { gl::GetError() };
        ensure!(error == gl::NO_ERROR, "OpenGL reports the error {error:#x}");
    }
    Ok(fs::write(&request.output, blocks)?)
}

/// The name of one new object, from a function such as `glCreateBuffers`.
fn created(create: impl FnOnce(i32, *mut u32)) -> u32 {
    let mut name = 0;
    create(1, &raw mut name);
    name
}

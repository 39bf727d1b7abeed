//! The runner for Vulkan. It has a process of its own, so a module that crashes or hangs the driver ends only that.

// Each `unsafe` here is a call of Vulkan. A `Scope` keeps every handle alive until the queue is idle.
#![allow(unsafe_code)]

mod device;
mod draw;
mod resources;
mod shader;

use std::{fs, io, slice};

use anyhow::Result;
use ash::vk;

use self::device::{Device, Scope};
use self::draw::PreparedDraw;
use self::resources::Resources;
use self::shader::Shader;
use crate::job::{Job, Reply, Request};

/// Answers each request on standard input.
pub fn serve() -> Result<()> {
    let device = Device::new()?;
    for line in io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let reply = match request.job.push_constants {
            Some(span) if span.size > device.limits.max_push_constants_size as usize => {
                Reply::Lacks("maxPushConstantsSize".into())
            }
            _ => run(&mut Scope::new(&device), &request)
                .map_or_else(|it| Reply::Failed(it.to_string()), |()| Reply::Done),
        };
        println!("{}", serde_json::to_string(&reply)?);
    }
    Ok(())
}

fn run(scope: &mut Scope, request: &Request) -> Result<()> {
    let job = &request.job;
    let resources = Resources::new(scope, job)?;
    let subject = Shader::new(scope, &request.module, &job.entry_point, &job.constants)?;
    let draws = job.draws.iter().map(|draw| PreparedDraw::new(scope, &resources, job, draw, &subject));
    let draws = draws.collect::<Result<Vec<_>>>()?;
    let dispatch = job.dispatch.map(|_| compute_pipeline(scope, &resources, &subject)).transpose()?.zip(job.dispatch);

    let mut blocks = fs::read(&request.input)?;
    for block in blocks.chunks_mut(job.memory_size) {
        unsafe { resources.mapped.copy_from_nonoverlapping(block.as_ptr(), block.len()) };
        submit(scope, |scope, commands| {
            resources.load(scope, commands, job);
            bind(scope, commands, &resources, job, block);
            draws.iter().for_each(|draw| draw.record(scope, commands, &resources));
            if let Some((pipeline, [x, y, z])) = dispatch {
                unsafe {
                    scope.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                    scope.cmd_dispatch(commands, x, y, z);
                }
            }
            resources.store(scope, commands, job);
        })?;
        block.copy_from_slice(unsafe { slice::from_raw_parts(resources.mapped, block.len()) });
    }
    Ok(fs::write(&request.output, blocks)?)
}

fn compute_pipeline(scope: &mut Scope, resources: &Resources, shader: &Shader) -> Result<vk::Pipeline> {
    let specialization = shader.specialization();
    let stage = shader.stage(vk::ShaderStageFlags::COMPUTE, &specialization);
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(resources.layout);
    let created = unsafe { scope.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(scope.own(created.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
}

fn bind(scope: &Scope, commands: vk::CommandBuffer, resources: &Resources, job: &Job, block: &[u8]) {
    unsafe {
        for point in [vk::PipelineBindPoint::GRAPHICS, vk::PipelineBindPoint::COMPUTE] {
            scope.cmd_bind_descriptor_sets(commands, point, resources.layout, 0, &resources.sets, &[]);
        }
        if let Some(span) = job.push_constants {
            scope.cmd_push_constants(commands, resources.layout, vk::ShaderStageFlags::ALL, 0, &block[span.range()]);
        }
    }
}

/// Runs the commands that `record` gives, and waits for them.
fn submit(scope: &mut Scope, record: impl FnOnce(&Scope, vk::CommandBuffer)) -> Result<()> {
    unsafe {
        let pool = scope.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
        scope.own(pool, ash::Device::destroy_command_pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = scope.allocate_command_buffers(&info)?;
        scope.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
        record(scope, commands[0]);
        scope.end_command_buffer(commands[0])?;
        scope.queue_submit(
            scope.device.queue,
            &[vk::SubmitInfo::default().command_buffers(&commands)],
            vk::Fence::null(),
        )?;
        Ok(scope.queue_wait_idle(scope.device.queue)?)
    }
}

//! The device, and the objects that one job makes on it.

use std::ops::Deref;

use anyhow::{Context, Result};
use ash::vk;

pub struct Device {
    raw: ash::Device,
    pub queue: vk::Queue,
    pub limits: vk::PhysicalDeviceLimits,
    memory_types: vk::PhysicalDeviceMemoryProperties,
    _loader: ash::Entry,
}

impl Device {
    /// The first device, with every core feature that it has.
    pub fn new() -> Result<Self> {
        unsafe {
            let loader = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = loader.create_instance(&info, None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("there is no Vulkan device")?;

            let mut version_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut version_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut version_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut version_1_1)
                .push_next(&mut version_1_2)
                .push_next(&mut version_1_3);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let raw = instance.create_device(physical, &info, None)?;
            Ok(Self {
                queue: raw.get_device_queue(0, 0),
                limits: instance.get_physical_device_properties(physical).limits,
                memory_types: instance.get_physical_device_memory_properties(physical),
                raw,
                _loader: loader,
            })
        }
    }
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;
type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

/// Destroys its objects when it is dropped, the newest first.
pub struct Scope<'d> {
    pub device: &'d Device,
    destructors: Vec<Destructor>,
}

impl<'d> Scope<'d> {
    pub fn new(device: &'d Device) -> Self {
        Self { device, destructors: Vec::new() }
    }

    pub fn own<T: Copy + 'static>(&mut self, object: T, destroy: Destroy<T>) -> T {
        self.destructors.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    pub fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let types = self.device.memory_types.memory_types_as_slice();
        let (index, _) = (0..)
            .zip(types)
            .find(|(index, ty)| needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(flags))
            .context("no type of memory fits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(self.own(unsafe { self.allocate_memory(&info, None)? }, ash::Device::free_memory))
    }

    /// Makes every earlier command finish before any later one starts.
    pub fn barrier(&self, commands: vk::CommandBuffer, images: &[vk::ImageMemoryBarrier2]) {
        let memory = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        let info = vk::DependencyInfo::default().memory_barriers(&memory).image_memory_barriers(images);
        unsafe { self.cmd_pipeline_barrier2(commands, &info) }
    }
}

impl Deref for Scope<'_> {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.device.raw
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy(&self.device.raw));
    }
}

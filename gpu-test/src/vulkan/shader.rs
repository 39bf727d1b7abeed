//! A shader module with its entry point and constants.

use std::ffi::CString;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use ash::{Device, vk};

use super::device::Scope;
use crate::job::Constant;

pub struct Shader {
    module: vk::ShaderModule,
    entry_point: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    values: Vec<u8>,
}

impl Shader {
    pub fn new(scope: &mut Scope, path: &Path, entry_point: &str, constants: &[Constant]) -> Result<Self> {
        let words = ash::util::read_spv(&mut File::open(path)?)?;
        let module = unsafe { scope.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)? };
        let mut values = vec![0; 4 * constants.len()];
        let entries = (0..).step_by(4).zip(constants).map(|(offset, &Constant { id, number, value })| {
            number.write(value, &mut values[offset as usize..]);
            vk::SpecializationMapEntry { constant_id: id, offset, size: number.size() }
        });
        Ok(Self {
            module: scope.own(module, Device::destroy_shader_module),
            entry_point: CString::new(entry_point)?,
            constants: entries.collect(),
            values,
        })
    }

    pub fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.constants).data(&self.values)
    }

    pub fn stage<'a>(
        &'a self,
        stage: vk::ShaderStageFlags,
        specialization: &'a vk::SpecializationInfo,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .module(self.module)
            .name(&self.entry_point)
            .specialization_info(specialization)
    }
}

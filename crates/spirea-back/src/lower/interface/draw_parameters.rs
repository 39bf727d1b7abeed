//! The uniform buffer in which the host gives a shader what it cannot know of its draw.

use spirea_ir::{BuiltIn, Module, Scalar, Space, Type, Value};

use crate::descriptor::Source;
use crate::resource::{Field, Resource, block_type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DrawParameter {
    BaseVertex,
    BaseInstance,
    DrawIndex,
    ViewIndex,
    /// In pixels.
    ViewportSize,
    /// `InstanceIndex`, where the instances of the draw are its points.
    InstanceIndex,
    SampleCount,
    /// Those of a dispatch.
    WorkgroupCount,
}

const FIELDS: [Field; 8] = [
    ("base_vertex", Type::I32, 0),
    ("base_instance", Type::I32, 4),
    ("draw_index", Type::I32, 8),
    ("view_index", Type::I32, 12),
    ("viewport_size", Scalar::F32.times(2), 16),
    ("instance_index", Type::I32, 24),
    ("sample_count", Type::U32, 28),
    ("workgroup_count", Scalar::U32.times(3), 32),
];

/// A shader that reads only so many of the first fields declares no more.
const SHORT_LENGTHS: [usize; 2] = [4, 7];

impl DrawParameter {
    pub fn of(built_in: BuiltIn) -> Option<Self> {
        Some(match built_in {
            BuiltIn::BaseVertex => Self::BaseVertex,
            BuiltIn::BaseInstance => Self::BaseInstance,
            BuiltIn::DrawIndex => Self::DrawIndex,
            BuiltIn::ViewIndex => Self::ViewIndex,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        FIELDS[self as usize].0
    }

    pub fn ty(self) -> Type {
        FIELDS[self as usize].1
    }

    pub fn offset(self) -> u32 {
        FIELDS[self as usize].2
    }

    /// Adds the buffer to `resources`, if it is not there yet.
    pub fn read(self, m: &mut Module, resources: &mut Vec<Resource>) -> Value {
        let known = resources.iter().find(|it| it.source == Source::DrawParameters).map(|it| it.global);
        let global = known.unwrap_or_else(|| {
            let name = m.add_name("draw");
            let global = m.add_global(name, Type::Void, Space::Uniform);
            resources.push(Resource::new(global, Source::DrawParameters));
            global
        });
        let buffer = m.globals[global].place;
        let index = self as usize;
        if m.types.members(m.ty(buffer)).len() <= index {
            let length = SHORT_LENGTHS.into_iter().find(|&it| index < it).unwrap_or(FIELDS.len());
            m[buffer].ty = block_type(m, "DrawParameters", &FIELDS[..length]);
        }
        let place = m.member(buffer, index as u32);
        m.load(place)
    }
}

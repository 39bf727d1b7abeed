//! The zeroing of workgroup memory.

use spirea_spirv::grammar::{BuiltIn, MemorySemantics, StorageClass};
use spirea_spirv::{Id, Version};

use super::Emitter;
use super::globals::Global;
use super::place::Place;
use super::varyings::Interface;
use crate::constant::Const;
use crate::operator::Binary;
use crate::syntax::VariableId;
use crate::types::{Has, Numeric, Scalar, Type};

/// The invocations of a workgroup, which share the work.
#[derive(Clone, Copy)]
struct Team {
    index: Id,
    size: Id,
}

impl Emitter<'_, '_> {
    /// Whether the device does it, as every one that has Vulkan 1.3 can.
    pub(super) fn has_zeroed_workgroups(&self) -> bool {
        self.code.builder.version >= Version::V1_6
    }

    pub(super) fn zero_workgroup(&mut self, globals: &[VariableId], interface: &mut Interface) {
        let place = |&id: &VariableId| match self.globals[id] {
            Global::Variable(variable, class @ StorageClass::Workgroup) => {
                Some(Place::new(variable, class, self.module.variables[id].value.ty))
            }
            _ => None,
        };
        let places: Vec<_> = globals.iter().filter_map(place).collect();
        if places.is_empty() || self.has_zeroed_workgroups() {
            return;
        }
        let index = self.built_in_input(BuiltIn::LocalInvocationIndex, Numeric::U32, "", interface);
        let size = match interface.fixed_sizes() {
            Some(sizes) => self.code.u32(sizes.into_iter().product()),
            None => {
                let [x, y, z] = interface.sizes.map(|it| self.size_id(it));
                [y, z]
                    .into_iter()
                    .fold(x, |product, size| self.code.operate(Binary::Multiply, Numeric::U32, product, size))
            }
        };
        let mut small = Vec::new();
        places.into_iter().for_each(|place| self.zero_arrays(place, Team { index, size }, &mut small));
        if !small.is_empty() {
            let is_first = self.code.operate_by(Binary::Equal, Numeric::U32, index, 0);
            let merge = self.code.begin_if(is_first);
            small.into_iter().for_each(|place| self.zero(place));
            self.code.end_if(merge);
        }
        self.barrier(MemorySemantics::WorkgroupMemory);
    }

    /// Zeroes the arrays in `place` together, and adds what is left to `small`, which one invocation zeroes.
    fn zero_arrays(&mut self, place: Place, team: Team, small: &mut Vec<Place>) {
        let types = &self.module.types;
        let (length, element) = match place.ty {
            Type::Array(id) => (self.code.length(types[id].length), types[id].element),
            Type::Buffer(size) => (self.code.buffer_units(size), self.code.buffer_unit().into()),
            Type::Struct(_) if types.has(place.ty).contains(Has::ARRAY) => {
                for index in 0..self.parts_to_write(place.ty) {
                    let member = self.part_of(place, index);
                    self.zero_arrays(member, team, small);
                }
                return;
            }
            _ => return small.push(place),
        };
        let count = self.code.begin_count(team.index, length.unwrap_or_default(), team.size);
        let element = self.stepped(place, count.index, Some(Scalar::U32), element);
        self.zero(element);
        self.code.end_count(count);
    }

    fn zero(&mut self, place: Place) {
        let zero =
            self.code.constant(Const::Zero, if let Type::Atomic(value) = place.ty { value.into() } else { place.ty });
        self.store(place, zero);
    }
}

//! Lays a stage's inputs or outputs out over locations.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::format::Number;
use crate::host::Host;
use crate::reflection::{Kind, Member, Type};

/// What lavapipe has, through either API.
const MAX_LOCATIONS: u32 = 29;

#[derive(Default)]
pub struct Interface {
    pub locations: BTreeMap<u32, Location>,
    built_ins: Vec<String>,
    pub has_second_source: bool,
}

pub struct Location {
    pub number: Number,
    /// A bit for each component that some variable has.
    pub mask: u32,
    qualifiers: Vec<String>,
}

impl Location {
    pub fn width(&self) -> usize {
        self.mask.ilog2() as usize + 1
    }

    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|it| it == qualifier) || qualifier == "Flat" && self.number.is_integer()
    }
}

/// What a part of a variable takes from what holds it.
#[derive(Clone, Default)]
struct Inherited {
    component: u32,
    qualifiers: Vec<String>,
}

impl Interface {
    pub fn of(types: &[Type], variables: &[Member]) -> Result<Self> {
        let mut interface = Self::default();
        for variable in variables {
            interface.add_member(types, variable, Inherited::default(), &mut 0)?;
        }
        Ok(interface)
    }

    /// Adds what only WGSL says of the varyings.
    pub fn for_host(mut self, host: &Host) -> Self {
        let either = self.locations.iter_mut().filter(|it| host.takes_either_vertex(*it.0));
        either.for_each(|(_, location)| location.qualifiers.push("Either".to_owned()));
        self
    }

    /// Four floats at location 0.
    pub fn one_vector() -> Self {
        let location = Location { number: Number::F32, mask: 0b1111, qualifiers: Vec::new() };
        Self { locations: [(0, location)].into(), ..Self::default() }
    }

    pub fn has(&self, built_in: &str) -> bool {
        self.built_ins.iter().any(|it| it == built_in)
    }

    fn add_member(&mut self, types: &[Type], member: &Member, mut outer: Inherited, next: &mut u32) -> Result<()> {
        let slot = &member.slot;
        if let Some(built_in) = &slot.built_in {
            self.built_ins.push(built_in.clone());
            return Ok(());
        }
        self.has_second_source |= slot.index == Some(1);
        *next = slot.location.unwrap_or(*next);
        outer.component = slot.component.unwrap_or(outer.component);
        outer.qualifiers.extend_from_slice(&slot.qualifiers);
        self.add_type(types, &types[member.type_index], &outer, next)
    }

    fn add_type(&mut self, types: &[Type], ty: &Type, outer: &Inherited, next: &mut u32) -> Result<()> {
        let element = &types[ty.element_type_index];
        let (number, width) = match ty.kind {
            Kind::Struct => {
                return ty.members.iter().try_for_each(|it| self.add_member(types, it, outer.clone(), next));
            }
            Kind::Array | Kind::Matrix => {
                return (0..ty.length()?).try_for_each(|_| self.add_type(types, element, outer, next));
            }
            Kind::Vector => (element.number()?, ty.length()?),
            _ => (ty.number()?, 1),
        };
        ensure!(*next < MAX_LOCATIONS, "a location is beyond the device's");
        ensure!(number.size() == 4, "lavapipe has no 16-bit inputs or outputs");
        let new = || Location { number, mask: 0, qualifiers: outer.qualifiers.clone() };
        self.locations.entry(*next).or_insert_with(new).mask |= ((1 << width) - 1) << outer.component;
        *next += 1;
        Ok(())
    }
}

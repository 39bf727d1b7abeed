//! The locations and components that a Vulkan stage's inputs and outputs take.

use std::cell::OnceCell;

use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{Form, Scalar, Stages, Type, Variable};
use spirea_spirv::grammar::{Decoration, ExecutionModel, StorageClass};

use super::Interface;
use super::variables::INTERFACE_TYPE;
use crate::rules::prelude::*;

codes! {
    /// An input, an output or a tile image has no `Location`.
    ///
    /// Vulkan matches the variables of two stages by location. Each one that is not a built-in needs a `Location`,
    /// either on the variable or, for a `Block`, on every member. That of a tile image is its colour attachment.
    MISSING_LOCATION = "missing-location";
    /// A `Location` or a `Component` is where none may be.
    ///
    /// Built-ins have neither. Members have locations only in a `Block` whose variable has none, and only at its top
    /// level; all other members follow one another from their struct's location on.
    MISPLACED_LOCATION = "misplaced-location";
    /// Two inputs, or two outputs, take the same component of the same location.
    ///
    /// A location holds four 32-bit components. A matrix takes a location for each column, an array or a struct as many
    /// as its parts together, and a 64-bit vector of three or four components takes two.
    LOCATION_OVERLAP = "location-overlap";
}

/// Overlaps are looked for below this location, which is far beyond what any device has.
const LOCATION_LIMIT: u32 = 4096;
/// And in the vertex streams below this one, of which devices have four at most.
const STREAM_LIMIT: u32 = 4;

const WITH_LOCATIONS: Stages = Stages::VERTEX.or(Stages::TESSELLATION).or(Stages::GEOMETRY).or(Stages::FRAGMENT);

/// How many locations each type takes, or the type that keeps it from taking any. Worked out on first need.
#[derive(Default)]
pub(super) struct Counts(OnceCell<Vec<Count>>);

type Count = std::result::Result<u32, Obstacle>;

#[derive(Clone, Copy)]
enum Obstacle {
    NotNumeric(Id),
    /// A struct that has a `Location` on a member.
    MemberLocation(Id),
}

impl Counts {
    #[inline]
    fn of(&self, cx: &Context<'_>, ty: Type<'_>) -> Count {
        if !ty.is_array() && ty.form() != Form::Struct {
            return count(cx, ty, &[]);
        }
        let all = self.0.get_or_init(|| {
            let mut all = vec![Ok(0); cx.types().len() + 1];
            cx.types().for_each(|ty| all[ty.ordinal()] = count(cx, ty, &all));
            all
        });
        all[ty.ordinal()]
    }
}

/// `parts` has the counts of the types that `ty` is made of.
fn count(cx: &Context<'_>, ty: Type<'_>, parts: &[Count]) -> Count {
    match ty.form() {
        Form::Scalar | Form::Vector if ty.scalar() != Scalar::Bool => Ok(components(ty).div_ceil(4)),
        Form::Matrix => Ok(ty.count().saturating_mul(components(ty.element()).div_ceil(4))),
        Form::Array => Ok(parts[ty.element().ordinal()]?.saturating_mul(length(ty))),
        Form::Struct if cx.on_any_member(ty, Decoration::Location).is_some() => Err(Obstacle::MemberLocation(ty.id())),
        Form::Struct => ty.members().try_fold(0, |sum, member| Ok(parts[member.ordinal()]?.saturating_add(sum))),
        _ => Err(Obstacle::NotNumeric(ty.id())),
    }
}

/// The 32-bit components of a scalar or a vector.
fn components(ty: Type<'_>) -> u32 {
    ty.count().max(1).saturating_mul(if ty.bits() == 64 { 2 } else { 1 })
}

/// A length that a specialization constant sets is at least 1.
fn length(array: Type<'_>) -> u32 {
    array.length().map_or(1, |length| length.try_into().unwrap_or(u32::MAX))
}

/// The locations that one variable, or one member of its block, takes.
#[derive(Clone, Copy)]
struct Claim {
    variable: Id,
    /// Which of 16 separate sets of locations it is in: the sum of some of the constants below.
    space: u32,
    first: u32,
    count: u32,
    component: u32,
    /// The components of each scalar or vector in it, or 4 where it takes whole locations.
    width: u32,
}

const OUTPUT: u32 = 1;
const PATCH: u32 = 2;
/// Times the `Index` of a fragment output or the `Stream` of a geometry output.
const STREAM: u32 = 4;
/// No input is in a stream, so this space is free.
const TILE_IMAGES: u32 = STREAM;

impl Claim {
    /// Each location with a bit for each component taken, shifted to the four bits of its space.
    fn masks(self) -> impl Iterator<Item = (u32, u64)> {
        let stride = self.width.div_ceil(4);
        (self.first..self.first.saturating_add(self.count).min(LOCATION_LIMIT)).map(move |location| {
            let width = (self.width - (location - self.first) % stride * 4).min(4);
            let run = (1 << width) - 1;
            let components = (run << self.component.min(4)) & 0xF;
            (location, components << (self.space * 4))
        })
    }
}

struct Assignment<'a, 'v> {
    interface: &'a Interface<'v>,
    counts: &'a Counts,
    claims: SmallVec<[Claim; 16]>,
    /// For each location, the union of the claims' masks.
    taken: SmallVec<[u64; 32]>,
}

pub(super) fn check<'v>(interface: &Interface<'v>, counts: &Counts, errors: &mut Errors<'v>) {
    let has_locations = WITH_LOCATIONS.contains(interface.entry.model);
    let mut assignment = Assignment { interface, counts, claims: SmallVec::new(), taken: SmallVec::new() };
    let results = interface.variables.iter().map(|&variable| match variable.class {
        StorageClass::Input | StorageClass::Output => assignment.assign(variable, has_locations),
        StorageClass::TileImageEXT => assignment.assign_tile_image(variable),
        _ => Ok(()),
    });
    errors.check_each(results.map(|result| result.refine(|error| interface.mention(error))));
}

/// Whether the outermost array of a variable runs over vertices, not over locations.
fn is_per_vertex(cx: &Context<'_>, model: ExecutionModel, variable: Variable<'_>) -> bool {
    let has = |kind| cx.decorations.has(variable.id, kind);
    let is_input = variable.class == StorageClass::Input;
    match model {
        ExecutionModel::TessellationControl => !has(Decoration::Patch),
        ExecutionModel::TessellationEvaluation => is_input && !has(Decoration::Patch),
        ExecutionModel::Geometry => is_input,
        ExecutionModel::Fragment => is_input && has(Decoration::PerVertexKHR),
        _ => false,
    }
}

impl Assignment<'_, '_> {
    fn assign(&mut self, variable: Variable<'_>, has_locations: bool) -> Result {
        let (cx, Variable { id, inst, class, mut ty }) = (self.interface.cx, variable);
        let mut location = None;
        let mut component = None;
        let mut is_built_in = false;
        let model = self.interface.entry.model;
        let mut stream = 0;
        let mut space = if class == StorageClass::Output { OUTPUT } else { 0 };
        for applied in cx.decorations.of(id) {
            match applied.kind {
                Decoration::Location => location = Some(applied),
                Decoration::Component => component = Some(applied),
                Decoration::BuiltIn => is_built_in = true,
                Decoration::Patch => space |= PATCH,
                Decoration::Index if applied.value == 1 => stream = 1,
                Decoration::Stream if (model, class) == (ExecutionModel::Geometry, StorageClass::Output) => {
                    stream = applied.value;
                }
                _ => {}
            }
        }
        let space = space.saturating_add(stream.saturating_mul(STREAM));
        if ty.is_array() && is_per_vertex(cx, model, variable) {
            ty = ty.element();
        }
        if is_built_in || cx.on_any_member(ty, Decoration::BuiltIn).is_some() {
            let Some(applied) = location.or(component) else { return Ok(()) };
            let message = format_args!("{id} is built in, so it cannot have a `{}`", applied.kind);
            let error =
                error(inst.place_of_result(), MISPLACED_LOCATION, message).vuid("StandaloneSpirv-Location-04915");
            return Err(error.related(cx.inst(applied.instruction), "decorated here"));
        }
        if !has_locations {
            return Ok(());
        }
        if let Some(location) = location {
            return self.claim(variable, space, ty, location.value, component.map_or(0, |it| it.value));
        }
        ensure!(cx.decorations.has(ty.id(), Decoration::Block), inst.place_of_result(), MISSING_LOCATION,
            "the {class} variable {id} has no `Location`";
            .vuid(format_args!("StandaloneSpirv-Location-0491{}", if ty.form() == Form::Struct { 7 } else { 6 })));
        for (member, member_type) in (0..).zip(ty.members()) {
            let value = |kind| cx.decorations.member_value(ty.id(), member, kind);
            let Some(location) = value(Decoration::Location) else {
                let label = cx.member_label(ty.id(), member);
                let message = format_args!("{label} of {ty} has no `Location`, and neither has its variable {id}");
                return Err(error(cx.place_of(ty.id(), Some(member)), MISSING_LOCATION, message))
                    .vuid("StandaloneSpirv-Location-04919");
            };
            self.claim(variable, space, member_type, location, value(Decoration::Component).unwrap_or(0))?;
        }
        Ok(())
    }

    fn claim(&mut self, variable: Variable<'_>, space: u32, ty: Type<'_>, first: u32, component: u32) -> Result {
        let cx = self.interface.cx;
        let count = self.counts.of(cx, ty).map_err(|obstacle| obstacle_error(cx, variable.id, obstacle))?;
        let (component, width) = match ty.without_arrays() {
            inner if matches!(inner.form(), Form::Scalar | Form::Vector) => (component, components(inner)),
            _ => (0, 4),
        };
        let number = if variable.class == StorageClass::Input { 8721 } else { 8722 };
        self.take(Claim { variable: variable.id, space, first, count, component, width })
            .vuid(format_args!("StandaloneSpirv-OpEntryPoint-{number:05}"))
    }

    #[cold]
    fn assign_tile_image(&mut self, Variable { id, .. }: Variable<'_>) -> Result {
        let Some(first) = self.interface.cx.decorations.value(id, Decoration::Location) else { return Ok(()) };
        self.take(Claim { variable: id, space: TILE_IMAGES, first, count: 1, component: 0, width: 4 })
            .vuid("StandaloneSpirv-TileImageEXT-08723")
    }

    #[inline]
    fn take(&mut self, claim: Claim) -> Result {
        if claim.space >= STREAM * STREAM_LIMIT {
            return Ok(());
        }
        self.claims.push(claim);
        for (location, mask) in claim.masks() {
            while self.taken.len() <= location as usize {
                self.taken.push(0);
            }
            let shared = self.taken[location as usize] & mask;
            if shared != 0 {
                return Err(self.overlap(claim.variable, location, shared));
            }
            self.taken[location as usize] |= mask;
        }
        Ok(())
    }

    #[cold]
    fn overlap(&self, id: Id, location: u32, shared: u64) -> Diagnostic {
        let cx = self.interface.cx;
        let bit = shared.trailing_zeros();
        let is_owner = |claim: &&Claim| claim.masks().any(|(at, mask)| at == location && mask & (1 << bit) != 0);
        let other = self.claims.iter().find(is_owner).map_or(id, |claim| claim.variable);
        let rivals = if other == id { format!("two members of {id}") } else { format!("{other} and {id}") };
        let message = format_args!("{rivals} both take component {} of location {location}", bit % 4);
        let decorations = [other, id].into_iter().filter_map(|id| cx.applied(id, Decoration::Location));
        decorations.fold(error(self.interface.place_of(id), LOCATION_OVERLAP, message), |error, applied| {
            error.related(cx.inst(applied.instruction), format_args!("{} starts here", applied.target))
        })
    }
}

#[cold]
fn obstacle_error(cx: &Context<'_>, variable: Id, obstacle: Obstacle) -> Diagnostic {
    let error = match obstacle {
        Obstacle::NotNumeric(ty) => {
            let message = format_args!("{variable} holds {ty}, which is not made of numbers and so has no location");
            error(cx.place_of(if cx.ty(ty).exists() { ty } else { variable }, None), INTERFACE_TYPE, message)
        }
        Obstacle::MemberLocation(ty) => {
            let member = cx.on_any_member(cx.ty(ty), Decoration::Location).and_then(|it| it.member).unwrap_or(0);
            let label = cx.member_label(ty, member);
            let message = format_args!("{label} of {ty} cannot have a `Location`, because the whole struct has one");
            error(cx.place_of(ty, Some(member)), MISPLACED_LOCATION, message).vuid("StandaloneSpirv-Location-04918")
        }
    };
    error.related(cx.place_of(variable, None), "the variable")
}

//! Locations, bindings and constant ids: that each declaration has what it needs, and that none overlap.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Version;

use super::Checker;
use super::maxima::maximum;
use super::rules::rule;
use crate::codes;
use crate::extensions::Extension;
use crate::ids::VariableId;
use crate::options::Stage;
use crate::qualifiers::{Flags, Qualifiers, Slot, Storage};
use crate::source::{Report, Span};
use crate::tree::Variable;
use crate::types::{Contents, Scalar, Size, Type};

const LOCATIONS: u32 = 4096;

/// What has taken a location, or some of its components.
#[derive(Clone, Copy)]
struct Claim {
    components: u8,
    scalar: Option<Scalar>,
    interpolation: Flags,
    span: Span,
}

/// Locations overlap only within one of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Input,
    /// With the index of dual-source blending.
    Output(u32),
    Payload,
    Callable,
    Tile,
}

#[derive(Default)]
pub(super) struct Slots {
    locations: FxHashMap<(Space, u32), Claim>,
    constant_ids: FxHashMap<u32, Span>,
    /// The variables that wait for a free location or binding.
    unplaced: Vec<VariableId>,
    /// The storages of which there can be only one variable, and where that is.
    singles: Vec<(Storage, Span)>,
    /// Whether the first `shared` variable is a block, and where it is.
    first_shared: Option<(bool, Span)>,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self { locations: FxHashMap::with_capacity_and_hasher(14, Default::default()), ..Self::default() }
    }
}

fn space(storage: Storage, qualifiers: &Qualifiers) -> Option<Space> {
    Some(match storage {
        Storage::Input => Space::Input,
        Storage::Output => Space::Output(qualifiers.get(Slot::Index).unwrap_or(0)),
        Storage::RayPayload | Storage::IncomingRayPayload => Space::Payload,
        Storage::CallableData | Storage::IncomingCallableData => Space::Callable,
        Storage::TileImage => Space::Tile,
        _ => return None,
    })
}

impl Checker<'_> {
    /// Checks the place of a new global variable among the others.
    pub(super) fn join_interface(&mut self, id: VariableId) {
        let Variable { storage, span, qualifiers, .. } = self.shader[id];
        self.fit_arrayed(id, span);
        match storage {
            _ if self.shader[id].ty == Type::Error => {}
            Storage::Uniform | Storage::Buffer => self.bind(id),
            Storage::Shared => self.share(id),
            Storage::PushConstant
            | Storage::ShaderRecord
            | Storage::TaskPayload
            | Storage::HitAttribute
            | Storage::IncomingRayPayload
            | Storage::IncomingCallableData => {
                if let Some(&(_, first)) = self.slots.singles.iter().find(|(known, _)| *known == storage) {
                    let report = Report::invalid(
                        codes::REDECLARED,
                        span,
                        format!("the shader already has {}", rule(storage).noun),
                    );
                    self.report(report.related(first, "declared here"));
                }
                self.slots.singles.push((storage, span));
            }
            _ => {}
        }
        if storage == Storage::Output {
            self.capture(id);
        }
        if let Some(space) = space(storage, &qualifiers) {
            self.locate(id, space);
        }
    }

    fn bind(&mut self, id: VariableId) {
        let needs_binding = self.holds(self.shader[id].ty, Contents::OPAQUE | Contents::SPIRV)
            || self.shader.types.block(self.shader[id].ty).is_some();
        if self.shader[id].is_in_heap() {
            return self.put_in_heap(id);
        }
        let Variable { ty, span, .. } = self.shader[id];
        if needs_binding && ty.is_array() && self.shader.types.part(ty, 0).is_array() {
            let report = Report::invalid(codes::NOT_VULKAN, span, "Vulkan has no arrays of arrays of resources");
            self.report(report.help("use one dimension, and compute the index"));
        }
        let has_heaps = self.has(Extension::EXT_descriptor_heap, span);
        let qualifiers = &mut self.shader[id].qualifiers;
        qualifiers.take(Slot::Location);

        qualifiers.set(Slot::Set, qualifiers.get(Slot::Set).unwrap_or(0));
        if qualifiers.has(Slot::Binding) || !needs_binding {
        } else if self.options.auto_map_bindings {
            self.slots.unplaced.push(id);
        } else if has_heaps {
            // The host may map one binding to the whole heap.
            qualifiers.set(Slot::Binding, 0);
        } else {
            let report = Report::invalid(codes::SLOT, span, "this resource has no binding");
            self.report(report.help("add `layout(binding = N)`, or pass `--auto-map-bindings`"));
        }
    }

    /// Blocks of `shared` memory all start at its first byte, which leaves no place for other variables.
    fn share(&mut self, id: VariableId) {
        let (is_block, span) = (self.shader.types.block(self.shader[id].ty).is_some(), self.shader[id].span);
        if is_block {
            self.require_spirv(Version::V1_4, span, "a `shared` block");
        }
        let (first_is_block, first) = *self.slots.first_shared.get_or_insert((is_block, span));
        if first_is_block != is_block {
            let report =
                Report::invalid(codes::DECLARATION, span, "either all `shared` variables are in blocks, or none is");
            self.report(report.related(first, "this is of the other kind"));
        }
    }

    fn put_in_heap(&mut self, id: VariableId) {
        let Variable { ty, span, .. } = self.shader[id];

        self.shader.prefers_storage_buffer_class = true;
        if self.shader.types.part(ty, 0).is_array() {
            self.report(Report::unsupported(
                codes::UNSUPPORTED,
                span,
                "an array of arrays in a descriptor heap is not supported",
            ));
        }
        self.require_spirv(Version::V1_2, span, "a descriptor heap");
    }

    /// The type whose locations a variable takes: that of one vertex.
    fn located_type(&self, id: VariableId) -> Type {
        let variable = &self.shader[id];
        if self.is_arrayed(variable) { self.shader.types.part(variable.ty, 0) } else { variable.ty }
    }

    fn locate(&mut self, id: VariableId, space: Space) {
        let Variable { span, qualifiers, .. } = self.shader[id];
        let (ty, types) = (self.located_type(id), &self.shader.types);
        let members = types.block(ty).map_or(&[][..], |(block, _)| &types[block].members);
        let is_varying = matches!(space, Space::Input | Space::Output(_));
        let is_color = self.stage == Stage::Fragment && matches!(space, Space::Output(_));
        if members.first().is_some_and(|member| member.qualifiers.has(Slot::Location)) {
            let members = members.to_vec();
            if ty.is_array() {
                self.error(codes::SLOT, members[0].span, "the members of an array of blocks cannot have locations");
            }
            members.iter().for_each(|member| self.claim(space, member.ty, &member.qualifiers, member.span));
        } else if let Some(location) = qualifiers.get(Slot::Location) {
            if is_color && location >= maximum("gl_MaxDrawBuffers", 0) {
                self.error(codes::SLOT, span, "the location of a color must be below `gl_MaxDrawBuffers`");
            }
            self.claim(space, if is_varying || space == Space::Tile { ty } else { Type::FLOAT }, &qualifiers, span);
        } else if qualifiers.has(Slot::Component) || qualifiers.has(Slot::Index) {
            self.error(codes::SLOT, span, "a `component` or an `index` needs a `location`");
        } else if !is_varying || !qualifiers.spirv.is_empty() || ty == Type::Error {
        } else if self.options.auto_map_locations {
            self.slots.unplaced.push(id);
        } else {
            let report = Report::invalid(
                codes::SLOT,
                span,
                format!("this {} has no location", if space == Space::Input { "input" } else { "output" }),
            );
            self.report(report.help("add `layout(location = N)`, or pass `--auto-map-locations`"));
        }
    }

    /// An array that had no size has claimed the locations of only its first element.
    pub(super) fn claim_later_elements(&mut self, id: VariableId, element: Type, size: Size) {
        let Variable { storage, mut qualifiers, span, .. } = self.shader[id];
        if let (Some(first), Some(count @ 2..)) = (qualifiers.get(Slot::Location), size.fixed())
            && let Some(space @ (Space::Input | Space::Output(_))) = space(storage, &qualifiers)
            && !self.is_arrayed(&self.shader[id])
        {
            qualifiers.set(Slot::Location, first.saturating_add(self.shader.types.locations(element)));
            let rest = self.shader.types.array_of(element, Size::new(count - 1));
            self.claim(space, rest, &qualifiers, span);
        }
    }

    fn claim(&mut self, space: Space, ty: Type, qualifiers: &Qualifiers, span: Span) {
        let (first, count) = (qualifiers.get(Slot::Location).unwrap_or(0), self.shader.types.locations(ty));
        let innermost = self.shader.types.innermost(ty);
        let component = qualifiers.get(Slot::Component);
        let is_wide = self.holds(ty, Contents::WIDE);
        let width = innermost.components().filter(|_| !innermost.is_matrix()).map(|count| count << u32::from(is_wide));
        let problem = match (component, width) {
            _ if first.saturating_add(count) > LOCATIONS => Some("this takes more locations than there are"),
            (Some(_), None) => Some("only scalars, vectors and arrays of them can have a `component`"),
            (Some(component), Some(width)) if component + width > 4 => {
                Some("this does not fit in the components that are left")
            }
            (Some(component), _) if is_wide && component % 2 == 1 => {
                Some("a 64-bit type must start at component 0 or 2")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return self.error(codes::SLOT, span, problem);
        }
        let scalar = if let Type::Image(image) = innermost { Some(image.texel) } else { innermost.scalar() };
        // Signed and unsigned integers may share a location.
        let scalar = scalar.map(|it| {
            if it.is_unsigned() && self.stage == Stage::Fragment && space == Space::Input {
                Scalar::integer(it.bits(), true)
            } else {
                it
            }
        });
        let interpolation = qualifiers.flags & ((Flags::INTERPOLATION - Flags::SMOOTH) | Flags::AUXILIARY);
        for step in 0..count {
            let width = width.map_or(4, |width| if width > 4 && step % 2 == 1 { width - 4 } else { width.min(4) });
            let claim = Claim { components: ((1 << width) - 1) << component.unwrap_or(0), scalar, interpolation, span };
            let location = first + step;
            let sibling = match space {
                Space::Tile => Some(Space::Output(0)),
                Space::Output(0) if self.stage == Stage::Fragment => Some(Space::Tile),
                _ => None,
            };
            let alias = sibling
                .and_then(|sibling| self.slots.locations.get(&(sibling, location)))
                .filter(|it| it.scalar != scalar)
                .copied();
            let taken = self.slots.locations.entry((space, location)).or_insert(Claim { components: 0, ..claim });
            let message = if taken.components & claim.components != 0 {
                format!("location {location} is already taken")
            } else if (taken.scalar, taken.interpolation) != (scalar, interpolation) || alias.is_some() {
                format!("all that shares location {location} must have the same component type and interpolation")
            } else {
                taken.components |= claim.components;
                continue;
            };
            let other = alias.unwrap_or(*taken).span;
            return self.report(Report::invalid(codes::SLOT, span, message).related(other, "this has it too"));
        }
    }

    pub(super) fn claim_constant_id(&mut self, id: VariableId) {
        let variable = &self.shader[id];
        if let Some(constant_id) = variable.qualifiers.get(Slot::ConstantId).filter(|_| !variable.name.is_empty())
            && let Some(first) = self.slots.constant_ids.insert(constant_id, variable.span)
        {
            let report =
                Report::invalid(codes::SLOT, variable.span, format!("the constant id {constant_id} is already taken"));
            self.report(report.related(first, "this has it too"));
        }
    }

    /// Gives the lowest free slots, in order, to the variables that have none.
    pub(super) fn finish_slots(&mut self) {
        self.finish_capture();
        if self.slots.unplaced.is_empty() {
            return;
        }
        let slot_of = |qualifiers: &Qualifiers| qualifiers.get(Slot::Set).zip(qualifiers.get(Slot::Binding));
        let bound: FxHashSet<_> = self.shader.variables.iter().filter_map(|it| slot_of(&it.qualifiers)).collect();
        let is_color = |it: &&Variable| it.storage == Storage::Output && it.qualifiers.built_in.is_none();
        let needs_color_locations = self.version.is_es()
            && self.stage == Stage::Fragment
            && self.shader.variables.iter().filter(is_color).count() > 1;
        let (mut next_binding, mut next_location) = (FxHashMap::default(), FxHashMap::default());
        for id in std::mem::take(&mut self.slots.unplaced) {
            if self.has_given_up() {
                return;
            }
            let Variable { storage, qualifiers, span, .. } = self.shader[id];
            if storage == Storage::Output && needs_color_locations {
                self.error(codes::SLOT, span, "in GLSL ES each of several outputs of this stage needs a location");
            } else if let Some(space) = space(storage, &qualifiers) {
                let ty = self.located_type(id);
                let count = self.shader.types.locations(ty).min(LOCATIONS);
                let next: &mut u32 = next_location.entry(space).or_default();
                while let Some(taken) =
                    (*next..*next + count).rfind(|&it| self.slots.locations.contains_key(&(space, it)))
                {
                    *next = taken + 1;
                }
                self.shader[id].qualifiers.set(Slot::Location, *next);
                self.claim(space, ty, &self.shader[id].qualifiers.clone(), span);
            } else {
                let set = qualifiers.get(Slot::Set).unwrap_or(0);
                let free = next_binding.entry(set).or_insert(0..).find(|&binding| !bound.contains(&(set, binding)));
                self.shader[id].qualifiers.set(Slot::Binding, free.unwrap_or(0));
            }
        }
    }
}

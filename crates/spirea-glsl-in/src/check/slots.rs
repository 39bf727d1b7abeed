//! Locations, bindings and constant ids: that each declaration has what it needs, and that none overlap.

use rustc_hash::FxHashMap;
use spirea_arena::SmallMap;
use spirea_spirv::Version;

use super::bindings::Bindings;
use super::context::Context;
use super::maxima::maximum;
use super::rules::rule;
use crate::codes;
use crate::extensions::Extension;
use crate::ids::VariableId;
use crate::options::Stage;
use crate::qualifiers::{Flags, Qualifiers, Slot, Storage};
use crate::source::{Report, Span};
use crate::tree::{Shader, Variable};
use crate::types::{Contents, Scalar, Size, StructId, Type};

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
    HitObject,
    Tile,
}

#[derive(Default)]
pub(super) struct Slots {
    locations: SmallMap<(Space, u32), Claim, 16>,
    constant_ids: FxHashMap<u32, Span>,
    pub bindings: Bindings,
    /// The variable and the type of the block of loose uniforms.
    pub default_block: Option<(VariableId, StructId)>,
    /// The variables that wait for a free location.
    unplaced: Vec<VariableId>,
    /// The storages of which there can be only one variable, and where that is.
    singles: Vec<(Storage, Span)>,
    /// Whether the first `shared` variable is a block, and where it is.
    first_shared: Option<(bool, Span)>,
}

fn space(storage: Storage, qualifiers: &Qualifiers) -> Option<Space> {
    Some(match storage {
        Storage::Input => Space::Input,
        Storage::Output => Space::Output(qualifiers.get(Slot::Index).unwrap_or(0)),
        Storage::RayPayload | Storage::IncomingRayPayload => Space::Payload,
        Storage::CallableData | Storage::IncomingCallableData => Space::Callable,
        Storage::HitObjectAttribute(_) => Space::HitObject,
        Storage::TileImage => Space::Tile,
        _ => return None,
    })
}

impl Slots {
    /// Checks the binding of a new global variable, and that its storage has room for it.
    pub(super) fn place(&mut self, shader: &mut Shader, cx: &mut Context, id: VariableId) {
        let Variable { storage, span, .. } = shader[id];
        match storage {
            _ if shader[id].ty.is_error() => {}
            Storage::Uniform | Storage::Buffer if shader[id].is_in_heap() => put_in_heap(shader, cx, id),
            Storage::Uniform | Storage::Buffer => self.bindings.bind(shader, cx, id),
            Storage::Shared => self.share(shader, cx, id),
            Storage::PushConstant if cx.has(Extension::NV_push_constant_bank, span) => {}
            Storage::PushConstant
            | Storage::ShaderRecord
            | Storage::TaskInput
            | Storage::TaskOutput
            | Storage::TaskPayload
            | Storage::HitAttribute
            | Storage::IncomingRayPayload
            | Storage::IncomingCallableData => {
                if let Some(&(_, first)) = self.singles.iter().find(|(known, _)| *known == storage) {
                    let message = format!("the shader already has {}", rule(storage).noun);
                    let report = Report::invalid(codes::REDECLARED, span, message);
                    cx.report(report.related(first, "declared here"));
                }
                self.singles.push((storage, span));
            }
            _ => {}
        }
    }

    /// Blocks of `shared` memory all start at its first byte, which leaves no place for other variables.
    fn share(&mut self, shader: &Shader, cx: &mut Context, id: VariableId) {
        let is_block = shader.types.block(shader[id].ty).is_some();
        let span = shader[id].span;
        if is_block {
            cx.require_spirv(Version::V1_4, span, "a `shared` block");
        }
        let (first_is_block, first) = *self.first_shared.get_or_insert((is_block, span));
        if first_is_block != is_block {
            let report =
                Report::invalid(codes::DECLARATION, span, "either all `shared` variables are in blocks, or none is");
            cx.report(report.related(first, "this is of the other kind"));
        }
    }

    /// Claims the locations of a new global variable, if its storage has any.
    pub(super) fn locate(&mut self, shader: &Shader, cx: &mut Context, id: VariableId) {
        let Variable { storage, span, ref qualifiers, .. } = shader[id];
        let Some(space) = space(storage, qualifiers) else { return };
        let ty = located_type(shader, cx, id);
        let types = &shader.types;
        let members = types.block(ty).map_or(&[][..], |(block, _)| &types[block].members);
        let is_varying = matches!(space, Space::Input | Space::Output(_));
        let is_color = cx.stage == Stage::Fragment && matches!(space, Space::Output(_));
        if members.first().is_some_and(|member| member.qualifiers.has(Slot::Location)) {
            let members = members.to_vec();
            if ty.is_array() {
                cx.error(codes::SLOT, members[0].span, "the members of an array of blocks cannot have locations");
            }
            members.iter().for_each(|member| self.claim(shader, cx, space, member.ty, &member.qualifiers, member.span));
        } else if let Some(location) = qualifiers.get(Slot::Location) {
            if is_color && location > 0 && location >= maximum("gl_MaxDrawBuffers", 0) {
                cx.error(codes::SLOT, span, "the location of a color must be below `gl_MaxDrawBuffers`");
            }
            self.claim(
                shader,
                cx,
                space,
                if is_varying || space == Space::Tile { ty } else { Type::FLOAT },
                qualifiers,
                span,
            );
        } else if qualifiers.has(Slot::Component) || qualifiers.has(Slot::Index) {
            cx.error(codes::SLOT, span, "a `component` or an `index` needs a `location`");
        } else if !is_varying || !qualifiers.spirv.is_empty() || ty.is_error() {
        } else if cx.options.auto_map_locations {
            self.unplaced.push(id);
        } else {
            let message = format!("this {} has no location", if space == Space::Input { "input" } else { "output" });
            let report = Report::invalid(codes::SLOT, span, message);
            cx.report(report.help("add `layout(location = N)`, or pass `--auto-map-locations`"));
        }
    }

    /// An array that had no size has claimed the locations of only its first element.
    pub(super) fn claim_later_elements(
        &mut self,
        shader: &mut Shader,
        cx: &mut Context,
        id: VariableId,
        element: Type,
        size: Size,
    ) {
        let Variable { storage, mut qualifiers, span, .. } = shader[id];
        if let (Some(first), Some(count @ 2..)) = (qualifiers.get(Slot::Location), size.fixed())
            && let Some(space @ (Space::Input | Space::Output(_))) = space(storage, &qualifiers)
            && !shader.is_arrayed(cx.stage, &shader[id])
        {
            qualifiers.set(Slot::Location, first.saturating_add(shader.types.locations(element)));
            let rest = shader.types.array_of(element, Size::new(count - 1));
            self.claim(shader, cx, space, rest, &qualifiers, span);
        }
    }

    fn claim(
        &mut self,
        shader: &Shader,
        cx: &mut Context,
        space: Space,
        ty: Type,
        qualifiers: &Qualifiers,
        span: Span,
    ) {
        let ty = shader.types.in_one_view(ty, qualifiers.flags);
        let first = qualifiers.get(Slot::Location).unwrap_or(0);
        let count = shader.types.locations(ty);
        let innermost = shader.types.innermost(ty);
        let component = qualifiers.get(Slot::Component);
        let is_wide = shader.holds(ty, Contents::WIDE);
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
            return cx.error(codes::SLOT, span, problem);
        }
        let scalar = if let Type::Image(image) = innermost { Some(image.texel) } else { innermost.scalar() };
        // Signed and unsigned integers may share a location.
        let scalar = scalar.map(|it| {
            if it.is_unsigned() && cx.stage == Stage::Fragment && space == Space::Input {
                Scalar::integer(it.bits(), true)
            } else {
                it
            }
        });
        let interpolation = qualifiers.flags & ((Flags::INTERPOLATION - Flags::SMOOTH) | Flags::AUXILIARY);
        for step in 0..count {
            let width = match width {
                // A wide vector runs on into every second location.
                Some(width @ 5..) if step % 2 == 1 => width - 4,
                Some(width) => width.min(4),
                None => 4,
            };
            let components = ((1 << width) - 1) << component.unwrap_or(0);
            let claim = Claim { components, scalar, interpolation, span };
            let location = first + step;
            let sibling = match space {
                Space::Tile => Some(Space::Output(0)),
                Space::Output(0) if cx.stage == Stage::Fragment => Some(Space::Tile),
                _ => None,
            };
            let alias = sibling
                .and_then(|sibling| self.locations.get((sibling, location)))
                .filter(|it| it.scalar != scalar)
                .copied();
            let taken = self.locations.get_or_insert((space, location), Claim { components: 0, ..claim });
            let message = if taken.components & claim.components != 0 {
                format!("location {location} is already taken")
            } else if (taken.scalar, taken.interpolation) != (scalar, interpolation) || alias.is_some() {
                format!("all that shares location {location} must have the same component type and interpolation")
            } else {
                taken.components |= claim.components;
                continue;
            };
            let other = alias.unwrap_or(*taken).span;
            return cx.report(Report::invalid(codes::SLOT, span, message).related(other, "this has it too"));
        }
    }

    pub(super) fn claim_constant_id(&mut self, shader: &Shader, cx: &mut Context, id: VariableId) {
        let variable = &shader[id];
        if let Some(constant_id) = variable.qualifiers.get(Slot::ConstantId).filter(|_| !variable.name.is_empty())
            && let Some(first) = self.constant_ids.insert(constant_id, variable.span)
        {
            let report =
                Report::invalid(codes::SLOT, variable.span, format!("the constant id {constant_id} is already taken"));
            cx.report(report.related(first, "this has it too"));
        }
    }

    /// Gives the lowest free slots, in order, to the variables that have none.
    pub(super) fn finish(&mut self, shader: &mut Shader, cx: &mut Context) {
        self.bindings.finish(shader, cx);
        if self.unplaced.is_empty() {
            return;
        }
        let is_color = |it: &&Variable| it.storage == Storage::Output && it.qualifiers.built_in.is_none();
        let needs_color_locations =
            cx.version.is_es() && cx.stage == Stage::Fragment && shader.variables.iter().filter(is_color).count() > 1;
        let mut next_location = FxHashMap::default();
        for id in std::mem::take(&mut self.unplaced) {
            if cx.has_given_up() {
                return;
            }
            let Variable { storage, qualifiers, span, .. } = shader[id];
            if storage == Storage::Output && needs_color_locations {
                cx.error(codes::SLOT, span, "in GLSL ES each of several outputs of this stage needs a location");
            } else if let Some(space) = space(storage, &qualifiers) {
                let ty = located_type(shader, cx, id);
                let count = shader.types.locations(ty).min(LOCATIONS);
                let next: &mut u32 = next_location.entry(space).or_default();
                while let Some(taken) = (*next..*next + count).rfind(|&it| self.locations.contains((space, it))) {
                    *next = taken + 1;
                }
                shader[id].qualifiers.set(Slot::Location, *next);
                self.claim(shader, cx, space, ty, &shader[id].qualifiers.clone(), span);
            }
        }
    }
}

#[cold]
fn put_in_heap(shader: &mut Shader, cx: &mut Context, id: VariableId) {
    let Variable { ty, span, .. } = shader[id];

    shader.prefers_storage_buffer_class = true;
    if shader.types.part(ty, 0).is_array() {
        cx.report(Report::unsupported(
            codes::UNSUPPORTED,
            span,
            "an array of arrays in a descriptor heap is not supported",
        ));
    }
    cx.require_spirv(Version::V1_2, span, "a descriptor heap");
}

/// The type whose locations a variable takes: that of one vertex.
fn located_type(shader: &Shader, cx: &Context, id: VariableId) -> Type {
    let variable = &shader[id];
    if shader.is_arrayed(cx.stage, variable) { shader.types.part(variable.ty, 0) } else { variable.ty }
}

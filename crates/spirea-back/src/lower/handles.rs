//! Finds how each texture and sampler is used, and gives a sampler a variable for each of its roles.

use smallvec::SmallVec;
use spirea_ir::{Arena, FunctionId, GlobalId, Image, ImageArgs, Inst, Module, Op, Space, Texture, Type, Value};

use super::nearest;
use crate::descriptor::{Part, Source};
use crate::resource::{Resource, SamplerRole};

pub fn takes_sampler(op: Image) -> bool {
    matches!(op, Image::Sample | Image::SampleProjected | Image::Gather)
}

/// How the shader uses one texture, one sampler, or both halves of a combined one.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// The origin of its first use.
    pub first: Option<u32>,
    pub is_compared: bool,
    /// It is sampled with a bias or gradients, and not to compare.
    pub is_biased: bool,
    /// A component other than the first is gathered.
    pub has_color_gathered: bool,
    /// It is sampled with any operand but a coordinate.
    pub has_sample_operands: bool,
    /// Its levels are counted, or one other than 0 is named.
    pub has_levels: bool,
    pub is_read: bool,
    pub is_written: bool,
}

/// One instruction that reads a texture through a sampler.
pub struct Sample {
    texture: GlobalId,
    sampler: GlobalId,
    op: Image,
    compares: bool,
}

/// What one global became.
#[derive(Clone, Copy, Default)]
pub struct LoweredHandle {
    pub texture: Option<Texture>,
    /// A sampler for each [`SamplerRole`] that it has.
    pub samplers: [Value; SamplerRole::ALL.len()],
    pub is_written: bool,
    pub can_be_filtered: bool,
}

impl LoweredHandle {
    /// The role of a sampler that reads this texture.
    pub fn role(&self, op: Image, compares: bool) -> SamplerRole {
        match (compares, self.can_be_filtered) {
            _ if op != Image::Gather && self.texture.is_some_and(|it| it.texel.is_integer()) => SamplerRole::State,
            (true, _) => SamplerRole::Comparison,
            (false, true) => SamplerRole::Filtering,
            (false, false) => SamplerRole::NonFiltering,
        }
    }
}

/// Returns the functions that have an image instruction too.
pub fn find_uses(m: &Module) -> (Arena<GlobalId, Uses>, Vec<Sample>, SmallVec<[FunctionId; 4]>) {
    let mut users = SmallVec::new();
    let mut all = m.globals.side_table::<Uses>();
    let mut all_samples = Vec::new();
    m.visit_all(|function, value| {
        let Op::Image(op) = m.op(value) else { return };
        if users.last() != Some(&function) {
            users.push(function);
        }
        let args = ImageArgs::from_operands(m.args(value));
        let (texture, sampler) = m.texture_and_sampler(args.image);
        let has = |operands: &[Value]| operands.iter().any(|&operand| operand != Value::NONE);
        let compares = has(&[args.reference]);
        let samples = takes_sampler(op);
        if let Some(uses) = m.global_of(texture).map(|global| &mut all[global]) {
            uses.first.get_or_insert(m[value].origin);
            uses.is_compared |= compares;
            uses.is_biased |= !compares && has(&[args.bias, args.gradient_x]);
            uses.has_color_gathered |= m.constant_index(args.component) > Some(0);
            uses.has_sample_operands |=
                samples && has(&[args.bias, args.level, args.gradient_x, args.offset, args.reference]);
            uses.has_levels |= op == Image::Levels || has(&[args.level]) && m.constant_index(args.level) != Some(0);
            uses.is_read |= op == Image::Load;
            uses.is_written |= op == Image::Store;
        }
        if let Some((texture, sampler)) = m.global_of(texture).zip(m.global_of(sampler)).filter(|_| samples) {
            all_samples.push(Sample { texture, sampler, op, compares });
        }
    });
    (all, all_samples, users)
}

/// Gives each sampler a variable for each of its roles. All have the sampler's source until slots are given, since the
/// other stages may add roles.
pub fn lower_samplers(
    m: &mut Module,
    resources: &mut Vec<Resource>,
    samples: &[Sample],
    lowered: &mut Arena<GlobalId, LoweredHandle>,
) {
    let mut has_role = m.globals.small_table::<[bool; SamplerRole::ALL.len()]>();
    let mut is_filtered = m.globals.flag_table();
    for sample in samples {
        let role = lowered[sample.texture].role(sample.op, sample.compares);
        has_role[sample.sampler][role as usize] = true;
        is_filtered[sample.texture] |= role == SamplerRole::Filtering;
    }
    let needs_state = samples.iter().any(|it| has_role[it.sampler][SamplerRole::State as usize]);
    let state = if needs_state { nearest::state_type(m) } else { Type::Void };
    for index in 0..resources.len() {
        let global = resources[index].global;
        resources[index].is_filtered = is_filtered[global];
        if let Type::Sampler { .. } | Type::Combined(_) = m.ty(m.globals[global].place) {
            let roles = SamplerRole::ALL.into_iter().filter(|&role| has_role[global][role as usize]);
            declare_samplers(m, resources, index, roles, state, &mut lowered[global]);
        }
    }
}

/// Declares the samplers of the resource at `index`. One that is never used compares if its texture is of depth.
fn declare_samplers(
    m: &mut Module,
    resources: &mut Vec<Resource>,
    index: usize,
    mut roles: impl Iterator<Item = SamplerRole>,
    state: Type,
    lowered: &mut LoweredHandle,
) {
    let Resource { global, mut source, .. } = resources[index];
    let Inst { name, origin, .. } = m[m.globals[global].place];
    m.origin = origin;
    let first = roles.next();
    let is_depth = lowered.texture.is_some_and(|it| it.is_depth);
    let declaration = |role: Option<SamplerRole>| match role {
        Some(SamplerRole::State) => (state, Space::Uniform),
        _ => (Type::Sampler { compares: role.map_or(is_depth, |it| it == SamplerRole::Comparison) }, Space::Handle),
    };
    let is_combined = lowered.texture.is_some();
    if is_combined && let Source::Descriptor { part, .. } = &mut source {
        *part = Part::Sampler;
    }
    let add = |m: &mut Module, resources: &mut Vec<Resource>, role, suffix| {
        let name = m.derive_name(name, suffix);
        let (ty, space) = declaration(role);
        let global = m.add_global(name, ty, space);
        resources.push(Resource { role, ..Resource::new(global, source) });
        m.globals[global].place
    };
    let place = if is_combined {
        add(m, resources, first, "sampler")
    } else {
        let place = m.globals[global].place;
        let (ty, space) = declaration(first);
        m[place].ty = ty;
        m.globals[global].space = space;
        resources[index].role = first;
        place
    };
    if let Some(role) = first {
        lowered.samplers[role as usize] = place;
    }
    for role in roles {
        let suffix = ["filtering", "non_filtering", "comparison", "state"][role as usize];
        lowered.samplers[role as usize] = add(m, resources, Some(role), suffix);
    }
}

//! What a sampler is used for decides its type, so a descriptor may need several variables.

use spirea_back::descriptor::{Part, Source};
use spirea_back::lower::nearest::state_type;
use spirea_back::resource::Resource;
use spirea_ir::{Dim, GlobalId, Inst, Module, SmallMap, Space, Type, Value, Values, few};

/// Of the roles that a descriptor has, the first keeps its register.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    Comparison,
    /// It samples integers, which the shader does itself. The host gives its state in a constant buffer.
    State,
}

#[derive(Default)]
pub(super) struct Samplers {
    /// For each sampler or combined texture that is used, a variable for each of its roles.
    variables: SmallMap<GlobalId, [Option<GlobalId>; 3]>,
    state: Option<Type>,
}

impl Samplers {
    /// What stands for the sampler at `place`.
    pub(super) fn for_use(&mut self, m: &mut Module, place: Value, role: Role) -> Value {
        let Some(descriptor) = m.global_of(place) else { return place };
        let ty = match role {
            Role::State => *self.state.get_or_insert_with(|| state_type(m)),
            _ => Type::Sampler { compares: role == Role::Comparison },
        };
        let variables = self.variables.get_or_insert(descriptor, [None; 3]);
        let is_first = variables[..Role::State as usize] == [None; 2];
        let variable = *variables[role as usize].get_or_insert_with(|| variable(m, descriptor, ty, is_first));
        let path: Values = few(m.path(place));
        m.access(m.globals[variable].place, &path)
    }

    /// Lists the variables among the resources. A combined texture has a sampler even if nothing uses that.
    pub(super) fn declare(self, m: &mut Module, resources: &mut Vec<Resource>) {
        for index in 0..resources.len() {
            let Resource { global, source: Source::Descriptor { descriptor, element, .. }, .. } = resources[index]
            else {
                continue;
            };
            let (first_part, compares) = match m.types.without_arrays(m.ty(m.globals[global].place)) {
                Type::Combined(texture) if texture.dim != Dim::Buffer => (Part::Sampler, texture.is_depth),
                Type::Sampler { .. } if self.variables.contains(global) => (Part::Main, false),
                _ => continue,
            };
            let unused = || [Some(variable(m, global, Type::Sampler { compares }, true)), None, None];
            let [plain, comparison, state] = self.variables.get(global).copied().unwrap_or_else(unused);
            let samplers = plain.into_iter().chain(comparison).zip([first_part, Part::ComparisonSampler]);
            for (variable, part) in few::<[_; 3]>(samplers.chain(state.map(|it| (it, Part::SamplerState)))) {
                let resource = Resource::new(variable, Source::Descriptor { descriptor, element, part });
                if variable == global { resources[index] = resource } else { resources.push(resource) }
            }
        }
    }
}

/// The first use of a lone sampler as such gets the sampler's own variable.
fn variable(m: &mut Module, descriptor: GlobalId, element: Type, is_first: bool) -> GlobalId {
    let place = m.globals[descriptor].place;
    let Inst { name, ty: declared, origin, .. } = m[place];
    let ty = m.types.as_array(declared).map_or(element, |array| m.types.array(element, array.length));
    let (suffix, space) = match (element, m.types.without_arrays(declared)) {
        (Type::Sampler { .. }, Type::Sampler { .. }) if is_first => {
            m[place].ty = ty;
            return descriptor;
        }
        (Type::Sampler { compares: true }, _) if !is_first => ("comparison", Space::Handle),
        (Type::Sampler { .. }, _) => ("sampler", Space::Handle),
        _ => ("state", Space::Uniform),
    };
    let name = m.derive_name(name, suffix);
    let added = m.add_global(name, ty, space);
    let place = m.globals[added].place;
    m[place].origin = origin;
    added
}

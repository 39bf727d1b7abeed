//! A sampler that compares has another type than one that does not, so a descriptor may need a variable for each.

use smallvec::SmallVec;
use spirea_back::descriptor::{Part, Source};
use spirea_back::resource::Resource;
use spirea_ir::{Dim, GlobalId, Inst, Module, SmallMap, Space, Type, Value, Values, few};

/// For each sampler or combined texture that is used, its variable that does not compare and the one that does.
#[derive(Default)]
pub(super) struct Samplers(SmallMap<GlobalId, [Option<GlobalId>; 2]>);

impl Samplers {
    /// What stands for the sampler at `place`.
    pub(super) fn for_use(&mut self, m: &mut Module, place: Value, compares: bool) -> Value {
        let Some(descriptor) = m.global_of(place) else { return place };
        let variables = self.0.get_or_insert(descriptor, [None; 2]);
        let is_first = *variables == [None; 2];
        let variable =
            *variables[usize::from(compares)].get_or_insert_with(|| variable(m, descriptor, compares, is_first));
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
            let (first_part, is_depth) = match m.types.without_arrays(m.ty(m.globals[global].place)) {
                Type::Combined(texture) if texture.dim != Dim::Buffer => (Part::Sampler, texture.is_depth),
                Type::Sampler { .. } if self.0.contains(global) => (Part::Main, false),
                _ => continue,
            };
            let variables: SmallVec<[_; 2]> = match self.0.get(global) {
                Some(used) => few(used.iter().flatten().copied()),
                None => few([variable(m, global, is_depth, true)]),
            };
            for (variable, part) in variables.into_iter().zip([first_part, Part::ComparisonSampler]) {
                let resource = Resource::new(variable, Source::Descriptor { descriptor, element, part });
                if variable == global { resources[index] = resource } else { resources.push(resource) }
            }
        }
    }
}

/// The first use of a lone sampler gets the sampler's own variable.
fn variable(m: &mut Module, descriptor: GlobalId, compares: bool, is_first: bool) -> GlobalId {
    let place = m.globals[descriptor].place;
    let Inst { name, ty: declared, origin, .. } = m[place];
    let sampler = Type::Sampler { compares };
    let ty = m.types.as_array(declared).map_or(sampler, |array| m.types.array(sampler, array.length));
    if is_first && matches!(m.types.without_arrays(declared), Type::Sampler { .. }) {
        m[place].ty = ty;
        return descriptor;
    }
    let name = m.derive_name(name, if compares && !is_first { "comparison" } else { "sampler" });
    let added = m.add_global(name, ty, Space::Handle);
    let place = m.globals[added].place;
    m[place].origin = origin;
    added
}

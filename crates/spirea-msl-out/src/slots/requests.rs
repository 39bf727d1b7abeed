//! Finds what needs indices, and which variables can share them.

use smallvec::{SmallVec, smallvec};
use spirea_back::descriptor::{Part, Source};
use spirea_back::resource::Resource;
use spirea_back::runner::Lowered;
use spirea_ir::{Length, Space, Type};

use crate::context::{Context, Home, descriptors_of};

/// A run of indices, for one or more variables of one source.
pub(super) struct Request {
    pub source: Source,
    pub home: Home,
    pub count: u32,
    pub is_table: bool,
    pub attachment: Option<u32>,
    pub is_used: bool,
    /// Whether no other request for its source and its home comes before it.
    pub is_first: bool,
    pub members: SmallVec<[Member; 1]>,
    pub index: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub module: usize,
    pub resource: Resource,
    pub origin: u32,
    pub is_used: bool,
    /// A bit for each entry point that uses it. Those past the 64th share bits.
    users: u64,
    /// Of a single buffer, which a cast can give any other type.
    space: Option<Space>,
}

impl Request {
    pub(super) fn make_table(&mut self) {
        self.home = Home::Buffers;
        self.count = 1;
        self.is_table = true;
    }

    /// Whether the one member of `other` can have the indices of this.
    fn can_serve(&self, other: &Self) -> bool {
        let new = other.members[0];
        let is_in_set = matches!(self.home, Home::Set(_));
        let agrees = |old: &Member| {
            old.module != new.module
                || old.space.is_some() && old.space == new.space
                || !(old.is_used && new.is_used)
                || old.users & new.users == 0 && !is_in_set
        };
        (self.count, self.is_table) == (other.count, other.is_table) && self.members.iter().all(agrees)
    }
}

pub(super) fn requests(modules: &[Lowered<Context>]) -> Vec<Request> {
    let mut single = Vec::with_capacity(modules.iter().map(|it| it.cx.resources.len()).sum());
    for (index, module) in modules.iter().enumerate() {
        add_resources(&mut single, index, module);
    }
    name_samplers(modules, &mut single);
    single.sort_by_key(|it| (it.source, it.home, !it.is_used));
    let mut merged: Vec<Request> = Vec::with_capacity(single.len());
    for mut request in single {
        let first_alias = merged.partition_point(|it| (it.source, it.home) < (request.source, request.home));
        request.is_first = first_alias == merged.len();
        match merged[first_alias..].iter_mut().find(|it| it.can_serve(&request)) {
            Some(shared) => shared.members.append(&mut request.members),
            None => merged.push(request),
        }
    }
    merged
}

fn add_resources(requests: &mut Vec<Request>, module: usize, Lowered { m, cx }: &Lowered<Context>) {
    let usage = cx.final_usage();
    let mut users = m.globals.small_table::<u64>();
    for (index, entry) in m.entry_points.iter().enumerate() {
        usage.globals_of(m, entry.function).into_iter().for_each(|global| users[global] |= 1 << (index % 64));
    }
    let mut sets = SmallVec::<[u32; 4]>::new();
    for &resource in cx.resources.iter().filter(|it| users[it.global] != 0 || !cx.options.drop_unused) {
        let global = &m.globals[resource.global];
        let (ty, length) = descriptors_of(m, resource.global);
        let set = resource.descriptor().map(|it| it.set).filter(|set| cx.options.argument_buffers.contains(set));
        let home = match (ty, set) {
            (Type::Vector(..), _) => Home::Colors,
            (_, Some(set)) => Home::Set(set),
            (Type::Texture(_), _) => Home::Textures,
            (Type::Sampler { .. }, _) => Home::Samplers,
            _ => Home::Buffers,
        };
        let (users, origin) = (users[resource.global], m[global.place].origin);
        let space = Some(global.space).filter(|&space| space != Space::Handle && length.is_none());
        let is_used = users != 0;
        let member = Member { module, resource, origin, is_used, users, space };
        let single = |source, home| Request {
            source,
            home,
            count: 1,
            is_table: false,
            attachment: global.attachment,
            is_used,
            is_first: true,
            members: smallvec![member],
            index: None,
        };
        let mut request = single(resource.source, home);
        match length {
            None => {}
            Some(Length::Fixed(count)) if ty != Type::AccelerationStructure => request.count = count,
            Some(_) => request.make_table(),
        }
        if let Home::Set(set) = request.home
            && is_used
            && !sets.contains(&set)
        {
            sets.push(set);
            requests.push(single(Source::ArgumentBuffer { set }, Home::Buffers));
        }
        requests.push(request);
    }
}

/// HLSL spells a combined image sampler as a texture and a sampler with one binding.
fn name_samplers(modules: &[Lowered<Context>], requests: &mut [Request]) {
    let ty = |it: &Request| descriptors_of(&modules[it.members[0].module].m, it.members[0].resource.global).0;
    let textures = requests.iter().filter(|it| matches!(ty(it), Type::Texture(_))).map(|it| it.source);
    let mut textures: SmallVec<[Source; 16]> = textures.collect();
    textures.sort_unstable();
    for request in requests.iter_mut().filter(|it| matches!(ty(it), Type::Sampler { .. })) {
        if textures.binary_search(&request.source).is_ok()
            && let Source::Descriptor { part, .. } = &mut request.source
        {
            *part = Part::Sampler;
        }
    }
}

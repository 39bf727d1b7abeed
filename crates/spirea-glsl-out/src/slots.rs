//! Gives each block its binding point, and each sampler and image its unit.
//!
//! A descriptor of set 0 keeps its number, if drivers have that many. Anything else takes the lowest that is free, if the
//! whole program is known.
//!
//! A vertex or fragment shader that is alone cannot know what the other stage takes, so it counts down from the last
//! number that every driver has: through the odd ones for a vertex shader, and the even ones for a fragment shader.

use spirea_back::descriptor::Source;
use spirea_back::pipeline::Linked;
use spirea_back::refusal::LINK_CONFLICT;
use spirea_back::runner::Lowered;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Module, SmallMap, Space, Stage, Texture};

use crate::bindings::{Binding, Form};
use crate::context::Context;
use crate::version::Version;

/// The declarations that must have one number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    class: Class,
    source: Source,
    /// A unit holds one sampler, and serves one type.
    sampling: Option<(Option<Source>, Texture)>,
}

/// Each has numbers of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    UniformBlock,
    StorageBlock,
    Sampler,
    Image,
}

impl Class {
    /// How many numbers every driver has.
    fn count(self, version: Version) -> u32 {
        match self {
            Self::UniformBlock => 24,
            Self::Sampler => 32,
            Self::StorageBlock | Self::Image if version.is_es() => 4,
            Self::StorageBlock | Self::Image => 8,
        }
    }
}

fn key(m: &Module, binding: &Binding) -> Option<Key> {
    let (class, sampling) = match binding.form {
        Form::Block(_) if m.globals[binding.global].space == Space::Storage => (Class::StorageBlock, None),
        Form::Block(_) => (Class::UniformBlock, None),
        Form::Sampler { texture, sampler } => (Class::Sampler, Some((sampler, texture))),
        Form::Image(_) => (Class::Image, None),
        Form::Plain => return None,
    };
    Some(Key { class, source: binding.source?, sampling })
}

#[derive(Default)]
struct Numbers {
    of: SmallMap<Key, u32>,
    holders: SmallMap<(Class, u32), Key>,
    /// For each class, a number below which none is free.
    floors: [u32; 4],
}

impl Numbers {
    fn holder(&self, class: Class, number: u32) -> Option<Key> {
        self.holders.get((class, number)).copied()
    }

    fn lowest_free(&mut self, class: Class) -> u32 {
        while self.holder(class, self.floors[class as usize]).is_some() {
            self.floors[class as usize] += 1;
        }
        self.floors[class as usize]
    }

    /// Gives `key` the first of `candidates` that is free, unless it has a number.
    fn offer(&mut self, key: Key, candidates: impl IntoIterator<Item = u32>) {
        if !self.of.contains(key)
            && let Some(number) = candidates.into_iter().find(|&it| self.holder(key.class, it).is_none())
        {
            self.of.insert(key, number);
            self.holders.insert((key.class, number), key);
        }
    }
}

pub(crate) fn assign(modules: &mut [Lowered<Context>]) -> Linked<()> {
    let Some(Lowered { m: first, cx }) = modules.first() else { return Ok(()) };
    if cx.is_vulkan() {
        modules.iter_mut().for_each(|module| keep_numbers(&mut module.cx));
        return Ok(());
    }
    let keys = || {
        let all = modules.iter().enumerate();
        all.flat_map(|(index, it)| it.cx.bindings.iter().filter_map(move |own| Some((index, own, key(&it.m, own)?))))
    };
    let mut numbers = Numbers::default();
    for (index, binding, key) in keys() {
        let Some(&chosen) = cx.options.slots.get(&key.source) else { continue };
        if let Some(other) = numbers.holder(key.class, chosen).filter(|other| other.source != key.source) {
            let m = &modules[index].m;
            let message = format_args!("`--slot` puts both {} and {} at {chosen}", other.source, key.source);
            let error = Diagnostic::unsupported(LINK_CONFLICT, message).at(m[m.globals[binding.global].place].origin);
            return Err(vec![(index, error.help("give each a number of its own"))]);
        }
        numbers.offer(key, [chosen]);
    }
    for (.., key) in keys() {
        if let Source::Descriptor { descriptor, element: 0, .. } = key.source {
            // Drivers of OpenGL ES have more than its minimum.
            let can_stay = descriptor.set == 0 && descriptor.binding < key.class.count(Version::default());
            numbers.offer(key, can_stay.then_some(descriptor.binding));
        }
    }
    let stage = first.entry_points[0].stage;
    let is_whole_program = modules.len() > 1 || stage == Stage::Compute;
    for (.., key) in keys() {
        let own = (0..key.class.count(cx.version())).rev().skip(usize::from(stage == Stage::Fragment)).step_by(2);
        let lowest = numbers.lowest_free(key.class);
        numbers.offer(key, own.filter(|_| !is_whole_program).chain([lowest]));
    }
    for Lowered { m, cx } in modules {
        for binding in &mut cx.bindings {
            binding.number = key(m, binding).and_then(|key| numbers.of.get(key).copied()).unwrap_or_default();
        }
    }
    Ok(())
}

fn keep_numbers(cx: &mut Context) {
    for binding in &mut cx.bindings {
        if let Some(source @ Source::Descriptor { descriptor, .. }) = binding.source {
            binding.number = cx.options.slots.get(&source).copied().unwrap_or(descriptor.binding);
        }
    }
}

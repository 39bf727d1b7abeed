//! Gives each resource its index among the buffers, the textures or the samplers, or its id in an argument buffer.
//!
//! Indices that were asked for come first. Then a descriptor of set 0, or in an argument buffer, keeps its binding where
//! that is free. The rest take the lowest free ones. What nothing uses comes after all that is used.

mod buffer_sizes;
mod ranges;
mod requests;

use spirea_back::descriptor::Source;
use spirea_back::link::Fault;
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_back::resource::Resource;
use spirea_back::runner::Lowered;
use spirea_diagnostic::Diagnostic;

use self::ranges::Ranges;
use self::requests::{Member, Request, requests};
use crate::context::{Binding, Context, Home};
use crate::options::{Options, Platform, Version};

const BUFFERS: u32 = 31;

/// How many indices there are, and of what.
fn limit(home: Home, options: &Options) -> (u32, &'static str) {
    match home {
        Home::Buffers => (BUFFERS, "buffers"),
        // Metal 3 needs a GPU that has more.
        Home::Textures if options.platform == Platform::Ios && options.version < Version::V3_0 => (31, "textures"),
        Home::Textures => (128, "textures"),
        Home::Samplers => (16, "samplers"),
        Home::Colors => (8, "colour attachments"),
        Home::Set(_) => (500_000, "ids in an argument buffer"),
    }
}

/// The index that `request` has by the rule, if that is free.
fn own_index(request: &Request) -> Option<u32> {
    match (request.source, request.home) {
        (_, Home::Colors) => request.attachment,
        (Source::Descriptor { descriptor, .. }, home) => {
            (descriptor.set == 0 || matches!(home, Home::Set(_))).then_some(descriptor.binding)
        }
        (Source::ArgumentBuffer { set }, _) => Some(set),
        (Source::PushConstants, _) => Some(BUFFERS - 1),
        (Source::BufferSizes, _) => Some(BUFFERS - 2),
        _ => Some(BUFFERS - 3),
    }
}

/// Places the resources of all the modules, so that an index means the same in each.
pub(crate) fn assign_slots(modules: &mut [Lowered<Context>]) -> Result<(), Fault> {
    if modules.iter().all(|it| it.cx.resources.is_empty()) {
        return Ok(());
    }
    let mut all = requests(modules);
    let mut placer = Placer { options: &modules[0].cx.options, ranges: Ranges::default() };
    all.iter_mut().try_for_each(|request| placer.place_as_asked(request))?;
    // An array must neither push a single descriptor from its place, nor leave it no room.
    all.sort_by_key(|request| (!request.is_used, request.count > 1));
    for requests in all.chunk_by_mut(|a, b| a.is_used == b.is_used) {
        let (singles, arrays) = requests.split_at_mut(requests.partition_point(|it| it.count == 1));
        singles.iter_mut().for_each(|it| _ = placer.place_by_rule(it));
        for array in arrays {
            let waiting = singles.iter().filter(|it| it.home == array.home && it.index.is_none()).count() as u32;
            let needed = (placer.ranges.count(array.home) + waiting).saturating_add(array.count);
            if needed <= limit(array.home, placer.options).0 {
                placer.place_by_rule(array);
            }
        }
        for request in requests {
            if !placer.place_anywhere(request) && request.is_used {
                return Err(placer.overflow(request));
            }
        }
    }
    all.iter().for_each(|request| record(modules, request));
    for Lowered { m, cx } in modules {
        cx.bindings.sort_by_key(|it| (it.home, it.index, it.resource.global));
        buffer_sizes::place_sizes(m, cx);
    }
    Ok(())
}

fn record(modules: &mut [Lowered<Context>], request: &Request) {
    let Request { source, home, is_table, index: Some(index), .. } = *request else { return };
    for &Member { module, resource, is_used, .. } in &request.members {
        let (cx, resource) = (&mut modules[module].cx, Resource { source, ..resource });
        match source {
            Source::ArgumentBuffer { set } => cx.argument_buffers.push((set, index)),
            _ => cx.bindings.push(Binding { resource, home, index, is_table, is_used }),
        }
    }
}

fn refuse(request: &Request, message: String, help: &str) -> Fault {
    let Member { module, origin, .. } = request.members[0];
    (module, Diagnostic::unsupported(UNSUPPORTED_RESOURCE, message).at(origin).help(help))
}

struct Placer<'a> {
    options: &'a Options,
    ranges: Ranges,
}

impl Placer<'_> {
    /// Tells whether `request` now has an index, as each of these does.
    fn place_at(&mut self, request: &mut Request, index: u32) -> bool {
        let end = index.checked_add(request.count).filter(|&end| end <= limit(request.home, self.options).0);
        if request.index.is_none() && end.is_some_and(|end| self.ranges.take(request.home, index..end)) {
            request.index = Some(index);
        }
        request.index.is_some()
    }

    fn place_by_rule(&mut self, request: &mut Request) -> bool {
        own_index(request).is_some_and(|index| self.place_at(request, index))
    }

    /// An array that does not fit becomes an argument buffer of its own.
    fn place_anywhere(&mut self, request: &mut Request) -> bool {
        if request.index.is_some() || self.place_by_rule(request) || request.home == Home::Colors {
            return request.index.is_some();
        }
        if !self.place_at(request, self.ranges.first_gap(request.home, request.count)) && request.count > 1 {
            request.make_table();
            return self.place_anywhere(request);
        }
        request.index.is_some()
    }

    /// A second type of one descriptor goes elsewhere.
    fn place_as_asked(&mut self, request: &mut Request) -> Result<(), Fault> {
        let Some(&index) = self.options.slots.get(&request.source).filter(|_| request.is_first) else { return Ok(()) };
        if request.count > limit(request.home, self.options).0 {
            request.make_table();
        }
        if self.place_at(request, index) {
            return Ok(());
        }
        let (source, (count, what)) = (request.source, limit(request.home, self.options));
        let message = format!("`--slot {source}={index}` is taken, or goes past the {count} {what} that Metal has");
        Err(refuse(request, message, "give it another index"))
    }

    fn overflow(&self, request: &Request) -> Fault {
        let (count, what) = limit(request.home, self.options);
        let help = match (request.home, request.source) {
            (Home::Colors, source) => format!("`--slot {source}=N` reads attachment N"),
            (_, Source::Descriptor { descriptor, .. }) if !request.is_table => {
                format!("`--argument-buffer {}` binds its whole set as one buffer", descriptor.set)
            }
            _ => "`--argument-buffer SET` binds a whole set as one buffer".to_owned(),
        };
        refuse(request, format!("none of the {count} {what} that Metal has is left for this"), &help)
    }
}

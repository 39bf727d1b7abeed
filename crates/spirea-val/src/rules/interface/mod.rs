//! The interface of each entry point: the variables that it lists, and those that it uses.

pub(super) mod locations;
pub(super) mod variables;

use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::analysis::{EntryPoint, Form, Variable};
use spirea_spirv::grammar::{Capability, StorageClass};
use spirea_spirv::{Id, Version};

use crate::rules::Uses;
use crate::rules::prelude::*;

codes! {
    /// The interface of an entry point lists something that does not belong there.
    ///
    /// Up to SPIR-V 1.3 it lists Input and Output variables. From 1.4 on it lists global variables of every storage
    /// class, each once.
    INTERFACE_LIST = "interface-list";
    /// An entry point uses a global variable that its `OpEntryPoint` does not list.
    ///
    /// Uses in the functions that it calls count too. Up to SPIR-V 1.3 only Input and Output variables are listed; from
    /// 1.4 on, all global variables are.
    UNLISTED_VARIABLE = "unlisted-variable";
    /// An entry point has two variables of a kind of which it may have one.
    ///
    /// This holds for the push constants, the task payload, the incoming ray payload, the incoming callable data and
    /// the hit attributes, and for the struct of built-in inputs and that of built-in outputs.
    EXTRA_INTERFACE_VARIABLE = "extra-interface-variable";
}

/// An entry point with the variables that it lists.
struct Interface<'v> {
    cx: &'v Context<'v>,
    entry: &'v EntryPoint,
    /// In the order listed, each once.
    variables: SmallVec<[Variable<'v>; 16]>,
    /// Before SPIR-V 1.4 a variable may be listed again.
    repeats: Vec<Variable<'v>>,
}

impl Interface<'_> {
    fn inst(&self) -> spirea_spirv::Inst<'_> {
        self.cx.inst(self.entry.instruction)
    }

    /// Where the entry point lists `id`.
    fn place_of(&self, id: Id) -> spirea_diagnostic::Place {
        let index = self.entry.interface(self.cx).position(|listed| listed == id);
        index.map_or(self.inst().into(), |index| self.inst().place_of(self.entry.interface_start + index))
    }

    #[cold]
    fn mention(&self, error: Diagnostic) -> Diagnostic {
        error.note(format_args!(
            "in the interface of the {} entry point \"{}\"",
            self.entry.model,
            self.entry.name(self.cx)
        ))
    }
}

/// An id in the interface of an entry point.
#[derive(Clone, Copy)]
struct Listing {
    entry: u32,
    id: Id,
    position: u32,
}

impl Listing {
    /// The entry point and the id as one number, which compares without a branch.
    fn key(self) -> u64 {
        u64::from(self.entry) << 32 | u64::from(self.id.0)
    }
}

/// The first of the sorted `listings` that is of this entry point and id.
#[inline]
fn first_listing(listings: &[Listing], entry: u32, id: Id) -> Option<&Listing> {
    let key = Listing { entry, id, position: 0 }.key();
    listings.get(listings.partition_point(|it| it.key() < key)).filter(|it| it.key() == key)
}

pub(super) fn check_interfaces<'v>(cx: &'v Context<'v>, uses: &Uses, errors: &mut Errors<'v>) {
    let mut listings = SmallVec::<[Listing; 32]>::new();
    for (number, entry) in (0..).zip(&cx.entry_points) {
        let ids = entry.interface(cx).zip(entry.interface_start as u32..);
        ids.for_each(|(id, position)| listings.push(Listing { entry: number, id, position }));
    }
    if !listings.is_sorted_by_key(|it| it.key()) {
        listings.sort_unstable_by_key(|it| (it.key(), it.position));
    }
    check_uses(cx, uses, &listings, errors);

    let has_repeats = listings.array_windows().any(|[a, b]| a.key() == b.key());
    let location_counts = locations::Counts::default();
    for (number, entry) in (0..).zip(&cx.entry_points) {
        let mut interface = Interface { cx, entry, variables: SmallVec::new(), repeats: Vec::new() };
        for (id, position) in entry.interface(cx).zip(entry.interface_start..) {
            let is_repeat = has_repeats
                && first_listing(&listings, number, id).is_some_and(|first| first.position as usize != position);
            match listed_variable(&interface, id, position, is_repeat) {
                Err(error) => errors.push(error),
                Ok(_) if errors.is_broken(id) => {}
                Ok(variable) if is_repeat => interface.repeats.push(variable),
                Ok(variable) => interface.variables.push(variable),
            }
        }
        variables::check(&interface, errors);
        if cx.is_vulkan() {
            locations::check(&interface, &location_counts, errors);
        }
    }
}

#[inline]
fn listed_variable<'v>(interface: &Interface<'v>, id: Id, position: usize, is_repeat: bool) -> Result<Variable<'v>> {
    let cx = interface.cx;
    let fail = |problem: std::fmt::Arguments<'_>| {
        let error = error(cx.place_of(id, None), INTERFACE_LIST, format_args!("an entry point lists {id}{problem}"));
        Err(error.related(interface.inst().place_of(position), "listed here"))
    };
    let Some(variable @ Variable { class, .. }) = cx.program.variable(id) else {
        return fail(format_args!(", which is not a variable"));
    };
    match class {
        StorageClass::Function => fail(format_args!(", which is local to a function")),
        _ if !must_be_listed(cx, class) => {
            fail(format_args!(", a {class} variable, but before SPIR-V 1.4 it may list only inputs and outputs"))
        }
        _ if is_repeat && cx.version() >= Version::V1_4 => fail(format_args!(" twice")),
        _ => Ok(variable),
    }
}

#[inline]
fn must_be_listed(cx: &Context<'_>, class: StorageClass) -> bool {
    matches!(class, StorageClass::Input | StorageClass::Output) || cx.version() >= Version::V1_4
}

/// A variable and, if it starts as a pointer to another, that one too.
#[inline]
fn with_target(cx: &Context<'_>, id: Id) -> impl Iterator<Item = Id> {
    let holds_pointer = cx.type_of(id).pointee().form() == Form::Pointer;
    let initializer = holds_pointer.then(|| cx.def(id)).flatten().map(|variable| variable.id(1));
    std::iter::once(id).chain(initializer.filter(|&target| cx.op_of(target).is_variable()))
}

fn check_uses<'v>(cx: &'v Context<'v>, uses: &Uses, listings: &[Listing], errors: &mut Errors<'v>) {
    let has_one_push_block = cx.is_vulkan() && !cx.has(Capability::PushConstantBanksNV);
    let mut push_constants = SmallVec::<[Id; 4]>::from_elem(Id::NONE, cx.entry_points.len());
    for function in cx.functions.all() {
        for (reference, id) in
            uses.references(function).iter().flat_map(|it| with_target(cx, it.variable).map(move |id| (it, id)))
        {
            let Some(class) = cx.type_of(id).storage_class().filter(|_| !errors.is_broken(id)) else { continue };
            if errors.is_full() {
                return;
            }
            for &number in &function.entry_points {
                let mut report = |error: Diagnostic| {
                    let user = cx.at(reference.instruction);
                    let entry = &cx.entry_points[number as usize];
                    errors.push(user.reached_from(entry, error.related(&user, "used here")));
                };
                if must_be_listed(cx, class) && first_listing(listings, number, id).is_none() {
                    let message = format_args!("an entry point uses the {class} variable {id}, but does not list it");
                    report(
                        error(cx.place_of(id, None), UNLISTED_VARIABLE, message).help("add it to the `OpEntryPoint`"),
                    );
                }
                if class == StorageClass::PushConstant && has_one_push_block {
                    let other = std::mem::replace(&mut push_constants[number as usize], id);
                    if other != id && other != Id::NONE {
                        let message =
                            format_args!("an entry point uses two blocks of push constants, {other} and {id}");
                        let error = error(cx.place_of(id, None), EXTRA_INTERFACE_VARIABLE, message);
                        report(error.vuid("StandaloneSpirv-OpEntryPoint-06674"));
                    }
                }
            }
        }
    }
}

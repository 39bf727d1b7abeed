//! Prints a module that the passes have left with nothing but MSL in it.

mod declarations;
mod entry_points;
mod expressions;
mod places;
mod ray_queries;
mod reserved;
mod resources;
mod textures;
mod types;

use smallvec::SmallVec;
use spirea_back::print::SIGNATURE;
use spirea_back::print::c_family::Dialect;
use spirea_back::print::names::{Identifier, NameRules};
use spirea_back::print::operators::Looseness;
use spirea_back::print::writer::{self, Written};
use spirea_ir::{FunctionId, GlobalId, Has, Module, Result, Scalar, StructId, Table, Type, Value};

pub(crate) use self::types::number_type;
use crate::context::{Binding, Context};
use crate::sizes::Sizes;

struct Msl<'a> {
    cx: &'a Context,
    sizes: Sizes,
    bindings: Table<GlobalId, Option<&'a Binding>>,
    /// The globals that each function uses, itself or through calls, in order. It takes them after its own parameters.
    handed_down: Table<FunctionId, SmallVec<[GlobalId; 8]>>,
    interface_owners: Table<StructId, Option<usize>>,
    argument_buffers: Vec<resources::ArgumentBuffer>,
    /// The template that wraps each descriptor of an array that is an argument buffer, once it is declared.
    wrapper: Option<Identifier>,
    /// The function that turns the flags of a ray into Metal's parameters, once it is declared.
    ray_parameters: Option<Identifier>,
}

type Writer<'a, 'c> = writer::Writer<'a, Msl<'c>>;

pub(crate) fn write(m: &Module, cx: &Context) -> Result<Written> {
    let mut bindings = m.globals.small_table();
    cx.bindings.iter().for_each(|binding| bindings[binding.resource.global] = Some(binding));
    let language = Msl {
        cx,
        sizes: Sizes::new(m),
        bindings,
        handed_down: declarations::handed_down(m, cx.final_usage())?,
        interface_owners: entry_points::interface_owners(m, cx),
        argument_buffers: Vec::new(),
        wrapper: None,
        ray_parameters: None,
    };
    let mut w = Writer::new(m, &cx.resources, language, cx.options.source_map);
    declarations::module(&mut w);
    let ray_tracing = if m.has(Has::RAY_QUERY) { "#include <metal_raytracing>\n" } else { "" };
    let precise = "\n// Compile this with fast math off.\n#pragma STDC FP_CONTRACT OFF\n";
    let precise = if cx.needs_precise_math { precise } else { "" };
    w.finish(&[SIGNATURE, "#include <metal_stdlib>\n", ray_tracing, "using namespace metal;\n", precise, "\n"].concat())
}

impl<'c> Dialect for Msl<'c> {
    const NAMES: NameRules = reserved::NAME_RULES;
    const CONSTANT: &'static str = "constant ";

    fn ty(w: &mut Writer<'_, 'c>, ty: Type) {
        types::ty(w, ty);
    }

    fn scalar(w: &mut Writer<'_, 'c>, scalar: Scalar, bits: u64) {
        expressions::scalar(w, scalar, bits);
    }

    fn operation(w: &mut Writer<'_, 'c>, value: Value) {
        expressions::operation(w, value);
    }

    fn looseness(w: &Writer<'_, 'c>, value: Value) -> Looseness {
        expressions::looseness(w, value)
    }

    fn declarator(w: &mut Writer<'_, 'c>, value: Value, name: Identifier) {
        types::declarator(w, value, name);
    }

    fn first_value(w: &mut Writer<'_, 'c>, local: Value) {
        types::first_value(w, local);
    }

    fn members(w: &mut Writer<'_, 'c>, id: StructId) {
        if !entry_points::interface_members(w, id) {
            types::members(w, id);
        }
    }

    fn place(w: &mut Writer<'_, 'c>, place: Value) {
        places::place(w, place);
    }

    fn store(w: &mut Writer<'_, 'c>, store: Value) {
        places::store(w, store);
    }
}

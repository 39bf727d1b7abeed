//! Prints a module that the passes have left with nothing but HLSL in it.

mod composites;
mod declarations;
mod expressions;
mod functions;
mod library;
mod memory;
mod reserved;
mod types;

use rustc_hash::FxHashMap;
use spirea_back::print::SIGNATURE;
use spirea_back::print::c_family::Dialect;
use spirea_back::print::names::{Identifier, NameRules};
use spirea_back::print::operators::Looseness;
use spirea_back::print::writer::{self, Written};
use spirea_ir::{Marks, Module, Op, Result, Scalar, StructId, Table, Type, Value};

use crate::context::Context;
use crate::packing::Packer;

pub(crate) use self::types::scalar_name;

pub(crate) fn write(m: &Module, cx: &Context) -> Result<Written> {
    let language = Hlsl {
        cx,
        packer: Packer::new(cx.model().has_scalar()),
        roles: types::roles(m, cx),
        array_names: FxHashMap::default(),
        constructors: FxHashMap::default(),
        library: library::Declared::default(),
    };
    let mut w = Writer::new(m, &cx.resources, language, cx.options.source_map);
    declarations::module(&mut w);
    w.finish(&[SIGNATURE, "\n"].concat())
}

struct Hlsl<'a> {
    cx: &'a Context,
    packer: Packer,
    roles: Table<StructId, types::Role>,
    /// What the prelude has so far.
    array_names: FxHashMap<Type, Identifier>,
    constructors: FxHashMap<Type, Identifier>,
    library: library::Declared,
}

type Writer<'a, 'c> = writer::Writer<'a, Hlsl<'c>>;

impl<'c> Dialect for Hlsl<'c> {
    const NAMES: NameRules = reserved::NAME_RULES;
    const CONSTANT: &'static str = "static const ";

    fn ty(w: &mut Writer<'_, 'c>, ty: Type) {
        types::type_name(w, ty);
    }

    fn scalar(w: &mut Writer<'_, 'c>, scalar: Scalar, bits: u64) {
        types::scalar(w, scalar, bits);
    }

    fn operation(w: &mut Writer<'_, 'c>, value: Value) {
        expressions::operation(w, value);
    }

    fn looseness(w: &Writer<'_, 'c>, value: Value) -> Looseness {
        expressions::looseness(w, value)
    }

    fn declarator(w: &mut Writer<'_, 'c>, value: Value, name: Identifier) {
        match w.m.op(value) {
            Op::Reference => w.put("inout "),
            Op::Let if w.m[value].marks.contains(Marks::PRECISE) => w.put("precise "),
            _ => {}
        }
        w.declarator(w.m.ty(value), |w| w.identifier(name));
    }

    /// Both compilers reject a store to a buffer of what they can see has no value.
    fn first_value(w: &mut Writer<'_, 'c>, local: Value) {
        if w.m.types.without_arrays(w.m.ty(local)) != Type::RayQuery {
            w.put(" = ");
            composites::zero(w, w.m.ty(local));
        }
    }

    fn members(w: &mut Writer<'_, 'c>, id: StructId) {
        types::members(w, id);
    }

    fn place(w: &mut Writer<'_, 'c>, place: Value) {
        memory::place(w, place);
    }

    fn store(w: &mut Writer<'_, 'c>, store: Value) {
        memory::store(w, store);
    }

    /// FXC unrolls any loop that it can, and fails on many that it cannot. Hints that a compiler may reject are left out.
    fn hints(w: &mut Writer<'_, 'c>, construct: Value) {
        let (is_for_fxc, marks) = (w.language.cx.model().is_for_fxc(), w.m[construct].marks);
        w.put(match w.m.op(construct) {
            Op::Loop(..) if is_for_fxc || marks.contains(Marks::DONT_FLATTEN) => "[loop] ",
            Op::If(..) if !is_for_fxc && marks.contains(Marks::DONT_FLATTEN) => "[branch] ",
            Op::If(..) if !is_for_fxc && marks.contains(Marks::FLATTEN) => "[flatten] ",
            _ => return,
        });
    }
}

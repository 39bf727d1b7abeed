//! Writes the entry points of a checked module, and all that they reach, as SPIR-V.
//!
//! A reference or a pointer is never a value here. It is a [`Place`], whose access chain is written where it is loaded
//! or stored. A function that takes one is written once for each kind of place that it is given.

mod arithmetic;
mod bits;
mod builtin;
mod code;
mod entry_point;
mod expr;
mod function;
mod globals;
mod math;
mod overrides;
mod place;
mod repetition;
mod statement;
mod texture;
mod types;
mod varyings;
mod view;
mod workgroup;

use rustc_hash::FxHashMap;
use spirea_arena::{Arena, Pool};
use spirea_spirv::Id;

use self::code::Code;
use self::expr::Operand;
use self::function::Instances;
use self::globals::Global;
use self::place::{Place, Step};
use self::statement::Target;
use self::varyings::Output;
use crate::codes;
use crate::limits::Budget;
use crate::options::Options;
use crate::source::{Report, Reports, Span};
use crate::syntax::{NodeId, VariableId};
use crate::typed::Module;
use crate::types::Type;

/// Khronos has given spirea no number.
const GENERATOR: u32 = 0;

struct Emitter<'m, 'a> {
    module: &'m Module<'a>,
    options: &'m Options,
    reports: &'m mut Reports,
    code: Code<'m, 'a>,
    globals: Arena<VariableId, Global>,
    instances: Instances,
    /// Whether all workgroups have one size, once a size that overrides decide has been written.
    has_one_size: Option<bool>,
    /// The steps that are left for writing functions again, for other kinds of place.
    budget: Budget,

    // Of the function in hand.
    result: Type,
    operands: Arena<NodeId, Operand>,
    /// What each parameter and each local declaration is.
    locals: Arena<VariableId, Operand>,
    places: Pool<Place>,
    steps: Pool<Step>,
    /// The variable that holds a copy of a value, for each that has one in force.
    copies: FxHashMap<Id, Id>,
    /// The counters of the loops whose bodies are being written, with the greatest value that each has there.
    counters: Vec<(VariableId, u32)>,
    breaks: Vec<Target>,
    continues: Vec<Target>,
    /// Where an entry point's result goes.
    outputs: Option<Vec<Output>>,
}

pub(crate) fn emit(module: &Module, source: &str, options: &Options, reports: &mut Reports) -> Option<Vec<u32>> {
    if module.entry_points.is_empty() {
        let report =
            Report::unsupported(codes::UNSUPPORTED, Span::default(), "a module for Vulkan needs an entry point");
        reports.add(
            report.help(
                "mark a function `@vertex`, `@fragment` or `@compute`; `spirea val` checks a source that has none",
            ),
        );
        return None;
    }
    let mut emitter = Emitter {
        module,
        options,
        reports,
        code: Code::new(module, source, options),
        globals: module.variables.side_table(),
        instances: Instances::default(),
        budget: Budget::for_nodes(module.nodes.len()),
        has_one_size: None,
        result: Type::Void,
        operands: module.nodes.side_table(),
        locals: module.variables.side_table(),
        places: Pool::with_capacity(64),
        steps: Pool::with_capacity(32),
        copies: FxHashMap::default(),
        counters: Vec::new(),
        breaks: Vec::new(),
        continues: Vec::new(),
        outputs: None,
    };
    emitter.declare_globals();
    module.entry_points.iter().for_each(|entry| emitter.entry_point(entry));
    emitter.called_functions();
    let Emitter { code, reports, .. } = emitter;
    let words = if code.is_full() { None } else { code.builder.finish(GENERATOR).ok() };
    if words.is_none() {
        let span = module.syntax.functions[module.entry_points[0].function].name.span;
        reports.add(Report::unsupported(codes::LIMIT, span, "the module would be larger than SPIR-V allows"));
    }
    reports.passed().and(words)
}

impl Emitter<'_, '_> {
    #[cold]
    fn refuse(&mut self, span: Span, message: &str, help: &str) {
        self.reports.add(Report::unsupported(codes::UNSUPPORTED, span, message).help(help));
    }

    fn span(&self, node: NodeId) -> Span {
        self.module.syntax.nodes[node].span
    }
}

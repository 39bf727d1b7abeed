//! Gives each node its type, evaluates const-expressions, and applies every rule but those of uniformity.
//!
//! A node whose operand has failed fails in silence, so one mistake gives one error.

mod access;
mod aliasing;
mod attribute;
mod buffer;
mod builtin;
mod call;
mod construct;
mod directive;
mod entry_point;
mod expr;
mod function;
mod interface;
mod operator;
mod reach;
mod statement;
mod structure;
mod type_name;
mod variable;

use std::collections::BTreeMap;
use std::fmt::Display;

use rustc_hash::FxHashMap;
use spirea_arena::{Arena, List, Pool};
use spirea_diagnostic::Code;
use spirea_spirv::grammar::MemorySemantics;

use self::aliasing::GlobalAccesses;
use self::directive::{Enables, Severities};
use self::function::Body;
use self::reach::Restrictions;
use crate::constant::Constants;
use crate::limits::Budget;
use crate::resolve::Resolution;
use crate::source::{Failed, Reports, Span};
use crate::syntax::{DeclarationId, DeclarationKind, Expr, FunctionId, NodeId, Syntax, VariableId};
use crate::typed::{EntryPoint, Function, Io, Module, Typed, Variable};
use crate::types::{LengthId, StructId, Type, Types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overrides {
    /// They are not known until a pipeline is made.
    Open,
    /// Each that has a default is that constant, as in a pipeline that sets none.
    AtDefaults,
}

struct Checker<'s, 'a> {
    syntax: &'s Syntax<'a>,
    resolution: &'s Resolution,
    reports: &'s mut Reports,
    overrides: Overrides,
    budget: Budget,

    // What goes into the module.
    types: Types<'a>,
    constants: Constants,
    nodes: Arena<NodeId, Typed>,
    variables: Arena<VariableId, Variable>,
    functions: Arena<FunctionId, Function>,
    function_order: Vec<FunctionId>,
    entry_points: Vec<EntryPoint<'a>>,
    lengths: Arena<LengthId, Expr>,
    has_half_words: bool,
    barriers: MemorySemantics,

    enables: Enables,
    severities: Severities,
    /// Of each alias and struct.
    declared_types: Arena<DeclarationId, Type>,
    /// The lengths that are just the name of an override, which give the same type wherever they are.
    named_lengths: FxHashMap<VariableId, LengthId>,
    override_ids: FxHashMap<u16, Span>,
    ios: Pool<Io>,
    member_ios: FxHashMap<StructId, List<Io>>,
    global_accesses: GlobalAccesses,
    restrictions: Arena<FunctionId, Restrictions<'a>>,
    /// `None` outside the body of a function.
    body: Option<Body>,
    /// How many operators have made the node in hand one that is never evaluated.
    skipped: u32,
    /// Why nodes under those operators have no value. It is an error only where a rule needs the value.
    unevaluated: BTreeMap<NodeId, (&'static Code, String)>,
}

pub(crate) fn check<'a>(
    mut syntax: Syntax<'a>,
    resolution: Resolution,
    overrides: Overrides,
    reports: &mut Reports,
) -> Module<'a> {
    let constants = Constants::new(std::mem::take(&mut syntax.numbers));
    let mut checker = Checker {
        syntax: &syntax,
        resolution: &resolution,
        reports,
        overrides,
        budget: Budget::for_nodes(syntax.nodes.len()),
        types: Types::default(),
        constants,
        nodes: syntax.nodes.side_table(),
        variables: syntax.variables.side_table(),
        functions: syntax.functions.side_table(),
        function_order: Vec::with_capacity(syntax.functions.len()),
        entry_points: Vec::new(),
        lengths: Arena::default(),
        has_half_words: false,
        barriers: MemorySemantics::empty(),
        enables: Enables::default(),
        severities: Severities::DEFAULT,
        declared_types: syntax.declarations.side_table(),
        named_lengths: FxHashMap::default(),
        override_ids: FxHashMap::default(),
        ios: Pool::default(),
        member_ios: FxHashMap::default(),
        global_accesses: GlobalAccesses::new(&syntax),
        restrictions: syntax.functions.side_table(),
        body: None,
        skipped: 0,
        unevaluated: BTreeMap::new(),
    };
    checker.directives();
    for &id in &resolution.order {
        if !checker.reports.is_full() {
            checker.declaration(id);
        }
    }
    checker.reach_from_entry_points();
    let Checker {
        types,
        constants,
        nodes,
        variables,
        functions,
        function_order,
        entry_points,
        lengths,
        has_half_words,
        barriers,
        ..
    } = checker;
    Module {
        syntax,
        types,
        constants,
        nodes,
        variables,
        functions,
        function_order,
        entry_points,
        lengths,
        has_half_words,
        barriers,
    }
}

impl Checker<'_, '_> {
    fn declaration(&mut self, id: DeclarationId) {
        match self.syntax.declarations[id].kind {
            DeclarationKind::Variable(variable) => self.variable(variable),
            DeclarationKind::Function(function) => self.function(function),
            DeclarationKind::Alias(_, ty) => self.declared_types[id] = self.type_expr(ty).unwrap_or_default(),
            DeclarationKind::Struct(name, members) => {
                self.declared_types[id] = self.structure(name, members).unwrap_or_default();
            }
            DeclarationKind::Assertion(condition) => _ = self.assertion(condition),
        }
    }

    fn span(&self, node: NodeId) -> Span {
        self.syntax.nodes[node].span
    }

    #[cold]
    fn error(&mut self, code: &'static Code, span: Span, message: impl Display) -> Failed {
        self.reports.error(code, span, message)
    }

    #[cold]
    fn error_at(&mut self, code: &'static Code, node: NodeId, message: impl Display) -> Failed {
        self.error(code, self.span(node), message)
    }

    /// A type, in backticks.
    #[cold]
    fn show(&self, ty: Type) -> String {
        format!("`{}`", self.types.show(ty))
    }
}

/// Returns an error unless the condition holds. The message is formatted only then.
macro_rules! ensure {
    ($checker:expr, $condition:expr, $code:ident, $span:expr, $($message:tt)+) => {
        if !$condition {
            let (span, message) = ($span, format!($($message)+));
            return Err($checker.error($crate::codes::$code, span, message));
        }
    };
}
use ensure;

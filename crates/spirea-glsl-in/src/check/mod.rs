//! Resolves names, checks types and the rules of declarations, and builds the typed tree.

mod access;
mod arrays;
mod bindings;
mod block;
mod builtin_variable;
mod builtins;
mod call;
mod call_graph;
mod computed;
mod construct;
mod context;
mod conversion;
mod counters;
mod defaults;
mod directives;
mod expr;
mod feedback;
mod fold;
mod function;
mod heap;
mod interface;
mod intrinsics;
mod layouts;
mod maxima;
mod node;
mod notes;
mod nv_stages;
mod operator;
mod overload;
mod overload_index;
mod precise;
mod precision;
mod qualifiers;
mod reach;
mod reference;
mod relaxed;
mod repeats;
mod rules;
mod scope;
mod settings;
mod shapes;
mod sizes;
mod slots;
mod stmt;
mod suggest;
mod tensor;
mod type_name;
mod unset;
mod variable;
mod versions;
mod waivers;

use std::fmt::Display;

use context::Context;
use smallvec::SmallVec;
use spirea_diagnostic::Code;

use crate::availability::Availability;
use crate::extensions::Extension;
use crate::options::{Options, Stage};
use crate::preprocess::{Preprocessed, Symbol};
use crate::source::{Report, Span};
use crate::syntax::Syntax;
use crate::tree::{Shader, Stmt};
use crate::types::Type;
use crate::version::Version;

pub(crate) struct Checker<'a> {
    pub source: &'a Preprocessed,
    pub stage: Stage,
    pub version: Version,
    pub shader: Shader<'a>,
    /// How many branches and loops are around the current expression.
    pub control_depth: u32,
    pub is_in_main: bool,
    /// Whether the current function has had a `return`.
    pub has_returned: bool,
    syntax: &'a Syntax,
    scopes: scope::Scopes,
    calls: call_graph::CallGraph,
    overloads: overload_index::OverloadIndex,
    sizes: sizes::Sizes,
    body: stmt::Body,
    /// The statements of the blocks that are still open. At the top level, these run before `main`.
    statements: Vec<Stmt>,
    open_operators: SmallVec<[operator::OpenOperator; 8]>,
    unset: unset::Unset,
    settings: settings::Settings,
    computed: computed::Computed,
    slots: slots::Slots,
    counters: counters::Counters,
    repeats: repeats::Repeats,
    feedback: feedback::Feedback,
    indexed: arrays::Indexed,
    waivers: waivers::Waivers,
    /// Whether a syntax error may have swallowed declarations.
    is_damaged: bool,
    /// Whether the members that are being checked are those of a heap block.
    is_in_heap: bool,
    has_precise: bool,
    /// Whether anything may be `writeonly`, or is an input or an output that cannot be read.
    has_unreadable: bool,
    /// The extensions and instruction sets of SPIR-V that the source names.
    spirv_names: Vec<&'a str>,
    context: Context<'a>,
}

/// Gives the typed tree, which is sound only if no report is an error.
pub(crate) fn check<'a>(
    source: &'a Preprocessed,
    syntax: &'a Syntax,
    options: &'a Options,
) -> (Shader<'a>, Vec<Report>) {
    let mut cx = Checker {
        source,
        stage: source.stage,
        version: source.version,
        shader: Shader::with_room_for(syntax.exprs.len()),
        control_depth: 0,
        is_in_main: false,
        has_returned: false,
        syntax,
        scopes: scope::Scopes::new(source.symbols.count()),
        calls: call_graph::CallGraph::default(),
        overloads: overload_index::OverloadIndex::default(),
        sizes: sizes::Sizes::default(),
        body: stmt::Body::default(),
        statements: Vec::with_capacity(20),
        open_operators: SmallVec::new(),
        unset: unset::Unset::default(),
        settings: settings::Settings::default(),
        computed: computed::Computed::default(),
        slots: slots::Slots::default(),
        counters: counters::Counters::default(),
        repeats: repeats::Repeats::default(),
        feedback: feedback::Feedback::default(),
        indexed: arrays::Indexed::default(),
        waivers: waivers::Waivers::default(),
        is_damaged: false,
        is_in_heap: false,
        has_precise: false,
        has_unreadable: source.stage == Stage::Mesh,
        spirv_names: Vec::new(),
        context: Context::new(source, options),
    };
    directives::read(&mut cx.shader, &mut cx.context);
    syntax.items.iter().for_each(|item| cx.statement(item));
    cx.shader.prologue = std::mem::take(&mut cx.statements);
    if !cx.is_damaged && !cx.context.has_given_up() {
        cx.finish();
    }
    (cx.shader, cx.context.into_reports())
}

impl<'a> Checker<'a> {
    /// Settles what needs the whole shader.
    fn finish(&mut self) {
        self.finish_arrays();
        if self.context.options.relaxed {
            self.finish_default_block();
            self.finish_counters();
        }
        maxima::check_distances(&self.shader, &mut self.context);
        nv_stages::check(&mut self.shader, &mut self.context);
        if self
            .source
            .extensions
            .at_end()
            .contains_any(&[Extension::QCOM_image_processing, Extension::QCOM_image_processing2])
        {
            builtins::check_other_uses(self);
        }
        self.feedback.finish(&mut self.shader, &mut self.context);
        self.slots.finish(&mut self.shader, &mut self.context);
        self.calls.finish(&mut self.shader, &mut self.context);
        if let Some(span) = self.shader.entry_point.map(|main| self.shader[main].span) {
            self.settings.finish(&mut self.shader, &mut self.context, span);
            self.finish_computed_built_ins(span);
            directives::finish(&mut self.shader, &mut self.context, span);
        } else if self.context.options.library {
            self.refuse_workgroup_size();
            directives::finish(&mut self.shader, &mut self.context, self.version.span);
        }
        self.waivers.finish(&mut self.shader);
        if self.has_precise {
            precise::spread(&mut self.shader);
        }
        if !self.unset.is_empty() {
            std::mem::take(&mut self.unset).warn(&self.shader, &mut self.context);
        }
    }

    // What nearly every rule asks of the context.

    fn report(&mut self, report: Report) {
        self.context.report(report);
    }

    fn error(&mut self, code: &'static Code, span: Span, message: impl Display) {
        self.context.error(code, span, message);
    }

    fn has(&self, extension: Extension, span: Span) -> bool {
        self.context.has(extension, span)
    }

    fn require(&mut self, availability: &Availability, span: Span, what: impl Display) -> bool {
        self.context.require(availability, span, what)
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.source.symbols.text(symbol)
    }

    /// A type as GLSL spells it, in backquotes.
    #[cold]
    fn show(&self, ty: Type) -> String {
        format!("`{}`", self.shader.types.show(ty))
    }
}

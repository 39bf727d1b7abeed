//! Resolves names, checks types and the rules of declarations, and builds the typed tree.

mod access;
mod arrays;
mod block;
mod builtin_variable;
mod builtins;
mod call;
mod construct;
mod conversion;
mod expr;
mod feedback;
mod fold;
mod function;
mod interface;
mod intrinsics;
mod layouts;
mod limits;
mod maxima;
mod node;
mod operator;
mod overload;
mod overload_index;
mod precise;
mod precision;
mod qualifiers;
mod reference;
mod rules;
mod scope;
mod settings;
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

use spirea_diagnostic::Code;

use crate::availability::{Availability, suggest_target};
use crate::extensions::Extension;
use crate::options::{Options, Stage};
use crate::preprocess::{Preprocessed, Symbol};
use crate::source::{Report, Span};
use crate::syntax::Syntax;
use crate::tree::{Shader, Stmt};
use crate::types::Type;
use crate::version::Version;
use crate::{codes, preprocess};

pub(crate) struct Checker<'a> {
    pub source: &'a Preprocessed,
    pub options: &'a Options,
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
    functions: function::Functions,
    overloads: overload_index::OverloadIndex,
    sizes: sizes::Sizes,
    body: stmt::Body,
    /// The statements of the blocks that are still open. At the top level, these run before `main`.
    statements: Vec<Stmt>,
    open_operators: Vec<operator::OpenOperator>,
    unset: unset::Unset,
    settings: settings::Settings,
    slots: slots::Slots,
    feedback: feedback::Feedback,
    indexed: arrays::Indexed,
    waivers: waivers::Waivers,
    /// Whether a syntax error may have swallowed declarations.
    is_damaged: bool,
    has_precise: bool,
    /// Whether anything may be `writeonly`, or is an output that cannot be read.
    has_unreadable: bool,
    /// The extensions and instruction sets of SPIR-V that the source names.
    spirv_names: Vec<&'a str>,
    budget: limits::Budget,
    reports: Vec<Report>,
}

/// Gives the typed tree, which is sound only if no report is an error.
pub(crate) fn check<'a>(
    source: &'a Preprocessed,
    syntax: &'a Syntax,
    options: &'a Options,
) -> (Shader<'a>, Vec<Report>) {
    let mut cx = Checker {
        source,
        options,
        stage: source.stage,
        version: source.version,
        shader: Shader::with_room_for(syntax.exprs.len()),
        control_depth: 0,
        is_in_main: false,
        has_returned: false,
        syntax,
        scopes: scope::Scopes::new(source.symbols.count()),
        functions: function::Functions::default(),
        overloads: overload_index::OverloadIndex::default(),
        sizes: sizes::Sizes::default(),
        body: stmt::Body::default(),
        statements: Vec::with_capacity(32),
        open_operators: Vec::new(),
        unset: unset::Unset::default(),
        settings: settings::Settings::default(),
        slots: slots::Slots::new(),
        feedback: feedback::Feedback::default(),
        indexed: arrays::Indexed::default(),
        waivers: waivers::Waivers::default(),
        is_damaged: false,
        has_precise: false,
        has_unreadable: source.stage == Stage::Mesh,
        spirv_names: Vec::new(),
        budget: limits::Budget::default(),
        reports: Vec::new(),
    };
    if cx.begin() {
        syntax.items.iter().for_each(|item| cx.statement(item));
        cx.shader.prologue = std::mem::take(&mut cx.statements);
        if !cx.is_damaged && !cx.has_given_up() {
            cx.finish_arrays();
            cx.check_distances();
            cx.finish_slots();
            cx.finish_functions();
            cx.finish_settings();
            cx.finish_waivers();
            cx.spread_precise();
            cx.warn_of_unset_reads();
        }
    }
    (cx.shader, cx.reports)
}

impl<'a> Checker<'a> {
    #[cold]
    pub(crate) fn error(&mut self, code: &'static Code, span: Span, message: impl Display) {
        self.report(Report::invalid(code, span, message));
    }

    pub(crate) fn has(&self, extension: Extension, span: Span) -> bool {
        self.source.extensions.at(span).contains(extension)
    }

    pub(crate) fn is_available(&self, availability: &Availability, span: Span) -> bool {
        availability.stages.has(self.stage)
            && availability.is_in_language(self.version, self.source.extensions.at(span))
    }

    /// Reports `what`, the subject of a sentence, unless it is available.
    #[inline]
    pub(crate) fn require(&mut self, availability: &Availability, span: Span, what: impl Display) -> bool {
        let is_available = self.is_available(availability, span);
        if !is_available {
            self.report_unavailable(availability, span, &what);
        } else {
            self.note_use(availability, span, &what);
        }
        is_available
    }

    /// Gives the warning that `#extension NAME : warn` asks for, if only such extensions make `what` available.
    #[inline]
    pub(crate) fn note_use(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if self.source.extensions.has_warned() {
            self.warn_of_extension(availability, span, what);
        }
    }

    #[cold]
    fn warn_of_extension(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if !self.version.is_at_least(availability.desktop, availability.es)
            && let Some(extension) = self.source.extensions.warned_at(span, availability.extensions)
        {
            self.report(Report::warning(preprocess::EXTENSION, span, format_args!("{what} uses `{extension}`")));
        }
    }

    #[cold]
    fn report_unavailable(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if !availability.stages.has(self.stage) {
            return self.error(codes::WRONG_STAGE, span, format!("{what} does not exist in the {} stage", self.stage));
        }
        self.report(availability.report(self.version, span, what));
    }

    /// Reports `what`, the subject of a sentence, if the target's SPIR-V is older than `version`.
    pub(crate) fn require_spirv(&mut self, version: spirea_spirv::Version, span: Span, what: impl Display) {
        if self.options.target_env.spirv_version() < version {
            let report = Report::invalid(codes::UNAVAILABLE, span, format_args!("{what} needs SPIR-V {version}"));
            self.report(suggest_target(report, version));
        }
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.source.symbols.text(symbol)
    }

    /// A type as GLSL spells it, in backquotes.
    fn show(&self, ty: Type) -> String {
        format!("`{}`", self.shader.types.show(ty))
    }
}

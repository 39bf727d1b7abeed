//! Declarations of functions, and the graph of their calls.

use std::mem;
use std::ops::Range;

use spirea_spirv::grammar::{ExecutionMode, FunctionControl, ImageFormat};

use super::Checker;
use super::qualifiers::Declared;
use super::scope::Meaning;
use crate::availability::with;
use crate::extensions::Extension;
use crate::ids::{ExprId, FunctionId, VariableId};
use crate::qualifiers::{Direction, Flags, Storage};
use crate::source::{Report, Span};
use crate::syntax::Attribute;
use crate::tree::{ExprKind, Function, Variable};
use crate::types::{Contents, Type};
use crate::{codes, syntax};

const MAX_PARAMETERS: usize = 255;

/// What only the checker needs to know about each function.
#[derive(Default)]
pub(super) struct Functions {
    facts: Vec<Facts>,
    /// The calls in the initializers of globals.
    global_calls: Vec<(FunctionId, Span)>,
}

#[derive(Default)]
struct Facts {
    calls: Vec<(FunctionId, Span)>,
    has_precise_result: bool,
    /// The indices of the expressions in its body.
    exprs: Range<usize>,
    needs_vulkan_memory_model: bool,
}

/// How far the walk of the calls has got with a function.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Done,
}

impl Functions {
    pub(super) fn has_precise_result(&self, function: FunctionId) -> bool {
        self.facts[function.index()].has_precise_result
    }
}

impl<'a> Checker<'a> {
    pub(super) fn record_call(&mut self, callee: FunctionId, span: Span) {
        match self.body.function {
            Some(caller) => self.functions.facts[caller.index()].calls.push((callee, span)),
            None => self.functions.global_calls.push((callee, span)),
        }
    }

    pub(super) fn function(&mut self, syntax: &syntax::Function) {
        let (name, span) = (self.text(syntax.name.symbol), syntax.name.span);
        // What a function needs counts only if it is called.
        let had_vulkan_memory_model = mem::take(&mut self.shader.has_vulkan_memory_model);
        let mut declared = self.qualifiers(syntax.qualifiers);
        let result = self.type_of(&syntax.result);
        let mut allowed = Flags::PRECISE | Flags::NON_UNIFORM;
        allowed.set(Flags::RESTRICT, matches!(result, Type::Reference(_)));
        self.allow_only(&declared, allowed, "a function");
        if !self.is_copyable(result) || declared.storage.is_some() {
            self.error(
                codes::DECLARATION,
                syntax.result.span,
                format!("a function cannot return this {}", self.show(result)),
            );
        }
        self.require_arithmetic(result, syntax.result.span);
        let written = &self.syntax.parameters[syntax.parameters];
        if written.len() > MAX_PARAMETERS {
            self.error(codes::LIMIT, span, format!("a function can have at most {MAX_PARAMETERS} parameters"));
        }
        let function = Function {
            name,
            result,
            precision: self.precision(&declared, result, syntax.result.span),
            has_non_uniform_result: declared.qualifiers.flags.contains(Flags::NON_UNIFORM),
            parameters: written.iter().map(|parameter| self.parameter(parameter)).collect(),
            body: None,
            instruction: declared.instruction.take().map(|it| *it),
            control: FunctionControl::empty(),
            span,
        };
        if name == "main" && (result != Type::Void || !written.is_empty()) {
            self.error(codes::FUNCTION, span, "`main` must be `void main()`");
        }
        if self.version.is_es() && !self.scopes.is_global() {
            self.error(codes::FUNCTION, span, "in GLSL ES a function can only be declared globally");
        } else if self.version.is_es() && self.has_built_in_function(name, span) {
            self.error(
                codes::REDECLARED,
                span,
                format!("in GLSL ES no function can share a name with the built-in `{name}`"),
            );
        }
        if syntax.body.is_none() {
            written.iter().filter_map(|parameter| parameter.name).for_each(|name| self.check_not_reserved(name));
        }
        let id = self.declare_function(function, syntax);
        self.functions.facts[id.index()].has_precise_result |= declared.qualifiers.flags.contains(Flags::PRECISE);
        for attribute in syntax.attributes.iter().flat_map(|&list| &self.syntax.attributes[list]) {
            self.function_attribute(id, attribute);
        }
        if let Some(body) = syntax.body {
            self.define(id, written, &self.syntax.stmts[body]);
        }
        self.functions.facts[id.index()].needs_vulkan_memory_model |=
            mem::replace(&mut self.shader.has_vulkan_memory_model, had_vulkan_memory_model);
    }

    fn parameter(&mut self, syntax: &syntax::Parameter) -> VariableId {
        let mut declared = self.qualifiers(syntax.qualifiers);
        let base = self.type_of(&syntax.ty);
        let ty = self.with_dimensions(base, syntax.dimensions);
        let span = syntax.name.map_or(syntax.ty.span, |name| name.span);
        let direction = match declared.storage {
            None | Some(Storage::Input) => Direction::In,
            Some(Storage::Output) => Direction::Out,
            Some(Storage::Parameter(direction)) => direction,
            Some(_) => {
                self.error(codes::QUALIFIER, declared.span, "a parameter can only be `in`, `out` or `inout`");
                Direction::In
            }
        };
        self.check_parameter(&declared, direction, ty, span);
        declared.qualifiers.precision = self.precision(&declared, ty, syntax.ty.span);
        let name = syntax.name.map_or("", |name| self.text(name.symbol));
        self.add_variable(Variable::new(name, ty, Storage::Parameter(direction), declared.qualifiers, span))
    }

    fn check_parameter(&mut self, declared: &Declared, direction: Direction, ty: Type, span: Span) {
        self.allow_only(declared, Flags::CONST | Flags::PRECISE | Flags::NON_UNIFORM | Flags::MEMORY, "a parameter");
        self.require_arithmetic(ty, span);
        self.note_reference_qualifiers(declared, ty);
        let innermost = self.shader.types.innermost(ty);
        if declared.qualifiers.format != ImageFormat::Unknown && !matches!(innermost, Type::Image(_) | Type::Error) {
            self.error(codes::LAYOUT, declared.span, "only an image can have a format");
        }
        let is_written = matches!(direction, Direction::Out | Direction::InOut);
        let problem = match () {
            () if ty == Type::Void => "a parameter cannot be `void`",
            () if self.holds(ty, Contents::UNSIZED) => "an array parameter needs a size",
            () if is_written && declared.qualifiers.flags.contains(Flags::CONST) => {
                "a `const` parameter cannot be an output"
            }
            () if is_written && self.holds(ty, Contents::OPAQUE) && ty != Type::RayQuery => {
                "a handle cannot be an output"
            }
            () => return,
        };
        self.error(codes::DECLARATION, span, problem);
    }

    /// Adds an overload, or finds the earlier declaration of it.
    fn declare_function(&mut self, function: Function<'a>, syntax: &syntax::Function) -> FunctionId {
        let first = if let Meaning::Function(first) = self.scopes.get(syntax.name.symbol) { Some(first) } else { None };
        let earlier =
            first.and_then(|first| self.find_overload(first, self.shader.parameter_types(&function).collect()));
        let Some(id) = earlier else {
            let id = FunctionId::new(self.shader.functions.len());
            match self.scopes.get(syntax.name.symbol) {
                Meaning::Function(_) => {}
                Meaning::Nothing => {
                    self.check_not_reserved(syntax.name);
                    self.scopes.set_global(syntax.name, Meaning::Function(id));
                }
                _ => self.declare(syntax.name, Meaning::Function(id)),
            }
            self.shader.functions.push(function);
            self.functions.facts.push(Facts::default());
            self.index_overload(first, id);
            return id;
        };
        let earlier = &self.shader[id];
        let directions =
            |function: &Function| function.parameters.iter().map(|&it| self.shader[it].storage).collect::<Vec<_>>();
        let precisions = |function: &Function| {
            function.parameters.iter().map(|&it| self.shader[it].qualifiers.precision).collect::<Vec<_>>()
        };
        let constants = |function: &Function| {
            function.parameters.iter().map(|&it| self.shader[it].qualifiers.flags & Flags::CONST).collect::<Vec<_>>()
        };
        let problem = match () {
            () if earlier.result != function.result => Some("was declared with another result type"),
            () if directions(earlier) != directions(&function) => {
                Some("was declared with other `in` and `out` qualifiers")
            }
            () if constants(earlier) != constants(&function) => Some("was declared with other `const` parameters"),
            () if precisions(earlier) != precisions(&function) => {
                Some("was declared with parameters of other precisions")
            }
            () => (earlier.body.is_some() && syntax.body.is_some()).then_some("already has a body"),
        };
        if let Some(problem) = problem {
            let report = Report::invalid(codes::REDECLARED, function.span, format!("`{}` {problem}", function.name));
            self.report(report.related(earlier.span, "first declared here"));
        }
        let earlier = &mut self.shader.functions[id.index()];
        earlier.has_non_uniform_result |= function.has_non_uniform_result;
        if syntax.body.is_some() {
            earlier.parameters = function.parameters;
            earlier.result = function.result;
            // Where the declarations differ, no call loses precision.
            earlier.precision = earlier.precision.max(function.precision);
        }
        id
    }

    fn function_attribute(&mut self, id: FunctionId, attribute: &Attribute) {
        use Extension::*;
        let (name, span) = (self.text(attribute.name.symbol), attribute.name.span);
        let needs = match name {
            "subgroup_uniform_control_flow" => {
                self.add_mode(ExecutionMode::SubgroupUniformControlFlowKHR, &[]);
                with(&[EXT_subgroup_uniform_control_flow])
            }
            "maximally_reconverges" => {
                self.add_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
                with(&[EXT_maximal_reconvergence])
            }
            "inline" | "noinline" => {
                let control = &mut self.shader.functions[id.index()].control;
                *control |= if name == "inline" { FunctionControl::Inline } else { FunctionControl::DontInline };
                if control.contains(FunctionControl::Inline | FunctionControl::DontInline) {
                    self.error(codes::QUALIFIER, span, "a function cannot be both `inline` and `noinline`");
                }
                with(&[EXT_function_control_attributes])
            }
            _ => return self.ignore_attribute(attribute),
        };
        self.require(&needs, span, format_args!("the attribute `{name}`"));
    }

    fn define(&mut self, id: FunctionId, parameters: &[syntax::Parameter], statements: &[syntax::Stmt]) {
        let Function { name, result, span, .. } = self.shader[id];
        (self.body.function, self.is_in_main, self.has_returned) = (Some(id), name == "main", false);
        if self.is_in_main {
            self.shader.entry_point = Some(id);
        }
        let first_expr = self.shader.exprs.len();
        let body = self.scoped(|cx| {
            for (index, name) in parameters.iter().enumerate().filter_map(|(index, it)| Some((index, it.name?))) {
                cx.declare(name, Meaning::Variable(cx.shader[id].parameters[index]));
            }
            cx.gather(|cx| statements.iter().for_each(|statement| cx.statement(statement)))
        });
        if !self.has_returned && !self.is_damaged && !matches!(result, Type::Void | Type::Error) {
            self.error(
                codes::FUNCTION,
                span,
                format!("`{name}` must return {}, but has no `return`", self.show(result)),
            );
        }
        self.shader.functions[id.index()].body = Some(body);
        self.functions.facts[id.index()].exprs = first_expr..self.shader.exprs.len();
        (self.body.function, self.is_in_main) = (None, false);
    }

    pub(super) fn finish_functions(&mut self) {
        let Some(main) = self.shader.entry_point else {
            let end = self.source.tokens[self.source.tokens.len() - 1].span;
            return self.error(codes::FUNCTION, end, "the shader has no `main` function");
        };
        self.functions.facts[main.index()].calls.append(&mut self.functions.global_calls);
        let mut visits = vec![Visit::Never; self.shader.functions.len()];
        self.follow_calls(main, &mut visits);
        let mut uncalled = Vec::new();
        for (facts, visit) in self.functions.facts.iter().zip(&visits) {
            if *visit == Visit::Done {
                self.shader.has_vulkan_memory_model |= facts.needs_vulkan_memory_model;
            } else if !facts.exprs.is_empty() {
                uncalled.push(facts.exprs.clone());
            }
        }
        if !uncalled.is_empty() {
            self.forget_uses_in(uncalled);
            // Recursion is an error even where it is never reached.
            (0..visits.len()).for_each(|index| self.follow_calls(FunctionId::new(index), &mut visits));
        }
    }

    /// Finds the first use of each variable again, outside these ranges of expressions.
    fn forget_uses_in(&mut self, mut ranges: Vec<Range<usize>>) {
        let shader = &mut self.shader;
        shader.variables.iter_mut().for_each(|variable| variable.first_use = None);
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.push(shader.exprs.len()..shader.exprs.len());
        let mut next = 0;
        for range in ranges {
            for id in (next..range.start).map(ExprId::new) {
                if let ExprKind::Variable(variable) = shader[id].kind {
                    shader[variable].first_use.get_or_insert(id);
                }
            }
            next = range.end;
        }
    }

    /// Checks that nothing which `first` reaches calls itself, and if `first` is `main`, that all of it is defined.
    fn follow_calls(&mut self, first: FunctionId, visits: &mut [Visit]) {
        let is_main = self.shader.entry_point == Some(first);
        let mut path = vec![first];
        visits[first.index()] = Visit::Open;
        while let Some(&caller) = path.last() {
            let Some((callee, span)) = self.functions.facts[caller.index()].calls.pop() else {
                visits[caller.index()] = Visit::Done;
                path.pop();
                continue;
            };
            let function = &self.shader[callee];
            match visits[callee.index()] {
                Visit::Done => {}
                Visit::Open => self.error(
                    codes::FUNCTION,
                    span,
                    format!("`{}` calls itself, which GLSL does not allow", function.name),
                ),
                Visit::Never => {
                    if is_main && function.body.is_none() && function.instruction.is_none() {
                        let report = Report::invalid(
                            codes::FUNCTION,
                            span,
                            format!("`{}` is called, but has no body", function.name),
                        );
                        self.report(report.related(function.span, "declared here"));
                    }
                    visits[callee.index()] = Visit::Open;
                    path.push(callee);
                }
            }
        }
    }
}

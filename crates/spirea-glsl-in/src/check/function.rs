//! Declarations of functions.

use std::mem;

use spirea_spirv::grammar::{ExecutionMode, FunctionControl, ImageFormat};

use super::Checker;
use super::qualifiers::Declared;
use super::scope::Meaning;
use crate::availability::with;
use crate::extensions::Extension;
use crate::ids::{FunctionId, VariableId};
use crate::qualifiers::{Direction, Flags, Storage};
use crate::source::{Report, Span};
use crate::syntax::Attribute;
use crate::tree::{Function, Variable};
use crate::types::{Contents, Type};
use crate::{codes, syntax};

const MAX_PARAMETERS: usize = 255;

impl<'a> Checker<'a> {
    pub(super) fn function(&mut self, syntax: &syntax::Function) {
        let name = self.text(syntax.name.symbol);
        let span = syntax.name.span;
        // What a function needs counts only if it is called.
        let had_vulkan_memory_model = mem::take(&mut self.shader.has_vulkan_memory_model);
        let mut declared = self.qualifiers(syntax.qualifiers);
        let result = self.type_of(&syntax.result);
        let mut allowed = Flags::PRECISE | Flags::NON_UNIFORM;
        allowed.set(Flags::RESTRICT, matches!(result, Type::Reference(_)));
        self.allow_only(&declared, allowed, "a function");
        if !self.is_copyable(result) || declared.storage.is_some() {
            let message = format!("a function cannot return this {}", self.show(result));
            self.error(codes::DECLARATION, syntax.result.span, message);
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
            bounds: [span, syntax.end],
        };
        if name == "main" && (!result.is_void() || !written.is_empty()) {
            self.error(codes::FUNCTION, span, "`main` must be `void main()`");
        }
        if self.version.is_es() && !self.scopes.is_global() {
            self.error(codes::FUNCTION, span, "in GLSL ES a function can only be declared globally");
        } else if self.version.is_es() && self.has_built_in_function(name, span) {
            let message = format!("in GLSL ES no function can share a name with the built-in `{name}`");
            self.error(codes::REDECLARED, span, message);
        }
        if syntax.body.is_none() {
            written.iter().filter_map(|parameter| parameter.name).for_each(|name| self.check_not_reserved(name));
        }
        let id = self.declare_function(function, syntax);
        self.calls.facts(id).has_precise_result |= declared.qualifiers.flags.contains(Flags::PRECISE);
        for attribute in syntax.attributes.iter().flat_map(|&list| &self.syntax.attributes[list]) {
            self.function_attribute(id, attribute);
        }
        if let Some(body) = syntax.body {
            self.define(id, written, &self.syntax.stmts[body]);
        }
        self.calls.facts(id).needs_vulkan_memory_model |=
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
            () if ty.is_void() => "a parameter cannot be `void`",
            () if self.holds(ty, Contents::UNSIZED) => "an array parameter needs a size",
            () if is_written && declared.qualifiers.flags.contains(Flags::CONST) => {
                "a `const` parameter cannot be an output"
            }
            () if is_written && self.holds(ty, Contents::OPAQUE) && !ty.is_ray_state() => {
                "a handle cannot be an output"
            }
            () => return,
        };
        self.error(codes::DECLARATION, span, problem);
    }

    /// Adds an overload, or finds the earlier declaration of it.
    fn declare_function(&mut self, function: Function<'a>, syntax: &syntax::Function) -> FunctionId {
        let first = if let Meaning::Function(first) = self.scopes.get(syntax.name.symbol) { Some(first) } else { None };
        let earlier = first.and_then(|first| {
            self.overloads.find(&self.shader, first, self.shader.parameter_types(&function).collect())
        });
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
            self.calls.add_function();
            self.overloads.add(&self.shader, first, id);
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
            earlier.bounds = function.bounds;
            // Where the declarations differ, no call loses precision.
            earlier.precision = earlier.precision.max(function.precision);
        }
        id
    }

    #[cold]
    fn function_attribute(&mut self, id: FunctionId, attribute: &Attribute) {
        use Extension::*;
        let name = self.text(attribute.name.symbol);
        let span = attribute.name.span;
        let needs = match name {
            "subgroup_uniform_control_flow" => {
                self.shader.add_mode(ExecutionMode::SubgroupUniformControlFlowKHR, &[]);
                with(&[EXT_subgroup_uniform_control_flow])
            }
            "maximally_reconverges" => {
                self.shader.add_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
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
        self.body.function = Some(id);
        self.is_in_main = name == "main";
        self.has_returned = false;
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
            let message = format!("`{name}` must return {}, but has no `return`", self.show(result));
            self.error(codes::FUNCTION, span, message);
        }
        self.shader.functions[id.index()].body = Some(body);
        self.calls.facts(id).exprs = first_expr..self.shader.exprs.len();
        self.body.function = None;
        self.is_in_main = false;
    }
}

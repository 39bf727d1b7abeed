//! Calls of functions.

use smallvec::SmallVec;
use spirea_arena::List;
use spirea_spirv::grammar::{Dim, ImageFormat};

use super::Checker;
use super::expr::Arguments;
use super::overload::{Callee, Candidates, Choice, Parameter, Signature};
use super::scope::Meaning;
use super::suggest::Wanted;
use crate::ids::{ExprId, FunctionId};
use crate::qualifiers::{Direction, Flags, Storage};
use crate::source::{Report, Span};
use crate::syntax::Name;
use crate::tree::{ExprKind, Variable};
use crate::types::{Contents, Type};
use crate::{builtins, codes, syntax};

/// An error lists no more overloads than this.
const MOST_SHOWN: usize = 8;

impl Checker<'_> {
    pub(super) fn call(&mut self, name: &Name, list: List<syntax::ExprId>, span: &Span) -> ExprId {
        let meaning = self.scopes.get(name.symbol);
        if let Meaning::Error = meaning {
            return self.poison(*span);
        }
        let built_in = builtins::function(self.text(name.symbol));
        let mut arguments = Arguments::new();
        for &argument in &self.syntax.arguments[list] {
            arguments.push(self.argument(built_in, argument));
        }
        self.resolve_call(*name, built_in, &mut arguments, *span)
    }

    fn resolve_call(
        &mut self,
        name: Name,
        built_in: Option<builtins::Function>,
        arguments: &mut [ExprId],
        span: Span,
    ) -> ExprId {
        let text = self.text(name.symbol);
        let first = match self.scopes.get(name.symbol) {
            Meaning::Type(ty) => return self.constructor(ty, arguments, span),
            Meaning::Function(first) => Some(first),
            Meaning::Nothing | Meaning::Block(_) => None,
            Meaning::Error => return self.poison(span),
            _ => {
                let message = format!("`{text}` is a variable here, so it cannot be called");
                return self.fail(codes::OVERLOAD, name.span, message);
            }
        };
        if first.is_none() && built_in.is_none() {
            if self.context.options.relaxed
                && let Some(call) = self.counter_call(name, arguments, span)
            {
                return call;
            }
            self.undeclared(name, Wanted::Function);
            return self.poison(span);
        }
        let mut types = SmallVec::<[Type; 8]>::new();
        arguments.iter().for_each(|&argument| types.push(self.ty(argument)));
        if types.iter().any(|ty| ty.is_error()) {
            return self.poison(span);
        }
        let mut candidates = Candidates::new(self, &types, span);
        let own = first.map_or(&[][..], |first| self.overloads.candidates(first, &types));
        own.iter().for_each(|&function| candidates.offer(self.signature(function)));
        let steps = own.len() * (types.len() + 4);
        if let Some(function) = built_in.filter(|_| !candidates.is_settled()) {
            candidates.offer_built_in(function);
        }
        match candidates.choose() {
            _ if !self.context.spend(steps, span) => self.poison(span),
            Choice::One(signature) => self.apply(text, &signature, arguments, span),
            Choice::None => {
                self.no_overload(text, first, built_in, &types, span);
                self.poison(span)
            }
            Choice::Ambiguous(tied) => {
                let message =
                    format!("several overloads of `{text}` take {} equally well", self.show_arguments(&types));
                let shown = tied.iter().take(MOST_SHOWN).map(|it| self.show_signature(text, it)).collect();
                let unshown = tied.len().saturating_sub(MOST_SHOWN);
                self.report(with_candidates(Report::invalid(codes::OVERLOAD, span, message), shown, unshown));
                self.poison(span)
            }
        }
    }

    /// An argument that may name a function for a built-in function to call.
    fn argument(&mut self, built_in: Option<builtins::Function>, id: syntax::ExprId) -> ExprId {
        let syntax::Expr { kind, span } = &self.syntax.exprs[id];
        match kind {
            syntax::ExprKind::Name(symbol)
                if let Meaning::Function(function) = self.scopes.get(*symbol)
                    && built_in.is_some_and(builtins::Function::takes_functions) =>
            {
                self.function_argument(function, *span)
            }
            _ => self.expr(id),
        }
    }

    #[cold]
    fn function_argument(&mut self, function: FunctionId, span: Span) -> ExprId {
        if self.overloads.is_overloaded(function) {
            return self.fail(codes::OVERLOAD, span, "a function that has overloads cannot be an argument");
        }
        self.calls.add_call(self.body.function, function, span);
        self.leaf(ExprKind::Function(function), Type::Function(function), span)
    }

    pub(super) fn signature(&self, id: FunctionId) -> Signature {
        let parameter = |&variable| {
            let Variable { ty, storage, .. } = self.shader[variable];
            Parameter {
                ty,
                direction: if let Storage::Parameter(direction) = storage { direction } else { Direction::In },
            }
        };
        let function = &self.shader[id];
        Signature {
            callee: Callee::User(id),
            result: function.result,
            parameters: function.parameters.iter().map(parameter).collect(),
        }
    }

    fn apply(&mut self, name: &str, signature: &Signature, arguments: &mut [ExprId], span: Span) -> ExprId {
        for (argument, parameter) in arguments.iter_mut().zip(&signature.parameters) {
            if matches!(parameter.direction, Direction::In | Direction::InOut) {
                self.check_readable_or_waive(*argument);
            }
            match parameter.direction {
                Direction::In | Direction::Literal if parameter.ty.is_opaque() => {}
                Direction::In | Direction::Literal => {
                    if self.is_only_stored(parameter.ty, span) {
                        self.require_arithmetic(parameter.ty, span);
                    }
                    *argument = self.cast(*argument, parameter.ty);
                }
                Direction::Out | Direction::InOut if parameter.ty.is_ray_state() => {}
                Direction::Out | Direction::InOut => _ = self.check_writable(*argument),
                Direction::Reference => self.note_write(*argument),
            }
        }
        let list = self.shader.arguments.extend_from_slice(arguments);
        let mut result = signature.result;
        let kind = match signature.callee {
            Callee::User(function) => {
                self.check_arguments(function, arguments);
                self.calls.add_call(self.body.function, function, span);
                ExprKind::Call(function, list)
            }
            Callee::Builtin(overload) => {
                self.check_built_in_call(name, overload, arguments, span);
                if let Some(tensor) = overload.created_tensor() {
                    result = self.tensor_type(tensor, arguments, span);
                }
                ExprKind::Builtin(overload, list)
            }
        };
        let call = self.node(kind, result, span);
        self.shader.exprs[call].assigns |= signature.parameters.iter().any(|it| it.direction != Direction::In);
        call
    }

    /// The rules for the arguments of a function that the shader declares.
    fn check_arguments(&mut self, function: FunctionId, arguments: &[ExprId]) {
        for (index, &argument) in arguments.iter().enumerate() {
            let ty = self.ty(argument);
            let span = self.span(argument);
            let parameter = &self.shader[self.shader[function].parameters[index]];
            let storage = parameter.storage;
            let flags = parameter.qualifiers.flags;
            let given_format = self.shader.root(argument).map(|root| self.shader[root].qualifiers.format);
            let formats = [parameter.qualifiers.format, given_format.unwrap_or(ImageFormat::Unknown)];
            self.consume_at(argument, parameter.qualifiers.precision);
            let promises =
                Flags::ANY_COHERENT | Flags::VOLATILE | Flags::READ_ONLY | Flags::WRITE_ONLY | Flags::NON_TEMPORAL;
            if self.holds(ty, Contents::OPAQUE) && self.shader.flags(argument).contains(Flags::DESCRIPTOR_HEAP) {
                let report = Report::unsupported(
                    codes::UNSUPPORTED,
                    span,
                    "passing a handle from a heap to a function is not supported",
                );
                self.report(report.help("pass its index instead"));
                continue;
            }
            if self.shader.flags(argument).contains(Flags::TILE_ATTACHMENT) {
                self.report(Report::unsupported(
                    codes::UNSUPPORTED,
                    span,
                    "passing a tile attachment to a function is not supported",
                ));
            }
            let is_tile = matches!(ty, Type::Image(image) if image.dim == Dim::TileImageDataEXT);
            if (ty.is_ray_state() || is_tile) && self.shader.whole(argument) != argument {
                let message = format!("passing one of an array of {} is not supported", self.show(ty));
                let report = Report::unsupported(codes::UNSUPPORTED, span, message);
                self.report(report.help("pass the whole array and an index"));
            }
            let problem = match ty {
                _ if storage == Storage::Parameter(Direction::Literal) && self.shader.constant(argument).is_none() => {
                    "a `spirv_literal` argument must be a constant"
                }
                _ if self.shader[function].instruction.is_some() => continue,
                _ if ty.is_opaque() && self.shader.root(argument).is_none() => {
                    "a handle that is constructed can only be passed to a built-in function"
                }
                Type::StorageTensor(..) if !flags.contains(self.shader.flags(argument) & promises) => {
                    "the parameter lacks a memory qualifier that this tensor has"
                }
                Type::Image(_) if !flags.contains(self.shader.flags(argument) & promises) => {
                    "the parameter lacks a memory qualifier that this image has"
                }
                Type::Reference(_) if !flags.contains(self.own_reference_flags(argument) & promises) => {
                    "the parameter lacks a memory qualifier that this reference has"
                }
                _ if formats[0] != formats[1] && !formats.contains(&ImageFormat::Unknown) => {
                    "the parameter has another format than this image"
                }
                _ => continue,
            };
            self.error(codes::ARGUMENT, span, problem);
        }
    }

    fn show_arguments(&self, types: &[Type]) -> String {
        let types: Vec<_> = types.iter().map(|&ty| self.shader.types.show(ty).to_string()).collect();
        if types.is_empty() { "no arguments".to_owned() } else { format!("`({})`", types.join(", ")) }
    }

    #[cold]
    fn no_overload(
        &mut self,
        name: &str,
        first: Option<FunctionId>,
        built_in: Option<builtins::Function>,
        types: &[Type],
        span: Span,
    ) {
        if self.is_damaged {
            return;
        }
        let own: Vec<_> = self.overloads.all(first).collect();
        let is_poisoned = |&it: &FunctionId| self.shader.parameter_types(&self.shader[it]).any(|ty| ty.is_error());
        if own.iter().any(is_poisoned) {
            // This reports nothing, so the limit on errors does not bound it.
            self.context.spend(self.shader.functions.len(), span);
            return;
        }
        let mut shown: Vec<_> =
            own.iter().take(MOST_SHOWN).map(|&it| self.show_signature(name, &self.signature(it))).collect();
        let unshown = own.len() - shown.len();
        if let Some(function) = built_in {
            shown.extend(self.describe(name, function, types, span));
            if let Some(needs) = self.lacking(function, types, span) {
                let arguments =
                    if shown.is_empty() { String::new() } else { format!(" with {}", self.show_arguments(types)) };
                return self.context.report_unavailable(&needs, span, &format_args!("`{name}`{arguments}"));
            }
        }
        let message = format!("no overload of `{name}` takes {}", self.show_arguments(types));
        self.report(with_candidates(Report::invalid(codes::OVERLOAD, span, message), shown, unshown));
    }
}

fn with_candidates(report: Report, mut shown: Vec<String>, unshown: usize) -> Report {
    shown.dedup();
    let hidden = unshown + shown.len().saturating_sub(MOST_SHOWN);
    let report = shown.iter().take(MOST_SHOWN).fold(report, |report, it| report.note(format!("candidate: `{it}`")));
    if hidden > 0 { report.note(format!("and {hidden} more")) } else { report }
}

//! Expressions: names and literals, and the way to all the rest.

use smallvec::SmallVec;
use spirea_arena::List;

use super::Checker;
use super::scope::Meaning;
use super::suggest::Wanted;
use crate::availability::{Availability, with};
use crate::extensions::Extension::{EXT_abort, EXT_debug_printf, EXT_spirv_intrinsics, NV_mesh_shader};
use crate::ids::ExprId;
use crate::options::Stage;
use crate::parse::{DOUBLE, FLOAT16, INT16, INT64, keyword_needs};
use crate::preprocess::Number as Literal;
use crate::qualifiers::{Flags, Storage};
use crate::source::Span;
use crate::syntax::{ExprKind as Syntax, Name};
use crate::tree::{Constness, Expr, ExprKind, Number};
use crate::types::{Scalar, Type};
use crate::{codes, syntax};

pub(super) type Arguments = SmallVec<[ExprId; 8]>;

const STRINGS: Availability = with(&[EXT_debug_printf, EXT_spirv_intrinsics, EXT_abort]);

impl Checker<'_> {
    /// An expression that is read.
    #[inline]
    pub(super) fn value(&mut self, id: syntax::ExprId) -> ExprId {
        let expr = self.expr(id);
        self.check_readable(expr);
        expr
    }

    #[inline]
    pub(super) fn check_readable(&mut self, expr: ExprId) {
        if self.has_unreadable {
            self.check_read(expr);
        }
    }

    /// Like [`Self::check_readable`], where a `writeonly` member of a block gives only a warning.
    #[inline]
    pub(super) fn check_readable_or_waive(&mut self, expr: ExprId) {
        if self.has_unreadable
            && !(self.is_write_only(expr)
                && self.waivers.waive(&self.shader, &mut self.context, expr, Flags::WRITE_ONLY))
        {
            self.check_read(expr);
        }
    }

    /// The qualifiers of an image or a reference are about what it leads to.
    fn is_write_only(&self, expr: ExprId) -> bool {
        self.shader.flags(expr).contains(Flags::WRITE_ONLY)
            && !matches!(
                self.shader.types.innermost(self.ty(expr)),
                Type::Image(_) | Type::StorageTensor(..) | Type::Reference(_) | Type::Descriptor(_)
            )
    }

    #[cold]
    fn check_read(&mut self, expr: ExprId) {
        if self.is_write_only(expr) {
            self.error(codes::ACCESS, self.span(expr), "this is `writeonly`, so it cannot be read");
        } else if self.shader.flags(expr).contains(Flags::EXPLICIT) {
            self.error(
                codes::ACCESS,
                self.span(expr),
                "only `interpolateAtVertexAMD` reads what is `__explicitInterpAMD`",
            );
        } else if self.stage == Stage::Mesh
            && self.shader.storage(expr) == Some(Storage::Output)
            && !self.has(NV_mesh_shader, self.span(expr))
        {
            self.error(codes::ACCESS, self.span(expr), "a mesh shader cannot read its outputs");
        }
    }

    /// An expression that may yet be read, written or only indexed.
    ///
    /// It and the functions that lead back to it leave their work to others, so that deep nesting takes little stack.
    pub(super) fn expr(&mut self, id: syntax::ExprId) -> ExprId {
        let syntax::Expr { kind, span } = &self.syntax.exprs[id];
        match kind {
            Syntax::Name(symbol) if let Meaning::Variable(it) = self.scopes.get(*symbol) => {
                self.scopes.note_use(*symbol);
                self.variable_node(it, *span)
            }
            _ if self.context.has_given_up() => self.poison(*span),
            Syntax::Binary(..) => self.binary_tree(id),
            Syntax::Call(name, arguments) => self.call(name, *arguments, span),
            Syntax::Select(condition, accept, reject) => self.select(*condition, *accept, *reject, span),
            Syntax::Assign(op, target, value) => {
                let target = self.expr(*target);
                let value = self.value(*value);
                self.assign(*op, target, value, *span)
            }
            _ => self.other_expr(kind, *span),
        }
    }

    fn other_expr(&mut self, kind: &Syntax, span: Span) -> ExprId {
        match *kind {
            Syntax::Name(symbol) => {
                let value = self.name(Name { symbol, span });
                self.scopes.note_use(symbol);
                value
            }
            Syntax::Number(number) => self.literal(self.source.number(number), span),
            Syntax::Bool(value) => self.constant(Type::BOOL, [Number::from_bool(value)], span),
            Syntax::String(text) => {
                self.require(&STRINGS, span, "a string");
                let text = self.shader.strings.push(self.source.string(text).to_owned());
                self.leaf(ExprKind::String(text), Type::String, span)
            }
            Syntax::Unary(op, operand) => self.unary(op, operand, span),
            Syntax::Step { op, operand, is_postfix } => self.step(op, operand, is_postfix, span),
            Syntax::Index(base, index) => self.index(base, index, span),
            Syntax::Field(base, name) => self.field(base, name, span),
            Syntax::Length(base, scalar) => self.length(base, scalar, span),
            Syntax::Construct(ty, arguments) => {
                let name = &self.syntax.types[ty];
                let ty = self.type_of(name);
                // A struct's constructor is parsed as a call, so this is a cast.
                if matches!((name.base, ty), (syntax::Base::Named(_), Type::Struct(_))) {
                    return self.fail(codes::CONSTRUCTOR, span, "nothing can be cast to a struct");
                }
                let mut arguments = self.exprs(arguments);
                self.constructor(ty, &mut arguments, span)
            }
            Syntax::NonUniform(operand) => {
                let operand = self.expr(operand);
                match self.ty(operand) {
                    ty @ (Type::Void | Type::String) => {
                        self.fail(codes::OPERANDS, span, format!("`nonuniformEXT` does not take {}", self.show(ty)))
                    }
                    ty => self.node(ExprKind::NonUniform(operand), ty, span),
                }
            }
            _ => self.fail(codes::SYNTAX, span, "a list in braces can only be an initializer"),
        }
    }

    pub(super) fn exprs(&mut self, list: List<syntax::ExprId>) -> Arguments {
        let mut arguments = Arguments::new();
        for &argument in &self.syntax.arguments[list] {
            arguments.push(self.expr(argument));
        }
        arguments
    }

    pub(super) fn name(&mut self, name: Name) -> ExprId {
        let span = name.span;
        match self.meaning(name) {
            Meaning::Variable(variable) => self.variable_node(variable, span),
            Meaning::Member(block, index) => {
                let block = self.variable_node(block, span);
                self.member(block, index, span)
            }
            Meaning::Constant(value) => self.shader.exprs.push(Expr { span, ..self.shader[value] }),
            Meaning::Error => self.poison(span),
            Meaning::Nothing => {
                self.undeclared(name, Wanted::Value);
                self.poison(span)
            }
            other => {
                let noun = match other {
                    Meaning::Function(_) => "a function",
                    Meaning::Block(_) => "a block, and not its instance",
                    _ => "a type",
                };
                self.fail(
                    codes::UNDECLARED,
                    span,
                    format!("`{}` names {noun}, so it has no value", self.text(name.symbol)),
                )
            }
        }
    }

    fn literal(&mut self, literal: Literal, span: Span) -> ExprId {
        let (scalar, value) = match literal {
            Literal::Int { value, bits, is_signed } => {
                let scalar = Scalar::integer(bits.into(), is_signed);
                (scalar, Number::from_int(value as i64, scalar))
            }
            Literal::Encoded { value, suffix } => {
                let scalar = Scalar::ALL.iter().copied().find(|it| it.prefix() == suffix.text()).unwrap_or(Scalar::F32);
                (scalar, Number::from_float(value, scalar))
            }
            Literal::Float { value, bits } => {
                let scalar = [Scalar::F16, Scalar::F32, Scalar::F64][usize::from(bits / 32)];
                (scalar, Number::from_float(value, scalar))
            }
        };
        let needs = match scalar {
            Scalar::I16 | Scalar::U16 => Some(&INT16),
            Scalar::I64 | Scalar::U64 => Some(&INT64),
            Scalar::F16 => Some(&FLOAT16),
            Scalar::F64 => Some(&DOUBLE),
            _ if scalar.is_encoded() => keyword_needs(scalar.name()),
            _ => None,
        };
        if let Some(needs) = needs {
            self.require(needs, span, format_args!("a literal of type `{}`", scalar.name()));
        }
        self.constant(Type::Scalar(scalar), [value], span)
    }

    pub(super) fn condition(&mut self, id: syntax::ExprId) -> ExprId {
        let value = self.value(id);
        self.coerce(value, Type::BOOL, "a condition")
    }

    /// An integer scalar that is known at least as early as `constness`, with its value.
    pub(super) fn early_integer(
        &mut self,
        id: syntax::ExprId,
        constness: Constness,
        what: &str,
    ) -> Option<(ExprId, i64)> {
        let id = self.value(id);
        Some((id, self.early_value(id, constness, what)?))
    }

    pub(super) fn early_value(&mut self, id: ExprId, constness: Constness, what: &str) -> Option<i64> {
        let expr = self.shader[id];
        match expr.ty {
            Type::Error => {}
            Type::Scalar(scalar) if scalar.is_integer() => {
                if expr.constness >= constness {
                    return Some(self.shader.numbers[expr.value].first().map_or(1, |value| value.int()));
                }
                let aside = if expr.constness == Constness::Specialized { " that is not specialized" } else { "" };
                self.error(codes::NOT_CONSTANT, expr.span, format!("{what} must be a constant expression{aside}"));
            }
            ty => self.error(
                codes::TYPE_MISMATCH,
                expr.span,
                format!("{what} must be an integer, but this is {}", self.show(ty)),
            ),
        }
        None
    }

    /// A constant that fits 32 bits and is not negative.
    pub(super) fn natural(&mut self, id: syntax::ExprId, what: &str) -> Option<u32> {
        if let Syntax::Number(number) = self.syntax.exprs[id].kind
            && let Literal::Int { value: value @ ..=0x7fff_ffff, bits: 32, .. } = self.source.number(number)
        {
            return Some(value as u32);
        }
        let (expr, value) = self.early_integer(id, Constness::Constant, what)?;
        let natural = u32::try_from(value).ok();
        if natural.is_none() {
            self.error(codes::LAYOUT, self.span(expr), format!("{what} cannot be {value}"));
        }
        natural
    }
}

//! `GL_EXT_spirv_intrinsics`: qualifiers and types that spell out SPIR-V.

use spirea_arena::List;
use spirea_spirv::grammar::{Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::Checker;
use super::qualifiers::Declared;
use super::scope::Meaning;
use crate::ids::ExprId;
use crate::preprocess::StringId;
use crate::qualifiers::{SpirvDecoration, SpirvNeeds, Storage};
use crate::source::Span;
use crate::syntax::{SpirvArgument, SpirvQualifier};
use crate::tree::{Constness, SpirvInstruction};
use crate::types::{Scalar, SpirvOperand, SpirvType, Type};
use crate::{codes, syntax};

/// The most of each: names of extensions and sets, execution modes, and what one declaration needs or is decorated with.
const MAX_ITEMS: usize = 256;

/// The arguments of an intrinsic, sorted by kind.
#[derive(Default)]
struct Arguments<'a> {
    needs: SpirvNeeds<'a>,
    set: Option<&'a str>,
    id: Option<u32>,
    operands: Vec<Operand>,
}

#[derive(Clone, Copy)]
enum Operand {
    Value(ExprId),
    Type(Type),
}

impl<'a> Checker<'a> {
    fn spirv_arguments(&mut self, list: List<SpirvArgument>) -> Arguments<'a> {
        let syntax = self.syntax;
        let mut all = Arguments::default();
        self.shader.has_intrinsics = true;
        for &argument in &syntax.spirv_arguments[list] {
            match argument {
                SpirvArgument::Type(ty) => all.operands.push(Operand::Type(self.type_of(&syntax.types[ty]))),
                SpirvArgument::Value(value) => all.operands.push(match syntax.exprs[value].kind {
                    syntax::ExprKind::Name(symbol) if let Meaning::Type(ty) = self.scopes.get(symbol) => {
                        Operand::Type(ty)
                    }
                    _ => Operand::Value(self.expr(value)),
                }),
                SpirvArgument::Named(name, values) => {
                    let count = all.needs.extensions.len() + all.needs.capabilities.len() + values.len();
                    self.limit_items(count, "extensions and capabilities in one declaration", name.span);
                    for &value in &syntax.arguments[values] {
                        match (self.text(name.symbol), syntax.exprs[value].kind) {
                            ("extensions", syntax::ExprKind::String(text)) => {
                                all.needs.extensions.push(self.spirv_name(text, name.span));
                            }
                            ("set", syntax::ExprKind::String(text)) => all.set = Some(self.spirv_name(text, name.span)),
                            ("id", _) => all.id = self.natural(value, "an opcode"),
                            ("capabilities", _) => {
                                let word = self.natural(value, "a capability");
                                all.needs.capabilities.extend(self.enumerant(
                                    word,
                                    Capability::from_word,
                                    "capability",
                                    name.span,
                                ));
                            }
                            _ => self.error(
                                codes::QUALIFIER,
                                name.span,
                                "expected `extensions`, `capabilities`, `set` or `id`, with its kind of value",
                            ),
                        }
                    }
                }
            }
        }
        all
    }

    fn limit_items(&mut self, count: usize, what: &str, span: Span) {
        if count > MAX_ITEMS {
            self.context.give_up(span, format_args!("there are more than {MAX_ITEMS} {what}"));
        }
    }

    fn spirv_name(&mut self, text: StringId, span: Span) -> &'a str {
        let name = self.source.string(text);
        if !self.context.has_given_up() && !self.spirv_names.contains(&name) {
            self.spirv_names.push(name);
            self.limit_items(self.spirv_names.len(), "extensions and instruction sets", span);
        }
        name
    }

    fn enumerant<T>(&mut self, word: Option<u32>, decode: fn(u32) -> Option<T>, noun: &str, span: Span) -> Option<T> {
        let found = word.and_then(decode);
        if found.is_none() {
            self.error(codes::QUALIFIER, span, format!("this needs the number of a SPIR-V {noun}"));
        }
        found
    }

    /// A constant scalar as a literal.
    fn spirv_literal(&mut self, value: ExprId) -> Option<u32> {
        let expr = self.shader[value];
        let word = self
            .shader
            .constant(value)
            .filter(|_| expr.ty.is_scalar())
            .map(|it| it[0].encode(expr.ty.scalar().unwrap_or(Scalar::U32)) as u32);
        if word.is_none() && !expr.ty.is_error() {
            self.error(codes::NOT_CONSTANT, expr.span, "this operand must be a constant scalar");
        }
        word
    }

    #[cold]
    pub(super) fn spirv_qualifier(
        &mut self,
        declared: &mut Declared<'a>,
        qualifier: SpirvQualifier,
        list: List<SpirvArgument>,
        span: Span,
    ) {
        let Arguments { mut needs, set, id, operands } = self.spirv_arguments(list);
        if qualifier == SpirvQualifier::Instruction {
            let opcode = if set.is_some() && id.is_some() {
                id
            } else {
                self.enumerant(id, Op::from_word, "opcode", span).map(Op::word)
            };
            declared.instruction = opcode.map(|opcode| Box::new(SpirvInstruction { set, opcode, needs }));
            return;
        }
        self.shader.needs.extensions.append(&mut needs.extensions);
        self.shader.needs.capabilities.append(&mut needs.capabilities);
        let mut values =
            operands.iter().filter_map(|&operand| if let Operand::Value(value) = operand { Some(value) } else { None });
        let word = values.next().and_then(|first| self.spirv_literal(first));
        let operands: Vec<_> = values.collect();
        let takes_ids = matches!(qualifier, SpirvQualifier::DecorateId | SpirvQualifier::ModeId);
        let mut literals = Vec::new();
        for &operand in &operands {
            let is_global = self.shader.root(operand).is_some_and(|root| {
                self.shader.whole(operand) == operand
                    && !matches!(self.shader[root].storage, Storage::Local | Storage::Parameter(_))
            });
            let is_id = takes_ids
                && (is_global && qualifier == SpirvQualifier::DecorateId
                    || self.shader[operand].constness != Constness::Runtime);
            if !is_id && self.ty(operand) != Type::String {
                literals.extend(self.spirv_literal(operand));
            }
        }
        match qualifier {
            SpirvQualifier::StorageClass => {
                declared.storage =
                    self.enumerant(word, StorageClass::from_word, "storage class", span).map(Storage::Spirv);
            }
            SpirvQualifier::Decorate | SpirvQualifier::DecorateId => {
                let Some(decoration) = self.enumerant(word, Decoration::from_word, "decoration", span) else { return };
                let all = &mut declared.qualifiers.spirv;
                let one = SpirvDecoration { decoration, operands, takes_ids };
                *all = self.shader.spirv_decorations.append(*all, one);
                self.limit_items(all.len(), "decorations in one declaration", span);
            }
            _ => match self.enumerant(word, ExecutionMode::from_word, "execution mode", span) {
                Some(mode) if takes_ids => self.shader.id_modes.push((mode, operands)),
                Some(mode) => self.shader.add_mode(mode, &literals),
                None => {}
            },
        }
        self.limit_items(self.shader.modes.len() + self.shader.id_modes.len(), "execution modes", span);
    }

    pub(super) fn spirv_type(&mut self, list: List<SpirvArgument>, span: Span) -> Type {
        let Arguments { needs, id, operands, .. } = self.spirv_arguments(list);
        let operand = |operand| match operand {
            Operand::Type(ty) => Some(SpirvOperand::Type(ty)),
            Operand::Value(value) if self.shader[value].constness == Constness::Specialized => {
                Some(SpirvOperand::Constant(value))
            }
            Operand::Value(value) => self.spirv_literal(value).map(SpirvOperand::Literal),
        };
        let operands = operands.into_iter().filter_map(operand).collect();
        let op = self.enumerant(id, |word| Op::from_word(word).filter(|op| op.is_type()), "type's opcode", span);
        let ty =
            op.map_or(Type::Error, |op| self.shader.types.add_spirv(SpirvType { op, operands, needs, tensor: None }));
        self.within_limits(ty, span)
    }
}

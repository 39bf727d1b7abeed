//! Directives and declarations.

use spirea_arena::{Handle, List};
use spirea_wgsl_spec::Keyword;

use super::Parser;
use crate::lex::Kind;
use crate::source::Outcome;
use crate::syntax::{
    Attribute, Declaration, DeclarationKind, Function, Member, NodeId, Run, Variable, VariableId, VariableKind,
};

impl Parser<'_, '_> {
    pub(super) fn module(&mut self) {
        let mut is_past_directives = false;
        while self.peek() != Kind::End {
            let start = self.at;
            let parsed = match self.peek() {
                Kind::Keyword(Keyword::Enable | Keyword::Requires | Keyword::Diagnostic) if is_past_directives => {
                    Err(self.error(self.span(), "directives must come before all declarations"))
                }
                Kind::Keyword(word @ (Keyword::Enable | Keyword::Requires | Keyword::Diagnostic)) => {
                    self.directive(word)
                }
                _ => {
                    is_past_directives = true;
                    self.declaration()
                }
            };
            if parsed.is_err() {
                self.skip_to_declaration(start);
            }
        }
    }

    #[cold]
    fn skip_to_declaration(&mut self, start: usize) {
        use Keyword::{Alias, Const, ConstAssert, Fn, Override, Struct, Var};
        self.skip_from(start);
        while !matches!(
            self.peek(),
            Kind::End | Kind::At | Kind::Keyword(Alias | Const | ConstAssert | Fn | Override | Struct | Var)
        ) {
            self.advance();
        }
    }

    fn directive(&mut self, word: Keyword) -> Outcome {
        self.advance();
        if word == Keyword::Diagnostic {
            let filter = self.filter()?;
            self.syntax.filters.push(filter);
            return self.expect(Kind::Semicolon, "`;`");
        } else if self.peek() == Kind::Semicolon {
            return Err(self.expected("the name of an extension"));
        }
        self.separated(Kind::Semicolon, "`;`", |parser| {
            let name = parser.name("the name of an extension")?;
            let syntax = &mut parser.syntax;
            if word == Keyword::Enable { &mut syntax.enables } else { &mut syntax.requirements }.push(name);
            Ok(())
        })
    }

    fn declaration(&mut self) -> Outcome {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        let start = self.next_node();
        let attributes = self.attributes()?;
        let kind = match self.peek() {
            Kind::Keyword(Keyword::Fn) => return self.function(attributes, start),
            Kind::Keyword(Keyword::Var) => DeclarationKind::Variable(self.variable(VariableKind::Var, attributes)?),
            Kind::Keyword(Keyword::Const) => DeclarationKind::Variable(self.variable(VariableKind::Const, attributes)?),
            Kind::Keyword(Keyword::Override) => {
                DeclarationKind::Variable(self.variable(VariableKind::Override, attributes)?)
            }
            Kind::Keyword(word @ (Keyword::Struct | Keyword::Alias | Keyword::ConstAssert)) => {
                self.no_attributes(attributes)?;
                self.advance();
                match word {
                    Keyword::Struct => self.structure()?,
                    Keyword::Alias => self.alias()?,
                    _ => DeclarationKind::Assertion(self.expr()?),
                }
            }
            Kind::Keyword(Keyword::Let) => {
                return Err(self.error(self.span(), "`let` is only for functions; outside them, write `const`"));
            }
            _ => return Err(self.expected("a declaration")),
        };
        if !matches!(kind, DeclarationKind::Struct(..)) {
            self.expect(Kind::Semicolon, "`;`")?;
        }
        self.syntax.declarations.push(Declaration { kind, nodes: Run { start, end: self.next_node() } });
        Ok(())
    }

    fn alias(&mut self) -> Outcome<DeclarationKind> {
        let name = self.name("the name of the alias")?;
        self.expect(Kind::Assign, "`=`")?;
        Ok(DeclarationKind::Alias(name, self.ty()?))
    }

    fn structure(&mut self) -> Outcome<DeclarationKind> {
        let name = self.name("the name of the struct")?;
        self.expect(Kind::OpenBrace, "`{`")?;
        let mut members = List::EMPTY;
        self.separated(Kind::CloseBrace, "`,` or `}`", |parser| {
            let member = parser.typed_name("the name of a member")?;
            members = parser.syntax.members.append(members, member);
            Ok(())
        })?;
        Ok(DeclarationKind::Struct(name, members))
    }

    /// A member or a parameter.
    fn typed_name(&mut self, wanted: &str) -> Outcome<Member> {
        let attributes = self.attributes()?;
        let name = self.name(wanted)?;
        self.expect(Kind::Colon, "`:`")?;
        Ok(Member { name, attributes, ty: self.ty()? })
    }

    /// From its keyword, and without its `;`.
    pub(super) fn variable(&mut self, kind: VariableKind, attributes: List<Attribute>) -> Outcome<VariableId> {
        self.advance();
        let mut template = List::EMPTY;
        if kind == VariableKind::Var && self.opens_template()? {
            template = self.exprs(Kind::CloseTemplate, "`,` or `>`")?;
        }
        let name = self.name("a name")?;
        let ty = if self.eat(Kind::Colon) { Some(self.ty()?) } else { None };
        let initializer = if self.eat(Kind::Assign) { Some(self.expr()?) } else { None };
        if initializer.is_none() && matches!(kind, VariableKind::Const | VariableKind::Let) {
            return Err(self.expected("`=` and an initializer"));
        }
        Ok(self.syntax.variables.push(Variable { kind, name, attributes, template, ty, initializer }))
    }

    fn function(&mut self, attributes: List<Attribute>, start: NodeId) -> Outcome {
        self.advance();
        let name = self.name("the name of the function")?;
        self.expect(Kind::OpenParen, "`(`")?;
        let first = VariableId::from_index(self.syntax.variables.len());
        self.separated(Kind::CloseParen, "`,` or `)`", |parser| {
            let Member { name, attributes, ty } = parser.typed_name("the name of a parameter")?;
            let (kind, template) = (VariableKind::Parameter, List::EMPTY);
            parser.syntax.variables.push(Variable {
                kind,
                name,
                attributes,
                template,
                ty: Some(ty),
                initializer: None,
            });
            Ok(())
        })?;
        let parameters = Run { start: first, end: VariableId::from_index(self.syntax.variables.len()) };
        let (result_attributes, result) =
            if self.eat(Kind::Arrow) { (self.attributes()?, Some(self.ty()?)) } else { (List::EMPTY, None) };
        let nodes = Run { start, end: self.next_node() };
        let body = self.block()?;
        let body_nodes = Run { start: nodes.end, end: self.next_node() };
        let end = self.tokens[self.at - 1].span;
        let function = Function { name, attributes, parameters, result, result_attributes, body, body_nodes, end };
        let kind = DeclarationKind::Function(self.syntax.functions.push(function));
        self.syntax.declarations.push(Declaration { kind, nodes });
        Ok(())
    }
}

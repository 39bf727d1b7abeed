//! Declarations, with their qualifiers and types.

use smallvec::SmallVec;
use spirea_arena::{Key, List, Pool};

use super::expr::ADDITIVE;
use super::keywords::meaning;
use super::{Keyword, Parser, Result, Word};
use crate::extensions::Extension::NV_explicit_typecast;
use crate::preprocess::{Punct, TokenKind};
use crate::syntax::{
    Attribute, Base, Block, Declaration, Declarator, Dimension, ExprId, ExprKind, Function, Generic, Name, Parameter,
    Qualifier, QualifierKind, SpirvArgument, Stmt, Syntax, TypeName, Variables,
};
use crate::types::Type;

impl Parser<'_> {
    pub(super) fn declaration(&mut self, attributes: List<Attribute>) -> Result<Stmt> {
        let declaration = self.declaration_body(attributes)?;
        if !attributes.is_empty() && !matches!(declaration, Declaration::Function(_)) {
            return Err(self.unexpected("a function's parameters, since it has attributes"));
        }
        if !matches!(declaration, Declaration::Function(Function { body: Some(_), .. })) {
            self.expect(Punct::Semicolon)?;
        }
        Ok(Stmt::Declaration(self.syntax.declarations.push(declaration)))
    }

    fn declaration_body(&mut self, attributes: List<Attribute>) -> Result<Declaration> {
        if self.eat_keyword(Keyword::Precision) {
            let Some(&Word::Qualifier(QualifierKind::Precision(precision))) = self.word() else {
                return Err(self.unexpected("`lowp`, `mediump` or `highp`"));
            };
            self.bump();
            return Ok(Declaration::Precision(precision, self.type_name()?));
        }
        let qualifiers = self.qualifiers()?;
        if !qualifiers.is_empty() {
            let is_name = matches!(self.word(), Some(Word::Name));
            let unnamed = if is_name { None } else { self.unnamed_heap(qualifiers) };
            if is_name && self.is_next(Punct::LeftBrace) || unnamed.is_some() {
                let name = unnamed.map_or_else(|| self.name(), Ok)?;
                let members = self.members()?;
                let instance = if self.is(Punct::Semicolon) { None } else { Some(self.declarator()?) };
                return Ok(Declaration::Block(Block { qualifiers, name, members, instance }));
            }
            if self.is(Punct::Semicolon) || is_name && (self.is_next(Punct::Semicolon) || self.is_next(Punct::Comma)) {
                return Ok(Declaration::Qualifiers(qualifiers, self.declarators()?));
            }
        }
        let result = self.type_name()?;
        if !self.is_next(Punct::LeftParen) || self.is(Punct::Semicolon) {
            return Ok(Declaration::Variables(Variables { qualifiers, ty: result, declarators: self.declarators()? }));
        }
        let name = self.name()?;
        let parameters = self.parameters()?;
        let attributes = [attributes, self.attributes()?];
        let body = if self.depth == 0 && self.is(Punct::LeftBrace) { Some(self.nested(Self::block)?) } else { None };
        Ok(Declaration::Function(Function { attributes, qualifiers, result, name, parameters, body, end: *self.last }))
    }

    /// In `resourceheap { ... }` the keyword stands for the block's name.
    fn unnamed_heap(&self, qualifiers: List<Qualifier>) -> Option<Name> {
        let last = self.syntax.qualifiers[qualifiers].last().filter(|_| self.is(Punct::LeftBrace))?;
        match (last.kind, self.kind_at(self.at - 1)) {
            (QualifierKind::Storage(storage), TokenKind::Identifier(symbol)) if storage.is_heap() => {
                Some(Name { symbol, span: last.span })
            }
            _ => None,
        }
    }

    /// The `bool more = next()` of a loop's condition.
    pub(super) fn condition_variable(&mut self) -> Result<Stmt> {
        let qualifiers = self.qualifiers()?;
        let ty = self.type_name()?;
        let name = self.name()?;
        self.expect(Punct::Assign)?;
        let declarator = Declarator { name, dimensions: List::EMPTY, initializer: Some(self.initializer()?) };
        let variables = Variables { qualifiers, ty, declarators: self.syntax.declarators.push(declarator).into() };
        Ok(Stmt::Declaration(self.syntax.declarations.push(Declaration::Variables(variables))))
    }

    /// One or more items with commas between them.
    fn separated<T: Copy>(
        &mut self,
        arena: impl Fn(&mut Syntax) -> &mut Pool<T>,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<List<T>> {
        // An item may hold a list of the same kind, so the arena gets them only at the end.
        let mut earlier = Vec::new();
        loop {
            let latest = item(self)?;
            if earlier.is_empty() && !self.is(Punct::Comma) {
                return Ok(arena(&mut self.syntax).push(latest).into());
            }
            earlier.push(latest);
            if !self.eat(Punct::Comma) {
                return Ok(arena(&mut self.syntax).extend_from_slice(&earlier));
            }
        }
    }

    fn declarators(&mut self) -> Result<List<Declarator>> {
        if self.is(Punct::Semicolon) {
            return Ok(List::EMPTY);
        }
        // The first declarator may be empty, as in `int, a;`.
        self.eat(Punct::Comma);
        self.separated(|it| &mut it.declarators, Self::declarator)
    }

    fn declarator(&mut self) -> Result<Declarator> {
        let name = self.name()?;
        let dimensions = self.dimensions()?;
        let initializer = if self.eat(Punct::Assign) { Some(self.initializer()?) } else { None };
        Ok(Declarator { name, dimensions, initializer })
    }

    #[inline]
    fn dimensions(&mut self) -> Result<List<Dimension>> {
        if self.is(Punct::LeftBracket) { self.brackets() } else { Ok(List::EMPTY) }
    }

    #[inline(never)]
    fn brackets(&mut self) -> Result<List<Dimension>> {
        let mut dimensions = SmallVec::<[Dimension; 2]>::new();
        while self.is(Punct::LeftBracket) {
            let start = self.bump();
            let size = if self.is(Punct::RightBracket) { None } else { Some(self.assignment()?) };
            self.expect(Punct::RightBracket)?;
            dimensions.push(Dimension { size, span: self.since(start) });
        }
        Ok(self.syntax.dimensions.extend_from_slice(&dimensions))
    }

    fn parameters(&mut self) -> Result<List<Parameter>> {
        self.expect(Punct::LeftParen)?;
        if matches!(self.word(), Some(Word::Type(Type::Void))) && self.is_next(Punct::RightParen) {
            self.bump();
        }
        if self.eat(Punct::RightParen) {
            return Ok(List::EMPTY);
        }
        let parameters = self.separated(
            |it| &mut it.parameters,
            |it| {
                let qualifiers = it.qualifiers()?;
                let ty = it.type_name()?;
                let name = if it.word().is_some() { Some(it.name()?) } else { None };
                Ok(Parameter { qualifiers, ty, name, dimensions: it.dimensions()? })
            },
        )?;
        self.expect(Punct::RightParen)?;
        Ok(parameters)
    }

    /// The braces of a struct or a block, and what is in them.
    fn members(&mut self) -> Result<List<Variables>> {
        self.expect(Punct::LeftBrace)?;
        let mut members = SmallVec::<[Variables; 8]>::new();
        while members.is_empty() || !self.eat(Punct::RightBrace) {
            let qualifiers = self.qualifiers()?;
            let is_block = !qualifiers.is_empty() && self.is(Punct::LeftBrace);
            let ty = self.nested(if is_block { Self::inline_block } else { Self::type_name })?;
            let declarators = self.separated(
                |it| &mut it.declarators,
                |it| Ok(Declarator { name: it.name()?, dimensions: it.dimensions()?, initializer: None }),
            )?;
            members.push(Variables { qualifiers, ty, declarators });
            self.expect(Punct::Semicolon)?;
        }
        Ok(self.syntax.members.extend_from_slice(&members))
    }

    fn inline_block(&mut self) -> Result<TypeName> {
        let span = self.token.span;
        Ok(TypeName { base: Base::Block(self.members()?), dimensions: List::EMPTY, span })
    }

    #[inline]
    fn qualifiers(&mut self) -> Result<List<Qualifier>> {
        if let Some(Word::Type(_)) = self.word() { Ok(List::EMPTY) } else { self.qualifier_list() }
    }

    fn qualifier_list(&mut self) -> Result<List<Qualifier>> {
        let mut qualifiers = SmallVec::<[Qualifier; 6]>::new();
        loop {
            match self.word() {
                Some(&Word::Qualifier(kind)) => qualifiers.push(Qualifier { kind, span: self.bump() }),
                Some(Word::Keyword(Keyword::Layout)) => {
                    self.bump();
                    self.expect(Punct::LeftParen)?;
                    loop {
                        let Name { symbol, span } = self.any_word()?;
                        let value = if self.eat(Punct::Assign) { Some(self.assignment()?) } else { None };
                        qualifiers
                            .push(Qualifier { kind: QualifierKind::Layout(symbol, value), span: self.since(span) });
                        if !self.eat(Punct::Comma) {
                            break;
                        }
                    }
                    self.expect(Punct::RightParen)?;
                }
                Some(&Word::Spirv(qualifier)) => {
                    let span = self.bump();
                    qualifiers.push(Qualifier { kind: QualifierKind::Spirv(qualifier, self.spirv_arguments()?), span });
                }
                _ => return Ok(self.syntax.qualifiers.extend_from_slice(&qualifiers)),
            }
        }
    }

    #[inline]
    pub(super) fn type_name(&mut self) -> Result<TypeName> {
        match self.word() {
            Some(&Word::Type(ty)) if !self.is_next(Punct::LeftBracket) => {
                Ok(TypeName { base: Base::Keyword(ty), dimensions: List::EMPTY, span: self.bump() })
            }
            _ => self.compound_type_name(),
        }
    }

    #[inline(never)]
    fn compound_type_name(&mut self) -> Result<TypeName> {
        let start = self.token.span;
        let base = match self.word() {
            Some(Word::Name) => Base::Named(self.name()?.symbol),
            Some(&Word::Type(ty)) => {
                self.bump();
                Base::Keyword(ty)
            }
            Some(&Word::Generic(generic)) => {
                self.bump();
                self.expect(Punct::Less)?;
                let component = if let Generic::MatrixOf(_) = generic { None } else { Some(self.inner_type_name()?) };
                if component.is_some() {
                    self.expect(Punct::Comma)?;
                }
                let parameters = self.nested(|it| it.expressions_until(Punct::Greater, |it| it.binary(ADDITIVE)))?;
                Base::Generic(generic, component, parameters)
            }
            Some(&Word::Tensor(tensor)) => {
                self.bump();
                self.expect(Punct::Less)?;
                Base::Tensor(tensor, self.nested(|it| it.expressions_until(Punct::Greater, |it| it.binary(ADDITIVE)))?)
            }
            Some(Word::Keyword(Keyword::Struct)) => {
                self.bump();
                let name = if self.is(Punct::LeftBrace) { None } else { Some(self.name()?) };
                Base::Struct(name, self.members()?)
            }
            Some(Word::Keyword(Keyword::SpirvType)) => {
                self.bump();
                Base::Spirv(self.spirv_arguments()?)
            }
            Some(Word::Keyword(Keyword::AtomicUint)) => {
                self.bump();
                Base::AtomicCounter
            }
            _ => return Err(self.unexpected("a type")),
        };
        let span = if let Base::Struct(..) = base { start } else { self.since(start) };
        Ok(TypeName { base, dimensions: self.dimensions()?, span })
    }

    /// Whether the `(` here begins a cast. A name in parentheses is a type if no operator can come next.
    #[inline]
    pub(super) fn is_cast(&self) -> bool {
        self.source.extensions.at(self.token.span).contains(NV_explicit_typecast) && self.has_type_in_parentheses()
    }

    #[cold]
    fn has_type_in_parentheses(&self) -> bool {
        let TokenKind::Identifier(symbol) = self.kind_at(self.at + 1) else { return false };
        let is_operand_next = matches!(
            self.kind_at(self.at + 3),
            TokenKind::Identifier(_)
                | TokenKind::Number(_)
                | TokenKind::Punct(Punct::LeftParen | Punct::Bang | Punct::Tilde)
        );
        self.kind_at(self.at + 2) == TokenKind::Punct(Punct::RightParen)
            && (is_operand_next || matches!(meaning(self.source.symbols.text(symbol)).0, Word::Type(_)))
    }

    /// `(type) operand`, which means what the constructor does.
    #[cold]
    pub(super) fn cast(&mut self) -> Result<ExprId> {
        let start = self.bump();
        let ty = self.inner_type_name()?;
        self.expect(Punct::RightParen)?;
        let operand = self.nested(Self::unary)?;
        let arguments = self.syntax.arguments.push(operand).into();
        Ok(self.node(ExprKind::Construct(ty, arguments), start))
    }

    fn inner_type_name(&mut self) -> Result<Key<TypeName>> {
        let ty = self.nested(Self::type_name)?;
        Ok(self.syntax.types.push(ty))
    }

    #[cold]
    fn spirv_arguments(&mut self) -> Result<List<SpirvArgument>> {
        self.expect(Punct::LeftParen)?;
        let arguments = self.separated(
            |it| &mut it.spirv_arguments,
            |it| match (it.token.kind, it.word()) {
                (TokenKind::Identifier(_), _) if it.is_next(Punct::Assign) => {
                    let name = it.any_word()?;
                    it.bump();
                    let values = if it.eat(Punct::LeftBracket) {
                        it.expressions_until(Punct::RightBracket, Self::assignment)?
                    } else {
                        let value = it.assignment()?;
                        it.syntax.arguments.push(value).into()
                    };
                    Ok(SpirvArgument::Named(name, values))
                }
                (_, Some(Word::Type(_) | Word::Generic(_))) if !it.is_next(Punct::LeftParen) => {
                    it.inner_type_name().map(SpirvArgument::Type)
                }
                (_, Some(Word::Keyword(Keyword::SpirvType))) => it.inner_type_name().map(SpirvArgument::Type),
                _ => it.assignment().map(SpirvArgument::Value),
            },
        )?;
        self.expect(Punct::RightParen)?;
        Ok(arguments)
    }
}

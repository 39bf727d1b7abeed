//! Types that take a template list, and what each address space can hold.

use std::ops::RangeInclusive;

use spirea_arena::{Handle, List};
use spirea_wgsl_spec::Enable;

use super::{Checker, ensure};
use crate::predeclared::{Generator, Word};
use crate::source::{Outcome, Span};
use crate::syntax::{Expr, NodeId, NodeKind};
use crate::typed::{Op, Phase, Typed};
use crate::types::{Access, Has, Length, Memory, Numeric, Pointer, Scalar, Scalars, Space, Texture, TextureKind, Type};
use crate::{codes, limits};

impl Checker<'_, '_> {
    pub(super) fn type_expr(&mut self, expr: Expr) -> Outcome<Type> {
        self.evaluate(expr);
        self.named_type(expr.root())
    }

    #[inline]
    pub(super) fn named_type(&mut self, id: NodeId) -> Outcome<Type> {
        if let Op::Type = self.nodes[id].op { Ok(self.nodes[id].ty) } else { Err(self.misused(id, "a type")) }
    }

    pub(super) fn generated(&mut self, id: NodeId, generator: Generator, template: List<NodeId>) -> Outcome<Typed> {
        let (arguments, span) = (&self.syntax.operands[template], self.span(id));
        if arguments.is_empty() && generator != Generator::Buffer {
            // A constructor may infer the rest.
            return Ok(Typed::new(Op::Nothing, Type::Void, Phase::Const));
        }
        let (counts, takes): (RangeInclusive<usize>, _) = match generator {
            Generator::Array => (1..=2, "an element type, and perhaps a length"),
            Generator::Buffer => (0..=1, "at most a size"),
            Generator::Pointer => (2..=3, "an address space, a type, and perhaps an access mode"),
            Generator::Storage(_) => (2..=2, "a texel format and an access mode"),
            _ => (1..=1, "one type"),
        };
        ensure!(self, counts.contains(&arguments.len()), TYPE, span, "this template list takes {takes}");
        let ty = match generator {
            Generator::Vector(size) => self.component(arguments[0], Scalars::ANY, "a scalar")?.times(size).into(),
            Generator::Matrix(columns, rows) => {
                Numeric { scalar: self.component(arguments[0], Scalars::FLOAT, "`f32` or `f16`")?, rows, columns }
                    .into()
            }
            Generator::Array => {
                let element = self.named_type(arguments[0])?;
                let length = self.length(arguments.get(1).copied())?;
                self.array(element, length, span)?
            }
            Generator::Atomic => self.atomic(arguments[0])?,
            Generator::Buffer => self.buffer(arguments.first().copied())?,
            Generator::Pointer => {
                let memory = self.memory(arguments[0], arguments.get(2).copied())?;
                let target = self.named_type(arguments[1])?;
                self.check_space(memory, target, span)?;
                self.types.pointer(Pointer { memory, target })
            }
            Generator::Sampled(dimension) => {
                let texel = self.component(arguments[0], Scalars::WORD.with(Scalar::F32), "`f32`, `i32` or `u32`")?;
                Type::Texture(Texture { dimension, kind: TextureKind::Sampled(texel) })
            }
            Generator::Storage(dimension) => {
                let Some(Word::Format(format)) = self.enumerant(arguments[0]) else {
                    return Err(self.misused(arguments[0], "a texel format"));
                };
                Type::Texture(Texture {
                    dimension,
                    kind: TextureKind::Storage(format, self.access_mode(arguments[1])?),
                })
            }
        };
        Ok(Typed::new(Op::Type, ty, Phase::Const))
    }

    fn component(&mut self, id: NodeId, scalars: Scalars, wanted: &str) -> Outcome<Scalar> {
        let ty = self.named_type(id)?;
        let scalar = ty.scalar().filter(|&it| scalars.has(it));
        scalar.ok_or_else(|| self.error_at(codes::TYPE, id, format!("expected {wanted}, found {}", self.show(ty))))
    }

    fn atomic(&mut self, id: NodeId) -> Outcome<Type> {
        let wide = Scalar::U32.times(2);
        if self.named_type(id)? == wide.into() {
            return self.require(Enable::WideAtomics, self.span(id), "`atomic<vec2u>`").map(|()| Type::Atomic(wide));
        }
        Ok(Type::Atomic(self.component(id, Scalars::WORD, "`i32` or `u32`")?.times(1)))
    }

    pub(super) fn array(&mut self, element: Type, length: Length, span: Span) -> Outcome<Type> {
        let is_element = self.types.has_fixed_footprint(element);
        ensure!(self, is_element, TYPE, span, "{} cannot be the element of an array", self.show(element));
        let array = self.types.array(element, length);
        self.check_extent(array, span).map(|()| array)
    }

    pub(super) fn check_extent(&mut self, ty: Type, span: Span) -> Outcome {
        ensure!(self, self.types.extent(ty).size <= limits::TYPE_BYTES, LIMIT, span, "this type takes 4 GiB or more");
        let most = limits::TYPE_DEPTH;
        ensure!(self, self.types.depth(ty) <= most, LIMIT, span, "this type is nested more than {most} deep");
        Ok(())
    }

    fn buffer(&mut self, size: Option<NodeId>) -> Outcome<Type> {
        let length = self.length(size)?;
        let unit = if self.enables.has(Enable::F16) { 2 } else { 4 };
        if let (Length::Fixed(bytes), Some(size)) = (length, size) {
            ensure!(self, bytes % unit == 0, TYPE, self.span(size), "a buffer's size must be a multiple of {unit}");
            self.has_half_words |= bytes % 4 != 0;
        }
        Ok(Type::Buffer(length))
    }

    fn length(&mut self, id: Option<NodeId>) -> Outcome<Length> {
        let Some(id) = id else { return Ok(Length::Runtime) };
        self.integer(id, "a length")?;
        self.known_by(Phase::Override, id, "a length")?;
        if let Some(count) = self.constant_integer(id) {
            ensure!(self, count > 0, TYPE, self.span(id), "a length must be positive, but this is {count}");
            return Ok(Length::Fixed(count as u32));
        }
        let expr = Expr { start: self.first_node(id), end: NodeId::from_index(id.index() + 1) };
        Ok(Length::Override(match self.nodes[id].op {
            Op::Variable(named) => *self.named_lengths.entry(named).or_insert_with(|| self.lengths.push(expr)),
            _ => self.lengths.push(expr),
        }))
    }

    /// Where the expression starts whose root is `id`.
    pub(super) fn first_node(&self, mut id: NodeId) -> NodeId {
        loop {
            id = match self.syntax.nodes[id].kind {
                NodeKind::Name(_, template) if let Some(&first) = self.syntax.operands[template].first() => first,
                NodeKind::Bool(_) | NodeKind::Number(_) | NodeKind::Name(..) | NodeKind::Target(_) => return id,
                NodeKind::Call(first, _)
                | NodeKind::Unary(_, first)
                | NodeKind::AddressOf(first)
                | NodeKind::Indirection(first)
                | NodeKind::Binary(_, first, _)
                | NodeKind::Branch { left: first, .. }
                | NodeKind::Logical { branch: first, .. }
                | NodeKind::Member(first, _)
                | NodeKind::Index(first, _) => first,
            };
        }
    }

    fn enumerant(&self, id: NodeId) -> Option<Word> {
        self.predeclared(id).filter(|_| matches!(self.nodes[id].op, Op::Nothing))
    }

    fn access_mode(&mut self, id: NodeId) -> Outcome<Access> {
        if let Some(Word::Access(access)) = self.enumerant(id) {
            Ok(access)
        } else {
            Err(self.misused(id, "an access mode"))
        }
    }

    /// What the template list of a variable or a pointer says.
    pub(super) fn memory(&mut self, space: NodeId, access: Option<NodeId>) -> Outcome<Memory> {
        let Some(Word::Space(space)) = self.enumerant(space) else {
            return Err(self.misused(space, "an address space"));
        };
        let Some(id) = access else { return Ok(Memory { space, access: space.default_access() }) };
        let (access, span) = (self.access_mode(id)?, self.span(id));
        ensure!(self, space == Space::Storage, ADDRESS_SPACE, span, "only `storage` takes an access mode");
        ensure!(self, access != Access::Write, ADDRESS_SPACE, span, "a storage buffer is `read` or `read_write`");
        Ok(Memory { space, access })
    }

    /// Checks that there can be a pointer to `ty` in this memory.
    #[inline]
    pub(super) fn check_space(&mut self, memory: Memory, ty: Type, span: Span) -> Outcome {
        use Space::*;
        let has = self.types.has(ty);
        if has.is_empty() {
            return Ok(());
        }
        let space = memory.space;
        let takes_views = matches!(space, Storage | Uniform | Workgroup);
        let rules = [
            (Has::OPAQUE, false, "a pointer, a texture or a sampler"),
            (Has::BOOL, !space.is_host_shared(), "a `bool`, whose bytes the host cannot know"),
            (Has::ATOMIC, matches!(space, Storage | Workgroup), "an atomic"),
            (Has::ATOMIC, memory.is_writable(), "an atomic unless it is `read_write`"),
            (Has::WIDE_ATOMIC, space == Storage, "an `atomic<vec2u>`"),
            (Has::BUFFER, takes_views, "a `buffer`"),
            (Has::ARRAY, space != Immediate, "an array"),
            (Has::RUNTIME_LENGTH, takes_views, "an array without a length"),
            (Has::OVERRIDE_LENGTH, space == Workgroup, "something whose length is an override"),
            (Has::LONG_ARRAY, space == Storage, "an array of more than 65535 elements"),
        ];
        for (part, is_allowed, what) in rules {
            ensure!(
                self,
                is_allowed || !has.contains(part),
                ADDRESS_SPACE,
                span,
                "{} cannot be in `{space}`, which cannot hold {what}",
                self.show(ty)
            );
        }
        Ok(())
    }

    /// Only `storage` can hold a long array, and so no value can be one.
    pub(super) fn check_value_size(&mut self, ty: Type, span: Span) -> Outcome {
        let is_long = self.types.has(ty).contains(Has::LONG_ARRAY);
        ensure!(
            self,
            !is_long,
            LIMIT,
            span,
            "{} has an array of more than 65535 elements, so it can be only in `storage`",
            self.show(ty)
        );
        Ok(())
    }
}

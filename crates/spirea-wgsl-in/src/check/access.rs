//! Members, swizzles, indices, and pointers to what they give.

use spirea_front::suggest;

use super::{Checker, ensure};
use crate::codes;
use crate::constant::Numbers;
use crate::lex::Symbol;
use crate::source::{Failed, Outcome, Report, Span};
use crate::syntax::NodeId;
use crate::typed::{Op, Phase, Selection, Swizzle, Typed};
use crate::types::{Length, Numeric, Pointer, StructId, Type};

impl Checker<'_, '_> {
    pub(super) fn address_of(&mut self, operand: NodeId) -> Outcome<Typed> {
        let (node, span) = (self.operand(operand)?, self.span(operand));
        let Some(memory) = node.memory else {
            let what = if node.ty.is_handle() { "a texture or a sampler" } else { "a value that is not in a variable" };
            return Err(self.error(codes::ACCESS, span, format!("{what} has no address")));
        };
        ensure!(self, node.selection == Selection::Whole, ACCESS, span, "the components of a vector have no address");
        self.note_change(node.root);
        let ty = self.types.pointer(Pointer { memory, target: node.ty });
        Ok(Typed { root: node.root, ..Typed::new(Op::Same(operand), ty, Phase::Runtime) })
    }

    pub(super) fn indirection(&mut self, operand: NodeId) -> Outcome<Typed> {
        let ty = self.operand(operand)?.ty;
        let is_pointer = matches!(ty, Type::Pointer(_));
        ensure!(self, is_pointer, OPERANDS, self.span(operand), "`*` takes a pointer, but this is {}", self.show(ty));
        Ok(Typed { op: Op::Same(operand), ..self.base(operand)? })
    }

    /// Something whose part is taken. A pointer stands for what it points to.
    #[inline]
    fn base(&mut self, id: NodeId) -> Outcome<Typed> {
        let mut base = self.operand(id)?;
        if let Type::Pointer(pointer) = base.ty {
            let Pointer { memory, target } = self.types[pointer];
            base.ty = target;
            base.memory = Some(memory);
        }
        Ok(base)
    }

    pub(super) fn member(&mut self, id: NodeId, base_id: NodeId, symbol: Symbol) -> Outcome<Typed> {
        let base = self.base(base_id)?;
        let name = self.syntax.symbols.text(symbol);
        let end = self.span(id).end;
        let span = Span { start: end - name.len() as u32, end };
        match base.ty {
            Type::Struct(declared) => match self.types[declared].find(name) {
                Some(index) => Ok(self.part(base_id, base, index)),
                None => Err(self.no_member(declared, name, span)),
            },
            Type::Numeric(vector) if vector.is_vector() => match swizzle(name, vector) {
                Ok(swizzle) if name.len() == 1 => Ok(self.part(base_id, base, swizzle.components()[0].into())),
                Ok(swizzle) => self.swizzle(base_id, base, vector.scalar.times(name.len() as u8), swizzle),
                Err(why) => Err(self.error(codes::UNDECLARED, span, format!("`{vector}` has no `{name}`: {why}"))),
            },
            ty => Err(self.error(codes::UNDECLARED, span, format!("{} has no members", self.show(ty)))),
        }
    }

    #[cold]
    fn no_member(&mut self, id: StructId, name: &str, span: Span) -> Failed {
        let declared = &self.types[id];
        let report = Report::invalid(codes::UNDECLARED, span, format!("`{}` has no member `{name}`", declared.name));
        self.reports.add(suggest(report, name, declared.members.iter().map(|it| it.name)))
    }

    /// The vector and the components of a reference that is a swizzle, whose own node is then not needed.
    fn take_swizzle(&mut self, id: NodeId, base: Typed) -> Option<(NodeId, Swizzle)> {
        let (Op::Swizzle(vector, swizzle), Some(_)) = (base.op, base.memory) else { return None };
        self.nodes[id].op = Op::Nothing;
        Some((vector, swizzle))
    }

    #[inline]
    fn part(&mut self, id: NodeId, base: Typed, index: u32) -> Typed {
        let op = match (base.op, self.take_swizzle(id, base)) {
            (Op::Const(value), _) => Op::Const(self.constants.part(value, base.ty, index)),
            (_, Some((vector, swizzle))) => Op::Part(vector, swizzle.components()[index as usize].into()),
            _ => Op::Part(id, index),
        };
        Typed { op, ty: self.types.part(base.ty, index), selection: selection_in(base), ..base }
    }

    fn swizzle(&mut self, id: NodeId, base: Typed, ty: Numeric, swizzle: Swizzle) -> Outcome<Typed> {
        let indices = swizzle.components().iter().map(|&it| usize::from(it));
        if let Some(vector) = self.numbers(id) {
            let numbers: Numbers = indices.map(|index| vector.numbers[index]).collect();
            return self.folded(id, Ok(numbers), ty);
        }
        let op = match self.take_swizzle(id, base) {
            Some((vector, first)) => Op::Swizzle(vector, Swizzle::new(indices.map(|index| first.components()[index]))),
            None => Op::Swizzle(id, swizzle),
        };
        Ok(Typed { op, ty: ty.into(), selection: Selection::Swizzle, ..base })
    }

    pub(super) fn index(&mut self, base_id: NodeId, index: NodeId) -> Outcome<Typed> {
        let (base, index_type) = (self.base(base_id), self.integer(index, "an index"));
        let mut base = index_type.and(base)?;
        let is_indexable = matches!(base.ty, Type::Array(_) | Type::Numeric(Numeric { rows: 2.., .. }));
        ensure!(self, is_indexable, INDEX, self.span(base_id), "{} cannot be indexed", self.show(base.ty));
        match (self.constant_integer(index), self.types.length(base.ty)) {
            (Some(value), Length::Fixed(count)) if (0..count.into()).contains(&value) => {
                return Ok(self.part(base_id, base, value as u32));
            }
            (Some(value), length) if value < 0 || matches!(length, Length::Fixed(_)) => {
                let message = format!("the index {value} is outside {}", self.show(base.ty));
                self.failed_evaluation(codes::INDEX, index, message)?;
                if let Length::Fixed(_) = length {
                    return Ok(self.part(base_id, base, 0));
                }
            }
            _ => {}
        }
        if base.memory.is_none() {
            base.ty = self.concretize(base_id)?;
            if let Op::Variable(variable) = base.op {
                self.variables[variable].is_indexed |= !matches!(base.ty, Type::Numeric(Numeric { columns: 1, .. }));
            }
        }
        let (ty, phase) = (self.types.part(base.ty, 0), base.phase.max(self.nodes[index].phase));
        Ok(Typed { op: Op::Index(base_id, index), ty, phase, selection: selection_in(base), ..base })
    }
}

/// Of one part of `base`.
fn selection_in(base: Typed) -> Selection {
    match base.ty {
        Type::Numeric(ty) if ty.is_vector() && base.selection == Selection::Whole => Selection::Component,
        _ => base.selection,
    }
}

fn swizzle(name: &str, vector: Numeric) -> Result<Swizzle, &'static str> {
    let letters = if name.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
    let component = |letter| letters.iter().position(|&it| it == letter).map_or(u8::MAX, |index| index as u8);
    match name.bytes().map(component).max() {
        Some(u8::MAX) => Err("a swizzle takes its letters from `xyzw`, or else from `rgba`"),
        _ if name.len() > 4 => Err("a swizzle has at most four letters"),
        Some(last) if last >= vector.rows => Err("it has too few components"),
        _ => Ok(Swizzle::new(name.bytes().map(component))),
    }
}

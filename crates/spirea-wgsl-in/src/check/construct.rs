//! Constructors, which also convert.

use smallvec::SmallVec;
use spirea_arena::List;

use super::call::count;
use super::{Checker, ensure};
use crate::constant::{Const, Numbers};
use crate::predeclared::Generator;
use crate::source::{Failed, Outcome};
use crate::syntax::NodeId;
use crate::typed::{Op, Phase, Typed};
use crate::types::{Length, Numeric, Scalar, Scalars, Type};
use crate::{codes, limits};

impl Checker<'_, '_> {
    pub(super) fn construct(&mut self, id: NodeId, ty: Type, list: List<NodeId>, phase: Phase) -> Outcome<Typed> {
        ensure!(self, self.types.is_constructible(ty), CALL, self.span(id), "{} has no constructor", self.show(ty));
        self.check_value_size(ty, self.span(id))?;
        match ty {
            _ if list.is_empty() => Ok(Typed::constant(Const::Zero, ty)),
            Type::Numeric(ty) => self.construct_numeric(id, ty, list, phase),
            _ => self.construct_aggregate(id, ty, list, phase),
        }
    }

    /// A constructor without a template list.
    pub(super) fn construct_inferred(
        &mut self,
        id: NodeId,
        generator: Generator,
        list: List<NodeId>,
        phase: Phase,
    ) -> Outcome<Typed> {
        let arguments = &self.syntax.operands[list];
        let (rows, columns, scalars) = match generator {
            Generator::Vector(size) if arguments.is_empty() => {
                return Ok(Typed::constant(Const::Zero, Scalar::AbstractInt.times(size)));
            }
            Generator::Vector(size) => (size, 1, Scalars::ANY),
            Generator::Matrix(columns, rows) => (rows, columns, Scalars::FLOAT),
            _ => (1, 1, Scalars::ANY),
        };
        ensure!(self, !arguments.is_empty(), CALL, self.span(id), "with no arguments, this needs a template list");
        let leaves = arguments.iter().filter_map(|&it| self.types.leaf(self.nodes[it].ty));
        let Some(scalar) = leaves.fold(scalars, |common, leaf| common.and(leaf.conversions())).best() else {
            let message = format!("no one element type suits {}", self.show_arguments(arguments));
            return Err(self.error_at(codes::CALL, id, message));
        };
        let ty = if generator == Generator::Array {
            let element = self.types.with_leaf(self.nodes[arguments[0]].ty, scalar);
            self.array(element, Length::Fixed(arguments.len() as u32), self.span(id))?
        } else {
            Numeric { scalar, rows, columns }.into()
        };
        self.construct(id, ty, list, phase)
    }

    fn construct_numeric(&mut self, id: NodeId, ty: Numeric, list: List<NodeId>, phase: Phase) -> Outcome<Typed> {
        let arguments = &self.syntax.operands[list];
        let first = self.nodes[arguments[0]].ty.numeric();
        if arguments.len() == 1 && first.is_some_and(|it| it.of(ty.scalar) == ty) {
            return self.conversion(arguments[0], ty);
        }
        let is_splat = arguments.len() == 1 && ty.is_vector() && first.is_some_and(Numeric::is_scalar);
        let mut total = 0;
        for &argument in arguments {
            let fits = |it: &Numeric| match ty.is_matrix() {
                true => {
                    !it.is_matrix()
                        && (it.is_scalar() || it.rows == ty.rows)
                        && first.is_some_and(|first| first.rows == it.rows)
                }
                false => !it.is_matrix(),
            };
            let part =
                self.nodes[argument].ty.numeric().filter(|it| fits(it) && it.scalar.conversions().has(ty.scalar));
            let part = part.ok_or_else(|| self.no_constructor(id, ty, arguments))?;
            self.convert(argument, part.of(ty.scalar).into())?;
            total += part.count();
        }
        if total != ty.count() && !is_splat {
            return Err(self.no_constructor(id, ty, arguments));
        } else if phase != Phase::Const {
            return Ok(Typed::new(if is_splat { Op::Splat(arguments[0]) } else { Op::Construct(list) }, ty, phase));
        }
        let mut numbers = Numbers::new();
        arguments.iter().filter_map(|&it| self.numbers(it)).for_each(|part| numbers.extend_from_slice(part.numbers));
        numbers.resize(ty.count(), numbers[0]);
        self.folded(id, Ok(numbers), ty)
    }

    fn conversion(&mut self, argument: NodeId, ty: Numeric) -> Outcome<Typed> {
        // A constant takes any conversion in place.
        self.convert(argument, ty.into())?;
        let node = self.nodes[argument];
        Ok(if node.ty == ty.into() {
            self.same_value(argument)
        } else {
            Typed::new(Op::Convert(argument), ty, node.phase)
        })
    }

    #[cold]
    fn no_constructor(&mut self, id: NodeId, ty: Numeric, arguments: &[NodeId]) -> Failed {
        self.error_at(codes::CALL, id, format!("`{ty}` cannot be made of {}", self.show_arguments(arguments)))
    }

    fn construct_aggregate(&mut self, id: NodeId, ty: Type, list: List<NodeId>, phase: Phase) -> Outcome<Typed> {
        let (arguments, span) = (&self.syntax.operands[list], self.span(id));
        let (wanted, given) = (self.types.count(ty) as usize, arguments.len());
        ensure!(self, given == wanted, CALL, span, "{} takes {}, but is given {given}", self.show(ty), count(wanted));
        let most = limits::CONSTRUCTOR_ELEMENTS;
        ensure!(self, given <= most, LIMIT, span, "this constructor has more than {most} arguments");
        for (index, &argument) in arguments.iter().enumerate() {
            self.expect(argument, self.types.part(ty, index as u32), format_args!("argument {}", index + 1))?;
        }
        if phase != Phase::Const {
            return Ok(Typed::new(Op::Construct(list), ty, phase));
        }
        let value = |&it| if let Op::Const(value) = self.nodes[it].op { value } else { Const::Zero };
        let parts: SmallVec<[Const; 8]> = arguments.iter().map(value).collect();
        Ok(Typed::constant(self.constants.add_parts(&parts), ty))
    }
}

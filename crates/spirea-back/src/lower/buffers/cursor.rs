//! Follows a path of the source's type through the type that memory really has.

use spirea_ir::{Edit, Math, Module, Op, Space, Type, Value, Values, few};

use super::plan::{PlanId, Planner, Shape};
use super::words::Words;

/// A part of a variable.
#[derive(Clone)]
pub(super) struct Cursor {
    /// The type of the value that the source sees there.
    ty: Type,
    at: At,
}

#[derive(Clone)]
enum At {
    /// Memory holds the value as it is.
    Direct(Value),
    Planned(Value, PlanId),
    /// One column of a matrix that is kept by rows.
    Column {
        rows: Box<Cursor>,
        column: Value,
    },
    Words(Words),
}

impl Cursor {
    /// Gives `variable` the type that `plan` has for it.
    pub(super) fn typed(m: &mut Module, variable: Value, plan: PlanId, planner: &Planner) -> Self {
        let ty = std::mem::replace(&mut m[variable].ty, planner[plan].ty);
        Self::planned(ty, variable, plan, planner)
    }

    /// Makes `variable` an array of words. Returns its size too.
    pub(super) fn words(m: &mut Module, variable: Value, space: Space) -> (Self, u32) {
        let ty = m.ty(variable);
        let (words, size) = Words::declare(m, variable, space);
        (Self::in_words(ty, words), size)
    }

    pub(super) fn in_words(ty: Type, words: Words) -> Self {
        Self { ty, at: At::Words(words) }
    }

    pub(super) fn is_in_words(&self) -> bool {
        matches!(self.at, At::Words(_))
    }

    /// The same words, holding another type.
    pub(super) fn seen_as(&self, ty: Type) -> Self {
        Self { ty, at: self.at.clone() }
    }

    fn planned(ty: Type, place: Value, plan: PlanId, planner: &Planner) -> Self {
        let is_direct = planner.is_direct(plan, ty) || matches!(planner[plan].ty, Type::Packed(..));
        Self { ty, at: if is_direct { At::Direct(place) } else { At::Planned(place, plan) } }
    }

    /// For a matrix that is kept by rows, the matrix of those rows.
    fn transposed(&self, planner: &Planner) -> Option<Self> {
        let (&At::Planned(place, plan), Type::Matrix { scalar, columns, rows }) = (&self.at, self.ty) else {
            return None;
        };
        let Shape::Transposed(plan) = planner[plan].shape else { return None };
        Some(Self::planned(Type::Matrix { scalar, columns: rows, rows: columns }, place, plan, planner))
    }

    /// The place where it starts, unless it is a column of a matrix that is kept by rows, or is in words.
    pub(super) fn start(&self) -> Option<Value> {
        if let At::Direct(place) | At::Planned(place, _) = self.at { Some(place) } else { None }
    }

    /// Goes from the variable of `place` to `place` itself.
    pub(super) fn follow(&self, m: &mut Module, planner: &Planner, place: Value) -> Self {
        let path: Values = few(m.path(place));
        path.iter().fold(self.clone(), |cursor, &index| cursor.step(m, planner, index))
    }

    /// Has a load, a store, an atomic or the length of an array be of what is here.
    pub(super) fn convert(&self, m: &mut Module, planner: &Planner, access: Value) -> Edit {
        Edit::Replace(match m.op(access) {
            Op::Load => self.load(m, planner),
            Op::Store => {
                self.store(m, planner, m.arg(access, 1));
                Value::NONE
            }
            Op::ArrayLength => self.array_length(m),
            _ => {
                let place = self.scalar_place(m);
                m.set_arg(access, 0, place);
                return Edit::Keep;
            }
        })
    }

    pub(super) fn step(&self, m: &mut Module, planner: &Planner, index: Value) -> Self {
        let ty = m.part_type(self.ty, index);
        if let Some(rows) = self.transposed(planner) {
            return Self { ty, at: At::Column { rows: Box::new(rows), column: index } };
        }
        match &self.at {
            At::Direct(place) => Self { ty, at: At::Direct(m.access(*place, &[index])) },
            At::Column { rows, column } => rows.step(m, planner, index).step(m, planner, *column),
            At::Words(words) => Self { ty, at: At::Words(words.step(m, self.ty, index)) },
            &At::Planned(place, plan) => {
                let (path, plan): (Values, _) = match planner[plan].shape {
                    Shape::Members(ref members) => {
                        let (position, plan) = members[m.constant_index(index).unwrap_or(0) as usize];
                        (smallvec::smallvec![m.u32(position)], plan)
                    }
                    Shape::Elements { element, is_wrapped } => {
                        ([index].into_iter().chain(is_wrapped.then(|| m.u32(0))).collect(), element)
                    }
                    _ => (Values::new(), plan),
                };
                Self::planned(ty, m.access(place, &path), plan, planner)
            }
        }
    }

    /// The place of a scalar, which may hold its bits as another type, or as an atomic.
    pub(super) fn scalar_place(&self, m: &mut Module) -> Value {
        match &self.at {
            At::Direct(place) | At::Planned(place, _) => *place,
            At::Words(words) => words.word(m),
            At::Column { .. } => Value::NONE,
        }
    }

    pub(super) fn load(&self, m: &mut Module, planner: &Planner) -> Value {
        if let Some(rows) = self.transposed(planner) {
            let rows = rows.load(m, planner);
            return m.emit(Op::Math(Math::Transpose), self.ty, &[rows]);
        }
        match (&self.at, self.ty) {
            (At::Direct(place), _) => m.load(*place),
            (At::Words(words), ty) if words.is_one_piece(ty) => words.load(m, ty),
            (_, Type::Scalar(_)) => {
                let place = self.scalar_place(m);
                let bits = m.load(place);
                m.bitcast(bits, self.ty)
            }
            _ => m.construct_with(self.ty, |m, index| self.step(m, planner, index).load(m, planner)),
        }
    }

    /// Writes the value's own bytes and no others, since another invocation may be writing their neighbours.
    pub(super) fn store(&self, m: &mut Module, planner: &Planner, value: Value) {
        if let Some(rows) = self.transposed(planner) {
            let transpose = m.emit(Op::Math(Math::Transpose), rows.ty, &[value]);
            return rows.store(m, planner, transpose);
        }
        match (&self.at, self.ty) {
            (At::Direct(place), _) => m.store(*place, value),
            (At::Words(words), ty) if words.is_one_piece(ty) => words.store(m, value),
            (_, Type::Scalar(_)) => {
                let place = self.scalar_place(m);
                let bits = m.bitcast(value, m.ty(place).scalar().map_or(self.ty, Type::Scalar));
                m.store(place, bits);
            }
            _ => m.for_each_part(self.ty, |m, index| {
                let part = m.extract(value, index);
                self.step(m, planner, index).store(m, planner, part);
            }),
        }
    }

    pub(super) fn array_length(&self, m: &mut Module) -> Value {
        match &self.at {
            At::Words(words) => words.array_length(m),
            _ => {
                let place = self.scalar_place(m);
                m.emit(Op::ArrayLength, Type::U32, &[place])
            }
        }
    }
}

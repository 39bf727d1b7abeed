//! Putting composites together and taking them apart. A part of what was just put together is that part itself.

use crate::{Inst, Math, Module, Name, Op, Type, Value, Values, few};

/// A composite with more parts than this is built in a variable, not in one expression.
const MAX_UNROLLED: u32 = 16;

impl Module {
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if let [whole] = *parts
            && self.ty(whole) == ty
        {
            return whole;
        }
        if let Type::Vector(..) = ty {
            return self.construct_vector(ty, parts);
        }
        if parts.iter().all(|&part| self.op(part).is_literal()) {
            return self.make(Op::Composite, ty, parts);
        }
        (self.reassembled(ty, parts).or_else(|| self.transposed(ty, parts)))
            .unwrap_or_else(|| self.emit(Op::Construct, ty, parts))
    }

    pub fn splat(&mut self, scalar: Value, count: u32) -> Value {
        let ty = self.ty(scalar).scalar().map_or(Type::Void, |it| it.times(count));
        self.construct(ty, &[scalar; 4][..count as usize])
    }

    /// Writes neighbouring components of one vector as a swizzle, and equal ones once.
    fn construct_vector(&mut self, ty: Type, parts: &[Value]) -> Value {
        let (mut are_literals, mut are_equal, mut has_extract) = (true, true, false);
        for &part in parts {
            are_literals &= self.op(part).is_literal();
            are_equal &= part == parts[0];
            has_extract |= matches!(self.op(part), Op::Extract);
        }
        let are_scalars = parts.len() == ty.components() as usize;
        if are_literals && are_scalars {
            return self.make(Op::Composite, ty, parts);
        } else if are_literals {
            let mut components = Values::new();
            for &part in parts {
                match self.ty(part) {
                    Type::Scalar(_) => components.push(part),
                    _ => components.append(&mut self.components(part)),
                }
            }
            while components.len() < ty.components() as usize {
                components.push(components[0]);
            }
            return self.make(Op::Composite, ty, &components);
        }
        if are_scalars && are_equal {
            return self.emit(Op::Construct, ty, &parts[..1]);
        }
        if !has_extract {
            return self.emit(Op::Construct, ty, parts);
        }
        let (mut vectors, mut picks) = ([Value::NONE; 4], [0; 4]);
        for (index, &part) in parts.iter().enumerate() {
            (vectors[index], picks[index]) = self.component_source(part).unwrap_or_default();
        }
        let (mut merged, mut first) = (Values::new(), 0);
        for run in vectors[..parts.len()].chunk_by(|a, b| a == b && *a != Value::NONE) {
            merged.push(if run.len() > 1 { self.swizzle(run[0], &picks[first..][..run.len()]) } else { parts[first] });
            first += run.len();
        }
        if merged.len() == 1 && self.ty(merged[0]) == ty { merged[0] } else { self.emit(Op::Construct, ty, &merged) }
    }

    /// The composite and the constant index that `part` was extracted from.
    #[inline]
    fn source(&self, part: Value) -> Option<(Value, u32)> {
        let Inst { op: Op::Extract, name: Name::NONE, .. } = self[part] else { return None };
        Some((self.arg(part, 0), self.constant_index(self.arg(part, 1))?))
    }

    #[inline]
    fn component_source(&self, part: Value) -> Option<(Value, u8)> {
        let (whole, index) = self.source(part)?;
        matches!(self.ty(whole), Type::Vector(_, count) if index < count.into()).then_some((whole, index as u8))
    }

    /// The value that `parts` are all the parts of, in order.
    fn reassembled(&self, ty: Type, parts: &[Value]) -> Option<Value> {
        let (whole, _) = self.source(*parts.first()?)?;
        let in_order = (0..).zip(parts).all(|(index, &part)| self.source(part) == Some((whole, index)));
        (in_order && self.ty(whole) == ty).then_some(whole)
    }

    /// Slang transposes a matrix one component at a time.
    fn transposed(&mut self, ty: Type, columns: &[Value]) -> Option<Value> {
        let Type::Matrix { scalar, columns: width, rows: height } = ty else { return None };
        let rows: Values = self.args(columns[0]).map(|part| Some(self.source(part)?.0)).collect::<Option<_>>()?;
        let is_column = |(index, &column): (u32, &Value)| {
            let sources = self.args(column).map(|part| self.source(part));
            matches!(self.op(column), Op::Construct) && sources.eq(rows.iter().map(|&row| Some((row, index))))
        };
        let fits = rows.len() == height.into() && rows.iter().all(|&row| self.ty(row) == Type::Vector(scalar, width));
        (fits && (0..).zip(columns).all(is_column)).then(|| {
            let matrix = self.construct(Type::Matrix { scalar, columns: height, rows: width }, &rows);
            self.emit(Op::Math(Math::Transpose), ty, &[matrix])
        })
    }

    #[inline(always)]
    pub fn extract(&mut self, whole: Value, index: Value) -> Value {
        match self.known_part(whole, index) {
            Some(part) => part,
            None => {
                let ty = self.pick_part(self.ty(whole), index);
                self.emit(Op::Extract, ty, &[whole, index])
            }
        }
    }

    pub fn part(&mut self, whole: Value, index: u32) -> Value {
        let index = self.u32(index);
        self.extract(whole, index)
    }

    /// What a load of `place` gives, where its variable is known to hold `whole`.
    pub fn load_from(&mut self, whole: Value, place: Value) -> Value {
        let steps = if matches!(self.op(place), Op::Access) { self.arg_count(place) } else { 0 };
        (1..steps).fold(whole, |value, step| self.extract(value, self.arg(place, step)))
    }

    /// A part of `whole` that can be had without `whole`.
    #[inline]
    pub fn known_part(&mut self, whole: Value, index: Value) -> Option<Value> {
        let Inst { op, name, .. } = self[whole];
        let shows_parts = op.is_literal() || matches!(op, Op::Construct | Op::Swizzle(_)) && name == Name::NONE;
        if shows_parts { self.shown_part(whole, index) } else { None }
    }

    fn shown_part(&mut self, whole: Value, index: Value) -> Option<Value> {
        let Inst { op, ty, .. } = self[whole];
        let mut index = self.constant_index(index).filter(|&index| Some(index) < self.types.part_count(ty))?;
        match (op, ty) {
            (Op::Zero, _) => Some(self.zero(self.types.part(ty, index))),
            (Op::Swizzle(picks), _) => Some(self.part(self.arg(whole, 0), picks[index as usize].into())),
            (Op::Construct, Type::Vector(..)) => {
                for part in self.arg_list(whole) {
                    match self.ty(part).components() {
                        count if index >= count => index -= count,
                        1 => return Some(part),
                        _ => return Some(self.part(part, index)),
                    }
                }
                Some(self.arg(whole, 0))
            }
            _ => Some(self.arg(whole, index as usize)),
        }
    }

    /// The scalars of a scalar or a vector.
    pub fn components(&mut self, value: Value) -> Values {
        match self.ty(value) {
            Type::Vector(_, count) => few((0..count).map(|index| self.part(value, index.into()))),
            _ => smallvec::smallvec![value],
        }
    }

    /// These components of a vector. One component gives a scalar, and a scalar counts as a vector of one.
    pub fn swizzle(&mut self, vector: Value, picks: &[u8]) -> Value {
        let Inst { op, ty, name, .. } = self[vector];
        let result = ty.scalar().map_or(Type::Void, |scalar| scalar.times(picks.len() as u32));
        if picks.len() as u32 == ty.components() && picks.iter().copied().eq(0..picks.len() as u8) && result == ty {
            return vector;
        }
        if let [pick] = *picks {
            return self.part(vector, pick.into());
        }
        if op.is_literal() || matches!(op, Op::Construct) && name == Name::NONE {
            let parts: Values = few(picks.iter().map(|&pick| self.part(vector, pick.into())));
            return self.construct(result, &parts);
        }
        let all = std::array::from_fn(|index| picks.get(index).copied().unwrap_or(0));
        match op {
            Op::Swizzle(inner) if name == Name::NONE => {
                self.swizzle(self.arg(vector, 0), &all.map(|pick| inner[usize::from(pick)])[..picks.len()])
            }
            _ => self.emit(Op::Swizzle(all), result, &[vector]),
        }
    }

    /// `count` components from `first` on.
    pub fn slice(&mut self, vector: Value, first: u32, count: u32) -> Value {
        self.swizzle(vector, &[0, 1, 2, 3][first as usize..][..count as usize])
    }

    /// The first `count` components, with zeros after those that there are.
    pub fn resize(&mut self, value: Value, count: u32) -> Value {
        let (ty, have) = (self.ty(value), self.ty(value).components());
        let Some(scalar) = ty.scalar().filter(|_| have < count) else { return self.slice(value, 0, count) };
        let mut parts: Values = smallvec::smallvec![value];
        parts.extend((have..count).map(|_| self.zero(Type::Scalar(scalar))));
        self.construct(scalar.times(count), &parts)
    }

    /// `whole`, with `part` at the end of `path`.
    pub fn insert(&mut self, whole: Value, path: &[Value], part: Value) -> Value {
        let [first, rest @ ..] = path else { return part };
        let ty = self.ty(whole);
        if let (Some(at), Some(count @ ..=MAX_UNROLLED)) = (self.constant_index(*first), self.types.part_count(ty)) {
            let parts: Values = (0..count)
                .map(|index| {
                    let old = self.part(whole, index);
                    if index == at { self.insert(old, rest, part) } else { old }
                })
                .collect();
            return self.construct(ty, &parts);
        }
        let copy = self.local(Name::NONE, ty);
        self.store(copy, whole);
        let place = self.access(copy, path);
        self.store(place, part);
        self.load(copy)
    }

    /// Runs `build` for the index of each part of `ty`: in a loop for a long array, and otherwise written out.
    pub fn for_each_part(&mut self, ty: Type, mut build: impl FnMut(&mut Self, Value)) {
        let count = self.types.part_count(ty).unwrap_or(0);
        if self.is_overgrown() {
            return;
        } else if self.is_long_array(ty) {
            let count = self.u32(count);
            return self.count_to(count, build);
        }
        for index in 0..count {
            let index = self.u32(index);
            build(self, index);
        }
    }

    /// A composite whose part at each index is what `build` gives.
    pub fn construct_with(&mut self, ty: Type, mut build: impl FnMut(&mut Self, Value) -> Value) -> Value {
        if self.is_overgrown() {
            return self.zero(ty);
        } else if self.is_long_array(ty) {
            let result = self.local(Name::NONE, ty);
            self.for_each_part(ty, |m, index| {
                let place = m.access(result, &[index]);
                let part = build(m, index);
                m.store(place, part);
            });
            return self.load(result);
        }
        let mut parts = Values::new();
        self.for_each_part(ty, |m, index| parts.push(build(m, index)));
        self.construct(ty, &parts)
    }

    /// Arrays of arrays always count, or writing them out would multiply.
    fn is_long_array(&self, ty: Type) -> bool {
        self.types.as_array(ty).is_some_and(|array| {
            let is_nested = self.types.find(array.element, |it| matches!(it, Type::Array(_))).is_some();
            is_nested || self.types.part_count(ty) > Some(MAX_UNROLLED / 2)
        })
    }
}

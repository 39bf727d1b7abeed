//! Making instructions. Each goes at the end of the block that is being built, unless it folds to an existing value.

mod composites;
mod copy;
pub(crate) mod fold;

use crate::{
    Binary, Block, BuiltIn, Case, Effects, FunctionId, Global, Has, Intrinsic, Kind, Length, Marks, Math, Module, Name,
    Op, Scalar, Space, Type, Value, Values,
};

/// Where a block that is being built starts.
#[must_use]
pub struct Mark(usize);

impl Module {
    /// Starts a block inside the one that is being built.
    pub fn begin(&self) -> Mark {
        Mark(self.pending.len())
    }

    /// Makes what was built since `mark` the contents of `block`.
    pub fn finish(&mut self, mark: Mark, block: Block) {
        let (contents, built) = (&mut self.blocks[block], &self.pending[mark.0..]);
        contents.clear();
        if contents.capacity() < built.len() {
            // Passes add a little to most blocks.
            *contents = Vec::with_capacity(built.len() * 3 / 2 + 8);
        }
        contents.extend_from_slice(built);
        self.pending.truncate(mark.0);
    }

    pub fn empty_block(&mut self) -> Block {
        self.blocks.push(Vec::new())
    }

    pub fn block(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let mark = self.begin();
        let block = self.empty_block();
        build(self);
        self.finish(mark, block);
        block
    }

    /// Builds instructions at the start of `block`.
    pub fn prepend<T>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.begin();
        let built = build(self);
        self.splice(block);
        self.finish(mark, block);
        built
    }

    /// Builds instructions at the end of `block`.
    pub fn append(&mut self, block: Block, build: impl FnOnce(&mut Self)) {
        let mark = self.begin();
        build(self);
        self.extend_with_pending(mark.0, block);
    }

    pub(crate) fn extend_with_pending(&mut self, start: usize, block: Block) {
        self.blocks[block].extend_from_slice(&self.pending[start..]);
        self.pending.truncate(start);
    }

    /// Adds `marks` to what has been built from the pending value `first` on.
    pub(crate) fn mark_pending(&mut self, first: usize, marks: Marks) {
        self.pending[first..].iter().for_each(|&value| self.insts[value].marks |= marks);
    }

    /// Moves the instructions of `block` to the one that is being built.
    pub fn splice(&mut self, block: Block) {
        self.pending.append(&mut self.blocks[block]);
    }

    #[inline]
    pub fn place(&mut self, value: Value) {
        self.pending.push(value);
    }

    #[inline(always)]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.make(op, ty, operands);
        self.place(value);
        value
    }

    #[inline(always)]
    pub fn statement(&mut self, op: Op, operands: &[Value]) {
        self.emit(op, Type::Void, operands);
    }

    /// `bits` is cut to the scalar's width.
    #[inline]
    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        if scalar.kind == Kind::Float && !scalar.decode(bits).is_finite() {
            self.contents |= Has::INFINITY;
        }
        self.make(Op::Constant(scalar.truncate(bits)), Type::Scalar(scalar), &[])
    }

    #[inline]
    pub fn u32(&mut self, number: u32) -> Value {
        let known = self.small_numbers.get(number as usize).and_then(|it| it.get());
        known.unwrap_or_else(|| {
            let made = self.constant(Scalar::U32, number.into());
            self.small_numbers.get_mut(number as usize).into_iter().for_each(|slot| *slot = made);
            made
        })
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Scalar::BOOL, value.into())
    }

    /// `value` in every component of a scalar or vector type.
    pub fn number(&mut self, ty: Type, value: f64) -> Value {
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let component = self.constant(scalar, scalar.encode(value));
        self.splat(component, ty.components())
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.make(if matches!(ty, Type::Scalar(_)) { Op::Constant(0) } else { Op::Zero }, ty, &[])
    }

    pub fn local(&mut self, name: Name, ty: Type) -> Value {
        let local = self.make(Op::Local, ty, &[]);
        self[local].name = name;
        local
    }

    pub fn named_local(&mut self, name: &str, ty: Type) -> Value {
        let name = self.add_name(name);
        self.local(name, ty)
    }

    /// The place that `indices` lead to from `base`.
    pub fn access(&mut self, base: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return base;
        }
        let mut ty = self.ty(base);
        for &index in indices {
            ty = self.pick_part(ty, index);
        }
        match (self.op(base), indices) {
            (Op::Access, _) => {}
            (_, &[index]) => return self.make(Op::Access, ty, &[base, index]),
            (_, &[outer, inner]) => return self.make(Op::Access, ty, &[base, outer, inner]),
            _ => {}
        }
        let mut operands =
            if matches!(self.op(base), Op::Access) { self.arg_list(base) } else { smallvec::smallvec![base] };
        indices.iter().for_each(|&index| operands.push(index));
        self.make(Op::Access, ty, &operands)
    }

    /// The place of one member of a struct.
    pub fn member(&mut self, place: Value, index: u32) -> Value {
        let index = self.u32(index);
        self.access(place, &[index])
    }

    #[inline(always)]
    pub fn part_type(&self, ty: Type, index: Value) -> Type {
        self.types.part(ty, self.constant_index(index).unwrap_or(0))
    }

    /// [`Self::part_type`], for an index that is to be an operand.
    #[inline(always)]
    fn pick_part(&mut self, ty: Type, index: Value) -> Type {
        let number = self.constant_index(index);
        let is_fixed = self.types.as_array(ty).is_none_or(|array| matches!(array.length, Length::Fixed(_)));
        if !is_fixed || number.zip(self.types.part_count(ty)).is_none_or(|(number, count)| number >= count) {
            self.contents |= Has::OPEN_INDEX;
        }
        self.types.part(ty, number.unwrap_or(0))
    }

    #[inline(always)]
    pub fn load(&mut self, place: Value) -> Value {
        self.emit(Op::Load, self.ty(place).held(), &[place])
    }

    /// Reads a built-in input that the source need not have declared.
    pub fn read_built_in(&mut self, built_in: BuiltIn, ty: Type) -> Value {
        let is_it =
            |it: &&Global| it.space == Space::Input && it.io.built_in == Some(built_in) && self.ty(it.place) == ty;
        let place = self.globals.values().iter().find(is_it).map(|global| global.place).unwrap_or_else(|| {
            let global = self.add_global(Name::NONE, ty, Space::Input);
            self.globals[global].io.built_in = Some(built_in);
            self.globals[global].place
        });
        self.load(place)
    }

    #[inline(always)]
    pub fn store(&mut self, place: Value, value: Value) {
        self.statement(Op::Store, &[place, value]);
    }

    /// For operands of one type, or a product or a shift that has the type of the left one.
    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        let ty = if op.is_comparison() { self.ty(left).with_scalar(Scalar::BOOL) } else { self.ty(left) };
        self.fold_binary(op, ty, left, right).unwrap_or_else(|| self.emit(Op::Binary(op), ty, &[left, right]))
    }

    /// [`Self::binary`] with a literal on the right.
    pub fn binary_with(&mut self, op: Binary, left: Value, right: impl Into<f64>) -> Value {
        let is_shift = matches!(op, Binary::ShiftLeft | Binary::ShiftRight);
        let ty = if is_shift { self.ty(left).with_kind(Kind::Unsigned) } else { self.ty(left) };
        let right = self.number(ty, right.into());
        self.binary(op, left, right)
    }

    pub fn negate(&mut self, value: Value) -> Value {
        self.fold_unary(Op::Negate, value).unwrap_or_else(|| self.emit(Op::Negate, self.ty(value), &[value]))
    }

    pub fn not(&mut self, value: Value) -> Value {
        let [left, right] = self.first_args(value);
        match self.op(value) {
            _ if self[value].name != Name::NONE => self.emit(Op::Not, self.ty(value), &[value]),
            Op::Not => left,
            Op::Binary(op) if let Some(opposite) = op.opposite(self.ty(left)) => self.binary(opposite, left, right),
            _ => self.fold_unary(Op::Not, value).unwrap_or_else(|| self.emit(Op::Not, self.ty(value), &[value])),
        }
    }

    /// Whether one of two Booleans is what [`Self::not`] makes of the other.
    pub fn are_opposite(&self, a: Value, b: Value) -> bool {
        match (self.op(a), self.op(b)) {
            (Op::Not, _) if self.arg(a, 0) == b => true,
            (_, Op::Not) => self.arg(b, 0) == a,
            (Op::Binary(first), Op::Binary(second)) => {
                first.opposite(self.ty(self.arg(a, 0))) == Some(second) && self.args(a).eq(self.args(b))
            }
            _ => false,
        }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match self.op(condition) {
            Op::Constant(0) => if_false,
            Op::Constant(_) => if_true,
            _ => self.emit(Op::Select, self.ty(if_true), &[condition, if_true, if_false]),
        }
    }

    pub fn convert(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty {
            return value;
        }
        self.fold_convert(value, ty).unwrap_or_else(|| self.emit(Op::Convert, ty, &[value]))
    }

    #[inline(always)]
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.reinterpret(value, ty) }
    }

    fn reinterpret(&mut self, mut value: Value, ty: Type) -> Value {
        if matches!(self.op(value), Op::Bitcast) && self[value].name == Name::NONE {
            value = self.arg(value, 0);
        }
        if self.ty(value) == ty {
            return value;
        }
        self.fold_bitcast(value, ty).unwrap_or_else(|| self.emit(Op::Bitcast, ty, &[value]))
    }

    /// The same bits as another kind of scalar.
    pub fn with_kind(&mut self, value: Value, kind: Kind) -> Value {
        let ty = self.ty(value);
        if ty.is_scalar_or_vector() && ty.kind() == Some(kind) {
            value
        } else {
            self.bitcast(value, ty.with_kind(kind))
        }
    }

    /// For a function whose result has the type of its first argument.
    pub fn math(&mut self, math: Math, arguments: &[Value]) -> Value {
        self.emit(Op::Math(math), self.ty(arguments[0]), arguments)
    }

    /// Calls a function of the target language. A place among the arguments is passed as that language passes one.
    pub fn call_intrinsic(&mut self, name: &'static str, effects: Effects, ty: Type, arguments: &[Value]) -> Value {
        let intrinsic = Intrinsic { name, effects };
        let known = self.intrinsics.iter().find(|it| *it.1 == intrinsic).map(|it| it.0);
        let id = known.unwrap_or_else(|| self.intrinsics.push(intrinsic));
        if arguments.first().is_some_and(|&first| self.ty(first).is_integer()) {
            self.contents |= Has::INTEGER_FUNCTION;
        }
        self.emit(Op::Intrinsic(id), ty, arguments)
    }

    /// Leaves `function` where its result does not matter.
    pub fn return_anything(&mut self, function: FunctionId) {
        let ty = self.functions[function].result;
        let result: Values = (ty != Type::Void).then(|| self.zero(ty)).into_iter().collect();
        self.statement(Op::Return, &result);
    }

    pub fn if_then(&mut self, condition: Value, build: impl FnOnce(&mut Self)) {
        let then = self.block(build);
        let otherwise = self.empty_block();
        self.statement(Op::If(then, otherwise), &[condition]);
    }

    /// The `ty` that `build` gives for the number below `count` that `selector` is. Any other selector picks the last.
    pub fn pick(
        &mut self,
        selector: Value,
        count: u32,
        ty: Type,
        mut build: impl FnMut(&mut Self, u32) -> Value,
    ) -> Value {
        let result = (ty != Type::Void).then(|| self.named_local("picked", ty));
        let case = |number: u32| Case {
            is_default: number + 1 == count,
            selectors: (number + 1 < count)
                .then(|| self.number(self.ty(selector), number.into()))
                .into_iter()
                .collect(),
            body: self.block(|m| {
                let value = build(m, number);
                result.into_iter().for_each(|result| m.store(result, value));
            }),
        };
        let cases = (0..count).map(case).collect();
        let cases = self.cases.push(cases);
        self.statement(Op::Switch(cases), &[selector]);
        result.map_or(Value::NONE, |result| self.load(result))
    }

    /// A loop with no continuing block. `build` gets the loop, to break out of.
    pub fn repeat(&mut self, build: impl FnOnce(&mut Self, Value)) {
        let (body, continuing) = (self.empty_block(), self.empty_block());
        let repeat = self.emit(Op::Loop(body, continuing), Type::Void, &[]);
        let mark = self.begin();
        build(self, repeat);
        self.finish(mark, body);
    }

    /// A loop over the indices below `count`.
    pub fn count_to(&mut self, count: Value, build: impl FnOnce(&mut Self, Value)) {
        let counter = self.named_local("i", Type::U32);
        let zero = self.u32(0);
        self.store(counter, zero);
        self.repeat(|m, repeat| {
            let index = m.load(counter);
            let is_done = m.binary(Binary::GreaterEqual, index, count);
            m.if_then(is_done, |m| m.statement(Op::Break(repeat), &[]));
            build(m, index);
            let next = m.binary_with(Binary::Add, index, 1);
            m.store(counter, next);
        });
    }
}

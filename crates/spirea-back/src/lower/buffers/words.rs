//! Addresses in a buffer that is declared as an array of words.

use smallvec::SmallVec;
use spirea_ir::analysis::TypeSearch;
use spirea_ir::{
    Atomic, Binary, GlobalId, Kind, Length, Member, Module, Name, Op, Ordering, Result, Scalar, Space, StructId, Table,
    Type, Types, Value, Values, few,
};

use super::views::{self, Form};
use crate::refusal::UNSUPPORTED_RESOURCE;

/// A byte offset, `offset + scale * dynamic`, with the layout of what is there.
#[derive(Clone)]
pub(super) struct Words {
    variable: Value,
    form: Form,
    offset: u32,
    dynamic: Option<Value>,
    /// The largest power of two, up to 16, that divides every stride in `dynamic`.
    scale: u32,
    /// The bytes between the parts at each level from here to the scalars, or to the next struct.
    strides: SmallVec<[u32; 4]>,
}

/// The strides of `member`, with those of its vectors and matrices spelled out.
fn strides(m: &Module, member: &Member) -> SmallVec<[u32; 4]> {
    let mut strides = few(member.layout.as_ref().map_or(&[][..], |layout| &layout.strides).iter().copied());
    let inner = m.types.without_arrays(member.ty);
    if let Type::Vector(scalar, _) | Type::Matrix { scalar, .. } = inner {
        strides.push(scalar.bytes());
    }
    if let [.., columns, rows] = &mut strides[..]
        && member.layout.as_ref().is_some_and(|layout| layout.is_row_major)
    {
        std::mem::swap(columns, rows);
    }
    strides
}

/// The bytes from the start of `ty` to the end of its last scalar. An array of unknown length counts one element.
pub(super) fn extent(m: &Module, ty: Type, strides: &[u32], of_structs: &mut Table<StructId, Option<u32>>) -> u32 {
    match (ty, strides) {
        (Type::Struct(id), _) => of_structs[id].unwrap_or_else(|| {
            let ends = m.types.members(ty).iter().map(|member| {
                let offset = member.layout.as_ref().map_or(0, |layout| layout.offset);
                offset.saturating_add(match member.ty {
                    Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar.bytes() * member.ty.components(),
                    ty => extent(m, ty, &self::strides(m, member), of_structs),
                })
            });
            let end = ends.max().unwrap_or(0);
            *of_structs[id].insert(end)
        }),
        (_, [stride, inner @ ..]) => {
            let last = stride.saturating_mul(m.types.part_count(ty).unwrap_or(1) - 1);
            last.saturating_add(extent(m, m.types.part(ty, 0), inner, of_structs))
        }
        (Type::Address, _) => 8,
        _ => ty.scalar().map_or(0, Scalar::bytes),
    }
}

/// Finds the scalars that may lie across two words. Only an unchecked layout has one.
pub(super) struct Alignment(TypeSearch<'static>);

impl Alignment {
    pub(super) fn new() -> Self {
        Self(TypeSearch::new(&|types, ty| types.members(ty).iter().any(|member| is_misaligned(types, member))))
    }

    /// Refuses a buffer that has one, if it is used.
    pub(super) fn check(&mut self, m: &mut Module, ty: Type, first_use: Option<u32>) -> Result {
        let Some(origin) = first_use.filter(|_| self.0.finds(&m.types, ty)) else { return Ok(()) };
        m.origin = origin;
        let error = m.refuse(UNSUPPORTED_RESOURCE, "a number in the buffer is not aligned to its own size");
        Err(error.help("use a layout that is valid without `--skip-block-layout`"))
    }
}

fn is_misaligned(types: &Types, member: &Member) -> bool {
    let has = |bits| types.find(member.ty, |it| it.scalar().is_some_and(|it| it.bits == bits)).is_some();
    let all = member.layout.as_ref().map_or(0, |layout| layout.strides.iter().fold(layout.offset, |all, it| all | it));
    !all.is_multiple_of(4) && (has(32) || has(64)) || !all.is_multiple_of(2) && has(16)
}

impl Words {
    /// Makes `variable` an array of words, or in a uniform buffer of rows of four. Returns its size too.
    pub(super) fn declare(m: &mut Module, variable: Value, space: Space) -> (Self, u32) {
        let size = extent(m, m.ty(variable), &[], &mut m.types.structs.small_table()).max(1);
        let (element, length, unit) = match space {
            Space::Storage => (Type::U32, Length::Runtime, 4),
            Space::Workgroup => (Type::U32, Length::Fixed(size.div_ceil(4)), 4),
            _ => (Scalar::U32.times(4), Length::Fixed(size.div_ceil(16)), 16),
        };
        if m[variable].name == Name::NONE
            && let Type::Struct(block) = m.ty(variable)
        {
            m[variable].name = m.types.structs[block].name;
        }
        m[variable].ty = m.types.array(element, length);
        (Self::start(variable, Form::Words), size.div_ceil(unit).saturating_mul(unit))
    }

    /// The first byte of `variable`, which has the type of this form.
    pub(super) fn start(variable: Value, form: Form) -> Self {
        Self { variable, form, offset: 0, dynamic: None, scale: 16, strides: SmallVec::new() }
    }

    /// Moves to the part `index` of the `ty` that is here.
    pub(super) fn step(&self, m: &mut Module, ty: Type, index: Value) -> Self {
        if let Some(member) = m.constant_index(index).and_then(|index| m.types.members(ty).get(index as usize)) {
            let offset = self.offset.wrapping_add(member.layout.as_ref().map_or(0, |layout| layout.offset));
            return Self { offset, strides: strides(m, member), ..*self };
        }
        let stride = self.strides.first().copied().unwrap_or(0);
        let inner = Self { strides: self.strides.iter().skip(1).copied().collect(), ..*self };
        if let Some(index) = m.constant_index(index) {
            return Self { offset: self.offset.wrapping_add(index.wrapping_mul(stride)), ..inner };
        }
        let scale = self.scale.min(1 << stride.trailing_zeros().min(4));
        let index = m.with_kind(index, Kind::Unsigned);
        let mut dynamic = times(m, index, stride / scale);
        if let Some(outer) = self.dynamic {
            let outer = times(m, outer, self.scale / scale);
            dynamic = m.binary(Binary::Add, outer, dynamic);
        }
        Self { dynamic: Some(dynamic), scale, ..inner }
    }

    /// The offset in whole units of `unit` bytes.
    fn in_units(&self, m: &mut Module, unit: u32) -> Value {
        let Some(dynamic) = self.dynamic else { return m.u32(self.offset / unit) };
        let exact = unit.min(self.scale);
        let mut count = times(m, dynamic, self.scale / exact);
        if self.offset >= exact {
            count = m.binary_with(Binary::Add, count, self.offset / exact);
        }
        if exact < unit { m.binary_with(Binary::Divide, count, unit / exact) } else { count }
    }

    /// Which `unit` of its group of `count` this is in.
    fn within(&self, m: &mut Module, unit: u32, count: u32) -> Value {
        if self.dynamic.is_none() || self.scale >= unit * count {
            return m.u32(self.offset / unit % count);
        }
        let index = self.in_units(m, unit);
        m.binary_with(Binary::Remainder, index, count)
    }

    /// The place of the word that this is in.
    pub(super) fn word(&self, m: &mut Module) -> Value {
        if let Form::Bytes { .. } = self.form {
            return self.in_view(m, Type::U32);
        }
        let path: Values = match m.types.part(m.ty(self.variable), 0) {
            Type::Vector(..) => smallvec::smallvec![self.in_units(m, 16), self.within(m, 4, 4)],
            _ => smallvec::smallvec![self.in_units(m, 4)],
        };
        m.access(self.variable, &path)
    }

    /// The place of the unsigned `ty` that this is in, in a buffer of bytes.
    pub(super) fn in_view(&self, m: &mut Module, ty: Type) -> Value {
        let unit = ty.scalar().map_or(4, Scalar::bytes).min(4);
        let offset = if self.scale >= unit {
            Self { offset: self.offset / unit * unit, strides: SmallVec::new(), ..*self }.in_units(m, 1)
        } else {
            let units = self.in_units(m, unit);
            times(m, units, unit)
        };
        views::place(m, self.variable, ty, offset)
    }

    /// Whether the `ty` that is here is read and written in one piece, and not part by part.
    pub(super) fn is_one_piece(&self, ty: Type) -> bool {
        matches!(ty, Type::Scalar(_)) || self.filled_words(ty).is_some()
    }

    /// How many words the `ty` that is here fills, if it is a scalar or a vector of smaller numbers that does so.
    fn filled_words(&self, ty: Type) -> Option<u32> {
        let widest = if self.form == Form::Words { 16 } else { 32 };
        let bytes = match ty {
            Type::Scalar(scalar) => return Some(scalar.bytes() / 4).filter(|&count| count > 0),
            Type::Vector(scalar, count) if scalar.bits <= widest && self.strides[..] == [scalar.bytes()] => {
                scalar.bytes() * u32::from(count)
            }
            _ => return None,
        };
        (self.scale >= 4 && (self.offset | bytes).is_multiple_of(4)).then_some(bytes / 4)
    }

    /// The place of the word that is `index` words further on.
    fn later_word(&self, m: &mut Module, index: u32) -> Value {
        Self { offset: self.offset.wrapping_add(4 * index), strides: SmallVec::new(), ..*self }.word(m)
    }

    /// The bit of its word at which the `scalar` that is here starts.
    fn first_bit(&self, m: &mut Module, scalar: Scalar) -> Value {
        let position = self.within(m, scalar.bytes(), 4 / scalar.bytes());
        times(m, position, scalar.bits.into())
    }

    /// The unsigned type as which a buffer of bytes takes the `ty` that is here in one access.
    fn view(&self, ty: Type) -> Option<Type> {
        let Form::Bytes { has_shorts } = self.form else { return None };
        let is_short = has_shorts && ty.scalar().is_some_and(|it| it.bits == 16);
        self.filled_words(ty).map(|count| Scalar::U32.times(count)).or(is_short.then(|| ty.with_kind(Kind::Unsigned)))
    }

    /// The bits of the `ty` that is here, if one load gives them.
    fn load_at_once(&self, m: &mut Module, ty: Type) -> Option<Value> {
        if let Some(view) = self.view(ty) {
            let place = self.in_view(m, view);
            return Some(m.load(place));
        }
        let (first, count) = (self.offset / 4 % 4, self.filled_words(ty)?);
        (self.form == Form::Rows && self.scale == 16 && count > 1 && first + count <= 4).then(|| {
            let index = self.in_units(m, 16);
            let place = m.access(self.variable, &[index]);
            let row = m.load(place);
            m.slice(row, first, count)
        })
    }

    /// For what [is one piece](Self::is_one_piece).
    pub(super) fn load(&self, m: &mut Module, ty: Type) -> Value {
        if let Some(bits) = self.load_at_once(m, ty) {
            return m.bitcast(bits, ty);
        }
        let count = self.filled_words(ty);
        let load_word = |index| {
            let place = self.later_word(m, index);
            m.load(place)
        };
        let words: Values = few((0..count.unwrap_or(1)).map(load_word));
        match (count, ty) {
            (None, Type::Scalar(Scalar::F16)) => {
                let halves = m.bitcast(words[0], Scalar::F16.times(2));
                let which = self.within(m, 2, 2);
                m.extract(halves, which)
            }
            (None, Type::Scalar(scalar)) if scalar.is_integer() => {
                let word = m.with_kind(words[0], scalar.kind);
                let first_bit = self.first_bit(m, scalar);
                let lowered = shift(m, Binary::ShiftRight, word, first_bit);
                m.convert(lowered, ty)
            }
            _ => {
                let bits = m.construct(Scalar::U32.times(words.len() as u32), &words);
                m.bitcast(bits, ty)
            }
        }
    }

    /// For what [is one piece](Self::is_one_piece).
    pub(super) fn store(&self, m: &mut Module, value: Value) {
        if let Some(view) = self.view(m.ty(value)) {
            let (bits, place) = (m.bitcast(value, view), self.in_view(m, view));
            return m.store(place, bits);
        }
        let count = match (self.filled_words(m.ty(value)), m.ty(value)) {
            (None, Type::Scalar(scalar)) if scalar != Scalar::BOOL => return self.store_in_word(m, value, scalar),
            (count, _) => count.unwrap_or(1),
        };
        let bits = m.bitcast(value, Scalar::U32.times(count));
        for (index, word) in (0..).zip(m.components(bits)) {
            let place = self.later_word(m, index);
            m.store(place, word);
        }
    }

    /// Clears the number's bits, and then sets its own. Atomics leave the rest of the word to whoever else writes it.
    fn store_in_word(&self, m: &mut Module, value: Value, scalar: Scalar) {
        let bits = if scalar.is_integer() {
            let unsigned = m.with_kind(value, Kind::Unsigned);
            m.convert(unsigned, Type::U32)
        } else {
            let halves = m.resize(value, 2);
            m.bitcast(halves, Type::U32)
        };
        let ones = m.u32((1 << scalar.bits) - 1);
        let first_bit = self.first_bit(m, scalar);
        let [own, placed] = [ones, bits].map(|it| shift(m, Binary::ShiftLeft, it, first_bit));
        let others = m.not(own);
        let place = self.word(m);
        for (op, operand) in [(Atomic::And, others), (Atomic::Or, placed)] {
            m.emit(Op::Atomic(op, Ordering::Relaxed), Type::U32, &[place, operand]);
        }
    }

    /// How many elements of the array that starts here fit in the buffer.
    pub(super) fn array_length(&self, m: &mut Module) -> Value {
        let length = m.emit(Op::ArrayLength, Type::U32, &[self.variable]);
        let bytes = if let Form::Bytes { .. } = self.form { length } else { times(m, length, 4) };
        let room = m.binary_with(Binary::Subtract, bytes, self.offset);
        m.binary_with(Binary::Divide, room, self.strides.first().map_or(1, |&stride| stride.max(1)))
    }
}

/// Makes an array of words atomic if any of them is used so. `holds_words` tells which variables are such arrays.
pub(super) fn make_atomic(m: &mut Module, holds_words: impl Fn(GlobalId) -> bool) {
    const ATOMIC_WORD: Type = Type::Atomic(Scalar::U32);
    let mut is_atomic = m.globals.small_table::<bool>();
    let mut accesses = Vec::new();
    m.visit_all(|_, value| {
        let place = m.arg(value, 0);
        if let Some(global) = m.global_of(place).filter(|&it| holds_words(it) && m.ty(place) == Type::U32) {
            is_atomic[global] |= matches!(m.op(value), Op::Atomic(..));
            accesses.push((global, place));
        }
    });
    for (global, place) in accesses.into_iter().filter(|it| is_atomic[it.0]) {
        let variable = m.globals[global].place;
        if let Some(words) = m.types.as_array(m.ty(variable)) {
            m[variable].ty = m.types.array(ATOMIC_WORD, words.length);
            m[place].ty = ATOMIC_WORD;
        }
    }
}

fn shift(m: &mut Module, op: Binary, bits: Value, distance: Value) -> Value {
    if m.constant_index(distance) == Some(0) { bits } else { m.binary(op, bits, distance) }
}

fn times(m: &mut Module, value: Value, factor: u32) -> Value {
    match (m.op(value), m.constant_index(m.arg(value, 1))) {
        _ if factor == 1 => value,
        (Op::Binary(Binary::Multiply), Some(earlier)) if m[value].name == Name::NONE => {
            m.binary_with(Binary::Multiply, m.arg(value, 0), earlier.wrapping_mul(factor))
        }
        _ => m.binary_with(Binary::Multiply, value, factor),
    }
}

//! Splits the arrays that are written out with more elements than WGSL promises to read.

use rustc_hash::FxHashMap;
use spirea_ir::analysis::Usage;
use spirea_ir::passes::remove_dead_code;
use spirea_ir::{Binary, Edit, Global, Kind, Length, Module, Name, Op, Space, Type, Value, Values};

const MAX_ELEMENTS: u32 = 2047;
/// A long table becomes a table of rows, of this length unless another needs less padding.
const ROW: u32 = 256;

pub(super) fn split_long_tables(m: &mut Module) {
    if !m.types.arrays.handles().any(|id| is_long(m, Type::Array(id))) {
        return;
    }
    let mut tables = Tables::default();
    tables.remove_initializers(m);
    m.rewrite_all(|m, value| match m.op(value) {
        Op::Extract => {
            let table = m.under_lets(m.arg(value, 0));
            let is_lookup = m.op(table) == Op::Composite && is_long(m, m.ty(table));
            if is_lookup { Edit::Replace(tables.look_up(m, table, m.arg(value, 1))) } else { Edit::Keep }
        }
        _ => Edit::Keep,
    });
    remove_dead_code(m);
    for function in m.live_functions() {
        let body = m.functions[function].body;
        let start = m.empty_block();
        tables.built.clear();
        m.rewrite(body, |m, value| {
            for (index, operand) in m.arg_list(value).into_iter().enumerate() {
                if tables.is_unwritable(m, operand) {
                    m.append(start, |m| _ = tables.build(m, operand));
                    m.set_arg(value, index, tables.built[&operand]);
                }
            }
            let is_long_list = m.op(value) == Op::Construct && is_long(m, m.ty(value));
            if is_long_list { Edit::Replace(fill(m, m.ty(value), &m.arg_list(value))) } else { Edit::Keep }
        });
        m.prepend(body, |m| m.splice(start));
    }
}

fn is_long(m: &Module, ty: Type) -> bool {
    matches!(ty, Type::Array(_)) && m.types.part_count(ty) > Some(MAX_ELEMENTS)
}

fn fill(m: &mut Module, ty: Type, elements: &[Value]) -> Value {
    let array = m.local(Name::NONE, ty);
    for (index, &element) in (0..).zip(elements) {
        let index = m.u32(index);
        let place = m.access(array, &[index]);
        m.store(place, element);
    }
    m.load(array)
}

#[derive(Default)]
struct Tables {
    /// Each long table, by rows.
    rows: FxHashMap<Value, Value>,
    /// Whether each type that has been asked about is or holds a long array.
    holds_long: FxHashMap<Type, bool>,
    /// What the current function builds at its start, in place of each literal that it needs whole.
    built: FxHashMap<Value, Value>,
}

impl Tables {
    fn is_unwritable(&mut self, m: &Module, value: Value) -> bool {
        let ty = m.ty(value);
        m.op(value) == Op::Composite
            && *self.holds_long.entry(ty).or_insert_with(|| m.types.find(ty, |part| is_long(m, part)).is_some())
    }

    fn look_up(&mut self, m: &mut Module, table: Value, index: Value) -> Value {
        let rows = *self.rows.entry(table).or_insert_with(|| by_rows(m, table));
        let index = m.with_kind(index, Kind::Unsigned);
        let length = m.arg_count(m.arg(rows, 0)) as u32;
        let row = m.binary_with(Binary::Divide, index, length);
        let column = m.binary_with(Binary::Remainder, index, length);
        let row = m.extract(rows, row);
        m.extract(row, column)
    }

    fn build(&mut self, m: &mut Module, literal: Value) -> Value {
        if let Some(&built) = self.built.get(&literal) {
            return built;
        } else if !self.is_unwritable(m, literal) {
            return literal;
        }
        let ty = m.ty(literal);
        let built = if is_long(m, ty) {
            m.construct_with(ty, |m, index| self.look_up(m, literal, index))
        } else {
            let parts: Values = m.arg_list(literal).into_iter().map(|part| self.build(m, part)).collect();
            m.construct(ty, &parts)
        };
        self.built.insert(literal, built);
        built
    }

    /// A variable that is never written is its table. Any other is set by each entry point.
    fn remove_initializers(&mut self, m: &mut Module) {
        let usage = Usage::of(m);
        let mut constants = FxHashMap::default();
        for id in m.globals.handles() {
            let Global { place, space, initializer, .. } = m.globals[id];
            if space != Space::Private || !self.is_unwritable(m, initializer) {
                continue;
            }
            m.globals[id].initializer = Value::NONE;
            if !usage.is_written(id) {
                m[initializer].name = m[place].name;
                constants.insert(place, initializer);
                continue;
            }
            for index in 0..m.entry_points.len() {
                let body = m.functions[m.entry_points[index].function].body;
                m.prepend(body, |m| m.store(place, initializer));
            }
        }
        m.rewrite_all(|m, value| match constants.get(&m.root(m.arg(value, 0))) {
            Some(&table) => Edit::Replace(m.load_from(table, m.arg(value, 0))),
            None => Edit::Keep,
        });
    }
}

fn by_rows(m: &mut Module, table: Value) -> Value {
    let element = m.types.part(m.ty(table), 0);
    let mut elements = m.arg_list(table);
    let padded = |length: u32| elements.len().next_multiple_of(length as usize);
    let length = (ROW..=MAX_ELEMENTS).min_by_key(|&length| padded(length)).unwrap_or(ROW);
    elements.resize(padded(length), m.zero(element));
    let row = m.types.array(element, Length::Fixed(length));
    let rows: Values = elements.chunks(length as usize).map(|elements| m.construct(row, elements)).collect();
    let ty = m.types.array(row, Length::Fixed(rows.len() as u32));
    let split = m.construct(ty, &rows);
    m[split].name = m[table].name;
    split
}

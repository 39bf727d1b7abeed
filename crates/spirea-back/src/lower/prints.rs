//! Has each debug printf add a record to a storage buffer, which [`crate::printf`] reads.

use rustc_hash::FxHashMap;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Atomic, Binary, Edit, Function, FunctionId, Has, Kind, Length, Module, Op, Ordering, Result, Scalar, Space, Stage,
    Type, Value, Values,
};

use crate::approximation::Approximation;
use crate::descriptor::Source;
use crate::helper::named;
use crate::printf::{PrintArgument, PrintFormat, PrintType};
use crate::report::Report;
use crate::resource::{Resource, block_type};

/// Returns the formats. A print that a stage without `can_write` reaches is dropped.
pub fn lower_prints(
    m: &mut Module,
    resources: &mut Vec<Resource>,
    report: &mut Report,
    can_write: fn(Stage) -> bool,
) -> Result<Vec<PrintFormat>> {
    if !m.has(Has::RARE) {
        return Ok(Vec::new());
    }
    let is_mute = Usage::of(m).reached_from(m, |stage| !can_write(stage));
    let mut formats = FxHashMap::<u32, (PrintFormat, FunctionId)>::default();
    let mut buffer = None;
    for function in m.live_functions() {
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Print(text) = m.op(value) else { return Ok(Edit::Keep) };
            if is_mute[function] {
                return report.approximate(m, Approximation::DebugPrintf).map(|()| Edit::Remove);
            }
            let (arguments, values): (_, Values) = m.arg_list(value).into_iter().map(|it| widen(m, it)).unzip();
            let mut format = PrintFormat::new(m.text(text).into_owned(), arguments);
            while formats.get(&format.id).is_some_and(|known| known.0 != format) {
                format.id = format.id.wrapping_add(1);
            }
            let buffer = *buffer.get_or_insert_with(|| declare_buffer(m, resources));
            let id = format.id;
            let writer = formats.entry(id).or_insert_with(|| (format, build_writer(m, buffer, id, &values))).1;
            m.statement(Op::Call(writer), &values);
            m.check_growth().map(|()| Edit::Remove)
        })?;
    }
    m.order_calls();
    let mut formats: Vec<_> = formats.into_values().map(|it| it.0).collect();
    formats.sort_by_key(|format| format.id);
    Ok(formats)
}

/// An argument as 32 or 64 bits in each component.
fn widen(m: &mut Module, value: Value) -> (PrintArgument, Value) {
    let own = m.ty(value);
    let Scalar { kind, bits } = own.scalar().filter(|&it| it != Scalar::BOOL).unwrap_or(Scalar::U32);
    let ty = match (kind, bits) {
        (Kind::Float, 64) => PrintType::F64,
        (Kind::Float, _) => PrintType::F32,
        (Kind::Signed, 64) => PrintType::I64,
        (Kind::Signed, _) => PrintType::I32,
        (_, 64) => PrintType::U64,
        _ => PrintType::U32,
    };
    let wide = m.convert(value, own.with_scalar(Scalar { kind, bits: bits.max(32) }));
    (PrintArgument { ty, components: own.components() }, wide)
}

fn declare_buffer(m: &mut Module, resources: &mut Vec<Resource>) -> Value {
    let words = m.types.array(Type::U32, Length::Runtime);
    let ty = block_type(m, "Prints", &[("used", Type::U32, 0), ("words", words, 4)]);
    let name = m.add_name("prints");
    let global = m.add_global(name, ty, Space::Storage);
    resources.push(Resource::new(global, Source::DebugPrintf));
    m.globals[global].place
}

/// A function that adds a record of the format `id`, from values like `arguments`.
fn build_writer(m: &mut Module, buffer: Value, id: u32, arguments: &[Value]) -> FunctionId {
    let params: Values = arguments.iter().map(|&argument| m.make(Op::Param, m.ty(argument), &[])).collect();
    let body = m.block(|m| {
        let record = record_words(m, id, &params);
        let [used, words] = [0, 1].map(|member| m.member(buffer, member));
        let room = m.emit(Op::ArrayLength, Type::U32, &[words]);
        named(m, "room", room);
        // The count stops once it is past the end, so that it cannot wrap around.
        let so_far = m.load(used);
        let is_full = m.binary(Binary::Greater, so_far, room);
        m.if_then(is_full, |m| m.statement(Op::Return, &[]));
        let length = m.u32(record.len() as u32);
        let start = m.emit(Op::Atomic(Atomic::Add, Ordering::Relaxed), Type::U32, &[used, length]);
        named(m, "start", start);
        // A record that is cut short keeps its id, which tells the reader so.
        for (first, part) in [(0u32, &record[..1]), (1, &record[1..])].into_iter().filter(|it| !it.1.is_empty()) {
            let end = m.binary_with(Binary::Add, start, first + part.len() as u32);
            let fits = m.binary(Binary::LessEqual, end, room);
            m.if_then(fits, |m| {
                for (offset, &word) in (first..).zip(part) {
                    let index = if offset == 0 { start } else { m.binary_with(Binary::Add, start, offset) };
                    let place = m.access(words, &[index]);
                    m.store(place, word);
                }
            });
        }
    });
    let name = m.add_name("debug_printf");
    m.functions.push(Function { name, params, body, ..Function::default() })
}

fn record_words(m: &mut Module, id: u32, arguments: &[Value]) -> Values {
    let mut words: Values = smallvec::smallvec![m.u32(id)];
    for &argument in arguments {
        for component in m.components(argument) {
            let count = m.ty(component).scalar().map_or(1, |scalar| scalar.bytes() / 4);
            let bits = m.bitcast(component, Scalar::U32.times(count));
            words.append(&mut m.components(bits));
        }
    }
    words
}

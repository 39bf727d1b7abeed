//! Holds NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100 against the source text and the functions that it describes.

use rustc_hash::FxHashMap;
use spirea_spirv::grammar::{ExtSet, Op, ShaderDebugOp};
use spirea_spirv::{Id, Inst as Raw};

use super::debug_info::{debug_op, number};
use super::signature::FIRST;
use super::{DEBUG_FUNCTION_DEFINITION, DEBUG_SOURCE_RANGE};
use crate::rules::Uses;
use crate::rules::prelude::*;

use ShaderDebugOp::*;

pub(in crate::rules) fn check_module<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    let mut preamble = cx.instructions().take_while(|inst| inst.op() != Op::MemoryModel);
    let is_debug_set = |id| matches!(cx.ext_set(id), Some(ExtSet::ShaderDebug | ExtSet::OpenClDebug));
    if !preamble.any(|it| it.op() == Op::ExtInstImport && is_debug_set(it.result())) {
        return;
    }
    let sources = Sources::read(cx);
    let mut function = Id::NONE;
    let mut blocks = 0;
    for inst in cx.instructions() {
        match (inst.op(), debug_op(inst)) {
            (Op::Function, _) => (function, blocks) = (inst.result(), 0),
            (Op::Label, _) => blocks += 1,
            (_, Some(DebugFunctionDefinition)) => _ = errors.check(definition(inst, function, blocks)),
            (_, Some(DebugLine)) => _ = errors.check(sources.check_range(inst)),
            (_, Some(op)) => _ = errors.check(source_position(op).map_or(Ok(()), |at| sources.check_point(inst, at))),
            _ => {}
        }
    }
}

/// Where `op` has a source, followed by a line and a column.
fn source_position(op: ShaderDebugOp) -> Option<usize> {
    match op {
        DebugLexicalBlock => Some(FIRST),
        DebugTypedef | DebugTypeEnum | DebugTypeComposite | DebugTypeMember => Some(FIRST + 2),
        DebugGlobalVariable | DebugLocalVariable | DebugFunction | DebugFunctionDeclaration => Some(FIRST + 2),
        DebugTypeTemplateParameter => Some(FIRST + 3),
        _ => None,
    }
}

/// `inst` is in `function`, after `blocks` labels.
fn definition(inst: Raw<'_>, function: Id, blocks: u32) -> Result {
    let named = inst.id(FIRST + 1);
    ensure!(
        named == function,
        inst.place_of(FIRST + 1),
        DEBUG_FUNCTION_DEFINITION,
        "`DebugFunctionDefinition` must name {function}, the function that it is in, not {named}"
    );
    ensure!(
        blocks == 1,
        inst,
        DEBUG_FUNCTION_DEFINITION,
        "`DebugFunctionDefinition` must be in the first block of its function"
    );
    Ok(())
}

struct Sources<'v> {
    cx: &'v Context<'v>,
    /// For each `DebugSource` that has text, the last column of each line. That is the one after its last byte.
    last_columns: FxHashMap<Id, Vec<u64>>,
}

impl<'v> Sources<'v> {
    fn read(cx: &'v Context<'v>) -> Self {
        let string = |id| cx.def(id).filter(|it| it.op() == Op::String).map(|it| it.bytes(0));
        let mut texts = Vec::new();
        for inst in cx.globals() {
            match debug_op(inst) {
                Some(DebugSource) => texts.push((inst.result(), string(inst.id(FIRST + 1)))),
                Some(DebugSourceContinued) => {
                    let more = string(inst.id(FIRST)).filter(|more| !more.is_empty());
                    match (texts.last_mut(), more) {
                        (Some((_, Some(text))), Some(more)) => text.to_mut().extend_from_slice(&more),
                        // An empty string stands for text that was left out.
                        (Some((_, text)), None) => *text = None,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        let measured = texts.into_iter().filter_map(|(source, text)| Some((source, last_columns(&text?))));
        Self { cx, last_columns: measured.filter(|(_, lines)| !lines.is_empty()).collect() }
    }

    fn check_range(&self, inst: Raw<'_>) -> Result {
        let [start, end, start_column, end_column] = [1, 2, 3, 4].map(|offset| FIRST + offset);
        let value = |position| number(self.cx, inst, position).unwrap_or_default();
        ensure!(
            value(start) > 0,
            inst.place_of(start),
            DEBUG_SOURCE_RANGE,
            "lines count from 1, so there is no line 0"
        );
        let (from, to) = ((value(start), value(start_column)), (value(end), value(end_column)));
        ensure!(
            from <= to,
            inst.place_of(if from.0 == to.0 { end_column } else { end }),
            DEBUG_SOURCE_RANGE,
            "the range ends at {}:{}, before it starts at {}:{}",
            to.0,
            to.1,
            from.0,
            from.1
        );
        self.check(inst, FIRST, end, end_column)?;
        self.check(inst, FIRST, start, start_column)
    }

    fn check_point(&self, inst: Raw<'_>, source: usize) -> Result {
        self.check(inst, source, source + 1, source + 2)
    }

    /// The line and the column at these positions of `inst` are in the text of the source at that position.
    fn check(&self, inst: Raw<'_>, source_at: usize, line_at: usize, column_at: usize) -> Result {
        let source = inst.id(source_at);
        let value = |position| number(self.cx, inst, position);
        let (Some(lines), Some(line @ 1..), Some(column)) =
            (self.last_columns.get(&source), value(line_at), value(column_at))
        else {
            return Ok(());
        };
        let Some(&last) = usize::try_from(line - 1).ok().and_then(|index| lines.get(index)) else {
            let message = format_args!("the text of {source} ends at line {}, so it has no line {line}", lines.len());
            return Err(error(inst.place_of(line_at), DEBUG_SOURCE_RANGE, message));
        };
        ensure!(
            column <= last,
            inst.place_of(column_at),
            DEBUG_SOURCE_RANGE,
            "line {line} of {source} ends at column {last}, so it has no column {column}"
        );
        Ok(())
    }
}

fn last_columns(mut text: &[u8]) -> Vec<u64> {
    let mut columns = Vec::new();
    while !text.is_empty() {
        let length = text.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(text.len());
        columns.push(length as u64 + 1);
        text = match &text[length..] {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] | rest => rest,
        };
    }
    columns
}

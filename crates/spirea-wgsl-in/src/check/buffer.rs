//! Buffers that have no type, and the views that give them one.

use super::builtin::Call;
use super::{Checker, ensure};
use crate::builtins::Operation;
use crate::source::{Outcome, Span};
use crate::syntax::{NodeId, VariableId};
use crate::types::{Has, Length, Pointer, Type};

impl Checker<'_, '_> {
    /// `bufferLength`, or one of the two that make a view of type `viewed`.
    pub(super) fn of_buffer(&mut self, call: Call, viewed: Type) -> Outcome<Type> {
        let (numbers, takes) = match call.builtin.operation {
            Operation::BufferLength => (0, "a pointer to a `buffer`"),
            Operation::BufferView => (1, "a pointer to a `buffer`, and an offset"),
            _ => (2, "a pointer to a `buffer`, an offset and a size"),
        };
        let Some(Pointer { memory, target: Type::Buffer(length) }) =
            self.first_pointer(call).filter(|_| call.arguments.len() == 1 + numbers)
        else {
            return Err(self.no_overload(call, [takes.to_owned()]));
        };
        if numbers == 0 {
            return Ok(Type::U32);
        }
        let (span, has) = (self.span(call.id), self.types.has(viewed));
        let is_viewable = !has.intersects(Has::BOOL | Has::ATOMIC | Has::BUFFER | Has::OPAQUE | Has::OVERRIDE_LENGTH);
        ensure!(self, is_viewable, TYPE, span, "a buffer cannot be viewed as {}", self.show(viewed));
        self.check_space(memory, viewed, span)?;
        self.has_half_words |= has.contains(Has::F16);
        let end = self.end_of_view(call, viewed)?;
        ensure!(self, end <= u32::MAX.into(), CONSTANT, span, "this view ends past 4 GiB");
        self.note_view(self.nodes[call.arguments[0]].root, length, end as u32, span)?;
        Ok(self.types.pointer(Pointer { memory, target: viewed }))
    }

    /// The least offset at which a view can end, from those of its arguments that are constants.
    fn end_of_view(&mut self, call: Call, viewed: Type) -> Outcome<u64> {
        let (extent, tail) = (self.types.extent(viewed), self.types.runtime_tail(viewed));
        let mut size = tail.map_or(extent.size, |(offset, stride)| u64::from(offset) + u64::from(stride));
        let offset = self.byte_count(call.arguments[1], "an offset")?.unwrap_or(0);
        let (span, alignment) = (self.span(call.arguments[1]), extent.alignment);
        ensure!(
            self,
            offset % alignment == 0,
            CONSTANT,
            span,
            "the offset of {} must be a multiple of {alignment}",
            self.show(viewed)
        );
        if let Some(&argument) = call.arguments.get(2) {
            let span = self.span(argument);
            ensure!(
                self,
                tail.is_some(),
                TYPE,
                self.span(call.id),
                "`bufferArrayView` needs a type that ends with an array without a length"
            );
            if let (Some(asked), Some((start, stride))) = (self.byte_count(argument, "a size")?, tail) {
                ensure!(self, asked >= size, CONSTANT, span, "{} needs at least {size} bytes", self.show(viewed));
                let is_whole = (asked - u64::from(start)) % u64::from(stride) == 0;
                ensure!(
                    self,
                    is_whole,
                    CONSTANT,
                    span,
                    "{asked} bytes are not a whole number of elements of {}",
                    self.show(viewed)
                );
                size = asked;
            }
        }
        Ok(offset + size)
    }

    fn byte_count(&mut self, id: NodeId, what: &str) -> Outcome<Option<u64>> {
        self.integer(id, what)?;
        // A call that `&&` or `||` skips does not evaluate its arguments.
        let value = self.constant_integer(id).filter(|_| self.skipped == 0);
        ensure!(self, value.is_none_or(|it| it >= 0), CONSTANT, self.span(id), "{what} cannot be negative");
        Ok(value.map(i64::cast_unsigned))
    }

    /// Records that a buffer of this `length`, reached through `root`, must have at least `bytes`.
    fn note_view(&mut self, root: VariableId, length: Length, bytes: u32, span: Span) -> Outcome {
        if let Length::Fixed(size) = length {
            ensure!(self, bytes <= size, CONSTANT, span, "the buffer has {size} bytes, but its view needs {bytes}");
        }
        let viewed = &mut self.variables[root].viewed_bytes;
        *viewed = bytes.max(*viewed);
        Ok(())
    }

    /// Passes a pointer to a buffer, if the parameter takes it. That may have a smaller size, or none.
    pub(super) fn pass_buffer(&mut self, argument: NodeId, parameter: VariableId) -> Option<Outcome> {
        let (Type::Pointer(from), Type::Pointer(to)) = (self.nodes[argument].ty, self.variables[parameter].value.ty)
        else {
            return None;
        };
        let (from, to) = (self.types[from], self.types[to]);
        let (Type::Buffer(given), Type::Buffer(wanted)) = (from.target, to.target) else { return None };
        let fits = match (given, wanted) {
            (Length::Fixed(given), Length::Fixed(wanted)) => wanted <= given,
            _ => wanted == given || wanted == Length::Runtime,
        };
        let (root, bytes) = (self.nodes[argument].root, self.variables[parameter].viewed_bytes);
        (fits && from.memory == to.memory).then(|| self.note_view(root, given, bytes, self.span(argument)))
    }
}

//! Lays out and seeds a buffer by the types of its members.

use anyhow::{Result, ensure};

use crate::format::Number;
use crate::job::Span;
use crate::memory::{Fill, Memory, Run};
use crate::reflection::{Kind, Member, Type};

/// A runtime array has as many elements as fit in this, within the bounds below.
const RUNTIME_ARRAY_BYTES: usize = 16 << 10;
const RUNTIME_ARRAY_LENGTHS: (usize, usize) = (4, 1024);
const MAX_BYTES: usize = 1 << 20;

/// How those of 32 bits are seeded. Those of other widths are seldom counts or indices, and may have any bits.
#[derive(Clone, Copy, PartialEq)]
pub enum Integers {
    Small,
    AnyBits,
}

/// Gives the buffer's place, and the numbers in it.
pub fn add(memory: &mut Memory, types: &[Type], type_index: usize, integers: Integers) -> Result<(Span, Vec<Run>)> {
    let mut walk = Walk { types, integers, fills: Vec::new(), end: 4, has_runtime_array: false };
    walk.visit(type_index, 0, &Member::default())?;
    // A runtime array's length follows from the size. Any other struct may be rounded up to its alignment in WGSL.
    let span = memory.allocate(walk.end.next_multiple_of(if walk.has_runtime_array { 4 } else { 16 }));
    // Padding holds what no member does, so a read at a wrong offset shows.
    memory.fill(Run::over(span, Number::F32), Fill::Between(50.0, 60.0));
    let placed = walk.fills.into_iter().map(|(run, fill)| {
        let run = Run { offset: span.offset + run.offset, ..run };
        memory.fill(run, fill);
        run
    });
    Ok((span, placed.collect()))
}

struct Walk<'a> {
    types: &'a [Type],
    integers: Integers,
    fills: Vec<(Run, Fill)>,
    end: usize,
    has_runtime_array: bool,
}

impl Walk<'_> {
    /// `member` is the innermost struct member, which says how matrices are stored.
    fn visit(&mut self, type_index: usize, offset: usize, member: &Member) -> Result<()> {
        ensure!(offset < MAX_BYTES, "a buffer is larger than the test's 1 MiB");
        let ty = &self.types[type_index];
        let element = &self.types[ty.element_type_index];
        match ty.kind {
            Kind::Struct => {
                for member in &ty.members {
                    self.visit(member.type_index, offset + member.offset, member)?;
                }
            }
            // Slang keeps a matrix as an array of its columns.
            Kind::Array if self.is_float4(element) && ty.length()? == 4 => {
                self.matrix(4, element, offset, &Member { matrix_stride: ty.stride, ..Member::default() })?;
            }
            Kind::Array => self.elements(ty, ty.length()?, offset, member)?,
            Kind::RuntimeArray => {
                let (shortest, longest) = RUNTIME_ARRAY_LENGTHS;
                let length = (RUNTIME_ARRAY_BYTES / ty.stride.max(1)).clamp(shortest, longest) & !1;
                self.has_runtime_array = true;
                self.end = self.end.max(offset + length * ty.stride);
                self.elements(ty, length, offset, member)?;
            }
            Kind::Matrix => self.matrix(ty.length()?, element, offset, member)?,
            Kind::Vector => self.scalars(offset, ty.length()?, element)?,
            _ => self.scalars(offset, 1, ty)?,
        }
        Ok(())
    }

    /// A 64-bit integer is seeded and compared as two words.
    fn scalars(&mut self, offset: usize, count: usize, ty: &Type) -> Result<()> {
        let (count, number) = if ty.is_long_integer() { (2 * count, Number::U32) } else { (count, ty.number()?) };
        let is_small = self.integers == Integers::Small && number.size() == 4 && !ty.is_long_integer();
        let any_bits = Fill::Between(0.0, (1u64 << (8 * number.size())) as f64);
        self.numbers(offset, count, number, if is_small || !number.is_integer() { Fill::Small } else { any_bits });
        Ok(())
    }

    fn is_float4(&self, ty: &Type) -> bool {
        ty.kind == Kind::Vector && ty.length().ok() == Some(4) && self.types[ty.element_type_index].kind == Kind::Float
    }

    fn elements(&mut self, array: &Type, length: usize, offset: usize, member: &Member) -> Result<()> {
        (0..length).try_for_each(|index| self.visit(array.element_type_index, offset + index * array.stride, member))
    }

    /// A matrix near the identity can be inverted, and leaves most vertices on the screen.
    fn matrix(&mut self, columns: usize, column_type: &Type, offset: usize, member: &Member) -> Result<()> {
        let (rows, number) = (column_type.length()?, self.types[column_type.element_type_index].number()?);
        let (vectors, width) = if member.row_major { (rows, columns) } else { (columns, rows) };
        for vector in 0..vectors {
            let start = offset + vector * member.matrix_stride;
            self.numbers(start, width, number, Fill::Between(-0.15, 0.15));
            if vector < width {
                let diagonal = Run { offset: start + vector * number.size(), count: 1, number };
                self.fills.push((diagonal, Fill::Between(0.8, 1.2)));
            }
        }
        self.end = self.end.max(offset + vectors * member.matrix_stride);
        Ok(())
    }

    fn numbers(&mut self, offset: usize, count: usize, number: Number, fill: Fill) {
        self.end = self.end.max(offset + count * number.size());
        self.fills.push((Run { offset, count, number }, fill));
    }
}

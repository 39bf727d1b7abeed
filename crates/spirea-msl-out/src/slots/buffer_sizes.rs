//! Says where the size of each buffer is in the buffer of sizes.
//!
//! That of `[[buffer(i)]]` is word `i`. Those of what argument buffers hold come after all such words, and last those of
//! arrays that have no length.

use spirea_back::descriptor::Source;
use spirea_ir::{Length, Module, Op};

use super::BUFFERS;
use crate::context::{Binding, Context, Home, SizeEntry, descriptors_of};

pub(super) fn place_sizes(m: &mut Module, cx: &mut Context) {
    let length = |m: &Module, entry: &SizeEntry| descriptors_of(m, entry.buffer.global).1;
    cx.buffer_sizes.sort_by_key(|entry| length(m, entry) == Some(Length::Runtime));
    let (mut next, mut end) = (BUFFERS, 0);
    for entry in &cx.buffer_sizes {
        let count = if let Some(Length::Fixed(count)) = length(m, entry) { count } else { 1 };
        // The variables of one written buffer have become one.
        let is_it = |it: &&Binding| match entry.stride {
            0 => it.resource.source == entry.buffer.source,
            _ => it.resource.global == entry.buffer.global,
        };
        let own = cx.bindings.iter().filter(|it| it.home == Home::Buffers && !it.is_table).find(is_it);
        let index = own.map_or(next, |binding| binding.index);
        if own.is_none() {
            next = next.saturating_add(count);
        }
        end = index.saturating_add(count).max(end);
        m[entry.index].op = Op::Constant(index.into());
    }
    for sizes in cx.bindings.iter_mut().filter(|it| it.resource.source == Source::BufferSizes) {
        sizes.resource.min_size = end.saturating_mul(4);
    }
}

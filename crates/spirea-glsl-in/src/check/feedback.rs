//! Transform feedback and geometry streams.

use std::ops::Range;

use spirea_spirv::grammar::ExecutionMode;

use super::context::Context;
use super::maxima::maximum;
use crate::codes;
use crate::ids::VariableId;
use crate::options::Stage;
use crate::qualifiers::{Qualifiers, Slot, Storage};
use crate::source::Span;
use crate::tree::{Shader, Variable};
use crate::types::{Contents, Layout, Packing, StructId, Type};

#[derive(Default)]
pub(super) struct Feedback {
    buffers: [Buffer; 4],
    current_buffer: u32,
    current_stream: u32,
}

#[derive(Default)]
struct Buffer {
    stride: Option<(u32, Span)>,
    /// In order.
    captured: Vec<Range<u32>>,
    alignment: u32,
    /// The last declaration that it captures.
    latest: Option<Span>,
}

impl Feedback {
    /// `layout(xfb_buffer = 1, stream = 2) out;`
    pub(super) fn set_defaults(&mut self, cx: &mut Context, qualifiers: &Qualifiers, span: Span) {
        self.current_buffer = qualifiers.get(Slot::XfbBuffer).unwrap_or(self.current_buffer);
        self.current_stream = qualifiers.get(Slot::Stream).unwrap_or(self.current_stream);
        self.set_stride(cx, self.current_buffer, qualifiers.get(Slot::XfbStride), span);
    }

    fn set_stride(&mut self, cx: &mut Context, buffer: u32, stride: Option<u32>, span: Span) {
        let Some(stride) = stride else { return };
        let (first, _) = *self.buffers[buffer as usize].stride.get_or_insert((stride, span));
        if first != stride {
            cx.error(codes::LAYOUT, span, format!("the stride of feedback buffer {buffer} is already {first}"));
        }
    }

    /// Gives an output its stream, and its place in a feedback buffer if it is captured.
    pub(super) fn capture(&mut self, shader: &mut Shader, cx: &mut Context, id: VariableId) {
        if cx.stage == Stage::Geometry || shader.has_mode(ExecutionMode::Xfb) {
            self.place_output(shader, cx, id);
        }
    }

    #[cold]
    fn place_output(&mut self, shader: &mut Shader, cx: &mut Context, id: VariableId) {
        let Variable { ty, span, mut qualifiers, .. } = shader[id];
        if !qualifiers.has(Slot::Stream) && self.current_stream != 0 {
            qualifiers.set(Slot::Stream, self.current_stream);
        }
        let buffer = qualifiers.take(Slot::XfbBuffer).unwrap_or(self.current_buffer);
        self.set_stride(cx, buffer, qualifiers.take(Slot::XfbStride), span);
        let mut is_captured = false;
        let types = &shader.types;
        let has_slots = |block: StructId| types[block].members.iter().any(|member| member.qualifiers.has_slots());
        if let Some((block, _)) = types.block(ty).filter(|it| qualifiers.has(Slot::XfbOffset) || has_slots(it.0)) {
            let mut next = qualifiers.take(Slot::XfbOffset);
            let mut members = shader.types[block].members.clone();
            for member in &mut members {
                let own = &mut member.qualifiers;
                if own.take(Slot::XfbBuffer).is_some_and(|own| own != buffer) {
                    cx.error(codes::LAYOUT, member.span, "a member must be in the feedback buffer of its block");
                }
                if own.take(Slot::Stream).is_some_and(|own| own != qualifiers.get(Slot::Stream).unwrap_or(0)) {
                    cx.error(codes::LAYOUT, member.span, "a member must be in the stream of its block");
                }
                self.set_stride(cx, buffer, own.take(Slot::XfbStride), member.span);
                if let Some(offset) = own
                    .get(Slot::XfbOffset)
                    .or(next.and_then(|it| it.checked_next_multiple_of(capture_alignment(shader, member.ty))))
                {
                    own.set(Slot::XfbOffset, offset);
                    let end = self.capture_at(shader, cx, buffer, offset, member.ty, member.span);
                    next = next.map(|_| end);
                    is_captured = true;
                }
            }
            shader.types.edit_struct(block, |it| it.members = members);
        } else if let Some(offset) = qualifiers.get(Slot::XfbOffset) {
            self.capture_at(shader, cx, buffer, offset, ty, span);
            is_captured = true;
        }
        if is_captured {
            qualifiers.set(Slot::XfbBuffer, buffer);
        }
        shader[id].qualifiers = qualifiers;
    }

    /// Takes bytes of a buffer, and gives their end.
    fn capture_at(&mut self, shader: &Shader, cx: &mut Context, buffer: u32, offset: u32, ty: Type, span: Span) -> u32 {
        let extent = shader.types.extent(ty, Layout::new(Packing::Captured));
        let bytes = offset..offset.saturating_add(extent.size);
        let is_unsized = shader.holds(ty, Contents::UNSIZED);
        let buffer = &mut self.buffers[buffer as usize];
        let next = buffer.captured.partition_point(|other| other.start < bytes.end);
        let overlaps = buffer.captured[..next].last().is_some_and(|other| bytes.start < other.end);
        if !overlaps {
            buffer.captured.insert(next, bytes.clone());
        }
        buffer.latest = Some(span);
        buffer.alignment = buffer.alignment.max(extent.alignment);
        match () {
            () if is_unsized => cx.error(codes::ARRAY_SIZE, span, "an array that is captured needs a size"),
            () if overlaps => cx.error(codes::SLOT, span, "this overlaps another output in its feedback buffer"),
            () if !offset.is_multiple_of(extent.alignment) => {
                cx.error(codes::LAYOUT, span, format!("`xfb_offset` must be a multiple of {}", extent.alignment));
            }
            () => {}
        }
        bytes.end
    }

    /// Tells each captured output the stride of its buffer.
    pub(super) fn finish(&mut self, shader: &mut Shader, cx: &mut Context) {
        if shader.has_mode(ExecutionMode::Xfb) {
            self.settle_strides(shader, cx);
        }
    }

    #[cold]
    fn settle_strides(&mut self, shader: &mut Shader, cx: &mut Context) {
        let strides = std::mem::take(&mut self.buffers).map(|buffer| {
            let end = buffer.captured.iter().map(|bytes| bytes.end).max().unwrap_or(0);
            let needed = end.checked_next_multiple_of(buffer.alignment).unwrap_or(end);
            let Some((stride, span)) = buffer.stride.or(buffer.latest.map(|span| (needed, span))) else { return 0 };
            let most = 4 * maximum("gl_MaxTransformFeedbackInterleavedComponents", 0);
            if stride > most {
                cx.error(codes::LAYOUT, span, format!("the stride is {stride}, but can be at most {most} bytes"));
            } else if stride < needed {
                let message = format!("the stride is {stride}, but what is captured takes {needed} bytes");
                cx.error(codes::LAYOUT, span, message);
            } else if !stride.is_multiple_of(buffer.alignment.max(1)) {
                cx.error(codes::LAYOUT, span, format!("`xfb_stride` must be a multiple of {}", buffer.alignment));
            }
            stride
        });
        for variable in shader.variables.iter_mut().filter(|it| it.storage == Storage::Output) {
            if let Some(buffer) = variable.qualifiers.get(Slot::XfbBuffer) {
                variable.qualifiers.set(Slot::XfbStride, strides[buffer as usize]);
            }
        }
    }
}

fn capture_alignment(shader: &Shader, ty: Type) -> u32 {
    shader.types.extent(ty, Layout::new(Packing::Captured)).alignment
}

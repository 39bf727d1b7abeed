//! The parts of values, and which of them can be written.

use spirea_front::suggest;
use spirea_spirv::grammar::{BuiltIn, ExecutionMode};

use super::Checker;
use super::rules::rule;
use crate::availability::{NEVER, since, with};
use crate::extensions::Extension;
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::options::Stage;
use crate::qualifiers::{Flags, Precision, Storage};
use crate::source::{Report, Span};
use crate::syntax::Name;
use crate::tree::{Constness, ExprKind, Swizzle};
use crate::types::{Contents, Scalar, Size, Type};
use crate::{codes, syntax};

const COMPONENT_NAMES: [&[u8; 4]; 3] = [b"xyzw", b"rgba", b"stpq"];

fn parse_swizzle(name: &str) -> Option<Swizzle> {
    let letters = name.as_bytes();
    let names = COMPONENT_NAMES.iter().find(|names| letters.len() <= 4 && names.contains(&letters[0]))?;
    let mut swizzle = Swizzle { components: [0; 4], len: letters.len() as u8 };
    for (component, letter) in swizzle.components.iter_mut().zip(letters) {
        *component = names.iter().position(|name| name == letter)? as u8;
    }
    Some(swizzle)
}

impl Checker<'_> {
    pub(super) fn index(&mut self, base: syntax::ExprId, index: syntax::ExprId, span: Span) -> ExprId {
        let base = self.expr(base);
        let index = self.value(index);
        let ty = self.ty(base);
        let index_span = self.span(index);
        match self.ty(index) {
            Type::Scalar(scalar) if scalar.is_integer() && !ty.is_error() => {}
            other if other.is_error() || ty.is_error() => return self.poison(span),
            other => {
                let message = format!("an index must be an integer, but this is {}", self.show(other));
                return self.fail(codes::INDEX, index_span, message);
            }
        }
        self.require_arithmetic(self.ty(index), index_span);
        if let Type::Reference(_) = ty {
            self.require(&with(&[Extension::EXT_buffer_reference2]), span, "indexing a reference");
            return self.node(ExprKind::Binary(BinaryOp::Add, base, index), ty, span);
        }
        let Some(element) = self.shader.types.element(ty) else {
            return self.fail(codes::INDEX, span, format!("{} cannot be indexed", self.show(ty)));
        };
        let length = self.shader.types.length(ty);
        let constant = self.shader.constant_int(index);
        let known_length = length.and_then(|length| self.checked_length(length));
        match constant {
            Some(0..) if self.shader.promotes_unsigned_indices && self.is_runtime_array(base) => {}
            Some(at) if at < 0 || at >= known_length.unwrap_or(i32::MAX as u32).into() => {
                let message = format!("the index {at} is out of range for {}", self.show(ty));
                return self.fail(codes::INDEX, index_span, message);
            }
            Some(_) => {}
            None => self.check_dynamic_index(base, index),
        }
        if length == Some(Size::UNSIZED) {
            self.index_unsized(base, constant, span);
        }
        self.node(ExprKind::Index(base, index), element, span)
    }

    /// What a constant index must be below. A size that is computed from specialization constants sets no bound.
    fn checked_length(&self, length: Size) -> Option<u32> {
        let types = &self.shader.types;
        let is_computed = types.size_expr(length).is_some_and(|expr| self.is_computed_size(expr));
        Some(types.default_size(length)).filter(|&it| it > 0 && !is_computed)
    }

    fn check_dynamic_index(&mut self, base: ExprId, index: ExprId) {
        let ty = self.ty(base);
        let span = self.span(index);
        let Some(root) = self.shader.root(base) else { return };
        let storage = self.shader[root].storage;
        self.shader[root].is_written |= matches!(storage, Storage::Parameter(_)) && !ty.is_vector();
        if !ty.is_array() || self.shader[index].constness != Constness::Runtime {
            return;
        }
        let is_color = self.stage == Stage::Fragment
            && storage == Storage::Output
            && self.shader[root].qualifiers.built_in.is_none();
        if is_color || storage == Storage::Buffer && self.shader.types.block(ty).is_some() {
            let what = format_args!("choosing {} by an index that is not constant", rule(storage).noun);
            self.require(&since(0, NEVER).or(&[Extension::EXT_nonuniform_qualifier]), span, what);
        }
        let is_uniform_block = storage == Storage::Uniform && self.shader.types.block(ty).is_some();
        if is_uniform_block || matches!(self.shader.types.innermost(ty), Type::Image(_)) {
            let needs = since(400, 320).or(&[
                Extension::EXT_gpu_shader5,
                Extension::OES_gpu_shader5,
                Extension::ARB_gpu_shader5,
            ]);
            self.require(&needs, span, "choosing a resource by an index that is not constant");
        }
    }

    pub(super) fn field(&mut self, base: syntax::ExprId, name: Name, span: Span) -> ExprId {
        let mut base = self.expr(base);
        if let Type::Reference(block) | Type::Descriptor(block) = self.ty(base) {
            base = self.node(ExprKind::Dereference(base), Type::Struct(block), span);
        }
        let ty = self.ty(base);
        let text = self.text(name.symbol);
        match ty {
            Type::Error => self.poison(span),
            Type::Vector(_, size) if !matches!(size.fixed(), Some(2..=4)) => {
                self.fail(codes::INDEX, name.span, format!("{} has no swizzles: index it", self.show(ty)))
            }
            Type::Scalar(_) | Type::Vector(..) => self.swizzle(base, name, span),
            Type::Struct(id) if let Some(index) = self.shader.types.find_member(id, text) => {
                self.member(base, index as u32, span)
            }
            _ => {
                let message = format!("{} has no member named `{text}`", self.show(ty));
                let report = Report::invalid(codes::UNDECLARED, name.span, message);
                self.report(match ty {
                    Type::Struct(id) => suggest(report, text, self.shader.types[id].members.iter().map(|it| it.name)),
                    _ if text == "length" => report.help("`length` is called like a function: `.length()`"),
                    _ => report,
                });
                self.poison(span)
            }
        }
    }

    pub(super) fn member(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        self.node(ExprKind::Member(base, index), self.shader.types.part(self.ty(base), index), span)
    }

    fn swizzle(&mut self, base: ExprId, name: Name, span: Span) -> ExprId {
        let ty = self.ty(base);
        let text = self.text(name.symbol);
        let Some(swizzle) = parse_swizzle(text) else {
            let report = Report::invalid(codes::INDEX, name.span, format!("`{text}` is not a swizzle"));
            self.report(report.help("a swizzle has up to four letters, all from one of `xyzw`, `rgba` and `stpq`"));
            return self.poison(span);
        };
        if let Some(at) = swizzle.as_slice().iter().position(|&it| u32::from(it) >= ty.components().unwrap_or(4)) {
            let message = format!("{} has no component `{}`", self.show(ty), &text[at..=at]);
            return self.fail(codes::INDEX, name.span, message);
        }
        let result = Type::vector(ty.scalar().unwrap_or(Scalar::F32), swizzle.len.into());
        if swizzle.len > 1 {
            self.require_arithmetic(ty, span);
        }
        if !ty.is_scalar() {
            return self.node(ExprKind::Swizzle(base, swizzle), result, span);
        }
        self.require(&since(420, NEVER).or(&[Extension::ARB_shading_language_420pack]), span, "a swizzle of a scalar");
        if swizzle.len == 1 { base } else { self.construct_node(result, &[base], span) }
    }

    #[inline(never)]
    pub(super) fn length(&mut self, base: syntax::ExprId, scalar: Scalar, span: Span) -> ExprId {
        if scalar == Scalar::I64 {
            self.require(&with(&[Extension::EXT_shader_64bit_indexing]), span, "`length64`");
        }
        let base = self.expr(base);
        let ty = self.ty(base);
        let result = Type::Scalar(scalar);
        if !ty.is_array() && ty.components().is_some_and(|count| count > 1) {
            let needs = since(420, 0).or(&[Extension::ARB_shading_language_420pack]);
            self.require(&needs, span, "the length of a vector or a matrix");
        }
        let length = match ty {
            Type::Error => return self.poison(span),
            Type::CooperativeMatrix(_, shape) => {
                let length = self.leaf(ExprKind::Length(base), result, span);
                if self.shader.types.cooperative[shape].usage.is_none() {
                    // The device gives this, with the specialization constants.
                    self.shader.exprs[length].constness = Constness::Specialized;
                }
                return length;
            }
            Type::CooperativeVector(..) | Type::Array(_) | Type::Vector(..) | Type::Matrix { .. } => {
                self.shader.types.length(ty).unwrap_or(Size::UNSIZED)
            }
            _ => return self.fail(codes::INDEX, span, format!("{} has no length", self.show(ty))),
        };
        match (length.fixed(), self.shader.types.size_expr(length)) {
            (Some(length), _) => self.int_constant(length.into(), scalar, span),
            (_, Some(size)) => self.cast(size, result),
            _ if self.is_runtime_array(base) && self.shader.storage(base) == Some(Storage::Buffer) => {
                let length = self.leaf(ExprKind::Length(base), result, span);
                self.shader.exprs[length].precision = Precision::High;
                self.shader.exprs[length].assigns = self.shader[base].assigns;
                length
            }
            _ => self.fail(codes::ARRAY_SIZE, span, "the length of this array is not known here"),
        }
    }

    /// Reports a target that cannot be written.
    pub(crate) fn check_writable(&mut self, target: ExprId) -> bool {
        let Some(reason) = self.why_read_only(target) else {
            if self.shader.storage(target) == Some(Storage::Physical) {
                self.waivers.waive(&self.shader, &mut self.context, target, Flags::READ_ONLY);
            }
            self.note_write(target);
            return true;
        };
        if !self.ty(target).is_error() {
            let mut report =
                Report::invalid(codes::ACCESS, self.span(target), format!("this cannot be written: {reason}"));
            if let Some(root) = self.shader.root(target).filter(|&root| !self.shader[root].name.starts_with("gl_")) {
                report = report.related(self.shader[root].span, "declared here");
            }
            self.report(report);
        }
        false
    }

    pub(super) fn note_write(&mut self, target: ExprId) {
        if let Some(root) = self.shader.root(target) {
            self.shader[root].is_written = true;
            self.unset.note_write(root, self.shader.whole(target));
        }
    }

    fn why_read_only(&self, target: ExprId) -> Option<&'static str> {
        let shader = &self.shader;
        let mut part = target;
        let mut outermost_index = None;
        loop {
            part = match shader[part].kind {
                ExprKind::Swizzle(_, swizzle) if swizzle.repeats_a_component() => {
                    return Some("its swizzle repeats a component");
                }
                ExprKind::Index(base, index) => {
                    outermost_index = Some(index);
                    base
                }
                ExprKind::Swizzle(base, _) | ExprKind::Member(base, _) | ExprKind::NonUniform(base) => base,
                _ => break,
            };
        }
        let flags = shader.flags(target);
        let holds_reference = matches!(shader.types.innermost(shader[part].ty), Type::Reference(_));
        match shader.storage(part) {
            _ if shader[part].constness != Constness::Runtime || flags.contains(Flags::CONST) => {
                Some("it is a constant")
            }
            None => Some("it is a value, not a variable"),
            _ if matches!(shader[target].kind, ExprKind::NonUniform(_)) => Some("it is a value, not a variable"),
            _ if self.holds(shader[target].ty, Contents::OPAQUE) => Some("it is a handle"),
            Some(Storage::Physical) => None,
            _ if flags.contains(Flags::READ_ONLY) && !holds_reference => Some("it is `readonly`"),
            Some(Storage::Input | Storage::TaskInput) => Some("it is an input"),
            Some(Storage::Uniform | Storage::PushConstant) => Some("it is a uniform"),
            Some(Storage::ResourceHeap | Storage::SamplerHeap) => Some("it is in a heap"),
            Some(Storage::ShaderRecord) => Some("it is in a shader record"),
            Some(Storage::HitAttribute) if self.stage != Stage::Intersection => {
                Some("only an intersection shader writes hit attributes")
            }
            Some(Storage::TaskPayload) if self.stage == Stage::Mesh => Some("only a task shader writes its payload"),
            Some(Storage::Output)
                if self.version.is_es()
                    && self.shader.has_mode(ExecutionMode::EarlyFragmentTests)
                    && shader
                        .root(part)
                        .is_some_and(|it| shader[it].qualifiers.built_in == Some(BuiltIn::FragDepth)) =>
            {
                Some("the depth has been tested early")
            }
            Some(Storage::Output) if self.stage == Stage::TessellationControl && !flags.contains(Flags::PATCH) => {
                let is_own = |index: ExprId| {
                    shader.root(index).is_some_and(|it| shader[it].qualifiers.built_in == Some(BuiltIn::InvocationId))
                };
                (!outermost_index.is_none_or(is_own))
                    .then_some("an invocation writes only the vertex `gl_InvocationID`")
            }
            Some(_) => None,
        }
    }
}

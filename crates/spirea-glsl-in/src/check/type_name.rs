//! From the names of types to types, and their precisions.

use spirea_arena::{List, SmallMap};
use spirea_spirv::grammar::{Dim, ImageFormat, Scope};

use super::Checker;
use super::qualifiers::Declared;
use super::scope::Meaning;
use super::suggest::Wanted;
use crate::availability::{ALWAYS, Stages, since, with};
use crate::builtins::functions::texture::FOOTPRINTS;
use crate::extensions::Extension::{self, *};
use crate::options::Stage;
use crate::qualifiers::{Flags, Precision, Qualifiers, Storage};
use crate::source::{Report, Span};
use crate::syntax::{Base, Dimension, Generic, Name, TypeName, Variables};
use crate::types::{Contents, CooperativeMatrix, ImageClass, Member, Scalar, Size, Struct, Type};
use crate::{codes, syntax};

/// These bound the walks over types: how deep one is, and how many types it holds with each use counted.
const MAX_TYPE_DEPTH: u32 = 64;
const MAX_TYPE_NODES: u32 = 1 << 20;
const MAX_MEMBERS: usize = 16_383;
const MAX_VECTOR_SIZE: u32 = 1 << 14;

static ENCODED_TENSORS: [(Scalar, [Extension; 1]); 3] = [
    (Scalar::BF16, [ARM_tensors_bfloat16]),
    (Scalar::E4M3, [ARM_tensors_float_e4m3]),
    (Scalar::E5M2, [ARM_tensors_float_e5m2]),
];
const OF_VARIABLES: Flags = Flags::TILE_ATTACHMENT.union(Flags::VIEWPORT_RELATIVE).union(Flags::OVERRIDE_COVERAGE);

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn type_of(&mut self, name: &TypeName) -> Type {
        match name.base {
            Base::Keyword(ty) if ty.scalar().is_some() && name.dimensions.is_empty() => ty,
            _ => self.compound_type(name),
        }
    }

    #[inline(never)]
    fn compound_type(&mut self, name: &TypeName) -> Type {
        let span = name.span;
        let base = match name.base {
            Base::Keyword(ty) => {
                if matches!(ty, Type::Image(image) if image.class == ImageClass::Attachment) {
                    self.require(&ALWAYS.only_in(Stages::FRAGMENT), span, "an attachment");
                } else if let Type::HitObject(_) = ty {
                    self.require(&ALWAYS.only_in(Stages::TRACERS), span, "a hit object");
                }
                ty
            }
            Base::Named(symbol) => self.named_type(Name { symbol, span }),
            Base::Struct(name, members) => self.structure(name, members, span),
            Base::Generic(generic, component, parameters) => self
                .generic(generic, component.map(|it| &self.syntax.types[it]), &self.syntax.arguments[parameters], span)
                .unwrap_or(Type::Error),
            Base::Tensor(tensor, parameters) => {
                let parameters = self.exprs(parameters);
                self.tensor_type(tensor, &parameters, span)
            }
            // `members` checks this, with the qualifiers that it needs.
            Base::Block(_) => Type::Error,
            Base::Spirv(arguments) => self.spirv_type(arguments, span),
            Base::AtomicCounter if self.context.options.relaxed => {
                let message = "`atomic_uint` is supported only as the type of a uniform";
                self.report(Report::unsupported(codes::UNSUPPORTED, span, message));
                Type::Error
            }
            Base::AtomicCounter => {
                let report = Report::invalid(codes::NOT_VULKAN, span, "Vulkan has no atomic counters");
                self.report(report.help("use `atomicAdd` on a `uint` in a buffer, or pass `-R`"));
                Type::Error
            }
        };
        self.with_dimensions(base, name.dimensions)
    }

    fn named_type(&mut self, name: Name) -> Type {
        match self.scopes.get(name.symbol) {
            Meaning::Type(ty) => return ty,
            Meaning::Error => {}
            Meaning::Nothing if let Some(ty) = self.footprint_type(name) => return ty,
            Meaning::Nothing => self.undeclared(name, Wanted::Type),
            _ => self.error(codes::UNDECLARED, name.span, format!("`{}` is not a type", self.text(name.symbol))),
        }
        Type::Error
    }

    /// A struct of `GL_NV_shader_texture_footprint`, which joins the shader when it is first named.
    fn footprint_type(&mut self, name: Name) -> Option<Type> {
        let &(text, axes) = FOOTPRINTS.iter().find(|it| it.0 == self.text(name.symbol))?;
        self.require(&with(&[NV_shader_texture_footprint]), name.span, format_args!("`{text}`"));
        let member = |(text, count)| Member {
            name: text,
            ty: Type::vector(Scalar::U32, count),
            qualifiers: Qualifiers::NONE,
            span: name.span,
        };
        let members = [("anchor", axes), ("offset", axes), ("mask", 2), ("lod", 1), ("granularity", 1)].map(member);
        let ty =
            Type::Struct(self.shader.types.add_struct(Struct { name: text, members: members.into(), block: None }));
        self.scopes.set_global(name, Meaning::Type(ty));
        Some(ty)
    }

    #[inline]
    pub(super) fn with_dimensions(&mut self, ty: Type, dimensions: List<Dimension>) -> Type {
        if dimensions.is_empty() { ty } else { self.array_type(ty, dimensions) }
    }

    #[inline(never)]
    fn array_type(&mut self, mut ty: Type, dimensions: List<Dimension>) -> Type {
        for dimension in self.syntax.dimensions[dimensions].iter().rev() {
            let size = dimension.size.map_or(Some(Size::UNSIZED), |size| self.size(size, 1, "an array's size"));
            if ty.is_array() {
                self.require(&since(430, 310), dimension.span, "an array of arrays");
            }
            if ty.is_void() {
                self.error(codes::DECLARATION, dimension.span, "there are no arrays of `void`");
            }
            ty = self.shader.types.array_of(ty, size.unwrap_or(Size::new(1)));
            ty = self.within_limits(ty, dimension.span);
        }
        ty
    }

    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Type {
        let summary = self.shader.types.summary(ty);
        if summary.depth > MAX_TYPE_DEPTH {
            self.context.give_up(span, format_args!("types nest more than {MAX_TYPE_DEPTH} deep here"));
        } else if summary.nodes > MAX_TYPE_NODES {
            self.context.give_up(
                span,
                format_args!("this type has more than {MAX_TYPE_NODES} members, with those of its members"),
            );
        } else {
            return ty;
        }
        Type::Error
    }

    fn generic(
        &mut self,
        generic: Generic,
        component: Option<&TypeName>,
        parameters: &[syntax::ExprId],
        span: Span,
    ) -> Option<Type> {
        let (scalar, parameters) = match (generic, component, parameters) {
            (Generic::MatrixOf(family), _, [bits, rest @ ..]) => (self.sized_component(family, *bits, span)?, rest),
            (_, Some(component), _) => (self.component(generic, component)?, parameters),
            _ => (Scalar::F32, parameters),
        };
        match (generic, parameters) {
            (Generic::Vector, &[size]) => {
                let size = self.size(size, 0, "a vector's size")?;
                if size.fixed().is_none_or(|size| (1..=MAX_VECTOR_SIZE).contains(&size)) {
                    return Some(Type::Vector(scalar, size));
                }
                self.error(codes::ARRAY_SIZE, span, format!("a vector has from 1 to {MAX_VECTOR_SIZE} components"));
            }
            (Generic::CooperativeVector, &[size]) => {
                let size = self.size(size, 1, "a vector's size")?;
                self.shader.has_vulkan_memory_model = true;
                if size.fixed().is_none_or(|size| size <= MAX_VECTOR_SIZE) {
                    return Some(Type::CooperativeVector(scalar, size));
                }
                self.error(codes::ARRAY_SIZE, span, format!("a vector has from 1 to {MAX_VECTOR_SIZE} components"));
            }
            (Generic::StorageTensor, &[rank]) => {
                if let Some((_, extension)) = ENCODED_TENSORS.iter().find(|row| row.0 == scalar) {
                    self.require(&with(extension), span, format_args!("a tensor of `{}`", scalar.name()));
                }
                return Some(Type::StorageTensor(scalar, self.size(rank, 1, "a tensor's rank")?));
            }
            (Generic::CooperativeMatrix, &[scope, rows, columns, _])
            | (Generic::MatrixOf(_), &[scope, rows, columns]) => {
                let shape = CooperativeMatrix {
                    scope: self.size(scope, 1, "a matrix's scope")?,
                    rows: self.size(rows, 1, "a number of rows")?,
                    columns: self.size(columns, 1, "a number of columns")?,
                    usage: match parameters.get(3) {
                        Some(&usage) => Some(self.size(usage, 0, "a matrix's use")?),
                        None => None,
                    },
                };
                self.shader.has_vulkan_memory_model = true;
                let is_spread = |scope| matches!(Scope::from_word(scope), Some(Scope::Subgroup | Scope::Workgroup));
                let fault = if !shape.scope.fixed().is_none_or(is_spread) {
                    "the scope must be `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`"
                } else if shape.usage.and_then(Size::fixed).is_some_and(|usage| usage > 2) {
                    "the use must be `gl_MatrixUseA`, `gl_MatrixUseB` or `gl_MatrixUseAccumulator`"
                } else {
                    return Some(self.shader.types.cooperative_matrix(scalar, shape));
                };
                self.error(codes::DECLARATION, span, fault);
            }
            (Generic::Vector, _) => self.error(codes::DECLARATION, span, "`vector` takes a type and a size"),
            (Generic::CooperativeVector, _) => {
                self.error(codes::DECLARATION, span, "`coopvecNV` takes a type and a size");
            }
            (Generic::StorageTensor, _) => self.error(codes::DECLARATION, span, "`tensorARM` takes a type and a rank"),
            (Generic::MatrixOf(_), _) => {
                self.error(codes::DECLARATION, span, "this matrix takes a width, a scope, rows and columns");
            }
            _ => self.error(codes::DECLARATION, span, "`coopmat` takes a type, a scope, rows, columns and a use"),
        }
        None
    }

    fn component(&mut self, generic: Generic, name: &TypeName) -> Option<Scalar> {
        let is_allowed = |scalar: Scalar| match generic {
            Generic::Vector => true,
            Generic::StorageTensor => !scalar.is_microscaling(),
            Generic::CooperativeVector => scalar != Scalar::Bool && !scalar.is_microscaling(),
            _ => scalar != Scalar::Bool,
        };
        match self.type_of(name) {
            Type::Scalar(scalar) if is_allowed(scalar) => return Some(scalar),
            Type::Error => {}
            other => {
                self.error(codes::DECLARATION, name.span, format!("the components cannot be {}", self.show(other)));
            }
        }
        None
    }

    /// The type of the family of `family` that has the width `bits`.
    fn sized_component(&mut self, family: Scalar, bits: syntax::ExprId, span: Span) -> Option<Scalar> {
        let bits = self.natural(bits, "the width of a component")?;
        let found = Scalar::ALL.iter().copied().find(|it| it.family() == family.family() && it.bits() == bits);
        if found.is_none() {
            self.error(codes::DECLARATION, span, format!("there are no such components of {bits} bits"));
        }
        found
    }

    fn structure(&mut self, name: Option<Name>, members: List<Variables>, span: Span) -> Type {
        let members = self.members(members, |cx, declared, member| {
            let is_resource = matches!(cx.shader.types.innermost(member.ty), Type::Image(_) | Type::Descriptor(_));
            let is_for_heap = is_resource && cx.has(EXT_structured_descriptor_heap, member.span);
            if is_for_heap && declared.qualifiers.format != ImageFormat::Unknown {
                cx.check_handle(declared, Storage::Uniform, member.ty, member.span);
            }
            cx.allow_only(declared, if is_for_heap { Flags::MEMORY } else { Flags::PRECISE }, "a member of a struct");
            if declared.storage.is_some() {
                cx.error(codes::QUALIFIER, declared.span, "a member of a struct cannot have a storage qualifier");
            }
            if let Type::HitObject(_) = cx.shader.types.innermost(member.ty) {
                cx.error(codes::DECLARATION, member.span, "a struct cannot hold a hit object");
            }
            if cx.holds(member.ty, Contents::UNSIZED) {
                cx.error(codes::ARRAY_SIZE, member.span, "an array in a struct needs a size");
            }
        });
        let definition = Struct { name: name.map_or("struct", |name| self.text(name.symbol)), members, block: None };
        let ty = Type::Struct(self.shader.types.add_struct(definition));
        let ty = self.within_limits(ty, span);
        if let Some(name) = name {
            self.declare(name, Meaning::Type(ty));
        }
        ty
    }

    /// The members of a struct or a block. `check` adds the rules of either.
    pub(super) fn members(
        &mut self,
        list: List<Variables>,
        mut check: impl FnMut(&mut Self, &Declared<'a>, &mut Member<'a>),
    ) -> Vec<Member<'a>> {
        let mut members = Vec::with_capacity(list.len());
        let mut seen = SmallMap::<_, _, 16>::default();
        for variables in &self.syntax.members[list] {
            let mut declared = Declared::new();
            self.read_qualifiers(&mut declared, variables.qualifiers);
            if let Base::Struct(..) = variables.ty.base {
                self.error(
                    codes::DECLARATION,
                    variables.ty.span,
                    "a struct cannot be defined inside a struct or a block",
                );
            }
            let base = match variables.ty.base {
                Base::Block(members) => self.inline_block(&mut declared, members, variables.ty.span),
                _ => self.type_of(&variables.ty),
            };
            declared.qualifiers.precision = self.precision(&declared, base, variables.ty.span);
            for declarator in &self.syntax.declarators[variables.declarators] {
                let name = self.text(declarator.name.symbol);
                let span = declarator.name.span;
                if let Some(first) = seen.insert(declarator.name.symbol, span) {
                    let report =
                        Report::invalid(codes::REDECLARED, span, format!("there is already a member named `{name}`"));
                    self.report(report.related(first, "first declared here"));
                }
                if base.is_void() {
                    self.error(codes::DECLARATION, span, "a member cannot be `void`");
                }
                if members.len() == MAX_MEMBERS {
                    self.error(codes::LIMIT, span, format!("there can be at most {MAX_MEMBERS} members"));
                }
                let ty = self.with_dimensions(base, declarator.dimensions);
                let mut member = Member { name, ty, qualifiers: declared.qualifiers, span };
                check(self, &declared, &mut member);
                if member.qualifiers.flags.intersects(OF_VARIABLES | Flags::PER_VIEW) {
                    member.ty = self.size_views(member.ty, member.qualifiers.flags, 0, span);
                    if let Some(keyword) = (member.qualifiers.flags & OF_VARIABLES).keyword() {
                        self.error(codes::LAYOUT, span, format!("`{keyword}` does not apply to a block or a member"));
                    }
                }
                members.push(member);
            }
        }
        members
    }

    #[inline]
    pub(super) fn has_precision(&self, ty: Type) -> bool {
        matches!(ty.scalar(), Some(Scalar::F32)) || self.precision_key(ty).is_some()
    }

    /// The type whose `precision` statement applies to `ty`, if it can have a precision.
    pub(super) fn precision_key(&self, ty: Type) -> Option<Type> {
        let ty = self.shader.types.innermost(ty);
        match ty.scalar() {
            Some(Scalar::F32) => Some(Type::FLOAT),
            Some(Scalar::I32 | Scalar::U32) => Some(Type::INT),
            _ => matches!(ty, Type::Image(_) | Type::Sampler { .. }).then_some(ty),
        }
    }

    pub(super) fn precision_statement(&mut self, precision: Precision, name: &TypeName) {
        match self.type_of(name) {
            Type::Error => {}
            ty if self.precision_key(ty) == Some(ty) => self.scopes.set_precision(ty, precision),
            ty => self.error(
                codes::PRECISION,
                name.span,
                format!("only `float`, `int` and handles have a default precision, not {}", self.show(ty)),
            ),
        }
    }

    /// The precision of a declaration.
    #[inline]
    pub(super) fn precision(&mut self, declared: &Declared, ty: Type, span: Span) -> Precision {
        let written = declared.qualifiers.precision;
        let is_default = written == Precision::None && !self.version.is_es() && self.scopes.precisions.is_empty();
        if is_default && self.has_precision(ty) { Precision::High } else { self.chosen_precision(written, ty, span) }
    }

    #[inline(never)]
    fn chosen_precision(&mut self, written: Precision, ty: Type, span: Span) -> Precision {
        let Some(key) = self.precision_key(ty) else {
            if written != Precision::None && !ty.is_error() {
                self.error(codes::PRECISION, span, format!("{} cannot have a precision", self.show(ty)));
            }
            return Precision::None;
        };
        let stated = self.scopes.precisions.iter().rfind(|(known, _)| *known == key).map(|&(_, precision)| precision);
        match (key, stated) {
            _ if written != Precision::None => written,
            (_, Some(precision)) => precision,
            _ if !self.version.is_es() => Precision::High,
            (Type::FLOAT | Type::INT, _) if self.stage != Stage::Fragment => Precision::High,
            (Type::INT, _) => Precision::Medium,
            (Type::Image(image), _)
                if matches!(image.class, ImageClass::Combined | ImageClass::Texture)
                    && image.texel == Scalar::F32
                    && matches!(image.dim, Dim::Dim2D | Dim::Cube)
                    && !(image.is_arrayed || image.is_multisampled || image.is_shadow) =>
            {
                Precision::Low
            }
            _ => {
                let message = format!("{} has no default precision here", self.show(key));
                let report = Report::invalid(codes::PRECISION, span, message);
                self.report(report.help(format!("add `precision highp {};`", self.shader.types.show(key))));
                self.scopes.set_precision(key, Precision::High);
                Precision::High
            }
        }
    }
}

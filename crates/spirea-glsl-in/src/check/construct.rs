//! Constructors and initializer lists.

use spirea_spirv::grammar::CooperativeMatrixUse;

use super::Checker;
use super::expr::Arguments;
use crate::availability::{NEVER, since, with};
use crate::extensions::Extension;
use crate::ids::ExprId;
use crate::source::Span;
use crate::tree::{Constness, ExprKind};
use crate::types::{Contents, CooperativeMatrix, Image, ImageClass, Scalar, Size, Type};
use crate::{codes, syntax};

/// The most operands that one instruction has room for, less its others.
const MAX_PARTS: usize = u16::MAX as usize - 4;

const ADDRESS: Type = Type::Scalar(Scalar::U64);
const SPLIT_ADDRESS: Type = Type::vector(Scalar::U32, 2);

fn mixes_bool_and_encoded(a: Type, b: Type) -> bool {
    let is_pair = |a: Type, b: Type| a.scalar() == Some(Scalar::Bool) && b.scalar().is_some_and(Scalar::is_encoded);
    is_pair(a, b) || is_pair(b, a)
}

impl Checker<'_> {
    pub(super) fn construct_node(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let arguments = self.shader.arguments.extend_from_slice(arguments);
        self.node(ExprKind::Construct(arguments), ty, span)
    }

    pub(super) fn constructor(&mut self, ty: Type, arguments: &mut [ExprId], span: Span) -> ExprId {
        arguments.iter().for_each(|&argument| self.check_readable(argument));
        if ty.is_error() || arguments.iter().any(|&argument| self.ty(argument).is_error()) {
            return self.poison(span);
        }
        let only = (arguments.len() == 1).then(|| self.ty(arguments[0]));
        match (ty, only) {
            _ if let Some(argument) = self.rounded_at_run_time(ty, arguments) => {
                let message = format!("Vulkan cannot convert to {}, so this must be a constant", self.show(ty));
                self.fail(codes::NOT_CONSTANT, self.span(argument), message)
            }
            _ if arguments.iter().any(|&argument| mixes_bool_and_encoded(ty, self.ty(argument))) => {
                self.fail(codes::CONSTRUCTOR, span, "a `bool` does not convert to or from a float of this kind")
            }
            (Type::Array(_) | Type::Struct(_), _) => self.aggregate(ty, arguments, span),
            (Type::Image(image), _) if image.class == ImageClass::Combined => {
                self.combined_image(image, arguments, span)
            }
            (Type::Reference(_), Some(other @ (Type::Reference(_) | ADDRESS | SPLIT_ADDRESS)))
            | (other @ (ADDRESS | SPLIT_ADDRESS), Some(Type::Reference(_))) => {
                if other == SPLIT_ADDRESS {
                    self.require(
                        &with(&[Extension::EXT_buffer_reference_uvec2]),
                        span,
                        "converting between `uvec2` and a reference",
                    );
                }
                self.conversion(arguments[0], ty, span)
            }
            (Type::AccelerationStructure, Some(ADDRESS | SPLIT_ADDRESS)) => self.conversion(arguments[0], ty, span),
            (_, Some(source)) if self.changes_use(source, ty) => {
                self.require(&with(&[Extension::NV_cooperative_matrix2]), span, "changing the use of a matrix");
                self.conversion(arguments[0], ty, span)
            }
            (
                Type::CooperativeMatrix(scalar, _) | Type::CooperativeVector(scalar, _) | Type::Vector(scalar, _),
                Some(source),
            ) if ty.components().is_none() && (source.is_scalar() || source.with_scalar(scalar) == ty) => {
                let converted = self.cast_components(arguments[0], scalar);
                if source.is_scalar() {
                    self.construct_node(ty, &[converted], span)
                } else {
                    self.conversion(converted, ty, span)
                }
            }
            (Type::CooperativeVector(scalar, size), Some(Type::Vector(_, given)))
            | (Type::Vector(scalar, size), Some(Type::CooperativeVector(_, given)))
                if size == given =>
            {
                let converted = self.cast_components(arguments[0], scalar);
                self.conversion(converted, ty, span)
            }
            (Type::CooperativeVector(scalar, size), _) => {
                self.numeric(ty, scalar, self.shader.types.default_size(size), arguments, span)
            }
            _ if let (Some(scalar), Some(count)) = (ty.scalar(), ty.components()) => {
                self.numeric(ty, scalar, count, arguments, span)
            }
            _ => self.fail(
                codes::CONSTRUCTOR,
                span,
                format!("{} cannot be constructed from these arguments", self.show(ty)),
            ),
        }
    }

    /// Whether `from` is an accumulator, and `to` a factor of the same scope and size.
    pub(crate) fn changes_use(&self, from: Type, to: Type) -> bool {
        let (Type::CooperativeMatrix(_, from), Type::CooperativeMatrix(_, to)) = (from, to) else { return false };
        let [from, to] = [from, to].map(|shape| self.shader.types.cooperative[shape]);
        let accumulator = Some(Size::new(CooperativeMatrixUse::MatrixAccumulatorKHR.word()));
        to.usage.is_some() && to.usage != accumulator && from == CooperativeMatrix { usage: accumulator, ..to }
    }

    /// An argument that would be converted to a microscaling float, and that cannot be folded.
    fn rounded_at_run_time(&self, ty: Type, arguments: &[ExprId]) -> Option<ExprId> {
        let scalar = ty.scalar().filter(|it| it.is_microscaling())?;
        let is_folded = |argument: ExprId| self.shader[argument].constness == Constness::Constant;
        arguments.iter().copied().find(|&argument| self.ty(argument).scalar() != Some(scalar) && !is_folded(argument))
    }

    fn numeric(&mut self, ty: Type, scalar: Scalar, count: u32, arguments: &mut [ExprId], span: Span) -> ExprId {
        let mut given = 0;
        for &argument in arguments.iter() {
            let problem = match self.ty(argument).components() {
                None => format!("{} cannot be made from {}", self.show(ty), self.show(self.ty(argument))),
                Some(_) if given >= count => format!("{} is complete before this argument", self.show(ty)),
                Some(_) if ty.is_matrix() && self.ty(argument).is_matrix() && arguments.len() > 1 => {
                    "a matrix that is made from a matrix takes no other argument".to_owned()
                }
                Some(components) => {
                    given += components;
                    continue;
                }
            };
            return self.fail(codes::CONSTRUCTOR, self.span(argument), problem);
        }
        let only = (arguments.len() == 1).then(|| self.ty(arguments[0]));
        if only.is_some_and(|source| source.with_scalar(scalar) == ty) {
            return self.conversion(arguments[0], ty, span);
        }
        if given < count && !only.is_some_and(|source| source.is_scalar() || source.is_matrix() && ty.is_matrix()) {
            let message = format!("{} needs {count} components, but is given {given}", self.show(ty));
            return self.fail(codes::CONSTRUCTOR, span, message);
        }
        if only.is_some() && self.is_only_stored(ty, span) {
            let wide = self.numeric(ty.with_scalar(scalar.in_32_bits()), scalar.in_32_bits(), count, arguments, span);
            return self.cast(wide, ty);
        }
        self.require_arithmetic(ty, span);
        for argument in arguments.iter_mut() {
            // There are no matrices of integers, so the emitter converts the components that it takes from one.
            if ty.is_matrix() || !self.ty(*argument).is_matrix() {
                *argument = self.cast_components(*argument, scalar);
            }
        }
        self.construct_node(ty, arguments, span)
    }

    /// A value made of one argument for each of its members, elements, columns or components.
    fn aggregate(&mut self, mut ty: Type, arguments: &mut [ExprId], span: Span) -> ExprId {
        if arguments.len() > MAX_PARTS {
            return self.fail(codes::LIMIT, span, format!("a value can be made of at most {MAX_PARTS} parts"));
        }
        if let (Some(array), Some(&first)) = (self.shader.types.array(ty), arguments.first()) {
            let element = self.complete(array.element, self.ty(first));
            let size = if array.size == Size::UNSIZED { Size::new(arguments.len() as u32) } else { array.size };
            ty = self.shader.types.array_of(element, size);
        }
        let wanted = self.shader.types.length(ty).and_then(Size::fixed);
        let Some(wanted) = wanted.filter(|_| self.is_copyable(ty)) else {
            let message = format!("{} cannot be made from a list of parts", self.show(ty));
            return self.fail(codes::CONSTRUCTOR, span, message);
        };
        if wanted as usize != arguments.len() {
            let message = format!("{} has {wanted} parts, but is given {}", self.show(ty), arguments.len());
            return self.fail(codes::CONSTRUCTOR, span, message);
        }
        self.require_arithmetic(ty, span);
        let place = if let Type::Struct(_) = ty { "the member" } else { "the element" };
        for (index, argument) in (0..).zip(arguments.iter_mut()) {
            *argument = self.coerce(*argument, self.shader.types.part(ty, index), place);
        }
        if arguments.iter().any(|&argument| self.ty(argument).is_error()) {
            return self.poison(span);
        }
        self.construct_node(ty, arguments, span)
    }

    /// `declared`, with its missing array sizes taken from `given`.
    pub(super) fn complete(&mut self, declared: Type, given: Type) -> Type {
        let types = &self.shader.types;
        let (Some(declared), Some(given)) = (types.array(declared), types.array(given)) else { return declared };
        let element = self.complete(declared.element, given.element);
        self.shader.types.array_of(element, if declared.size == Size::UNSIZED { given.size } else { declared.size })
    }

    fn combined_image(&mut self, image: Image, arguments: &[ExprId], span: Span) -> ExprId {
        let texture = Type::Image(Image { class: ImageClass::Texture, is_shadow: false, ..image });
        match *arguments {
            [first, second] if self.ty(first) == texture && matches!(self.ty(second), Type::Sampler { .. }) => {
                if let Some(root) =
                    self.shader.root(first).filter(|&it| self.shader[it].first_use == Some(self.shader.whole(first)))
                {
                    self.shader[root].is_depth = image.is_shadow;
                }
                self.construct_node(Type::Image(image), arguments, span)
            }
            _ => self.fail(
                codes::CONSTRUCTOR,
                span,
                format!("`{image}` is made from a {} and a `sampler`", self.show(texture)),
            ),
        }
    }

    /// An initializer, which may be a list in braces. Its type is not yet that of the variable.
    pub(super) fn initializer(&mut self, id: syntax::ExprId, ty: Type) -> ExprId {
        let syntax::Expr { kind: syntax::ExprKind::List(items), span } = self.syntax.exprs[id] else {
            return self.value(id);
        };
        if items.is_empty() {
            return self.null(ty, span);
        }
        self.require(&since(420, NEVER).or(&[Extension::ARB_shading_language_420pack]), span, "an initializer list");
        let members = if let Type::Struct(id) = ty { self.shader.types[id].members.len() } else { usize::MAX };
        let mut parts = Arguments::new();
        for (index, &item) in self.syntax.arguments[items].iter().enumerate() {
            let part = if index < members { self.shader.types.part(ty, index as u32) } else { Type::Error };
            let value = self.initializer(item, part);
            if let ExprKind::Null = self.shader[value].kind {
                self.error(codes::CONSTRUCTOR, self.span(value), "only a whole initializer can be empty");
            }
            parts.push(value);
        }
        if ty.is_error() { self.poison(span) } else { self.aggregate(ty, &mut parts, span) }
    }

    fn null(&mut self, ty: Type, span: Span) -> ExprId {
        self.require(&with(&[Extension::EXT_null_initializer]), span, "an empty initializer");
        if self.holds(ty, Contents::UNSIZED | Contents::OPAQUE) {
            return self.fail(codes::CONSTRUCTOR, span, format!("{} has no zero value", self.show(ty)));
        }
        let null = self.leaf(ExprKind::Null, ty, span);
        self.shader.exprs[null].constness = Constness::Specialized;
        null
    }
}

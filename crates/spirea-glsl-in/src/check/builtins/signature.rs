//! From the rows of built-in functions to the signatures that a call can choose from.

use super::{atomic, bits, cooperative, cooperative_vector, debug, image, math, ray, storage_tensor, tensor, texture};
use crate::builtins::overload::{Form, Overload, Pattern, Shapes, Types};
use crate::builtins::shorthand::{FLOAT, UINT, UINT64, VEC4, VOID};
use crate::check::Checker;
use crate::check::overload::{Callee, Candidates, Parameter, Signature};
use crate::qualifiers::Direction;
use crate::types::{ImageClass, Scalar, Type};

/// A parameter that is not written. Handles that have no value to read are passed as they are.
pub(super) fn input(ty: Type) -> Parameter {
    let is_in_place = ty.is_ray_state() || matches!(ty, Type::Image(image) if image.class == ImageClass::Storage);
    if is_in_place { in_place(ty) } else { Parameter { ty, direction: Direction::In } }
}

pub(super) fn output(ty: Type) -> Parameter {
    Parameter { ty, direction: Direction::Out }
}

pub(super) fn in_place(ty: Type) -> Parameter {
    Parameter { ty, direction: Direction::Reference }
}

/// An offset into an array, which has 64 bits if the argument has.
pub(super) fn offset(given: Type) -> Parameter {
    input(if given.scalar().is_some_and(|it| it.bits() == 64) { UINT64 } else { UINT })
}

impl Pattern {
    fn instantiate(self, generic: Type) -> Parameter {
        input(match (self, generic) {
            (Self::Transposed, Type::Matrix { scalar, columns, rows }) => {
                Type::Matrix { scalar, columns: rows, rows: columns }
            }
            (Self::Generic | Self::Transposed, _) => generic,
            (Self::Component, _) => generic.scalar().map_or(generic, Type::Scalar),
            (Self::Shaped(scalar), _) => generic.with_scalar(scalar),
            (Self::Signed | Self::Unsigned, _) => generic
                .with_scalar(Scalar::integer(generic.scalar().map_or(32, Scalar::bits), matches!(self, Self::Signed))),
            (Self::Exactly(ty), _) => ty,
            (Self::Out(inner), _) => return output(inner.instantiate(generic).ty),
            (Self::InPlace, _) => return in_place(generic),
        })
    }
}

impl Shapes {
    fn nearest(self, argument: Type) -> Type {
        let square = |size| Type::Matrix { scalar: Scalar::F32, columns: size, rows: size };
        match (self, argument) {
            (Self::Like(ty), _) => ty,
            (Self::ScalarsAndVectors | Self::AnyVectors | Self::Vectors, Type::Vector(..))
            | (Self::AnyVectors, Type::CooperativeVector(..))
            | (Self::Matrices, Type::Matrix { .. }) => argument,
            (Self::SquareMatrices, Type::Matrix { columns, .. }) => square(columns),
            (Self::ScalarsAndVectors | Self::AnyVectors, _) => FLOAT,
            (Self::Vectors, _) => VEC4,
            (Self::Matrices | Self::SquareMatrices, _) => square(4),
        }
    }
}

/// Whether to consider the overload for one of `choices`. An uncommon type needs an argument that calls for it.
fn is_relevant(scalar: Scalar, choices: &[Scalar], arguments: &[Type]) -> bool {
    let calls_for_it = |given: Scalar| given == scalar || given.bits() == 64 && scalar.bits() == 64;
    scalar.bits() == 32
        || choices.len() == 1
        || arguments.iter().any(|argument| argument.scalar().is_some_and(calls_for_it))
}

impl Overload {
    pub(super) fn signature(&'static self, result: Type, parameters: impl IntoIterator<Item = Parameter>) -> Signature {
        let mut signature = Signature { callee: Callee::Builtin(self), result, parameters: Default::default() };
        parameters.into_iter().for_each(|parameter| signature.parameters.push(parameter));
        signature
    }

    pub(super) fn offer(&'static self, candidates: &mut Candidates) {
        let arguments = candidates.arguments;
        let Types::Patterns { scalars, result, parameters } = self.types else {
            return self.only_signature(candidates.cx, arguments).into_iter().for_each(|it| candidates.offer(it));
        };
        if parameters.len() != arguments.len() {
            return;
        }
        let first = first_generic(parameters, arguments);
        let is_reachable = |&&to: &&Scalar| first.scalar().is_none_or(|from| from == to || from.widens_to(to));
        for &scalar in scalars.iter().filter(is_reachable).filter(|&&it| is_relevant(it, scalars, arguments)) {
            candidates.offer(self.instantiate(self.shapes.nearest(first).with_scalar(scalar), result, parameters));
            if candidates.is_settled() {
                break;
            }
        }
    }

    /// The signatures whose shape is nearest to that of the arguments.
    pub(super) fn nearest(&'static self, cx: &Checker, arguments: &[Type]) -> Vec<Signature> {
        let Types::Patterns { scalars, result, parameters } = self.types else {
            return self.only_signature(cx, arguments).into_iter().collect();
        };
        let shape = self.shapes.nearest(first_generic(parameters, arguments));
        let shown = scalars.iter().filter(|&&it| is_relevant(it, scalars, arguments));
        shown.map(|&scalar| self.instantiate(shape.with_scalar(scalar), result, parameters)).collect()
    }

    fn only_signature(&'static self, cx: &Checker, arguments: &[Type]) -> Option<Signature> {
        match self.types {
            Types::Fixed { result, parameters } => Some(self.signature(result, parameters.iter().copied().map(input))),
            Types::Custom(form) => custom_signature(cx, form, self, arguments),
            Types::Patterns { .. } => None,
        }
    }

    fn instantiate(&'static self, generic: Type, result: Pattern, parameters: &[Pattern]) -> Signature {
        self.signature(result.instantiate(generic).ty, parameters.iter().map(|it| it.instantiate(generic)))
    }
}

/// The argument that decides the generic type's shape.
fn first_generic(parameters: &[Pattern], arguments: &[Type]) -> Type {
    let first = parameters.iter().position(|it| matches!(it, Pattern::Generic | Pattern::InPlace));
    first.and_then(|index| arguments.get(index)).copied().unwrap_or(Type::Void)
}

/// The one signature of this form that might take arguments of these types.
fn custom_signature(cx: &Checker, form: Form, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    match form {
        Form::AsGiven => Some(overload.signature(VOID, arguments.iter().copied().map(input))),
        Form::Packed(width) => bits::packed(width, overload, arguments),
        Form::Unpacked(width) => bits::unpacked(width, overload, arguments),
        Form::IntegerDot { is_packed, accumulates } => bits::dot_signature(is_packed, accumulates, overload, arguments),
        Form::Size { is_storage } => image::size_signature(is_storage, overload, arguments),
        Form::Samples { is_storage } => image::samples_signature(is_storage, overload, arguments),
        Form::MemoryAtomic => atomic::memory_signature(overload, arguments),
        Form::TexelAtomic => atomic::texel_signature(overload, arguments),
        Form::Saturating => bits::saturating_signature(cx, overload, arguments),
        Form::MatrixTransfer => cooperative::transfer_signature(cx, overload, arguments),
        Form::MatrixProduct => cooperative::product_signature(cx, overload, arguments),
        Form::Format => debug::format_signature(overload, arguments),
        Form::Levels => image::levels_signature(overload, arguments),
        Form::Lod => image::lod_signature(overload, arguments),
        Form::TexelAccess { has_level } => image::access_signature(has_level, overload, arguments),
        Form::Subpass => image::subpass_signature(overload, arguments),
        Form::Tile => image::tile_signature(overload, arguments),
        Form::OuterProduct => math::outer_product(overload, arguments),
        Form::RayArray { of, components, length } => {
            ray::array_signature(cx, of, (components, length), overload, arguments)
        }
        Form::OnVectors => cooperative_vector::signature(cx, overload, arguments),
        Form::ElementAccess => storage_tensor::access_signature(cx, overload, arguments),
        Form::TensorSize => storage_tensor::size_signature(overload, arguments),
        Form::FragmentFetch => image::fragment_signature(overload, arguments),
        Form::ArrayConversion => cooperative::conversion_signature(overload, arguments),
        Form::TensorSetter => tensor::setter_signature(cx, overload, arguments),
        Form::TensorTransfer => tensor::transfer_signature(cx, overload, arguments),
        Form::MatrixMap => tensor::map_signature(cx, overload, arguments),
        Form::Lookup => texture::signature(cx, overload, arguments),
    }
}

//! An operand that is an image, and what instructions ask of its type.

use std::fmt::{self, Display};
use std::ops::Deref;

use spirea_diagnostic::{Code, Diagnostic};
use spirea_spirv::analysis::{Form, ImageType};
use spirea_spirv::grammar::{Dim, Op};

use super::{IMAGE_COORDINATE, IMAGE_DIMENSION, IMAGE_MULTISAMPLING, IMAGE_TYPE, TEXEL_TYPE, processing};
use crate::rules::prelude::*;

/// The values of an image type's `Sampled` operand that settle how it is used.
pub(super) const SAMPLED: u32 = 1;
pub(super) const STORAGE: u32 = 2;

/// The images that can have levels of detail.
pub(super) const WITH_LEVELS: &[Dim] = &[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Cube];

/// It derefs to the operands of its type.
#[derive(Clone, Copy)]
pub(super) struct Handle<'v> {
    pub subject: Subject<'v>,
    ty: ImageType<'v>,
}

impl<'v> Handle<'v> {
    /// `subject` has a type that `declared_by` declares: an image or a sampled image.
    #[inline]
    pub(super) fn new(subject: Subject<'v>, declared_by: Op) -> Result<Self> {
        match subject.declared_by(&[declared_by])?.image() {
            Some(ty) => Ok(Self { subject, ty }),
            None => Err(error(subject, IMAGE_TYPE, format_args!("{subject} has a malformed image type"))),
        }
    }

    /// The first operand of an ordinary image instruction.
    #[inline]
    pub(super) fn operand(inst: &'v Inst<'v>, declared_by: Op) -> Result<Self> {
        let image = Self::new(inst.operand(0), declared_by)?;
        processing::is_not_reserved(image.subject)?;
        Ok(image)
    }

    /// The components of an offset or a gradient. A cube is addressed by a direction.
    pub(super) fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim2D | Dim::Rect | Dim::SubpassData | Dim::TileImageDataEXT => 2,
            Dim::Dim3D | Dim::Cube => 3,
        }
    }

    /// The components that name one texel. A cube's third stands for both the face and the layer.
    pub(super) fn texel_axes(&self) -> u32 {
        self.axes() + u32::from(self.is_arrayed && self.dim != Dim::Cube)
    }

    /// The general check of the image. `wanted` finishes "… must".
    #[inline]
    pub(super) fn must(&self, holds: bool, code: &'static Code, wanted: impl Display) -> Result<&Self> {
        if holds { Ok(self) } else { Err(self.unfit(code, &wanted)) }
    }

    #[inline]
    pub(super) fn has_dim(&self, allowed: &[Dim]) -> Result<&Self> {
        self.must(allowed.contains(&self.dim), IMAGE_DIMENSION, format_args!("be {}", any_of(allowed)))
    }

    #[inline]
    pub(super) fn lacks_dim(&self, forbidden: &[Dim]) -> Result<&Self> {
        self.must(!forbidden.contains(&self.dim), IMAGE_DIMENSION, format_args!("not be {}", any_of(forbidden)))
    }

    #[inline]
    pub(super) fn single_sampled(&self) -> Result<&Self> {
        self.must(!self.is_multisampled, IMAGE_MULTISAMPLING, "have one sample for each texel")
    }

    /// `vector` has exactly `count` components.
    #[inline]
    pub(super) fn spans(&self, vector: Subject<'_>, count: u32) -> Result {
        if vector.count() == count { Ok(()) } else { Err(self.miscounted(vector, "", count)) }
    }

    /// `coordinate` has `count` components, and perhaps some that go unused.
    #[inline]
    pub(super) fn is_addressed_by(&self, coordinate: Subject<'_>, count: u32) -> Result {
        if coordinate.count() >= count { Ok(()) } else { Err(self.miscounted(coordinate, "at least ", count)) }
    }

    /// `texel` is made of the image's sampled type.
    #[inline]
    pub(super) fn holds(&self, texel: Subject<'_>) -> Result {
        let wanted = self.sampled_type;
        let found = texel.scalar_type();
        if wanted == found {
            return Ok(());
        }
        let message = format_args!("{texel} must be made of {wanted}, as the image's texels are, not of {found}");
        Err(self.with_type(error(texel, TEXEL_TYPE, message)))
    }

    /// Like [`Self::holds`], but an image of `void` holds texels of any type.
    #[inline]
    pub(super) fn can_hold(&self, texel: Subject<'_>) -> Result {
        if self.sampled_type.form() == Form::Void { Ok(()) } else { self.holds(texel) }
    }

    #[cold]
    fn unfit(&self, code: &'static Code, wanted: &dyn Display) -> Diagnostic {
        self.with_type(error(self.subject, code, format_args!("{} must {wanted}, but it is {self}", self.subject)))
    }

    #[cold]
    fn miscounted(&self, vector: Subject<'_>, bound: &str, count: u32) -> Diagnostic {
        let wanted = counted(count.into(), "component");
        let found = vector.count();
        let message = format_args!("{vector} must have {bound}{wanted} for {self}, but it has {found}");
        self.with_type(error(vector, IMAGE_COORDINATE, message))
    }

    pub(super) fn with_type(&self, error: Diagnostic) -> Diagnostic {
        let ty = if self.subject.form() == Form::Image { self.subject } else { self.subject.element() };
        match ty.def() {
            Some(declaration) => error.related(declaration.place_of_result(), "the image's type"),
            None => error,
        }
    }
}

/// Reads as "a multisampled 2D storage image with layers".
impl Display for Handle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let samples = if self.is_multisampled { "multisampled " } else { "" };
        let usage = match self.sampled {
            SAMPLED => "sampled ",
            STORAGE => "storage ",
            _ => "",
        };
        write!(f, "a {samples}{} {usage}image{}", self.dim, if self.is_arrayed { " with layers" } else { "" })
    }
}

impl<'v> Deref for Handle<'v> {
    type Target = ImageType<'v>;

    #[inline]
    fn deref(&self) -> &ImageType<'v> {
        &self.ty
    }
}

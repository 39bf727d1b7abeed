//! The result type or an operand of an instruction, and the checks that can be made of it.

use std::fmt::{self, Display};
use std::ops::Deref;

use spirea_diagnostic::{Diagnostic, Place, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Category, Enumerant, Op, OperandInfo, Quantifier, StorageClass, bits};

use super::pattern::Pattern;
use super::{Inst, Result, any_of, error};

codes! {
    /// The result type is not one that the instruction can give.
    RESULT_TYPE = "result-type";
    /// An operand has a type that the instruction does not take.
    ///
    /// SPIR-V never converts a value by itself. Most instructions tie each operand's type to the result type or to
    /// another operand's, in its kind of scalar, its width and its number of components.
    OPERAND_TYPE = "operand-type";
    /// An operand is the wrong kind of thing, such as a value where a type or a constant is needed.
    OPERAND_KIND = "operand-kind";
    /// An entry point reaches an instruction that its stage does not have.
    ///
    /// The restriction follows calls, so a function that entry points of two stages share may use only what both have.
    WRONG_STAGE = "wrong-stage";
}

/// A type, which it derefs to, and where in an instruction that came from. Each check returns the subject, so they
/// chain.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'v> {
    pub inst: &'v Inst<'v>,
    pub ty: Type<'v>,
    /// `None` for the result type.
    position: Option<u16>,
    part: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Whole,
    Pointee,
    Element,
    Member(u16),
}

impl<'v> Subject<'v> {
    #[inline]
    pub(super) fn result(inst: &'v Inst<'v>) -> Self {
        Self { inst, ty: inst.cx.ty(inst.type_id()), position: None, part: Part::Whole }
    }

    #[inline]
    pub(super) fn operand(inst: &'v Inst<'v>, position: usize, ty: Type<'v>) -> Self {
        Self { inst, ty, position: Some(position as u16), part: Part::Whole }
    }

    /// The id that the instruction holds here. For a value, `id()` is that of its type.
    #[inline]
    pub(crate) fn value(self) -> Id {
        self.position.map_or(self.inst.type_id(), |position| self.inst.id(position.into()))
    }

    /// The instruction that defines [`Self::value`].
    #[inline]
    pub(crate) fn source(self) -> Option<spirea_spirv::Inst<'v>> {
        self.inst.cx.program.def(self.value())
    }

    #[inline]
    pub(crate) fn pointee(self) -> Self {
        Self { ty: self.ty.pointee(), part: Part::Pointee, ..self }
    }

    #[inline]
    pub(crate) fn element(self) -> Self {
        Self { ty: self.ty.element(), part: Part::Element, ..self }
    }

    #[inline]
    pub(crate) fn member(self, index: u32) -> Self {
        Self { ty: self.ty.member(index), part: Part::Member(index as u16), ..self }
    }

    /// The general check of a type. `wanted` finishes "… must", as in "be a pointer".
    #[inline]
    pub(crate) fn must(self, holds: bool, wanted: impl Display) -> Result<Self> {
        if holds { Ok(self) } else { Err(self.wrong_type(&wanted)) }
    }

    /// The general check of what an operand is, whatever its type. `wanted` finishes "… must be".
    #[inline]
    pub(crate) fn require_id(self, holds: bool, wanted: impl Display) -> Result<Self> {
        if holds { Ok(self) } else { Err(self.wrong_kind(&wanted)) }
    }

    #[inline]
    pub(crate) fn is(self, pattern: Pattern) -> Result<Self> {
        self.must(pattern.matches(self.ty), fmt::from_fn(move |f| write!(f, "be {pattern}")))
    }

    pub(crate) fn is_any(self, patterns: &[Pattern]) -> Result<Self> {
        self.must(patterns.iter().any(|pattern| pattern.matches(self.ty)), format_args!("be {}", any_of(patterns)))
    }

    /// Its type is declared by one of `ops`.
    #[inline]
    pub(crate) fn declared_by(self, ops: &[Op]) -> Result<Self> {
        self.must(ops.contains(&self.op()), fmt::from_fn(|f| write!(f, "be an {}", any_of(ops))))
    }

    /// The operand itself is the result of one of `ops`.
    #[inline]
    pub(crate) fn result_of(self, ops: &[Op]) -> Result<Self> {
        let holds = ops.contains(&self.inst.cx.op_of(self.value()));
        self.require_id(holds, fmt::from_fn(|f| write!(f, "the result of {}", any_of(ops))))
    }

    /// The operand is a constant or a specialization constant.
    #[inline]
    pub(crate) fn constant(self) -> Result<Self> {
        self.require_id(self.inst.cx.op_of(self.value()).is_constant(), "a constant")
    }

    #[inline]
    pub(crate) fn pointer(self) -> Result<Self> {
        self.must(self.form() == Form::Pointer, "be a pointer")
    }

    #[inline]
    pub(crate) fn pointer_in(self, classes: &[StorageClass]) -> Result<Self> {
        let holds = self.storage_class().is_some_and(|class| classes.contains(&class));
        self.must(holds, fmt::from_fn(|f| write!(f, "point into {}", any_of(classes))))
    }

    #[inline]
    pub(crate) fn struct_of(self, members: u32) -> Result<Self> {
        let holds = self.form() == Form::Struct && self.count() == members;
        self.must(holds, fmt::from_fn(move |f| write!(f, "be a struct of {members} members")))
    }

    /// It is not an array whose length a specialization constant sets.
    #[inline]
    pub(crate) fn fixed_length(self) -> Result<Self> {
        self.must(self.form() != Form::Array || self.length().is_some(), "have a length that cannot be specialized")
    }

    #[inline]
    pub(crate) fn same_type_as(self, other: Self) -> Result<Self> {
        self.like(other, self.ty == other.ty && self.exists(), "the same type as")
    }

    /// Its scalars have the type of `other`'s. Either may itself be a scalar.
    #[inline]
    pub(crate) fn same_scalar_as(self, other: Self) -> Result<Self> {
        self.like(other, self.scalar_type() == other.scalar_type() && self.exists(), "the same scalar type as")
    }

    #[inline]
    pub(crate) fn same_width_as(self, other: Self) -> Result<Self> {
        self.like(other, self.bits() == other.bits(), "the same width as")
    }

    /// A scalar has one component. A count that a specialization constant sets matches any.
    #[inline]
    pub(crate) fn same_count_as(self, other: Self) -> Result<Self> {
        let is_open = |it: Self| it.form() == Form::Vector && it.count() == 0;
        self.like(other, self.count() == other.count() || is_open(self) || is_open(other), "as many components as")
    }

    /// The general check against another subject. `relation` finishes "… must have".
    #[inline]
    pub(crate) fn like(self, other: Self, holds: bool, relation: &str) -> Result<Self> {
        if holds { Ok(self) } else { Err(self.unlike(other, relation)) }
    }

    #[cold]
    fn unlike(self, other: Self, relation: &str) -> Diagnostic {
        self.wrong_type(&format_args!("have {relation} {} ({})", other.role(), other.ty))
    }

    #[cold]
    fn wrong_type(self, wanted: &dyn Display) -> Diagnostic {
        let code = if self.position.is_some() { OPERAND_TYPE } else { RESULT_TYPE };
        let found = match self.ty.exists() {
            true => format!("it is {}", self.ty),
            false if self.part == Part::Whole => format!("{} has no type", self.value()),
            false => "there is none".to_owned(),
        };
        self.with_source(error(self, code, format_args!("{self} must {wanted}, but {found}")))
    }

    #[cold]
    fn wrong_kind(self, wanted: &dyn Display) -> Diagnostic {
        let id = self.value();
        let found = self.source().map_or("nothing", |source| source.name());
        self.with_source(error(self, OPERAND_KIND, format_args!("{self} must be {wanted}, but {id} is from `{found}`")))
    }

    fn with_source(self, error: Diagnostic) -> Diagnostic {
        match self.source() {
            Some(source) => error.related(source.place_of_result(), "defined here"),
            None => error,
        }
    }

    /// What the instruction calls this, as in "what `Pointer` points to".
    fn role(self) -> String {
        let whole = self.position.map_or("the result type".to_owned(), |at| operand_name(**self.inst, at.into()));
        match self.part {
            Part::Whole => whole,
            Part::Pointee => format!("what {whole} points to"),
            Part::Element => format!("each element of {whole}"),
            Part::Member(index) => format!("member {index} of {whole}"),
        }
    }
}

/// The grammar's name for the operand at `position`, or its number where the grammar has no name for it alone.
fn operand_name(inst: spirea_spirv::Inst<'_>, position: usize) -> String {
    let (skipped, info) = inst.extended_info().map_or((0, inst.op().info()), |info| (2, info));
    let number = inst.operands().take_while(|operand| operand.position < position).count().saturating_sub(skipped);
    let is_single = |it: &OperandInfo| it.quantifier != Quantifier::Any && it.kind.category() != Category::BitEnum;
    match info.operands().get(..=number) {
        Some(all @ [.., last]) if all.iter().all(is_single) && !last.name().is_empty() => format!("`{}`", last.name()),
        _ => match bit_with_parameter(inst, position) {
            Some(bit) => format!("the `{}` operand", bit.name()),
            None => format!("operand {}", number + 1),
        },
    }
}

/// The bit of a mask that brings the operand at `position` with it.
fn bit_with_parameter(inst: spirea_spirv::Inst<'_>, position: usize) -> Option<Enumerant> {
    let before = inst.operands().take_while(|operand| operand.position < position);
    let mask = before.filter(|operand| operand.kind.category() == Category::BitEnum).last()?;
    let set = bits(inst.word(mask.position)).filter_map(|bit| mask.kind.enumerant(bit));
    set.flat_map(|bit| bit.operands().iter().map(move |_| bit)).nth(position - mask.position - 1)
}

/// Reads as the start of a sentence: "in `OpDot`, `Vector 1`".
impl Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in `{}`, {}", self.inst.name(), self.role())
    }
}

impl<'v> Deref for Subject<'v> {
    type Target = Type<'v>;

    #[inline]
    fn deref(&self) -> &Type<'v> {
        &self.ty
    }
}

impl From<Subject<'_>> for Place {
    fn from(subject: Subject<'_>) -> Self {
        subject.position.map_or(subject.inst.place_of_type(), |position| subject.inst.place_of(position.into()))
    }
}

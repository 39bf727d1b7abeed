//! Types.

use spirea_diagnostic::Diagnostic;
use spirea_spirv::Id;
use spirea_spirv::analysis::{Form, Scalar as SpvScalar, Type as SpvType};
use spirea_spirv::grammar::{Decoration, Op as Spv, StorageClass};

use super::{Extras, Importer, decorations, encoded_floats};
use crate::refusal::UNSUPPORTED_POINTER;
use crate::{Dim, Has, Kind, Layout, Length, Member, Op, Result, Scalar, Texture, Type, too_complex, unsupported_type};

/// Each walk of a type recurses, and a target's parser has a limit too.
const MAX_TYPE_DEPTH: u32 = 120;
/// A struct may hold another one twice, so what a copy of it takes can double with each declaration.
const MAX_MEMBERS: u32 = 1 << 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    depth: u32,
    /// At any depth, with one element for each array.
    members: u32,
}

pub(super) fn is_address(pointer: SpvType<'_>) -> bool {
    pointer.storage_class() == Some(StorageClass::PhysicalStorageBuffer)
}

impl Importer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, id: Id) -> Result<Type> {
        match self.known[id].ty {
            Type::Void => self.import_type(id),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn import_type(&mut self, id: Id) -> Result<Type> {
        self.check_decorations(id)?;
        self.check_type_depth(self.type_depth)?;
        self.type_depth += 1;
        let ty = self.new_type(self.spirv.ty(id));
        self.type_depth -= 1;
        self.known[id].ty = ty?;
        Ok(self.known[id].ty)
    }

    fn check_type_depth(&self, depth: u32) -> Result {
        if depth > MAX_TYPE_DEPTH {
            let error = too_complex(&self.m, format_args!("types nest more than {MAX_TYPE_DEPTH} deep"));
            return Err(error.help("flatten the nesting"));
        }
        Ok(())
    }

    /// A type whose values can be stored, chosen and returned.
    #[inline(always)]
    pub(super) fn data_type(&mut self, id: Id) -> Result<Type> {
        let ty = self.ty(id)?;
        if self.m.types.without_arrays(ty).is_handle() {
            let error = self.m.refuse(UNSUPPORTED_POINTER, "a texture or a sampler is used as data");
            return Err(error.help("use the resource directly, or pass it to a function"));
        }
        Ok(ty)
    }

    fn new_type(&mut self, ty: SpvType<'_>) -> Result<Type> {
        Ok(match ty.form() {
            Form::Void => Type::Void,
            Form::Scalar => Type::Scalar(self.scalar(ty)?),
            Form::Vector if (2..=4).contains(&ty.count()) => Type::Vector(self.scalar(ty)?, ty.count() as u8),
            Form::Matrix if (2..=4).contains(&ty.element().count()) => {
                Type::Matrix { scalar: self.scalar(ty)?, columns: ty.count() as u8, rows: ty.element().count() as u8 }
            }
            Form::Array | Form::RuntimeArray => {
                let element = self.ty(ty.element().id())?;
                let length = self.length(ty)?;
                self.measure(ty, std::iter::once(ty.element().id()))?;
                self.m.types.array(element, length)
            }
            Form::Struct => self.struct_type(ty)?,
            Form::Image => Type::Texture(self.texture(ty)?),
            Form::SampledImage => Type::Combined(self.texture(ty)?),
            Form::Sampler => Type::Sampler { compares: false },
            Form::Pointer if is_address(ty) => {
                self.m.contents |= Has::OTHER_WIDTH;
                Type::Address
            }
            Form::Pointer => {
                let error = self.m.refuse(UNSUPPORTED_POINTER, format_args!("a pointer of type {ty} is used as data"));
                return Err(error.help("choose between indices or loaded values, not between pointers"));
            }
            _ => match ty.op() {
                Spv::TypeRayQueryKHR if self.admits(Extras::RAY_QUERIES) => Type::RayQuery,
                Spv::TypeAccelerationStructureKHR if self.admits(Extras::RAY_QUERIES) => Type::AccelerationStructure,
                _ => return Err(self.no_such_type(ty)),
            },
        })
    }

    /// Notes the extent of an array or a struct whose `parts` have been imported.
    fn measure(&mut self, ty: SpvType<'_>, parts: impl Iterator<Item = Id>) -> Result {
        let mut extent = Extent::default();
        for part in parts.map(|part| self.known[part].extent) {
            extent.depth = extent.depth.max(part.depth + 1);
            extent.members += part.members + 1;
            if extent.members > MAX_MEMBERS {
                let error = too_complex(&self.m, format_args!("a struct has more than {MAX_MEMBERS} members in all"));
                return Err(error.help("put members of one type in an array"));
            }
        }
        self.check_type_depth(extent.depth)?;
        self.known[ty.id()].extent = extent;
        Ok(())
    }

    fn no_such_type(&self, ty: SpvType<'_>) -> Diagnostic {
        let error = unsupported_type(&self.m, format_args!("the type {ty}, an `{}`, has no translation", ty.op()))
            .help("build a variant of the shader that does without this type");
        ty.def().into_iter().fold(error, |error, def| error.related(def, "declared here"))
    }

    fn scalar(&mut self, ty: SpvType<'_>) -> Result<Scalar> {
        let kind = match ty.scalar() {
            SpvScalar::Bool => return Ok(Scalar::BOOL),
            _ if ty.encoding().is_some() && ty.form() != Form::Matrix => {
                self.m.contents |= Has::OTHER_WIDTH | Has::NARROW_INTEGER;
                self.unusual.has_encodings = true;
                self.unusual.is_on_results = true;
                return Ok(encoded_floats::holder(ty.bits()));
            }
            _ if ty.encoding().is_some() || !matches!(ty.bits(), 8 | 16 | 32 | 64) => {
                return Err(self.no_such_type(ty.scalar_type()));
            }
            SpvScalar::Int if ty.is_signed() => Kind::Signed,
            SpvScalar::Int => Kind::Unsigned,
            _ => Kind::Float,
        };
        if ty.bits() != 32 {
            self.m.contents |= Has::OTHER_WIDTH;
            if kind != Kind::Float {
                self.m.contents |= if ty.bits() < 32 { Has::NARROW_INTEGER } else { Has::LONG_INTEGER };
            }
        }
        Ok(Scalar { kind, bits: ty.bits() as u8 })
    }

    fn length(&mut self, array: SpvType<'_>) -> Result<Length> {
        if array.form() == Form::RuntimeArray {
            return Ok(Length::Runtime);
        }
        let value = self.value(array.length_id())?;
        let default = self.defaults.get(&self.m, value).filter(|count| (1..=i32::MAX as u64).contains(count));
        let is_chosen = match self.m.op(value) {
            Op::Override(id) => self.options.spec_constants.contains_key(&id),
            op => op.is_literal(),
        };
        // Any other default that is no length only says that the host will set another.
        let Some(room) = default.map(|count| count as u32).or((!is_chosen).then_some(1)) else {
            return Err(unsupported_type(&self.m, format_args!("the length of {array} is not from 1 to 2147483647"))
                .help("give the specialization constant another value with --spec-const"));
        };
        Ok(if self.m.op(value).is_literal() { Length::Fixed(room) } else { Length::Specialized { value, room } })
    }

    fn texture(&mut self, ty: SpvType<'_>) -> Result<Texture> {
        let image = ty.image().filter(|it| it.sampled_type.form() == Form::Scalar);
        let image = image.ok_or_else(|| self.no_such_type(ty))?;
        Ok(Texture {
            dim: image.dim,
            is_arrayed: image.is_arrayed,
            is_multisampled: image.is_multisampled,
            is_depth: image.depth == 1,
            texel: self.scalar(image.sampled_type)?,
            storage: (image.sampled == 2 && image.dim != Dim::SubpassData).then_some(image.format),
        })
    }

    fn struct_type(&mut self, ty: SpvType<'_>) -> Result<Type> {
        let mut members = Vec::with_capacity(ty.count() as usize);
        let all = &self.spirv.decorations;
        let mut later = &all.with_members(ty.id())[all.of(ty.id()).len()..];
        for (index, member) in (0..).zip(ty.members()) {
            let name = self.member_name(ty.id(), index);
            let decorations;
            (decorations, later) = later.split_at(later.iter().take_while(|it| it.member == Some(index)).count());
            members.push(Member {
                io: decorations::io(decorations),
                marks: decorations::marks(decorations),
                layout: self.layout(member, decorations),
                ..Member::new(name, self.data_type(member.id())?)
            });
        }
        if self.unusual.has_encodings && members.iter().any(|member| member.layout.is_some()) {
            self.check_encodings_in_buffer(ty)?;
        }
        self.measure(ty, ty.members().map(SpvType::id))?;
        let name = self.name(ty.id());
        Ok(self.m.types.add_struct(name, members))
    }

    fn layout(&self, mut member: SpvType<'_>, decorations: &[spirea_spirv::analysis::Applied]) -> Option<Layout> {
        let find = |kind| decorations.iter().find(|it| it.kind == kind).map(|it| it.value);
        let mut layout = Layout { offset: find(Decoration::Offset)?, ..Layout::default() };
        while member.is_array() {
            layout.strides.push(self.spirv.decorations.value(member.id(), Decoration::ArrayStride)?);
            member = member.element();
        }
        if member.form() == Form::Matrix {
            layout.strides.push(find(Decoration::MatrixStride)?);
            layout.is_row_major = find(Decoration::RowMajor).is_some();
        }
        Some(layout)
    }
}

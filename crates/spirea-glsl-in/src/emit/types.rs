//! Types. One GLSL type is several in SPIR-V: one for its values, and one for each layout that it has in memory.

use smallvec::SmallVec;
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use spirea_spirv::{Id, words};

use super::Emitter;
use crate::extensions::Extension::{EXT_ray_query, NV_displacement_micromap};
use crate::qualifiers::{Flags, Storage, Vendor};
use crate::tree::Variable;
use crate::types::{Contents, Family, Image, ImageClass, Layout, Packing, Scalar, Size, SpirvOperand, StructId, Type};

/// What SPIR-V puts in a type and GLSL in a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    pub layout: Layout,
    pub format: ImageFormat,
    /// Whether a texture, whose type cannot say so, holds depths.
    pub is_depth: bool,
}

impl Form {
    /// The form of values.
    pub(crate) const PLAIN: Self = Self::laid_out(Layout::NONE);

    pub(crate) const fn laid_out(layout: Layout) -> Self {
        Self { layout, format: ImageFormat::Unknown, is_depth: false }
    }

    pub(crate) fn of(variable: &Variable) -> Self {
        Self { format: variable.qualifiers.format, is_depth: variable.is_depth, ..Self::PLAIN }
    }

    pub(crate) fn is_laid_out(self) -> bool {
        !matches!(self.layout.packing, Packing::None | Packing::Bare)
    }
}

impl Emitter<'_> {
    /// The type of a value.
    #[inline]
    pub(crate) fn type_id(&mut self, ty: Type) -> Id {
        self.type_in(ty, Form::PLAIN)
    }

    /// The type that `ty` has in memory of this form.
    #[inline]
    pub(crate) fn type_in(&mut self, ty: Type, form: Form) -> Id {
        let known = match ty {
            Type::Scalar(Scalar::Bool) | Type::Vector(Scalar::Bool, _) => Id::NONE,
            Type::Scalar(scalar) => self.simple_types[scalar as usize][0],
            Type::Vector(scalar, size) if let Some(count @ 2..=4) = size.fixed() => {
                self.simple_types[scalar as usize][count as usize - 1]
            }
            _ => Id::NONE,
        };
        if known != Id::NONE { known } else { self.complete_type(ty, form) }
    }

    /// Declares a type, and then the blocks that its references point to.
    #[inline(never)]
    fn complete_type(&mut self, ty: Type, form: Form) -> Id {
        if std::mem::replace(&mut self.is_declaring_type, true) {
            return self.nested_type(ty, form);
        }
        let id = self.nested_type(ty, form);
        while let Some((block, pointer)) = self.forward_pointers.pop() {
            let pointee = self.nested_type(Type::Struct(block), Form::PLAIN);
            self.module.globals.push(Op::TypePointer, words![pointer, StorageClass::PhysicalStorageBuffer, pointee]);
        }
        self.is_declaring_type = false;
        id
    }

    /// A struct with no name or layout, such as some instructions return.
    pub(crate) fn tuple_type(&mut self, members: &[Type]) -> Id {
        let members: SmallVec<[u32; 4]> = members.iter().map(|&member| self.type_id(member).0).collect();
        self.module.ty(Op::TypeStruct, &members)
    }

    fn nested_type(&mut self, ty: Type, form: Form) -> Id {
        let stored =
            |scalar| if scalar == Scalar::Bool && form.layout.packing != Packing::None { Scalar::U32 } else { scalar };
        match ty {
            Type::Scalar(scalar) => self.simple_type(stored(scalar), 1),
            Type::Vector(scalar, size) if let Some(count @ 2..=4) = size.fixed() => {
                self.simple_type(stored(scalar), count)
            }
            Type::Matrix { scalar: Scalar::F32, columns, rows } => {
                let (columns, rows) = (usize::from(columns - 2), usize::from(rows - 2));
                if self.matrix_types[columns][rows] == Id::NONE {
                    self.matrix_types[columns][rows] = self.declare_type(ty, form);
                }
                self.matrix_types[columns][rows]
            }
            _ => {
                let form = self.relevant_form(ty, form);
                if let Some(&id) = self.types.get(&(ty, form)) {
                    return id;
                }
                let id = self.declare_type(ty, form);
                self.types.insert((ty, form), id);
                id
            }
        }
    }

    /// Drops what makes no difference to `ty`, so that it is not declared twice.
    fn relevant_form(&self, ty: Type, mut form: Form) -> Form {
        let types = &self.shader.types;
        form.layout.is_row_major &= types.contents(ty).contains(Contents::MATRIX);
        match ty {
            Type::Struct(id) if let Some(block) = types[id].block => Form::laid_out(Layout::new(block.packing)),
            Type::Struct(_) | Type::Array(_) | Type::Image(_) | Type::Vector(..) => form,
            _ => Form::PLAIN,
        }
    }

    #[inline]
    fn simple_type(&mut self, scalar: Scalar, count: u32) -> Id {
        match self.simple_types[scalar as usize][count as usize - 1] {
            Id::NONE => self.declare_simple_type(scalar, count),
            known => known,
        }
    }

    fn declare_simple_type(&mut self, scalar: Scalar, count: u32) -> Id {
        let id = if count == 1 {
            self.declare_scalar(scalar)
        } else {
            let component = self.simple_type(scalar, 1);
            self.module.global(Op::TypeVector, None, words![component, count])
        };
        self.simple_types[scalar as usize][count as usize - 1] = id;
        id
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Id {
        let bits = scalar.bits();
        if bits == 64 {
            self.module.capability(if scalar.is_float() { Capability::Float64 } else { Capability::Int64 });
        }
        match scalar.family() {
            Family::Bool => self.module.global(Op::TypeBool, None, words![]),
            Family::Signed | Family::Unsigned => {
                self.module.global(Op::TypeInt, None, &[bits, scalar.is_signed().into()])
            }
            Family::Float => self.module.global(Op::TypeFloat, None, &[bits]),
            Family::Encoded(encoding) => {
                self.module.satisfy(encoding.info().requires());
                self.module.global(Op::TypeFloat, None, words![bits, encoding])
            }
        }
    }

    fn declare_type(&mut self, ty: Type, form: Form) -> Id {
        let types = &self.shader.types;
        match ty {
            Type::Void | Type::Error | Type::Function(_) | Type::String => self.module.ty(Op::TypeVoid, &[]),
            Type::Scalar(scalar) => self.simple_type(scalar, 1),
            Type::Vector(scalar, size) => {
                let component = self.nested_type(Type::Scalar(scalar), form);
                self.module.capability(Capability::LongVectorEXT);
                let (op, count) = size
                    .fixed()
                    .map_or_else(|| (Op::TypeVectorIdEXT, self.size(size).0), |count| (Op::TypeVector, count));
                self.module.ty(op, words![component, count])
            }
            Type::Matrix { scalar, columns, rows } => {
                self.compute_with(ty);
                let column = self.simple_type(scalar, rows.into());
                self.module.global(Op::TypeMatrix, None, words![column, u32::from(columns)])
            }
            Type::Array(id) => {
                let element = self.nested_type(types[id].element, form);
                let id = if types[id].size == Size::UNSIZED {
                    self.module.global(Op::TypeRuntimeArray, None, &[element])
                } else {
                    let length = self.size(types[id].size);
                    self.module.global(Op::TypeArray, None, &[element, length])
                };
                if form.is_laid_out() {
                    self.module.decorate(id, Decoration::ArrayStride, &[types.extent(ty, form.layout).stride]);
                }
                id
            }
            Type::Struct(id) => self.declare_struct(id, form.layout),
            Type::Reference(block) => {
                let id = self.module.id();
                self.module.capability(Capability::PhysicalStorageBufferAddresses);
                self.module.globals.push(Op::TypeForwardPointer, words![id, StorageClass::PhysicalStorageBuffer]);
                self.forward_pointers.push((block, id));
                id
            }
            Type::Image(image) if image.class == ImageClass::Combined && !self.keeps_sampler(image) => {
                self.nested_type(Type::Image(Image { class: ImageClass::Texture, ..image }), form)
            }
            Type::Image(image) if image.class == ImageClass::Combined => {
                let image = self.nested_type(Type::Image(Image { class: ImageClass::Texture, ..image }), form);
                self.module.ty(Op::TypeSampledImage, words![image])
            }
            Type::Image(image) => {
                self.declare_image(Image { is_shadow: image.is_shadow || form.is_depth, ..image }, form.format)
            }
            Type::Sampler { .. } => self.module.ty(Op::TypeSampler, &[]),
            Type::AccelerationStructure => {
                let traces = self.execution_model().info().requires().capabilities;
                let has_queries = self.extensions.contains(EXT_ray_query);
                if self.extensions.contains(NV_displacement_micromap)
                    && !has_queries
                    && !traces.contains(&Capability::RayTracingKHR)
                {
                    self.module.capability(Capability::DisplacementMicromapNV);
                } else if !traces.contains(&Capability::RayTracingKHR) {
                    self.module.capability(Capability::RayQueryKHR);
                }
                self.module.ty(Op::TypeAccelerationStructureKHR, &[])
            }
            Type::RayQuery => self.module.ty(Op::TypeRayQueryKHR, &[]),
            Type::Descriptor(id) => self.module.ty(Op::TypeBufferEXT, words![self.descriptor_class(id)]),
            Type::HitObject(Vendor::Ext) => self.module.ty(Op::TypeHitObjectEXT, &[]),
            Type::HitObject(Vendor::Nv) => self.module.ty(Op::TypeHitObjectNV, &[]),
            Type::StorageTensor(scalar, rank) => {
                self.compute_with(Type::Scalar(scalar));
                let operands = [self.simple_type(scalar, 1).0, self.size(rank).0];
                self.module.ty(Op::TypeTensorARM, &operands)
            }
            Type::CooperativeVector(scalar, size) => {
                self.compute_with(ty);
                self.module.capability(Capability::CooperativeVectorNV);
                let operands = [self.simple_type(scalar, 1).0, self.size(size).0];
                self.module.ty(Op::TypeVectorIdEXT, &operands)
            }
            Type::CooperativeMatrix(scalar, id) => {
                self.compute_with(ty);
                match scalar {
                    Scalar::BF16 => self.module.capability(Capability::BFloat16CooperativeMatrixKHR),
                    Scalar::E4M3 | Scalar::E5M2 => self.module.capability(Capability::Float8CooperativeMatrixEXT),
                    _ => {}
                }
                let component = self.simple_type(scalar, 1);
                let shape = types.cooperative[id];
                if shape.usage.is_some() {
                    // Other capabilities imply this one, but not its extension.
                    self.module.capability(Capability::CooperativeMatrixKHR);
                }
                let sizes = [shape.scope, shape.rows, shape.columns].into_iter().chain(shape.usage);
                let operands: SmallVec<[u32; 5]> =
                    [component.0].into_iter().chain(sizes.map(|size| self.size(size).0)).collect();
                self.module.ty(
                    if shape.usage.is_some() { Op::TypeCooperativeMatrixKHR } else { Op::TypeCooperativeMatrixNV },
                    &operands,
                )
            }
            Type::Spirv(id) => {
                let definition = types.spirv(id);
                self.meet_needs(&definition.needs);
                let word = |operand: &SpirvOperand| match *operand {
                    SpirvOperand::Literal(word) => word,
                    SpirvOperand::Constant(expr) => self.value(expr).0,
                    SpirvOperand::Size(size) => self.size(size).0,
                    SpirvOperand::Bool(value) => self.filled(Type::BOOL, value.into()).0,
                    SpirvOperand::Type(ty) => self.nested_type(ty, Form::PLAIN).0,
                };
                let operands: Vec<_> = definition.operands.iter().map(word).collect();
                self.module.ty(definition.op, &operands)
            }
        }
    }

    /// Whether a texture and its sampler are combined in SPIR-V too. A texel buffer is never sampled.
    pub(crate) fn keeps_sampler(&self, image: Image) -> bool {
        image.dim != Dim::Buffer || self.module.version < spirea_spirv::Version::V1_6
    }

    /// The constant or the specialization constant that gives a size.
    pub(crate) fn size(&mut self, size: Size) -> Id {
        match self.shader.types.size_expr(size) {
            Some(expr) => self.value(expr),
            None => self.uint(size.fixed().unwrap_or(1)),
        }
    }

    fn declare_image(&mut self, image: Image, format: ImageFormat) -> Id {
        use Capability::*;
        let is_storage = image.class == ImageClass::Storage;
        let either = |sampled, storage| Some(if is_storage { storage } else { sampled });
        let for_dim = match image.dim {
            Dim::Dim1D => either(Sampled1D, Image1D),
            Dim::Rect => either(SampledRect, ImageRect),
            Dim::Buffer => either(SampledBuffer, ImageBuffer),
            Dim::Cube if image.is_arrayed => either(SampledCubeArray, ImageCubeArray),
            Dim::SubpassData => Some(InputAttachment),
            Dim::TileImageDataEXT => Some(TileImageColorReadAccessEXT),
            _ => None,
        };
        let is_multisampled_storage = is_storage && image.is_multisampled;
        let others = [
            is_multisampled_storage.then_some(StorageImageMultisample),
            (is_multisampled_storage && image.is_arrayed).then_some(ImageMSArray),
            (image.texel.bits() == 64).then_some(Int64ImageEXT),
        ];
        for_dim.into_iter().chain(others.into_iter().flatten()).for_each(|it| self.module.capability(it));
        self.module.satisfy(format.info().requires());
        let texel = self.simple_type(image.stored_texel(), 1);
        let [depth, arrayed, multisampled] = [image.is_shadow, image.is_arrayed, image.is_multisampled].map(u32::from);
        let sampled = if image.class == ImageClass::Texture { 1 } else { 2 };
        self.module.ty(Op::TypeImage, words![texel, image.dim, depth, arrayed, multisampled, sampled, format])
    }

    /// Says how a member lies, if it is a matrix or an array of them.
    pub(super) fn decorate_matrix(&mut self, target: Id, member: u32, ty: Type, layout: Layout) {
        let types = &self.shader.types;
        if let matrix @ Type::Matrix { .. } = types.innermost(ty) {
            let order = if layout.is_row_major { Decoration::RowMajor } else { Decoration::ColMajor };
            self.module.decorate_member(target, member, order, &[]);
            self.module.decorate_member(
                target,
                member,
                Decoration::MatrixStride,
                &[types.extent(matrix, layout).stride],
            );
        }
    }

    fn declare_struct(&mut self, id: StructId, layout: Layout) -> Id {
        let types = &self.shader.types;
        let definition = &types[id];
        let mut members = SmallVec::<[Id; 16]>::new();
        for member in &definition.members {
            members.push(self.nested_type(member.ty, Form::laid_out(layout.of_member(member))));
        }
        let result = self.module.global(Op::TypeStruct, None, &members);
        self.module.name(result, definition.name);
        for (index, member) in (0..).zip(&definition.members) {
            if self.is_full() {
                return result;
            }
            self.module.member_name(result, index, member.name);
            self.decorate_declaration(result, Some(index), member.ty, &member.qualifiers);
            if let Some(
                built_in @ (BuiltIn::ViewportMaskNV
                | BuiltIn::SecondaryPositionNV
                | BuiltIn::SecondaryViewportMaskNV
                | BuiltIn::PositionPerViewNV
                | BuiltIn::ViewportMaskPerViewNV),
            ) = member.qualifiers.built_in
            {
                // These need their capabilities even if they are never used.
                self.module.satisfy(built_in.info().requires());
            }
        }
        if Form::laid_out(layout).is_laid_out() {
            for ((index, member), &(offset, _)) in (0..).zip(&definition.members).zip(types.place_members(id, layout)) {
                self.module.decorate_member(result, index, Decoration::Offset, &[offset]);
                self.decorate_matrix(result, index, member.ty, layout.of_member(member));
            }
        }
        if let Some(block) = definition.block {
            let class = self.storage_class(block.storage, Type::Struct(id));
            let is_old_buffer = block.storage == Storage::Buffer && class == StorageClass::Uniform;
            self.module.decorate(result, if is_old_buffer { Decoration::BufferBlock } else { Decoration::Block }, &[]);
            let flags = definition.members.iter().fold(Flags::empty(), |all, member| all | member.qualifiers.flags);
            self.enable_storage(block.storage, class, Type::Struct(id), flags);
            if flags.contains(Flags::HIT_RECORD) {
                self.module.decorate(result, Decoration::HitObjectShaderRecordBufferEXT, &[]);
            } else if flags.contains(Flags::NV_HIT_RECORD) {
                self.module.decorate(result, Decoration::HitObjectShaderRecordBufferNV, &[]);
            }
        }
        result
    }
}

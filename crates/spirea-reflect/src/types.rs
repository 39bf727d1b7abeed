//! The table of the types that the interface uses, with their names and sizes.

use rustc_hash::FxHashMap;
use spirea_spirv::analysis::{Form, Scalar, Type};
use spirea_spirv::grammar::{Decoration, Op, StorageClass};
use spirea_spirv::{Id, IdMap, Inst, Program};

use crate::data::{self, Count, Member, TypeKind};
use crate::names::{mention, name_of};
use crate::slot::slot;

/// How many arrays and pointers deep a name goes, so that a long chain of them does not give as many long names.
const NAME_DEPTH: usize = 8;

const PHYSICAL_POINTER_BYTES: u64 = 8;

pub(crate) struct TypeTable<'p> {
    program: &'p Program<'p>,
    /// What an integer constant, such as the length of an array, comes to.
    count: &'p dyn Fn(Id) -> Count,
    sizes: IdMap<Option<u64>>,
    member_names: FxHashMap<(Id, u32), Inst<'p>>,
    /// The types in the order of their indices.
    listed: Vec<Id>,
    indices: IdMap<Option<usize>>,
}

impl<'p> TypeTable<'p> {
    pub(crate) fn new(program: &'p Program<'p>, count: &'p dyn Fn(Id) -> Count) -> Self {
        let member_names = program.globals().filter(|inst| inst.op() == Op::MemberName);
        let mut table = Self {
            program,
            count,
            sizes: program.id_map(),
            member_names: member_names.map(|inst| ((inst.id(0), inst.word(1)), inst)).collect(),
            listed: Vec::new(),
            indices: program.id_map(),
        };
        // Only a pointer is declared after a struct that holds it.
        for ty in program.types().filter(|ty| ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer)) {
            table.sizes[ty.id()] = Some(PHYSICAL_POINTER_BYTES);
        }
        for ty in program.types().filter(|ty| ty.form() != Form::Pointer) {
            table.sizes[ty.id()] = table.measure(ty);
        }
        table
    }

    /// The index that the type `id` has in the finished table.
    pub(crate) fn index(&mut self, id: Id) -> usize {
        *self.indices[id].get_or_insert_with(|| {
            self.listed.push(id);
            self.listed.len() - 1
        })
    }

    /// Describes each type that has an index, and the types that those lead to.
    pub(crate) fn finish(mut self) -> Vec<data::Type> {
        let mut types = Vec::new();
        while let Some(&id) = self.listed.get(types.len()) {
            types.push(self.describe(self.program.ty(id)));
        }
        types
    }

    pub(crate) fn size(&self, ty: Type) -> Option<u64> {
        self.sizes[ty.id()]
    }

    fn describe(&mut self, ty: Type) -> data::Type {
        let kind = kind(ty);
        let element = match kind {
            TypeKind::Vector | TypeKind::Matrix | TypeKind::Array | TypeKind::RuntimeArray => Some(ty.element()),
            TypeKind::Pointer => Some(ty.pointee()).filter(|pointee| pointee.exists()),
            _ => None,
        };
        data::Type {
            kind,
            name: self.name(ty),
            bits: matches!(kind, TypeKind::Int | TypeKind::Uint | TypeKind::Float).then(|| ty.bits()),
            element_type_index: element.map(|element| self.index(element.id())),
            count: self.count(ty),
            stride: self.stride(ty),
            size: self.size(ty),
            members: (kind == TypeKind::Struct).then(|| (0..ty.count()).map(|index| self.member(ty, index)).collect()),
        }
    }

    fn member(&mut self, parent: Type, index: u32) -> Member {
        let decoration = |kind| self.program.decorations.member_value(parent.id(), index, kind);
        let (offset, matrix_stride) = (decoration(Decoration::Offset), decoration(Decoration::MatrixStride));
        let row_major = matrix_stride.map(|_| decoration(Decoration::RowMajor).is_some());
        let name = self.member_names.get(&(parent.id(), index)).map(|inst| inst.string(2).into_owned());
        Member {
            name: name.filter(|name| !name.is_empty()),
            type_index: self.index(parent.member(index).id()),
            offset,
            size: offset.and(self.member_size(parent, index)),
            matrix_stride,
            row_major,
            slot: slot(self.program.decorations.of_member(parent.id(), index)),
        }
    }

    fn count(&self, ty: Type) -> Option<Count> {
        match ty.op() {
            Op::TypeVector | Op::TypeMatrix => Some(Count::fixed(ty.count())),
            Op::TypeArray | Op::TypeVectorIdEXT => Some((self.count)(ty.def()?.id(1))),
            _ => None,
        }
    }

    fn stride(&self, ty: Type) -> Option<u32> {
        self.program.decorations.value(ty.id(), Decoration::ArrayStride)
    }

    /// The size of `ty`, from those of the types declared before it.
    fn measure(&self, ty: Type) -> Option<u64> {
        match ty.form() {
            Form::Scalar => (ty.scalar() != Scalar::Bool).then(|| ty.bits().div_ceil(8).into()),
            Form::Vector => self.count(ty)?.value?.checked_mul(self.size(ty.element())?),
            Form::Array => self.count(ty)?.value?.checked_mul(self.stride(ty)?.into()),
            Form::RuntimeArray => self.stride(ty).map(|_| 0),
            Form::Struct => (0..ty.count()).try_fold(0, |end: u64, index| {
                let offset = self.program.decorations.member_value(ty.id(), index, Decoration::Offset)?;
                Some(end.max(self.member_size(ty, index)?.checked_add(offset.into())?))
            }),
            _ => None,
        }
    }

    fn member_size(&self, parent: Type, index: u32) -> Option<u64> {
        let (ty, decorations) = (parent.member(index), &self.program.decorations);
        if ty.form() != Form::Matrix {
            return self.size(ty);
        }
        let stride = decorations.member_value(parent.id(), index, Decoration::MatrixStride)?;
        let is_row_major = decorations.member_has(parent.id(), index, Decoration::RowMajor);
        Some(u64::from(stride) * u64::from(if is_row_major { ty.element().count() } else { ty.count() }))
    }

    pub(crate) fn name(&self, ty: Type) -> String {
        self.name_within(ty, NAME_DEPTH)
    }

    fn name_within(&self, ty: Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "…".to_owned() };
        let scalar = || self.name_within(ty.scalar_type(), 1);
        match kind(ty) {
            TypeKind::Bool => "bool".to_owned(),
            TypeKind::Int => format!("i{}", ty.bits()),
            TypeKind::Uint => format!("u{}", ty.bits()),
            TypeKind::Float => ty.encoding().map_or_else(|| format!("f{}", ty.bits()), |encoding| encoding.to_string()),
            TypeKind::Vector => format!("vec{}<{}>", self.count_text(ty), scalar()),
            TypeKind::Matrix => format!("mat{}x{}<{}>", ty.count(), ty.element().count(), scalar()),
            TypeKind::Array | TypeKind::RuntimeArray => {
                let (mut inner, mut lengths) = (ty, String::new());
                for _ in 0..=depth {
                    if inner.is_array() {
                        lengths += &format!("[{}]", self.count_text(inner));
                        inner = inner.element();
                    }
                }
                self.name_within(inner, if inner.is_array() { 0 } else { depth }) + &lengths
            }
            TypeKind::Struct => match name_of(self.program, ty.id()) {
                Some(name) if depth + 1 < NAME_DEPTH => mention(&name),
                name => name.unwrap_or_else(|| format!("struct{}", ty.id().0)),
            },
            TypeKind::Pointer if ty.pointee().exists() => format!("ptr<{}>", self.name_within(ty.pointee(), depth)),
            TypeKind::Pointer => "ptr".to_owned(),
            TypeKind::Opaque => ty.op().info().name().strip_prefix("OpType").unwrap_or("untyped").to_owned(),
        }
    }

    fn count_text(&self, ty: Type) -> String {
        let text = |count: Count| count.value.map_or("?".to_owned(), |value| value.to_string());
        self.count(ty).map(text).unwrap_or_default()
    }
}

fn kind(ty: Type) -> TypeKind {
    match (ty.form(), ty.scalar()) {
        (Form::Scalar, Scalar::Bool) => TypeKind::Bool,
        (Form::Scalar, Scalar::Int) if ty.is_signed() => TypeKind::Int,
        (Form::Scalar, Scalar::Int) => TypeKind::Uint,
        (Form::Scalar, _) => TypeKind::Float,
        (Form::Vector, _) => TypeKind::Vector,
        (Form::Matrix, _) => TypeKind::Matrix,
        (Form::Array, _) => TypeKind::Array,
        (Form::RuntimeArray, _) => TypeKind::RuntimeArray,
        (Form::Struct, _) => TypeKind::Struct,
        (Form::Pointer, _) => TypeKind::Pointer,
        _ => TypeKind::Opaque,
    }
}

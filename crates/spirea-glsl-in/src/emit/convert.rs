//! Conversions and constructors.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, Op};
use spirea_spirv::{Id, Version, words};

use super::Emitter;
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::tree::Swizzle;
use crate::types::{Family, Scalar, Type};

type Ids = SmallVec<[Id; 4]>;

impl Emitter<'_> {
    /// How many scalars an instruction makes a value from. A cooperative matrix takes one for all.
    fn constituents(&self, ty: Type) -> u32 {
        match ty {
            Type::CooperativeVector(_, size) => self.shader.types.default_size(size),
            _ => ty.components().unwrap_or(1),
        }
    }

    /// Converts a value to the same shape with other components, or to or from an address.
    pub(crate) fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        let op = match (from, to) {
            _ if from == to => return value,
            (_, Type::AccelerationStructure) => Op::ConvertUToAccelerationStructureKHR,
            (Type::Scalar(_), Type::Reference(_)) => Op::ConvertUToPtr,
            (Type::Reference(_), Type::Scalar(_)) => {
                let unsigned = Type::Scalar(Scalar::U64);
                let address = self.op(Op::ConvertPtrToU, unsigned, &[value]);
                return self.convert(address, unsigned, to);
            }
            (Type::Reference(_), _) | (_, Type::Reference(_)) => Op::Bitcast,
            (Type::CooperativeMatrix(source, old), Type::CooperativeMatrix(target, new)) if old != new => {
                return self.change_use(value, from, [source, target], to);
            }
            (Type::Vector(_, size), Type::CooperativeVector(..))
            | (Type::CooperativeVector(_, size), Type::Vector(..)) => {
                self.module.capability(Capability::CooperativeVectorNV);
                // Where the size is specialized, the two are one type in SPIR-V.
                if size.fixed().is_none() {
                    return value;
                }
                let scalars = self.flatten([(value, from)].into_iter(), to);
                return self.op(Op::CompositeConstruct, to, &scalars);
            }
            (Type::Matrix { .. }, _) => {
                let source = self.shader.types.part(from, 0);
                return self.map_columns(to, |it, column, index| {
                    let part = it.op(Op::CompositeExtract, source, words![value, index]);
                    it.convert(part, source, column)
                });
            }
            _ => match (from.scalar(), to.scalar()) {
                (Some(source), Some(target)) => return self.convert_components(value, source, target, to),
                _ => return value,
            },
        };
        self.op(op, to, &[value])
    }

    /// Makes a factor of an accumulator. The components are converted in the same step, since the device may have no
    /// accumulator of the new ones.
    fn change_use(&mut self, mut value: Id, from: Type, [mut source, target]: [Scalar; 2], to: Type) -> Id {
        self.module.capability(Capability::CooperativeMatrixConversionsNV);
        if source.is_integer() && target.is_integer() && source.bits() >= target.bits() {
            source = Scalar::integer(source.bits(), target.is_signed());
            value = self.convert(value, from, from.with_scalar(source));
        }
        if source == target {
            return self.op(Op::CooperativeMatrixConvertUseEXT, to, &[value]);
        }
        self.convert_components(value, source, target, to)
    }

    fn convert_components(&mut self, value: Id, source: Scalar, target: Scalar, ty: Type) -> Id {
        use Family::*;
        let from = ty.with_scalar(source);
        let op = match (source.family(), target.family()) {
            (Bool, Encoded(_)) | (Encoded(_), Bool) => return self.convert_through(value, from, Scalar::F32, ty),
            // Vulkan converts these only to other floats.
            (_, Signed | Unsigned) if source.is_microscaling() => {
                return self.convert_through(value, from, Scalar::F32, ty);
            }
            (Bool, _) => {
                let [one, zero] = [1, 0].map(|it| self.filled(ty, it));
                return self.op(Op::Select, ty, &[value, one, zero]);
            }
            (_, Bool) => {
                let zero = self.filled(from, 0);
                return self.componentwise(BinaryOp::NotEqual, source, ty, value, zero);
            }
            (Signed | Unsigned, Signed | Unsigned) => return self.convert_integers(value, source, target, ty),
            (Float | Encoded(_), Float | Encoded(_)) => {
                // Only a change of width counts as storage.
                let ty = self.type_id(ty);
                return self.op_typed(Op::FConvert, ty, &[value]);
            }
            (Signed, _) => Op::ConvertSToF,
            (Unsigned, _) => Op::ConvertUToF,
            (_, Signed) => Op::ConvertFToS,
            (_, Unsigned) => Op::ConvertFToU,
        };
        self.compute_with(from);
        self.op(op, ty, &[value])
    }

    fn convert_through(&mut self, value: Id, from: Type, middle: Scalar, to: Type) -> Id {
        let halfway = self.convert(value, from, from.with_scalar(middle));
        self.convert(halfway, from.with_scalar(middle), to)
    }

    fn convert_integers(&mut self, value: Id, source: Scalar, target: Scalar, ty: Type) -> Id {
        if source.bits() == target.bits() {
            if !self.is_specializing {
                return self.op(Op::Bitcast, ty, &[value]);
            }
            let zero = self.filled(ty, 0);
            return self.op(Op::IAdd, ty, &[value, zero]);
        }
        if source.is_signed() != target.is_signed() {
            // The sign changes at the greater width, where it needs no arithmetic on narrow types.
            let narrower = if source.bits() < target.bits() { source } else { target };
            let middle = Scalar::integer(source.bits().max(target.bits()), narrower.is_signed());
            return self.convert_through(value, ty.with_scalar(source), middle, ty);
        }
        let type_id = self.type_id(ty);
        if source.is_signed() || !self.is_specializing || self.module.version >= Version::V1_4 {
            return self.op_typed(if source.is_signed() { Op::SConvert } else { Op::UConvert }, type_id, &[value]);
        }
        let extended = self.op_typed(Op::SConvert, type_id, &[value]);
        let mask = self.filled(ty, (1 << source.bits().min(target.bits())) - 1);
        self.op(Op::BitwiseAnd, ty, &[extended, mask])
    }

    /// A vector or a cooperative matrix whose every component is `value`. A scalar stays as it is.
    pub(crate) fn splat(&mut self, value: Id, ty: Type) -> Id {
        match ty {
            Type::Scalar(_) => value,
            Type::Vector(_, size) | Type::CooperativeVector(_, size) if size.fixed().is_none() => {
                self.op(Op::CompositeConstructReplicateEXT, ty, &[value])
            }
            _ => self.op(Op::CompositeConstruct, ty, &Ids::from_elem(value, self.constituents(ty) as usize)),
        }
    }

    pub(crate) fn swizzle(&mut self, vector: Id, ty: Type, swizzle: Swizzle) -> Id {
        let result = Type::vector(ty.scalar().unwrap_or(Scalar::F32), swizzle.len.into());
        let [x, y, z, w] = swizzle.components.map(u32::from);
        if swizzle.len == 1 {
            return self.op(Op::CompositeExtract, result, words![vector, x]);
        }
        let operands = words![vector, vector, x, y, z, w];
        self.op(Op::VectorShuffle, result, &operands[..2 + usize::from(swizzle.len)])
    }

    pub(super) fn construct(&mut self, ty: Type, arguments: &[ExprId]) -> Id {
        let shader = self.shader;
        let values = self.values(arguments);
        let types = || arguments.iter().map(|&argument| shader[argument].ty);
        let only = types().next().filter(|_| arguments.len() == 1);
        match (ty, only) {
            (Type::Array(_) | Type::Struct(_), _) => self.op(Op::CompositeConstruct, ty, &values),
            // The checker has no value for a matrix of a size that only the device knows, but it is still a constant.
            (Type::CooperativeMatrix(..), Some(Type::Scalar(_))) if shader.constant(arguments[0]).is_some() => {
                self.compute_with(ty);
                let ty = self.type_id(ty);
                self.module.constant(Op::ConstantComposite, ty, &values)
            }
            (Type::Vector(..) | Type::CooperativeMatrix(..) | Type::CooperativeVector(..), Some(Type::Scalar(_))) => {
                self.splat(values[0], ty)
            }
            (Type::Matrix { .. }, Some(source @ (Type::Scalar(_) | Type::Matrix { .. }))) => {
                self.resize_matrix(values[0], source, ty)
            }
            (Type::Matrix { .. }, _) if types().all(|it| it == shader.types.part(ty, 0)) => {
                self.op(Op::CompositeConstruct, ty, &values)
            }
            (Type::Vector(..), _)
                if !self.is_specializing
                    && types().all(|it| !it.is_matrix())
                    && types().map(Type::components).sum::<Option<u32>>() == ty.components() =>
            {
                self.op(Op::CompositeConstruct, ty, &values)
            }
            _ => {
                let scalars = self.flatten(values.iter().copied().zip(types()), ty);
                match ty {
                    Type::Scalar(_) => scalars[0],
                    Type::Matrix { rows, .. } => self.map_columns(ty, |it, column, index| {
                        let rows = usize::from(rows);
                        it.op(Op::CompositeConstruct, column, &scalars[index as usize * rows..][..rows])
                    }),
                    _ => self.op(Op::CompositeConstruct, ty, &scalars),
                }
            }
        }
    }

    /// The first scalars of `values`, as many as `ty` has and of its component type.
    fn flatten(&mut self, values: impl Iterator<Item = (Id, Type)>, ty: Type) -> SmallVec<[Id; 16]> {
        let wanted = self.constituents(ty);
        let target = Type::Scalar(ty.scalar().unwrap_or(Scalar::F32));
        let mut scalars = SmallVec::new();
        for (value, ty) in values {
            let source = Type::Scalar(ty.scalar().unwrap_or(Scalar::F32));
            for index in 0..self.constituents(ty).min(wanted - scalars.len() as u32) {
                let scalar = match ty {
                    Type::Scalar(_) => value,
                    Type::Matrix { rows, .. } => {
                        let rows = u32::from(rows);
                        self.op(Op::CompositeExtract, source, words![value, index / rows, index % rows])
                    }
                    _ => self.op(Op::CompositeExtract, source, words![value, index]),
                };
                scalars.push(self.convert(scalar, source, target));
            }
        }
        scalars
    }

    /// A matrix with a scalar on its diagonal, or with another matrix in its corner and the identity elsewhere.
    fn resize_matrix(&mut self, value: Id, source: Type, ty: Type) -> Id {
        let component = Type::Scalar(ty.scalar().unwrap_or(Scalar::F32));
        let (columns, rows) = match source {
            Type::Matrix { columns, rows, .. } => (u32::from(columns), u32::from(rows)),
            _ => (0, 0),
        };
        let source_column = self.shader.types.part(source, 0);
        self.map_columns(ty, |it, column_type, column| {
            let height = column_type.components().unwrap_or(1);
            if column < columns && height <= rows {
                let whole = it.op(Op::CompositeExtract, source_column, words![value, column]);
                let top = Swizzle { components: [0, 1, 2, 3], len: height as u8 };
                return if height == rows { whole } else { it.swizzle(whole, source_column, top) };
            }
            let scalar = |row| match () {
                () if column < columns && row < rows => {
                    it.op(Op::CompositeExtract, component, words![value, column, row])
                }
                () if column == row && source.is_scalar() => value,
                () => it.filled(component, (column == row).into()),
            };
            let scalars: Ids = (0..height).map(scalar).collect();
            it.op(Op::CompositeConstruct, column_type, &scalars)
        })
    }
}

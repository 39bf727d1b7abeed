//! The texture functions.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, GlslOp, ImageOperands, Op};
use spirea_spirv::{Id, words};

use super::Emitter;
use crate::builtins::{Role, TextureFunction};
use crate::operator::Binary;
use crate::syntax::NodeId;
use crate::typed::Swizzle;
use crate::types::{Dimension, Numeric, Scalar, Texture, TextureKind, Type};

/// One call, with its texture loaded.
struct Call {
    texture: Texture,
    image: Id,
    arguments: [Option<NodeId>; Role::COUNT],
}

impl Call {
    fn get(&self, role: Role) -> Option<NodeId> {
        self.arguments[role as usize]
    }

    /// The type of its size, with its number of layers.
    fn size_type(&self) -> Numeric {
        Scalar::U32.times(self.texture.dimension.axes() + u8::from(self.texture.dimension.is_arrayed()))
    }

    fn is_formatless(&self) -> bool {
        matches!(self.texture.kind, TextureKind::Storage(format, _) if format.spirv().is_none())
    }
}

impl Emitter<'_, '_> {
    pub(super) fn texture(&mut self, function: TextureFunction, arguments: &[NodeId], result: Numeric) -> Id {
        let found = |&it: &NodeId| {
            if let Type::Texture(texture) = self.module.nodes[it].ty { Some((it, texture)) } else { None }
        };
        let (node, texture) = arguments.iter().find_map(found).expect("the checker found a texture");
        let mut call = Call { texture, image: self.load(self.place(node)), arguments: [None; Role::COUNT] };
        for (parameter, &argument) in function.signature(texture).iter().flat_map(|it| &it.parameters).zip(arguments) {
            call.arguments[parameter.role as usize] = Some(argument);
        }
        match function {
            TextureFunction::NumLevels => self.query(Op::ImageQueryLevels, result, &[call.image]),
            TextureFunction::NumSamples => self.query(Op::ImageQuerySamples, result, &[call.image]),
            TextureFunction::NumLayers => {
                let size = self.image_size(&call, None);
                self.code.extract(result, size, 2)
            }
            TextureFunction::Dimensions => {
                let level = self.level(&call);
                let size = self.image_size(&call, level);
                if call.size_type() == result { size } else { self.shuffle(size, Swizzle::new(0..2), Scalar::U32) }
            }
            TextureFunction::Load => self.load_texel(&call, result),
            TextureFunction::Store => self.store_texel(&call),
            _ => self.sample(function, &call, result),
        }
    }

    fn query(&mut self, op: Op, ty: Numeric, operands: &[Id]) -> Id {
        self.code.builder.capability(Capability::ImageQuery);
        self.code.compute(op, ty, operands)
    }

    fn image_size(&mut self, call: &Call, level: Option<Id>) -> Id {
        if matches!(call.texture.kind, TextureKind::Storage(..)) || call.texture.dimension == Dimension::Multisampled {
            return self.query(Op::ImageQuerySize, call.size_type(), &[call.image]);
        }
        let level = level.unwrap_or_else(|| self.code.u32(0));
        self.query(Op::ImageQuerySizeLod, call.size_type(), &[call.image, level])
    }

    /// A level or a sample, below the number that `query` gives.
    fn existing(&mut self, call: &Call, node: NodeId, query: Op) -> Id {
        let id = self.unsigned(node);
        if !self.options.bounds_checks || self.value(node).is_below(1) {
            return id;
        }
        let count = self.query(query, Numeric::U32, &[call.image]);
        self.below(id, Numeric::U32, count)
    }

    fn level(&mut self, call: &Call) -> Option<Id> {
        call.get(Role::Level).map(|it| self.existing(call, it, Op::ImageQueryLevels))
    }

    /// The coordinates and the layer of a texel, as unsigned.
    fn address(&mut self, call: &Call) -> Id {
        let parts: SmallVec<[Id; 2]> =
            [Role::Coordinates, Role::Layer].into_iter().filter_map(|it| Some(self.unsigned(call.get(it)?))).collect();
        if let [only] = *parts { only } else { self.code.compute(Op::CompositeConstruct, call.size_type(), &parts) }
    }

    /// Whether an address needs a check. Every texture has its first texel.
    fn may_be_outside(&mut self, call: &Call) -> bool {
        let mut parts = [Role::Coordinates, Role::Layer].into_iter().filter_map(|it| call.get(it));
        self.options.bounds_checks && parts.any(|it| !self.value(it).is_below(1))
    }

    fn load_texel(&mut self, call: &Call, result: Numeric) -> Id {
        let (mut address, level) = (self.address(call), self.level(call));
        if self.may_be_outside(call) {
            let size = self.image_size(call, level);
            address = self.below(address, call.size_type(), size);
        }
        let ty = self.code.numeric(result.scalar.times(4));
        let texel = if let TextureKind::Storage(..) = call.texture.kind {
            if call.is_formatless() {
                self.code.builder.capability(Capability::StorageImageReadWithoutFormat);
            }
            self.code.op(Op::ImageRead, ty, &[call.image, address])
        } else {
            let (kind, which) = match call.get(Role::Sample) {
                Some(sample) => (ImageOperands::Sample, self.existing(call, sample, Op::ImageQuerySamples)),
                None => (ImageOperands::Lod, level.unwrap_or_else(|| self.code.u32(0))),
            };
            self.code.op(Op::ImageFetch, ty, words![call.image, address, kind.bits(), which])
        };
        if result.is_scalar() { self.code.extract(result, texel, 0) } else { texel }
    }

    /// A store outside the texture does nothing.
    fn store_texel(&mut self, call: &Call) -> Id {
        let (address, texel) = (self.address(call), call.get(Role::Texel).map_or(Id::NONE, |it| self.id(it)));
        if call.is_formatless() {
            self.code.builder.capability(Capability::StorageImageWriteWithoutFormat);
        }
        let merge = self.may_be_outside(call).then(|| {
            let (ty, size) = (call.size_type(), self.image_size(call, None));
            let is_inside = self.code.operate(Binary::Less, ty, address, size);
            let is_inside =
                if ty.is_scalar() { is_inside } else { self.code.compute(Op::All, Numeric::BOOL, &[is_inside]) };
            self.code.begin_if(is_inside)
        });
        self.code.effect(Op::ImageWrite, &[call.image, address, texel]);
        merge.into_iter().for_each(|merge| self.code.end_if(merge));
        Id::NONE
    }

    fn float(&mut self, node: NodeId) -> Id {
        if let Some(constant) = self.module.numbers(node) {
            return self.code.filled(Numeric::F32, constant.numbers[0].to_f64());
        }
        let (value, ty) = (self.value(node), self.numeric_of(node));
        if ty == Numeric::F32 { value.id } else { self.code.convert(value, ty, Numeric::F32).id }
    }

    /// The coordinates of a sample, with its layer, which the sampler clamps.
    fn position(&mut self, function: TextureFunction, call: &Call) -> Id {
        let ty = Scalar::F32.times(call.texture.dimension.coordinates());
        let coordinates = call.get(Role::Coordinates).map_or(Id::NONE, |it| self.id(it));
        if let Some(layer) = call.get(Role::Layer) {
            let layer = self.float(layer);
            return self.code.compute(Op::CompositeConstruct, Scalar::F32.times(ty.rows + 1), &[coordinates, layer]);
        } else if function != TextureFunction::SampleBaseClampToEdge {
            return coordinates;
        }
        let size = self.image_size(call, None);
        let code = &mut self.code;
        let (size, half, one) = (code.compute(Op::ConvertUToF, ty, &[size]), code.filled(ty, 0.5), code.filled(ty, 1));
        let low = code.operate(Binary::Divide, ty, half, size);
        let high = code.operate(Binary::Subtract, ty, one, low);
        code.glsl(GlslOp::FClamp, ty, &[coordinates, low, high])
    }

    fn sample(&mut self, function: TextureFunction, call: &Call, result: Numeric) -> Id {
        let sampler = call.get(Role::Sampler).map_or(Id::NONE, |it| self.load(self.place(it)));
        let mut operands = SmallVec::<[Id; 8]>::from_slice(&[Id::NONE, self.position(function, call)]);
        if function == TextureFunction::Gather {
            let component = call.get(Role::Component).map(|it| self.unsigned(it));
            operands.push(component.unwrap_or_else(|| self.code.u32(0)));
        }
        operands.extend(call.get(Role::Reference).map(|it| self.id(it)));
        self.add_image_operands(function, call, &mut operands);

        let op = match (function.gathers(), function.has_derivatives(), function.compares()) {
            (true, _, false) => Op::ImageGather,
            (true, _, true) => Op::ImageDrefGather,
            (false, true, false) => Op::ImageSampleImplicitLod,
            (false, true, true) => Op::ImageSampleDrefImplicitLod,
            (false, false, false) => Op::ImageSampleExplicitLod,
            (false, false, true) => Op::ImageSampleDrefExplicitLod,
        };
        let image_type = self.code.ty(Type::Texture(call.texture));
        let combined = self.code.builder.ty(Op::TypeSampledImage, words![image_type]);
        operands[0] = self.code.op(Op::SampledImage, combined, &[call.image, sampler]);
        let ty = if function.compares() { result } else { result.scalar.times(4) };
        let texel = self.code.compute(op, ty, &operands);
        if ty == result { texel } else { self.code.extract(result, texel, 0) }
    }

    fn add_image_operands(&mut self, function: TextureFunction, call: &Call, operands: &mut SmallVec<[Id; 8]>) {
        let (at, mut mask) = (operands.len(), ImageOperands::empty());
        if let Some(bias) = call.get(Role::Bias) {
            mask |= ImageOperands::Bias;
            let (value, low, high) = (self.id(bias), -16.0, 15.99);
            let is_inside = self.module.numbers(bias).is_some_and(|it| (low..=high).contains(&it.numbers[0].to_f64()));
            operands.push(if is_inside { value } else { self.code.clamp_to(Numeric::F32, value, low, high) });
        } else if let (Some(x), Some(y)) = (call.get(Role::GradientX), call.get(Role::GradientY)) {
            mask |= ImageOperands::Grad;
            operands.extend([self.id(x), self.id(y)]);
        } else if !function.gathers() && !function.has_derivatives() {
            mask |= ImageOperands::Lod;
            let level = call.get(Role::Level).map(|it| self.float(it));
            operands.push(level.unwrap_or_else(|| self.code.filled(Numeric::F32, 0)));
        }
        if let Some(offset) = call.get(Role::Offset) {
            mask |= ImageOperands::ConstOffset;
            operands.push(self.id(offset));
        }
        if !mask.is_empty() {
            operands.insert(at, Id(mask.bits()));
        }
    }
}

//! What a declaration says about a variable or a member, besides its type.

use bitflags::bitflags;
use spirea_arena::List;
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, ImageFormat, StorageClass};

use crate::ids::ExprId;

/// Whose form a feature has, where NVIDIA's extension and the later common one differ in SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Vendor {
    Ext,
    Nv,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Local,
    Parameter(Direction),
    Private,
    /// A specialization constant, or a `const` derived from some.
    Specialized,
    Input,
    Output,
    /// A uniform block or a handle.
    Uniform,
    Buffer,
    PushConstant,
    ShaderRecord,
    Shared,
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
    HitObjectAttribute(Vendor),
    /// A `taskNV in` block.
    TaskInput,
    /// A `taskNV out` block.
    TaskOutput,
    TileImage,
    ResourceHeap,
    SamplerHeap,
    /// Behind a buffer reference.
    Physical,
    /// From `spirv_storage_class`.
    Spirv(StorageClass),
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
    /// The argument's own memory, as for an atomic operation, with no conversion. It may be read-only.
    Reference,
    /// A constant that `spirv_instruction` writes as a literal.
    Literal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    /// That of a literal, which takes the precision of what it is used with.
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    pub(crate) fn is_relaxed(self) -> bool {
        matches!(self, Self::Low | Self::Medium)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u64 {
        const CONST = 1 << 0;
        const INVARIANT = 1 << 1;
        const PRECISE = 1 << 2;
        const NON_UNIFORM = 1 << 3;
        const SMOOTH = 1 << 4;
        const FLAT = 1 << 5;
        const NO_PERSPECTIVE = 1 << 6;
        const PER_VERTEX = 1 << 7;
        const CENTROID = 1 << 8;
        const SAMPLE = 1 << 9;
        const PATCH = 1 << 10;
        const PER_PRIMITIVE = 1 << 11;
        const COHERENT = 1 << 12;
        const DEVICE_COHERENT = 1 << 13;
        const QUEUE_FAMILY_COHERENT = 1 << 14;
        const WORKGROUP_COHERENT = 1 << 15;
        const SUBGROUP_COHERENT = 1 << 16;
        const SHADER_CALL_COHERENT = 1 << 17;
        const NON_PRIVATE = 1 << 18;
        const VOLATILE = 1 << 19;
        const RESTRICT = 1 << 20;
        const READ_ONLY = 1 << 21;
        const WRITE_ONLY = 1 << 22;
        const NON_TEMPORAL = 1 << 23;
        const ROW_MAJOR = 1 << 24;
        const COLUMN_MAJOR = 1 << 25;
        const DESCRIPTOR_HEAP = 1 << 26;
        const EXPLICIT = 1 << 27;
        const PER_VIEW = 1 << 28;
        const PER_TASK = 1 << 29;
        const PASSTHROUGH = 1 << 30;
        const VIEWPORT_RELATIVE = 1 << 31;
        const OVERRIDE_COVERAGE = 1 << 32;
        const TILE_ATTACHMENT = 1 << 33;
        const HIT_RECORD = 1 << 34;
        const NV_HIT_RECORD = 1 << 35;
        const BUFFER_TYPE = 1 << 36;
        // No source says these: they follow from the functions that a texture is given to.
        const WEIGHTS = 1 << 37;
        const MATCHED_TEXTURE = 1 << 38;
        const MATCHED_SAMPLER = 1 << 39;

        const INTERPOLATION = 0b1111 << 4 | Self::EXPLICIT.bits();
        const AUXILIARY = 0b111 << 8;
        const ANY_COHERENT = 0b11_1111 << 12;
        const MEMORY = 0xfff << 12;
        const MAJORNESS = 0b11 << 24;
        const PURPOSE = 0b111 << 37;
        /// What a block says of itself, and not of each member.
        const OF_WHOLE_BLOCK = Self::DESCRIPTOR_HEAP.bits() | Self::PASSTHROUGH.bits() | Self::BUFFER_TYPE.bits();
    }
}

/// A layout qualifier that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Location,
    Component,
    Index,
    Set,
    Binding,
    InputAttachment,
    ConstantId,
    Offset,
    Align,
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    ReferenceAlign,
    DescriptorStride,
    // These have no cells of their own.
    SecondaryViewOffset,
    Bank,
    MemberOffset,
    /// Its value is the index of an expression.
    HeapOffset,
    DescriptorSize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Qualifiers {
    pub flags: Flags,
    pub precision: Precision,
    pub format: ImageFormat,
    pub built_in: Option<BuiltIn>,
    pub spirv: List<SpirvDecoration>,
    present: u32,
    slots: [u32; Slot::DescriptorStride as usize + 1],
}

/// The `extensions` and `capabilities` that `GL_EXT_spirv_intrinsics` lets a shader name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SpirvNeeds<'a> {
    pub extensions: Vec<&'a str>,
    pub capabilities: Vec<Capability>,
}

#[derive(Clone, Debug)]
pub(crate) struct SpirvDecoration {
    pub decoration: Decoration,
    /// Literals or strings, unless `takes_ids`.
    pub operands: Vec<ExprId>,
    pub takes_ids: bool,
}

impl Slot {
    /// Where the value is kept. Qualifiers are copied often, so the rare slots use the cells of two that no valid
    /// declaration has beside them.
    fn cell(self) -> usize {
        match self {
            Self::SecondaryViewOffset | Self::Bank | Self::HeapOffset | Self::DescriptorSize => {
                Self::Component as usize
            }
            Self::MemberOffset => Self::Index as usize,
            _ => self as usize,
        }
    }

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl Qualifiers {
    pub(crate) const NONE: Self = Self {
        flags: Flags::empty(),
        precision: Precision::None,
        format: ImageFormat::Unknown,
        built_in: None,
        spirv: List::EMPTY,
        present: 0,
        slots: [0; _],
    };

    pub(crate) fn has(&self, slot: Slot) -> bool {
        self.present & slot.bit() != 0
    }

    pub(crate) fn has_slots(&self) -> bool {
        self.present != 0
    }

    /// Whether `other` says the same, though it may leave out the location, the set or the binding.
    pub(crate) fn covers(&self, mut other: Self) -> bool {
        for slot in [Slot::Location, Slot::Set, Slot::Binding] {
            if let (Some(value), None) = (self.get(slot), other.get(slot)) {
                other.set(slot, value);
            }
        }
        (self.flags, self.format, self.present, self.slots) == (other.flags, other.format, other.present, other.slots)
    }

    pub(crate) fn has_slots_besides(&self, slots: &[Slot]) -> bool {
        self.has_slots() && slots.iter().fold(self.present, |rest, &slot| rest & !slot.bit()) != 0
    }

    pub(crate) fn get(&self, slot: Slot) -> Option<u32> {
        self.has(slot).then(|| self.slots[slot.cell()])
    }

    pub(crate) fn set(&mut self, slot: Slot, value: u32) {
        self.present |= slot.bit();
        self.slots[slot.cell()] = value;
    }

    pub(crate) fn take(&mut self, slot: Slot) -> Option<u32> {
        let value = self.get(slot);
        self.present &= !slot.bit();
        value
    }
}

impl Storage {
    /// Its class in SPIR-V, but for handles and for the buffers of old versions.
    pub(crate) fn class(self) -> StorageClass {
        match self {
            Self::Local | Self::Parameter(_) | Self::Private | Self::Specialized => StorageClass::Private,
            Self::Input | Self::TaskInput => StorageClass::Input,
            Self::Output | Self::TaskOutput => StorageClass::Output,
            Self::Uniform => StorageClass::Uniform,
            Self::Buffer => StorageClass::StorageBuffer,
            Self::PushConstant => StorageClass::PushConstant,
            Self::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            Self::Shared => StorageClass::Workgroup,
            Self::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Self::RayPayload => StorageClass::RayPayloadKHR,
            Self::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
            Self::HitAttribute => StorageClass::HitAttributeKHR,
            Self::CallableData => StorageClass::CallableDataKHR,
            Self::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
            Self::HitObjectAttribute(Vendor::Ext) => StorageClass::HitObjectAttributeEXT,
            Self::HitObjectAttribute(Vendor::Nv) => StorageClass::HitObjectAttributeNV,
            Self::ResourceHeap | Self::SamplerHeap => StorageClass::UniformConstant,
            Self::TileImage => StorageClass::TileImageEXT,
            Self::Physical => StorageClass::PhysicalStorageBuffer,
            Self::Spirv(class) => class,
        }
    }

    pub(crate) fn is_heap(self) -> bool {
        matches!(self, Self::ResourceHeap | Self::SamplerHeap)
    }

    /// How a declaration says it.
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Local | Self::Private => "unqualified",
            Self::Parameter(_) => "inout",
            Self::Specialized => "const",
            Self::Input => "in",
            Self::Output => "out",
            Self::Uniform => "uniform",
            Self::Buffer => "buffer",
            Self::PushConstant => "push_constant",
            Self::ShaderRecord => "shaderRecordEXT",
            Self::Shared => "shared",
            Self::TaskPayload => "taskPayloadSharedEXT",
            Self::RayPayload => "rayPayloadEXT",
            Self::IncomingRayPayload => "rayPayloadInEXT",
            Self::HitAttribute => "hitAttributeEXT",
            Self::CallableData => "callableDataEXT",
            Self::IncomingCallableData => "callableDataInEXT",
            Self::HitObjectAttribute(Vendor::Ext) => "hitObjectAttributeEXT",
            Self::HitObjectAttribute(Vendor::Nv) => "hitObjectAttributeNV",
            Self::TaskInput => "taskNV in",
            Self::TaskOutput => "taskNV out",
            Self::ResourceHeap => "resourceheap",
            Self::SamplerHeap => "samplerheap",
            Self::TileImage => "tileImageEXT",
            Self::Physical => "buffer_reference",
            Self::Spirv(_) => "spirv_storage_class",
        }
    }
}

impl Flags {
    /// How a declaration says the first of these.
    pub(crate) fn keyword(self) -> Option<&'static str> {
        const KEYWORDS: &str = "const invariant precise nonuniformEXT smooth flat noperspective pervertexEXT centroid \
            sample patch perprimitiveEXT coherent devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent \
            shadercallcoherent nonprivate volatile restrict readonly writeonly nontemporal row_major column_major \
            descriptor_heap __explicitInterpAMD perviewNV taskNV passthrough viewport_relative override_coverage \
            tile_attachmentQCOM hitobjectshaderrecordext hitobjectshaderrecordnv buffer_type";
        if self.is_empty() { None } else { KEYWORDS.split(' ').nth(self.bits().trailing_zeros() as usize) }
    }
}

//! Readable names for ids: `%light`, `%v3float`, `%int_n1`.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use spirea_spirv::grammar::{BuiltIn, Decoration, Op, OperandKind};
use spirea_spirv::{Id, IdMap, Inst, Module, by_opcode};

use crate::number::{NumberType, float, write_word};
use crate::padded::{Append, PADDING};

/// A type's name holds those of its parts, so without a limit a few instructions could make one of any length.
/// An id whose name would be longer goes by its number, as in spirv-dis.
const LONGEST_NAME: usize = 256;

/// Each byte as a name has it.
static IN_NAME: [u8; 256] = {
    let mut table = [b'_'; 256];
    let mut byte = b'0';
    while byte <= b'z' {
        table[byte as usize] = if byte.is_ascii_alphanumeric() { byte } else { b'_' };
        byte += 1;
    }
    table
};

#[inline]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    IN_NAME[usize::from(byte)] == byte
}

/// A name for some ids. The others go by their numbers.
pub(crate) struct Names {
    text: Vec<u8>,
    /// Empty for an id with no name.
    spans: IdMap<Range<usize>>,
    longest: usize,
}

impl Names {
    pub(crate) fn none(module: &Module<'_>) -> Self {
        Self { text: Vec::new(), spans: module.id_map(), longest: usize::MAX }
    }

    /// The names that assembly gave its ids.
    pub(crate) fn from_source(source: &str, places: &[(Id, Range<usize>)]) -> Self {
        let mut names = Self { text: Vec::new(), spans: IdMap::new(places.len() + 1), longest: usize::MAX };
        for (id, place) in places {
            let start = names.text.len();
            names.text.extend_from_slice(source.as_bytes().get(place.clone()).unwrap_or_default());
            names.spans[*id] = start..names.text.len();
        }
        names
    }

    /// Names from `OpName`, built-in decorations, types and constants. The first name for an id stays, and no two are
    /// alike.
    pub(crate) fn friendly(module: &Module<'_>) -> Self {
        let mut namer = Namer {
            names: Self { text: Vec::with_capacity(2 * module.words().len()), ..Self::none(module) },
            taken: HashTable::with_capacity(
                module.ops().filter(|&op| MAY_NAME[op as usize] && op != Op::Decorate).count(),
            ),
            numbered: module.id_map(),
            has_numeric_names: false,
        };
        for inst in module.instructions() {
            namer.visit(inst);
        }
        namer.names.text.extend_from_slice(&[0; PADDING]);
        namer.names
    }

    /// The same names, but written no longer than `longest`, which is at least [`PADDING`], and an ellipsis.
    pub(crate) fn cut_to(self, longest: usize) -> Self {
        Self { longest, ..self }
    }

    /// Writes the name of `id`, without a `%`.
    #[inline]
    pub(crate) fn write(&self, id: Id, out: &mut Vec<u8>) {
        let Range { start, end } = self.spans[id];
        match self.text.get(start..).and_then(<[u8]>::first_chunk::<PADDING>) {
            Some(padded) if (1..=PADDING).contains(&(end - start)) => out.append_start(padded, end - start),
            _ => self.write_any(id, out),
        }
    }

    #[inline(never)]
    fn write_any(&self, id: Id, out: &mut Vec<u8>) {
        match &self.text[self.spans[id].clone()] {
            [] => write_word(id.0, out),
            name if name.len() > self.longest => out.extend(name[..self.longest].iter().chain("…".as_bytes())),
            name => out.extend_from_slice(name),
        }
    }

    /// The length of the whole name of `id`.
    #[inline]
    pub(crate) fn length(&self, id: Id) -> usize {
        match self.spans[id].len() {
            0 => id.0.checked_ilog10().unwrap_or(0) as usize + 1,
            length => length,
        }
    }
}

static MAY_NAME: [bool; Op::ALL.len()] =
    by_opcode!(|op| op.is_type() || op.is_constant() || matches!(op, Op::Name | Op::Decorate));

/// Each name is built at the end of `names.text`, and then claimed.
struct Namer {
    names: Names,
    taken: HashTable<Taken>,
    /// The ids that are named by their numbers. Those names are taken too, but are too many to hash.
    numbered: IdMap<bool>,
    has_numeric_names: bool,
}

struct Taken {
    span: Range<usize>,
    /// The suffixes below this are taken as well.
    next_suffix: u32,
}

impl Namer {
    #[inline]
    fn visit(&mut self, inst: Inst<'_>) {
        let id = match inst.op() {
            Op::Name => inst.id(0),
            Op::Decorate if inst.get(1) == Some(Decoration::BuiltIn) => inst.id(0),
            _ => inst.result(),
        };
        if id == Id::NONE || !self.names.spans[id].is_empty() {
            return;
        }
        let start = self.names.text.len();
        let is_named = MAY_NAME[inst.op() as usize] && self.suggest(inst.module(), inst.index()).is_some();
        if is_named && self.names.text.len() - start <= LONGEST_NAME {
            return self.claim(id, start);
        }
        self.names.text.truncate(start);
        match inst.op() {
            Op::Decorate => {}
            _ if self.has_numeric_names => self.number(id.0).claim(id, start),
            _ => {
                self.number(id.0).numbered[id] = true;
                self.names.spans[id] = start..self.names.text.len();
            }
        }
    }

    /// Appends the name that an instruction suggests, if it has one.
    #[inline(never)]
    fn suggest(&mut self, module: &Module<'_>, index: u32) -> Option<&mut Self> {
        let inst = module.inst(index);
        let enumerant = |kind: OperandKind| kind.enumerant(inst.word(0)).map(|it| it.name());
        Some(match inst.op() {
            Op::Name => self.given(&inst.bytes(1)),
            Op::Decorate => self.built_in(inst.get(2)?)?,
            Op::TypeVoid => self.text("void"),
            Op::TypeBool => self.text("bool"),
            Op::TypeInt => self.integer_type(inst.word(0), inst.word(1) != 0),
            Op::TypeFloat => {
                let declared =
                    if inst.has(1) { float::encoded(inst.word(1)) } else { float::declared_with(inst.args()) };
                match declared {
                    Some(float) => self.text(float::name(float)),
                    None => self.text("fp").number(inst.word(0)),
                }
            }
            Op::TypeVector => self.text("v").number(inst.word(1)).id(inst.id(0)),
            Op::TypeMatrix => self.text("mat").number(inst.word(1)).id(inst.id(0)),
            Op::TypeArray => self.text("_arr_").id(inst.id(0)).text("_").id(inst.id(1)),
            Op::TypeRuntimeArray => self.text("_runtimearr_").id(inst.id(0)),
            Op::TypeNodePayloadArrayAMDX => self.text("_payloadarr_").id(inst.id(0)),
            Op::TypePointer => self.text("_ptr_").text(enumerant(OperandKind::StorageClass)?).text("_").id(inst.id(1)),
            Op::TypeUntypedPointerKHR => self.text("_ptr_").text(enumerant(OperandKind::StorageClass)?),
            Op::TypeStruct => self.text("_struct_").number(inst.result().0),
            Op::TypePipe => self.text("Pipe").text(enumerant(OperandKind::AccessQualifier)?),
            Op::TypeOpaque => self.text("Opaque_").given(&inst.bytes(0)),
            op @ (Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier) => self.text(&op.info().name()["OpType".len()..]),
            Op::ConstantTrue => self.text("true"),
            Op::ConstantFalse => self.text("false"),
            Op::Constant => self.id(inst.type_id()).text("_").value(inst),
            _ => return None,
        })
    }

    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        self.names.text.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn number(&mut self, number: u32) -> &mut Self {
        write_word(number, &mut self.names.text);
        self
    }

    fn id(&mut self, id: Id) -> &mut Self {
        match self.names.spans[id].clone() {
            span if span.is_empty() => write_word(id.0, &mut self.names.text),
            span => self.names.text.extend_from_within(span),
        }
        self
    }

    /// A name from the module, which may hold anything.
    fn given(&mut self, name: &[u8]) -> &mut Self {
        self.names.text.extend(name.iter().map(|&byte| IN_NAME[usize::from(byte)]));
        self.text(if name.is_empty() { "_" } else { "" })
    }

    fn value(&mut self, constant: Inst<'_>) -> &mut Self {
        let start = self.names.text.len();
        NumberType::of_literals_in(constant).write(constant.args(), &mut self.names.text);
        for byte in self.names.text[start..].iter_mut().filter(|byte| !is_name_byte(**byte)) {
            *byte = if *byte == b'-' { b'n' } else { b'_' };
        }
        self
    }

    fn integer_type(&mut self, width: u32, signed: bool) -> &mut Self {
        let name = match width {
            8 => "char",
            16 => "short",
            32 => "int",
            64 => "long",
            _ => return self.text(if signed { "i" } else { "u" }).number(width),
        };
        self.text(if signed { "" } else { "u" }).text(name)
    }

    /// The built-ins of early SPIR-V go by their names in GLSL or OpenCL.
    fn built_in(&mut self, built_in: BuiltIn) -> Option<&mut Self> {
        use BuiltIn::*;
        let name = built_in.info().name();
        Some(match built_in {
            Position | PointSize | ClipDistance | CullDistance | Layer | ViewportIndex | TessLevelOuter
            | TessLevelInner | TessCoord | PatchVertices | FragCoord | PointCoord | FrontFacing | SamplePosition
            | SampleMask | FragDepth | HelperInvocation | LocalInvocationIndex | VertexIndex | InstanceIndex
            | BaseInstance => self.text("gl_").text(name),
            VertexId | InstanceId | PrimitiveId | InvocationId | SampleId | LocalInvocationId | GlobalInvocationId => {
                self.text("gl_").text(name.trim_end_matches("Id")).text("ID")
            }
            NumWorkgroups => self.text("gl_NumWorkGroups"),
            WorkgroupSize => self.text("gl_WorkGroupSize"),
            WorkgroupId => self.text("gl_WorkGroupID"),
            WorkDim
            | GlobalSize
            | EnqueuedWorkgroupSize
            | GlobalOffset
            | GlobalLinearId
            | SubgroupSize
            | SubgroupMaxSize
            | NumSubgroups
            | NumEnqueuedSubgroups
            | SubgroupId
            | SubgroupLocalInvocationId => self.text(name),
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                self.text(name).text("KHR")
            }
            _ => return None,
        })
    }

    /// Gives `id` the name that starts at `start`, with the first of `_0`, `_1`... that it needs to be unique.
    fn claim(&mut self, id: Id, start: usize) {
        let stem = start..self.names.text.len();
        if let Some(number) = numeric_name(&self.names.text[start..]) {
            self.has_numeric_names = true;
            if self.numbered[Id(number)] {
                self.take(stem.clone());
            }
        }
        if let Some(mut suffix) = self.take(stem.clone()).map(|taken| taken.next_suffix) {
            loop {
                self.names.text.truncate(stem.end);
                self.text("_").number(suffix);
                suffix += 1;
                if self.take(start..self.names.text.len()).is_none() {
                    break;
                }
            }
            if let Some(taken) = self.take(stem) {
                taken.next_suffix = suffix;
            }
        }
        self.names.spans[id] = start..self.names.text.len();
    }

    /// Takes the name in `span`, or returns what took it before.
    #[inline]
    fn take(&mut self, span: Range<usize>) -> Option<&mut Taken> {
        use hashbrown::hash_table::Entry;
        let name = |span: &Range<usize>| &self.names.text[span.clone()];
        let hash = |span: &Range<usize>| {
            let mut hasher = FxHasher::default();
            hasher.write(name(span));
            hasher.finish()
        };
        match self.taken.entry(hash(&span), |taken| name(&taken.span) == name(&span), |taken| hash(&taken.span)) {
            Entry::Occupied(taken) => Some(taken.into_mut()),
            Entry::Vacant(free) => {
                free.insert(Taken { span, next_suffix: 0 });
                None
            }
        }
    }
}

/// The id that would be written as `name` if it had no name.
fn numeric_name(name: &[u8]) -> Option<u32> {
    matches!(name, [b'1'..=b'9', ..]).then(|| str::from_utf8(name).ok()?.parse().ok())?
}
